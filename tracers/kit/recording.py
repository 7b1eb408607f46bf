"""Running an algorithm to its end, and choosing which of its steps to keep."""

import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from algorithms.arithmetic import WentToFloats
from inputs import limits
from inputs.errors import InputError

T = TypeVar("T")
HAND_DETAIL, LARGE_DETAIL = 2000, 60

# Set while fresh problems are drawn, so that a draft is dropped as soon as it proves too long.
STEP_BUDGET: ContextVar[int | None] = ContextVar("STEP_BUDGET", default=None)


class OverBudget(Exception):
    pass


@dataclass(frozen=True)
class Stopped:
    """The run met its time limit."""

    seconds: float


@dataclass(frozen=True)
class Trace:
    steps: list[Any]
    omitted: list[int]  # How many steps were left out just before each kept one.

    @property
    def stopped(self) -> bool:
        return isinstance(self.steps[-1], Stopped)

    def all(self, kind: Any) -> list[Any]:
        return [step for step in self.steps if isinstance(step, kind)]

    def last(self, kind: Any) -> Any:
        return next((step for step in reversed(self.steps) if isinstance(step, kind)), None)


def in_time(steps: Iterable[T]) -> Iterator[T]:
    """For work that a lesson needs finished before its own first step."""
    deadline = time.monotonic() + limits.RUN_SECONDS
    for step in steps:
        if time.monotonic() > deadline:
            raise InputError("too_slow", seconds=limits.RUN_SECONDS)
        yield step


def record(steps: Iterable[Any], hand_sized: bool, size: int, milestones: Any, closing: Any) -> Trace:
    """Keep the opening in detail, then evenly spaced `milestones`, and every `closing` step.

    `size` is how many numbers a step holds, which bounds how many milestones are kept.
    """
    most = min(max(100_000 // size, 16), 120)
    deadline = time.monotonic() + limits.RUN_SECONDS
    kept: list[tuple[int, Any]] = []
    spaced: list[tuple[int, Any]] = []
    latest: list[tuple[int, Any]] = []
    rounds, stride, detailed = 0, 1, True
    for number, step in enumerate(steps):
        if number == STEP_BUDGET.get():
            raise OverBudget
        if detailed or isinstance(step, (closing, WentToFloats)):
            kept.append((number, step))
            round_over = not hand_sized and isinstance(step, milestones) and number >= 8
            detailed = detailed and not round_over and number + 1 < (HAND_DETAIL if hand_sized else LARGE_DETAIL)
        elif isinstance(step, milestones):
            latest, rounds = [(number, step)], rounds + 1
            if rounds % stride == 0:
                spaced += latest
            if len(spaced) >= most:
                spaced, stride = spaced[1::2], 2 * stride
        if time.monotonic() > deadline and not isinstance(step, closing):
            kept.append((number + 1, Stopped(limits.RUN_SECONDS)))
            break
    numbers, ordered = zip(*sorted(dict(kept + spaced + latest).items()), strict=True)
    return Trace(list(ordered), [after - before - 1 for before, after in zip((-1, *numbers), numbers, strict=False)])
