"""The panels of the lesson on distances and similarities."""

import math

import numpy as np

from algorithms.arithmetic import Matrix, Number, Root
from algorithms.neighbours.distances import SIMILARITIES
from algorithms.neighbours.measures import (
    Angled,
    Centred,
    Compared,
    Covaried,
    Inverted,
    Measured,
    Nearest,
    Shaped,
    Started,
    Step,
    Tabulated,
    Weighed,
)
from inputs.kinds.points import Points
from tracers.kit.frame import Block, Cell, Columns, Matrices, Panel, Plot, Row, Table, excerpt
from tracers.kit.geometry import NOTHING, apart, arrow
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.plane import Plane
from tracers.kit.recording import Trace
from tracers.neighbours import distance_pictures as pictures
from tracers.neighbours.lp import ball

Pair = Measured | Weighed | Angled


def value_of(step: Pair) -> Number | None:
    if isinstance(step, Measured):
        return step.length.distance
    if isinstance(step, Weighed):
        return step.distance
    return float(step.similarity) if isinstance(step.similarity, Root) else step.similarity  # Surds are hard to rank.


def inverse_symbol(step: Inverted) -> Tex:
    return Tex("S^{-1}" if step.rank == len(step.inverse) else "S^{-}")


class DistancePanels:
    def __init__(self, data: Points, i: int, metric: str, trace: Trace) -> None:
        self.data, self.i, self.metric, self.trace = data, i, metric, trace
        self.similar, self.inverted = metric in SIMILARITIES, trace.last(Inverted)
        self.told = list(dict.fromkeys(step.j for step in trace.all(Pair)))
        self.plane = Plane(data)
        # The plot takes in the origin for angles, and otherwise the nearest point's ball; of two, both.
        reached = trace.all(Nearest | Pair if len(self.told) <= 2 else Nearest)
        outlines = [np.zeros((1, 2))] if self.similar else [*map(self.outline, reached)]
        self.plane = Plane(data, self.plane.lift(np.vstack(outlines)))
        self.backdrop, self.profiles = self.plane.backdrop(), None
        if metric == "correlation" or (metric == "cosine" and self.plane.dimension > 2):
            rows = [i, *self.told, *(() if data.hand_sized else self.listed(trace.last(Nearest)))]
            self.profiles = pictures.Profiles(data.X, rows, [*map(self.plane.name, rows)])

    def symbol(self, p: Number | None) -> Tex:
        return Tex("L_{@p}", p=p) if p else Tex({"cosine": "s", "correlation": "r"}.get(self.metric, "d"))

    def of(self, step: Step) -> Columns:
        beside: list[Panel]
        if isinstance(step, Tabulated | Compared):
            beside = [self.matrix(step) if isinstance(step, Tabulated) else self.comparison(step)]
        elif self.similar:
            j = self.other(step)
            pair = next((pair for pair in self.trace.all(Angled) if pair.j == j), None)
            beside = [self.table(step), pictures.angle(pair, [self.plane.name(self.i), self.plane.name(j or 0)])]
        elif self.inverted:
            beside = [self.table(step), self.covariance(step)]
        else:
            beside = [self.table(step), pictures.unit_balls(getattr(step, "p", None) or self.trace.steps[1].p)]
        return [[self.picture(step)], beside]

    def other(self, step: Step) -> int | None:
        if isinstance(step, Tabulated | Compared):
            step = self.trace.last(Nearest)
        return step.j if isinstance(step, Pair) else step.rows[0] if isinstance(step, Nearest) and step.rows else None

    def outline(self, step: Step) -> Matrix:
        """Everything that is as far from the first point as the second is."""
        if isinstance(step, Tabulated | Compared):
            step = self.trace.last(Nearest)
        if not isinstance(step, Measured | Weighed | Nearest):
            return NOTHING
        radius = float(step.values[step.rows[0]] if isinstance(step, Nearest) else value_of(step) or 0)
        if self.inverted:
            return pictures.ellipse(self.plane, self.data.X[self.i], self.inverted.covariance, radius)
        return ball(self.plane.xy[self.i], radius, getattr(step, "p", None))

    def picture(self, step: Step) -> Plot:
        plane, j = self.plane, self.other(step)
        if self.profiles:
            return self.profiles.plot(self.i, j)
        here, there = plane.xy[self.i], plane.xy[self.i if j is None else j]
        marks: list[Mark] = [
            plane.rings("from", [self.i], "model"),
            plane.rings("to", [] if j is None else [j], "focus"),
        ]
        if self.similar:
            marks.append(Stroke("first", arrow([0, 0], here, plane.box), "model", 2))
            marks.append(Stroke("second", NOTHING if j is None else arrow([0, 0], there, plane.box), "focus", 2))
            return Plot(Say("vectors"), self.backdrop, marks)
        path = [here, [there[0], here[1]], there] if isinstance(step, Measured) else [here, there]
        marks.append(Stroke("gaps", path, "focus", 2, True))
        marks.append(Stroke("ball", self.outline(step), "model", 1.8, name=Say("just_as_far")))
        if self.inverted and not isinstance(step, Started):
            mean = plane.project(plane.mean)
            marks.append(Dots("mean", mean, "ink", "centre", 11, name=Say("mean")))
            if isinstance(step, Centred | Covaried):
                marks.append(Stroke("spread", apart([mean[0], xy] for xy in plane.xy[:60]), "muted", 1, True))
            else:
                spread = pictures.ellipse(plane, plane.mean, self.inverted.covariance, 1)
                marks.append(Stroke("spread", spread, "muted", 1.3, True, Say("ellipse")))
        return Plot(Say("plane"), self.backdrop, marks)

    def listed(self, step: Step) -> list[int]:
        """The rows of the table: of a large one, those worked out and then the nearest few."""
        if self.data.hand_sized or not isinstance(step, Nearest):
            return self.told
        order = np.argsort(-step.values if self.similar else step.values, kind="stable")[:6].tolist()
        return sorted({*step.rows[:1], *order} - {self.i})

    def table(self, step: Step, marked: bool = True) -> Table:
        X, name, steps = self.data.X, self.plane.name, self.trace.steps
        place = next(place for place, seen in enumerate(steps) if seen is step)
        p = getattr(step, "p", None)
        known = {s.j: value_of(s) for s in steps[: place + 1] if isinstance(s, Pair) and getattr(s, "p", None) == p}
        rows, shown = [], self.listed(step)
        if isinstance(step, Nearest):
            known = {j: None if math.isnan(step.values[j]) else step.values[j] for j in shown} | known
        for j in shown:
            value = None if j not in known else Say("undefined") if known[j] is None else known[j]
            best = marked and isinstance(step, Nearest) and j in step.rows
            cells = [name(j), X[j] if X.shape[1] <= 4 else None, Cell(value, "good" if best else "")]
            rows.append(Row(cells, "focus" if marked and j == self.other(step) else ""))
        title = Say("table", x=name(self.i), point=X[self.i] if X.shape[1] <= 4 else "…")
        symbol = self.symbol(getattr(steps[1] if isinstance(step, Started) else step, "p", None))
        return Table(
            title, ["", Say("coordinates") if X.shape[1] <= 4 else "", symbol], rows, excerpt(len(shown), len(X) - 1)
        )

    def covariance(self, step: Step) -> Matrices:
        inverted, size = self.inverted, len(self.inverted.covariance)
        if filling := isinstance(step, Started | Shaped | Centred | Covaried):
            last = (step.a, step.b) if isinstance(step, Covaried) else (-1, -1)
            entries = inverted.covariance[:4, :4].astype(object)
            for place in np.ndindex(entries.shape):
                entries[place] = "·" if tuple(sorted(place)) > last else entries[place]
            blocks = [Block(Tex("S"), entries, frozenset({last, last[::-1]}))]
        else:
            inverse = Block(inverse_symbol(inverted), inverted.inverse[:4, :4])
            blocks = [*[Block(Tex("S"), inverted.covariance)] * (size <= 2), inverse]
        title = Say("inverse_matrix" if size > 2 and not filling else "covariance_matrix")
        return Matrices(title, blocks, excerpt(min(size, 4), size))

    def matrix(self, step: Tabulated) -> Matrices:
        rows = sorted([self.i, *self.told[:4]])
        entries = [["–" if math.isnan(value) else value for value in row] for row in step.matrix[np.ix_(rows, rows)]]
        names: list[Value] = [*map(self.plane.name, rows)]
        lit = frozenset((rows.index(self.i), column) for column in range(len(rows)))
        block = Block(None, entries, lit, frozenset(), names, names)
        return Matrices(
            Say("all_pairs", measure=self.symbol(self.trace.last(Nearest).p)),
            [block],
            excerpt(len(rows), len(step.matrix)),
        )

    def comparison(self, step: Compared) -> Table:
        rows = [
            Row(
                [Say(metric), Cell(self.plane.names(found.rows[:4]), "wrap"), found.values[found.rows[0]]]
                if found.rows
                else [Say(metric), "–", Say("undefined")],
                "focus" if metric == self.metric else "",
            )
            for metric, found in step.nearest.items()
        ]
        return Table(Say("comparison", x=self.plane.name(self.i)), [Say("measure"), Say("closest"), Say("value")], rows)
