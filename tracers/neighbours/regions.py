"""Points in several classes, and the regions into which their neighbours' votes divide the plane."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from inputs.kinds.targets import ClassifiedPoints
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Area
from tracers.kit.plane import Plane


def classes_backdrop(plane: Plane, data: ClassifiedPoints) -> Backdrop:
    dots = [plane.dots(f"class-{c}", np.flatnonzero(data.y == c), c, name) for c, name in enumerate(data.classes)]
    return replace(plane.backdrop(), marks=dots)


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
