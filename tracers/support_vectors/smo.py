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
    SolvedDirectly,
    Solving,
    Stalled,
    Started,
    Step,
    Unclipped,
    Updated,
    smo,
)
from inputs import drafts
from inputs.errors import InputError, quoted
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from inputs.settings import Amount, Choice, Whole, setting, words
from tracers.kit.frame import Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, linear, product, total
from tracers.kit.plane import Plane
from tracers.kit.questions import Option, Pick, Question
from tracers.kit.recording import record
from tracers.support_vectors.smo_panels import SmoPanels
from tracers.support_vectors.smo_questions import calculation
from tracers.support_vectors.working import kernel_sum, listed, memorised

NAMED_ROUNDS = 4  # On the scrubber.
Closing = Settled | SolvedDirectly | Converged | Stalled


@dataclass(frozen=True)
class Settings:
    C: Fraction = setting(Amount(1e-9, 1e9), "1")
    kernel: str = setting(Choice("linear", "polynomial", "gaussian"), "linear")
    degree: int = setting(Whole(1, 6), "2")
    sigma: Fraction = setting(Amount(1e-9, 1e9), "1")
    tolerance: Fraction = setting(Amount(1e-9, 0.5), "1/1000")
    pairs: str = setting(Choice("auto", "book", "steepest"), "auto")
    first: str | None = setting(words)
    patience: int = setting(Whole(1, 10**6), "3000")


class SmoReplay(Replay):
    widths = (6, 5)
    header = (("", 0.7), (Say("pair"), 1.6), (Say("new_alphas"), 3.2), (Tex("b"), 1.7), (Tex(r"W(\alpha)"), 1.9))

    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.data, self.settings, self.plane = data, settings, Plane(data)
        known: dict[str, kernels.Kernel] = {
            "linear": kernels.linear,
            "polynomial": kernels.Polynomial(settings.degree),
            "gaussian": kernels.Gaussian(settings.sigma),
        }
        self.kernel = known[settings.kernel]
        X, y = (values.astype(float) if settings.kernel == "gaussian" else values for values in (data.X, data.y))
        if settings.first and settings.first not in data.roles.row_names:
            raise InputError("unknown_row", name="first", text=quoted(settings.first))
        first = data.roles.row_names.index(settings.first) if settings.first else None
        self.by_the_book = settings.pairs == "book" or (settings.pairs == "auto" and data.hand_sized)
        steps = smo(
            X, y, settings.C, self.kernel, float(settings.tolerance), self.by_the_book, first, settings.patience
        )
        self.trace = record(steps, data.hand_sized, 3 * len(X), Updated, Closing)
        self.panels = SmoPanels(data, self.plane, self.kernel, settings.C, settings.tolerance, self.trace).columns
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
                    * bool(self.by_the_book and kind == "free" and state.violation[i] < state.violation.max()),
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
                # After the opening, a large run shows only milestones, whose old errors are not on the screen.
                error = self.new_error(step) if self.data.hand_sized or step.round <= 2 else []
                return Frame(self.new_b(step), "update", self.panels(step, move.i, move.j), error)
            case Settled():
                (low, high), (lower, upper) = step.interval, step.limiting
                said = Say("settled", lower=name(lower), upper=name(upper), low=low, high=Factor(high), b=Lit(state.b))
                return Frame(said, "done", self.panels(step, lower, upper))
            case SolvedDirectly(before=old):
                said = Say("too_slow" if step.slow else "too_coarse", rounds=step.round)
                effect = Say(
                    "direct",
                    oldW=old.objective,
                    W=Lit(state.objective),
                    old=old.violation.max(),
                    new=state.violation.max(),
                )
                return Frame(said, "done", self.panels(step), [effect])
            case Stalled():
                return Frame(Say("stalled", tolerance=float(self.settings.tolerance)), "done", self.panels(step))
            case Converged():
                said = Say(
                    "converged",
                    tolerance=float(self.settings.tolerance),
                    support=listed(self.plane, step.support),
                )
                weights = [(i, state.alpha[i] * y[i]) for i in step.support]
                if step.w is not None:
                    terms = total((Tex(r"@a \times @x", a=Factor(a), x=self.data.X[i]) for i, a in weights), 4)
                    model = Say("linear_model", terms=terms, w=Lit(step.w), line=linear(step.w, state.b))
                else:
                    model = Say("kernel_model", terms=kernel_sum(self.plane, weights), b=Factor(state.b))
                return Frame(said, "done", self.panels(step), [*memorised(self.data, self.kernel, step.support), model])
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
        return calculation(step, self.data.y, self.settings.C, self.pair(step)) if isinstance(step, Solving) else None

    def line(self, step: Step) -> Row | None:
        match step:
            case Started():
                return Row([0, None, Tex(r"\alpha = 0"), step.state.b, step.state.objective])
            case Updated(move=move):
                pair = f"{self.index(move.i)}, {self.index(move.j)}"
                return Row([step.round, pair, (move.first, move.clipped), step.state.b, step.state.objective])
            case Settled():
                return Row([Say("settled_line", low=step.interval[0], high=step.interval[1], b=step.state.b)])
            case SolvedDirectly():
                return Row([Say("direct_line", b=step.state.b, W=step.state.objective)])
            case Stalled():
                return Row([Say("stopped_line")], "bad")
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Closing):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("phase_round", round=step.round) if step.round <= NAMED_ROUNDS else Say("phase_later")

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        if not isinstance(step, Updated):
            return None
        move = step.move
        return Say("phase_round", round=step.round), [*self.plane.names((move.i, move.j)), (move.first, move.clipped)]

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Stalled):
            return Outcome("stopped", {})
        state, w = end.state, {"w": end.w} if self.settings.kernel == "linear" else {}
        result = {
            "alpha": state.alpha,
            **w,
            "b": state.b,
            "support_vectors": np.add(end.support, 1),
            "objective": state.objective,
            "margins": self.data.y * state.E + 1,
            "rounds": end.round,
            "finished_directly": bool(self.trace.last(SolvedDirectly)),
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
