"""Worked solutions and worksheets: one outline, written out in several formats."""
