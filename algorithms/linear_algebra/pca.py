"""Principal component analysis (Li Hang, section 16.2), with n samples in rows and m variables in columns."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Root, Vector, denoised, is_exact, less, like, sqrt
from algorithms.linear_algebra.spectrum import Unit, characteristic, equal_to, over_root, rational_pairs, shifted_rows
from algorithms.linear_algebra.svd import by_lapack, drowned

MOST_SHOWN = 8  # Components that get a step of their own.
TRIED = ((1, 0), (1, 1), (0, 1), (-1, 1))  # Half a turn, in directions that keep fractions exact.


@dataclass(frozen=True)
class Choices:
    scale: bool
    k: int | None
    keep: Fraction  # The share of the variance that decides k, where it is not given.
    axes: tuple[int, ...]  # The two variables in whose plane directions are tried.


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Centred:
    mean: Vector
    Z: Matrix
    constant: Indices


@dataclass(frozen=True)
class Covaried:
    row: Index
    divisor: int
    S: Matrix


@dataclass(frozen=True)
class Standardised:
    deviations: Sequence[Number | Root]
    R: Matrix
    divisors: Vector = field(repr=False)  # The deviations, with 1 for a constant variable.
    Z: Matrix | None


@dataclass(frozen=True)
class Turned:
    degrees: int
    direction: Vector
    variance: Number


@dataclass(frozen=True)
class Solved:
    coefficients: Sequence[Number] | None  # Of det(λI − S), where that is for paper.
    eigenvalues: Sequence[Number]
    total: Number
    rank: int
    naive: float | None  # The smallest positive eigenvalue as the rounded S gives it, where that is at risk.
    units: Sequence[Unit] = field(repr=False)


@dataclass(frozen=True)
class Component:
    i: Index
    eigenvalue: Number
    shifted: Matrix = field(repr=False)  # S − λI
    equations: Matrix  # Its independent rows.
    direction: Vector
    norm2: Number
    a: Sequence[Number | Root]
    multiplicity: int


@dataclass(frozen=True)
class Chosen:
    shares: Vector
    cumulative: Vector
    k: int
    tied: bool  # Whether the next component is as strong as the last one kept.


@dataclass(frozen=True)
class Loaded:
    loadings: Matrix  # A row for each variable, a column for each kept component.
    communalities: Vector


@dataclass(frozen=True)
class Projected:
    row: Index
    z: Vector
    y: Sequence[Number | Root]


@dataclass(frozen=True)
class Restored:
    scores: Matrix
    restored: Matrix
    squared_error: Number  # Between standardised values, if the data was standardised.


@dataclass(frozen=True)
class Stored:
    original: int
    scores_and_axes: int
    total: int  # With the means, and any deviations.


@dataclass(frozen=True)
class Boxed:
    low: Sequence[Number | Root]
    high: Sequence[Number | Root]
    size: Number | Root  # Its area, or its volume with three variables.
    upright: Number | None  # That of the box along the variables' axes, with up to three of them.


Step = (
    Started
    | Centred
    | Covaried
    | Standardised
    | Turned
    | Solved
    | Component
    | Chosen
    | Loaded
    | Projected
    | Restored
    | Stored
    | Boxed
)


def pca(X: Matrix, divisor: int, choices: Choices) -> Iterator[Step]:
    (n, m), on_paper = X.shape, is_exact(X)
    yield Started()
    offsets = X - X[0]  # So that a constant column centres to exactly 0, and a large mean costs no digits.
    mean, Z = X[0] + offsets.mean(axis=0), offsets - offsets.mean(axis=0)
    yield Centred(mean, Z, tuple(np.flatnonzero((Z == 0).all(axis=0)).tolist()))
    S, divisors = Z.T @ Z / divisor, like(Z, np.ones(m))
    yield from (Covaried(row, divisor, S) for row in range(m if on_paper else 1))
    if choices.scale:
        yield (scaled := standardised(S, Z))
        assert scaled.Z is not None
        S, Z, divisors = scaled.R, scaled.Z, scaled.divisors
    solved = from_samples(S, Z, divisor)
    k = yield from components(S, solved, choices)

    kept = solved.units[:k]
    D, norms = np.column_stack([a.direction for a in kept]), np.array([a.norm2 for a in kept])
    Z = like(D, Z) if on_paper else Z
    along = denoised(Z @ D, np.abs(Z) @ np.abs(D) / 1000)
    scores = np.array([over_root(column, norm2) for column, norm2 in zip(along.T, norms, strict=True)]).T
    yield from (Projected(row, Z[row], scores[row].tolist()) for row in range(n if on_paper else 1))
    moved = (along / norms) @ D.T * like(D, divisors)
    restored = denoised(like(D, mean) + moved, np.abs(moved).max(axis=0) / 100)
    yield Restored(scores, restored, like(D, divisor * sum(solved.eigenvalues[k:])))
    yield Stored(n * m, n * k + k * m, n * k + k * m + m * (2 if choices.scale else 1))
    yield boxed(Z, solved)


def pca_of_covariance(S: Matrix, choices: Choices) -> Iterator[Step]:
    """Without samples there is nothing to project."""
    yield Started()
    if choices.scale:
        yield (scaled := standardised(S, None))
        S = scaled.R
    pairs = rational_pairs(S)
    if pairs is None:
        factors = by_lapack(S)  # The singular values of a covariance matrix are its eigenvalues.
        pairs = list(factors.sigma), list(factors.v)
    yield from components(S, spectrum(S, *pairs, None), choices)


def standardised(S: Matrix, Z: Matrix | None) -> Standardised:
    deviations = [sqrt(variance) for variance in S.diagonal()]
    if not all(map(is_exact, deviations)):
        S, Z = S.astype(float), None if Z is None else Z.astype(float)
    divisors = like(S, [deviation or 1 for deviation in deviations])
    R = S / np.outer(divisors, divisors)
    np.fill_diagonal(R, like(S, [int(bool(deviation)) for deviation in deviations]))
    return Standardised(deviations, R, divisors, None if Z is None else Z / divisors)


def from_samples(S: Matrix, Z: Matrix, divisor: int) -> Solved:
    """Irrational eigenvalues come from the SVD of Z, as in the book's algorithm 16.1: rounding S blurs small ones."""
    if pairs := rational_pairs(S):
        return spectrum(S, *pairs, None)
    factors = by_lapack(Z)
    eigenvalues = [value / divisor for value in factors.eigenvalues]
    return spectrum(S, eigenvalues, factors.v, drowned(S, eigenvalues, factors.rank - 1))


