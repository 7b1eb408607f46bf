"""Pictures that the SVM lessons share."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.support_vectors.dual import State
from algorithms.support_vectors.kernels import Gaussian, Kernel, linear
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
    g = partial(scores, plane, data, kernel, state)
    # With equal axes, the picture shows about as much of the shorter side as of the longer.
    half = np.full(2, 0.65 * plane.box.size.max()) if plane.equal else 0.55 * plane.box.size
    (left, bottom), (right, top) = plane.box.centre - half, plane.box.centre + half
    return curves(*level_curves(Box(left, right, bottom, top), g, LEVELS))


def scores(plane: Plane, data: LabelledPoints, kernel: Kernel, state: State, xy: Matrix) -> Vector:
    """g at places on the plot, which lie on a grid."""
    if state.w is not None and not isinstance(kernel, Gaussian):
        return kernel.mapped(plane.lift(xy)) @ state.w + state.b
    support = list(state.support)
    weights, vectors = (state.alpha * data.y)[support].astype(float), data.X[support].astype(float)
    if not isinstance(kernel, Gaussian) or plane.dimension == 1:
        return kernel(plane.lift(xy), vectors) @ weights + float(state.b)
    # A Gaussian is a product over the features, so each line of the grid needs its factor only once.
    (xs, column), (ys, row) = (np.unique(values, return_inverse=True) for values in xy.T)
    across, up = (kernel(at[:, None], vectors[:, [axis]]) for at, axis in zip((xs, ys), data.axes, strict=True))
    offsets = np.delete(vectors - plane.mean, data.axes, axis=1)
    hidden = kernel(np.zeros((1, 1)), np.linalg.norm(offsets, axis=1, keepdims=True))[0]
    return ((across * hidden * weights) @ up.T)[column, row] + float(state.b)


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
