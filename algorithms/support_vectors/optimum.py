"""The one solver behind the SVM lessons: SMO, with an end that is exact in fractions."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, is_exact, like
from algorithms.linear_algebra.elimination import reduced
from algorithms.support_vectors.active_set import by_active_set
from algorithms.support_vectors.dual import Dual, State
from algorithms.support_vectors.kernels import Kernel
from algorithms.support_vectors.smo import Stalled, choose_pair, smo, update

TOLERANCE = 1e-4
Watch: TypeAlias = Callable[[Any], Iterable[Any]]  # Wraps a run in floats, to put a time limit on it.


class BeyondPrecision(ArithmeticError):
    """Floats cannot meet the KKT conditions on this problem."""


def optimum(X: Matrix, y: Vector, C: Number, kernel: Kernel, watch: Watch = iter) -> State:
    if not is_exact(X):
        return in_floats(X, y, C, kernel, watch)
    # SMO alone only approaches its limit. Polishing after every round reaches it, since each round
    # lowers W and there are only finitely many ways to put multipliers on their bounds.
    dual = Dual.of(X, y, C, kernel)
    state = dual.start()
    while choice := choose_pair(dual, state, 0, 0, False, None):
        state = polished(dual, update(dual, state, choice[1].move, 0).state)
    return dual.with_middle_b(state)


def in_floats(X: Matrix, y: Vector, C: Number, kernel: Kernel, watch: Watch) -> State:
    due = max(len(X), 500)  # By then SMO has met most of the support vectors.
    for step in watch(smo(X, y, C, kernel, TOLERANCE, by_the_book=False, patience=0)):
        if step.round == due:
            if found := by_active_set(Dual.of(X, y, C, kernel), step.state, TOLERANCE):
                return found
            due *= 2
    if isinstance(step, Stalled):
        raise BeyondPrecision
    return step.state


def polished(dual: Dual, state: State) -> State:
    """Lower W as far as the multipliers strictly inside (0, C) can, leaving any that reaches a bound there."""
    while len(free := np.flatnonzero(dual.free(state.alpha))) > 1 and state.E[free].any():
        K, size = np.array([dual.row(i) for i in free.tolist()]), len(free)
        # The unknowns are the changes in αᵢyᵢ and in b that put every free point on its margin.
        system = like(K, np.ones((size + 1, size + 2), dtype=int))
        system[:size, :size], system[:size, -1], system[size, size:] = K[:, free], -state.E[free], like(K, 0)
        R, pivots = reduced(system)
        move, limits = like(K, [0] * (size + 1)), [like(K, 1)]
        if pivots[-1] <= size:
            move[pivots] = R[: len(pivots), -1]
        else:  # No such point: W falls along a straight line, until a bound stops it.
            move, limits = downhill(R, pivots[:-1], state.E[free]), []
        change, alpha = dual.y[free] * move[:size], state.alpha.copy()
        limits += [((dual.C if d > 0 else 0) - a) / d for a, d in zip(alpha[free], change, strict=True) if d]
        length = min(limits)
        alpha[free] += length * change
        state = dual.state(alpha, state.b + length * move[-1], state.E + length * (move[:size] @ K + move[-1]))
    return state


def downhill(R: Matrix, pivots: list[int], errors: Vector) -> Vector:
    """A solution of the homogeneous system along which W has a negative slope."""
    moves = like(R, np.eye(len(R), dtype=int))
    moves[:, pivots] -= R[: len(pivots), :-1].T
    slopes = moves[:, :-1] @ errors
    steepest = int(np.argmax(np.abs(slopes)))
    return moves[steepest] * (-1 if slopes[steepest] > 0 else 1)
