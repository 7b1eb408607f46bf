"""The perceptron in its dual form (Li Hang, algorithm 2.2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, count, islice

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, denoised, is_exact, like, zeros
from algorithms.perceptron import steps
from algorithms.perceptron.orders import Order
from algorithms.perceptron.patience import Patience

WHOLE_GRAM = 30  # Rows up to which the Gram matrix is listed. Beyond, a row is worked out when it is needed.


@dataclass(frozen=True)
class State(steps.State):
    """The margins are yᵢ(Σⱼ αⱼyⱼGⱼᵢ + b). The updates never use w, which is Σⱼ αⱼyⱼxⱼ."""

    alpha: Vector


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class Multiplied(State):
    i: Index
    j: Index
    product: Number


@dataclass(frozen=True)
class Tabulated(State):
    gram: Matrix | None


@dataclass(frozen=True)
class Mistaken(steps.Mistaken, State):
    products: Vector  # Gⱼᵢ, for each j with αⱼ > 0.


@dataclass(frozen=True)
class Updated(steps.Updated, State):
    previous_alpha: Number


@dataclass(frozen=True)
class Separated(State):
    pass


@dataclass(frozen=True)
class Rebuilt(State):
    pass


@dataclass(frozen=True)
class Inseparable(steps.Inseparable, State):
    pass


@dataclass(frozen=True)
class Unfinished(steps.Unfinished, State):
    pass


Step = Started | Multiplied | Tabulated | Mistaken | Updated | Separated | Rebuilt | Inseparable | Unfinished


def gram(A: Matrix, B: Matrix) -> Matrix:
    return denoised(A @ B.T, np.abs(A) @ np.abs(B).T)


def dual_perceptron(
    X: Matrix, y: Vector, eta: Number, order: Order, worked: int, most: int | None = None
) -> Iterator[Step]:
    """Count corrections instead of keeping w. The first `worked` inner products are steps of their own."""
    alpha, b, margins, w = zeros(X, len(X)), like(X, 0), zeros(X, len(X)), zeros(X, X.shape[1])
    yield Started(0, w, b, margins, alpha)
    for i, j in islice(combinations_with_replacement(range(len(X)), 2), worked):
        yield Multiplied(0, w, b, margins, alpha, i, j, gram(X[[i]], X[[j]])[0, 0])
    G = gram(X, X) if len(X) <= WHOLE_GRAM else None
    yield Tabulated(0, w, b, margins, alpha, G)
    patience, i, largest = Patience(X, y, most), -1, zeros(X, len(X))
    for k in count():
        wrong = np.flatnonzero(margins <= 0)
        if wrong.size == 0:
            break
        if end := patience.ending(k, w, b, margins):
            yield (Inseparable if isinstance(end, steps.Inseparable) else Unfinished)(**vars(end), alpha=alpha)
            return
        i = order(k, wrong, i)
        row = X @ X[i] if G is None else G[i]
        yield Mistaken(k, w, b, margins, alpha, i, row[alpha > 0])
        previous, alpha, b = (w, b, margins, alpha[i]), alpha.copy(), b + eta * y[i]
        alpha[i] += eta
        # Only αᵢ and b changed, so each margin changes by one term.
        change = eta * y[i] * y * (row + 1)
        largest = largest if is_exact(X) else np.maximum(largest, np.abs(change))
        margins = denoised(margins + change, largest)
        w = denoised(w + eta * y[i] * X[i], np.abs(w))
        yield Updated(k + 1, w, b, margins, alpha, i, *previous)
    yield Separated(k, w, b, margins, alpha)
    yield Rebuilt(k, denoised((alpha * y) @ X, alpha @ np.abs(X)), b, margins, alpha)
