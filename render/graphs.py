"""Trees and networks as SVG elements, each with a key that it keeps from frame to frame."""

import html
import math

from render.layout import Layout, Point, lay_out
from render.palette import colour
from render.sizes import text_width
from render.typeset import Typesetter, either
from tracers.kit.frame import Edge, Graph, Vertex
from tracers.kit.phrases import Value

LINE, DIAMETER, MARGIN, LOOP_LABEL_DROP = 15, 62, 8, 39


def bowed(spline: list[Point]) -> list[Point]:
    """Moved to its own right, so that the link back does not lie on it."""
    (x0, y0), (x1, y1) = spline[0], spline[-1]
    length = math.hypot(x1 - x0, y1 - y0) or 1
    shifts = [7, *[15] * (len(spline) - 2), 8]
    return [
        (round(x - shift * (y1 - y0) / length, 1), round(y + shift * (x1 - x0) / length, 1))
        for (x, y), shift in zip(spline, shifts, strict=True)
    ]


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
        loop_label = 22 * any(edge.source == edge.target for edge in self.graph.edges)
        return [-MARGIN, -MARGIN, width + 2 * MARGIN + loop_label, height + 2 * MARGIN + loop_label // 2]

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

    def centre(self, id: int) -> Point:
        x, y = self.layout.centres[self.anchor(id)]
        return x, y + self.headroom(id) / 2

    def captions(self, vertex: Vertex) -> list[tuple[Value, float, str]]:
        """Its lines of text, each with how far below the centre it is, and its style."""
        middle, top = (len(vertex.lines) - 1) / 2, -(self.boxes[vertex.id][1] + LINE) / 2 - 1
        lines = [(line, LINE * (n - middle), "detail" if n else "name") for n, line in enumerate(vertex.lines)]
        return [*lines, (self.branches[vertex.id], top, "label")] if vertex.id in self.branches else lines

    def curve(self, edge: Edge) -> list[Point]:
        """A start, then the control points of cubic Bézier segments."""
        if not self.graph.tree:
            spline = self.layout.splines[edge.source, edge.target]
            mutual = edge.source != edge.target and (edge.target, edge.source) in self.layout.splines
            return bowed(spline) if mutual else spline
        (x, y), (to_x, to_y) = self.layout.centres[edge.source], self.layout.centres[edge.target]
        y += (self.boxes[edge.source][1] + self.headroom(edge.source)) / 2
        to_y -= (self.boxes[edge.target][1] + self.headroom(edge.target)) / 2
        return [(x, y), (x, to_y - 4), (to_x, y + 4), (to_x, to_y)]

    def middle(self, edge: Edge) -> Point:
        curve = self.curve(edge)
        before, after = curve[(len(curve) - 1) // 2], curve[len(curve) // 2]
        loop = edge.source == edge.target  # Its label goes underneath, since a long one has no room beside it.
        return (before[0] + after[0]) / 2 - 8 * loop, (before[1] + after[1]) / 2 + LOOP_LABEL_DROP * loop

    def vertex(self, vertex: Vertex) -> str:
        (x, y), (width, height) = self.centre(vertex.id), self.boxes[vertex.id]
        tone = "" if vertex.role is None else f" toned tone-{colour(vertex.role)}"
        place = f"transform:translate({x:g}px,{y:g}px);--scale:{vertex.scale:.2f}"
        if self.graph.tree:
            body = f'<rect x="{-width / 2:g}" y="{-height / 2:g}" width="{width:g}" height="{height:g}" rx="6"/>'
        else:
            body = f'<circle class="slot" r="{DIAMETER / 2:g}"/><circle r="{DIAMETER / 2:g}"/>'
        body += "".join(self.text(value, 0, below, style) for value, below, style in self.captions(vertex))
        return f'<g data-key="{vertex.id}" class="vertex {vertex.state}{tone}" style="{place}">{body}</g>'

    def edge(self, edge: Edge) -> str:
        curve = self.curve(edge)
        start, *rest = (f"{x:g} {y:g}" for x, y in curve)
        body = f'<path d="M{start}C{" ".join(rest)}"/>'
        if not self.graph.tree:
            (x, y), (before_x, before_y) = curve[-1], curve[-2]
            angle = math.degrees(math.atan2(y - before_y, x - before_x))
            body += f'<polygon points="-1,-4 9,0 -1,4" transform="translate({x} {y}) rotate({angle:.0f})"/>'
            body += "" if edge.label is None else self.text(edge.label, *self.middle(edge), "label")
        return f'<g data-key="{edge.source}-{edge.target}" class="edge {edge.state}">{body}</g>'
