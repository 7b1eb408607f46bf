"""The singular value decomposition by way of AᵀA (Li Hang, section 15.2)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Root, Vector, eye, is_exact, largest, like, sqrt, zeros
from algorithms.linear_algebra.elimination import null_space, reduced

FULL_U_ROWS = 12  # A taller matrix gets only the columns of U that multiply something.


@dataclass(frozen=True)
class Unit:
    """The unit vector direction / √norm2. In fractions the direction is whole numbers, so it stays exact."""

    direction: Vector
    norm2: Number

    @classmethod
    def along(cls, vector: Vector) -> "Unit":
        if is_exact(vector):
            vector = vector * math.lcm(*(entry.denominator for entry in vector))
            vector = vector / math.gcd(*(entry.numerator for entry in vector))
        return cls(vector, vector @ vector)

    def entries(self) -> list[Number | Root]:
        if not is_exact(self.direction):
            return (self.direction / math.sqrt(self.norm2)).tolist()
        return [sqrt(entry**2 / self.norm2, entry < 0) for entry in self.direction]

    def flipped(self) -> "Unit":
        return Unit(0 - self.direction, self.norm2)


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


@dataclass(frozen=True)
class RightVector:
    i: Index
    shifted: Matrix = field(repr=False)  # W − λI
    direction: Vector
    norm2: Number
    v: Sequence[Number | Root]
    multiplicity: int


@dataclass(frozen=True)
class LeftVector:
    i: Index
    direction: Vector  # Av for i below the rank, and beyond it a solution of Aᵀu = 0.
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
    U: Sequence[Sequence[Number | Root]]
    V: Sequence[Sequence[Number | Root]]


Step = (
    Started | Multiplied | Expanded | SingularValue | RightVector | LeftVector | Orthogonal | Product | Mapped | Another
)


def svd(A: Matrix, k: int | None) -> Iterator[Step]:
    W = A.T @ A
    coefficients = characteristic(W) if is_exact(A) else None
    roots = rational_roots(W, coefficients) if coefficients else None
    factors = by_hand(A, W, roots) if roots else by_lapack(A)
    eigenvalues, r = factors.eigenvalues, factors.rank
    yield Started(factors)
    yield from (Multiplied(row, W) for row in (range(len(W)) if is_exact(A) else [0]))
    if coefficients:
        yield Expanded(coefficients, eigenvalues)
    yield from (SingularValue(i, eigenvalues[i], sigma) for i, sigma in enumerate(factors.sigma))
    for i, v in enumerate(factors.v):
        shifted = like(v.direction, W) - eigenvalues[i] * eye(v.direction, len(W))
        yield RightVector(i, shifted, v.direction, v.norm2, v.entries(), len(equal_to(eigenvalues, i)))
    for i, u in enumerate(factors.u):
        image = like(u.direction, A) @ factors.v[i].direction if i < r else u.direction
        yield LeftVector(i, image, u.entries())
    yield Orthogonal(inner_products(factors.v), inner_products(factors.u))
    yield Product("full", r, *approximation(A, factors, r))
    if r:
        yield Product("compact", r, *approximation(A, factors, r))
        k = k or max(r - 1, 1)
        yield Product("truncated", min(k, r), *approximation(A, factors, min(k, r)))
    yield from mapped(factors)
    yield another(factors)


def characteristic(W: Matrix) -> list[Number]:
    """Faddeev and LeVerrier's recurrence, which needs no determinants."""
    coefficients: list[Number] = [Fraction(1)]
    B = zeros(W, *W.shape)
    for power in range(1, len(W) + 1):
        B = W @ (B + coefficients[-1] * eye(W, len(W)))
        coefficients.append(-np.trace(B) / power)
    return coefficients


def rational_roots(W: Matrix, coefficients: Sequence[Number]) -> list[Number] | None:
    """All the eigenvalues, if all are rational. Those of a whole-number matrix are then whole numbers."""
    scale = math.lcm(*(entry.denominator for entry in W.ravel()))
    roots: list[Number] = [
        Fraction(round(Fraction(x) * scale), scale) for x in np.linalg.eigvalsh(W.astype(float))[::-1]
    ]
    expanded = np.array([Fraction(1)])
    for root in roots:
        expanded = np.append(expanded, 0) - root * np.append(0, expanded)
    return roots if list(expanded) == list(coefficients) else None


def signed(vector: Vector) -> Vector:
    """The sign rule: the entry of largest size is positive, the first such on a tie."""
    return vector if vector[largest(np.abs(vector))[0]] > 0 else 0 - vector


