"""The perceptron in its primal form (Li Hang, algorithm 2.1)."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, denoised, is_exact, zeros
from algorithms.perceptron.patience import Patience, Prospect
from algorithms.perceptron.separability import Novikoff, Overlap, novikoff

# An order picks the point for update k from those misclassified, knowing the previous pick.
Order = Callable[[int, Vector, int], int]


@dataclass(frozen=True)
class State:
    k: int  # Updates so far.
    w: Vector
    b: Number
    margins: Vector  # yᵢ(w·xᵢ + b)


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class Mistaken(State):
    i: Index


@dataclass(frozen=True)
class Updated(State):
    i: Index
    previous_w: Vector
    previous_b: Number
    previous_margins: Vector = field(repr=False)


@dataclass(frozen=True)
class Separated(State):
    pass


@dataclass(frozen=True)
class Bounded(State):
    novikoff: Novikoff


@dataclass(frozen=True)
class Inseparable(State):
    overlap: Overlap
    repeats: int | None  # The earlier update that left the same w and b.


@dataclass(frozen=True)
class Unfinished(State):
    prospect: Prospect


Step = Started | Mistaken | Updated | Separated | Bounded | Inseparable | Unfinished


def perceptron(
    X: Matrix, y: Vector, eta: Number, order: Order, most: int | None = None, start: Vector | None = None
) -> Iterator[Step]:
    """Correct one misclassified point at a time until none is left. `start` is (w, b), and zero by default."""
    start = zeros(X, X.shape[1] + 1) if start is None else start
    patience, reach = Patience(X, y, most), np.abs(X).max(axis=0)

    def margins_of(w: Vector, b: Number) -> Vector:
        margins = y * (X @ w + b)
        return margins if is_exact(X) else denoised(margins, np.abs(w) @ reach + abs(b))

    w, b, i = start[:-1], start[-1], -1
    margins = margins_of(w, b)
    yield Started(0, w, b, margins)
    for k in count():
        wrong = np.flatnonzero(margins <= 0)  # On the line counts as wrong, or w = 0 would pass.
        if wrong.size == 0:
            break
        if proof := patience.futile(k, w, b):
            yield Inseparable(k, w, b, margins, *proof)
            return
        if ahead := patience.exhausted(k):
            yield Unfinished(k, w, b, margins, ahead)
            return
        i = order(k, wrong, i)
        yield Mistaken(k, w, b, margins, i)
        previous = w, b, margins
        w, b = w + eta * y[i] * X[i], b + eta * y[i]
        margins = margins_of(w, b)
        yield Updated(k + 1, w, b, margins, i, *previous)
    yield Separated(k, w, b, margins)
    if not start.any() and (bound := novikoff(X, y)):  # The theorem is about a run from zero.
        yield Bounded(k, w, b, margins, bound)


def first(k: int, wrong: Vector, previous: int) -> int:
    return int(wrong[0])


def cyclic(k: int, wrong: Vector, previous: int) -> int:
    return int(wrong[np.searchsorted(wrong, previous, side="right") % len(wrong)])


def at_random(seed: str) -> Order:
    generator = random.Random(seed)
    return lambda k, wrong, previous: int(wrong[generator.randrange(len(wrong))])


def dictated(points: Sequence[int]) -> Order:
    """The listed points in turn. Past the list, or where its point is not misclassified, the first mistake."""
    return lambda k, wrong, previous: points[k] if k < len(points) and points[k] in wrong else int(wrong[0])
