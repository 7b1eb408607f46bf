"""What the primal and dual perceptron share: the order of mistakes, the moving line, and runs that do not end."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, like
from algorithms.perceptron import orders
from algorithms.perceptron.separability import Prospect, in_given_units, overlap, prospect
from algorithms.perceptron.steps import Inseparable, Mistaken, State, Unfinished, Updated
from algorithms.scaling import scaling
from inputs.errors import InputError, quoted
from inputs.kinds.points import LabelledPoints
from inputs.settings import Amount, Choice, Whole, names, setting, words
from tracers.kit.frame import Cell, Columns, Frame, Panel, Plot, Row, nearby
from tracers.kit.geometry import NOTHING, apart, arrow
from tracers.kit.lesson import Outcome, Replay
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Spoiler, Tex, Value, linear, product, total
from tracers.kit.plane import Plane
from tracers.kit.questions import Option, Pick
from tracers.kit.recording import Stopped

HALF_TABLE = 6  # Rows that leave room for another panel beneath them.
EXCERPT = 5  # Of a large table, with a note that says so.
NAMED_UPDATES = 14  # That fit along the scrubber.


@dataclass(frozen=True)
class Settings:
    eta: Fraction = setting(Amount(0, 1, above=True), "1")
    order: str = setting(words, "first")
    seed: str = setting(words, "1")
    scale: str = setting(Choice("none", "range"), "none")
    updates: int | None = setting(Whole(1, 10**7))


class LineReplay(Replay):
    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.rescaled, self.eta = settings.scale == "range", like(data.X, settings.eta)
        self.least, self.ranges = scaling(data.X, self.rescaled)
        self.data = replace(data, X=(data.X - self.least) / self.ranges) if self.rescaled else data
        self.classes = {"positive": data.classes[0], "negative": data.classes[1]}
        self.dictated: list[int] = []
        self.rule = settings.order.lower()
        named = {"first": orders.first, "cyclic": orders.cyclic, "random": orders.at_random(settings.seed)}
        if self.rule not in named:
            listed = names("order", settings.order.replace(" ", ","))
            if not set(listed) <= set(data.roles.row_names):
                raise InputError("bad_order", text=quoted(settings.order))
            self.rule, self.dictated = "dictated", [data.roles.row_names.index(name) for name in listed]
        self.order = named.get(self.rule) or orders.dictated(self.dictated)

    def lay_out(self, updates: Sequence[Updated]) -> None:
        """The plot takes in the place where each line passes nearest the data, unless that is far away."""
        X = self.data.X.astype(float)
        middle, reach = X.mean(axis=0), 1.5 * np.ptp(X, axis=0).max()
        lines = [(s.w.astype(float), float(s.b)) for s in updates[:50] if self.data.hand_sized and s.w.any()]
        offsets = [w * (w @ middle + b) / (w @ w) for w, b in lines]
        self.plane = Plane(self.data, [middle - offset for offset in offsets if np.abs(offset).max() <= reach])
        self.backdrop = replace(self.plane.backdrop(), editable=not self.rescaled)
        self.updates = updates[-1].k if updates else 0

    def rescaling(self) -> list[Say]:
        return [Say("perceptron_rescaled", least=self.least, ranges=self.ranges)] * self.rescaled

    def unscaled(self, end: State) -> dict[str, Value]:
        """The answer in the table's own units, where the run was in others."""
        w, b = in_given_units(end.w, end.b, self.least, self.ranges)
        return {"unscaled_w": w, "unscaled_b": b} if self.rescaled else {}

    def unscaling(self, end: State) -> list[Say]:
        line = linear(*in_given_units(end.w, end.b, self.least, self.ranges))
        return [Say("perceptron_unscaled", line=line)] * self.rescaled

    def update_phase(self, step: Mistaken | Updated) -> Say:
        if self.updates > NAMED_UPDATES:
            return Say("perceptron_phase_updates")
        return Say("perceptron_phase_update", k=step.k + isinstance(step, Mistaken))

    def shown_rows(self, around: int = 0) -> range:
        return nearby(len(self.data.X), around, 30 if self.data.hand_sized else EXCERPT)

    def label(self, i: int) -> Cell:
        return Cell(self.data.y[i], role=int(self.data.y[i] < 0))

    def mistaken(self, step: Mistaken, terms: Value, panels: Columns) -> Frame:
        """`terms` add up to w·x, in the way of this form."""
        x, margin = self.plane.name(step.i), step.margins[step.i]
        numbers = {"y": Factor(self.data.y[step.i]), "terms": terms, "b": Factor(step.b), "margin": Lit(margin)}
        said = Say("on_the_line" if margin == 0 else "mistaken", x=x, i=x.subscript, **numbers)
        return Frame(said, "test", panels, self.choice(step))

    def updated(self, step: Updated, panels: Columns, **slots: Value) -> Frame:
        x, scale = self.plane.name(step.i), product(self.eta, self.data.y[step.i])
        said = Say("updated", x=x, i=x.subscript, k=step.k, scale=scale, oldB=step.previous_b, b=Lit(step.b), **slots)
        return Frame(said, "update", panels, *self.effect(step))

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
        key = "perceptron_now_right" if margin > 0 else "perceptron_still_wrong"
        outcome = [Say(key, x=self.plane.name(step.i), before=step.previous_margins[step.i], margin=margin)]
        if upset := np.flatnonzero((step.previous_margins > 0) & (step.margins <= 0)).tolist():
            few = Say("perceptron_upset", points=self.plane.names(upset))
            outcome.append(few if len(upset) <= 4 else Say("perceptron_upset_many", count=len(upset)))
        if not step.w.any():
            return [Say("perceptron_no_line")], outcome
        return [Say("perceptron_far_line")] * (not len(self.chord(step))), outcome

    def chord(self, step: State) -> Matrix:
        """Where the line meets the edges of the plot."""
        normal, offset = self.plane.cut(step.w, step.b)
        corners = self.plane.box.corners()
        scores = corners @ normal + offset
        crossed = [j for j in range(4) if (scores[j] > 0) != (scores[j - 1] > 0)]
        return np.array(
            [(corners[j] * scores[j - 1] - corners[j - 1] * scores[j]) / (scores[j - 1] - scores[j]) for j in crossed]
        )

    def shortfall(self, step: Mistaken) -> Stroke:
        """From the point straight to the line, where the plot shows true distances."""
        point, w, path = self.plane.xy[step.i], step.w.astype(float), NOTHING
        if self.plane.dimension == 2 and self.plane.equal and w.any():
            path = np.array([point, point - w * (w @ point + float(step.b)) / (w @ w)])
        return Stroke("shortfall", path, "bad", 1.8, True)

    def guides(self, step: State) -> list[Mark]:
        """How far a mistake is from the line, or where the line was before an update."""
        if isinstance(step, Updated):
            return [self.plane.line("other", step.previous_w, step.previous_b, "muted", True, Say("perceptron_before"))]
        return [self.shortfall(step)] if isinstance(step, Mistaken) else []

    def other_line(self, w: Vector, b: Number, name: Say) -> Stroke:
        return self.plane.line("other", w, b, "good", True, name)

    def sides(self, step: State) -> list[Area]:
        """With w = 0, the whole plane has the class of b."""
        if step.w.any() or not step.b:
            return self.plane.sides(step.w, step.b)
        group = int(step.b < 0)
        return [Area(f"side-{group}", self.plane.box.grown(5).corners(), group)]

    def picture(self, step: State, focus: int | None, *extra: Mark, hide: bool = False) -> Plot:
        plane, box = self.plane, self.plane.box
        line = plane.line("boundary", step.w, step.b, "model", name=Tex(r"w \cdot x + b = 0"))
        pointer, label = NOTHING, NOTHING
        if len(ends := self.chord(step)):
            # Off centre, where the points seldom are. With unequal axes, at what looks like a right angle.
            tail, unit = (3 * ends[0] + ends[1]) / 4, np.full(2, min(box.size)) if plane.equal else box.size
            normal = plane.cut(step.w, step.b)[0] * unit
            shaft = normal / math.hypot(*normal) * unit / 7
            pointer, label = arrow(tail, tail + shaft, box), np.array([tail + 1.3 * shaft])
        marks: list[Mark] = [
            *self.sides(step),
            line,
            Stroke("normal", pointer, "model"),
            Dots("w", label, "model", "none", labels=["w"]),
            plane.rings("focus", [] if focus is None else [focus], "focus", size=16),
        ]
        wrong = [plane.rings("wrong", np.flatnonzero(step.margins <= 0), "bad", Say("perceptron_wrong"), size=6)]
        return Plot(
            Say("perceptron_plane"), self.backdrop, [*marks, *extra, *wrong * (not hide)], spoilers=wrong * hide
        )

    def inseparable(self, step: Inseparable, beside: Sequence[Panel]) -> Frame:
        proof, y, name = step.overlap, self.data.y, self.plane.name
        sides = [[(i, a) for i, a in zip(proof.rows, proof.weights, strict=True) if y[i] == s] for s in (1, -1)]
        positive, negative = (total((Tex(r"@a \, @x", a=a, x=name(i)) for i, a in side), 4) for side in sides)
        shared = self.plane.project(proof.point)
        spokes = Stroke("other", apart([shared[0], self.plane.xy[i]] for i in proof.rows), "bad", 1.3, True)
        star = Dots("shared", shared, "bad", "star", 16, name=Say("perceptron_shared"))
        said = Say("perceptron_inseparable", positive=positive, negative=negative, point=Lit(proof.point))
        seen = Say(
            "perceptron_gave_up" if step.repeats is None else "perceptron_repeats", k=step.k, earlier=step.repeats
        )
        return Frame(said, "test", [[self.picture(step, None, spokes, star)], beside], [seen])

    def unfinished(self, step: Unfinished, beside: Sequence[Panel]) -> Frame:
        line = step.prospect.separator
        shown = [] if line is None else [self.other_line(line[:-1], line[-1], Say("perceptron_separator"))]
        said = Say("perceptron_unfinished", k=step.k)
        return Frame(said, "test", [[self.picture(step, None, *shown)], beside], advice(step.prospect))

    def frame_at(self, index: int) -> Frame:
        """At the time limit too, the learner should hear whether an end exists."""
        frame, X, y = super().frame_at(index), self.data.X, self.data.y
        if isinstance(self.trace.steps[index], Stopped) and not overlap(X, y):
            return replace(frame, asides=advice(prospect(X, y)))
        return frame

    def closing_line(self, step: Inseparable | Unfinished) -> Row:
        key = "perceptron_inseparable_line" if isinstance(step, Inseparable) else "perceptron_unfinished_line"
        return Row([Say(key, k=step.k)], "bad")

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

    @abstractmethod
    def solved(self, end: State) -> Outcome:
        """The outcome of a run that separated the points."""

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Unfinished):
            return Outcome("stopped", {})
        if not isinstance(end, Inseparable):
            return self.solved(end)
        point = end.overlap.point * self.ranges + self.least
        return Outcome("no-solution", {"separable": False, "shared_point": point, **self.classes})


def margin_cell(margin: Number, hide: bool) -> Cell:
    return Cell(Spoiler(margin) if hide else margin, "bad" if margin <= 0 else "")


def advice(ahead: Prospect) -> list[Say]:
    says = [Say("perceptron_would_end" if ahead.bound is None else "perceptron_bound", bound=rough(ahead.bound))]
    return says + [Say("perceptron_blame_units", bound=rough(ahead.rescaled_bound))] * ahead.blames_units


def rough(bound: Number | None) -> float:
    """Rounded up to a whole number of updates, and a float so that a long one is shown as a power of ten."""
    return float(math.ceil(bound or 0))


def instructive(replay: Replay) -> bool:
    """Separable, and some point has to be corrected more than once."""
    points = [step.i for step in replay.trace.all(Updated)]
    return replay.finish().status == "done" and len(points) >= 4 and len(set(points)) < len(points)
