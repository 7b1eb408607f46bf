"""The perceptron lesson."""

import math
from typing import assert_never

import numpy as np

from algorithms.perceptron import primal as algorithm
from algorithms.perceptron.primal import Bounded, Inseparable, Mistaken, Separated, Started, Step, Updated
from inputs import drafts
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from tracers.kit.frame import Backdrop, Cell, Frame, Panel, Plot, Row, Table, excerpt
from tracers.kit.geometry import Box
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Dots, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Spoiler, Tex, dot, linear, product
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.perceptron.line import LineReplay, Settings, instructive


class PerceptronReplay(LineReplay):
    widths = (3, 2)
    header = (
        (Tex("k"), 0.7),
        (Say("perceptron_point"), 1.1),
        (Tex("w"), 2.3),
        (Tex("b"), 1),
        (Tex(r"w \cdot x + b"), 4),
    )

    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        super().__init__(data, settings)
        steps = algorithm.perceptron(data.X, data.y, self.eta, self.order)
        self.trace = record(steps, data.hand_sized, len(data.X), Updated, Separated | Bounded | Inseparable)
        self.problem = Say("problem", n=len(data.X), eta=self.eta)
        self.lay_out(self.trace.all(Updated))

    def frame(self, step: Step) -> Frame:
        X, y, name = self.data.X, self.data.y, self.plane.name
        state = {"w": step.w, "b": step.b, "k": step.k}
        match step:
            case Started():
                return Frame(Say("started", **state), "start", self.panels(step))
            case Mistaken(i=i):
                said = Say(
                    "on_the_line" if step.margins[i] == 0 else "mistaken",
                    x=name(i),
                    i=name(i).subscript,
                    y=Factor(y[i]),
                    products=dot(step.w, X[i]),
                    b=Factor(step.b),
                    margin=Lit(step.margins[i]),
                )
                return Frame(said, "test", self.panels(step, i), self.choice(step))
            case Updated(i=i):
                said = Say(
                    "updated",
                    x=name(i),
                    i=name(i).subscript,
                    point=X[i],
                    scale=product(self.eta, y[i]),
                    oldW=step.previous_w,
                    oldB=step.previous_b,
                    w=Lit(step.w),
                    b=Lit(step.b),
                    k=step.k,
                )
                return Frame(said, "update", self.panels(step, i), *self.effect(step))
            case Separated():
                said = Say("separated", least=step.margins.min(), line=linear(step.w, step.b), **state)
                return Frame(said, "stop", self.panels(step))
            case Bounded(novikoff=bound):
                said = Say(
                    "bounded", k=step.k, best=bound.direction, R=bound.R2, gamma=bound.gamma2, bound=Lit(bound.bound)
                )
                widest = self.plane.line(
                    "other", bound.direction[:-1], bound.direction[-1], "good", True, Say("widest")
                )
                return Frame(said, "stop", [[self.picture(step, None, widest)], [self.growth(step)]])
            case Inseparable():
                return self.inseparable(step, [self.margins(step, None, self.shown_rows())])
            case _:
                assert_never(step)

    def panels(self, step: Step, focus: int | None = None) -> list[list[Panel]]:
        extra = [self.before(step)] if isinstance(step, Updated) else []
        hide, rows = isinstance(step, Updated), self.shown_rows(focus or 0)
        return [[self.picture(step, focus, *extra, hide=hide)], [self.margins(step, focus, rows, hide)]]

    def margins(self, step: Step, focus: int | None, shown: range, hide: bool = False) -> Table:
        X, y, margins = self.data.X, self.data.y, step.margins
        rows = [
            Row(
                [
                    self.plane.name(i),
                    X[i] if X.shape[1] <= 3 else "…",
                    Cell(y[i], role=int(y[i] < 0)),
                    Cell(Spoiler(margins[i]) if hide else margins[i], "bad" if margins[i] <= 0 else ""),
                ],
                "focus" if i == focus else "",
            )
            for i in shown
        ]
        note = Say("perceptron_tally", wrong=int((margins <= 0).sum()), excerpt=excerpt(len(shown), len(X)))
        header = ["", Tex("x_i"), Tex("y_i"), Tex(r"y_i(w \cdot x_i + b)")]
        return Table(Say("margins", w=step.w, b=step.b), header, rows, Spoiler(note) if hide else note)

    def growth(self, end: Bounded) -> Plot:
        """The two inequalities of Novikoff's proof, and the run that is caught between them."""
        bound, eta = end.novikoff, float(self.eta)
        lengths = [(s.k, math.hypot(*s.w, s.b)) for s in self.trace.steps if isinstance(s, Started | Updated)]
        k = float(bound.bound) * np.linspace(0, 1, 40) ** 2
        lower, upper = k * eta * math.sqrt(bound.gamma2), eta * np.sqrt(k * float(bound.R2))
        ground = Backdrop(
            "growth",
            Box.around([[0, 0], [k[-1], upper[-1]]], 0.04),
            (Say("updates"), Say("length")),
            [
                Stroke("upper", np.column_stack([k, upper]), "bad", 1.5, name=Tex(r"\sqrt{k}\,\eta R")),
                Stroke("lower", np.column_stack([k, lower]), "good", 1.5, name=Tex(r"k \eta \gamma")),
                Stroke("run", lengths, "model", name=Say("this_run")),
                Dots("meet", [[k[-1], upper[-1]]], "ink", size=7, name=Tex(r"(R/\gamma)^2")),
            ],
        )
        return Plot(Say("growth"), ground, [])

    def question(self, step: Step) -> Question | None:
        X, y, plane = self.data.X, self.data.y, self.plane
        if isinstance(step, Mistaken | Separated) and step.k:
            followed = [step.i] if isinstance(step, Mistaken) else []
            table = self.margins(step, None, self.shown_rows(*followed), hide=True)
            return self.ask_mistake(Say("ask_mistake", w=step.w, b=step.b), step, followed, [table])
        if isinstance(step, Updated) and len(step.w) <= LONGEST_ANSWER:
            w, b, x, sign = step.previous_w, step.previous_b, X[step.i], y[step.i]
            ask = Say("ask_update", x=plane.name(step.i), point=x, y=sign, w=w, b=b, eta=self.eta)
            slips = [
                (Say("slip_no_label"), [w + self.eta * x, None]),
                (Say("slip_no_label"), [step.w, b + self.eta]),
                (Say("slip_no_eta"), [w + sign * x, None]),
            ]
            return Fill(ask, [(Tex("w"), step.w), (Tex("b"), step.b)], slips)
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Started() | Updated():
                point = self.plane.name(step.i) if isinstance(step, Updated) else None
                return Row([step.k, point, step.w, step.b, linear(step.w, step.b)])
            case Separated():
                return Row([Say("perceptron_separated_line")], "good")
            case Bounded():
                return Row([Tex(r"k = @k \le (R/\gamma)^2 = @bound", k=step.k, bound=step.novikoff.bound)])
            case Inseparable():
                return Row([Say("perceptron_inseparable_line")], "bad")
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Mistaken | Updated):
            return Say("perceptron_phase_update", k=step.k + isinstance(step, Mistaken))
        return Say("phase_start" if isinstance(step, Started) else "phase_end")

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Inseparable):
            return self.no_solution(end)
        answer = {"w": end.w, "b": end.b, "updates": end.k}
        bound = {"novikoff": end.novikoff} if isinstance(end, Bounded) else {}
        return Outcome("done", {**answer, "separable": True, "margins": end.margins, **bound, **self.classes}, answer)


def worthwhile(replay: PerceptronReplay) -> bool:
    return instructive(replay, Updated)


LESSON = Lesson(
    LABELLED_POINTS,
    Settings,
    PerceptronReplay,
    Fresh(lambda random: (drafts.labelled_points(random, 4, -2, 4), {}), worthwhile, 15),
)
