"""Mapping each feature's range to 0–1, for methods that its units would otherwise sway."""

import numpy as np

from algorithms.arithmetic import Matrix, Vector


def scaling(X: Matrix, rescale: bool) -> tuple[Vector, Vector]:
    """What to take from each feature, and then divide it by."""
    least, ranges = X.min(axis=0), X.max(axis=0) - X.min(axis=0)
    ones = 0 * least + 1
    return (least, np.where(ranges > 0, ranges, ones)) if rescale else (0 * least, ones)
