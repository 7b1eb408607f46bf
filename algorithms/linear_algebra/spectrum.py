"""The eigenproblem, which the whole chapter shares. Rational eigenvalues of an exact matrix come out exact."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from algorithms.arithmetic import (
    NOISE,
    Matrix,
    Number,
    Root,
    Vector,
    denoised,
    eye,
    is_exact,
    largest,
    sqrt,
    ties,
    zeros,
)
from algorithms.linear_algebra.elimination import null_space, reduced

SPLIT = 1e-7  # Rounding moves a double eigenvalue with one eigenvector by about the root of the precision.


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
        return over_root(self.direction, self.norm2)

    def floats(self) -> Vector:
        return np.array(self.entries(), dtype=float)

    def flipped(self) -> "Unit":
        return Unit(0 - self.direction, self.norm2)


@dataclass(frozen=True)
class Eigenspace:
    """An eigenvalue and its orthogonal eigenvectors, or a pair value ± imaginary·i, which has no real ones."""

    value: Number
    multiplicity: int
    vectors: Sequence[Unit]
    imaginary: Number = 0

    @property
    def size(self) -> float:
        return math.hypot(self.value, self.imaginary)

    @property
    def roots(self) -> int:
        return self.multiplicity * (2 if self.imaginary else 1)


def over_root(values: Vector, square: Number) -> list[Number | Root]:
    """values / √square."""
    if not is_exact(values):
        return (values / math.sqrt(square)).tolist()
    return [sqrt(value**2 / square, value < 0) for value in values]


def signed(vector: Vector) -> Vector:
    """The sign rule: the entry of largest size is positive, the first such on a tie."""
    return vector if vector[largest(np.abs(vector))[0]] > 0 else 0 - vector


def as_floats(units: Sequence[Unit]) -> Matrix:
    return np.column_stack(
        [unit.floats() if is_exact(unit.direction) else unit.direction / math.sqrt(unit.norm2) for unit in units]
    )


def side_by_side(units: Sequence[Unit]) -> Matrix:
    """The matrix with these columns, for display: exact entries may be roots."""
    if not all(is_exact(unit.direction) for unit in units):
        return as_floats(units)
    return np.array([unit.entries() for unit in units], dtype=object).T


def inner_products(units: Sequence[Unit], A: Matrix | None = None) -> Matrix:
    """QᵀAQ, or QᵀQ, where Q has these columns."""
    if not all(is_exact(unit.direction) for unit in units):
        Q = as_floats(units)
        products = Q.T @ (Q if A is None else A.astype(float) @ Q)
        return denoised(products, np.abs(products).max() / 10)
    D = np.column_stack([unit.direction for unit in units])
    products = D.T @ (D if A is None else A @ D)
    return np.array(
        [
            [sqrt(p**2 / (a.norm2 * b.norm2), p < 0) for p, b in zip(row, units, strict=True)]
            for row, a in zip(products, units, strict=True)
        ]
    )


def inverse(A: Matrix) -> Matrix:
    return reduced(np.hstack([A, eye(A, len(A))]))[0][:, len(A) :] if is_exact(A) else np.linalg.inv(A)


def is_symmetric(A: Matrix) -> bool:
    return A.shape == A.T.shape and bool(ties(A, A.T).all())


def independent_rows(singular: Matrix) -> Matrix:
    """The equations that Bx = 0 comes down to. In floats only a 2 × 2 matrix gives one: others are not for paper."""
    if is_exact(singular):
        R, pivots = reduced(singular)
        return R[: len(pivots)]
    if singular.shape != (2, 2):
        return singular[:0]
    # One row is a multiple of the other, and the longer has lost fewer digits.
    return singular[[np.argmax(np.abs(singular).sum(axis=1))]]


def shifted_rows(A: Matrix, eigenvalue: Number, dimension: int) -> tuple[Matrix, Matrix]:
    """A − λI in the arithmetic of λ, and the equations for an eigenspace of that dimension."""
    A = A if is_exact(eigenvalue) else A.astype(float)
    shifted = A - eigenvalue * eye(A, len(A))
    return shifted, independent_rows(shifted)[: len(A) - dimension]


def characteristic(A: Matrix) -> list[Number]:
    """det(λI − A), highest power first, by Faddeev and LeVerrier's recurrence, which needs no determinants."""
    coefficients: list[Number] = [Fraction(1)]
    B = zeros(A, *A.shape)
    for power in range(1, len(A) + 1):
        B = A @ (B + coefficients[-1] * eye(A, len(A)))
        coefficients.append(-np.trace(B) / power)
    return coefficients


