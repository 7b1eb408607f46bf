"""What the hard and soft margins share: the way from the primal problem to the dual, and from α back to w and b."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, denoised, like, sqrt
from algorithms.support_vectors.dual import State

ONE_BY_ONE = 6  # More rows than this are not worked through singly.
GRAM_CORNER = 8
ON_MARGIN = 1e6  # Times rounding noise: floats this near a margin are on it.


@dataclass(frozen=True)
class Solution:
    alpha: Vector
    w: Vector
    b: Number
    margins: Vector  # yᵢ(w·xᵢ + b)

    @classmethod
    def of(cls, X: Matrix, y: Vector, state: State) -> "Solution":
        spread = np.ptp(X, axis=0).astype(float)
        # A weight is 0 if it is nothing beside the terms that it sums, and moves no score.
        w = denoised(
            state.normal(X, y), np.minimum(1e3 * float(state.alpha.sum()) * spread, ON_MARGIN / (spread + 1e-200))
        )
        return cls(state.alpha, w, state.b, denoised(1 + denoised(y * state.E, ON_MARGIN), 1))

    @classmethod
    def through(cls, X: Matrix, y: Vector, alpha: Vector, j: int) -> "Solution":
        """The line that these multipliers give, with point j on its margin."""
        offsets = X - X[j]
        w = (alpha * y) @ offsets
        return cls(alpha, w, y[j] - w @ X[j], 1 + denoised(y * (offsets @ w + y[j]) - 1, ON_MARGIN))

    @property
    def support(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.alpha > 0).tolist())

    @property
    def slack(self) -> Vector:
        return np.maximum(1 - self.margins, like(self.margins, 0))

    @property
    def width(self) -> Number | None:
        """2/‖w‖, unless w = 0."""
        return sqrt(4 / (self.w @ self.w)) if self.w.any() else None


@dataclass(frozen=True)
class Posed:
    pass


@dataclass(frozen=True)
class Constrained:
    i: Index
    coefficients: Vector  # Of w and b.
    for_all: bool  # Whether this one stands for the rest.


@dataclass(frozen=True)
class Combined:
    """The Lagrangian."""


@dataclass(frozen=True)
class Differentiated:
    pass


@dataclass(frozen=True)
class Multiplied:
    i: Index
    products: Vector  # Row i of the Gram matrix, as far as it is shown.
    for_all: bool


@dataclass(frozen=True)
class Dualised:
    Q: Matrix  # yᵢyⱼ xᵢ·xⱼ, as far as it is shown.


@dataclass(frozen=True)
class Balanced:
    """The equations that put every free point on its margin and keep Σαy = 0. The unknowns are their α, and b."""

    free: Indices
    matrix: Matrix
    right: Vector
    alpha: Vector


@dataclass(frozen=True)
class Weighted:
    w: Vector


@dataclass(frozen=True)
class Offset:
    j: Index
    b: Number


Shared = Posed | Constrained | Combined | Differentiated | Multiplied | Dualised | Balanced | Weighted | Offset


def primal(X: Matrix, y: Vector) -> Iterator[Posed | Constrained]:
    many = len(X) > ONE_BY_ONE
    yield Posed()
    yield from (Constrained(i, y[i] * np.append(X[i], like(X, 1)), many) for i in range(1 if many else len(X)))


def to_dual(X: Matrix, y: Vector) -> Iterator[Combined | Differentiated | Multiplied | Dualised]:
    many, gram = len(X) > ONE_BY_ONE, X[:GRAM_CORNER] @ X[:GRAM_CORNER].T
    yield Combined()
    yield Differentiated()
    yield from (Multiplied(i, gram[i], many) for i in range(1 if many else len(X)))
    yield Dualised(gram * np.outer(y[:GRAM_CORNER], y[:GRAM_CORNER]))


def balance(X: Matrix, y: Vector, alpha: Vector, free: Vector) -> Iterator[Balanced]:
    """Nothing where there are no such equations, or too many to read."""
    if 0 < free.sum() <= ONE_BY_ONE:
        fixed = (alpha * y)[~free]
        matrix = like(X, np.ones((free.sum() + 1,) * 2, dtype=int))
        matrix[:-1, :-1], matrix[-1] = X[free] @ X[free].T * y[free], [*y[free], like(X, 0)]
        right = np.append(y[free] - X[free] @ (fixed @ X[~free]), like(X, 0) - fixed.sum())
        yield Balanced(tuple(np.flatnonzero(free).tolist()), matrix, right, alpha[free])
