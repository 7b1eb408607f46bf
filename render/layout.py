"""Where a graph's vertices and edges go. Graphviz sees only ids and sizes, never the learner's text."""

import threading
from dataclasses import dataclass
from functools import lru_cache

Point = tuple[float, float]
ENGINE = threading.Lock()  # Graphviz keeps global state.
POINTS_PER_INCH = 72


@dataclass(frozen=True)
class Layout:
    size: Point
    centres: dict[int, Point]
    splines: dict[tuple[int, int], list[Point]]


@lru_cache(maxsize=256)
def lay_out(sizes: tuple[tuple[int, float, float], ...], edges: tuple[tuple[int, int], ...], tree: bool) -> Layout:
    """Equal arguments give an equal layout, which is what keeps nodes in place from step to step."""
    import pygraphviz

    if tree:
        head = "ordering=out; nodesep=0.1; ranksep=0.25; splines=false; node[shape=box]; edge[arrowhead=none];"
    else:
        head = "mindist=0.9; oneblock=true; splines=true; node[shape=circle]; edge[arrowsize=0.9];"
    nodes = "".join(
        f'{id}[width={width / POINTS_PER_INCH:.3f},height={height / POINTS_PER_INCH:.3f},fixedsize=true,label=""];'
        for id, width, height in sizes
    )
    source = f"digraph{{{head}{nodes}{''.join(f'{a}->{b};' for a, b in edges)}}}"
    with ENGINE:
        graph = pygraphviz.AGraph(string=source)
        plain = graph.draw(format="plain", prog="dot" if tree else "circo").decode()
        graph.close()
    records = [line.split() for line in plain.splitlines()]
    width, height = (float(value) * POINTS_PER_INCH for value in records[0][2:4])

    def point(x: str, y: str) -> Point:
        return round(float(x) * POINTS_PER_INCH, 1), round(height - float(y) * POINTS_PER_INCH, 1)

    centres = {int(fields[1]): point(*fields[2:4]) for fields in records if fields[0] == "node"}
    splines = {
        (int(fields[1]), int(fields[2])): [point(*fields[4 + 2 * k : 6 + 2 * k]) for k in range(int(fields[3]))]
        for fields in records
        if fields[0] == "edge"
    }
    return Layout((width, height), centres, splines)
