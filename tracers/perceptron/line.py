"""What the primal and dual perceptron share: the order of mistakes, the moving line, and inseparable data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from algorithms.arithmetic import like
from algorithms.perceptron import dual, primal
from inputs.errors import InputError, quoted
from inputs.kinds.points import LabelledPoints
from inputs.settings import Amount, names, setting, words
from tracers.kit.frame import Frame, Panel, Plot, nearby
from tracers.kit.geometry import NOTHING, apart, arrow
from tracers.kit.lesson import Outcome, Replay
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value, total
from tracers.kit.plane import Plane
from tracers.kit.questions import Option, Pick

State = primal.State | dual.State
Mistaken = primal.Mistaken | dual.Mistaken
Updated = primal.Updated | dual.Updated
Inseparable = primal.Inseparable | dual.Inseparable


@dataclass(frozen=True)
class Settings:
    eta: Fraction = setting(Amount(0, 1, above=True), "1")
    order: str = setting(words, "first")
    seed: str = setting(words, "1")


class LineReplay(Replay):
    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.data, self.eta = data, like(data.X, settings.eta)
        self.classes = {"positive": data.classes[0], "negative": data.classes[1]}
        self.dictated: list[int] = []
        self.rule = settings.order.lower()
        orders = {"first": primal.first, "cyclic": primal.cyclic, "random": primal.at_random(settings.seed)}
        if self.rule not in orders:
            listed = names("order", settings.order.replace(" ", ","))
            if not set(listed) <= set(data.roles.row_names):
                raise InputError("bad_order", text=quoted(settings.order))
            self.rule, self.dictated = "dictated", [data.roles.row_names.index(name) for name in listed]
        self.order = orders.get(self.rule) or primal.dictated(self.dictated)

    def lay_out(self, updates: Sequence[Updated]) -> None:
        """The plot takes in the place where each line passes nearest the data, unless that is far away."""
        X = self.data.X.astype(float)
        middle, reach = X.mean(axis=0), 1.5 * np.ptp(X, axis=0).max()
        lines = [(s.w.astype(float), float(s.b)) for s in updates[:50] if self.data.hand_sized and s.w.any()]
        offsets = [w * (w @ middle + b) / (w @ w) for w, b in lines]
        self.plane = Plane(self.data, [middle - offset for offset in offsets if np.abs(offset).max() <= reach])
        self.backdrop = self.plane.backdrop()

    def shown_rows(self, around: int = 0) -> range:
        return nearby(len(self.data.X), around, 30 if self.data.hand_sized else 12)

    def choice(self, step: Mistaken) -> list[Say]:
        """Why this point, where there was a choice."""
        rule = "first" if self.rule == "dictated" and step.k >= len(self.dictated) else self.rule
        if rule == "dictated" and self.dictated[step.k] != step.i:
            return [Say("perceptron_chose_instead", x=self.plane.name(self.dictated[step.k]))]
        wrong = int((step.margins <= 0).sum())
        return [Say(f"perceptron_chose_{rule}", count=wrong)] if wrong > 1 else []

    def effect(self, step: Updated) -> tuple[list[Say], list[Say]]:
        """An update's asides, and its spoilers."""
        margin = step.margins[step.i]
        outcome = Say("perceptron_now_right" if margin > 0 else "perceptron_still_wrong", margin=margin)
        return [Say("perceptron_no_line")] * (not step.w.any()), [outcome]

    def before(self, step: Updated) -> Stroke:
        return self.plane.line("other", step.previous_w, step.previous_b, "muted", True, Say("perceptron_before"))

    def picture(self, step: State, focus: int | None, *extra: Mark, hide: bool = False) -> Plot:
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
            Dots("w", pointer[1:2], "model", "none", labels=[Say("perceptron_normal")]),
            plane.rings("focus", [] if focus is None else [focus], "focus", size=16),
        ]
        wrong = [plane.rings("wrong", np.flatnonzero(step.margins <= 0), "bad", Say("perceptron_wrong"), size=6)]
        return Plot(
            Say("perceptron_plane"), self.backdrop, [*marks, *extra, *wrong * (not hide)], spoilers=wrong * hide
        )

    def inseparable(self, step: Inseparable, beside: Sequence[Panel]) -> Frame:
        overlap, y, name = step.overlap, self.data.y, self.plane.name
        sides = [[(i, a) for i, a in zip(overlap.rows, overlap.weights, strict=True) if y[i] == s] for s in (1, -1)]
        positive, negative = (total(Tex(r"@a \, @x", a=a, x=name(i)) for i, a in side) for side in sides)
        shared = self.plane.project(overlap.point)
        spokes = Stroke("other", apart([shared[0], self.plane.xy[i]] for i in overlap.rows), "bad", 1.3, True)
        star = Dots("shared", shared, "bad", "star", 16, name=Say("perceptron_shared"))
        said = Say("perceptron_inseparable", positive=positive, negative=negative, point=Lit(overlap.point))
        seen = Say(
            "perceptron_gave_up" if step.repeats is None else "perceptron_repeats", k=step.k, earlier=step.repeats
        )
        return Frame(said, "stop", [[self.picture(step, None, spokes, star)], beside], [seen])

    def ask_mistake(self, ask: Say, step: State, followed: list[int], beside: Sequence[Panel]) -> Pick:
        """`followed` holds the point that the run takes next, if there is one."""
        rows = self.shown_rows(*followed)
        wrong = followed + [i for i in rows if step.margins[i] <= 0 and i not in followed]
        on_line = Say("perceptron_slip_on_line") if wrong and all(step.margins[i] == 0 for i in wrong) else None
        points = (Option(self.plane.name(i), self.plane.xy[i]) for i in rows)
        options = [*points, Option(Say("perceptron_none"), slip=on_line)]
        right = [rows.index(i) for i in wrong] or [len(rows)]
        return Pick(ask, options, right, [[self.picture(step, None, hide=True)], beside])

    def decision(self, step: State) -> tuple[Value, Value] | None:
        if not isinstance(step, Updated):
            return None
        choice = Say("perceptron_choice", x=self.plane.name(step.i), w=step.w, b=step.b)
        return Say("perceptron_phase_update", k=step.k), choice

    def no_solution(self, end: Inseparable) -> Outcome:
        return Outcome("no-solution", {"separable": False, "shared_point": end.overlap.point, **self.classes})


def instructive(replay: Replay, update: Any) -> bool:
    """Separable, and some point has to be corrected more than once."""
    points = [step.i for step in replay.trace.all(update)]
    return replay.finish().status == "done" and len(points) >= 4 and len(set(points)) < len(points)
