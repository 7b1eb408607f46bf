"""A regression tree on one numeric feature, as a step function over its data."""

from collections.abc import Callable

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.trees.scoring import Score
from algorithms.trees.tree import Node
from inputs.kinds.cases import Cases
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say
from tracers.kit.plane import MOST_DOTS, coordinate
from tracers.trees.plots import dot_size, thinned

MOST_STAIRS, MOST_RESIDUALS = 150, 60


def complete(node: Node) -> bool:
    """A run that met its time limit leaves some nodes with only their left child."""
    return len(node.children) == 2


class Staircase:
    def __init__(self, data: Cases, root: Node, query: float | None) -> None:
        assert data.roles.label
        self.root, self.query = root, query
        self.xy = np.column_stack([data.features[0].column, data.y.astype(float)])
        asked = NOTHING if query is None else [(query, float(root.mean))]
        self.box = Box.around(np.vstack([self.xy[root.rows], asked]), margin=0.08)
        dots = Dots("rows", self.xy[thinned(root.rows, MOST_DOTS)], "muted", size=dot_size(data) - 1)
        axes = coordinate(data.features[0].name), data.roles.label.name
        self.backdrop = Backdrop("fit", self.box, axes, [dots], editable=True)
        self.spans = {root.id: (self.box.left, self.box.right)}
        for node in root.walk():
            if node.test and (cut := node.test.threshold) is not None:
                left, right = self.spans[node.id]
                self.spans |= {child.id: ((left, cut), (cut, right))[child.branch] for child in node.children}

    @staticmethod
    def suits(data: Cases) -> bool:
        return len(data.features) == 1 and data.features[0].values is None

    def stairs(self, is_split: Callable[[Node], bool]) -> Matrix:
        waiting, corners = [self.root], []
        while waiting:
            node = waiting.pop()
            if complete(node) and is_split(node):
                waiting += reversed(node.children)
            else:
                corners.append([(x, float(node.mean)) for x in self.spans[node.id]])
        return thinned(np.array(corners), MOST_STAIRS).reshape(-1, 2)

    def residuals(self, rows: Vector, fitted: Vector) -> Matrix:
        if len(rows) > MOST_RESIDUALS:
            return NOTHING
        return apart([(x, y), (x, level)] for (x, y), level in zip(self.xy[rows], fitted, strict=True))

    def plot(self, is_split: Callable[[Node], bool], focus: Node | None, trial: Score | None, end: Node | None) -> Plot:
        """`end` is the node that the query has reached."""
        band = cut = levels = residuals = NOTHING
        if focus:
            left, right = self.spans[focus.id]
            band = Box(left, right, self.box.bottom, self.box.top).corners()
            fitted: Vector = np.full(len(focus.rows), float(focus.mean))
            split = focus.test if complete(focus) and is_split(focus) else None
            if (test := trial.test if trial else split) and test.threshold is not None:
                means = trial.means if trial else np.array([child.mean for child in focus.children])
                low, high = np.asarray(means, dtype=float)
                cut = np.array([(test.threshold, self.box.bottom), (test.threshold, self.box.top)])
                levels = apart([[(left, low), (test.threshold, low)], [(test.threshold, high), (right, high)]])
                fitted = np.array([low, high])[test.branches(self.xy[focus.rows, 0])]
            residuals = NOTHING if end else self.residuals(focus.rows, fitted)
        marks: list[Mark] = [
            Area("here", band, "focus", 0.08),
            Stroke("stairs", self.stairs(is_split), "model", 1.2 if trial else 2.5),
            Stroke("cut", cut, "focus", 1.5, dashed=True),
            Dots("query", [(self.query or 0, float(end.mean))] if end else NOTHING, "focus", "star", 17),
            Stroke("levels", levels if trial else NOTHING, "focus", 2.5),
            Stroke("residuals", residuals, "bad", 1.3),
        ]
        return Plot(Say("fit"), self.backdrop, marks)
