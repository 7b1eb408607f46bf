"""How far to go along a direction p: the searches on φ(λ) = f(x + λp).

The generators show their work. The functions of type `Search` give an optimiser only the length.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, islice
from typing import Literal

import numpy as np

from algorithms.arithmetic import NOISE, Number, Vector, less, like
from algorithms.optimisation.objective import Halt, Objective, State, evaluated, norm

Search = Callable[[Objective, State, Vector], Number]
GOLDEN = (math.sqrt(5) - 1) / 2
ENDLESS = 1e15  # A line that still falls this many times farther out than x has no minimum.
MOST_TRIALS = 100


@dataclass(frozen=True)
class Probe:
    """φ and φ′ at one length. Outside the domain they are None, and φ counts as infinite."""

    length: Number
    value: Number
    slope: Number

    @property
    def height(self) -> Number:
        return math.inf if self.value is None else self.value


@dataclass(frozen=True)
class Line:
    objective: Objective
    start: State
    p: Vector

    @property
    def origin(self) -> Probe:
        return Probe(like(self.start.x, 0), self.start.f, self.start.g @ self.p)

    def __call__(self, length: Number) -> Probe:
        try:
            there = evaluated(self.objective, 0, self.start.x + length * self.p)
        except Halt:
            return Probe(length, None, None)
        return Probe(length, there.f, there.g @ self.p)

    def check_bounded(self, probe: Probe) -> None:
        """`probe` is lower than all before it."""
        if probe.length * norm(self.p) > ENDLESS * (1 + norm(self.start.x)) or probe.height < -1e50:
            raise Halt("unbounded")


@dataclass(frozen=True)
class Tried:
    """One trial of an inexact search, made when acceptable lengths were known to lie between `low` and `high`."""

    k: int
    probe: Probe
    ceiling: Number  # φ(0) + c₁λφ′(0)
    verdict: Literal["long", "short", "accepted"]
    low: Number
    high: Number | None


@dataclass(frozen=True)
class Advanced:
    """One stride of the hunt for a bracket."""

    k: int
    low: Probe
    middle: Probe
    probe: Probe
    rose: bool  # If so, a minimum lies between `low` and `probe`.


@dataclass(frozen=True)
class Sectioned:
    """[a, b] with its two golden points, of which `new` are not inherited."""

    k: int
    a: float
    b: float
    left: Probe
    right: Probe
    new: Literal["both", "left", "right"]


@dataclass(frozen=True)
class Shrunk:
    k: int
    a: float
    b: float
    kept: Literal["left", "right"]
    tied: bool
    section: Sectioned


def advance(phi: Line, stride: Number) -> Iterator[Advanced]:
    """Double the stride until φ stops falling."""
    low = middle = phi.origin
    for k in count(1):
        probe = phi(middle.length + stride)
        rose = probe.value is None or not less(probe.value, middle.value)
        yield Advanced(k, low, middle, probe, rose)
        if rose:
            return
        phi.check_bounded(probe)
        low, middle, stride = middle, probe, 2 * stride


def golden_section(phi: Line, a: float, b: float, tolerance: float) -> Iterator[Sectioned | Shrunk]:
    """Shrink [a, b] until it is no wider than the tolerance. A tie keeps the left part."""
    section = Sectioned(1, a, b, phi(b - GOLDEN * (b - a)), phi(a + GOLDEN * (b - a)), "both")
    while b - a > max(tolerance, NOISE * max(abs(a), abs(b))):
        yield section
        k, left, right = section.k, section.left, section.right
        if right.value is not None and (left.value is None or less(right.value, left.value)):
            a = left.length
            yield Shrunk(k, a, b, "right", False, section)
            section = Sectioned(k + 1, a, b, right, phi(a + GOLDEN * (b - a)), "right")
        else:
            b = right.length
            yield Shrunk(k, a, b, "left", right.value is not None and not less(left.value, right.value), section)
            section = Sectioned(k + 1, a, b, phi(b - GOLDEN * (b - a)), left, "left")


def armijo(phi: Line, length: Number, c1: Number, shrink: Number) -> Iterator[Tried]:
    """Shrink the step until φ has fallen by the share c₁ of what its slope at 0 promised."""
    origin, high = phi.origin, None
    for k in count(1):
        probe, ceiling = phi(length), origin.value + c1 * length * origin.slope
        too_long = probe.value is None or less(ceiling, probe.value)
        yield Tried(k, probe, ceiling, "long" if too_long else "accepted", origin.length, high)
        if not too_long:
            return
        high, length = length, shrink * length


def wolfe(phi: Line, length: Number, c1: Number, c2: Number) -> Iterator[Tried]:
    """Armijo's test, and also φ′(λ) ≥ c₂φ′(0). Double until some step is too long, then bisect."""
    origin = phi.origin
    low, high = origin.length, None
    for k in count(1):
        probe, ceiling = phi(length), origin.value + c1 * length * origin.slope
        if probe.value is None or less(ceiling, probe.value):
            yield Tried(k, probe, ceiling, "long", low, high)
            high = length
        elif less(probe.slope, c2 * origin.slope):
            yield Tried(k, probe, ceiling, "short", low, high)
            phi.check_bounded(probe)
            low = length
        else:
            yield Tried(k, probe, ceiling, "accepted", low, high)
            return
        length = 2 * length if high is None else (low + high) / 2


