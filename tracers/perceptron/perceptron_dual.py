"""The lesson on the perceptron's dual form."""

from dataclasses import replace
from typing import assert_never

import numpy as np

from algorithms.perceptron.dual import (
    Inseparable,
    Mistaken,
    Multiplied,
    Rebuilt,
    Separated,
    Started,
    Step,
    Tabulated,
    Unfinished,
    Updated,
    dual_perceptron,
    gram,
)
from algorithms.perceptron.steps import State
from inputs import drafts
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from tracers.kit.frame import Block, Cell, Columns, Frame, Matrices, Panel, Plot, Row, Table, excerpt
from tracers.kit.geometry import apart, arrow
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Spoiler, Tex, Value, dot, linear, product, total
from tracers.kit.plane import Plane
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.perceptron.line import EXCERPT, LineReplay, Settings, instructive, margin_cell

SHOWN = 5  # Rows and columns of the Gram matrix that fit on the screen.


class DualReplay(LineReplay):
    widths = (1, 1)
    header = ((Tex("k"), 1.1), (Say("perceptron_point"), 1.1), (Tex(r"\alpha"), 4), (Tex("b"), 1.2))

    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        super().__init__(data, settings)
        data, n = self.data, len(data.X)
        self.worked = n * (n + 1) // 2 if n <= 4 else 3
        steps = dual_perceptron(data.X, data.y, self.eta, self.order, self.worked, settings.updates)
        self.trace = record(steps, data.hand_sized, 2 * n, Updated, Separated | Rebuilt | Inseparable | Unfinished)
        self.problem = Say("problem", n=n, eta=self.eta)
        self.lay_out(self.trace.all(Updated))
        self.tallest = self.trace.last(Started | Updated).alpha.max() or 1
        self.vectors = Plane(data, np.zeros(data.X.shape[1]))
        self.vector_ground = replace(self.vectors.backdrop(), id="vectors", editable=not self.rescaled)

    def frame(self, step: Step) -> Frame:
        X, y, name, n = self.data.X, self.data.y, self.plane.name, len(self.data.X)
        used = np.flatnonzero(step.alpha > 0)
        match step:
            case Started():
                return Frame(Say("started"), "gram", self.panels(step), self.rescaling())
            case Multiplied(i=i, j=j):
                said = Say(
                    "squared" if i == j else "multiplied",
                    a=name(i),
                    b=name(j),
                    entry=self.entry(i, j),
                    mirror=self.entry(j, i),
                    products=dot(X[i], X[j]),
                    value=Lit(step.product),
                )
                return Frame(said, "gram", self.panels(step))
            case Tabulated():
                key = "on_demand" if step.gram is None else "tabulated" if n <= 4 else "likewise"
                return Frame(Say(key, n=n), "start", self.panels(step), [Say("from_zero")])
            case Mistaken(i=i):
                terms = total(map(product, step.alpha[used], y[used], step.products), most=4)
                return self.mistaken(step, terms, self.panels(step, i))
            case Updated(i=i):
                before, after = step.previous_alpha, Lit(step.alpha[i])
                return self.updated(step, self.panels(step, i), eta=self.eta, oldAlpha=before, alpha=after)
            case Separated():
                said = Say("separated", k=step.k, least=step.margins.min())
                return Frame(said, "test", self.panels(step))
            case Rebuilt():
                parts = (Tex(r"@a \times @x", a=product(step.alpha[j], y[j]), x=X[j]) for j in used)
                said = Say(
                    "rebuilt",
                    used=len(used),
                    n=n,
                    terms=total(parts, most=4),
                    w=Lit(step.w),
                    b=step.b,
                    line=linear(step.w, step.b),
                )
                return Frame(said, "stop", self.panels(step), self.unscaling(step))
            case Inseparable():
                return self.inseparable(step, self.tables(step, None))
            case Unfinished():
                return self.unfinished(step, self.tables(step, None))
            case _:
                assert_never(step)

    def entry(self, i: int, j: int) -> Tex:
        a, b = (self.data.roles.row_names[row] for row in (i, j))
        return Tex("G_{@a@b}" if len(a + b) == 2 else "G_{@a,@b}", a=a, b=b)

    def panels(self, step: Step, focus: int | None = None) -> Columns:
        if isinstance(step, Started | Multiplied):
            return [[self.arrows(step)], self.tables(step, None)]
        extra = self.guides(step)
        if isinstance(step, Rebuilt):
            extra = [self.plane.rings("used", np.flatnonzero(step.alpha > 0), "good", Tex(r"\alpha_i > 0"))]
        hide = isinstance(step, Updated)
        return [[self.picture(step, focus, *extra, hide=hide)], self.tables(step, focus, hide)]

    def arrows(self, step: Started | Multiplied) -> Plot:
        """The two points as vectors, and the shadow of one on the other."""
        plane = self.vectors
        marks: list[Mark] = []
        if isinstance(step, Multiplied):
            a, b = plane.xy[[step.i, step.j]]
            marks = [
                Stroke("first", arrow([0, 0], a, plane.box), "focus", 2.5),
                Stroke("second", arrow([0, 0], b, plane.box), "model", 1.8),
            ]
            if plane.dimension <= 2 and a.any() and step.i != step.j:
                foot = a * float(step.product) / (a @ a)
                marks.append(Stroke("shadow", apart([[b, foot, a]]), "muted", 1.2, True, Say("shadow")))
        return Plot(Say("vectors"), self.vector_ground, [*marks, Dots("origin", [[0, 0]], "ink", size=5)])

    def tables(self, step: Step, focus: int | None, hide: bool = False) -> list[Panel]:
        return [self.weights(step, focus, hide), self.matrix(step, focus)]

    def matrix(self, step: Step, focus: int | None) -> Matrices:
        X, n = self.data.X, len(self.data.X)
        # Where it does not all fit: the row in use, and the columns that α gives any weight.
        columns = sorted(np.argsort(-step.alpha, kind="stable")[:SHOWN].tolist())
        rows = columns if focus is None or focus in columns else sorted([*columns[:-1], focus])
        entries = gram(X[rows], X[columns]).astype(object)
        lit = {(r, c) for r, i in enumerate(rows) for c in range(len(columns)) if i == focus}
        dim = set()
        if isinstance(step, Mistaken):
            dim = {(r, c) for r, c in lit if step.alpha[columns[c]] == 0}
        elif isinstance(step, Started | Multiplied):
            last = (step.i, step.j) if isinstance(step, Multiplied) else (-1, -1)
            lit = {last, last[::-1]}
            for place in np.ndindex(entries.shape):
                if tuple(sorted(place)) > last:
                    entries[place] = "·"
        names = [[*map(self.plane.name, side)] for side in (rows, columns)]
        block = Block(None, entries, frozenset(lit - dim), frozenset(dim), *names)
        return Matrices(Say("gram" if n <= SHOWN else "gram_part", n=n), [block])

    def weights(self, step: Step, focus: int | None, hide: bool, around: int | None = None) -> Table:
        X, y, margins = self.data.X, self.data.y, step.margins
        shown: Value = self.shown_rows(focus or around or 0)
        if not self.data.hand_sized and around is None:
            heaviest = np.argsort(-step.alpha, kind="stable")[:EXCERPT].tolist()
            shown = sorted(heaviest if focus is None or focus in heaviest else [*heaviest[:-1], focus])
        rows = [
            Row(
                [
                    self.plane.name(i),
                    X[i] if X.shape[1] <= 2 else "…",
                    self.label(i),
                    Cell(step.alpha[i], role=int(y[i] < 0), bar=float(step.alpha[i] / self.tallest)),
                    None if isinstance(step, Started | Multiplied) else margin_cell(margins[i], hide),
                ],
                "focus" if i == focus else "",
            )
            for i in shown
        ]
        header = ["", Tex("x_i"), Tex("y_i"), Tex(r"\alpha_i"), Say("margin")]
        w = Spoiler(Say("implied", w=step.w)) if step.k else None
        return Table(Say("weights", b=step.b), header, rows, Say("both", a=w, b=excerpt(len(shown), len(X))))

    def question(self, step: Step) -> Question | None:
        X, y, name = self.data.X, self.data.y, self.plane.name
        match step:
            case Multiplied(i=i, j=j):
                ask = Say("ask_product", a=name(i), b=name(j), u=X[i], v=X[j])
                return Fill(ask, [(self.entry(i, j), step.product)], [(Say("slip_signed"), [-step.product])])
            case Mistaken() | Separated() if step.k:
                followed = [step.i] if isinstance(step, Mistaken) else []
                beside: list[Panel] = [self.weights(step, None, True, sum(followed)), self.matrix(step, None)]
                return self.ask_mistake(Say("ask_mistake", b=step.b), step, followed, beside)
            case Updated(i=i):
                alpha, b = step.previous_alpha, step.previous_b
                ask = Say("ask_update", x=name(i), i=name(i).subscript, y=y[i], alpha=alpha, b=b, eta=self.eta)
                slips = [
                    (Say("slip_alpha_sign"), [alpha - self.eta, None]),
                    (Say("slip_no_label"), [step.alpha[i], b + self.eta]),
                    (Say("perceptron_slip_no_eta"), [alpha + 1, None]),
                ]
                return Fill(ask, [(Tex(r"\alpha_{@i}", i=name(i).subscript), step.alpha[i]), (Tex("b"), step.b)], slips)
            case Rebuilt() if self.data.hand_sized and X.shape[1] <= LONGEST_ANSWER:
                return Fill(Say("ask_w"), [(Tex("w"), step.w)], [(Say("slip_no_label"), [step.alpha @ X])])
        return None

    def alphas(self, step: Step) -> Value:
        if len(step.alpha) <= 8:
            return step.alpha
        if isinstance(step, Updated):
            return Tex(r"\alpha_{@i} = @a", i=self.plane.name(step.i).subscript, a=step.alpha[step.i])
        return Say("positive_count", count=int((step.alpha > 0).sum())) if step.k else 0

    def line(self, step: Step) -> Row | None:
        match step:
            case Multiplied() if (step.i, step.j) == (len(self.data.X) - 1,) * 2:
                return Row([Tex("G = @G", G=gram(self.data.X, self.data.X))])
            case Multiplied():
                return Row([Tex("@entry = @value", entry=self.entry(step.i, step.j), value=step.product)])
            case Tabulated() | Updated():
                point = self.plane.name(step.i) if isinstance(step, Updated) else None
                return Row([step.k, point, self.alphas(step), step.b])
            case Separated():
                return Row([Say("perceptron_separated_line")], "good")
            case Rebuilt():
                return Row([Tex(r"w = \textstyle\sum_i \alpha_i y_i x_i = @w", w=step.w)])
            case Inseparable() | Unfinished():
                return self.closing_line(step)
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Mistaken | Updated):
            return self.update_phase(step)
        return Say("phase_gram" if isinstance(step, Started | Multiplied | Tabulated) else "phase_end")

    def solved(self, end: State) -> Outcome:
        assert isinstance(end, Rebuilt)
        answer = {"alpha": end.alpha, "w": end.w, "b": end.b, "updates": end.k, **self.unscaled(end)}
        result = {**answer, "separable": True, "gram": self.trace.last(Tabulated).gram, "margins": end.margins}
        return Outcome("done", result | self.classes, answer | {"alpha": self.alphas(end)})


LESSON = Lesson(
    LABELLED_POINTS,
    Settings,
    DualReplay,
    Fresh(lambda random: (drafts.labelled_points(random, 4, -2, 3), {}), instructive, 26),
)
