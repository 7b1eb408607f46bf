"""Sequential minimal optimisation for the soft-margin SVM (Li Hang, algorithm 7.5)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.arithmetic import (
    NOISE,
    Index,
    Indices,
    Matrix,
    Number,
    Vector,
    WentToFloats,
    denoised,
    is_exact,
    like,
    unwieldy,
)
from algorithms.support_vectors.dual import Dual, State
from algorithms.support_vectors.interior import solved_directly
from algorithms.support_vectors.kernels import Kernel, linear

MOST_TIED = 30  # That a step lists: every row of a problem of hand size.


@dataclass(frozen=True)
class Move:
    """One two-variable problem and its solution. L, H and the clipping concern the second variable, j."""

    i: Index
    j: Index
    K: tuple[Number, Number, Number]  # Kᵢᵢ, Kⱼⱼ, Kᵢⱼ
    L: Number
    H: Number
    eta: Number
    unclipped: Number | None  # None where η = 0.
    clipped: Number
    first: Number  # The new αᵢ.


@dataclass(frozen=True)
class InRound:
    round: int
    state: State


@dataclass(frozen=True)
class Started(InRound):
    pass


@dataclass(frozen=True)
class Checked(InRound):
    i: Index
    tied: Indices  # Violators as bad as the one taken, itself included.
    passed_over: int  # Worse violators that no partner could move.


@dataclass(frozen=True)
class Paired(InRound):
    i: Index
    j: Index
    tied: Indices
    stuck: Index | None  # The partner of first choice, if the pair could not move.
    move: Move = field(repr=False)


@dataclass(frozen=True)
class Solving(InRound):
    move: Move


@dataclass(frozen=True)
class Bounded(Solving):
    pass


@dataclass(frozen=True)
class Unclipped(Solving):
    pass


@dataclass(frozen=True)
class Clipped(Solving):
    pass


@dataclass(frozen=True)
class Updated(Solving):
    b1: Number
    b2: Number
    before: State = field(repr=False)


@dataclass(frozen=True)
class Settled(InRound):
    """No pair can move, so α is optimal and only b was wrong."""

    interval: tuple[Number, Number]
    limiting: Indices  # The points that set the two ends.


@dataclass(frozen=True)
class Converged(InRound):
    support: Indices
    w: Vector | None  # Σαᵢyᵢxᵢ, for the linear kernel.


@dataclass(frozen=True)
class SolvedDirectly(InRound):
    """Pairs were too slow, or rounding had got the better of them, so all multipliers moved at once."""

    slow: bool
    before: State = field(repr=False)


@dataclass(frozen=True)
class Stalled(InRound):
    """Floats are too coarse to bring the violation within the tolerance."""


Step = (
    Started
    | Checked
    | Paired
    | Bounded
    | Unclipped
    | Clipped
    | Updated
    | Settled
    | SolvedDirectly
    | Converged
    | Stalled
)


class Partners:
    """The two-variable problem of point i with every other point, solved at once."""

    def __init__(self, dual: Dual, state: State, i: int) -> None:
        alpha, y, C, zero = state.alpha, dual.y, dual.C, like(state.alpha, 0)
        self.dual, self.state, self.i, self.K = dual, state, i, dual.row(i)
        # Equal labels keep the sum of the two multipliers, and opposite ones their difference.
        kept, shift = alpha + y * (y[i] * alpha[i]), C * (y == y[i])
        self.L, self.H = np.maximum(kept - shift, zero), np.minimum(kept + (C - shift), C)
        scale = dual.diagonal[i] + dual.diagonal
        self.eta = denoised(scale - 2 * self.K, scale / 100)
        slope = denoised(y * (state.E[i] - state.E), 1)
        curved = self.eta > 0
        self.unclipped = alpha + slope / np.where(curved, self.eta, 1)
        # With η = 0 the objective is a straight line, and its minimum is at an end.
        if (straight := np.flatnonzero(~curved & (slope != 0))).size:
            self.unclipped[straight] = np.where(slope > 0, self.H, self.L)[straight]
        self.clipped = np.minimum(np.maximum(self.unclipped, self.L), self.H)
        change = denoised(self.clipped - alpha, alpha + alpha[i])
        self.drop = change * (slope - self.eta * change / 2)

    def move(self, j: int) -> Move:
        i, alpha, y, C = self.i, self.state.alpha, self.dual.y, self.dual.C
        pair = np.array([alpha[i] + y[i] * y[j] * (alpha[j] - self.clipped[j]), self.clipped[j]])
        # Rounding must not leave a multiplier a hair inside a bound.
        pair = np.where(denoised(C - pair, C) == 0, C, denoised(pair, alpha[i] + alpha[j]))
        K = (self.dual.diagonal[i], self.dual.diagonal[j], self.K[j])
        unclipped = self.unclipped[j] if self.eta[j] > 0 else None
        return Move(i, j, K, self.L[j], self.H[j], self.eta[j], unclipped, pair[1], pair[0])


def greatest(values: Vector, among: Vector) -> tuple[int, ...]:
    """The chosen positions that tie for the largest value. Errors drift, so floats tie more loosely here."""
    top = (values * among).max()  # No value is negative.
    return tuple(np.flatnonzero(among & (values >= (top if is_exact(values) else top * (1 - 1000 * NOISE)))).tolist())


def smo(
    X: Matrix,
    y: Vector,
    C: Number,
    kernel: Kernel,
    tolerance: float,
    by_the_book: bool,
    first: int | None = None,
    patience: int | None = None,
) -> Iterator[Step | WentToFloats]:
    """`by_the_book` picks pairs as Li Hang does; otherwise the worst violator pairs with its most useful partner.

    After `patience` rounds the run finishes directly, if the feature space is small enough.
    """
    dual = Dual.of(X, y, C, kernel)
    state, round, direct = dual.start(), 0, None
    yield Started(round, state)
    while state.violation.max() > tolerance:
        if is_exact(state.alpha) and (round == patience or unwieldy(state.alpha)):
            yield from [WentToFloats()] * unwieldy(state.alpha)
            dual = Dual.of(X.astype(float), y.astype(float), C, kernel)
            state = dual.state(state.alpha.astype(float), float(state.b), state.E.astype(float))
        if round == patience and (direct := solved_directly(dual)):
            break
        choice = choose_pair(dual, state, round + 1, tolerance, by_the_book, None if round else first)
        if choice is None:
            limiting, interval = dual.limits_of_b(state)
            if (settled := dual.with_middle_b(state)).violation.max() <= tolerance:
                yield Settled(round, state := settled, interval, limiting)
            break
        round, move = round + 1, choice[1].move
        yield from choice
        yield from (step(round, state, move) for step in (Bounded, Unclipped, Clipped))
        yield (updated := update(dual, state, move, round))
        state = updated.state
    solved = dual.solved_by(state, tolerance)
    if not solved and not is_exact(dual.X) and (end := direct or solved_directly(dual)):
        yield SolvedDirectly(round, end, direct is not None, state)
        state, solved = end, dual.solved_by(end, tolerance)
    if not solved:
        yield Stalled(round, state)
    else:
        yield Converged(round, state, state.support, state.normal(dual.X, dual.y) if kernel is linear else None)


def choose_pair(
    dual: Dual, state: State, round: int, tolerance: float, by_the_book: bool, first: int | None
) -> tuple[Checked, Paired] | None:
    waiting, free, passed_over = state.violation > tolerance, dual.free(state.alpha), 0
    while waiting.any():
        tied = greatest(state.violation, waiting & free if by_the_book and (waiting & free).any() else waiting)
        i = first if first is not None and first in tied else tied[0]
        partners = Partners(dual, state, i)
        movable = partners.drop > 0
        if movable.any():
            if by_the_book:
                preferred = greatest(np.abs(state.E[i] - state.E), np.arange(len(free)) != i)
                j = preferred[0]
                j = j if movable[j] else int(np.argmax(movable & free if (movable & free).any() else movable))
            else:
                preferred = greatest(partners.drop, movable)
                j = preferred[0]
            stuck = None if j == preferred[0] else preferred[0]
            return (
                Checked(round, state, i, tied[:MOST_TIED], passed_over),
                Paired(round, state, i, j, preferred[:MOST_TIED], stuck, partners.move(j)),
            )
        waiting[i], passed_over = False, passed_over + 1
    return None


def update(dual: Dual, old: State, move: Move, round: int) -> Updated:
    i, j, alpha = move.i, move.j, old.alpha.copy()
    alpha[i], alpha[j] = move.first, move.clipped
    shift: Any = sum(dual.y[t] * (alpha[t] - old.alpha[t]) * dual.row(t) for t in (i, j))
    b1, b2 = (old.b - old.E[t] - shift[t] for t in (i, j))
    b = b1 if 0 < alpha[i] < dual.C else b2 if 0 < alpha[j] < dual.C else (b1 + b2) / 2
    return Updated(round, dual.state(alpha, b, denoised(old.E + shift + (b - old.b), 1)), move, b1, b2, old)
