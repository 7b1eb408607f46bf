"""Classifying by the k nearest neighbours (Li Hang, algorithm 3.1)."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import NOISE, Index, IndexArray, Indices, Matrix, Number, Vector, largest
from algorithms.neighbours.distances import minkowski
from algorithms.neighbours.lp import Length, length
from algorithms.scaling import scaling

PAIRS_AT_ONCE = 200_000
ADMITTED = 7  # Neighbours that get a step each, however large the table.
WORK = 24_000_000  # Gaps that the error curve may work out. Beyond, it scores a sample of the rows.


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Rescaled:
    least: Vector
    ranges: Vector
    query: Vector


@dataclass(frozen=True)
class Measured:
    i: Index
    length: Length


@dataclass(frozen=True)
class Ranked:
    order: IndexArray  # Nearest first.


@dataclass(frozen=True)
class Admitted:
    count: int
    i: Index
    radius: Number
    votes: Vector
    tied: Indices  # Points still outside that are exactly as far.


@dataclass(frozen=True)
class Voted:
    votes: Vector
    leaders: Indices  # The classes with the most votes.
    winner: Index


@dataclass(frozen=True)
class Mapped:
    """The same vote, held everywhere."""


@dataclass(frozen=True)
class Validated:
    scored: int  # Rows, each classified by all the others.
    errors: Vector  # For k = 1, 2, …
    training_errors: Vector = field(repr=False)  # The same, when a row may vote for itself.


Step = Started | Rescaled | Measured | Ranked | Admitted | Voted | Mapped | Validated


def knn(X: Matrix, y: Vector, query: Vector, k: int, p: Number, rescale: bool, told: int) -> Iterator[Step]:
    """Only the first `told` distances get steps of their own, as do the first few neighbours and the last."""
    yield Started()
    least, units = scaling(X, rescale)
    if rescale:
        yield Rescaled(least, units, (query - least) / units)
    for i in range(min(told, len(X))):
        yield Measured(i, length((query - least) / units, (X[i] - least) / units, p))
    Z, q = (X / units).astype(float), (query / units).astype(float)[None]
    D = minkowski(q, Z, p)
    order = ranked(D, q, len(X))[0]
    yield Ranked(order)
    for count in sorted({*range(1, min(k, max(told, ADMITTED)) + 1), k}):
        i, outside, votes = int(order[count - 1]), order[count:], np.bincount(y[order[:count]], minlength=y.max() + 1)
        tied = outside[np.abs(D[0, outside] - D[0, i]) <= slack(D[0, i], q[0])]
        yield Admitted(count, i, length(query / units, X[i] / units, p).distance, votes, tuple(tied.tolist()))
    yield Voted(votes, largest(votes), int(winners(y[order[None, :k]])[0, -1]))
    yield Mapped()
    yield validate(Z, y, min(max(2 * k, 30), len(X) - 1), p)


def slack(distances: Number, queries: Matrix) -> Number:
    """How far rounding can move a distance. Subtracting large coordinates loses digits."""
    return NOISE * distances + 1e-15 * np.abs(queries).sum(axis=-1)


def ranked(D: Matrix, queries: Matrix, k: int) -> Matrix:
    """The columns of each row's k least distances, nearest first. Of equal ones the earlier column comes first."""
    reach = np.partition(D, k - 1, axis=1)[:, k - 1]
    rows, columns = np.nonzero((reach + slack(reach, queries))[:, None] >= D)
    by_distance = np.lexsort((D[rows, columns], rows))
    columns, distances = columns[by_distance], D[rows, columns][by_distance]
    farther = np.diff(distances, prepend=0) > NOISE * distances + slack(0, queries)[rows]
    level = np.cumsum(farther | (np.diff(rows, prepend=-1) > 0))
    columns = columns[np.argsort(level * D.shape[1] + columns)]
    return columns[np.searchsorted(rows, np.arange(len(D)))[:, None] + np.arange(k)]


def nearest(X: Matrix, queries: Matrix, k: int, p: Number, own: Vector | None = None) -> Matrix:
    """Each query's k nearest rows, in floats. `own` names a row that each query must do without."""
    found, block = [], max(1, PAIRS_AT_ONCE // len(X))
    for start in range(0, len(queries), block):
        some = queries[start : start + block]
        D = minkowski(some, X, p)
        if own is not None:
            D[np.arange(len(some)), own[start : start + block]] = np.inf
        found.append(ranked(D, some, k))
    return np.vstack(found)


def winners(labels: Matrix) -> Matrix:
    """The vote of each row's first 1, 2, … labels. Of tied classes, the one with the nearest member wins."""
    rows, k = np.arange(len(labels)), labels.shape[1]
    scores, won = np.zeros((len(labels), labels.max() + 1), dtype=int), np.empty_like(labels)
    for place, label in enumerate(labels.T):
        # A vote is worth k. A class's first also earns less than k for coming early, which only breaks ties.
        scores[rows, label] += k + (scores[rows, label] == 0) * (k - 1 - place)
        won[:, place] = scores.argmax(axis=1)
    return won


def affordable(X: Matrix, p: Number) -> int:
    """How many queries can be classified in a moment."""
    return WORK // (len(X) * (X.shape[1] + 2) * (1 if p in (1, 2, np.inf) else 5))


def validate(X: Matrix, y: Vector, most: int, p: Number) -> Validated:
    """Classify each row by the others, for every k up to `most`."""
    rows, room = np.arange(len(X)), max(affordable(X, p), 50)
    if room < len(X):
        rows = np.random.default_rng(0).permutation(rows)[:room]
    labels, truth = y[nearest(X, X[rows], most, p, own=rows)], y[rows, None]
    with_itself = np.column_stack([truth, labels[:, :-1]])
    return Validated(len(rows), (winners(labels) != truth).sum(axis=0), (winners(with_itself) != truth).sum(axis=0))
