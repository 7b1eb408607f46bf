"""The panels of the kd-tree search lesson."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.neighbours.kd_building import KdNode
from algorithms.neighbours.kd_tree import Decided, Descended, Found, Measured, Step
from inputs.kinds.points import Points
from tracers.kit.folding import unfolded
from tracers.kit.frame import Backdrop, Cell, Columns, Graph, Plot, Row, State, Table, Vertex
from tracers.kit.geometry import NOTHING, Box, apart, circle
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Value
from tracers.kit.plane import Plane
from tracers.neighbours.kd_pictures import KdPictures

DRAWN_LEVELS = 6
SMALL_CELL = 16  # Points of a cell that is shown close up.


class SearchPanels:
    def __init__(self, data: Points, root: KdNode, query: Vector, end: Step) -> None:
        self.data, self.root, self.query = data, root, query
        radius = math.sqrt(end.radius2 or 0) if isinstance(end, Found) and data.X.shape[1] <= 2 else 0
        self.plane = Plane(data, [query.astype(float) + side * radius for side in (-1, 1)])  # The last ball is whole.
        self.pictures = KdPictures(self.plane)
        self.backdrop = self.plane.backdrop([self.cuts(lambda node: len(node.path()) <= DRAWN_LEVELS)])
        self.close_up = self.zoomed(end) if isinstance(end, Found) and len(data.X) > 2 * SMALL_CELL else None

    def cuts(self, wanted: Callable[[KdNode], bool]) -> Stroke:
        def below(node: KdNode) -> Iterator[KdNode]:
            if node.size > 1 and wanted(node):
                yield node
                for child in node.children():
                    yield from below(child)

        return Stroke("cuts", apart(map(self.pictures.cut, below(self.root))), "muted", 1)

    def zoomed(self, end: Found) -> Backdrop | None:
        """Among many points the ball is a speck, so small cells are shown in a plot of their own."""
        plane, star = self.plane, self.plane.project(self.query)[0]
        reach = np.sort(np.abs(plane.xy - star).max(axis=1))[SMALL_CELL]
        half = max(reach, 1.5 * math.sqrt(end.radius2 or 0))
        if plane.dimension != 2 or not 1e-9 * np.abs(star).max() < 5 * half < min(plane.box.size):
            return None
        box = Box(star[0] - half, star[0] + half, star[1] - half, star[1] + half)
        wide = box.grown(1.6)

        def in_view(node: KdNode) -> bool:
            cell = self.pictures.cell(node)
            return (
                cell.left < wide.right and wide.left < cell.right and cell.bottom < wide.top and wide.bottom < cell.top
            )

        rows = np.flatnonzero(np.abs(plane.xy - star).max(axis=1) <= 1.6 * half)
        dots = Dots("points", plane.xy[rows], "muted", size=7, hover=[*map(plane.name, rows.tolist())])
        return replace(self.backdrop, id="close-up", box=box, marks=[self.cuts(in_view), dots], equal=True, note=None)

    def nodes(self, path: tuple[int, ...]) -> list[KdNode]:
        nodes = [self.root]
        for i in path[1:]:
            nodes += [child for child in nodes[-1].children() if child.i == i]
        return nodes

    def of(self, step: Step) -> Columns:
        return [[self.picture(step)], [self.tree(step), self.memory(step)]]

    def picture(self, step: Step) -> Plot:
        plane, nodes, star = self.plane, self.nodes(step.path), self.plane.project(self.query)
        ruled_out = step.skipped[: step.skips] if plane.dimension <= 2 else []
        reach = NOTHING
        if isinstance(step, Measured):
            reach = np.vstack([star, plane.xy[step.i]])
        elif isinstance(step, Decided) and step.axis in self.data.axes:
            foot = self.query.copy()
            foot[step.axis] = self.data.X[step.path[-1], step.axis]
            reach = np.vstack([star, plane.project(foot)])
        cutting = isinstance(step, Descended | Decided)
        ball = NOTHING if step.radius2 is None else circle(star[0], math.sqrt(step.radius2))
        cell = self.pictures.cell(nodes[-1]).corners() if step.path and plane.dimension <= 2 else NOTHING
        marks: list[Mark] = [
            Area("cell", cell, "focus", 0.08),
            Area(
                "skipped",
                apart(self.pictures.cell(self.nodes(path)[-1]).corners() for path in ruled_out[-60:]),
                "muted",
                0.25,
                Say("ruled_out"),
            ),
            Stroke("ball", ball, "model", 1.8, name=Say("ball")),
            Stroke("cut", self.pictures.cut(nodes[-1]) if cutting else NOTHING, "focus", 3),
            Stroke("reach", reach, "ink", 1.5, dashed=True),
            plane.rings("best", step.nearest, "good", Say("best"), size=6),
            plane.rings("current", step.path[-1:], "focus", size=15),
            Dots("query", star, "model", "star", 15, name=Say("query")),
        ]
        if self.close_up and (isinstance(step, Found) or nodes[-1].size <= 2 * SMALL_CELL):
            return Plot(Say("neighbours_close_up"), self.close_up, marks)
        return Plot(Say("plane"), self.backdrop, marks)

    def tree(self, step: Step) -> Graph:
        path = self.nodes(step.path)
        shown = unfolded(path, KdNode.children)
        measured, dimmed = set(step.measurements[: step.measured]), {path[-1] for path in step.skipped[: step.skips]}
        vertices = []
        for node, below in shown.items():
            dimmed.update(child.i for child in below if node.i in dimmed)
            state: State = (
                "focus"
                if step.path[-1:] == (node.i,)
                else "good"
                if node.i in step.nearest
                else "dim"
                if node.i in dimmed
                else ""
            )
            lines = self.pictures.lines(node, folded=not below)
            vertices.append(Vertex(node.i, lines, state, "model" if node.i in measured else None))

        def branch(node: KdNode) -> State:
            return "focus" if node.i in step.path else "dim" if node.i in dimmed else ""

        return self.pictures.graph(shown, vertices, branch, Say("tree_note"))

    def memory(self, step: Step) -> Table:
        name = self.plane.name
        held = zip(step.nearest, step.squared_distances, strict=True)
        best: list[Value] = [Say("at_distance", point=name(i), d=math.sqrt(d2)) for i, d2 in held]
        if len(best) > 2:
            best = [*map(name, step.nearest[:5]), *["…"] * (len(best) > 5)]
        saved = sum(self.nodes(path)[-1].size for path in step.skipped[: step.skips])
        rows: list[tuple[str, Value]] = [
            ("stack", [*["…"] * (len(step.path) > 5), *map(name, step.path[-5:])] or "–"),
            ("best", best or "–"),
            ("distances", Say("work", measured=step.measured, saved=saved)),
        ]
        return Table(Say("memory"), [], [Row([Say(key), Cell(value, "wrap")]) for key, value in rows])
