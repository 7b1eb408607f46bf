"""The perceptron in its primal form (Li Hang, algorithm 2.1)."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, denoised, like, zeros
from algorithms.perceptron.separability import Novikoff, Overlap, novikoff, overlap

# An order picks the point for update k from those misclassified, knowing the previous pick.
Order = Callable[[int, Vector, int], int]
FUTILE_UPDATES = 100  # How long to watch a run that is known never to end.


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


Step = Started | Mistaken | Updated | Separated | Bounded | Inseparable


def perceptron(X: Matrix, y: Vector, eta: Number, order: Order) -> Iterator[Step]:
    """Correct one misclassified point at a time until none is left."""
    w, b, margins, i = zeros(X, X.shape[1]), like(X, 0), zeros(X, len(X)), -1
    yield Started(0, w, b, margins)
    proof, seen, reach = overlap(X, y), dict[tuple[Number, ...], int](), np.abs(X).max(axis=0)
    for k in count():
        wrong = np.flatnonzero(margins <= 0)  # On the line counts as wrong, or w = 0 would pass.
        if wrong.size == 0:
            break
        if proof and (seen.setdefault((*w, b), k) < k or k == FUTILE_UPDATES):
            yield Inseparable(k, w, b, margins, proof, seen[*w, b] if seen[*w, b] < k else None)
            return
        i = order(k, wrong, i)
        yield Mistaken(k, w, b, margins, i)
        previous = w, b
        w, b = w + eta * y[i] * X[i], b + eta * y[i]
        margins = denoised(y * (X @ w + b), np.abs(w) @ reach + abs(b))
        yield Updated(k + 1, w, b, margins, i, *previous)
    yield Separated(k, w, b, margins)
    if bound := novikoff(X, y):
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
