"""Distances and similarities from one point to the others, term by term (Li Hang, sections 3.2.2 and 14.1.1)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, islice

import numpy as np

from algorithms.arithmetic import NOISE, Index, Indices, Matrix, Number, Vector, denoised, is_exact, sqrt, zeros
from algorithms.linear_algebra.elimination import reduced
from algorithms.neighbours.distances import ORDERS, SIMILARITIES, centred, directions, minkowski, pairwise, whitened
from algorithms.neighbours.knn import slack
from algorithms.neighbours.lp import Length, length

COMPARED = ("manhattan", "euclidean", "chebyshev", "mahalanobis", "cosine", "correlation")
WHOLE_MATRIX = 300  # Rows up to which every pair is measured.


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Shaped:
    p: Number


@dataclass(frozen=True)
class Measured:
    j: Index
    p: Number
    length: Length


@dataclass(frozen=True)
class Centred:
    mean: Vector


@dataclass(frozen=True)
class Covaried:
    a: Index
    b: Index
    covariance: Number


@dataclass(frozen=True)
class Inverted:
    covariance: Matrix
    inverse: Matrix  # A generalised one, where the rank falls short.
    rank: int


@dataclass(frozen=True)
class Weighed:
    j: Index
    difference: Vector
    weighted: Vector  # S⁻¹ times the difference.
    square: Number
    distance: float


@dataclass(frozen=True)
class Angled:
    j: Index
    u: Vector  # For a correlation, both are centred.
    v: Vector
    product: Number
    uu: Number
    vv: Number
    similarity: Number | None


@dataclass(frozen=True)
class Nearest:
    p: Number | None
    rows: Indices  # All that tie. None do where no similarity is defined.
    crossover: float | None  # The p at which it overtook the nearest for the previous p.
    values: Vector = field(repr=False)  # For every row, in floats. NaN where undefined.


@dataclass(frozen=True)
class Tabulated:
    matrix: Matrix = field(repr=False)


@dataclass(frozen=True)
class Compared:
    nearest: dict[str, Nearest]


Step = Started | Shaped | Measured | Centred | Covaried | Inverted | Weighed | Angled | Nearest | Tabulated | Compared


def measure(X: Matrix, i: int, metric: str, powers: Sequence[Number], told: Sequence[int]) -> Iterator[Step]:
    """From row i. Only the rows in `told` get steps of their own."""
    yield Started()
    if metric in SIMILARITIES:
        V = centred(X, axis=1) if metric == "correlation" else X
        yield from (angle(j, V[i], V[j]) for j in told)
        yield nearest(X, i, metric)
    elif metric == "mahalanobis":
        yield from mahalanobis(X, i, told)
        yield nearest(X, i, metric)
    else:
        before = None
        for p in powers:
            yield Shaped(p)
            yield from (Measured(j, p, length(X[i], X[j], p)) for j in told)
            yield (before := nearest(X, i, metric, p, before))
    if len(X) <= WHOLE_MATRIX:
        D = pairwise(X, metric, powers[-1])
        yield Tabulated(denoised(1 - D, 1) if metric in SIMILARITIES else D)
    yield Compared({name: nearest(X, i, name, ORDERS.get(name)) for name in COMPARED})


def angle(j: int, u: Vector, v: Vector) -> Angled:
    product, uu, vv = denoised(np.array([u @ v], dtype=u.dtype), np.abs(u) @ np.abs(v))[0], u @ u, v @ v
    if not (uu and vv):
        return Angled(j, u, v, product, uu, vv, None)
    cosine = sqrt(product**2 / uu / vv, product < 0) if is_exact(u) else product / math.sqrt(uu) / math.sqrt(vv)
    return Angled(j, u, v, product, uu, vv, cosine)


def mahalanobis(X: Matrix, i: int, told: Sequence[int]) -> Iterator[Step]:
    yield Centred(X.sum(axis=0) / len(X))
    gaps = centred(X, axis=0)
    S = denoised(gaps.T @ gaps, np.abs(gaps.T) @ np.abs(gaps)) / (len(X) - 1)
    for a, b in islice(combinations_with_replacement(range(len(S)), 2), 3):
        yield Covaried(a, b, S[a, b])
    if is_exact(X):
        # Features that are constant, or follow from earlier ones, get no weight.
        kept, inverse = reduced(S)[1], zeros(X, len(S), len(S))
        block, rank = np.ix_(kept, kept), len(kept)
        inverse[block] = reduced(np.hstack([S[block], np.eye(rank, dtype=int)]))[0][:, rank:]
    else:
        # From the rows, not from S, whose inverse would lose twice as many digits.
        W, spreads = whitened(X), np.sqrt(np.where(S.diagonal() > 0, S.diagonal(), 1))
        T = np.linalg.lstsq(gaps / spreads, W, rcond=1e-10)[0] / spreads[:, None]
        inverse, rank = T @ T.T, W.shape[1]
    yield Inverted(S, inverse, rank)
    for j in told:
        difference = X[i] - X[j]
        square = difference @ inverse @ difference if is_exact(X) else ((W[i] - W[j]) ** 2).sum()
        yield Weighed(j, difference, inverse @ difference, square, math.sqrt(square))


def nearest(X: Matrix, i: int, metric: str, p: Number | None = None, before: Nearest | None = None) -> Nearest:
    """The other rows at the least distance from row i, or with the greatest similarity to it."""
    X = X.astype(float)
    if metric in SIMILARITIES:
        unit = directions(X, metric)
        values = denoised(np.clip(unit @ unit[i], -1, 1), 1)
        costs = np.nan_to_num(-values, nan=np.inf)
    else:
        X = whitened(X) if metric == "mahalanobis" else X
        values = minkowski(X[[i]], X, p or 2)[0]
        costs = values.copy()
    costs[i] = np.inf
    if (least := costs.min()) == np.inf:
        return Nearest(p, (), None, values)
    rows = tuple(np.flatnonzero(costs <= least + (NOISE if metric in SIMILARITIES else slack(least, X[i]))).tolist())
    if before is None or set(before.rows) & set(rows):
        return Nearest(p, rows, None, values)
    return Nearest(p, rows, crossover(X[i], X[[before.rows[0], rows[0]]], before.p, p), values)


def crossover(x: Vector, rivals: Matrix, p: Number, q: Number) -> float:
    """Where the first rival, nearer for p, gives way to the second, nearer for q. Bisects 1/p, since q may be ∞."""
    ahead, behind = 1 / float(p), 1 / float(q)
    for _ in range(45):
        middle = (ahead + behind) / 2
        first, second = minkowski(x[None], rivals, 1 / middle)[0]
        ahead, behind = (middle, behind) if first < second else (ahead, middle)
    return 2 / (ahead + behind)
