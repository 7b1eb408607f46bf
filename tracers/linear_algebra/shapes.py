"""Circles, arrows and lines through the origin, for every lesson of the chapter."""

import math

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Vector
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import NOTHING, Box, arrow, circle
from tracers.kit.marks import Area, Dots, Mark, Role, Stroke
from tracers.kit.phrases import Say, Value

ORIGIN = (0.0, 0.0)


def square(reach: float, margin: float = 0.08) -> Box:
    return Box.around([[-reach, -reach], [reach, reach]], margin)


def around_unit_circle(id: str, reach: float, note: Value = None) -> Backdrop:
    unit = Stroke("unit", circle(ORIGIN, 1), "muted", 1, True, Say("unit_circle"))
    return Backdrop(id, square(max(reach, 1), 0.14), (None, None), [unit], equal=True, note=note)


def ellipse(matrix: Matrix, centre: ArrayLike = ORIGIN, name: Value = None) -> list[Mark]:
    """The unit circle under a 2 × 2 matrix."""
    image = circle(ORIGIN, 1) @ matrix.T + centre
    return [Area("disc", image, "model", 0.12), Stroke("image", image, "model", name=name)]


def named_arrow(
    id: str, vector: ArrayLike | None, name: Value, role: Role, box: Box, tail: ArrayLike = ORIGIN, turn: complex = 1
) -> list[Mark]:
    """An arrow with its name beyond the tip, or with a `turn` of ±i, beside it.

    Without a vector it keeps its ids, and shows nothing.
    """
    if vector is None or not (np.abs(np.asarray(vector, dtype=float)) > 1e-12 * box.size).any():
        return [Stroke(id, NOTHING, role, 2.5), Dots(f"{id}-name", NOTHING, role, "none", labels=[name])]
    shaft = np.asarray(vector, dtype=float)
    tip = shaft + tail
    offset = 0.06 * turn * complex(*shaft) / math.hypot(*(shaft / box.size))
    beyond = tip + np.array([offset.real, offset.imag])
    return [Stroke(id, arrow(tail, tip, box), role, 2.5), Dots(f"{id}-name", [beyond], role, "none", labels=[name])]


def line_along(direction: ArrayLike, box: Box, through: ArrayLike = ORIGIN) -> Matrix:
    """Two points of the line, far outside the box."""
    step = np.asarray(direction, dtype=float)
    length = math.hypot(*(step / box.size))
    return np.outer([-4, 4], step / length) + through if length > 0 else NOTHING


def numbered(values: Vector) -> Matrix:
    """Each value against its position, from 1."""
    return np.column_stack([np.arange(1, len(values) + 1), values.astype(float)])


def zigzag(id: str, values: Vector, role: Role, name: Value = None) -> list[Mark]:
    """A long vector, entry by entry."""
    return [Stroke(id, numbered(values), role, name=name), Dots(f"{id}-dots", numbered(values), role, size=6)]
