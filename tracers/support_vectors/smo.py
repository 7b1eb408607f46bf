"""The SMO lesson."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.support_vectors import kernels
from algorithms.support_vectors.smo import (
    Bounded,
    Checked,
    Clipped,
    Converged,
    Paired,
    Settled,
    Solving,
    Started,
    State,
    Step,
    Unclipped,
    Updated,
    decision,
    smo,
)
from inputs import drafts
from inputs.errors import InputError, quoted
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from inputs.settings import Amount, Choice, Whole, setting, words
from tracers.kit.frame import Backdrop, Cell, Frame, Panel, Plot, Row, Table, excerpt, nearby
from tracers.kit.geometry import NOTHING, Box, apart, level_curves
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Spoiler, Symbol, Tex, Value, linear, product, total
from tracers.kit.plane import Plane
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import record


@dataclass(frozen=True)
class Settings:
    C: Fraction = setting(Amount(1e-9, 1e9), "1")
    kernel: str = setting(Choice("linear", "polynomial", "gaussian"), "linear")
    degree: int = setting(Whole(1, 6), "2")
    sigma: Fraction = setting(Amount(1e-9, 1e9), "1")
    tolerance: Fraction = setting(Amount(1e-9, 0.5), "1/1000")
    pairs: str = setting(Choice("auto", "book", "steepest"), "auto")
    first: str | None = setting(words)


class SmoReplay(Replay):
    widths = (6, 5)
    header = (("", 0.6), (Say("pair"), 1.2), (Say("new_alphas"), 3.2), (Tex("b"), 1.7), (Tex(r"W(\alpha)"), 1.9))

    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.data, self.settings, self.plane = data, settings, Plane(data)
        self.backdrop = self.plane.backdrop()
        self.kernel = {
            "linear": kernels.linear,
            "polynomial": kernels.polynomial(settings.degree),
            "gaussian": kernels.gaussian(float(settings.sigma)),
        }[settings.kernel]
        X, y = (values.astype(float) if settings.kernel == "gaussian" else values for values in (data.X, data.y))
        if settings.first and settings.first not in data.roles.row_names:
            raise InputError("unknown_row", name="first", text=quoted(settings.first))
        first = data.roles.row_names.index(settings.first) if settings.first else None
        self.by_the_book = settings.pairs == "book" or (settings.pairs == "auto" and data.hand_sized)
        steps = smo(X, y, settings.C, self.kernel, float(settings.tolerance), self.by_the_book, first)
        self.trace = record(steps, data.hand_sized, 3 * len(X), Updated, Settled | Converged)
        self.descent = [
            (s.round, float(s.state.objective)) for s in self.trace.steps if isinstance(s, Started | Updated)
        ]
        self.descent_axes = Backdrop("objective", Box.around(self.descent, 0.08), (Say("round"), "W"))
        self.square = Box(0, 1, 0, 1)
        outline = Stroke("box", self.square.corners()[[0, 1, 2, 3, 0]], "muted", 1.5)
        self.box_axes = Backdrop("box", Box(-0.35, 1.35, -0.32, 1.32), ("", ""), [outline], equal=True)
        self.curves: dict[int, list[Mark]] = {}
        formula = Say(f"kernel_{settings.kernel}", p=settings.degree, sigma=settings.sigma)
        self.problem = Say("problem", n=len(X), C=settings.C, kernel=formula)

    def index(self, row: int) -> str:
        return self.data.roles.row_names[row]

    def frame(self, step: Step) -> Frame:
        state, y, C, name = step.state, self.data.y, self.settings.C, self.plane.name
        match step:
            case Started():
                return Frame(Say("started"), "start", self.panels(step))
            case Checked(i=i):
                kind = "zero" if state.alpha[i] == 0 else "full" if float(state.alpha[i]) == float(C) else "free"
                said = Say(f"violates_{kind}", x=name(i), i=self.index(i))
                sums = Say(
                    "violation",
                    i=self.index(i),
                    x=name(i),
                    yE=product(y[i], state.E[i]),
                    margin=y[i] * state.E[i] + 1,
                    violation=Lit(state.violation[i]),
                )
                asides = [
                    *[Say("free_first")]
                    * (self.by_the_book and kind == "free" and state.violation[i] < state.violation.max()),
                    *[Say("passed_over", count=step.passed_over)] * bool(step.passed_over),
                    *[Say("tie" if i == step.tied[0] else "tie_chosen", points=self.plane.names(step.tied))]
                    * (len(step.tied) > 1),
                ]
                return Frame(said, "first", self.panels(step, i), [*asides, sums])
            case Paired(i=i, j=j):
                key = (
                    "paired_steepest" if not self.by_the_book else "paired" if step.stuck is None else "paired_instead"
                )
                said = Say(
                    key,
                    x=name(j),
                    stuck=name(step.stuck or 0),
                    **self.pair(step),
                    gap=Lit(abs(state.E[i] - state.E[j])),
                )
                tie = [Say("tie", points=self.plane.names(step.tied))] * (len(step.tied) > 1 and step.stuck is None)
                return Frame(said, "second", self.panels(step, i, j), tie)
            case Bounded(move=move):
                said = Say(
                    "bounded_same" if y[move.i] == y[move.j] else "bounded_opposite",
                    **self.pair(step),
                    C=C,
                    L=Lit(move.L),
                    H=Lit(move.H),
                )
                return Frame(said, "bounds", self.panels(step, move.i, move.j))
            case Unclipped(move=move):
                slots = {
                    "Kii": move.K[0],
                    "Kjj": move.K[1],
                    "Kij": Factor(move.K[2]),
                    "eta": move.eta,
                    **self.pair(step),
                }
                slope = y[move.j] * (state.E[move.i] - state.E[move.j])
                said = Say("flat", slope=slope, end=Tex("H" if slope > 0 else "L"), **slots)
                if move.unclipped is not None:
                    said = Say("unclipped", value=Lit(move.unclipped), **slots)
                return Frame(said, "solve", self.panels(step, move.i, move.j))
            case Clipped(move=move):
                wanted = move.unclipped
                key = (
                    "to_end"
                    if wanted is None
                    else "too_high"
                    if wanted > move.H
                    else "too_low"
                    if wanted < move.L
                    else "inside"
                )
                said = Say(key, wanted=wanted, L=move.L, H=move.H, j=self.index(move.j), value=Lit(move.clipped))
                partner = Say(
                    "partner",
                    **self.pair(step),
                    sign=Factor(y[move.i] * y[move.j]),
                    value=move.clipped,
                    first=Lit(move.first),
                )
                return Frame(said, "clip", self.panels(step, move.i, move.j), [partner])
            case Updated(move=move):
                return Frame(self.new_b(step), "update", self.panels(step, move.i, move.j), self.new_error(step))
            case Settled():
                (low, high), (lower, upper) = step.interval, step.limiting
                said = Say("settled", lower=name(lower), upper=name(upper), low=low, high=Factor(high), b=Lit(state.b))
                return Frame(said, "done", self.panels(step, lower, upper))
            case Converged():
                said = Say(
                    "converged",
                    tolerance=float(self.settings.tolerance),
                    support=self.plane.names(step.support),
                    count=len(step.support),
                )
                weights = [(i, state.alpha[i] * y[i]) for i in step.support]
                if self.settings.kernel == "linear":
                    terms = total((Tex(r"@a \times @x", a=Factor(a), x=self.data.X[i]) for i, a in weights), 4)
                    model = Say("linear_model", terms=terms, w=Lit(step.w), line=linear(step.w, state.b))
                else:
                    terms = total((Tex(r"@a \, K(@x, x)", a=Factor(a), x=name(i)) for i, a in weights), 5)
                    model = Say("kernel_model", terms=terms, b=Factor(state.b))
                return Frame(said, "done", self.panels(step), [model])
            case _:
                assert_never(step)

    def pair(self, step: Paired | Solving) -> dict[str, Value]:
        i, j, state = step.move.i, step.move.j, step.state
        return {
            "i": self.index(i),
            "j": self.index(j),
            "xi": self.plane.name(i),
            "xj": self.plane.name(j),
            "ai": state.alpha[i],
            "aj": state.alpha[j],
            "Ei": state.E[i],
            "Ej": Factor(state.E[j]),
            "yj": Factor(self.data.y[j]),
        }

    def new_b(self, step: Updated) -> Say:
        move, old, new, y = step.move, step.before, step.state, self.data.y
        free = [
            row for row in (move.i, move.j) if new.alpha[row] > 0 and float(new.alpha[row]) < float(self.settings.C)
        ]
        di, dj = (y[row] * (new.alpha[row] - old.alpha[row]) for row in (move.i, move.j))
        Kii, Kjj, Kij = move.K
        slots = {
            "i": self.index(move.i),
            "j": self.index(move.j),
            "di": di,
            "dj": dj,
            "old": old.b,
            "b": Lit(new.b),
            "W": new.objective,
        }
        first = Tex("@E - @p - @q", E=Factor(old.E[move.i]), p=product(di, Kii), q=product(dj, Kij))
        second = Tex("@E - @p - @q", E=Factor(old.E[move.j]), p=product(di, Kij), q=product(dj, Kjj))
        if not free:
            return Say("b_mean", first=first, second=second, b1=step.b1, b2=step.b2, **slots)
        return Say("b_free", t=self.index(free[0]), terms=first if free[0] == move.i else second, **slots)

    def new_error(self, step: Updated) -> list[Say]:
        """One other point's error, as an instance of them all."""
        move, old, new, X = step.move, step.before, step.state, self.data.X
        t = next((row for row in range(len(X)) if row not in (move.i, move.j)), move.j)
        K = self.kernel(X[[t]].astype(new.E.dtype), X[[move.i, move.j]].astype(new.E.dtype))[0]
        p, q = (
            product(self.data.y[row] * (new.alpha[row] - old.alpha[row]), k)
            for row, k in zip((move.i, move.j), K, strict=True)
        )
        indices = {"t": self.index(t), "i": self.index(move.i), "j": self.index(move.j)}
        return [Say("errors", old=old.E[t], p=p, q=q, shift=Factor(new.b - old.b), new=new.E[t], **indices)]

    def panels(self, step: Step, *focus: int) -> list[list[Panel]]:
        side = self.box(step) if isinstance(step, Bounded | Unclipped | Clipped) else self.objective(step)
        return [[self.picture(step.state, focus)], [self.table(step, focus), side]]

    def picture(self, state: State, focus: tuple[int, ...]) -> Plot:
        plane = self.plane
        if id(state) not in self.curves:
            self.curves[id(state)] = self.boundary(state)
        marks: list[Mark] = [
            *self.curves[id(state)],
            plane.rings("support", np.flatnonzero(state.alpha > 0), "ink", Say("support"), size=6),
            plane.rings("focus", focus, "focus", size=16),
        ]
        return Plot(Say("plane"), self.backdrop, marks)

    def boundary(self, state: State) -> list[Mark]:
        plane, names = self.plane, (Tex("g = 0"), Tex(r"g = \pm 1"))
        if self.settings.kernel == "linear":
            w = (state.alpha * self.data.y).astype(float) @ self.data.X.astype(float)
            middle, *edges = (np.asarray(plane.line("", w, state.b - level, "model").xy) for level in (0, 1, -1))
            sides: list[Mark] = [*plane.sides(w, state.b)]
        else:
            g = decision(self.data.X, self.data.y, self.kernel, state)
            middle, *edges = level_curves(plane.box.grown(1.5), lambda xy: g(plane.lift(xy)), (0, 1, -1))
            sides = []
        return [
            *sides,
            Stroke("boundary", middle, "model", 2.5, name=names[0]),
            Stroke("margins", apart(edges), "model", 1.2, True, names[1]),
        ]

    def table(self, step: Step, focus: tuple[int, ...]) -> Table:
        state, y = step.state, self.data.y
        shown = list(range(len(y))) if self.data.hand_sized else sorted({*focus, *nearby(len(y), 0, 6)})

        def verdict(i: int) -> Cell:
            broken = state.violation[i] > self.settings.tolerance
            value = state.violation[i] if broken else "✓"
            return Cell(Spoiler(value) if isinstance(step, Started | Updated) else value, "bad" if broken else "good")

        rows = [
            Row(
                [
                    self.plane.name(i),
                    Cell(y[i], role=int(y[i] < 0)),
                    state.alpha[i],
                    state.E[i],
                    y[i] * state.E[i] + 1,
                    verdict(i),
                ],
                "focus" if i in focus else "",
            )
            for i in shown
        ]
        header = ["", Tex("y_i"), Tex(r"\alpha_i"), Tex("E_i"), Tex("y_i g(x_i)"), Say("off_by")]
        return Table(Say("kkt", b=state.b), header, rows, excerpt(len(rows), len(y)))

    def box(self, step: Solving) -> Plot:
        """The pair's square, drawn in units of C, with the line that the equality constraint leaves them."""
        move, C = step.move, float(self.settings.C)
        slope = -float(self.data.y[move.i] * self.data.y[move.j])
        start = np.array([step.state.alpha[move.i], step.state.alpha[move.j]], dtype=float) / C

        def at(second: Value) -> np.ndarray:
            height = np.clip(float(second) / C, -0.3, 1.3)
            return np.array([start[0] + slope * (height - start[1]), height])

        wanted = [] if isinstance(step, Bounded) or move.unclipped is None else [at(move.unclipped)]
        names = [Symbol("α", self.index(move.i)), Symbol("α", self.index(move.j)), "0", "C", "C"]
        marks: list[Mark] = [
            Dots(
                "axes",
                [(0.5, -0.17), (-0.2, 0.5), (-0.12, -0.15), (1, -0.17), (-0.15, 1)],
                "muted",
                "none",
                labels=names,
            ),
            Stroke("line", [at(-C), at(2 * C)], "muted", 1, True),
            Stroke("allowed", [at(move.L), at(move.H)], "good", 4, name=Tex("[L, H]")),
            Dots("wanted", wanted or NOTHING, "bad", "ring", 13, name=Say("wanted")),
            Dots("now", [at(move.clipped) if isinstance(step, Clipped) else start], "focus", size=11, name=Say("now")),
        ]
        return Plot(Say("box"), self.box_axes, marks)

    def objective(self, step: Step) -> Plot:
        done = step.round - isinstance(step, Checked | Paired)
        so_far = [point for point in self.descent if point[0] <= done]
        marks: list[Mark] = [Stroke("path", so_far, "model"), Dots("now", so_far[-1:], "model", size=8)]
        return Plot(Say("objective", W=step.state.objective), self.descent_axes, marks)

    def question(self, step: Step) -> Question | None:
        if isinstance(step, Checked | Paired):
            unsettled = step.passed_over if isinstance(step, Checked) else step.stuck is not None
            if not (self.data.hand_sized and self.by_the_book) or unsettled:
                return None
            options = [Option(self.plane.name(i), xy) for i, xy in enumerate(self.plane.xy)]
            ask = Say("ask_first") if isinstance(step, Checked) else Say("ask_second", x=self.plane.name(step.i))
            return Pick(
                ask, options, list(dict.fromkeys([step.i if isinstance(step, Checked) else step.j, *step.tied]))
            )
        return self.calculation(step) if isinstance(step, Solving) else None

    def calculation(self, step: Solving) -> Fill | None:
        move, slots, C = step.move, self.pair(step), self.settings.C
        ai, aj = slots["ai"], slots["aj"]
        first, second = (Tex(r"\alpha_{@t}^{\mathrm{new}}", t=slots[t]) for t in "ij")
        match step:
            case Bounded():
                same = self.data.y[move.i] == self.data.y[move.j]
                swapped = [max(0, aj - ai), min(C, C + aj - ai)] if same else [max(0, aj + ai - C), min(C, aj + ai)]
                blanks = [(Tex("L"), move.L), (Tex("H"), move.H)]
                return Fill(Say("ask_bounds", C=C, **slots), blanks, [(Say("slip_other_case"), swapped)])
            case Unclipped() if move.unclipped is not None:
                ask = Say("ask_unclipped", Kii=move.K[0], Kjj=move.K[1], Kij=move.K[2], **slots)
                blanks = [(Tex(r"\eta"), move.eta), (Tex(r"\alpha_{@j}^{\mathrm{unc}}", **slots), move.unclipped)]
                slips = [(Say("slip_direction"), [move.eta, 2 * aj - move.unclipped])]
                return Fill(ask, blanks, slips)
            case Clipped():
                missed = (
                    [] if move.unclipped in (None, move.clipped) else [(Say("slip_no_clip"), [move.unclipped, None])]
                )
                wanted = None if move.unclipped is None else Say("was_unclipped", value=move.unclipped)
                ask = Say("ask_clipped", L=move.L, H=move.H, unclipped=wanted, **slots)
                return Fill(ask, [(second, move.clipped), (first, move.first)], missed)
            case Updated():
                ask = Say(
                    "ask_b", Kii=move.K[0], Kjj=move.K[1], Kij=move.K[2], first=move.first, second=move.clipped, **slots
                )
                return Fill(ask, [(Tex("b"), step.state.b)])
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Started():
                return Row([0, None, Tex(r"\alpha = 0"), step.state.b, step.state.objective])
            case Updated(move=move):
                pair = f"{self.index(move.i)}, {self.index(move.j)}"
                return Row([step.round, pair, (move.first, move.clipped), step.state.b, step.state.objective])
            case Settled():
                return Row([Say("settled_line", low=step.interval[0], high=step.interval[1], b=step.state.b)])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Settled | Converged):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("phase_round", round=step.round)

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        state, w = end.state, {"w": end.w} if self.settings.kernel == "linear" else {}
        result = {
            "alpha": state.alpha,
            **w,
            "b": state.b,
            "support_vectors": np.add(end.support, 1),
            "objective": state.objective,
            "margins": self.data.y * state.E + 1,
            "rounds": end.round,
            "positive": self.data.classes[0],
            "negative": self.data.classes[1],
        }
        return Outcome(
            "done", result, {"alpha": state.alpha, **w, "b": state.b, "support": self.plane.names(end.support)}
        )


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return drafts.labelled_points(random, 3, -2, 3), {"C": random.choice(["1/4", "1/2", "1"])}


def worthwhile(replay: SmoReplay) -> bool:
    """Two rounds in small fractions, with a clip."""
    rounds = replay.trace.all(Updated)
    tidy = all(value.denominator <= 30 for step in rounds for value in (*step.state.alpha, step.state.b))
    return len(rounds) == 2 and tidy and any(step.move.unclipped != step.move.clipped for step in rounds)


LESSON = Lesson(LABELLED_POINTS, Settings, SmoReplay, Fresh(draft, worthwhile, 15), most_rows=5_000)
