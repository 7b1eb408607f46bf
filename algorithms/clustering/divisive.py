"""Divisive clustering (Li Hang, exercise 14.1): split the widest cluster until every sample is alone."""

from collections.abc import Container, Generator, Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Index, IndexArray, Indices, Matrix, Number, Vector, denoised, largest, ties, zeros
from algorithms.clustering.dissimilarity import BLOCK, Dissimilarity, Pair, farthest_pairs, noise


@dataclass(frozen=True)
class Chosen:
    round: int
    clusters: Indices  # The widest of those that can be split.
    diameters: tuple[Number, ...]
    widest: Indices  # More than one on a tie; the first is split.


@dataclass(frozen=True)
class Poles:
    round: int
    cluster: Index
    pairs: tuple[Indices, ...]  # The farthest pairs; the first is used.
    diameter: Number


@dataclass(frozen=True)
class Sided:
    round: int
    poles: Indices
    members: IndexArray
    to_poles: Matrix
    sides: IndexArray
    tied: IndexArray


@dataclass(frozen=True)
class Seceded:
    round: int
    members: IndexArray
    means: Vector  # Each member's mean distance to the others.
    leaving: Indices  # More than one on a tie; the first starts the splinter group.


@dataclass(frozen=True)
class Weighed:
    round: int
    splinter: IndexArray
    rest: IndexArray
    to_rest: Vector  # Mean distances.
    to_splinter: Vector
    gains: Vector
    best: Indices
    moves: bool


@dataclass(frozen=True)
class Crossed:
    """A move into the splinter group, without its working."""

    round: int
    sample: Index


@dataclass(frozen=True)
class Split:
    round: int
    cluster: Index
    parts: Indices
    first: IndexArray
    second: IndexArray
    diameter: Number

    @property
    def halves(self) -> tuple[Vector, Vector]:
        return self.first, self.second


Step = Chosen | Poles | Sided | Seceded | Weighed | Split


def divide(
    given: Dissimilarity, diana: bool, watched: Container[int], shown: int, moves: int
) -> Iterator[Step | Crossed]:
    """Only rounds that are `watched` report how their split was found: up to `shown` clusters, and DIANA's `moves`."""
    n = len(given.values)
    members: list[Vector] = []
    spans: dict[int, tuple[Number, list[Pair]]] = {}  # Of each cluster that can still be split.
    widths = np.full(2 * n - 1, -1.0)
    reach = np.full(n, np.inf)  # A sample's largest distance within its cluster can only fall as the cluster shrinks.

    def add(samples: Vector) -> int:
        number = len(members)
        members.append(samples)
        if len(samples) > 1:
            bounds = reach[samples]
            width, pairs = farthest_pairs(bounds, lambda rows: among(given.values, samples[rows], samples))
            reach[samples], widths[number], spans[number] = bounds, width, (given.length(width), pairs)
        return number

    add(np.arange(n))
    for round in range(1, n):
        most = widths[widths.argmax()]
        (widest,), told = (widths >= most - noise(widths, most)).nonzero(), round in watched
        cluster = int(widest[0])
        if told:
            listed = sorted({cluster, *np.argsort(-widths, kind="stable")[: min(shown, len(spans))].tolist()})
            yield Chosen(round, tuple(listed), tuple(spans[c][0] for c in listed), tuple(widest[:shown].tolist()))
        samples, (diameter, pairs) = members[cluster], spans.pop(cluster)
        if diana:
            first = yield from splinter_off(given.summable, samples, float(diameter), round, moves * told)
        else:
            if told:
                yield Poles(round, cluster, tuple(tuple(samples[list(pair)].tolist()) for pair in pairs), diameter)
            first = yield from take_sides(given, samples, pairs[0], round, told)
        widths[cluster], halves = -1, (samples[first], samples[~first])
        yield Split(round, cluster, (add(halves[0]), add(halves[1])), *halves, diameter)


def take_sides(
    given: Dissimilarity, samples: Vector, pair: Pair, round: int, told: bool
) -> Generator[Sided, None, Vector]:
    """Which samples join the first pole. It also takes those that are equally near both."""
    poles = samples[list(pair)]
    to_first, to_second = to_poles = given.values[poles[:, None], samples]
    tied = ties(to_first, to_second)
    first = (to_first < to_second) | tied
    first[pair[1]] = tied[pair[0]] = tied[pair[1]] = False  # The poles part even if they coincide.
    if told and len(samples) > 2:
        sides = (~first).astype(np.intp)
        yield Sided(round, tuple(poles.tolist()), samples, given.lengths(to_poles.T), sides, samples[tied])
    return first


def splinter_off(
    D: Matrix, samples: Vector, diameter: float, round: int, told: int
) -> Generator[Seceded | Weighed | Crossed, None, Vector]:
    """DIANA's split: which samples end in the splinter group. It reports the first `told` moves, and the last try."""
    size, slack = len(samples), noise(D, diameter)
    totals = zeros(D, size)
    for start in range(0, size if diameter else 0, BLOCK):
        totals[start : start + BLOCK] = among(D, samples[start : start + BLOCK], samples).sum(axis=1)
    best = np.array(largest(totals))
    if told:
        yield Seceded(round, samples, totals / (size - 1), tuple(samples[best].tolist()))
    left, to_left = np.zeros(size, dtype=bool), zeros(D, size)
    for count in range(1, size):
        mover = best[0]
        left[mover], totals[mover] = True, -np.inf  # So that it never has the largest gain again.
        if count == size - 1:
            break
        to_left += D[samples[mover]].take(samples)
        to_rest, to_splinter = (totals - to_left) / (size - count - 1), to_left / count
        gains = to_rest - to_splinter
        most = gains[gains.argmax()]
        (best,), moves = (gains >= most - slack).nonzero(), bool(most > slack)
        if count <= told or (told and not moves):
            means, movers = (to_rest[~left], to_splinter[~left]), tuple(samples[best].tolist())
            yield Weighed(round, samples[left], samples[~left], *means, denoised(gains[~left], diameter), movers, moves)
        elif told:
            yield Crossed(round, int(samples[best[0]]))
        if not moves:
            break
    return left


def among(D: Matrix, rows: Vector, columns: Vector) -> Matrix:
    """Copying whole rows first is quicker, unless few of their entries are wanted."""
    return D[rows].take(columns, axis=1) if 4 * len(columns) > len(D) else D[rows[:, None], columns]
