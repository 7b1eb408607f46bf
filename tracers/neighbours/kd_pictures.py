"""A kd-tree as cells of the plane and as a graph, for the lessons that build it and search it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from algorithms.arithmetic import Matrix
from algorithms.neighbours.kd_building import KdNode
from inputs.drafts import Rows
from tracers.kit.frame import Edge, Graph, State, Vertex
from tracers.kit.geometry import NOTHING, Box
from tracers.kit.phrases import Say, Value
from tracers.kit.plane import Plane, coordinate

ROOMY = 11  # Points up to which a vertex has room for its coordinates.


class KdPictures:
    def __init__(self, plane: Plane) -> None:
        self.plane, self.data = plane, plane.data
        self.cells: dict[KdNode, Box] = {}

    def axis(self, axis: int) -> str:
        return coordinate(self.data.roles.features[axis].name)

    def cell(self, node: KdNode) -> Box:
        """The root's reaches far beyond the plot, which equal axes may stretch."""
        if node not in self.cells:
            parent = node.parent
            cell = self.cell(parent) if parent else self.plane.box.grown(40 if self.plane.equal else 5)
            if parent and parent.axis in self.data.axes:
                shown = self.data.axes.index(parent.axis)
                edge = (("left", "right"), ("bottom", "top"))[shown][node is parent.left]
                cell = replace(cell, **{edge: self.plane.xy[parent.i, shown]})
            self.cells[node] = cell
        return self.cells[node]

    def cut(self, node: KdNode) -> Matrix:
        """The node's cutting plane inside its cell, where the plot shows its axis."""
        if node.axis not in self.data.axes:
            return NOTHING
        (x, y), cell = self.plane.xy[node.i], self.cell(node)
        upright = node.axis == self.data.axes[0]
        return np.array([[x, cell.bottom], [x, cell.top]] if upright else [[cell.left, y], [cell.right, y]])

    def lines(self, node: KdNode, folded: bool = False) -> list[Value]:
        """What a vertex says: its point, then its cut."""
        place = self.data.X[node.i] if len(self.data.X) <= ROOMY and self.plane.dimension <= 2 else None
        # Shorter words keep a wide tree legible.
        key = "kd_cuts" if len(self.data.X) <= ROOMY else "kd_cuts_short"
        below = Say(key, axis=self.axis(node.axis), value=self.data.X[node.i, node.axis])
        if node.size == 1 or folded:
            below = Say("leaf") if node.size == 1 else Say("kd_folded", count=node.size - 1)
        return [Say("kd_vertex", name=self.plane.name(node.i), place=place), below]

    def graph(
        self,
        shown: Mapping[KdNode, Sequence[KdNode]],
        vertices: Iterable[Vertex],
        branch: Callable[[KdNode], State],
        note: Value,
    ) -> Graph:
        """`branch` gives the state of the edge that leads to a node."""
        vertices, edges = list(vertices), []
        for node, below in shown.items():
            for child in (node.left, node.right) if below else ():
                # An unseen twin keeps an only child on its own side.
                id = child.i if child else len(self.data.X) + node.i
                vertices += [] if child else [Vertex(id, ["", ""], "hidden")]
                edges.append(Edge(node.i, id, None, branch(child) if child else "hidden"))
        vertices.sort(key=lambda vertex: vertex.id)
        return Graph(Say("kd_tree"), vertices, sorted(edges, key=lambda edge: edge.source), note=note)


def untied_points(random: Random, count: int) -> Rows:
    """No coordinate repeats, so no cut depends on a tie."""
    columns = [random.sample(range(1, 11), count) for _ in range(2)]
    return [["x1", "x2"], *map(list, zip(*columns, strict=True))]
