"""Whether a hyperplane separates two classes, settled without waiting for the perceptron.

Write zᵢ = yᵢ(xᵢ, 1). The point of their convex hull nearest the origin is either the origin, which
proves the classes inseparable, or the best separator of Novikoff's theorem, at distance γ.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import NOISE, Indices, Matrix, Number, Vector, is_exact, less, like
from algorithms.linear_algebra.elimination import least_squares
from algorithms.scaling import scaling


@dataclass(frozen=True)
class Overlap:
    """A point that is a weighted mean of positive rows, and also of negative rows."""

    rows: Indices
    weights: Vector  # Each class's weights sum to 1.
    point: Vector


@dataclass(frozen=True)
class Novikoff:
    direction: Vector  # (w, b) of the widest separator, scaled so that its smallest margin is 1.
    R2: Number
    gamma2: Number
    bound: Number


@dataclass(frozen=True)
class Prospect:
    """What can be promised about separable data. A bound is None where floats cannot resolve it."""

    separator: Vector | None  # (w, b)
    bound: Number | None
    rescaled_bound: Number | None  # With every feature mapped to 0–1.

    @property
    def blames_units(self) -> bool:
        return bool(self.rescaled_bound and (self.bound is None or self.bound > 1000 * self.rescaled_bound))


def overlap(X: Matrix, y: Vector) -> Overlap | None:
    """The proof that no hyperplane separates the classes, if there is one."""
    # Separability survives any change of units, and floats need comparable columns.
    scaled = X if is_exact(X) else (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)
    Z = signed(scaled, y)
    rows, weights = nearest_to_origin(Z)
    if np.abs(weights @ Z[rows]).max() > (0 if is_exact(X) else NOISE):
        return None
    order = np.argsort(rows)
    rows, weights = rows[order], 2 * weights[order]
    return Overlap(tuple(rows.tolist()), weights, weights @ X[rows] / 2)


def novikoff(X: Matrix, y: Vector) -> Novikoff | None:
    """The bound (R/γ)² for separable data. None where floats cannot resolve γ."""
    Z = signed(X, y)
    rows, weights = nearest_to_origin(Z)
    nearest = weights @ Z[rows]
    margin = (Z @ nearest).min()
    if margin <= 0:
        return None
    direction = nearest / margin
    R2, gamma2 = (Z * Z).sum(axis=1).max(), 1 / (direction @ direction)
    return Novikoff(direction, R2, gamma2, R2 / gamma2)


def prospect(X: Matrix, y: Vector) -> Prospect:
    least, ranges = scaling(X, True)
    given, rescaled = novikoff(X, y), novikoff((X - least) / ranges, y)
    separator = rescaled.direction.copy() if rescaled else None
    if separator is not None:
        separator[:-1], separator[-1] = in_given_units(separator[:-1], separator[-1], least, ranges)
    return Prospect(separator, given and given.bound, rescaled and rescaled.bound)


def in_given_units(w: Vector, b: Number, least: Vector, ranges: Vector) -> tuple[Vector, Number]:
    """The same hyperplane, from one that was found for (x − least) / ranges."""
    return w / ranges, b - (w / ranges) @ least


def signed(X: Matrix, y: Vector) -> Matrix:
    return np.column_stack([X * y[:, None], y])


def nearest_to_origin(Z: Matrix) -> tuple[Vector, Vector]:
    """Wolfe's algorithm: the rows of Z, with weights, whose mean is their hull's shortest point."""
    rows, weights = np.array([0]), like(Z, [1])
    while True:
        x = weights @ Z[rows]
        entering = int(np.argmin(Z @ x))
        if entering in rows or not less(Z[entering] @ x, x @ x):
            return rows, weights
        new_rows, new_weights = descend(Z, np.append(rows, entering), np.append(weights, like(Z, 0)))
        moved = new_weights @ Z[new_rows]
        if not less(moved @ moved, x @ x):
            return rows, weights
        rows, weights = new_rows, new_weights


def descend(Z: Matrix, rows: Vector, weights: Vector) -> tuple[Vector, Vector]:
    """Move towards the shortest point of the rows' affine hull, dropping rows whose weight reaches 0."""
    while len(rows) > 1:
        rest = least_squares((Z[rows[1:]] - Z[rows[0]]).T, -Z[rows[0]])
        target = np.append(1 - rest.sum(), rest)
        falling = np.flatnonzero(target < 0)
        if falling.size == 0:
            return rows[target > 0], target[target > 0]
        room = weights[falling] / (weights[falling] - target[falling])
        weights = weights + room.min() * (target - weights)
        kept = np.arange(len(rows)) != falling[np.argmin(room)]
        rows, weights = rows[kept], weights[kept]
    return rows, weights
