"""Gaussian elimination in fractions, which numpy cannot do."""

import numpy as np

from algorithms.arithmetic import Matrix, Vector, is_exact, zeros


def reduced(A: Matrix) -> tuple[Matrix, list[int]]:
    """The reduced row echelon form of an exact matrix, and its pivot columns."""
    R, pivots = A.copy(), list[int]()
    for column in range(R.shape[1]):
        top = len(pivots)
        candidates = np.flatnonzero(R[top:, column] != 0)
        if candidates.size == 0:
            continue
        R[[top, top + candidates[0]]] = R[[top + candidates[0], top]]
        R[top] = R[top] / R[top, column]
        for row in np.flatnonzero(R[:, column] != 0):
            if row != top:
                R[row] = R[row] - R[row, column] * R[top]
        pivots.append(column)
    return R, pivots


def null_space(A: Matrix) -> list[Vector]:
    """Mutually orthogonal exact vectors that span the solutions of Ax = 0."""
    R, pivots = reduced(A)
    basis: list[Vector] = []
    for free in sorted(set(range(A.shape[1])) - set(pivots)):
        x = zeros(A, A.shape[1])
        x[free] += 1
        x[pivots] = -R[: len(pivots), free]
        for earlier in basis:
            x = x - earlier * (x @ earlier) / (earlier @ earlier)
        basis.append(x)
    return basis


def least_squares(A: Matrix, b: Vector) -> Vector:
    """An x that minimises ‖Ax − b‖, in the arithmetic of A."""
    if not is_exact(A):
        return np.linalg.lstsq(A, b)[0]
    R, pivots = reduced(np.column_stack([A.T @ A, A.T @ b]))
    x = zeros(A, A.shape[1])
    x[pivots] = R[: len(pivots), -1]
    return x
