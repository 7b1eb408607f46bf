"""What an optimiser minimises. To maximise a likelihood, hand over its negative."""

import math
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, is_exact

Reason = Literal[
    "converged",  # The stopping test passed.
    "stalled",  # It did not, but the steps no longer move x.
    "cycle",
    "diverged",
    "unbounded",  # f falls without end along the line that was searched.
    "undefined",  # The next point is outside the domain.
    "singular",  # Newton's equation has no solution.
    "budget",
]


class Objective(Protocol):
    """Subclass it. Each method answers in the arithmetic of x, and raises `Halt("undefined")` outside the domain."""

    quadratic: bool = False  # If so, exact line search has a formula, and fractions stay fractions.

    def value(self, x: Vector) -> Number: ...

    def gradient(self, x: Vector) -> Vector: ...

    def hessian(self, x: Vector) -> Matrix:
        """Only Newton's method and quadratics need it."""
        raise NotImplementedError


class Halt(Exception):
    """A run cannot go on. `target` is the point that it was trying to reach, if there is one."""

    def __init__(self, reason: Reason, target: Vector | None = None) -> None:
        self.reason, self.target = reason, target


@dataclass(frozen=True)
class State:
    k: int  # Moves so far.
    x: Vector
    f: Number
    g: Vector  # ∇f(x)

    @property
    def state(self) -> tuple[int, Vector, Number, Vector]:
        return self.k, self.x, self.f, self.g


def evaluated(objective: Objective, k: int, x: Vector) -> State:
    f, g = objective.value(x), objective.gradient(x)
    # Past 1e100, products of gradients would overflow. NaN fails the comparison too.
    if not (abs(f) < 1e100 and np.abs(g).max() < 1e100):
        raise Halt("diverged", x)
    return State(k, x, f, g)


def norm(vector: Vector) -> float:
    return math.hypot(*vector) if is_exact(vector) or len(vector) < 9 else float(np.linalg.norm(vector))
