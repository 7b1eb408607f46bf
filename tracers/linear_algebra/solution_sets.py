"""Ax = b in two pictures: what A can reach, and the x that come nearest."""

import math

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.linear_algebra.pseudo_inverse import Projected, Shortest
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box, apart, circle, half_plane
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex
from tracers.linear_algebra.shapes import ORIGIN, line_along, named_arrow, square

MOST_LINES = 12


def length(vector: Vector) -> float:
    return math.hypot(*vector)


def outputs(A: Matrix, b: Vector, rank: int, step: Projected) -> Plot:
    """Beyond two rows, the picture is the plane through Ax and the residual."""
    if len(b) == 2:
        target, image, direction = b.astype(float), step.image.astype(float), max(A.T, key=length).astype(float)
    else:
        target = np.array([length(step.image), length(step.residual)])
        image, direction = target * [1, 0], np.array([float(rank > 0), 0])
    reach = length(target) or 1
    box = Box.around(np.array([ORIGIN, target, image, (target - reach) / 2, (target + reach) / 2]), 0.25)
    span: Mark = Stroke("span", line_along(direction, box), "model", name=Say("reachable"))
    if len(b) == rank == 2:
        span = Area("span", box.grown(4).corners(), "model", 0.1, Say("reachable"))
    marks = [
        span,
        Stroke("residual", [target, image], "bad", 2, True, Say("residual")),
        *named_arrow("b", target, Tex("b"), "ink", box),
        Dots("image", [image], "model", "star", 15, labels=["Ax"]),
    ]
    axes = ("b₁", "b₂") if len(b) == 2 else (Say("along_image"), Say("across_image"))
    return Plot(Say("outputs"), Backdrop("outputs", box, axes, marks, equal=True), [])


def inputs(A: Matrix, b: Vector, x: Vector, z: Vector | None, end: Shortest | None) -> Plot:
    """Beyond two columns, the picture is the plane through x and z. The last step adds the set of best solutions."""
    flat = len(x) == 2
    point = x.astype(float) if flat else np.array([length(x), 0])
    free = None if z is None else z.astype(float) if flat else np.array([0, length(z)])
    box = square(1.5 * length(point) or 1)
    ground: list[Mark] = []
    if flat:
        rows = zip(A[:MOST_LINES].astype(float), b[:MOST_LINES].astype(float), strict=True)
        lines = apart(half_plane(box, row, -value)[:2] for row, value in rows)
        ground.append(Stroke("equations", lines, "muted", 1, name=Say("equations")))
    marks: list[Mark] = [Dots("x", [point], "focus", "star", 16, labels=["x"])]
    if end and free is not None:
        marks += [
            Stroke("solutions", line_along(free, box, point), "good", 2.5, name=Say("solutions")),
            Stroke("length", circle(ORIGIN, length(point)), "model", 1.2, True, Say("same_length")),
            Stroke("radius", np.array([ORIGIN, point]), "model", 1.2),
        ]
    axes = ("x₁", "x₂") if flat else (Say("along_x"), "" if z is None else Say("along_z"))
    return Plot(Say("inputs"), Backdrop("inputs", box, axes, ground, equal=True), marks)
