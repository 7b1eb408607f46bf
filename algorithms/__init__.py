"""The algorithms that the course teaches, as generators of step records."""
