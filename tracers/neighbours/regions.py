"""The regions into which the neighbours' votes divide the plane."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.neighbours.knn import affordable, nearest, winners
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Area
from tracers.kit.plane import Plane


def with_regions(
    ground: Backdrop, plane: Plane, y: Vector, k: int, p: Number, units: Vector, through: Vector
) -> Backdrop:
    """Features are divided by their `units`. Those not shown keep their values in the point `through`."""
    data = plane.data
    Z = data.X.astype(float) / units

    def classify(xy: Matrix) -> Vector:
        points = np.tile(through.astype(float), (len(xy), 1))
        points[:, data.axes] = xy[:, : len(data.axes)]
        return winners(y[nearest(Z, points / units, k, p)])[:, -1]

    side = min(max(math.isqrt(min(affordable(Z, p), 200_000 // k)), 16), 90)
    return replace(ground, id="map", marks=[*regions(plane, classify, side), *ground.marks])


def regions(plane: Plane, classify: Callable[[Matrix], Vector], side: int) -> list[Area]:
    """The class at the middle of each of side × side tiles. Neighbouring tiles of one class are drawn as one."""
    box = plane.box
    if plane.equal:  # The plot then widens one axis to fill its panel.
        (x, y), half = box.centre, max(box.size) * 0.58
        box = Box(x - half, x + half, y - half, y + half)
    across = np.linspace(box.left, box.right, side + 1)
    up = np.linspace(box.bottom, box.top, side + 1 if plane.dimension > 1 else 2)
    middles = np.meshgrid((across[1:] + across[:-1]) / 2, (up[1:] + up[:-1]) / 2)
    labels = classify(np.column_stack([axis.ravel() for axis in middles])).reshape(-1, side)
    strips: dict[int, list[Matrix]] = {}
    for row, line in enumerate(labels):
        starts = np.flatnonzero(np.diff(line, prepend=-1))
        for start, end in zip(starts, [*starts[1:], side], strict=True):
            strips.setdefault(int(line[start]), []).append(
                Box(across[start], across[end], *up[row : row + 2]).corners()
            )
    return [Area(f"region-{label}", apart(pieces), label, 0.16) for label, pieces in sorted(strips.items())]
