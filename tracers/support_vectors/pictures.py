"""Pictures that the SVM lessons share."""

import numpy as np

from algorithms.support_vectors.dual import State, decision
from algorithms.support_vectors.kernels import Kernel, linear
from inputs.kinds.points import LabelledPoints
from tracers.kit.geometry import apart, level_curves
from tracers.kit.marks import Mark, Stroke
from tracers.kit.phrases import Tex
from tracers.kit.plane import Plane


def boundary(plane: Plane, data: LabelledPoints, kernel: Kernel, state: State) -> list[Mark]:
    """The curves g = 0 and g = ±1."""
    if kernel is linear:
        w = state.normal(data.X, data.y).astype(float)
        middle, *edges = (np.asarray(plane.line("", w, state.b - level, "model").xy) for level in (0, 1, -1))
        sides: list[Mark] = [*plane.sides(w, state.b)]
    else:
        g = decision(data.X, data.y, kernel, state)
        middle, *edges = level_curves(plane.box.grown(1.5), lambda xy: g(plane.lift(xy)), (0, 1, -1))
        sides = []
    return [
        *sides,
        Stroke("boundary", middle, "model", 2.5, name=Tex("g = 0")),
        Stroke("margins", apart(edges), "model", 1.2, True, Tex(r"g = \pm 1")),
    ]
