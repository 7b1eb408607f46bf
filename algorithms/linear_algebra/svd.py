"""The singular value decomposition by way of AᵀA (Li Hang, section 15.2)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Root, Vector, denoised, is_exact, like, sqrt, zeros
from algorithms.linear_algebra.elimination import null_space, reduced
from algorithms.linear_algebra.spectrum import (
    Unit,
    as_floats,
    characteristic,
    equal_to,
    independent_rows,
    inner_products,
    rational_pairs,
    roots_above,
    shifted_rows,
    side_by_side,
    signed,
)

FULL_U_ROWS = 12  # A taller matrix gets only the columns of U that multiply something.
MOST_SHOWN = 4  # Values and vectors that get steps of their own, where the matrix is not for paper.
DROWNED = 1e-10  # An eigenvalue this small beside the first has few digits left in a rounded AᵀA.
BLURRED = 1e-8  # A singular value this small beside the first has lost half its digits.
UNEVEN = 1e-6  # A column this small beside another is in different units.


@dataclass(frozen=True)
class Factors:
    eigenvalues: Sequence[Number]  # Of AᵀA, descending.
    sigma: Sequence[Number | Root]
    v: Sequence[Unit]
    u: Sequence[Unit]
    rank: int


@dataclass(frozen=True)
class Started:
    factors: Factors = field(repr=False)


@dataclass(frozen=True)
class Multiplied:
    row: Index
    W: Matrix  # AᵀA


@dataclass(frozen=True)
class Expanded:
    coefficients: Sequence[Number]  # Of det(λI − W), highest power first.
    eigenvalues: Sequence[Number]


@dataclass(frozen=True)
class SingularValue:
    i: Index
    eigenvalue: Number
    sigma: Number | Root
    naive: float | None  # The eigenvalue as the rounded AᵀA gives it, where that is at risk.


@dataclass(frozen=True)
class RightVector:
    i: Index
    shifted: Matrix = field(repr=False)  # W − λI
    equations: Matrix  # Its independent rows.
    direction: Vector
    norm2: Number
    v: Sequence[Number | Root]
    multiplicity: int


@dataclass(frozen=True)
class LeftVector:
    i: Index
    direction: Vector  # Av for i below the rank, and beyond it a solution of Aᵀu = 0.
    equations: Matrix  # Beyond the rank: what Aᵀu = 0 and the columns before ask of it.
    u: Sequence[Number | Root]


@dataclass(frozen=True)
class Orthogonal:
    VtV: Matrix
    UtU: Matrix


@dataclass(frozen=True)
class Product:
    form: Literal["full", "compact", "truncated"]
    k: int
    product: Matrix
    squared_error: Number


@dataclass(frozen=True)
class Mapped:
    """Where the first one, two or three factors take the unit vectors of the plane of v₁ and v₂."""

    stage: Literal["rotate", "stretch", "rotate_back"]
    images: Matrix


@dataclass(frozen=True)
class Another:
    """A second valid SVD."""

    change: Literal["sign", "repeated", "null_u", "null_v"]
    i: Index
    U: Matrix
    V: Matrix


Step = (
    Started | Multiplied | Expanded | SingularValue | RightVector | LeftVector | Orthogonal | Product | Mapped | Another
)


def svd(A: Matrix, k: int | None) -> Iterator[Step]:
    W = A.T @ A
    coefficients = characteristic(W) if is_exact(A) else None
    factors = factorise(A)
    eigenvalues, r = factors.eigenvalues, factors.rank
    yield Started(factors)
    yield from (Multiplied(row, W) for row in (range(len(W)) if is_exact(A) else [0]))
    if coefficients:
        yield Expanded(coefficients, eigenvalues)
    most = None if is_exact(A) else MOST_SHOWN
    for i in sorted({*range(len(factors.sigma))[:most], *range(len(factors.sigma))[max(r - 1, 0) : r + 1]}):
        yield SingularValue(i, eigenvalues[i], factors.sigma[i], drowned(W, eigenvalues, i))
    for i, v in enumerate(factors.v[:most]):
        count = len(equal_to(eigenvalues, i))
        yield RightVector(i, *shifted_rows(W, eigenvalues[i], count), v.direction, v.norm2, v.entries(), count)
    yield from (left_vector(A, factors, i) for i in range(len(factors.u))[:most])
    yield Orthogonal(inner_products(factors.v), inner_products(factors.u))
    yield Product("full", r, *approximation(factors, r))
    if r:
        yield Product("compact", r, *approximation(factors, r))
        k = k or max(r - 1, 1)
        yield Product("truncated", min(k, r), *approximation(factors, min(k, r)))
    yield from mapped(factors)
    yield another(factors)


def drowned(W: Matrix, eigenvalues: Sequence[Number], i: int) -> float | None:
    """What the rounded W gives for an eigenvalue so small that rounding puts it at risk."""
    at_risk = not is_exact(eigenvalues[i]) and 0 < eigenvalues[i] < DROWNED * eigenvalues[0]
    return float(np.linalg.eigvalsh(W.astype(float))[::-1][i]) if at_risk else None


def left_vector(A: Matrix, factors: Factors, i: int) -> LeftVector:
    u, on_paper = factors.u[i], is_exact(factors.u[i].direction)
    if i < factors.rank:
        # In floats, Av would be mostly rounding error beside a tiny σ.
        image = A @ factors.v[i].direction if on_paper else factors.sigma[i] * u.direction
        return LeftVector(i, image, A.T[:0], u.entries())
    before = [earlier.direction for earlier in factors.u[factors.rank : i]]
    return LeftVector(i, u.direction, independent_rows(np.vstack([A.T, *before])) if on_paper else A.T[:0], u.entries())


def factorise(A: Matrix, thin: bool = False) -> Factors:
    """Exact where A is, and the eigenvalues of AᵀA are rational."""
    pairs = rational_pairs(A.T @ A) if is_exact(A) else None
    return by_hand(A, *pairs) if pairs else by_lapack(A, thin)


def by_hand(A: Matrix, eigenvalues: list[Number], v: list[Unit]) -> Factors:
    rank = sum(value > 0 for value in eigenvalues)
    u = [Unit.along(A @ unit.direction) for unit in v[:rank]] + [Unit.along(signed(x)) for x in null_space(A.T)]
    return Factors(eigenvalues, [sqrt(value) for value in eigenvalues[: min(A.shape)]], v, u, rank)


def by_lapack(A: Matrix, thin: bool = False) -> Factors:
    """From A itself: forming AᵀA in floats would lose half the digits of the small singular values.

    `thin` leaves out the vectors that have no singular value.
    """
    full = not thin and len(A) <= max(FULL_U_ROWS, A.shape[1])
    U, sigma, Vt, rank = balanced_svd(A.astype(float), full)
    rank = len(reduced(A)[1]) if is_exact(A) else rank
    sigma[rank:] = 0
    if is_exact(A) and rank and sigma[rank - 1] < BLURRED * sigma[0]:
        coefficients = characteristic(A.T @ A)
        for i in np.flatnonzero(sigma[:rank] < BLURRED * sigma[0]):
            sigma[i] = bisected(coefficients, int(i), sigma[0])
    v = [signed(row) for row in Vt]
    u = [column * np.sign(v[i] @ Vt[i]) if i < rank else signed(column) for i, column in enumerate(U.T)]
    eigenvalues = np.pad(sigma**2, (0, len(Vt) - len(sigma)))
    return Factors(eigenvalues.tolist(), sigma.tolist(), [Unit(x, 1.0) for x in v], [Unit(x, 1.0) for x in u], rank)


def balanced_svd(A: Matrix, full: bool) -> tuple[Matrix, Vector, Matrix, int]:
    """U, σ, Vᵀ and the rank. A column in tiny units is not mistaken for rounding error."""
    sizes = np.abs(A).max(axis=0)
    if len(A) < A.shape[1] or not ((sizes > 0) & (sizes < UNEVEN * sizes.max())).any():
        U, sigma, Vt = np.linalg.svd(A, full_matrices=full)
        return U, sigma, Vt, int(np.sum(sigma > sigma[0] * max(A.shape) * np.finfo(float).eps))
    order = np.argsort(-sizes, kind="stable")  # LAPACK keeps the small values' digits if large columns come first.
    U, sigma, Vt = np.linalg.svd(A[:, order], full_matrices=full)
    rank = np.linalg.matrix_rank(A / np.where(sizes > 0, sizes, 1))
    return U, sigma, Vt[:, np.argsort(order)], int(min(rank, np.count_nonzero(sigma)))


def bisected(coefficients: Sequence[Number], i: int, high: float) -> float:
    """Singular value i from the exact polynomial of AᵀA. Rounding A to floats may have turned it into 0."""
    low = 1e-150
    for _ in range(60):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if roots_above(coefficients, Fraction(middle) ** 2) > i else (low, middle)
    return high


def layers(factors: Factors, start: int, stop: int) -> Matrix:
    """The sum of σᵢuᵢvᵢᵀ for start ≤ i < stop."""
    u, v = factors.u[start:stop], factors.v[start:stop]
    if not u:
        return zeros(factors.v[0].direction, len(factors.u[0].direction), len(factors.v[0].direction))
    # In fractions each root is rational.
    weights = [
        sqrt(value / (a.norm2 * b.norm2)) for value, a, b in zip(factors.eigenvalues[start:], u, v, strict=False)
    ]
    return (np.array([a.direction for a in u]).T * np.array(weights)) @ np.array([b.direction for b in v])


def left_over(factors: Factors, k: int) -> Number:
    """The squared distance from A of its first k layers."""
    return like(factors.v[0].direction, sum(factors.eigenvalues[k:]))


def approximation(factors: Factors, k: int) -> tuple[Matrix, Number]:
    return layers(factors, 0, k), left_over(factors, k)


def mapped(factors: Factors) -> Iterator[Mapped]:
    V, U, count = as_floats(factors.v), as_floats(factors.u), len(factors.sigma)
    images = V.T if len(V) == 2 else np.eye(V.shape[1])[:, :2]
    yield Mapped("rotate", images)
    stretched = np.zeros((U.shape[1], images.shape[1]))
    stretched[:count] = np.array(factors.sigma, dtype=float)[:, None] * images[:count]
    yield Mapped("stretch", stretched)
    yield Mapped("rotate_back", denoised(U @ stretched, np.abs(stretched).max(axis=0) / 100))


def another(factors: Factors) -> Another:
    """Turn two vectors that share a singular value through 45°, or failing that, flip one pair's signs."""
    u, v, r = factors.u, factors.v, factors.rank
    U, V = side_by_side(u), side_by_side(v)
    repeated = next((i for i in range(r - 1) if i + 1 in equal_to(factors.eigenvalues, i)), None)
    if (i := repeated) is not None:
        U[:, i : i + 2], V[:, i : i + 2] = turned(*u[i : i + 2]), turned(*v[i : i + 2])
        return Another("repeated", i, U, V)
    if len(u) - r >= 2:
        U[:, r : r + 2] = turned(*u[r : r + 2])
        return Another("null_u", r, U, V)
    if len(v) - r >= 2:
        V[:, r : r + 2] = turned(*v[r : r + 2])
        return Another("null_v", r, U, V)
    U[:, 0], V[:, 0] = u[0].flipped().entries(), v[0].flipped().entries()
    return Another("sign", 0, U, V)


def turned(a: Unit, b: Unit) -> Matrix:
    """The columns (a + b)/√2 and (b − a)/√2, exact where each entry is one root."""
    if is_exact(a.direction) and is_exact(ratio := sqrt(a.norm2 / b.norm2)):
        p, q = a.direction, b.direction * ratio
        return side_by_side([Unit.along(p + q), Unit.along(q - p)])
    if is_exact(a.direction) and not (a.direction * b.direction).any():
        halves = (Unit(unit.direction, 2 * unit.norm2).entries() for unit in (a, a.flipped(), b))
        return np.array([[y or plus, y or minus] for plus, minus, y in zip(*halves, strict=True)], dtype=object)
    return as_floats([a, b]) @ np.array([[1, -1], [1, 1]]) / math.sqrt(2)
