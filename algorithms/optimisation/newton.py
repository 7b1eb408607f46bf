"""Newton's method, for a stationary point (Li Hang, algorithm B.1) and for a root."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Matrix, Vector, WentToFloats, is_exact, like
from algorithms.linear_algebra.elimination import least_squares
from algorithms.optimisation.iteration import Ended, Moved, Started, Stop, iterate, moved
from algorithms.optimisation.line_search import Search
from algorithms.optimisation.objective import Halt, Objective, State, norm


@dataclass(frozen=True)
class Tangent(State):
    pass


@dataclass(frozen=True)
class Modelled(State):
    H: Matrix


@dataclass(frozen=True)
class Solved(Modelled):
    p: Vector  # Hp = −g


Step = Started | Tangent | Modelled | Solved | Moved | Ended


def newton(objective: Objective, x: Vector, search: Search, stop: Stop) -> Iterator[Step | WentToFloats]:
    """Head for the stationary point of the quadratic model. The book's method has the search `fixed(1)`."""

    def iteration(here: State) -> Generator[Step, None, State]:
        H = objective.hessian(here.x)
        yield Modelled(*here.state, H)
        p = newton_step(H, here.g)
        yield Solved(*here.state, H, p)
        yield (there := moved(objective, here, search(objective, here, p), p))
        return there

    return iterate(objective, x, iteration, stop)


def newton_root(objective: Objective, x: Vector, stop: Stop) -> Iterator[Step | WentToFloats]:
    """Follow the tangent of a function of one variable down to the axis."""

    def iteration(here: State) -> Generator[Step, None, State]:
        yield Tangent(*here.state)
        if abs(here.g[0]) <= 1e-14 * abs(here.f) / (1 + abs(here.x[0])):
            raise Halt("singular")
        yield (there := moved(objective, here, like(here.x, 1), -here.f / here.g))
        return there

    return iterate(objective, x, iteration, stop)


def newton_step(H: Matrix, g: Vector) -> Vector:
    """A solution of Hp = −g. A singular H may still have some, as when two columns of data are the same."""
    if is_exact(H):
        p = least_squares(H, -g)
        if (H @ p + g).any():
            raise Halt("singular")
        return p
    # With a unit diagonal, the variables' units cannot make H look singular.
    scale = np.sqrt(np.abs(H.diagonal()))
    scale[scale < 1e-100] = 1
    H, g = H / scale / scale[:, None], g / scale
    p = np.linalg.lstsq(H, -g, rcond=1e-14)[0]
    if norm(H @ p + g) > norm(g) / 100:
        raise Halt("singular")
    return p / scale
