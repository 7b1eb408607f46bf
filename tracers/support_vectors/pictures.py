"""Pictures that the SVM lessons share."""

from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.support_vectors.dual import State, decision
from algorithms.support_vectors.kernels import Kernel, linear
from inputs.kinds.points import LabelledPoints
from tracers.kit.geometry import Box, apart, level_curves
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex
from tracers.kit.plane import Plane

LEVELS = (0, 1, -1)
MOST_RINGS = 150


def boundary(plane: Plane, data: LabelledPoints, kernel: Kernel, state: State) -> list[Mark]:
    """The curves g = 0 and g = ±1."""
    if kernel is linear:
        w = state.normal(data.X, data.y).astype(float)
        return [*plane.sides(w, state.b), *curves(*lines(plane, w, state.b))]
    g = decision(data.X, data.y, kernel, state)
    # With equal axes, the picture shows about as much of the shorter side as of the longer.
    half = np.full(2, 0.65 * plane.box.size.max()) if plane.equal else 0.55 * plane.box.size
    (left, bottom), (right, top) = plane.box.centre - half, plane.box.centre + half
    return curves(*level_curves(Box(left, right, bottom, top), lambda xy: g(plane.lift(xy)), LEVELS))


def supporters(plane: Plane, support: Sequence[int]) -> Dots:
    """Rings, which thin out only where there are too many to tell apart."""
    rows, name = list(support[:: len(support) // MOST_RINGS + 1]), Say("svm_support", count=len(support))
    return Dots("support", plane.xy[rows], "ink", "ring", plane.dot_size + (6 if len(rows) <= 40 else 3), name=name)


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


def rows_to_show(data: LabelledPoints, wanted: Sequence[int], most: int = 12) -> Sequence[int]:
    """Every row of a small table. Of a large one, those wanted and then the first."""
    if data.hand_sized or len(data.y) <= most:
        return range(len(data.y))
    return sorted([*dict.fromkeys([*wanted[: 2 * most], *range(most)])][:most])
