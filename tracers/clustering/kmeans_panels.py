"""The k-means lesson's plots and tables."""

from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Vector
from algorithms.clustering.kmeans import (
    Assigned,
    Converged,
    Moved,
    Seeded,
    Started,
)
from inputs.kinds.points import Points
from tracers.clustering.names import centre, group
from tracers.kit.frame import Backdrop, Cell, Panel, Plot, Row, Table, excerpt, nearby
from tracers.kit.geometry import NOTHING, Box, apart, nearest_region
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.plane import Plane
from tracers.kit.recording import Trace

COLOURED_POINTS = 300


class Panels:
    def __init__(self, data: Points, trace: Trace) -> None:
        self.data, self.start, self.moves = data, trace.last(Started).centres, trace.all(Moved)
        self.k, self.plane = len(self.start), Plane(data, self.start)
        self.backdrop = self.plane.backdrop()
        scored = trace.all(Assigned | Moved | Converged)
        self.descent = [(step.round - 0.5 * isinstance(step, Assigned), float(step.sse)) for step in scored]
        self.sse_axes = Backdrop(
            "sse", Box.around([(0, 0), (0, self.descent[0][1] or 1), *self.descent], 0.08), (Say("pass"), "SSE")
        )

    def picture(
        self,
        centres: Matrix,
        moves: int,
        labels: Vector | None,
        focus: list[int] | None = None,
        before: Vector | None = None,
        spokes: int | None = None,
    ) -> Plot:
        plane, sites = self.plane, self.plane.project(centres)
        stops = [self.start, *(step.centres for step in self.moves if step.round < moves), centres]
        trails = apart(plane.project([at[j] for at in stops]) for j in range(self.k)) if moves else NOTHING
        switched: ArrayLike = (
            [] if labels is None or before is None else np.flatnonzero((before >= 0) & (labels != before))
        )
        names = [*map(centre, range(len(sites)))] * self.data.hand_sized  # In a cloud they could not be read.
        every = -(-len(plane.xy) // COLOURED_POINTS)
        marks: list[Mark] = [
            Stroke("trails", trails, "muted", 1.5, name=Say("trail")),
            Stroke(
                "spokes",
                NOTHING if spokes is None else apart([plane.xy[spokes], site] for site in sites),
                "ink",
                1.2,
                True,
            ),
        ]
        for j in range(self.k):  # Even before all centres are drawn, so that these marks lie under them.
            coloured = NOTHING if labels is None else plane.xy[::every][labels[::every] == j]
            marks.append(Dots(f"cluster-{j}", coloured, j, size=plane.dot_size + 2))
        marks += [
            Dots("centres", sites, "model", "centre", 15, names, name=Say("centre")),
            plane.rings("switched", switched, "bad", Say("switched"), size=8),
            plane.rings("focus", focus or [], "focus", size=16),
        ]
        regions = range(len(sites) if plane.dimension <= 2 else 0)
        cells = [Area(f"cell-{j}", nearest_region(plane.box.grown(5), sites, j), j) for j in regions]
        return Plot(
            Say("plane"), self.backdrop, marks, Say("hierarchy_sampled", every=every) if every > 1 else None, cells
        )

    def distances(self, step: Assigned, focus: int | None) -> Table:
        size = len(self.data.X)
        shown = nearby(size, focus or 0, 30 if self.data.hand_sized else 12)

        def cells(i: int) -> list[Value]:
            if focus is not None and i > focus:
                return [None] * (self.k + 1)
            label = int(step.labels[i])
            switched = step.previous_labels is not None and step.previous_labels[i] != label
            values = [Cell(value, "good") if j == label else value for j, value in enumerate(step.squared_distances[i])]
            return [*values, Cell(Say("moved_to", G=group(label)) if switched else group(label), role=label)]

        rows = [Row([self.plane.name(i), *cells(i)], "focus" if i == focus else "") for i in shown]
        header = ["", *map(centre, range(self.k)), Say("cluster")]
        return Table(Say("distances", round=step.round), header, rows, excerpt(len(rows), size))

    def chances(self, step: Seeded) -> Table:
        size = len(self.data.X)
        weights = step.weights if step.weights is not None and step.weights.any() else np.full(size, Fraction(1))
        shown, whole, top = nearby(size, step.chosen[-1], 12), weights.sum(), weights.max()
        rows = [
            Row(
                [
                    self.plane.name(i),
                    None if step.weights is None else step.weights[i],
                    Cell(weights[i] / whole, bar=float(weights[i] / top)),
                ],
                "focus" if i == step.chosen[-1] else "",
            )
            for i in shown
        ]
        return Table(Say("chances"), ["", Tex("D(x)^2"), Say("chance")], rows, excerpt(len(rows), size))

    def centres(self, centres: Matrix, labels: Vector | None, errors: Vector | None = None) -> Table:
        rows = [
            Row(
                [
                    Cell(centre(j), role=j),
                    Cell(at, "wrap"),
                    Cell(None if labels is None else self.members(labels, j), "wrap"),
                    *([] if errors is None else [errors[j]]),
                ]
            )
            for j, at in enumerate(centres)
        ]
        return Table(Say("centres"), ["", Say("centre"), Say("members"), *["SSE"] * (errors is not None)], rows)

    def members(self, labels: Vector, cluster: int) -> Value:
        rows = np.flatnonzero(labels == cluster).tolist()
        return [*map(self.plane.name, rows)] or "–" if self.data.hand_sized else len(rows)

    def summary(self, step: Moved | Converged) -> list[list[Panel]]:
        so_far = [point for point in self.descent if point[0] <= step.round]
        marks: list[Mark] = [Stroke("sse", so_far, "model"), Dots("now", so_far[-1:], "model", size=8)]
        picture = self.picture(step.centres, step.round, step.labels)
        table = self.centres(step.centres, step.labels, step.cluster_sse if isinstance(step, Converged) else None)
        return [[picture], [table, Plot(Say("descent"), self.sse_axes, marks)]]
