"""k-means clustering (Li Hang, algorithm 14.2)."""

import random
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from algorithms.arithmetic import Index, IndexArray, Indices, Matrix, Number, Vector, ties


@dataclass(frozen=True)
class Seeded:
    """k-means++ has drawn one more centre."""

    chosen: Indices
    weights: Vector | None  # Squared distances to the earlier centres; None for the first draw.


@dataclass(frozen=True)
class Started:
    centres: Matrix


@dataclass(frozen=True)
class Assigned:
    round: int
    centres: Matrix
    squared_distances: Matrix
    labels: IndexArray
    previous_labels: IndexArray | None
    changed: int
    sse: Number


@dataclass(frozen=True)
class PointAssigned:
    round: int
    i: Index
    squared_distances: Vector
    nearest: Indices  # More than one on a tie; the first wins.


@dataclass(frozen=True)
class Moved:
    round: int
    labels: IndexArray
    sums: Matrix
    sizes: Vector
    centres: Matrix
    sse: Number


@dataclass(frozen=True)
class Converged:
    round: int
    labels: IndexArray
    centres: Matrix
    cluster_sse: Vector
    sse: Number


Step = Seeded | Started | PointAssigned | Assigned | Moved | Converged


def squared_distances(X: Matrix, centres: Matrix) -> Matrix:
    return np.column_stack([np.einsum("ij,ij->i", offsets, offsets) for offsets in (X - centre for centre in centres)])


def nearest(distances: Matrix) -> Matrix:
    """For each point, which centres are closest."""
    return ties(distances, distances.min(axis=1, keepdims=True))


def kmeans(X: Matrix, centres: Matrix) -> Iterator[Step]:
    """Alternate between assigning points and moving centres, until no point changes cluster."""
    yield Started(centres)
    everyone, previous = np.arange(len(X)), None
    for round in count(1):
        distances = squared_distances(X, centres)
        labels = np.argmax(nearest(distances), axis=1)
        changed, own = int(np.sum(labels != previous)), distances[everyone, labels]
        yield Assigned(round, centres, distances, labels, previous, changed, own.sum())
        members = [labels == cluster for cluster in range(len(centres))]
        if not changed:
            yield Converged(round, labels, centres, np.array([own[rows].sum() for rows in members]), own.sum())
            return
        sums, sizes = np.array([X[rows].sum(axis=0) for rows in members]), np.bincount(labels, minlength=len(centres))
        # An empty cluster has no mean, so its centre stays where it is.
        centres = np.array(
            [mean(X[rows]) if rows.any() else centre for rows, centre in zip(members, centres, strict=True)]
        )
        yield Moved(round, labels, sums, sizes, centres, ((X - centres[labels]) ** 2).sum())
        previous = labels


def mean(points: Matrix) -> Vector:
    """Taken from the first point, so that in floats the mean of equal points is that very point."""
    return points[0] + (points - points[0]).sum(axis=0) / len(points)


def point_by_point(step: Assigned, points: int) -> Iterator[PointAssigned]:
    """The first few assignments of a pass, as they are made on paper."""
    for i, closest in enumerate(nearest(step.squared_distances[:points])):
        yield PointAssigned(step.round, i, step.squared_distances[i], tuple(np.flatnonzero(closest).tolist()))


def plus_plus(X: Matrix, k: int, generator: random.Random) -> Generator[Seeded, None, Matrix]:
    """Draw each centre with probability proportional to its squared distance from those before."""
    chosen = [generator.randrange(len(X))]
    yield Seeded(tuple(chosen), None)
    while len(chosen) < k:
        weights = squared_distances(X, X[chosen]).min(axis=1)
        chosen += generator.choices(range(len(X)), weights.astype(float).tolist() if weights.any() else None)
        yield Seeded(tuple(chosen), weights)
    return X[chosen]
