"""Trees and networks as SVG elements, each with a key that it keeps from frame to frame."""

import html
import math
import unicodedata
from functools import lru_cache

from render.layout import Layout, Point, lay_out
from render.palette import colour
from render.typeset import Typesetter, either
from tracers.kit.frame import Edge, Graph, Vertex
from tracers.kit.phrases import Value

LINE, DIAMETER, MARGIN = 15, 62, 8


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """Estimated, since the server may have no fonts."""
    return sum(
        13.2 if unicodedata.east_asian_width(letter) in "WF" else 4 if letter in " .,:il()|/" else 7.4
        for letter in text
    )


class Drawing:
    def __init__(self, graph: Graph, typesetter: Typesetter) -> None:
        self.graph, self.typesetter = graph, typesetter
        # In a tree, a branch's label sits on top of the vertex that it leads to.
        self.branches = {edge.target: edge.label for edge in graph.edges if graph.tree and edge.label is not None}
        self.hidden_under = {edge.target: edge.source for edge in graph.edges if edge.state == "hidden"}
        self.boxes = {vertex.id: self.box(vertex) for vertex in graph.vertices}
        sizes = tuple(
            (id, max(width, self.width(self.branches.get(id))), height + self.headroom(id))
            for id, (width, height) in self.boxes.items()
        )
        self.layout: Layout = lay_out(sizes, tuple((edge.source, edge.target) for edge in graph.edges), graph.tree)

    def view_box(self) -> list[float]:
        width, height = map(round, self.layout.size)
        loop_label = 14 * any(edge.source == edge.target for edge in self.graph.edges)
        return [-MARGIN, -MARGIN, width + 2 * MARGIN + loop_label, height + 2 * MARGIN]

    def elements(self) -> list[str]:
        return [*map(self.edge, self.graph.edges), *map(self.vertex, self.graph.vertices)]

    def width(self, value: Value) -> float:
        return max(text_width(self.typesetter.text(value, decimals)) for decimals in (False, True))

    def headroom(self, id: int) -> float:
        return LINE + 1 if id in self.branches else 0

    def box(self, vertex: Vertex) -> Point:
        if not self.graph.tree:
            return DIAMETER, DIAMETER
        return max(map(self.width, [*vertex.lines, *vertex.room]), default=30) + 14, LINE * (len(vertex.lines) or 1) + 8

    def text(self, value: Value, x: float, y: float, style: str) -> str:
        forms = (html.escape(self.typesetter.text(value, decimals)) for decimals in (False, True))
        return f'<text class="{style}" x="{x:g}" y="{y:g}">{either(next(forms), next(forms), "tspan")}</text>'

    def anchor(self, id: int) -> int:
        """A hidden vertex waits inside its parent, so that subtrees unfold and fold."""
        while id in self.hidden_under:
            id = self.hidden_under[id]
        return id

    def vertex(self, vertex: Vertex) -> str:
        (x, y), (width, height) = self.layout.centres[self.anchor(vertex.id)], self.boxes[vertex.id]
        tone = "" if vertex.role is None else f" toned tone-{colour(vertex.role)}"
        place = f"transform:translate({x}px,{y + self.headroom(vertex.id) / 2}px);--scale:{vertex.scale:.2f}"
        if self.graph.tree:
            body = f'<rect x="{-width / 2:g}" y="{-height / 2:g}" width="{width:g}" height="{height:g}" rx="6"/>'
        else:
            body = f'<circle class="slot" r="{DIAMETER / 2:g}"/><circle r="{DIAMETER / 2:g}"/>'
        for number, line in enumerate(vertex.lines):
            body += self.text(line, 0, LINE * (number - (len(vertex.lines) - 1) / 2), "detail" if number else "name")
        if vertex.id in self.branches:
            body += self.text(self.branches[vertex.id], 0, -(height + LINE) / 2 - 1, "label")
        return f'<g data-key="{vertex.id}" class="vertex {vertex.state}{tone}" style="{place}">{body}</g>'

    def edge(self, edge: Edge) -> str:
        if self.graph.tree:
            (x, y), (to_x, to_y) = self.layout.centres[edge.source], self.layout.centres[edge.target]
            y += (self.boxes[edge.source][1] + self.headroom(edge.source)) / 2
            to_y -= (self.boxes[edge.target][1] + self.headroom(edge.target)) / 2
            body = f'<path d="M{x} {y:g}C{x} {to_y - 4:g} {to_x} {y + 4:g} {to_x} {to_y:g}"/>'
        else:
            body = self.link(self.layout.splines[edge.source, edge.target], edge.label)
        return f'<g data-key="{edge.source}-{edge.target}" class="edge {edge.state}">{body}</g>'

    def link(self, spline: list[Point], label: Value) -> str:
        (x, y), (before_x, before_y) = spline[-1], spline[-2]
        angle = math.degrees(math.atan2(y - before_y, x - before_x))
        curve = "M{} {}C".format(*spline[0]) + " ".join(f"{a} {b}" for a, b in spline[1:])
        body = (
            f'<path d="{curve}"/><polygon points="-1,-4 9,0 -1,4" transform="translate({x} {y}) rotate({angle:.0f})"/>'
        )
        if label is None:
            return body
        before, after = spline[(len(spline) - 1) // 2], spline[len(spline) // 2]
        return body + self.text(label, (before[0] + after[0]) / 2, (before[1] + after[1]) / 2, "label")
