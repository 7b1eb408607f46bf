"""A feature's score against its threshold, and the cells that a tree cuts the plane into."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.trees.scoring import Scan
from algorithms.trees.tree import Feature, Node, Test
from inputs.kinds.cases import Cases
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Area, Dots, Mark, Role, Stroke
from tracers.kit.phrases import Say, Value
from tracers.kit.plane import MOST_DOTS, coordinate
from tracers.kit.trees import number_text, threshold_text
from tracers.trees.tables import cut_values
from tracers.trees.workings import SQUARED, Measure

MOST_CELLS, MOST_CUTS, SHADES = 80, 150, 4


def thinned(items: Vector, most: int) -> Vector:
    return items[:: -(-len(items) // most) or 1]


def rung(value: float) -> float:
    """The next of …, 0.1, 0.3, 1, 3, 10, … Steps that round their axes so can share them, and new axes are slow."""
    if value <= 0:
        return 1
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 3, 10) if step == 10 or value <= step * power)


def dot_size(data: Cases) -> int:
    return 10 if data.hand_sized else 6 if len(data.y) <= 400 else 4


def curve_axes(id: str, scans: Sequence[Scan], measure: Measure) -> Backdrop:
    """Axes that hold all these scans of one feature."""
    ends = [(scan.cuts[0, 0], scan.cuts[-1, 1]) for scan in scans]
    across = Box.around([(x, 0) for x in np.ravel(ends)], margin=0.05)
    top = max(float(cut_values(scan, measure).max()) for scan in scans) or 1
    axes = coordinate(scans[0].feature.name), Say(f"grow_axis_{measure.name}")
    return Backdrop(id, replace(across, bottom=-0.12 * top, top=1.15 * top), axes)


def shared_axes(scans: Sequence[Scan], measure: Measure) -> dict[Scan, Backdrop]:
    """A feature's scans share axes, except those that would be lost there: of a narrow range, or a small error."""
    groups, widest = defaultdict[object, list[Scan]](list), dict[Feature, float]()
    for scan in scans:  # The root's come first.
        span = scan.cuts[-1, 1] - scan.cuts[0, 0]
        narrow = span < widest.setdefault(scan.feature, span) / 8
        height = rung(float(scan.after.max())) if measure is SQUARED else 1
        groups[scan if narrow else (scan.feature, height)].append(scan)
    axes = (curve_axes(f"cuts-{number}", group, measure) for number, group in enumerate(groups.values()))
    return {scan: backdrop for backdrop, group in zip(axes, groups.values(), strict=True) for scan in group}


def curve(axes: Backdrop, scan: Scan, measure: Measure, cut: int, upto: int | None = None) -> Plot:
    """The first `upto` cuts, with one of them ringed. Until all have been tried, the rest wait on the axis."""
    xy = np.column_stack([scan.cuts.mean(axis=1), cut_values(scan, measure).astype(float)])
    tried = xy[np.union1d(thinned(np.arange(len(xy[:upto])), MOST_CUTS), [cut] * (cut >= 0)).astype(int)]
    marks: list[Mark] = [
        Stroke("curve", tried, "model"),
        Dots("tried", tried if len(xy) <= 40 else NOTHING, "model", size=7),
        Dots("waiting", xy[len(xy[:upto]) :] * (1, 0), "muted", "ring", 6),
    ]
    label = [threshold_text(scan.test(cut).threshold or 0)] if cut >= 0 else []
    ring = Dots("cut", xy[cut] if cut >= 0 else NOTHING, "focus", "ring", 16, label)
    return Plot(Say("grow_cuts", feature=scan.feature.name), axes, marks, spoilers=[ring])


