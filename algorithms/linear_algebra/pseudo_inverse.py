"""The Moore-Penrose pseudo-inverse from the SVD, and the shortest least-squares solution of Ax = b."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, denoised, is_exact, like, sqrt, zeros
from algorithms.linear_algebra.elimination import null_space, reduced
from algorithms.linear_algebra.spectrum import Unit, as_floats, inverse, signed
from algorithms.linear_algebra.svd import Factors, factorise

CHECKED = 200  # Rows and columns of AA⁺, which for a tall A would be enormous.


@dataclass(frozen=True)
class Posed:
    b: Vector


@dataclass(frozen=True)
class Factored:
    sigma: Sequence[Number]
    rank: int
    factors: Factors = field(repr=False)


@dataclass(frozen=True)
class Inverted:
    reciprocals: Sequence[Number]  # The diagonal of Σ⁺.


@dataclass(frozen=True)
class Assembled:
    pseudo_inverse: Matrix


@dataclass(frozen=True)
class Penrose:
    condition: int
    product: Matrix  # AXA, XAX, AX or XA.
    error: Number  # The largest difference between the two sides, beside the largest entry.
    is_identity: bool


@dataclass(frozen=True)
class Solved:
    x: Vector


@dataclass(frozen=True)
class Projected:
    image: Vector  # Ax
    residual: Vector
    squared_residual: Number


@dataclass(frozen=True)
class Shortest:
    freedom: int  # The dimension of the set of best solutions.
    z: Vector | None  # A direction within it.
    squared_norm: Number


Step = Posed | Factored | Inverted | Assembled | Penrose | Solved | Projected | Shortest


def pseudo_inverse(A: Matrix, b: Vector) -> Iterator[Step]:
    (m, n), factors = A.shape, factorise(A, thin=not is_exact(A))
    r = factors.rank
    yield Posed(b)
    yield Factored(factors.sigma, r, factors)
    yield Inverted([sqrt(1 / value) if i < r else 0 for i, value in enumerate(factors.eigenvalues[: min(m, n)])])
    U, V = as_floats(factors.u)[:, :r], as_floats(factors.v)[:, :r]
    X = in_fractions(A) if is_exact(A) else V / np.array(factors.sigma[:r]) @ U.T
    yield Assembled(X)
    AX, XA = A[:CHECKED] @ X[:, :CHECKED], X @ A
    sides = [(A @ XA, A, False), (XA @ X, X, False), (AX, AX.T, r == m), (XA, XA.T, r == n)]
    for number, (left, right, is_identity) in enumerate(sides, 1):
        yield Penrose(number, left, np.abs(left - right).max() / (np.abs(right).max() or 1), is_identity)
    x = X @ b
    yield Solved(x := denoised(x, np.abs(X) @ np.abs(b) / 100))
    image = A @ x if is_exact(A) else U @ (U.T @ b)  # Ax would cancel the digits of a huge x.
    residual = denoised(b - image, np.abs(b).max())
    yield Projected(denoised(image, np.abs(b).max() / 100), residual, residual @ residual)
    yield Shortest(n - r, unseen(A, V) if r < n else None, x @ x)


def in_fractions(A: Matrix) -> Matrix:
    """A⁺ is rational even where the SVD is not. Write A = CR, with C its independent columns; then A⁺ = R⁺C⁺."""
    R, pivots = reduced(A)
    if not pivots:
        return zeros(A, *A.T.shape)
    C, R = A[:, pivots], R[: len(pivots)]
    return R.T @ inverse(R @ R.T) @ inverse(C.T @ C) @ C.T


def unseen(A: Matrix, V: Matrix) -> Vector:
    """A vector that A sends to 0. The columns of V span the directions that it does not."""
    if is_exact(A):
        return Unit.along(signed(null_space(A)[0])).direction
    rest = np.eye(len(V)) - V @ V.T
    z = rest[int(np.argmax(rest.diagonal()))]
    return like(A, denoised(z / np.linalg.norm(z), 1))
