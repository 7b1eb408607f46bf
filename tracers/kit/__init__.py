"""The vocabulary that every lesson is written in."""
