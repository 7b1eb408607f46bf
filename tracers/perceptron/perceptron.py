"""The perceptron lesson."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector, like
from algorithms.perceptron import primal as algorithm
from algorithms.perceptron.primal import Bounded, Inseparable, Mistaken, Separated, Started, Step, Updated
from inputs import drafts
from inputs.errors import InputError, quoted
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from inputs.settings import Amount, names, setting, words
from tracers.kit.frame import Backdrop, Cell, Columns, Frame, Panel, Plot, Row, Table, excerpt, nearby
from tracers.kit.geometry import NOTHING, Box, apart, arrow
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Spoiler, Tex, dot, linear, product, total
from tracers.kit.plane import Plane
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question
from tracers.kit.recording import record


@dataclass(frozen=True)
class Settings:
    eta: Fraction = setting(Amount(0, 1, above=True), "1")
    order: str = setting(words, "first")
    seed: str = setting(words, "1")


class PerceptronReplay(Replay):
    widths = (3, 2)
    header = ((Tex("k"), 0.7), (Say("point"), 1.1), (Tex("w"), 2.3), (Tex("b"), 1), (Tex(r"w \cdot x + b"), 4))

    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.data, self.eta = data, like(data.X, settings.eta)
        self.dictated: list[int] = []
        self.rule = settings.order.lower()
        orders = {"first": algorithm.first, "cyclic": algorithm.cyclic, "random": algorithm.at_random(settings.seed)}
        if self.rule not in orders:
            listed = names("order", settings.order.replace(" ", ","))
            if not set(listed) <= set(data.roles.row_names):
                raise InputError("bad_order", text=quoted(settings.order))
            self.rule, self.dictated = "dictated", [data.roles.row_names.index(name) for name in listed]
        steps = algorithm.perceptron(
            data.X, data.y, self.eta, orders.get(self.rule) or algorithm.dictated(self.dictated)
        )
        self.trace = record(steps, data.hand_sized, len(data.X), Updated, Separated | Bounded | Inseparable)
        self.problem = Say("problem", n=len(data.X), eta=self.eta)
        self.plane = Plane(data, self.places_of_lines() if data.hand_sized else ())
        self.backdrop = self.plane.backdrop()

    def places_of_lines(self) -> list[Vector]:
        """Where each line passes nearest the data, if that is near enough to bring into view."""
        X = self.data.X.astype(float)
        middle, reach = X.mean(axis=0), 1.5 * np.ptp(X, axis=0).max()
        lines = [
            (s.w.astype(float), float(s.b)) for s in self.trace.steps[:100] if isinstance(s, Updated) and s.w.any()
        ]
        offsets = [w * (w @ middle + b) / (w @ w) for w, b in lines]
        return [middle - offset for offset in offsets if np.abs(offset).max() <= reach]

    def frame(self, step: Step) -> Frame:
        X, y, name = self.data.X, self.data.y, self.plane.name
        state = {"w": step.w, "b": step.b, "k": step.k}
        match step:
            case Started():
                return Frame(Say("started", **state), "start", self.panels(step))
            case Mistaken(i=i):
                wrong = np.flatnonzero(step.margins <= 0)
                said = Say(
                    "on_the_line" if step.margins[i] == 0 else "mistaken",
                    x=name(i),
                    i=name(i).subscript,
                    y=Factor(y[i]),
                    products=dot(step.w, X[i]),
                    b=Factor(step.b),
                    margin=Lit(step.margins[i]),
                )
                return Frame(said, "test", self.panels(step, i), self.choice(step, wrong))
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
                effect = Say("now_right" if step.margins[i] > 0 else "still_wrong", margin=step.margins[i])
                return Frame(said, "update", self.panels(step, i), [Say("no_line")] * (not step.w.any()), [effect])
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
            case Inseparable(overlap=overlap):
                sides = [
                    [(i, a) for i, a in zip(overlap.rows, overlap.weights, strict=True) if y[i] == s] for s in (1, -1)
                ]
                positive, negative = (total(Tex(r"@a \, @x", a=a, x=name(i)) for i, a in side) for side in sides)
                shared = self.plane.project(overlap.point)
                spokes = Stroke("other", apart([shared[0], self.plane.xy[i]] for i in overlap.rows), "bad", 1.3, True)
                picture = self.picture(
                    step, None, spokes, Dots("shared", shared, "bad", "star", 16, name=Say("shared"))
                )
                said = Say("inseparable", positive=positive, negative=negative, point=Lit(overlap.point))
                seen = (
                    Say("gave_up", k=step.k) if step.repeats is None else Say("repeats", k=step.k, earlier=step.repeats)
                )
                return Frame(said, "stop", [[picture], [self.margins(step, None, self.shown_rows())]], [seen])
            case _:
                assert_never(step)

    def choice(self, step: Mistaken, wrong: np.ndarray) -> list[Say]:
        """Why this point, where there was a choice."""
        rule = "first" if self.rule == "dictated" and step.k >= len(self.dictated) else self.rule
        if rule == "dictated" and self.dictated[step.k] != step.i:
            return [Say("chose_instead", x=self.plane.name(self.dictated[step.k]))]
        return [Say(f"chose_{rule}", count=len(wrong))] if len(wrong) > 1 else []

    def panels(self, step: Step, focus: int | None = None) -> list[list[Panel]]:
        extra = []
        if isinstance(step, Updated):
            extra = [self.plane.line("other", step.previous_w, step.previous_b, "muted", True, Say("before"))]
        hide, rows = isinstance(step, Updated), self.shown_rows(focus or 0)
        return [[self.picture(step, focus, *extra, hide=hide)], [self.margins(step, focus, rows, hide)]]

    def shown_rows(self, around: int = 0) -> range:
        return nearby(len(self.data.X), around, 30 if self.data.hand_sized else 12)

    def picture(self, step: Step, focus: int | None, *extra: Mark, hide: bool = False) -> Plot:
        plane, box = self.plane, self.plane.box
        line = plane.line("boundary", step.w, step.b, "model", name=Tex(r"w \cdot x + b = 0"))
        normal, ends = plane.cut(step.w, step.b)[0], np.asarray(line.xy)
        pointer = NOTHING
        if len(ends):
            tip = ends.mean(axis=0) + normal / math.hypot(*normal) * min(box.size) / 6
            pointer = arrow(ends.mean(axis=0), tip, box)
        marks: list[Mark] = [
            *plane.sides(step.w, step.b),
            line,
            Stroke("normal", pointer, "model"),
            Dots("w", pointer[1:2], "model", "none", labels=[Say("normal")]),
            plane.rings("focus", [] if focus is None else [focus], "focus", size=16),
        ]
        wrong = [plane.rings("wrong", np.flatnonzero(step.margins <= 0), "bad", Say("wrong"), size=6)]
        return Plot(Say("plane"), self.backdrop, [*marks, *extra, *wrong * (not hide)], spoilers=wrong * hide)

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
        note = Say("tally", wrong=int((margins <= 0).sum()), excerpt=excerpt(len(shown), len(X)))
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
            rows = self.shown_rows(*followed)
            wrong = followed + [i for i in rows if step.margins[i] <= 0 and i not in followed]
            on_line = Say("slip_on_line") if wrong and all(step.margins[i] == 0 for i in wrong) else None
            options = [*(Option(plane.name(i), plane.xy[i]) for i in rows), Option(Say("none"), slip=on_line)]
            columns: Columns = [[self.picture(step, None, hide=True)], [self.margins(step, None, rows, hide=True)]]
            right = [rows.index(i) for i in wrong] or [len(rows)]
            return Pick(Say("ask_mistake", w=step.w, b=step.b), options, right, columns)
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
                return Row([Say("separated_line")], "good")
            case Bounded():
                return Row([Tex(r"k = @k \le (R/\gamma)^2 = @bound", k=step.k, bound=step.novikoff.bound)])
            case Inseparable():
                return Row([Say("inseparable_line")], "bad")
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Mistaken | Updated):
            return Say("phase_update", k=step.k + isinstance(step, Mistaken))
        return Say("phase_start" if isinstance(step, Started) else "phase_end")

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        classes = {"positive": self.data.classes[0], "negative": self.data.classes[1]}
        if isinstance(end, Inseparable):
            return Outcome("no-solution", {"separable": False, "shared_point": end.overlap.point, **classes})
        answer = {"w": end.w, "b": end.b, "updates": end.k}
        bound = {"novikoff": end.novikoff} if isinstance(end, Bounded) else {}
        return Outcome("done", {**answer, "separable": True, "margins": end.margins, **bound, **classes}, answer)


def worthwhile(replay: PerceptronReplay) -> bool:
    """Separable, and some point has to be corrected more than once."""
    points = [step.i for step in replay.trace.all(Updated)]
    return replay.finish().status == "done" and len(points) >= 4 and len(set(points)) < len(points)


LESSON = Lesson(
    LABELLED_POINTS,
    Settings,
    PerceptronReplay,
    Fresh(lambda random: (drafts.labelled_points(random, 4, -2, 4), {}), worthwhile, 15),
)
