"""Gauss-Jordan elimination in fractions, which numpy cannot do."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, is_exact, zeros


@dataclass(frozen=True)
class RowOperation:
    pivot: Index  # The pivot's row.
    column: Index
    row: Index  # The row that changes.
    before: Vector
    after: Vector
    matrix: Matrix = field(repr=False)  # Afterwards.


@dataclass(frozen=True)
class Swapped(RowOperation):
    """The pivot's place held a zero, so `row` and the pivot's row change places."""


@dataclass(frozen=True)
class Divided(RowOperation):
    divisor: Number


@dataclass(frozen=True)
class Subtracted(RowOperation):
    factor: Number  # Of the pivot's row.


def eliminate(A: Matrix, columns: int | None = None) -> Iterator[RowOperation]:
    """The operations that reduce A, with pivots in its first `columns` columns. None of them changes nothing.

    The pivot is the first entry that is not zero, as on paper. In floats that is safe only for special matrices.
    """
    top = 0
    for column in range(A.shape[1] if columns is None else columns):
        candidates = (top + np.flatnonzero(A[top:, column] != 0)).tolist()
        if not candidates:
            continue
        if (row := candidates[0]) != top:
            before, A = A, with_rows(A, {top: A[row], row: A[top]})
            yield Swapped(top, column, row, before[row], before[top], A)
        if (divisor := A[top, column]) != 1:
            before, A = A, with_rows(A, {top: A[top] / divisor})
            yield Divided(top, column, top, before[top], A[top], A, divisor)
        for row in np.flatnonzero(A[:, column] != 0).tolist():
            if row != top:
                factor = A[row, column]
                before, A = A, with_rows(A, {row: A[row] - factor * A[top]})
                yield Subtracted(top, column, row, before[row], A[row], A, factor)
        top += 1


def with_rows(A: Matrix, rows: dict[int, Vector]) -> Matrix:
    """A copy, since earlier steps still hold the old matrix."""
    changed = A.copy()
    for i, row in rows.items():
        changed[i] = row
    return changed


def reduced(A: Matrix) -> tuple[Matrix, list[int]]:
    """The reduced row echelon form of an exact matrix, and its pivot columns."""
    R = A.copy()
    for operation in eliminate(A):
        R = operation.matrix
    return R, [int(np.argmax(filled)) for filled in R != 0 if filled.any()]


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
