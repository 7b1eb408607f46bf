"""The logistic lesson's pictures and tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.log_linear.logistic import (
    Fitted,
    Likelihood,
    Predicted,
    Restored,
    Separable,
    Sloped,
    Updated,
    Weights,
    log_probabilities,
)
from inputs.kinds.targets import ClassifiedPoints
from tracers.kit.frame import Backdrop, Cell, Columns, Plot, Row, State, Table, excerpt
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Spoiler, Tex, Value
from tracers.kit.plane import Plane, coordinate
from tracers.optimisation.progress import progress_backdrop, sampled

LARGE_ROWS, MOST_WEIGHTS, MOST_CLASSES = 12, 12, 4


def polygon(box: Box, lines: Matrix) -> Matrix:
    """The part of the box where every row (a, b, c) has ax + by + c ≥ 0. Its corners are where two lines cross."""
    # In units of the box, about its centre.
    inner = np.column_stack([lines[:, :2] * box.size / 2, lines[:, :2] @ box.centre + lines[:, 2]])
    inner = np.vstack([inner, [[1, 0, 1], [-1, 0, 1], [0, 1, 1], [0, -1, 1]]])
    inner /= np.maximum(np.abs(inner).max(axis=1, keepdims=True), 1e-300)
    first, second = np.triu_indices(len(inner), 1)
    crossings = np.cross(inner[first], inner[second])
    crossings = crossings[np.abs(crossings[:, 2]) > 1e-12]
    crossings /= crossings[:, 2:]
    corners = crossings[(crossings @ inner.T).min(axis=1) > -1e-9, :2]
    if not len(corners):
        return NOTHING
    across, up = (corners - corners.mean(axis=0)).T
    return box.centre + corners[np.argsort(np.arctan2(up, across))] * box.size / 2


class LogisticPanels:
    def __init__(self, data: ClassifiedPoints, likelihood: Likelihood, history: Sequence[float]) -> None:
        self.data, self.likelihood, self.history = data, likelihood, history
        self.plane, self.binary = Plane(data), len(data.classes) == 2
        self.shown = range(0, len(data.X), 1 if data.hand_sized else -(-len(data.X) // LARGE_ROWS))

    def example_row(self, step: Weights) -> int:
        """The row whose probability is worked out. The rows take turns."""
        return self.shown[step.k % min(len(self.shown), LARGE_ROWS)]

    def probabilities(self, w: Vector, rows: Sequence[int]) -> Matrix:
        return np.exp(log_probabilities(self.likelihood.by_class(w), self.likelihood.X[rows])).T

    def columns(self, step: Weights) -> Columns:
        picture = self.curves(step) if self.plane.dimension == 1 else self.regions(step)
        dot = Dots("now", [[step.k, step.L]], "focus", size=9)
        return [[picture], [self.rows(step)], [Plot(Say("likelihood"), self.progress, [dot]), self.weights(step)]]

    @cached_property
    def progress(self) -> Backdrop:
        ks = sampled(len(self.history))
        return progress_backdrop([Stroke("run", [[k, self.history[k]] for k in ks], "focus", 1.5)], "L")

    @cached_property
    def places(self) -> Matrix:
        """With one feature, two classes sit at p = 1 and p = 0, and more sit in lanes under the axis."""
        if self.plane.dimension > 1:
            return self.plane.xy
        return np.column_stack([self.plane.xy[:, 0], 1 - self.data.y if self.binary else -0.06 * (1 + self.data.y)])

    @cached_property
    def ground(self) -> Backdrop:
        ground = self.plane.backdrop()
        if self.plane.dimension > 1:
            return replace(ground, note=Say("slice")) if self.plane.dimension > 2 else ground
        lanes = [self.places[self.data.y == c][0, 1] for c in range(len(self.data.classes))]
        marks = [
            replace(dots, xy=np.asarray(dots.xy) + np.array([0, lane]), labels=())
            for dots, lane in zip(ground.marks, lanes, strict=True)
            if isinstance(dots, Dots)
        ]
        box = replace(ground.box, bottom=min(lanes) - 0.08, top=1.08)
        return replace(ground, box=box, axes=(ground.axes[0], "p"), marks=marks, equal=False)

    def ring(self, step: Weights) -> Dots:
        rows = [self.example_row(step)] if isinstance(step, Predicted) else []
        return Dots("focus", self.places[rows], "focus", "ring", 22)

    def curves(self, step: Weights) -> Plot:
        box, W = self.ground.box, self.likelihood.restored(step.w)

        def heights(xs: Vector) -> Matrix:
            return np.exp(log_probabilities(W, np.column_stack([xs, np.ones(len(xs))])))

        xs = np.linspace(box.left, box.right, 70)
        curves = heights(xs)[: 1 if self.binary else None]
        marks: list[Mark] = [
            Stroke(f"curve-{c}", np.column_stack([xs, p]), "model" if self.binary else c, 2.5)
            for c, p in enumerate(curves)
        ]
        if self.binary and self.data.hand_sized and isinstance(step, Sloped):
            feet = np.column_stack([self.places[:, 0], heights(self.places[:, 0])[0]])
            marks.append(Stroke("gaps", apart(zip(self.places, feet, strict=True)), "bad", 1.2, name=Tex("y - p")))
        return Plot(Say("curves"), self.ground, [*marks, self.ring(step)])

    def regions(self, step: Weights) -> Plot:
        plane, W = self.plane, self.likelihood.restored(step.w)
        marks: list[Mark] = []
        if self.binary:
            w, b, bar = W[0, :-1], W[0, -1], np.log(9)
            marks += [*plane.sides(w, b), plane.line("boundary", w, b, "model", name=Tex("p = 0.5"))]
            marks.append(plane.line("likely", w, b - bar, "model", True, Tex(r"p = 0.1,\ 0.9")))
            marks.append(plane.line("unlikely", w, b + bar, "model", True))
        elif W.any():
            cuts = np.array([*(np.append(*plane.cut(row[:-1], row[-1])) for row in W), np.zeros(3)])
            wide = plane.box.grown(10)
            marks += [Area(f"region-{c}", polygon(wide, cut - cuts), c, 0.14) for c, cut in enumerate(cuts)]
        return Plot(Say("boundary" if self.binary else "regions"), self.ground, [*marks, self.ring(step)])

    def rows(self, step: Weights) -> Table:
        X, y, classes = self.likelihood.X[:, :-1], self.data.y, self.data.classes
        P = dict(zip(self.shown, self.probabilities(step.w, self.shown), strict=True))
        every_class = 2 < len(classes) <= MOST_CLASSES
        with_x = self.binary and X.shape[1] <= 3

        def hidden(p: float) -> Value:
            rounded = round(float(p), 4 if self.binary else 2)
            return rounded if isinstance(step, Predicted | Sloped | Restored) else Spoiler(rounded)

        def cells(i: int) -> list[Value]:
            point = X[i, 0] if X.shape[1] == 1 else tuple(float(f"{value:.3g}") for value in X[i])
            shares = P[i] if every_class else [P[i][0 if self.binary else y[i]]]
            label = Cell(1 - y[i] if self.binary else y[i] + 1, role=int(y[i]))
            return [self.plane.name(i), *[point] * with_x, label, *map(hidden, shares)]

        names = [f"p_{c + 1}" for c in range(len(classes))] if every_class else ["p" if self.binary else "p_y"]
        header = ["", *map(Tex, ["x"] * with_x + ["y", *names])]
        focus = self.example_row(step) if isinstance(step, Predicted) else None
        rows = [Row(cells(i), "focus" if i == focus else "") for i in self.shown]
        return Table(Say("probabilities"), header, rows, excerpt(len(rows), len(X)))

    def weights(self, step: Weights) -> Table:
        names: list[Value] = [*(coordinate(column.name) for column in self.data.roles.features), Tex("b")]
        values = step.weights.ravel() if isinstance(step, Restored) else step.w
        title, last = None, [None] * len(values)
        if isinstance(step, Sloped):
            title, last = Tex("g"), step.gradient.tolist()
        elif isinstance(step, Fitted):
            title, last = Tex("e^w"), [ratio for ratios in step.odds_ratios for ratio in (*ratios, None)]

        def name(j: int) -> Value:
            c, feature = divmod(j, len(names))
            return names[feature] if self.binary else Cell(names[feature], role=c)

        state: State = "focus" if isinstance(step, Updated | Separable) else ""
        rows = [Row([name(j), Cell(values[j], state), last[j]]) for j in range(min(len(values), MOST_WEIGHTS))]
        return Table(Say("weights"), ["", Tex("w"), title], rows, excerpt(len(rows), len(values)))
