"""Pictures that the SVM lessons share."""

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.support_vectors.dual import State, decision
from algorithms.support_vectors.kernels import Kernel, linear
from inputs.kinds.points import LabelledPoints
from tracers.kit.geometry import apart, level_curves
from tracers.kit.marks import Area, Mark, Stroke
from tracers.kit.phrases import Tex
from tracers.kit.plane import Plane

LEVELS = (0, 1, -1)


def boundary(plane: Plane, data: LabelledPoints, kernel: Kernel, state: State) -> list[Mark]:
    """The curves g = 0 and g = ±1."""
    if kernel is linear:
        w = state.normal(data.X, data.y).astype(float)
        return [*plane.sides(w, state.b), *curves(*lines(plane, w, state.b))]
    g = decision(data.X, data.y, kernel, state)
    return curves(*level_curves(plane.box.grown(1.5), lambda xy: g(plane.lift(xy)), LEVELS))


def band(plane: Plane, w: Vector, b: Number) -> list[Mark]:
    """A line with its margin shaded."""
    middle, upper, lower = lines(plane, w, b)
    return [Area("band", np.vstack([upper, lower[::-1]]), "model", 0.13), *curves(middle, upper, lower)]


def lines(plane: Plane, w: Vector, b: Number) -> list[Matrix]:
    return [np.asarray(plane.line("", w, b - level, "model").xy) for level in LEVELS]


def curves(middle: Matrix, *edges: Matrix) -> list[Mark]:
    return [
        Stroke("boundary", middle, "model", 2.5, name=Tex("g = 0")),
        Stroke("margins", apart(edges), "model", 1.2, True, Tex(r"g = \pm 1")),
    ]
