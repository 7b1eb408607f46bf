"""Pictures of a typed function: its curve or contours, and its slice along a line."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.optimisation.function import Function
from algorithms.optimisation.objective import State, norm
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart, arrow, circle
from tracers.kit.marks import Dots, Mark, Role, Stroke
from tracers.kit.phrases import Say, Value

ASPECT, MESH, LEVELS, SAMPLES = 1.3, 160, 10, 22
FARTHEST = 50  # Widths of the plot.
SLICE = Backdrop("slice", Box(-0.03, 1.03, -0.48, 1.1), ("", ""))
Spot = tuple[Number, Role, Value]  # A length along a line, with its colour and label.


def box_over(curve: Callable[[Vector], Vector], xs: Vector, also: Sequence[float] = ()) -> Box:
    """Holds the curve at these places and, poles aside, between them."""
    reach = np.ptp(xs) if np.ptp(xs) > 1e-4 * np.abs(xs).max() else 2 + np.abs(xs).max() / 10
    low, high = (xs.min() + xs.max()) / 2 + reach * np.array([-0.75, 0.75])
    near = curve(np.linspace(low + reach / 8, high - reach / 8, 60))
    near = near[np.isfinite(near)]
    heights = np.concatenate([curve(xs), np.quantile(near, [0.03, 0.85]) if near.size else [], also])
    heights = heights[np.isfinite(heights)] if np.isfinite(heights).any() else np.zeros(1)
    bottom, top = heights.min(), heights.max()
    margin = (top - bottom if top - bottom > 1e-9 * abs(top) + 1e-200 else 2 + abs(top)) / 7
    return Box(low, high, bottom - margin, top + margin)


def graph(curve: Callable[[Vector], Vector], box: Box, count: int = 240) -> Matrix:
    """The pen lifts well outside the box, so that no line joins the two sides of a pole."""
    xs = np.linspace(box.left, box.right, count)
    ys = curve(xs)
    return np.column_stack([xs, np.where(np.abs(ys - box.centre[1]) < 3 * box.size[1], ys, np.nan)])


class Landscape:
    """Frames the given places. `with_axis` keeps the line f = 0 in view."""

    def __init__(self, function: Function, places: Matrix, with_axis: bool = False, id: str = "landscape") -> None:
        self.function, self.id, self.flat = function, id, function.dimension == 2
        if self.flat:
            spans, far = np.ptp(places, axis=0), np.abs(places).max()
            height = 1.5 * max(spans[0] / ASPECT, spans[1]) if spans.max() > 1e-4 * far else 3 + far / 10
            half, centre = np.array([ASPECT, 1]) * height / 2, (places.min(axis=0) + places.max(axis=0)) / 2
            self.box = Box(centre[0] - half[0], centre[0] + half[0], centre[1] - half[1], centre[1] + half[1])
        else:
            xs = places[:, 0]
            if with_axis:  # Close to a root, a curve looks like its own tangent.
                xs = np.append(xs, xs[-1] + np.ptp(xs) * np.array([-1.2, 1.2]))
            self.box = box_over(self.curve, xs, [0] * with_axis)

    def curve(self, xs: Vector) -> Vector:
        return self.function.heights(xs[:, None])

    @cached_property
    def mesh(self) -> Matrix:
        """Wider than the box, since equal axes show more on one side."""
        wide = self.box.grown(1.3)
        x, y = np.meshgrid(np.linspace(wide.left, wide.right, MESH), np.linspace(wide.bottom, wide.top, MESH))
        return np.column_stack([x.ravel(), y.ravel()])

    def contours(self, heights: Vector, levels: ArrayLike, most: int) -> Matrix:
        """Each piece has about `most` points."""
        from contourpy import contour_generator

        x, y, z = (values.reshape(MESH, MESH) for values in (*self.mesh.T, heights))
        lines: Any = contour_generator(x, y, z, line_type="Separate").multi_lines(levels)
        pieces = [piece for level in lines for piece in level]
        return apart(np.vstack([piece[: -1 : 1 + len(piece) // most], piece[-1:]]) for piece in pieces)

    @cached_property
    def heights(self) -> Vector:
        return self.function.heights(self.mesh)

    @cached_property
    def backdrop(self) -> Backdrop:
        if not self.flat:
            curve = Stroke("curve", graph(self.curve, self.box), "ink", 1.8)
            return Backdrop(self.id, self.box, ("x", "f(x)"), [curve], editable=True)
        known = self.heights[np.isfinite(self.heights)]
        levels: ArrayLike = np.unique(np.quantile(known, np.linspace(0.06, 0.95, LEVELS) ** 2)) if known.size else []
        lines = Stroke("contours", self.contours(self.heights, levels, 150), "muted", 0.7)
        return Backdrop(self.id, self.box, ("x₁", "x₂"), [lines], equal=True, editable=True)

    def bounded(self, xy: ArrayLike) -> Matrix:
        """Points far off the plot are drawn in towards it along their own line."""
        offsets = np.asarray(xy, dtype=float).reshape(-1, 2) - self.box.centre
        excess = np.maximum(np.abs(offsets / self.box.size).max(axis=1, initial=0) / FARTHEST, 1)
        return self.box.centre + offsets / excess[:, None]

    def trail(self, xy: Matrix) -> Matrix:
        """A line between two points that were drawn in would cross the plot in the wrong place, so the pen lifts."""
        far = np.abs((xy - self.box.centre) / self.box.size).max(axis=1) > 0.99 * FARTHEST
        return np.insert(xy, np.flatnonzero(far[:-1] & far[1:]) + 1, np.nan, axis=0)

    def at(self, *states: State) -> Matrix:
        return self.bounded([state.x if self.flat else [state.x[0], state.f] for state in states])

    def tangent(self, here: State, role: Role = "model") -> Stroke:
        """The tangent line or, with two variables, the contour through the point."""
        if self.flat:
            level = self.contours(self.heights, [float(here.f)], 70)
            return Stroke("tangent", level, role, 1.4, name=Say("descent_level"))
        x, f, g = float(here.x[0]), float(here.f), float(here.g[0])
        run = 3 * self.box.size[0] / max(1, abs(g) * self.box.size[0] / self.box.size[1])
        ends = self.bounded([[x - run, f - g * run], [x + run, f + g * run]])
        return Stroke("tangent", ends, role, 1.6, name=Say("descent_tangent"))

    def pointer(self, id: str, here: State, p: Vector, role: Role, name: Value, dashed: bool = False) -> Stroke:
        """An arrow of a fixed length, so that the direction still shows when the steps are tiny."""
        if not (length := norm(p)):
            return Stroke(id, NOTHING, role)
        tail, unit = self.at(here)[0], np.append(p.astype(float) / length, 0)[:2]
        return Stroke(id, arrow(tail, tail + unit * self.box.size[0] / 7, self.box), role, 2.2, dashed, name)

    def parabola(self, here: State, curvature: Number) -> Matrix:
        """The graph of the quadratic that has f's value and slope, and this second derivative."""
        x, f, g, bend = float(here.x[0]), float(here.f), float(here.g[0]), float(curvature)
        return graph(lambda xs: f + g * (xs - x) + bend * (xs - x) ** 2 / 2, self.box, 60)

    def ellipse(self, centre: Vector, M: Matrix, level: float) -> Matrix:
        """Where dᵀMd = level, for d measured from the centre. Nothing unless that is an ellipse."""
        values, axes = np.linalg.eigh(M.astype(float))
        if not level or (values * np.sign(level)).min() <= 1e-100:
            return NOTHING
        return self.bounded(centre.astype(float) + circle([0, 0], 1) * np.sqrt(level / values) @ axes.T)


