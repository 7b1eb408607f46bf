"""The lesson on building a kd-tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from algorithms.arithmetic import largest
from algorithms.neighbours.kd_building import Built, Cut, KdNode, Levelled, Sorted, Started, Step, Stored, construct
from inputs.kinds.points import POINTS, Points
from inputs.settings import Choice, setting
from tracers.kit.folding import unfolded
from tracers.kit.frame import Block, Columns, Frame, Graph, Matrices, Plot, Row, State, Vertex, excerpt
from tracers.kit.geometry import NOTHING, apart
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Area, Mark, Role, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value, joined
from tracers.kit.plane import Plane
from tracers.kit.questions import Option, Pick, Question
from tracers.kit.recording import record
from tracers.neighbours.kd_pictures import KdPictures, untied_points

MOST_CUTS = 255  # Eight levels. Finer cuts would only blacken the plot.
STRIP = 7  # Points of a sorted cell that fit side by side.
TOLD = 3  # Cells of a large table that are cut one by one.


@dataclass(frozen=True)
class Settings:
    axis: str = setting(Choice("cycle", "variance"), "cycle")
    median: str = setting(Choice("upper", "lower"), "upper")


class KdBuildReplay(Replay):
    widths = (1, 1.15)
    header = ((Say("depth"), 1.1), (Say("points"), 1.1), (Say("axis"), 1.4), (Say("node"), 2.6))

    def __init__(self, data: Points, settings: Settings) -> None:
        self.data, self.lower = data, settings.median == "lower"
        steps = construct(data.X, settings.axis == "variance", self.lower, None if data.hand_sized else TOLD)
        self.trace = record(steps, True, 1, Levelled, Built)
        self.nodes: list[KdNode] = self.trace.last(Built).nodes
        self.plane = Plane(data)
        self.pictures, self.backdrop = KdPictures(self.plane), self.plane.backdrop()
        self.problem = Say("problem", n=len(data.X))

    def current(self, step: Step) -> KdNode:
        """The node that the step is about, made or not."""
        return self.nodes[0 if isinstance(step, Started | Built) else step.made - (not isinstance(step, Sorted))]

    def frame(self, step: Step) -> Frame:
        X, name, node = self.data.X, self.plane.name, self.current(step)
        panels: Columns = [[self.picture(step)], [self.tree(step), self.strip(step)]]
        match step:
            case Started():
                return Frame(Say("started", n=len(X), k=X.shape[1]), "cell", panels)
            case Sorted(axis=axis, variances=variances):
                said = Say(
                    "sorted_in_turn" if variances is None else "sorted_by_variance",
                    cell=self.cell_name(node),
                    count=node.size,
                    axis=self.pictures.axis(axis),
                    j=step.depth,
                    k=X.shape[1],
                    l=Lit(axis + 1),
                    variances=variances,
                    values=joined(r" \le ", X[list(step.rows), axis], most=10),
                )
                tied = variances is not None and len(largest(variances)) > 1
                return Frame(said, "sort", panels, [Say("tied_axes")] * tied)
            case Cut(axis=axis):
                said = Say(
                    "cut",
                    x=name(step.i),
                    point=X[step.i],
                    left=len(step.left),
                    right=len(step.right),
                    rule=Tex(r"\lceil @n / 2 \rceil" if self.lower else r"\lfloor @n / 2 \rfloor + 1", n=node.size),
                    position=step.position + 1,
                    l=axis + 1,
                    value=Lit(step.value),
                )
                asides = [Say("took_lower" if self.lower else "took_upper")] * (node.size % 2 == 0)
                if level := self.level_with(node):
                    asides.append(Say("tied_points", points=self.plane.names(level)))
                return Frame(said, "cut", panels, asides + [Say("cut_unseen")] * (axis not in self.data.axes))
            case Stored(i=i):
                return Frame(Say("stored", cell=self.cell_name(node), x=name(i), point=X[i]), "leaf", panels)
            case Levelled():
                said = Say("levelled", j=step.depth, made=step.made, cells=step.cells, fullest=step.fullest)
                return Frame(said, "halves", panels)
            case Built():
                return Frame(Say("built", n=len(X), height=Lit(step.depth + 1)), "done", panels)
            case _:
                assert_never(step)

    def level_with(self, node: KdNode) -> list[int]:
        """The other points of its cell that lie on a node's cut."""
        rows = np.array(node.rows)
        return rows[(self.data.X[rows, node.axis] == self.data.X[node.i, node.axis]) & (rows != node.i)].tolist()

    def cell_name(self, node: KdNode) -> Say:
        if not node.parent:
            return Say("whole_space")
        return Say("left_of" if node is node.parent.left else "right_of", x=self.plane.name(node.parent.i))

    def picture(self, step: Step) -> Plot:
        plane, pictures, node = self.plane, self.pictures, self.current(step)
        cuts = [made for made in self.nodes[: min(step.made, MOST_CUTS)] if made.size > 1]
        in_cell = isinstance(step, Sorted | Cut | Stored)
        marks: list[Mark] = [
            Area("cell", pictures.cell(node).corners() if in_cell else NOTHING, "focus", 0.13, Say("this_cell")),
            Stroke("cuts", apart(map(pictures.cut, cuts)), "model", 1.6 if len(cuts) < 32 else 0.9, name=Say("cuts")),
            Stroke("cut", pictures.cut(node) if isinstance(step, Cut) else NOTHING, "focus", 3),
            plane.rings("nodes", [made.i for made in self.nodes[: step.made] if step.made < 32], "model", size=4),
            plane.rings("median", [node.i] * isinstance(step, Cut | Stored), "focus", size=15),
        ]
        hidden = step.made > MOST_CUTS and self.nodes[MOST_CUTS].size > 1
        return Plot(Say("plane"), self.backdrop, marks, Say("finer_cuts") if hidden else None)

    def tree(self, step: Step) -> Graph:
        """A cell that waits for its node shows the points that it holds."""
        current = self.current(step)
        path = current.path() if isinstance(step, Sorted | Cut | Stored) else []
        shown = unfolded(path or self.nodes[:1], KdNode.children)

        def state(node: KdNode) -> State:
            return "hidden" if node.parent and node.parent.number >= step.made else ""

        def vertex(node: KdNode) -> Vertex:
            made, focus = node.number < step.made, bool(path) and node is current
            lines = self.pictures.lines(node, folded=not shown[node])
            held = [*map(self.plane.name, sorted(node.rows))] if node.size <= 3 else Say("count", count=node.size)
            tone: Role | None = "model" if made else None
            return Vertex(
                node.i, lines if made else ["?", held], "focus" if focus else state(node), tone, room=[*lines, held]
            )

        return self.pictures.graph(shown, map(vertex, shown), lambda node: "focus" if node in path else state(node), "")

    def strip(self, step: Step) -> Matrices:
        """The cell's points as columns: in the table's order at first, then sorted."""
        X, node = self.data.X, self.current(step)
        rows: Sequence[int] = node.rows
        title = Say("sorted_cell", axis=self.pictures.axis(node.axis))
        if not isinstance(step, Sorted | Cut):
            rows, title = ([step.i], Say("lone_point")) if isinstance(step, Stored) else (range(len(X)), Say("data"))
        width = STRIP if self.data.hand_sized else 5
        start = max(len(rows) // 2 - width // 2, 0) if isinstance(step, Sorted | Cut) else 0
        shown = list(rows[start : start + width])
        axes = sorted({*self.data.axes[: 1 + (node.axis in self.data.axes)], node.axis})
        lit = {(axes.index(node.axis), column) for column in range(len(shown))} if isinstance(step, Sorted) else set()
        if isinstance(step, Cut):
            lit = {(row, step.position - start) for row in range(len(axes))}
        names = [*map(self.pictures.axis, axes)], [*map(self.plane.name, shown)]
        note = excerpt(len(shown), len(rows))
        if note and isinstance(step, Sorted | Cut):
            title, note = Say("places", title=title, first=start + 1, last=start + len(shown), n=len(rows)), None
        return Matrices(title, [Block(None, X[shown][:, axes].T, frozenset(lit), frozenset(), *names)], note)

    def question(self, step: Step) -> Question | None:
        node, plane = self.current(step), self.plane
        if isinstance(step, Sorted) and plane.dimension > 1:
            right = [step.axis] if step.variances is None else list(largest(step.variances))
            axes = sorted({*range(min(plane.dimension, 8)), *right})
            ask = Say("ask_axis" if step.variances is None else "ask_widest", cell=self.cell_name(node), j=step.depth)
            return Pick(ask, [Option(self.pictures.axis(axis)) for axis in axes], [*map(axes.index, right)])
        if isinstance(step, Cut):
            start = max(node.size // 2 - 2, 0)
            rows = sorted(node.rows if self.data.hand_sized else node.rows[start : start + 5])
            other = node.rows[step.position + (1 if self.lower else -1)] if node.size % 2 == 0 else None
            slip = Say("slip_upper" if self.lower else "slip_lower")
            options = [Option(plane.name(i), plane.xy[i], slip=slip if i == other else None) for i in rows]
            right = [rows.index(i) for i in (step.i, *self.level_with(node)) if i in rows]
            return Pick(Say("ask_median", axis=self.pictures.axis(step.axis), n=node.size), options, right)
        return None

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Cut | Stored):
            node = self.current(step)
            axis = self.pictures.axis(node.axis) if isinstance(step, Cut) else Say("leaf")
            place = self.data.X[node.i] if self.data.hand_sized and self.plane.dimension <= 2 else None
            return Row([step.depth, node.size, axis, Say("kd_vertex", name=self.plane.name(node.i), place=place)])
        if isinstance(step, Levelled):
            return Row([Say("level_line", j=step.depth, made=step.made)])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Built):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("phase_depth", j=step.depth)

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return (self.cell_name(self.current(step)), self.plane.name(step.i)) if isinstance(step, Cut | Stored) else None

    def finish(self) -> Outcome:
        X, height = self.data.X, self.trace.steps[-1].depth + 1
        order = preorder(self.nodes[0])

        def described(node: KdNode) -> dict[str, Value]:
            left, right = (child and child.i + 1 for child in (node.left, node.right))
            return {"row": node.i + 1, "point": X[node.i], "axis": node.axis + 1, "left": left, "right": right}

        result = {"root": order[0].i + 1, "height": height, "tree": [*map(described, order)]}
        listed = {"preorder": [X[node.i] for node in order]} if len(X) <= 12 and X.shape[1] <= 3 else {}
        return Outcome("done", result, {"root": X[order[0].i], **listed, "height": height})


def preorder(node: KdNode) -> list[KdNode]:
    return [node, *(below for child in node.children() for below in preorder(child))]


def worthwhile(replay: KdBuildReplay) -> bool:
    """Some cell has an even number of points, so that the choice of median matters."""
    return any(node.size % 2 == 0 for node in replay.nodes)


LESSON = Lesson(
    POINTS,
    Settings,
    KdBuildReplay,
    Fresh(lambda random: (untied_points(random, random.randint(6, 9)), {}), worthwhile, 18),
)
