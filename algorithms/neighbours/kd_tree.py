"""Searching a kd-tree for the nearest points (Li Hang, algorithm 3.3)."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, less, ties
from algorithms.neighbours.kd_building import KdNode


@dataclass(frozen=True)
class State:
    path: Indices  # From the root to the current node.
    nearest: Indices  # So far, closest first.
    squared_distances: tuple[Number, ...]
    radius2: Number | None  # None until k points are held.
    measured: int  # How many of `measurements` have been made.
    skips: int  # How many of `skipped` have been ruled out.
    measurements: list[int] = field(repr=False)  # Shared by all steps, and only ever added to.
    skipped: list[tuple[int, ...]] = field(repr=False)  # The path to each subtree.


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class Descended(State):
    axis: Index
    left: bool
    child: Index | None


@dataclass(frozen=True)
class Backtracked(State):
    pass


@dataclass(frozen=True)
class Measured(State):
    i: Index
    dist2: Number
    previous_radius2: Number | None
    accepted: bool


@dataclass(frozen=True)
class Decided(State):
    axis: Index
    gap: Number  # From the query to the cutting plane.
    far: Index
    crosses: bool


@dataclass(frozen=True)
class Found(State):
    tied: Indices  # Points left out that are exactly as far as the last one kept.


Step = Started | Descended | Backtracked | Measured | Decided | Found

Fields = tuple[Indices, Indices, tuple[Number, ...], Number, int, int, list[int], list[tuple[int, ...]]]


def search(X: Matrix, root: KdNode, query: Vector, k: int) -> Iterator[Step]:
    best: list[tuple[Number, int]] = []
    measurements: list[int] = []
    skipped: list[tuple[int, ...]] = []

    def radius2() -> Number | None:
        return best[-1][0] if len(best) == k else None

    def within(dist2: Number) -> bool:
        return len(best) < k or less(dist2, best[-1][0])

    def state(path: tuple[int, ...]) -> Fields:
        nearest, distances = tuple(i for _, i in best), tuple(dist2 for dist2, _ in best)
        return path, nearest, distances, radius2(), len(measurements), len(skipped), measurements, skipped

    def visit(node: KdNode, above: tuple[int, ...]) -> Iterator[Step]:
        path, offset = (*above, node.i), query[node.axis] - X[node.i, node.axis]
        near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
        if near or far:
            yield Descended(*state(path), node.axis, bool(offset < 0), near.i if near else None)
        if near:
            yield from visit(near, path)
            yield Backtracked(*state(path))
        dist2, before = ((X[node.i] - query) ** 2).sum(), radius2()
        measurements.append(node.i)
        if accepted := within(dist2):
            best.insert(sum(not less(dist2, held) for held, _ in best), (dist2, node.i))
            del best[k:]
        yield Measured(*state(path), node.i, dist2, before, accepted)
        if far:
            if not (crosses := within(offset**2)):
                skipped.append((*path, far.i))
            yield Decided(*state(path), node.axis, abs(offset), far.i, crosses)
            if crosses:
                yield from visit(far, path)

    yield Started(*state(()))
    yield from visit(root, ())
    # Only to report ties: the search itself never measures the points that it ruled out.
    as_far = np.flatnonzero(ties(((X - query) ** 2).sum(axis=1), best[-1][0]))
    yield Found(*state(()), tuple(np.setdiff1d(as_far, [i for _, i in best]).tolist()))
