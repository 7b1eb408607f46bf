"""A frame as a matplotlib figure. Only exports import this package."""
