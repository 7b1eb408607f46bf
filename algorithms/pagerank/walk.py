"""A random walk on a directed graph (Li Hang, section 21.1.2): one surfer, and where all surfers end up."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from algorithms.arithmetic import Index, Indices, Vector, is_exact, like
from algorithms.pagerank.iteration import Converged, Cycled, Transition, exact_limit
from algorithms.pagerank.structure import Diagnosed


@dataclass(frozen=True)
class Placed:
    page: Index


@dataclass(frozen=True)
class Visited:
    hops: int
    page: Index  # Where the surfer is now.
    visits: Vector  # Arrivals, so the starting page does not count.
    shares: Vector


@dataclass(frozen=True)
class Hopped(Visited):
    source: Index
    choices: int
    roll: int  # From 1 to `choices`.


@dataclass(frozen=True)
class Tallied(Visited):
    pass


@dataclass(frozen=True)
class Stranded(Visited):
    """The surfer has reached a page without links."""


@dataclass(frozen=True)
class Compared:
    long_run: Vector  # The limit of R, or its average where it cycles.
    shares: Vector | None
    visited_trap: Indices


def surf(
    M: Transition, start: Vector, hops: int, random: Random, narrated: int, tallies: Container[int]
) -> Iterator[Placed | Visited]:
    """Follow links at random. Yields the first `narrated` hops, and the counts so far at `tallies`."""
    (page,) = random.choices(range(M.size), start.astype(float).tolist())
    yield Placed(page)
    visits = np.zeros(M.size, dtype=int)

    def counts(hop: int) -> tuple[int, int, Vector, Vector]:
        return hop, page, visits.copy(), like(start, visits) / max(hop, 1)

    for hop in range(1, hops + 1):
        choices = M.onward[page] or range(M.size * M.spread)
        if not choices:
            yield Stranded(*counts(hop - 1))
            return
        roll = random.randrange(len(choices))
        source, page = page, choices[roll]
        visits[page] += 1
        if hop <= narrated:
            yield Hopped(*counts(hop), source, len(choices), roll + 1)
        elif hop in tallies or hop == hops:
            yield Tallied(*counts(hop))


def long_run(M: Transition, start: Vector, end: Converged | Cycled, shape: Diagnosed) -> Vector:
    """The share of time spent on each page, averaged over all surfers. It exists even where R has no limit."""
    if is_exact(start):
        return exact_limit(M.matrix(start), like(start, 1), start)[0]
    turn = end.period if isinstance(end, Cycled) else 1
    R, total = end.R, np.zeros(M.size)
    for _ in range(turn):
        R, total = M.times(R), total + R
    # Outside the traps only the remainder of the iteration is left, and its limit is 0.
    return total / turn * np.isin(range(M.size), [page for trap in shape.traps for page in trap])
