"""What a run on a typed function has found. A small gradient alone does not make a minimum."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.optimisation.function import Function
from algorithms.optimisation.iteration import Ended, Stop, last_move
from algorithms.optimisation.line_search import fixed
from algorithms.optimisation.newton import newton, newton_root, newton_step
from algorithms.optimisation.objective import Halt, State, norm

Kind = Literal["minimum", "maximum", "saddle", "plateau"]
FLAT = 1e-6  # An eigenvalue this small, beside 1 or the largest, does not show its sign.


@dataclass(frozen=True)
class Examined(State):
    kind: Kind  # A plateau has no stationary point, or no root, nearby.
    limit: Vector | None = None  # The stationary point itself.
    H: Matrix | None = None  # At the limit. None where it cannot decide, and values of f nearby did.
    eigenvalues: Vector | None = None


def examined(function: Function, steps: Iterable[Any], root: bool = False) -> Iterator[Any]:
    """The same steps, then the verdict on where they ended. A true root needs none."""
    for step in steps:
        yield step
    if not (isinstance(step, Ended) and step.reason in ("converged", "stalled")):
        return
    if root:
        if step.f != 0 and polished(function, step.x, root) is None:
            yield Examined(*step.state, "plateau")
        return
    if not function.smooth and step.reason == "stalled":
        # A corner. With two variables it may be a crease, down which no sample of directions need look.
        if function.dimension == 1 and (kind := by_values(function, step.x, 1e-6)) == "minimum":
            yield Examined(*step.state, kind, step.x)
        return
    limit = polished(function, step.x, root) if step.g.any() else step.x
    if step.reason == "converged" or (limit is not None and norm(limit - step.x) <= 1e-6 * (1 + norm(limit))):
        yield Examined(*step.state, "plateau") if limit is None else classified(function, step, limit)


def polished(function: Function, x: Vector, root: bool) -> Vector | None:
    """The stationary point or root near x, by Newton's method."""
    if function.quadratic and not root:
        with suppress(Halt):
            return x + newton_step(function.hessian(x), function.gradient(x))
        return None
    start, stop = x.astype(float), Stop(1e-13 * (1 + norm(x)), 100, last_move)
    *_, end = newton_root(function, start, stop) if root else newton(function, start, fixed(1), stop)
    assert isinstance(end, Ended)
    # At a multiple root, rounding ends the run in any of several ways, but only after the moves have become tiny.
    settled = end.measure <= 1e-4 * (1 + norm(x)) or not np.any(end.f if root else end.g)
    if not settled or norm(end.x - start) > max(1, norm(x)) / 2:
        return None
    return np.where(np.abs(end.x) < 1e-11, 0.0, end.x)


def classified(function: Function, end: State, limit: Vector) -> Examined:
    with suppress(Halt):
        H = function.hessian(limit)
        eigenvalues = np.linalg.eigvalsh(H.astype(float))
        if function.smooth and np.abs(eigenvalues).min() > FLAT * max(1, np.abs(eigenvalues).max()):
            kind: Kind = "minimum" if eigenvalues[0] > 0 else "maximum" if eigenvalues[-1] < 0 else "saddle"
            return Examined(*end.state, kind, limit, H, eigenvalues)
    return Examined(*end.state, by_values(function, limit, 1e-2 if function.smooth else 1e-6), limit)


def by_values(function: Function, x: Vector, reach: float) -> Kind:
    """Compare f(x) with f on a small circle around x. The Hessian's own directions are among those tried."""
    centre, angles = x.astype(float), np.arange(360) * np.pi / 180
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) if len(x) == 2 else np.array([[1.0], [-1.0]])
    with suppress(Halt):
        axes = np.linalg.eigh(function.hessian(centre))[1].T
        directions = np.vstack([directions, axes, -axes])
    heights = function.heights(np.vstack([centre, centre + reach * (1 + norm(centre)) * directions]))
    rises = np.nan_to_num(heights[1:] - heights[0])
    noise = 1e-14 * (abs(np.nan_to_num(heights[0])) + np.abs(rises).max())
    if not (rises < -noise).any():
        return "minimum" if (rises > noise).any() else "plateau"
    return "saddle" if (rises > noise).any() else "maximum"
