"""The dual problem of the soft-margin SVM, and how far a set of multipliers is from solving it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, is_exact, like, zeros
from algorithms.support_vectors.kernels import Kernel

EPSILON = float(np.finfo(float).eps)
KEPT_ENTRIES = 4_000_000  # Of the Gram matrix. SMO comes back to the same rows again and again.


@dataclass(frozen=True)
class State:
    alpha: Vector
    b: Number
    E: Vector  # g(xᵢ) − yᵢ
    violation: Vector
    objective: Number  # The dual, as a minimisation.
    # The normal in feature space, where it is known. On unscaled columns Σαᵢyᵢφ(xᵢ) cancels most of its digits.
    w: Vector | None = field(default=None, repr=False)

    @property
    def support(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.alpha > 0).tolist())

    def normal(self, X: Matrix, y: Vector) -> Vector:
        """w, for the linear kernel."""
        return (self.alpha * y) @ X if self.w is None else self.w


@dataclass(frozen=True)
class Dual:
    X: Matrix
    y: Vector
    C: Number
    kernel: Kernel
    diagonal: Vector
    gram_row: Callable[[int], Vector]
    rows: dict[int, Vector] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, X: Matrix, y: Vector, C: Number, kernel: Kernel) -> "Dual":
        return cls(X, y, like(X, C), kernel, kernel.diagonal(X), kernel.gram_rows(X))

    def row(self, i: int) -> Vector:
        if i not in self.rows:
            if len(self.rows) * len(self.X) >= KEPT_ENTRIES:
                self.rows.popitem()
            self.rows[i] = self.gram_row(i)
        return self.rows[i]

    def start(self) -> State:
        return self.state(zeros(self.X, len(self.X)), like(self.X, 0), -self.y)

    def state(self, alpha: Vector, b: Number, E: Vector, w: Vector | None = None) -> State:
        excess, zero = self.y * E, like(E, 0)  # yᵢg(xᵢ) − 1
        violation = np.maximum(-excess * (alpha < self.C), excess * (alpha > 0))
        objective = ((alpha * self.y) @ (E - b) - alpha.sum()) / 2 if w is None else w @ w / 2 - alpha.sum()
        return State(alpha, b, E, np.maximum(violation, zero) + zero, objective, w)

    def afresh(self, alpha: Vector, b: Number) -> State:
        """With errors summed from α, not carried from round to round."""
        E: Vector = b - self.y
        for i in np.flatnonzero(alpha).tolist():
            E += alpha[i] * self.y[i] * self.row(i)
        return self.state(alpha, b, E)

    def solved_by(self, state: State, tolerance: float) -> bool:
        """Whether KKT holds. In floats carried errors drift, and a sum of terms αK is as coarse as its largest."""
        if state.violation.max() > tolerance or is_exact(state.alpha) or state.w is not None:
            return bool(state.violation.max() <= tolerance)
        drift = np.abs(self.afresh(state.alpha, state.b).E - state.E).max()
        return bool(max(drift, EPSILON * self.diagonal.max() * state.alpha.max()) <= tolerance / 100)

    def free(self, alpha: Vector) -> Vector:
        return (alpha > 0) & (alpha < self.C)

    def limits_of_b(self, state: State) -> tuple[tuple[int, int], tuple[Number, Number]]:
        """The points whose KKT conditions set the highest floor and the lowest ceiling for b, and those two values."""
        on_margin = state.b - state.E  # The b that would put each point exactly on its margin.
        can_rise, can_fall = state.alpha < self.C, state.alpha > 0
        floors, ceilings = (np.flatnonzero(np.where(self.y == sign, can_rise, can_fall)) for sign in (1, -1))
        low, high = int(floors[np.argmax(on_margin[floors])]), int(ceilings[np.argmin(on_margin[ceilings])])
        return (low, high), (on_margin[low], on_margin[high])

    def with_middle_b(self, state: State) -> State:
        b = sum(self.limits_of_b(state)[1]) / 2
        return self.state(state.alpha, b, state.E + (b - state.b), state.w)
