"""Two classes of points, lifted into three dimensions."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.perceptron.separability import novikoff, overlap
from tracers.kit.camera import SCREEN, Camera
from tracers.kit.frame import Plot
from tracers.kit.geometry import NOTHING, apart, half_plane
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Value
from tracers.kit.plane import Plane

MOST_DOTS, MOST_STEMS = 300, 40


def space(
    title: Value,
    plane: Plane,
    y: Vector,
    points: Matrix,
    names: Sequence[Value],
    edge_on: bool,
    mesh: Matrix | None = None,
) -> Plot:
    """A `mesh` of curves comes with the plane at height 0, which cuts it.

    Seen `edge_on`, that plane, or else the one that fits y best, is a line.
    """
    missing, cut = 3 - points.shape[1], mesh is not None
    points, names = np.pad(points, ((0, 0), (missing, 0))), [*[""] * missing, *names]
    level = 0 if cut else points[:, 2].min()
    camera = Camera.around(np.vstack([points, [*points[0, :2], level]]))
    if edge_on:
        cube = camera.cube(points)
        across, away, _ = np.linalg.lstsq(cube - cube.mean(axis=0), y.astype(float))[0]
        level_plane = cut or math.hypot(across, away) < 1e-9
        turn = camera.turn if level_plane else (math.atan2(away, across) + math.pi / 2) % math.pi - math.pi / 2
        camera = replace(camera, turn=turn, tilt=0)
    sheet = camera(np.column_stack([camera.floor(), np.full(4, level)]))
    stems = apart(camera([point, [*point[:2], level]]) for point in points) if len(y) <= MOST_STEMS else NOTHING
    parting = parting_line(camera(points), y.astype(float)) if edge_on and not cut else NOTHING
    marks: list[Mark] = [
        Area("sheet", sheet, "model" if cut else "muted", 0.14),
        Stroke("rim", sheet[[0, 1, 2, 3, 0]], "model" if cut else "muted", 2 if cut else 0.5),
        Stroke("stems", stems, "muted", 0.5),
        Stroke("mesh", NOTHING if mesh is None else camera(mesh), "good", 0.8),
        Stroke("parting", parting, "model", 2.5, name=Say("parting") if len(parting) else None),
    ]
    for group, sign in enumerate((1, -1)):
        rows = np.flatnonzero(y == sign)[:: len(y) // MOST_DOTS + 1].tolist()
        labels = [*map(plane.name, rows)] if plane.data.hand_sized else ()
        marks.append(Dots(f"class-{group}", camera(points[rows]), group, size=plane.dot_size, labels=labels))
    return camera.plot(title, names, marks)


def parting_line(xy: Matrix, y: Vector) -> Matrix:
    """A line between the two classes on the screen, if there is one."""
    found = None if overlap(xy, y) else novikoff(xy, y)
    return half_plane(SCREEN.box, found.direction[:2], found.direction[2])[:2] if found else NOTHING
