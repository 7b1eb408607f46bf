"""Points in three dimensions, drawn as their shadow on the screen."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Vector
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Value
from tracers.kit.plane import Plane

SCREEN = Backdrop("space", Box(-1.7, 1.7, -1.8, 1.6), ("", ""), equal=True)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
ASKEW = (0.5, 0.33)  # The turn about the vertical, and the tilt, of the usual view.
MOST_DOTS, MOST_STEMS = 600, 120


def space(
    title: Value, plane: Plane, y: Vector, points: Matrix, names: Sequence[Value], edge_on: bool, cut: bool = False
) -> Plot:
    """Each axis is scaled to fill a cube, and the last is upright. `cut` draws the plane at height 0.

    Seen `edge_on`, the plane that best fits the labels is a line.
    """
    missing = 3 - points.shape[1]
    points, names = np.pad(points, ((0, 0), (missing, 0))), [*[""] * missing, *names]
    extent = np.vstack([points, points[:1] * [1, 1, not cut]])
    middle, half = (extent.max(axis=0) + extent.min(axis=0)) / 2, np.ptp(extent, axis=0) / 2
    half = np.where(half > 0, half, 1)
    cube, level = (points - middle) / half, -middle[2] / half[2] if cut else -1
    turn, tilt = ASKEW
    if edge_on:
        normal = np.linalg.lstsq(cube - cube.mean(axis=0), y.astype(float))[0]
        flat = cut or math.hypot(*normal[:2]) < 1e-9
        turn, tilt = turn if flat else (math.atan2(normal[1], normal[0]) + math.pi / 2) % math.pi - math.pi / 2, 0
    across, away = np.array([math.cos(turn), math.sin(turn), 0]), np.array([-math.sin(turn), math.cos(turn), 0])
    screen = np.column_stack([across, math.sin(tilt) * away + [0, 0, math.cos(tilt)]])

    def seen(places: ArrayLike) -> Matrix:
        return np.asarray(places, dtype=float) @ screen

    sheet = seen(np.column_stack([SQUARE, np.full(4, level)]))
    axes = apart(seen(np.array([-np.ones(3), tip])) for tip in 2 * np.eye(3) - 1)
    stems = apart(seen([point, [*point[:2], level]]) for point in cube) if len(cube) <= MOST_STEMS else NOTHING
    marks: list[Mark] = [
        Area("sheet", sheet, "model" if cut else "muted", 0.14),
        Stroke("rim", sheet[[0, 1, 2, 3, 0]], "model" if cut else "muted", 2 if cut else 0.5),
        Stroke("axes", axes, "muted", 1.2),
        Stroke("stems", stems, "muted", 0.5),
        Dots("names", seen([[1, -1, -1.2], [-1.1, 1.1, -0.85], [-1, -1, 1.17]]), "muted", "none", labels=names),
    ]
    for group, sign in enumerate((1, -1)):
        rows = np.flatnonzero(y == sign)[:: len(y) // MOST_DOTS + 1].tolist()
        labels = [*map(plane.name, rows)] if plane.data.hand_sized else ()
        marks.append(Dots(f"class-{group}", seen(cube[rows]), group, size=plane.dot_size, labels=labels))
    return Plot(title, SCREEN, marks, Say("own_scales"))