def spectrum(S: Matrix, eigenvalues: Sequence[Number], units: Sequence[Unit], naive: float | None) -> Solved:
    coefficients = characteristic(S) if is_exact(S) and len(S) <= 3 else None
    if len(S) == 2 and not coefficients:
        coefficients = [1, -np.trace(S), eigenvalues[0] * eigenvalues[1]]
    return Solved(coefficients, eigenvalues, np.trace(S), len(list(filter(None, eigenvalues))), naive, units)


def components(S: Matrix, solved: Solved, choices: Choices) -> Generator[Step, None, int]:
    """Returns how many are kept."""
    plane = S[np.ix_(choices.axes, choices.axes)]
    for turn, u in enumerate(like(S, TRIED)):
        yield Turned(45 * turn, u, max(u @ plane @ u / (u @ u), 0 * u[0]))
    yield solved
    eigenvalues = solved.eigenvalues
    for i, a in enumerate(solved.units[:MOST_SHOWN]):
        count = len(equal_to(eigenvalues, i))
        shifted, equations = shifted_rows(S, eigenvalues[i], count)
        yield Component(i, eigenvalues[i], shifted, equations, a.direction, a.norm2, a.entries(), count)
    shares = np.array(eigenvalues) / sum(eigenvalues)
    cumulative, enough = np.cumsum(shares), like(shares, choices.keep)
    k = choices.k or next((j for j, share in enumerate(cumulative, 1) if not less(share, enough)), solved.rank)
    yield Chosen(shares, cumulative, k, k < solved.rank and k in equal_to(eigenvalues, k - 1))
    squares = squared_loadings(S, solved, k)
    negative = np.column_stack([a.direction < 0 for a in solved.units[:k]])
    yield Loaded(np.frompyfunc(sqrt, 2, 1)(squares, negative & (squares > 0)), squares.sum(axis=1))
    return k


def squared_loadings(S: Matrix, solved: Solved, k: int) -> Matrix:
    """The share of each variable's variance that each of the first k components holds; 0 for a constant variable."""
    held = [value * a.direction**2 / a.norm2 for value, a in zip(solved.eigenvalues[:k], solved.units, strict=False)]
    variances = like(held[0], S.diagonal())[:, None]
    return np.column_stack(held) * (variances > 0) / np.where(variances > 0, variances, 1)


def boxed(Z: Matrix, solved: Solved) -> Boxed:
    """The box whose edges run along the components: all three of them, or else the first two."""
    m = Z.shape[1]
    units = solved.units[: 3 if m == 3 else 2]
    along = Z @ np.column_stack([a.direction for a in units])
    along[:, solved.rank :] = like(along, 0)
    ends = np.array([along.min(axis=0), along.max(axis=0)])
    low, high = zip(*(over_root(pair, a.norm2) for pair, a in zip(ends.T, units, strict=True)), strict=True)
    (size,) = over_root(np.array([math.prod(ends[1] - ends[0])]), math.prod(a.norm2 for a in units))
    return Boxed(low, high, size, math.prod(Z.max(axis=0) - Z.min(axis=0)) if m <= 3 else None)
