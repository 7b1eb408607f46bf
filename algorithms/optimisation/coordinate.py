"""Cyclic coordinate descent."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from algorithms.arithmetic import Index, Vector, WentToFloats, eye, like
from algorithms.optimisation.iteration import Ended, Moved, Started, Stop, iterate, moved
from algorithms.optimisation.line_search import exact_search
from algorithms.optimisation.objective import Objective, State


@dataclass(frozen=True)
class Sliced(State):
    j: Index


Step = Started | Sliced | Moved | Ended


def coordinate_descent(objective: Objective, x: Vector, stop: Stop, first: int = 0) -> Iterator[Step | WentToFloats]:
    """Minimise over one coordinate at a time, always from the newest values of the others."""

    def iteration(here: State) -> Generator[Step, None, State]:
        j = (first + here.k) % len(x)
        yield Sliced(*here.state, j)
        p = eye(here.x, len(x))[j] * (-1 if here.g[j] > 0 else 1)
        length = exact_search(objective, here, p) if here.g[j] else like(here.x, 0)
        yield (there := moved(objective, here, length, p))
        return there

    return iterate(objective, x, iteration, replace(stop, patience=len(x)))
