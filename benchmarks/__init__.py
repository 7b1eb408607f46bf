"""Timings of every lesson through every interface. docs/performance.md gives the method."""