def by_hand(A: Matrix, W: Matrix, eigenvalues: list[Number]) -> Factors:
    spaces = (null_space(W - value * eye(W, len(W))) for value in dict.fromkeys(eigenvalues))
    v = [Unit.along(signed(vector)) for space in spaces for vector in space]
    rank = sum(value > 0 for value in eigenvalues)
    u = [Unit.along(A @ unit.direction) for unit in v[:rank]] + [Unit.along(signed(x)) for x in null_space(A.T)]
    return Factors(eigenvalues, [sqrt(value) for value in eigenvalues[: min(A.shape)]], v, u, rank)


def by_lapack(A: Matrix) -> Factors:
    """From A itself: forming AᵀA in floats would lose half the digits of the small singular values."""
    U, sigma, Vt = np.linalg.svd(A.astype(float), full_matrices=len(A) <= max(FULL_U_ROWS, A.shape[1]))
    noise = sigma[0] * max(A.shape) * np.finfo(float).eps
    rank = len(reduced(A)[1]) if is_exact(A) else int(np.sum(sigma > noise))
    sigma[rank:] = 0
    v = [signed(row) for row in Vt]
    u = [column * np.sign(v[i] @ Vt[i]) if i < rank else signed(column) for i, column in enumerate(U.T)]
    eigenvalues = np.pad(sigma**2, (0, len(Vt) - len(sigma)))
    return Factors(eigenvalues.tolist(), sigma.tolist(), [Unit(x, 1.0) for x in v], [Unit(x, 1.0) for x in u], rank)


def equal_to(eigenvalues: Sequence[Number], i: int) -> list[int]:
    slack = 0 if isinstance(eigenvalues[i], Fraction) else 1e-11 * eigenvalues[i]
    return [j for j, value in enumerate(eigenvalues) if abs(value - eigenvalues[i]) <= slack]


def as_floats(units: Sequence[Unit]) -> Matrix:
    return np.column_stack([unit.direction.astype(float) / math.sqrt(unit.norm2) for unit in units])


def inner_products(units: Sequence[Unit]) -> Matrix:
    if not is_exact(units[0].direction):
        return np.round(as_floats(units).T @ as_floats(units), 12) + 0.0
    return np.array([[sqrt((a.direction @ b.direction) ** 2 / (a.norm2 * b.norm2)) for b in units] for a in units])


def approximation(A: Matrix, factors: Factors, k: int) -> tuple[Matrix, Number]:
    """The sum of the first k layers σᵢuᵢvᵢᵀ, and its squared distance from A."""
    model = factors.v[0].direction
    total = zeros(model, *A.shape)
    for eigenvalue, u, v in zip(factors.eigenvalues[:k], factors.u, factors.v, strict=False):
        total = total + sqrt(eigenvalue / (u.norm2 * v.norm2)) * np.outer(
            u.direction, v.direction
        )  # The root is rational.
    return total, like(model, sum(factors.eigenvalues[k:]))


def mapped(factors: Factors) -> Iterator[Mapped]:
    V, U = as_floats(factors.v[:2]), as_floats(factors.u[:2])
    start = np.eye(2) if len(V) == 2 else V
    images = V.T @ start
    yield Mapped("rotate", images)
    images = np.array([float(sigma) for sigma in factors.sigma[:2]])[:, None] * images[: len(factors.sigma)]
    yield Mapped("stretch", images)
    yield Mapped("rotate_back", U[:, : len(images)] @ images)


def another(factors: Factors) -> Another:
    """Turn two vectors that share a singular value through 45°, or failing that, flip one pair's signs."""
    u, v, r = list(factors.u), list(factors.v), factors.rank
    repeated = next((i for i in range(r - 1) if i + 1 in equal_to(factors.eigenvalues, i)), None)
    change: Literal["sign", "repeated", "null_u", "null_v"]
    if repeated is not None:
        change, i = "repeated", repeated
        u[i : i + 2], v[i : i + 2] = turned(*u[i : i + 2]), turned(*v[i : i + 2])
    elif len(u) - r >= 2:
        change, i, u[r : r + 2] = "null_u", r, turned(*u[r : r + 2])
    elif len(v) - r >= 2:
        change, i, v[r : r + 2] = "null_v", r, turned(*v[r : r + 2])
    else:
        change, i, u[0], v[0] = "sign", 0, u[0].flipped(), v[0].flipped()
    return Another(change, i, side_by_side(u), side_by_side(v))


def turned(a: Unit, b: Unit) -> list[Unit]:
    """(a + b)/√2 and (b − a)/√2."""
    p, q = as_floats([a, b]).T
    return [Unit(p + q, 2.0), Unit(q - p, 2.0)]


def side_by_side(units: Sequence[Unit]) -> list[list[Number | Root]]:
    """The matrix with these columns, as rows."""
    return [list(row) for row in zip(*(unit.entries() for unit in units), strict=True)]
