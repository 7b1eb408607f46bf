"""Eigenvalues and eigenvectors of a square matrix, its diagonal form, and power iteration."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

import numpy as np

from algorithms.arithmetic import (
    NOISE,
    Index,
    Matrix,
    Number,
    Root,
    Vector,
    WentToFloats,
    denoised,
    eye,
    is_exact,
    like,
    unwieldy,
)
from algorithms.linear_algebra.spectrum import (
    SPLIT,
    Eigenspace,
    as_floats,
    characteristic,
    eigenspaces,
    inner_products,
    inverse,
    is_symmetric,
    shifted_rows,
    side_by_side,
)

MOST_SHOWN = 8  # Eigenvalues that get steps of their own: those of largest size.

Verdict = Literal["vanished", "arrived", "arrived_elsewhere", "tied", "missed", "slow", "converging"]


@dataclass(frozen=True)
class Started:
    spaces: Sequence[Eigenspace] = field(repr=False)


@dataclass(frozen=True)
class Tried:
    x: Vector
    image: Vector
    turned: bool


@dataclass(frozen=True)
class Expanded:
    coefficients: Sequence[Number]  # Of det(λI − A), highest power first.


@dataclass(frozen=True)
class Solved:
    real: Sequence[Number]  # Each root as often as it occurs.
    imaginary: Sequence[Number]
    trace: Number


@dataclass(frozen=True)
class Reduced:
    i: Index
    eigenvalue: Number
    shifted: Matrix  # A − λI
    equations: Matrix  # Its independent rows.


@dataclass(frozen=True)
class Found:
    i: Index
    eigenvalue: Number
    direction: Vector
    norm2: Number
    v: Sequence[Number | Root]
    image: Vector  # A times the direction.
    dimension: int  # Of the eigenspace.


@dataclass(frozen=True)
class Lacking:
    i: Index
    eigenvalue: Number
    multiplicity: int
    dimension: int


@dataclass(frozen=True)
class Rotating:
    """A pair of complex eigenvalues."""

    i: Index
    real: Number
    imaginary: Number
    size: float
    degrees: float


@dataclass(frozen=True)
class Diagonalised:
    symmetric: bool
    Q: Matrix
    inverse: Matrix
    diagonal: Matrix


@dataclass(frozen=True)
class NotDiagonalised:
    reason: Literal["complex", "lacking", "parallel"]
    vectors: int


@dataclass(frozen=True)
class Powered:
    t: int
    before: Vector
    y: Vector
    estimate: Number  # The Rayleigh quotient of `before`.
    scale: Number
    x: Vector


@dataclass(frozen=True)
class Judged:
    """Where power iteration is heading."""

    verdict: Verdict
    i: Index  # An eigenvalue of largest size.
    eigenvalue: Number
    j: Index  # One of the next size.
    first: float  # Those sizes.
    second: float
    estimate: Number


Step = (
    Started
    | Tried
    | Expanded
    | Solved
    | Reduced
    | Found
    | Lacking
    | Rotating
    | Diagonalised
    | NotDiagonalised
    | Powered
    | Judged
)


def eigen(A: Matrix, start: Vector | None, rounds: int) -> Iterator[Step | WentToFloats]:
    spaces, x = eigenspaces(A), first_turned(A) if start is None else start
    yield Started(spaces)
    yield Tried(x, A @ x, turns(A, x))
    if is_exact(A):
        yield Expanded(characteristic(A))
    roots = [
        (space.value, part)
        for space in spaces
        for part in ([space.imaginary, -space.imaginary] if space.imaginary else [0]) * space.multiplicity
    ]
    yield Solved([real for real, _ in roots], [part for _, part in roots], np.trace(A))
    strongest = sorted(positions(spaces).items(), key=lambda pair: -pair[1].size)
    for i, space in sorted(strongest[:MOST_SHOWN], key=lambda pair: pair[0]):
        yield from eigenvectors(A, i, space)
    yield diagonalised(A, spaces)
    yield from power_iteration(A, x, rounds, spaces)


def positions(spaces: Sequence[Eigenspace]) -> dict[int, Eigenspace]:
    """Each eigenspace, by where its value first stands in the list of roots."""
    return dict(zip(accumulate((space.roots for space in spaces), initial=0), spaces, strict=False))


def turns(A: Matrix, x: Vector) -> bool:
    """Whether Ax leaves the line of x."""
    y = A @ x
    return bool(denoised(y - x * (x @ y) / (x @ x), np.abs(y).max()).any())


def first_turned(A: Matrix) -> Vector:
    """A simple vector that is not an eigenvector already."""
    return next((x for x in eye(A, len(A)) if turns(A, x)), like(A, [1] * len(A)))


def eigenvectors(A: Matrix, i: int, space: Eigenspace) -> Iterator[Step]:
    value, count = space.value, len(space.vectors)
    if space.imaginary:
        yield Rotating(i, value, space.imaginary, space.size, math.degrees(math.atan2(space.imaginary, value)))
        return
    shifted, equations = shifted_rows(A, value, count)
    A = like(shifted, A)
    if is_exact(A) or len(equations):
        yield Reduced(i, value, shifted, equations)
    for j, v in enumerate(space.vectors[:MOST_SHOWN], i):
        image = denoised(A @ v.direction, np.abs(A).max() / 100)
        yield Found(j, value, v.direction, v.norm2, v.entries(), image, count)
    if count < space.multiplicity:
        yield Lacking(i, value, space.multiplicity, count)


def diagonalised(A: Matrix, spaces: Sequence[Eigenspace]) -> Diagonalised | NotDiagonalised:
    units = [unit for space in spaces for unit in space.vectors]
    if len(units) < len(A):
        lacking = any(len(space.vectors) < space.multiplicity for space in spaces if not space.imaginary)
        return NotDiagonalised("lacking" if lacking else "complex", len(units))
    if is_symmetric(A):
        return Diagonalised(True, side_by_side(units), side_by_side(units).T, inner_products(units, A))
    exact = all(is_exact(unit.direction) for unit in units)
    Q = np.column_stack([unit.direction for unit in units]) if exact else as_floats(units)
    if not exact and np.linalg.cond(Q) > 1 / SPLIT:
        return NotDiagonalised("parallel", len(units))
    undo = inverse(Q)
    diagonal = undo @ like(Q, A) @ Q
    return Diagonalised(False, Q, undo, denoised(diagonal, np.abs(undo).max() * np.abs(A).max()))


def power_iteration(
    A: Matrix, start: Vector, rounds: int, spaces: Sequence[Eigenspace]
) -> Iterator[Step | WentToFloats]:
    x, estimate, matrix = start, 0, A
    for t in range(1, rounds + 1):
        if unwieldy(x):
            yield WentToFloats()
            A, x = A.astype(float), x.astype(float)
        y = denoised(A @ x, np.abs(A) @ np.abs(x) / 100)
        estimate, scale = (x @ y) / (x @ x), np.abs(y).max()
        before, x = x, y / scale if scale else y
        yield Powered(t, before, y, estimate, scale, x)
        if not scale or not turns(A, before):
            yield judged(matrix, start, spaces, estimate, "arrived" if scale else "vanished")
            return
    yield judged(matrix, start, spaces, estimate, None)


def judged(
    A: Matrix,
    start: Vector,
    spaces: Sequence[Eigenspace],
    estimate: Number,
    ended: Literal["arrived", "vanished"] | None,
) -> Judged:
    (i, top), *others = sorted(positions(spaces).items(), key=lambda pair: -pair[1].size)
    second = top.size if top.imaginary else others[0][1].size if others else 0.0
    verdict: Verdict = "converging"
    if ended == "arrived" and abs(estimate) < top.size * (1 - SPLIT):
        verdict = "arrived_elsewhere"
    elif ended:
        verdict = ended
    elif top.size and second >= top.size * (1 - NOISE):
        verdict = "tied"
    elif not math.isclose(estimate, top.value, rel_tol=SPLIT) and not has_part(A, start, top):
        verdict = "missed"
    elif len(top.vectors) < top.multiplicity:
        verdict = "slow"
    return Judged(verdict, i, top.value, others[0][0] if others else i, top.size, second, estimate)


def has_part(A: Matrix, x: Vector, space: Eigenspace) -> bool:
    """Whether x has a part that grows by this eigenvalue: whether it lies outside the range of (A − λI)ᵖ."""
    A, x = A.astype(float), x.astype(float)
    shifted = (A - float(space.value) * np.eye(len(A))) / (np.abs(A).max() or 1)
    killer = np.linalg.matrix_power(shifted, space.multiplicity - len(space.vectors) + 1)
    outside = np.linalg.svd(killer)[0][:, -space.multiplicity :]
    return bool(np.linalg.norm(x @ outside) > NOISE * np.linalg.norm(x))
