"""Kernel functions. Each gives K(x, z) for every row x of X and z of Z."""

from collections.abc import Callable

import numpy as np

from algorithms.arithmetic import Matrix

Kernel = Callable[[Matrix, Matrix], Matrix]


def linear(X: Matrix, Z: Matrix) -> Matrix:
    return X @ Z.T


def polynomial(degree: int) -> Kernel:
    return lambda X, Z: (X @ Z.T + 1) ** degree


def gaussian(sigma: float) -> Kernel:
    def kernel(X: Matrix, Z: Matrix) -> Matrix:
        # Column by column: expanding the square would lose the digits of points far from the origin.
        squared = sum(np.subtract.outer(x, z) ** 2 for x, z in zip(X.T, Z.T, strict=True))
        return np.exp(-squared / (2 * sigma**2))

    return kernel
