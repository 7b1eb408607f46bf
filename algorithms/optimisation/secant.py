"""A quasi-Newton update taken apart: the two differences, the correction, and the secant condition checked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.optimisation.objective import State
from algorithms.optimisation.quasi_newton import BFGS, DFP, Updated, bfgs_inverse, corrections, rank_two


@dataclass(frozen=True)
class Differenced(State):
    delta: Vector
    y: Vector
    curvature: Number  # yᵀδ
    skipped: bool


@dataclass(frozen=True)
class Corrected(Updated):
    """DFP and BFGS add two terms to G or to B. The Broyden family mixes two whole matrices."""

    parts: tuple[Matrix, Matrix]  # P and Q, or G(DFP) and G(BFGS).


@dataclass(frozen=True)
class Checked(Updated):
    product: Vector  # Gy, which should be δ; for BFGS Bδ, which should be y.


def secant(update: Updated) -> tuple[Matrix, Matrix, Vector, Vector]:
    """The matrix that the method keeps, before and after, and u and v such that it should send u to v."""
    if update.previous_B is None or update.B is None:
        return update.previous_G, update.G, update.y, update.delta
    return update.previous_B, update.B, update.delta, update.y


def taken_apart(steps: Iterable[Any], alpha: Number) -> Iterator[Any]:
    for step in steps:
        if not isinstance(step, Updated):
            yield step
            continue
        yield Differenced(*step.state, step.delta, step.y, step.y @ step.delta, step.skipped)
        if not step.skipped:
            old, new, u, v = secant(step)
            parts = corrections(old, u, v) if alpha in (DFP, BFGS) else (rank_two(old, u, v), bfgs_inverse(old, u, v))
            yield Corrected(**vars(step), parts=parts)
            yield Checked(**vars(step), product=new @ u)
