"""Trees and networks, in the same layout as on the screen."""

from dataclasses import replace

import numpy as np
from matplotlib.patches import Circle, PathPatch, Polygon
from matplotlib.path import Path

from render.figures.canvas import Canvas, Room, tint, width_of
from render.graphs import DIAMETER, Drawing
from render.typeset import Typesetter
from tracers.kit.frame import Edge, Graph, Vertex

FADED = 0.3
SIZE = 11.5


def graph(canvas: Canvas, room: Room, panel: Graph, typesetter: Typesetter) -> None:
    drawing = Drawing(panel, typesetter)
    left, top, width, height = drawing.view_box()
    canvas = canvas.fitted(room, width, height, 1.4)
    canvas = replace(canvas, origin=(canvas.origin[0] - left * canvas.scale, canvas.origin[1] - top * canvas.scale))
    for link in sorted(panel.edges, key=lambda link: (link.label is not None, link.state == "focus")):
        if link.state != "hidden":
            edge(canvas, drawing, link)
    for node in panel.vertices:
        if node.state != "hidden":
            vertex(canvas, drawing, node)


def edge(canvas: Canvas, drawing: Drawing, link: Edge) -> None:
    curve, lit = np.array(drawing.curve(link)), link.state == "focus"
    ink = tint("focus" if lit else "muted", FADED if link.state == "dim" else 1)
    path = Path(curve, [Path.MOVETO, *[Path.CURVE4] * (len(curve) - 1)])
    canvas.add(PathPatch(path, fill=False, edgecolor=ink, linewidth=2.8 if lit else 1.2))
    if drawing.graph.tree:
        return
    end, before = (complex(*point) for point in curve[-2:][::-1])
    arrow = end + np.array([-1 - 4j, 9, -1 + 4j]) * np.exp(1j * np.angle(end - before))
    canvas.add(Polygon(np.column_stack([arrow.real, arrow.imag]), color=ink, linewidth=0))
    if text := drawing.typesetter.text(link.label):
        (x, y), width = drawing.middle(link), width_of(text, 13) + 4
        canvas.box(Room(x - width / 2, y - 8, width, 16), facecolor="white")
        canvas.text(x, y, text, 13, tint("ink"), "center")


def vertex(canvas: Canvas, drawing: Drawing, node: Vertex) -> None:
    (x, y), (width, height) = drawing.centre(node.id), drawing.boxes[node.id]
    strength, marked = FADED if node.state == "dim" else 1, node.state in ("focus", "good", "bad")
    outline = tint(node.state if marked else "muted" if node.role is None else node.role, strength)
    face, line = tint("paper" if node.role is None else node.role, 0.16 * strength), 3 if marked else 1.2
    if drawing.graph.tree:
        room = Room(x - width / 2, y - height / 2, width, height)
        canvas.box(room, 6, facecolor=face, edgecolor=outline, linewidth=line)
    else:
        canvas.add(Circle((x, y), node.scale * DIAMETER / 2, facecolor=face, edgecolor=outline, linewidth=line))
    for value, below, _ in drawing.captions(node):
        canvas.text(x, y + below, drawing.typesetter.text(value), SIZE, tint("ink", strength), "center")
