"""What each measure looks like: balls, the covariance ellipse, and angles."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.neighbours.measures import Angled
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart, arrow, circle
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.plane import Plane
from tracers.neighbours.lp import ball

SQUARE = Box(-1.2, 1.2, -1.2, 1.2)


def unit_balls(p: Number) -> Plot:
    known = Stroke("known", apart(ball([0, 0], 1, order) for order in (1, 2, math.inf)), "muted", 1, True)
    ground = Backdrop("unit", SQUARE, ("", ""), [replace(known, name=Tex(r"p = 1, 2, \infty"))], equal=True)
    return Plot(Say("unit_ball"), ground, [Stroke("unit", ball([0, 0], 1, p), "model", 2.5, name=Tex("p = @p", p=p))])


def ellipse(plane: Plane, centre: Vector, covariance: Matrix, radius: float) -> Matrix:
    """The shadow, on the plot, of the points at one Mahalanobis distance from the centre."""
    variances, axes = np.linalg.eigh(plane.project(plane.project(covariance).T))
    return plane.project(centre) + circle([0, 0], radius) * np.sqrt(np.maximum(variances, 0)) @ axes.T


def angle(step: Angled | None, names: Sequence[Value]) -> Plot:
    """Two vectors at length 1, in the plane that they span, so that the angle is true in any dimension."""
    rim = Stroke("rim", circle([0, 0], 1)[:25], "muted", 1)
    scale = Dots("scale", [[-1, -0.13], [0, -0.13], [1, -0.13]], "muted", "none", labels=[-1, 0, 1])
    ground = Backdrop("angle", Box(-1.2, 1.2, -0.25, 1.25), ("", ""), [rim, scale], equal=True)
    if step is None or step.similarity is None:
        return Plot(Say("angle"), ground, [])
    cosine = min(max(float(step.similarity), -1), 1)
    tip = [cosine, math.sqrt(1 - cosine**2)]
    marks: list[Mark] = [
        Stroke("first", arrow([0, 0], [1, 0], SQUARE), "model", 2.5, name=names[0]),
        Stroke("second", arrow([0, 0], tip, SQUARE), "focus", 2.5, name=names[1]),
        Stroke("drop", [tip, [cosine, 0]], "ink", 1.2, True),
    ]
    return Plot(Say("angle"), ground, marks, Say("degrees", angle=round(math.degrees(math.acos(cosine)), 1)))


class Profiles:
    """Each row as a line through its coordinates, which shows scaling and shifting in any dimension."""

    def __init__(self, X: Matrix, rows: Sequence[int], names: Sequence[Value]) -> None:
        self.X = X.astype(float)
        lines = [*map(self.line, rows)]
        ends = Dots("names", [line[-1] for line in lines], "muted", size=4, labels=names if len(rows) <= 8 else ())
        marks: list[Mark] = [Stroke("all", apart(lines), "muted", 1), ends]
        self.backdrop = Backdrop("profiles", Box.around(np.vstack(lines)), (Say("coordinate"), Say("value")), marks)

    def line(self, row: int) -> Matrix:
        return np.column_stack([1 + np.arange(self.X.shape[1]), self.X[row]])

    def plot(self, i: int, j: int | None) -> Plot:
        other = Stroke("other", NOTHING if j is None else self.line(j), "focus", 3)
        return Plot(Say("profiles"), self.backdrop, [Stroke("from", self.line(i), "model", 3), other])
