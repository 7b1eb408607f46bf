"""Runs of many like moves: which steps to keep, and a quantity against the number of moves."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import Box
from tracers.kit.marks import Mark
from tracers.kit.phrases import Value
from tracers.kit.recording import STEP_BUDGET, Trace, in_time, record

OPENING, LATER = 60, 90
EVERY_STEP = 120
LANDMARKS = (1, 2, 3, 4, 5, *(digit * 10**power for power in range(1, 6) for digit in (1, 2, 5)))


def record_moves(steps: Iterator[Any], most: int, moves: Any, closing: Any) -> Trace:
    """A short run whole. Of a longer one, the first moves in detail, and then up to `most` as one step each."""
    opening = list(islice(in_time(steps), (STEP_BUDGET.get() or EVERY_STEP) + 1))
    return record(chain(opening, steps), len(opening) <= EVERY_STEP, 100_000 // most, moves, closing)


def landmark(trace: Trace, move: Any) -> int | None:
    """The round number of moves that this one reaches or passes. Runs are compared at these."""
    before = max((other.k for other in trace.all(type(move)) if other.k < move.k), default=0)
    return next((k for k in reversed(LANDMARKS) if before < k <= move.k), None)


def sampled(count: int) -> list[int]:
    """Every position at first, then enough to draw a line, ending with the last."""
    stride = count // LATER | 1  # Odd, so that a zigzag still shows both of its sides.
    return sorted({*range(min(count, OPENING)), *range(OPENING, count, stride), count - 1})


def exponents(values: Sequence[float]) -> Matrix:
    """Rows of (k, log₁₀ value). Zero is put just under the rest, and infinity is left out."""
    sizes = np.array(values, dtype=float)
    positive = sizes[(sizes > 0) & np.isfinite(sizes)]
    logs = np.log10(np.maximum(sizes, min(positive.min(initial=1) / 100, 1e-8)))
    return np.column_stack([np.arange(len(logs)), np.where(np.isfinite(logs), logs, np.nan)])


def progress_backdrop(marks: Sequence[Mark], name: Value) -> Backdrop:
    xy = np.vstack([np.asarray(mark.xy, dtype=float) for mark in marks])
    (_, bottom), (right, top) = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    right, margin = max(right, 4), (top - bottom or 1) / 10 + 1e-9 * abs(top)
    return Backdrop("progress", Box(-right / 25, right * 1.04, bottom - margin, top + margin), ("k", name), marks)
