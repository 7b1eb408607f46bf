"""One line search from beginning to end, as a problem of its own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from algorithms.arithmetic import Number, Vector, less
from algorithms.optimisation.line_search import (
    MOST_TRIALS,
    Advanced,
    Line,
    Probe,
    Sectioned,
    Shrunk,
    Tried,
    advance,
    golden_section,
)
from algorithms.optimisation.objective import Halt, Reason


@dataclass(frozen=True)
class Aimed:
    x: Vector
    p: Vector
    origin: Probe


@dataclass(frozen=True)
class Found:
    probe: Probe
    x: Vector
    bracket: tuple[float, float] | None = None  # What golden section ended with. `probe` is its middle.
    at_end: bool = False  # φ is lower still beyond an end of the given bracket.


@dataclass(frozen=True)
class Failed:
    reason: Reason


Step = Aimed | Advanced | Sectioned | Shrunk | Tried | Found | Failed


def golden_search(phi: Line, stride: Number, bracket: tuple[float, float] | None, tolerance: float) -> Iterator[Step]:
    """Find a bracket unless one is given, shrink it, and take its middle."""
    yield Aimed(phi.start.x, phi.p, phi(0.0))
    try:
        if bracket is None:
            for last in advance(phi, stride):
                yield last
            bracket = last.low.length, last.probe.length
    except Halt as halt:
        yield Failed(halt.reason)
        return
    a, b = bracket
    for step in golden_section(phi, a, b, tolerance):
        yield step
        a, b = step.a, step.b
    middle = phi((a + b) / 2)
    if middle.value is None:
        yield Failed("undefined")
        return
    beyond = [phi(a - (b - a))] * (a == bracket[0]) + [phi(b + (b - a))] * (b == bracket[1])
    at_end = any(probe.value is not None and less(probe.value, middle.value) for probe in beyond)
    yield Found(middle, phi.start.x + middle.length * phi.p, (a, b), at_end)


def inexact_search(phi: Line, trials: Iterable[Tried]) -> Iterator[Step]:
    yield Aimed(phi.start.x, phi.p, phi.origin)
    try:
        for trial in islice(trials, MOST_TRIALS):
            yield trial
    except Halt as halt:
        yield Failed(halt.reason)
        return
    accepted = trial.verdict == "accepted"
    yield Found(trial.probe, phi.start.x + trial.probe.length * phi.p) if accepted else Failed("budget")
