"""Bisecting k-means: try 2-means on every cluster, and keep the split that leaves the least squared error."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, IndexArray, Indices, Matrix, Number, Vector, largest
from algorithms.clustering.dissimilarity import farthest_pairs
from algorithms.clustering.kmeans import Assigned, Converged, kmeans, mean


@dataclass(frozen=True, eq=False)
class Cluster:
    members: IndexArray
    centre: Vector
    sse: Number


Partition = tuple[Cluster, ...]


@dataclass(frozen=True)
class Started:
    centre: Vector
    sse: Number
    clusters: Partition = field(repr=False)


@dataclass(frozen=True)
class Trying:
    round: int
    cluster: Index
    clusters: Partition = field(repr=False)


@dataclass(frozen=True)
class Opened(Trying):
    pairs: tuple[Indices, ...]  # The farthest pairs; 2-means starts from the first.
    squared_distance: Number


@dataclass(frozen=True)
class Passed(Trying):
    two_means: Assigned


@dataclass(frozen=True)
class Tried(Trying):
    halves: tuple[Cluster, Cluster]
    gain: Number
    total: Number  # Of all clusters, if this split were kept.
    remembered: bool  # From an earlier round.


@dataclass(frozen=True)
class Kept:
    round: int
    best: Indices  # More than one on a tie; the first is split.
    sse: Number
    trials: tuple[Tried, ...] = field(repr=False)
    clusters: Partition = field(repr=False)  # Afterwards.


@dataclass(frozen=True)
class Finished:
    labels: IndexArray
    centres: Matrix
    sse: Number
    clusters: Partition = field(repr=False)


Step = Started | Opened | Passed | Tried | Kept | Finished


def cluster_of(X: Matrix, members: Vector) -> Cluster:
    centre = mean(X[members])
    return Cluster(members, centre, ((X[members] - centre) ** 2).sum())


def bisect(X: Matrix, k: int) -> Iterator[Step]:
    """Ends early if every cluster's points coincide. The first half keeps its cluster's place."""
    clusters: Partition = (cluster_of(X, np.arange(len(X))),)
    yield Started(clusters[0].centre, clusters[0].sse, clusters)
    known: dict[Cluster, tuple[Cluster, Cluster]] = {}
    for round in range(1, k):
        trials = []
        for place, cluster in enumerate(clusters):
            if cluster.sse == 0:
                continue
            if not (remembered := cluster in known):
                known[cluster] = yield from two_means(X, round, place, clusters)
            a, b = known[cluster]
            total = sum(other.sse for other in clusters if other is not cluster) + a.sse + b.sse
            trials.append(Tried(round, place, clusters, (a, b), cluster.sse - a.sse - b.sse, total, remembered))
            yield trials[-1]
        if not trials:
            break
        best = [trials[i] for i in largest(np.array([trial.gain for trial in trials]))]
        place, (first, second) = best[0].cluster, best[0].halves
        clusters = (*clusters[:place], first, *clusters[place + 1 :], second)
        yield Kept(round, tuple(trial.cluster for trial in best), best[0].total, tuple(trials), clusters)
    labels = np.empty(len(X), dtype=np.intp)
    for place, cluster in enumerate(clusters):
        labels[cluster.members] = place
    yield Finished(labels, np.array([c.centre for c in clusters]), sum(c.sse for c in clusters), clusters)


def two_means(
    X: Matrix, round: int, place: int, clusters: Partition
) -> Generator[Opened | Passed, None, tuple[Cluster, Cluster]]:
    members = clusters[place].members
    points = X[members]
    offsets = points - clusters[place].centre
    squares = (offsets * offsets).sum(axis=1)
    # By the triangle inequality through the centre, only outlying points can be in the farthest pair.
    radii = np.sqrt(squares.astype(float))
    square, pairs = farthest_pairs(
        (radii + radii.max()) ** 2, lambda rows: offsets[rows] @ (-2 * offsets.T) + squares + squares[rows, None]
    )
    yield Opened(round, place, clusters, tuple(tuple(members[list(pair)].tolist()) for pair in pairs), square)
    for step in kmeans(points, points[list(pairs[0])]):
        if isinstance(step, Assigned):
            yield Passed(round, place, clusters, step)
    assert isinstance(step, Converged)
    return cluster_of(X, members[step.labels == 0]), cluster_of(X, members[step.labels == 1])
