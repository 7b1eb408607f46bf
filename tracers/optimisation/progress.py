"""Runs of many like moves: which steps to keep, and a quantity against the number of moves."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import Box
from tracers.kit.marks import Mark
from tracers.kit.phrases import Say, Value
from tracers.kit.recording import STEP_BUDGET, Trace, in_time, record

OPENING, LATER = 60, 90
EVERY_STEP = 120
# The moves at which runs are compared.
LANDMARKS = (1, 2, 3, 4, 5, *(digit * 10**power for power in range(1, 6) for digit in (1, 2, 5)))


def record_moves(steps: Iterator[Any], most: int, moves: Any, closing: Any) -> Trace:
    """A short run whole. Of a longer one, the first moves in detail, then the landmarks and up to `most` others."""
    opening, landmarks = list(islice(in_time(steps), (STEP_BUDGET.get() or EVERY_STEP) + 1)), dict[int, Any]()

    def noting() -> Iterator[Any]:
        for number, step in enumerate(chain(opening, steps), 1):
            if isinstance(step, moves) and step.k in LANDMARKS:
                landmarks[number] = step
            yield step

    trace = record(noting(), len(opening) <= EVERY_STEP, 100_000 // most, moves, closing)
    kept = dict(zip(accumulate(gap + 1 for gap in trace.omitted), trace.steps, strict=True)) | landmarks
    numbers = sorted(kept)
    return Trace([kept[number] for number in numbers], [b - a - 1 for a, b in pairwise([0, *numbers])])


def move_count(k: int, solved: bool) -> tuple[Value, Value]:
    """The last row of a comparison."""
    return Say("descent_moves"), Say("descent_solved_in" if solved else "descent_unsolved", k=k)


def sampled(count: int) -> list[int]:
    """Every position at first, then enough to draw a line, ending with the last."""
    stride = count // LATER | 1  # Odd, so that a zigzag still shows both of its sides.
    return sorted({*range(min(count, OPENING)), *range(OPENING, count, stride), count - 1})


def exponents(values: Sequence[float], tolerance: float) -> Matrix:
    """Rows of (k, log₁₀ value). Zero is put just under the rest and the tolerance, and infinity is left out."""
    sizes = np.array(values, dtype=float)
    positive = sizes[(sizes > 0) & np.isfinite(sizes)]
    logs = np.log10(np.maximum(sizes, positive.min(initial=tolerance or 1e-16) / 100))
    return np.column_stack([np.arange(len(logs)), np.where(np.isfinite(logs), logs, np.nan)])


def progress_backdrop(marks: Sequence[Mark], name: Value) -> Backdrop:
    xy = np.vstack([np.asarray(mark.xy, dtype=float) for mark in marks])
    (_, bottom), (right, top) = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    right, margin = max(right, 4), (top - bottom or 1) / 10 + 1e-9 * abs(top)
    return Backdrop("progress", Box(-right / 25, right * 1.04, bottom - margin, top + margin), ("k", name), marks)