class Cells:
    """The plane of two numeric features. A cell that the tree divides by any other feature is left whole."""

    def __init__(self, data: Cases, root: Node, query: Mapping[Feature, float] | None) -> None:
        self.data, self.root = data, root
        use = Counter[Feature]()
        for node in root.walk():
            if node.test:
                use[node.test.feature] += len(node.rows)
        favourites = sorted(data.features, key=lambda feature: -use[feature])[:2]
        self.axes = [feature for feature in data.features if feature in favourites]
        self.xy = np.column_stack([feature.column for feature in self.axes])
        self.query = np.array([[query[feature] for feature in self.axes]]) if query else NOTHING
        self.box = Box.around(np.vstack([self.xy[root.rows], self.query]), margin=0.08)
        names = coordinate(self.axes[0].name), coordinate(self.axes[1].name)
        note = Say("grow_two_axes") if len(data.features) > 2 else None
        self.backdrop = Backdrop(
            "cells", self.box, names, self.dots(thinned(root.rows, MOST_DOTS)), editable=True, note=note
        )

    @staticmethod
    def suit(data: Cases) -> bool:
        return len(data.features) > 1 and all(f.values is None and not f.has_gaps for f in data.features)

    def dots(self, rows: Vector) -> list[Dots]:
        data = self.data

        def group(id: str, rows: Vector, role: Role, name: Value) -> Dots:
            names = [data.roles.row_names[row] for row in rows] if data.hand_sized else []
            return Dots(id, self.xy[rows], role, size=dot_size(data), labels=names, name=name)

        if not data.classes:
            return [group("rows", rows, "muted", None)]
        return [group(f"class-{k}", rows[data.y[rows] == k], k, name) for k, name in enumerate(data.classes)]

    def cell(self, node: Node) -> Box:
        box = self.box
        for step in node.path()[1:]:
            assert step.parent and step.parent.test
            box = self.side(box, step.parent.test, step.branch)
        return box

    def side(self, box: Box, test: Test, branch: int) -> Box:
        if test.feature not in self.axes or test.threshold is None:
            return box
        edge = (("right", "left"), ("top", "bottom"))[self.axes.index(test.feature)][branch]
        return replace(box, **{edge: test.threshold})

    def line(self, box: Box, test: Test | None) -> Matrix:
        if test is None or test.feature not in self.axes:
            return NOTHING
        return self.side(box, test, 0).corners()[[1, 2] if test.feature is self.axes[0] else [3, 2]]

    def divided(self, is_split: Callable[[Node], bool]) -> tuple[list[tuple[Node, Box]], list[Matrix], bool]:
        """The cells, the cuts between them, and whether some were too many to draw. Full nodes are cut first."""
        waiting, cells, cuts, coarse = [(0, 0, self.root, self.box)], [], list[Matrix](), False
        while waiting:
            *_, node, box = heapq.heappop(waiting)
            divides = node.test and is_split(node) and node.test.feature in self.axes
            if node.test and divides and len(cuts) + 1 < MOST_CELLS:
                cuts.append(self.line(box, node.test))
                for child in node.children:
                    heapq.heappush(
                        waiting, (-len(child.rows), child.id, child, self.side(box, node.test, child.branch))
                    )
            else:
                cells.append((node, box))
                coarse = coarse or bool(divides)
        return cells, cuts, coarse

    def shade(self, node: Node) -> tuple[Role, int]:
        """Darker for a larger majority or, in regression, a larger mean."""
        if self.data.classes:
            return node.label, int(SHADES * (node.counts[node.label] / node.counts.sum()) ** 2)
        y = self.data.y
        return "model", round(2 * SHADES * float((node.mean - y.min()) / ((y.max() - y.min()) or 1)))

    def caption(self, node: Node) -> str:
        return (
            f"{node.counts[node.label] / node.counts.sum():.0%}"
            if self.data.classes
            else number_text(float(f"{float(node.mean):.3g}"))
        )

    def plot(self, is_split: Callable[[Node], bool], focus: Node | None, trial: Test | None) -> Plot:
        cells, cuts, coarse = self.divided(is_split)
        shaded = defaultdict[tuple[Role, int], list[Matrix]](list)
        for node, box in cells:
            shaded[self.shade(node)].append(box.corners())
        roomy = [(node, box) for node, box in cells if (box.size > (0.13, 0.1) * self.box.size).all()]
        corners = [(box.left, box.top) + (0.065, -0.04) * self.box.size for _, box in roomy]
        here = self.cell(focus) if focus else None
        marks: list[Mark] = [
            *(Area(f"{role}-{n}", apart(boxes), role, 0.03 + 0.04 * n) for (role, n), boxes in shaded.items()),
            Stroke("cuts", apart(cuts), "ink", 1.2),
            Stroke("here", here.corners()[[0, 1, 2, 3, 0]] if here else NOTHING, "focus", 3),
            Stroke("trial", self.line(here, trial) if here else NOTHING, "model", 2.5, dashed=True),
            Dots("shares", corners, "ink", "none", labels=[self.caption(node) for node, _ in roomy]),
            Dots("query", self.query, "focus", "star", 17, name=Say("grow_query") if self.query.size else None),
        ]
        title = Say("grow_cells" if self.data.classes else "grow_cell_means")
        return Plot(title, self.backdrop, marks, Say("grow_coarse", count=MOST_CELLS) if coarse else None)
