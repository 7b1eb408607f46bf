"""The pictures of the naive Bayes lesson."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Number
from algorithms.bayes.naive import Conditional, Fitted, Frequencies, Model, Normalised, Normals, Query, known
from algorithms.trees.tree import Feature
from inputs.kinds.cases import Cases
from tracers.bayes.verdicts import class_cells, share
from tracers.kit.frame import Backdrop, Cell, Plot, Row, State, Table, excerpt, nearby
from tracers.kit.geometry import Box
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value

Place = tuple[int, int, int]  # A feature, a class and a value, in the order of estimation. The prior is feature −1.
NOTHING_YET, EVERYTHING = (-2, 0, 0), (10**6, 0, 0)
FEATURES_SHOWN, CLASSES_SHOWN = 3, 3


class Panels:
    def __init__(self, data: Cases, features: Sequence[Feature], model: Model, x: Query, lam: Number) -> None:
        self.data, self.features, self.model, self.x, self.lam = data, features, model, x, lam
        # The rows of the probability table: a normal density takes one.
        self.entries = [(j, value) for j, feature in enumerate(features) for value in range(len(feature.values or "1"))]
        self.backdrops: dict[int, Backdrop] = {}

    def rows(self, j: int = -1, k: int | None = None, value: int | None = None) -> Table:
        """The data. Rows outside class k fade, and those being counted are lit."""
        data, columns = self.data, nearby(len(self.features), max(j, 0), FEATURES_SHOWN)
        within = np.ones(len(data.y), dtype=bool) if k is None else data.y == k
        if j >= 0 and k is not None:
            within &= known(self.features[j])
        counted = within & (k is not None)
        if value is not None:
            counted &= self.features[j].column == value
        shown = nearby(len(data.y), 0 if data.hand_sized else int(np.argmax(counted)), 30 if data.hand_sized else 15)
        rows = []
        for i in shown:
            cells = [data.roles.features[column].cells[i] for column in columns]
            state: State = "focus" if counted[i] else "" if within[i] else "dim"
            rows.append(Row([data.roles.row_names[i], *cells, *class_cells(data.classes, [int(data.y[i])])], state))
        header = ["", *(self.features[column].name for column in columns), data.roles.label and data.roles.label.name]
        narrowed = Say("some_features", shown=len(columns), size=len(self.features))
        note = Say(
            "bayes_notes",
            first=excerpt(len(shown), len(data.y)),
            second=narrowed if len(columns) < len(self.features) else None,
        )
        return Table(Say("training"), header, rows, note)

    def probabilities(self, upto: Place, lit: Place | None = None, using: int | None = None) -> Table:
        """All that is estimated up to a place. With `using`, only the query's rows, lit for that class."""
        classes = nearby(len(self.data.classes), using or (lit[1] if lit else 0), CLASSES_SHOWN)

        def cell(j: int, k: int, value: int) -> Value:
            state: State = "focus" if (j, k, value) == lit or k == using else ""
            if (j, k, value) > upto:
                return "·"
            if j < 0:
                return share(self.model.prior[k], k, state)
            table = self.model.tables[j]
            if isinstance(table, Frequencies):
                return share(table.P[k, value], k, state)
            if using is not None:
                return Cell(math.exp(table.log_density(self.x[j])[k]), state)
            return Cell((float(f"{table.mean[k]:.4g}"), float(f"{math.sqrt(table.variance[k]):.3g}")), state)

        entries = self.entries
        if using is not None:
            entries = [(j, (self.x[j] or 0) if self.features[j].values else 0) for j in self.used()]
        elif len(entries) > 6:
            j = lit[0] if lit and lit[0] > 0 else 0
            first = entries.index((j, max(lit[2] - 3, 0) if lit and lit[0] >= 0 else 0))
            entries = entries[min(first, len(entries) - 6) :][:6]
        rows = [
            Row([self.entry_name(j, value, using is not None), *(cell(j, k, value) for k in classes)])
            for j, value in [(-1, 0), *entries[:29]]
        ]
        header = ["", *class_cells(self.data.classes, classes)]
        return Table(Say("probabilities" if using is None else "factors"), header, rows)

    def used(self) -> list[int]:
        return [j for j, value in enumerate(self.x) if value is not None]

    def entry_name(self, j: int, value: Number, at_query: bool) -> Value:
        if j < 0:
            return Say("prior_row")
        feature = self.features[j]
        if feature.values:
            return Say("equals", name=feature.name, value=feature.values[value])
        return Say("equals", name=feature.name, value=self.x[j]) if at_query else Say("normal_row", name=feature.name)

    def tally(self, title: Value, names: Sequence[Value], counts: Sequence[int], focus: int | None) -> Table:
        """Counts before and after λ is added, with the totals that become the denominator."""
        shown, lam = nearby(len(counts), focus or 0, 12), self.lam
        total = sum(counts) + len(counts) * lam
        unit = 1 if lam else total  # With nothing to add, the last column shows the frequencies.
        rows = [
            Row(
                [names[i], counts[i], Cell((counts[i] + lam) / unit, bar=float((counts[i] + lam) / total))],
                "focus" if i == focus else "",
            )
            for i in shown
        ]
        header = ["", Say("count"), Say("count_plus", lam=lam) if lam else Say("frequency")]
        return Table(
            title, header, [*rows, Row([Say("sum"), sum(counts), total / unit])], excerpt(len(shown), len(counts))
        )

    def class_tally(self, k: int | None) -> Table:
        names = class_cells(self.data.classes, range(len(self.data.classes)))
        return self.tally(Say("class_tally"), names, self.model.sizes.tolist(), k)

    def value_tally(self, step: Conditional) -> Table:
        feature, table = self.features[step.j], self.model.tables[step.j]
        assert feature.values and isinstance(table, Frequencies)
        title = Say("value_tally", name=feature.name, label=self.data.classes[step.k])
        return self.tally(title, feature.values, table.counts[step.k].tolist(), step.value)

    def curves(self, step: Fitted) -> Plot:
        """The classes' densities so far, over the values that they were fitted to."""
        table, column, x = self.model.tables[step.j], self.features[step.j].column, self.x[step.j]
        assert isinstance(table, Normals)
        spread, rows = np.sqrt(table.variance), known(self.features[step.j])
        column, y = column[rows], self.data.y[rows]
        if step.j not in self.backdrops:
            # A class with no spread is a spike, which may leave the top of the picture.
            peak = 1 / (math.sqrt(math.tau) * max(spread.min(), spread.max() / 8))
            box = Box.around([[column.min(), 0], [column.max(), peak], [column[0] if x is None else x, 0]], 0.1)
            marks = [
                Dots(f"class-{k}", np.column_stack([values, 0 * values]), k, size=7, name=name)
                for k, name in enumerate(self.data.classes)
                for values in [np.unique(column[y == k][:100])]
            ]
            self.backdrops[step.j] = Backdrop(f"normal-{step.j}", box, (" ", Say("density")), marks)
        ground = self.backdrops[step.j]
        box, z = ground.box, np.linspace(-4, 4, 41)

        def curve(k: int) -> np.ndarray:
            heights = np.exp(-(z**2) / 2) / (math.sqrt(math.tau) * spread[k])
            return np.column_stack([table.mean[k] + z * spread[k], np.minimum(heights, 2 * box.top)])

        moving: list[Mark] = [Area("current", curve(step.k), step.k, 0.15)]
        moving += [Stroke(f"curve-{k}", curve(k), k) for k in range(max(step.k - 5, 0), step.k + 1)]
        if x is not None and step.density is not None:
            top = min(step.density, box.top)
            moving += [
                Stroke("query", [[x, 0], [x, top]], "focus", 1.5, True),
                Dots("height", [[x, top]], "focus", "star", 13, name=Tex("x")),
            ]
        return Plot(self.features[step.j].name, ground, moving)

    def beliefs(self, step: Normalised, leader: int) -> Table:
        classes = nearby(len(self.data.classes), leader, CLASSES_SHOWN)
        names = [Say("prior_row"), *(self.entry_name(j, self.x[j], True) for j in self.used())]
        lines = list(zip(names, step.beliefs, strict=True))
        rows = [
            Row([name, *(share(belief[k] if len(classes) < 3 else round(float(belief[k]), 3), k) for k in classes)])
            for name, belief in (lines if len(lines) <= 30 else [*lines[:29], lines[-1]])
            if belief is not None
        ]
        return Table(Say("beliefs"), ["", *class_cells(self.data.classes, classes)], rows, Say("beliefs_note"))