def fixed(eta: Number) -> Search:
    return lambda objective, here, p: like(here.x, eta)


def backtracking(objective: Objective, here: State, p: Vector) -> Number:
    """The full step if it lowers f, otherwise the first of ½, ¼, … that does."""
    one, c1, half = like(here.x, [1, Fraction(1, 10_000), Fraction(1, 2)])
    *_, last = islice(armijo(Line(objective, here, p), one, c1, half), MOST_TRIALS)
    if last.verdict != "accepted":
        raise Halt("stalled")
    return last.probe.length


def exact_search(objective: Objective, here: State, p: Vector) -> Number:
    """The length at which φ′ = 0. Unless the objective is quadratic, x must be in floats."""
    if not objective.quadratic:
        return first_minimum(Line(objective, here, p))
    curvature = p @ objective.hessian(here.x) @ p
    if curvature <= 0:
        raise Halt("unbounded")
    return -(here.g @ p) / curvature


def first_minimum(phi: Line) -> float:
    """Stride out until φ turns upwards, then close in on φ′ = 0 by false position (the Illinois rule)."""
    low, high = phi.origin, None
    if low.slope >= 0:  # Rounding has left the direction level.
        return 0.0
    flat, pull_low, pull_high, last_was_low = 1e-10 * abs(low.slope), low.slope, 0.0, None
    # A short first stride, so as not to leap over the nearest valley.
    length = min(1.0, (1 + norm(phi.start.x)) / (4 * norm(phi.p)))
    for _ in range(3 * MOST_TRIALS):
        probe = phi(length)
        higher = probe.value is None or less(low.value, probe.value)
        if not higher and abs(probe.slope) <= flat:
            return length
        is_low = not higher and probe.slope < 0
        if is_low:
            phi.check_bounded(probe)
            low, pull_low, pull_high = probe, probe.slope, pull_high / (2 if last_was_low else 1)
        else:
            high, pull_high, pull_low = probe, probe.slope or 0.0, pull_low / (2 if last_was_low is False else 1)
        last_was_low = is_low
        if high is None:
            length *= 2
            continue
        width = high.length - low.length
        if width <= NOISE * high.length or (np.abs(width * phi.p) <= 1e-15 * np.abs(phi.start.x)).all():
            break
        share = pull_low / (pull_low - pull_high) if pull_high > 0 else 0.5
        length = low.length + width * min(max(share, 0.001), 0.999)
    return low.length
