"""Agglomerative clustering (Li Hang, algorithm 14.1), and his four definitions of a cluster."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, IndexArray, Indices, Matrix, Number, Vector, less, sqrt, ties
from algorithms.clustering.dissimilarity import BLOCK, Dissimilarity, noise

LINKAGES = ("single", "complete", "average", "centroid", "ward")
ON_SQUARES = ("centroid", "ward")  # Their tables hold squared distances.


@dataclass(frozen=True)
class Found:
    round: int
    clusters: Indices  # The rows and columns of D: every cluster, or the pair and those nearest to it.
    D: Matrix
    pair: Indices
    entry: Number
    tied: tuple[Indices, ...]  # Other pairs in D that are as close.


@dataclass(frozen=True)
class Merged:
    round: int
    pair: Indices
    new: Index
    size: int
    height: Number


@dataclass(frozen=True)
class Updated:
    round: int
    new: Index
    others: Indices
    to_first: Vector
    to_second: Vector
    to_new: Vector
    found: Found = field(repr=False)


@dataclass(frozen=True)
class Tested:
    """A cluster against definitions 14.5 to 14.8."""

    cluster: Index
    members: IndexArray
    nearest: Vector  # Of each member, to the others.
    mean: Vector
    farthest: Vector
    measures: tuple[Number, ...]  # What each definition compares with T.
    T: Number
    V: Number
    holds: tuple[bool, ...]


def linked(linkage: str, to_p: Vector, to_q: Vector, between: Number, n_p: int, n_q: int, n_r: Vector) -> Vector:
    """The distances from the union of clusters p and q to every cluster r (Lance and Williams)."""
    n = n_p + n_q
    match linkage:
        case "single":
            return np.minimum(to_p, to_q)
        case "complete":
            return np.maximum(to_p, to_q)
        case "average":
            return (n_p * to_p + n_q * to_q) / n
        case "centroid":
            return (n_p * to_p + n_q * to_q) / n - n_p * n_q * between / n**2
        case _:
            return ((n_p + n_r) * to_p + (n_q + n_r) * to_q - n_r * between) / (n + n_r)


def closest(D: Matrix, low: Vector, numbers: Vector, gone: Vector) -> tuple[int, int]:
    """The rows of the closest pair; of several, the pair with the lowest cluster numbers.

    `low` bounds each row's minimum from below. Only a row whose bound is the least of all is searched, and its
    bound tightened, which spares searching the whole matrix at every merge.
    """
    while True:
        least = low[low.argmin()]
        least += noise(D, least)
        (rows,) = (low <= least).nonzero()
        p = rows[numbers[rows].argmin()]
        row = np.maximum(D[p], gone)
        low[p] = row[row.argmin()]
        if low[p] <= least:
            (partners,) = (row <= least).nonzero()
            return p, partners[numbers[partners].argmin()]


def agglomerate(
    given: Dissimilarity, linkage: str, watched: Container[int], shown: int
) -> Iterator[Found | Merged | Updated]:
    """Merge until one cluster is left. Rounds that are `watched` also report on up to `shown` clusters."""
    if linkage in ON_SQUARES:
        table = Dissimilarity(given.values.copy() if given.squared else given.values**2)
    elif linkage == "average":
        table = Dissimilarity(given.summable.copy())
    else:
        table = Dissimilarity(given.values.copy(), given.squared)
    D, n = table.values, len(table.values)
    # A new cluster takes over its first part's row and column. Writing a column is slow, so the second part's is
    # left as it is, and hidden by the infinity that `gone` has there.
    np.fill_diagonal(D, np.inf)
    numbers, sizes, low, gone = np.arange(n), np.ones(n, dtype=D.dtype), D.min(axis=1), np.full(n, -np.inf)
    for round in range(1, n):
        p, q = closest(D, low, numbers, gone)
        pair, new, between = (int(numbers[p]), int(numbers[q])), n + round - 1, D[p, q]
        row = np.maximum(linked(linkage, D[p], D[q], between, sizes[p], sizes[q], sizes), gone)
        row[p] = row[q] = gone[q] = np.inf
        height = sqrt(between) if linkage in ON_SQUARES else table.length(between)
        merged = Merged(round, pair, new, int(sizes[p] + sizes[q]), height)
        if round in watched:
            others = np.argsort(row, kind="stable")[: min(shown - 2, n - round - 1)]
            others = others[np.argsort(numbers[others])]
            found = excerpt(table, round, numbers, pair, np.array([p, q, *others]))
            yield found
            yield merged
            if len(others):
                to_p, to_q, to_new = (table.lengths(values[others]) for values in (D[p], D[q], row))
                yield Updated(round, new, tuple(numbers[others].tolist()), to_p, to_q, to_new, found)
        else:
            yield merged
        D[p] = D[:, p] = row
        numbers[p], sizes[p] = new, sizes[p] + sizes[q]
        low = np.minimum(low, row)
        low[p], low[q] = row[row.argmin()], np.inf


def excerpt(table: Dissimilarity, round: int, numbers: Vector, pair: tuple[int, int], rows: Vector) -> Found:
    """`rows` begin with the pair's."""
    between, rows = table.values[rows[0], rows[1]], rows[np.argsort(numbers[rows])]
    part, clusters = table.values[np.ix_(rows, rows)], tuple(numbers[rows].tolist())
    close = [(clusters[i], clusters[j]) for i, j in np.argwhere(np.triu(ties(part, between)))]
    np.fill_diagonal(part, 0 * between)
    tied = tuple(other for other in close if other != pair)
    return Found(round, clusters, table.lengths(part), pair, table.length(between), tied)


def within(given: Dissimilarity, members: Vector, start: int) -> tuple[Vector, Vector, Vector]:
    """The nearest, mean and farthest distances to the other members, for a block of them."""
    rows = members[start : start + BLOCK]
    D = given.values[rows].take(members, axis=1)
    totals, farthest = (given.summable[rows][:, members] if given.squared else D).sum(axis=1), D.max(axis=1)
    np.fill_diagonal(D[:, start:], np.inf)
    return D.min(axis=1), totals / (len(members) - 1), farthest


def against_definitions(
    given: Dissimilarity, cluster: int, members: Vector, T: Number | None, V: Number | None
) -> Tested:
    """The cluster has at least two members. T defaults to their mean distance, where the definitions disagree."""
    blocks = (within(given, members, start) for start in range(0, len(members), BLOCK))
    nearest, mean, farthest = map(np.concatenate, zip(*blocks, strict=True))
    measures = (given.length(farthest.max()), given.length(nearest.max()), mean.max(), mean.sum() / len(mean))
    T = measures[3] if T is None else T
    V = 2 * T if V is None else V
    holds = [not less(float(T), float(measure)) for measure in measures]
    holds[3] = holds[3] and not less(float(V), float(measures[0]))
    return Tested(cluster, members, given.lengths(nearest), mean, given.lengths(farthest), measures, T, V, tuple(holds))