def divided(coefficients: Sequence[Number], x: Number) -> tuple[list[Number], Number]:
    """The quotient and remainder of a polynomial by λ − x. The remainder is its value at x."""
    *quotient, remainder = accumulate(coefficients, lambda total, coefficient: total * x + coefficient)
    return quotient, remainder


def roots_above(coefficients: Sequence[Number], x: Number) -> int:
    """Descartes' rule of signs about x, which is exact when all roots are real."""
    signs = []
    while coefficients:
        coefficients, remainder = divided(coefficients, x)
        signs += [remainder > 0] * (remainder != 0)
    return sum(a != b for a, b in pairwise(signs))


def rational_spaces(A: Matrix, coefficients: Sequence[Number]) -> list[Eigenspace]:
    """Largest first. A whole-number matrix's rational eigenvalues are whole, so rounding estimates finds them."""
    scale = math.lcm(*(entry.denominator for entry in A.ravel()))
    estimates = np.linalg.eigvals(A.astype(float)).real
    guesses = {Fraction(0), *A.diagonal(), *(Fraction(round(Fraction(x) * scale), scale) for x in estimates)}
    spaces = []
    for guess in sorted(guesses, reverse=True):
        count = 0
        while (division := divided(coefficients, guess))[1] == 0:
            coefficients, count = division[0], count + 1
        if count:
            vectors = [Unit.along(signed(x)) for x in null_space(A - guess * eye(A, len(A)))]
            spaces.append(Eigenspace(guess, count, vectors))
    return spaces


def rational_pairs(W: Matrix) -> tuple[list[Number], list[Unit]] | None:
    """A symmetric matrix's eigenvalues, largest first, and eigenvectors, if it is exact and all are rational."""
    spaces = rational_spaces(W, characteristic(W)) if is_exact(W) else []
    vectors = [unit for space in spaces for unit in space.vectors]
    return ([space.value for space in spaces for _ in space.vectors], vectors) if len(vectors) == len(W) else None


def eigenspaces(A: Matrix) -> list[Eigenspace]:
    """Of any square matrix, by falling real part. LAPACK supplies those that are not rational."""
    spaces, symmetric = rational_spaces(A, characteristic(A)) if is_exact(A) else [], is_symmetric(A)
    values, vectors = (np.linalg.eigh if symmetric else np.linalg.eig)(A.astype(float))
    left, noise = list(range(len(A))), NOISE / 10 * np.abs(values).max()
    for space in spaces:
        left = sorted(left, key=dict(enumerate(np.abs(values - float(space.value)))).__getitem__)[space.multiplicity :]
    while left:
        first = values[left[0]]
        slack = noise + (0 if symmetric else SPLIT * abs(first))
        same = [j for j in left if abs(values[j] - first) <= slack]
        left, value = [j for j in left if j not in same], values[same].mean()
        real = float(denoised(value.real, 0 if is_exact(A) and not value.imag else noise / NOISE))
        if abs(value.imag) <= slack:
            spaces.append(Eigenspace(real, len(same), spanning(vectors[:, same], symmetric)))
        elif value.imag > 0:
            spaces.append(Eigenspace(real, len(same), [], float(value.imag)))
    return sorted(spaces, key=lambda space: (-space.value, space.imaginary))


def spanning(columns: Matrix, orthonormal: bool) -> list[Unit]:
    """An orthonormal real basis for LAPACK's vectors, which repeat one direction where the matrix has too few."""
    if not orthonormal:
        basis, weights, _ = np.linalg.svd(np.hstack([columns.real, columns.imag]), full_matrices=False)
        columns = basis[:, weights > 100 * SPLIT][:, : columns.shape[1]]
    return [Unit(signed(denoised(column, 1e-3)), 1.0) for column in columns.T]


def equal_to(eigenvalues: Sequence[Number], i: int) -> list[int]:
    slack = 0 if isinstance(eigenvalues[i], Fraction) else 1e-11 * eigenvalues[i]
    return [j for j, value in enumerate(eigenvalues) if abs(value - eigenvalues[i]) <= slack]
