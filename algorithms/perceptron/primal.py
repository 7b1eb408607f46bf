"""The perceptron in its primal form (Li Hang, algorithm 2.1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, denoised, is_exact, zeros
from algorithms.perceptron.orders import Order
from algorithms.perceptron.patience import Patience
from algorithms.perceptron.separability import Novikoff, novikoff
from algorithms.perceptron.steps import Inseparable, Mistaken, Separated, Started, State, Unfinished, Updated


@dataclass(frozen=True)
class Bounded(State):
    novikoff: Novikoff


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
        if end := patience.ending(k, w, b, margins):
            yield end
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
