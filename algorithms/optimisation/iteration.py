"""The loop that every optimiser shares: test, move, repeat, and say why it ended."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from algorithms.arithmetic import NOISE, Number, Vector, WentToFloats, is_exact, unwieldy
from algorithms.optimisation.objective import Halt, Objective, Reason, State, evaluated, norm

S = TypeVar("S")
Measure = Callable[[State, State | None], float]  # Of a point and the one before it.
FAR, GROWING = 1e4, 4  # A run has diverged once it is this many times farther out, after so many worsening moves.


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class Moved(State):
    """x = previous.x + length · p"""

    previous: State
    p: Vector
    length: Number


@dataclass(frozen=True)
class Ended(State):
    reason: Reason
    measure: float  # What the stopping test last saw.
    repeats: int | None = None  # In a cycle, the earlier k with the same x.
    target: Vector | None = None  # The point that could not be reached.


def gradient_norm(here: State, before: State | None) -> float:
    return norm(here.g)


def last_move(here: State, before: State | None) -> float:
    """At the start there is no move to measure, unless a zero gradient means that there will be none."""
    if before is None:
        return np.inf if here.g.any() else 0.0
    return norm(here.x - before.x)


def residual(here: State, before: State | None) -> float:
    return abs(float(here.f))


@dataclass(frozen=True)
class Stop:
    """End once `measure` is at most `tolerance`, or give up after `most` moves."""

    tolerance: float = 1e-6
    most: int = 1000
    measure: Measure = gradient_norm
    patience: int = 1  # How many moves in a row must stand still before the run has stalled.


def moved(objective: Objective, here: State, length: Number, p: Vector) -> Moved:
    x = here.x + length * p
    try:
        return Moved(*evaluated(objective, here.k + 1, x).state, State(*here.state), p, length)
    except Halt as halt:
        raise Halt(halt.reason, x) from None


def iterate(
    objective: Objective, x: Vector, iteration: Callable[[State], Generator[S, None, State]], stop: Stop
) -> Iterator[Started | S | WentToFloats | Ended]:
    """`iteration` yields the steps of one move and returns where it lands. The start must be in the domain."""
    here, before = evaluated(objective, 0, x), None
    yield Started(*here.state)
    far, seen = FAR * (1 + norm(x)), dict[tuple[Number, ...], int]()
    measure, worsening, still = np.inf, 0, 0
    while True:
        last, measure = measure, stop.measure(here, before)
        if before is not None:
            worsening = worsening + 1 if measure >= last and norm(here.x) > norm(before.x) else 0
            still = still + 1 if (np.abs(here.x - before.x) <= NOISE / 100 * np.abs(here.x)).all() else 0
        earlier = seen.setdefault(tuple(here.x.tolist()), here.k)
        try:
            if measure <= stop.tolerance:
                raise Halt("converged")
            if still >= stop.patience:
                raise Halt("stalled")
            if earlier < here.k and not still:
                raise Halt("cycle")
            if worsening >= GROWING and norm(here.x) > far:
                raise Halt("diverged")
            if here.k >= stop.most:
                raise Halt("budget")
            if unwieldy(here.x) or (is_exact(here.f) and unwieldy(np.array([here.f]))):
                yield WentToFloats()
                here = evaluated(objective, here.k, here.x.astype(float))
            before, here = here, (yield from iteration(here))
        except Halt as halt:
            yield Ended(*here.state, halt.reason, measure, earlier if halt.reason == "cycle" else None, halt.target)
            return
