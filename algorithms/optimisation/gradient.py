"""Gradient descent (Li Hang, algorithm A.1)."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from algorithms.arithmetic import Number, Vector, WentToFloats
from algorithms.optimisation.iteration import Ended, Moved, Started, Stop, iterate, moved
from algorithms.optimisation.line_search import Search
from algorithms.optimisation.objective import Objective, State


@dataclass(frozen=True)
class Directed(State):
    p: Vector


@dataclass(frozen=True)
class Searched(State):
    p: Vector
    length: Number


Step = Started | Directed | Searched | Moved | Ended


def gradient_descent(objective: Objective, x: Vector, search: Search, stop: Stop) -> Iterator[Step | WentToFloats]:
    """Step against the gradient, as far as `search` says."""

    def iteration(here: State) -> Generator[Step, None, State]:
        p = -here.g
        yield Directed(*here.state, p)
        length = search(objective, here, p) if p.any() else 0 * here.f
        yield Searched(*here.state, p, length)
        yield (there := moved(objective, here, length, p))
        return there

    return iterate(objective, x, iteration, stop)