def slice_plot(title: Value, function: Function, x: Vector, p: Vector, reach: float, spots: Sequence[Spot]) -> Plot:
    """f along x + λp, a little past both 0 and `reach`. It is scaled to fill one backdrop, however short the step."""
    low, width = -2 / 7 * reach, 1.5 * reach  # So that 0 is among the samples, in case f has a corner there.
    lengths = np.concatenate([low + width * np.linspace(0, 1, SAMPLES), [float(spot[0]) for spot in spots]])
    heights = function.heights(x.astype(float) + np.outer(lengths, p.astype(float)))
    known = heights[np.isfinite(heights)]
    if not known.size or np.ptp(known) <= 1e-13 * np.abs(known).max():
        return Plot(title, SLICE, [], Say("descent_too_flat"))
    xy = np.column_stack([(lengths - low) / width, (heights - known.min()) / np.ptp(known)]).round(3)
    marks: list[Mark] = [Stroke("slice", xy[:SAMPLES], "ink", 1.8)]
    for number, ((_, role, label), (across, up)) in enumerate(zip(spots, xy[SAMPLES:], strict=True)):
        # Two spots may be close together, so their labels go at different heights.
        floor, end = ((-0.14, -0.03), (-0.3, -0.16), (up + 0.3, up + 0.2))[number]
        marks.append(Dots(f"label-{number}", [[across, floor]], role, "none", labels=[label]))
        if number:
            marks.append(Stroke(f"drop-{number}", [[across, up], [across, end]], role, 1.2, True))
    return Plot(title, SLICE, [*marks, Dots("spots", xy[SAMPLES:], "ink", size=8)])
