"""PageRank by iteration and by the power method (Li Hang, algorithms 21.1 and 21.2)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from algorithms.arithmetic import (
    NOISE,
    Index,
    Indices,
    Matrix,
    Number,
    Vector,
    WentToFloats,
    eye,
    is_exact,
    like,
    unwieldy,
    zeros,
)
from algorithms.linear_algebra.elimination import least_squares, null_space


@dataclass(frozen=True, eq=False)
class Transition:
    """The matrix M, kept as its links so that a large graph costs no more than they do."""

    size: int
    links: Matrix  # Rows of (from, to).
    spread: bool  # Whether a dead end's column is 1/n, or stays 0.

    @cached_property
    def degrees(self) -> Vector:
        return np.bincount(self.links[:, 0], minlength=self.size)

    @cached_property
    def onward(self) -> list[list[int]]:
        """The pages that each page links to."""
        targets: list[list[int]] = [[] for _ in range(self.size)]
        for source, target in self.links.tolist():
            targets[source].append(target)
        return targets

    def flows(self, R: Vector) -> Vector:
        """The rank that each link carries."""
        return R[self.links[:, 0]] / self.degrees[self.links[:, 0]].astype(R.dtype)

    def spilled(self, R: Vector) -> Number:
        """What every page receives from the dead ends."""
        return like(R, R[self.degrees == 0].sum() * self.spread) / self.size

    def times(self, R: Vector) -> Vector:
        if not is_exact(R):
            return np.bincount(self.links[:, 1], self.flows(R), self.size) + self.spilled(R)
        received = zeros(R, self.size) + self.spilled(R)
        np.add.at(received, self.links[:, 1], self.flows(R))
        return received

    def matrix(self, model: Vector) -> Matrix:
        M = zeros(model, self.size, self.size)
        M[self.links[:, 1], self.links[:, 0]] = self.flows(like(model, [1] * self.size))
        M[:, self.degrees == 0] = like(model, int(self.spread)) / self.size
        return M


@dataclass(frozen=True)
class ColumnFilled:
    j: Index
    targets: Indices
    entry: Number


@dataclass(frozen=True)
class Started:
    R: Vector
    teleport: Number
    M: Matrix | None  # Written out for hand-sized graphs.
    dM: Matrix | None
    A: Matrix | None


@dataclass(frozen=True)
class Iterated:
    t: int
    previous: Vector = field(repr=False)
    teleport: Number  # What every page gets from random jumps.
    y: Vector  # Before the power method's scaling.
    scale: Number
    R: Vector
    change: Number


@dataclass(frozen=True)
class Received:
    t: int
    i: Index
    sources: Indices
    flows: Vector
    spilled: Number
    value: Number
    iteration: Iterated = field(repr=False)


@dataclass(frozen=True)
class Converged:
    t: int
    R: Vector
    total: Number
    limit: Vector | None  # What the iteration tends to, where that is solved for exactly.
    unique: bool | None


@dataclass(frozen=True)
class Cycled:
    t: int
    R: Vector
    period: int


Step = ColumnFilled | Started | Received | Iterated | Converged | Cycled


def columns(M: Transition, model: Vector) -> Iterator[ColumnFilled]:
    for j in range(M.size):
        targets = tuple(M.links[M.links[:, 0] == j, 1].tolist())
        yield ColumnFilled(j, targets, like(model, 1 if targets else int(M.spread)) / (len(targets) or M.size))


def pagerank(
    M: Transition, d: Vector, tolerance: float, power: bool = False, start: Vector | None = None
) -> Iterator[Step | WentToFloats]:
    """`d` is a one-element array, whose arithmetic the run takes on."""
    n, (damping,) = M.size, d
    start = like(d, [1] * n) / n if start is None else start
    R = start / start.max() if power else start
    dense = M.matrix(d) if is_exact(d) else None
    dM, A = (None, None) if dense is None else (damping * dense, damping * dense + (1 - damping) / n)
    yield Started(R, (1 - damping) / n, dense, dM, A if power else None)
    landmark, landmark_t = R, 0
    for t in count(1):
        damping = like(R, damping)
        teleport = (1 - damping) / n * (R.sum() if power else 1)
        y = damping * M.times(R) + teleport
        scale = (y.max() if power else 0) or like(R, 1)
        previous, R = R, y / scale
        change = np.abs(R - previous).max()
        yield Iterated(t, previous, teleport, y, scale, R, change)
        if change < tolerance:
            break
        # Only an undamped walk can cycle. Moving the landmark at powers of two finds any period.
        if damping == 1 and np.abs(R - landmark).max() <= 1000 * NOISE * change:
            yield Cycled(t, R, t - landmark_t)
            return
        if t & (t - 1) == 0:
            landmark, landmark_t = R, t
        if unwieldy(R):
            yield WentToFloats()
            R = R.astype(float)
    R = R / (R.sum() or 1) if power else R
    # With a leak, the power method finds an eigenvector whose eigenvalue is not 1 and is seldom rational.
    solvable = dense is not None and not (power and not M.spread and (M.degrees == 0).any())
    yield Converged(
        t, R, R.sum(), *(exact_limit(dense, d[0], start) if dense is not None and solvable else (None, None))
    )


def exact_limit(M: Matrix, d: Number, start: Vector) -> tuple[Vector, bool]:
    """The limit from `start` (its average, if it cycles), and whether it is the only fixed point."""
    B = eye(M, len(M)) - d * M
    if d < 1:
        return least_squares(B, like(M, [1 - d] * len(M)) / len(M)), True
    # Iterating removes the part of the start that lies in the range of I − M, and keeps the rest.
    return start - B @ least_squares(B @ B, B @ start), len(null_space(B)) <= 1


def page_by_page(M: Transition, step: Iterated, pages: Iterable[int]) -> Iterator[Received]:
    """One multiplication as it is done on paper: a row at a time."""
    flows, spilled = M.flows(step.previous), M.spilled(step.previous)
    for i in pages:
        inward = M.links[:, 1] == i
        yield Received(step.t, i, tuple(M.links[inward, 0].tolist()), flows[inward], spilled, step.y[i], step)
