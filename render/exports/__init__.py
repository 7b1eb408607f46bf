"""A run as a file, and the whole course as a folder."""
