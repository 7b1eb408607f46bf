"""The soft-margin lesson."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.support_vectors.lagrange import Balanced, Shared, Solution
from algorithms.support_vectors.soft_margin import (
    Bracketed,
    Classified,
    Concluded,
    Fit,
    Priced,
    Slackened,
    Sorted,
    Step,
    Varied,
    soft_margin,
)
from inputs import drafts
from inputs.errors import InputError
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from inputs.settings import Amount, setting, vector
from tracers.kit.frame import Backdrop, Cell, Columns, Frame, Plot, Row, Table
from tracers.kit.geometry import Box, apart
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, dot, linear
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import in_time
from tracers.support_vectors.margins import MarginReplay
from tracers.support_vectors.pictures import band
from tracers.support_vectors.working import listed

PENALTY = Amount(1e-9, 1e9)
MOST_OTHERS, MOST_SEGMENTS = 8, 150
KINDS = ("outside", "on_margin", "inside", "on_line", "wrong")


@dataclass(frozen=True)
class Settings:
    C: Fraction = setting(PENALTY, "1")
    others: tuple[Fraction, ...] | None = setting(vector)


class SoftMarginReplay(MarginReplay):
    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.C = C = settings.C
        others = settings.others or (C / 10, 10 * C, 100 * C)
        if settings.others and len([PENALTY("others", str(value)) for value in others]) > MOST_OTHERS:
            raise InputError("svm_many_penalties", most=MOST_OTHERS)
        super().__init__(data, soft_margin(data.X, data.y, C, [c for c in dict.fromkeys(others) if c != C], in_time))
        self.problem = Say("problem", n=len(data.X), C=C)
        self.solution = self.trace.last(Priced).solution
        classified = self.trace.last(Classified)
        self.kinds = {i: kind for kind in KINDS for i in getattr(classified, kind)}

    def opening(self) -> list[Mark]:
        best = self.solution
        if not best.w.any():
            return []
        wider = Solution(best.alpha, best.w * 2 / 3, best.b * 2 / 3, best.margins * 2 / 3)
        return [*band(self.plane, wider.w, wider.b), self.segments(wider)]

    def frame(self, step: Step) -> Frame:
        if isinstance(step, Shared):
            return self.shared_frame(step)
        X, y, name, found = self.data.X, self.data.y, self.plane.name, self.solution
        match step:
            case Sorted():
                lists = {kind: listed(self.plane, getattr(step, kind)) for kind in ("zero", "free", "full")}
                free = set(step.free)
                columns = [self.coordinates(), (Tex(r"\alpha_i"), lambda i: "?" if i in free else found.alpha[i])]
                table = self.table(Say("svm_multipliers"), columns, step.free, step.full)
                picture = self.picture(None, step.free, self.plane.rings("full", step.full, "bad", Tex(r"\alpha = C")))
                return Frame(Say("sorted", **lists), "solve", [[picture], [table]])
            case Bracketed():
                (lower, upper), (low, high) = step.limiting, step.interval
                said = Say("bracketed", lower=name(lower), upper=name(upper), low=low, high=Factor(high), b=Lit(step.b))
                return Frame(said, "b", [[self.picture(found, step.limiting)], [self.multipliers(step.limiting)]])
            case Slackened(i=i):
                slots = {"y": Factor(y[i]), "products": dot(found.w, X[i]), "b": Factor(found.b), "x": name(i)}
                key = "slackened" if step.slack else "no_slack"
                said = Say(key, xi=self.symbol("xi", i), margin=Factor(step.margin), slack=Lit(step.slack), **slots)
                picture = self.picture(found, [i], self.segments(found, i + 1))
                return Frame(said, "slack", [[picture], [self.slacks(i)]])
            case Classified():
                counts = {kind.replace("_", ""): len(getattr(step, kind)) for kind in KINDS}
                return Frame(Say("classified", **counts), "slack", [[self.fitted(found)], [self.slacks()]])
            case Priced():
                slots = {"total": found.alpha.sum(), "penalty": 1 / (2 * step.C), "line": linear(step.w, step.b)}
                said = Say("priced", **self.costs(step), **slots)
                return Frame(said, "slack", [[self.fitted(found)], [self.losses()]])
            case Varied():
                same = np.allclose(step.w.astype(float), found.w.astype(float), 1e-7, 0)
                key = "same" if same else "cheaper" if step.C < self.C else "dearer"
                hard = [Say("hard")] * (not step.total_slack) + [Say("svm_no_line")] * (not step.w.any())
                said = Say("varied", effect=Say(key, C=self.C), w=step.w, b=step.b, **self.costs(step))
                return Frame(said, "vary", [[self.fitted(step.solution, step.C)], [self.sweep(step)]], hard)
            case Concluded():
                said = Say("concluded", C=step.C, line=Lit(linear(step.w, step.b)))
                return Frame(said, "vary", [[self.fitted(found, step.C)], [self.sweep(step)]])
            case _:
                assert_never(step)

    def costs(self, fit: Fit) -> dict[str, Value]:
        return {"C": fit.C, "norm": fit.w @ fit.w, "slack": fit.total_slack, "objective": Lit(fit.objective)}

    def segments(self, solution: Solution, before: int | None = None) -> Stroke:
        """From each point that falls short, straight to its own margin."""
        rows = np.flatnonzero(solution.slack[:before] > 0) if solution.w.any() else np.arange(0)
        rows, w = rows[:: len(rows) // MOST_SEGMENTS + 1], solution.w.astype(float)
        moves = np.outer((solution.slack * self.data.y)[rows].astype(float), w / (w @ w or 1))
        starts = self.plane.xy[rows]
        ends = starts + self.plane.project(moves)
        return Stroke("slack", apart(zip(starts, ends, strict=True)), "bad", 2, name=Tex(r"\xi / \|w\|"))

    def fitted(self, solution: Solution, C: Value = None) -> Plot:
        plot = self.picture(solution, (), self.segments(solution), self.supporters(solution))
        return plot if C is None else Plot(Tex("C = @C", C=C), plot.backdrop, plot.marks)

    def slacks(self, upto: int | None = None) -> Table:
        found, slack = self.solution, self.solution.slack
        known = len(slack) if upto is None else upto + 1
        columns = [
            (Tex(r"\alpha_i"), found.alpha.__getitem__),
            (Tex("y_i g"), lambda i: found.margins[i] if i < known else None),
            (Tex(r"\xi_i"), lambda i: Cell(slack[i], "bad" if slack[i] else "") if i < known else None),
            *[("", lambda i: Say(f"kind_{self.kinds[i]}"))] * (upto is None),
        ]
        samples = [*{kind: i for i, kind in self.kinds.items()}.values(), *found.support]
        return self.table(Say("slacks"), columns, [] if upto is None else [upto], samples)

    def losses(self) -> Plot:
        margins, slack = self.solution.margins.astype(float), self.solution.slack.astype(float)
        low, high = min(margins.min(), -1) - 0.3, min(max(margins.max(), 2), 6) + 0.3
        shown = np.arange(0, len(margins), len(margins) // 300 + 1)
        labels = [self.plane.name(i) if slack[i] else "" for i in shown.tolist()] if self.data.hand_sized else ()
        marks: list[Mark] = [
            Stroke("zero-one", [(low, 1), (0, 1), (0, 0), (high, 0)], "ink", 1.5, name=Say("zero_one")),
            Stroke("perceptron", [(low, -low), (0, 0), (high, 0)], "good", 1.5, True, Say("perceptron")),
            Stroke("hinge", [(low, 1 - low), (1, 0), (high, 0)], "model", 2.5, name=Say("hinge")),
            Dots("points", np.column_stack([margins, slack])[shown], "bad", size=self.plane.dot_size, labels=labels),
        ]
        return Plot(
            Say("losses"), Backdrop("losses", Box(low, high, -0.2, 1 - low), ("y g(x)", Say("loss")), marks), []
        )

    def sweep(self, now: Fit) -> Table:
        fits = self.trace.all(Priced | Varied)
        known = fits[: next((k + 1 for k, fit in enumerate(fits) if fit is now), None)]
        rows = [
            Row(
                [fit.C, float(fit.width or np.inf), fit.total_slack, fit.support_vectors, fit.mistakes],
                "focus" if fit.C == now.C else "",
            )
            for fit in sorted(known, key=lambda fit: fit.C)
        ]
        header = [Tex("C"), Tex(r"2 / \|w\|"), Tex(r"\sum \xi_i"), Say("answer_support"), Say("kind_wrong")]
        return Table(Say("sweep"), header, rows)

    def question(self, step: Step) -> Question | None:
        found = self.solution
        match step:
            case Balanced() if self.data.hand_sized and len(step.free) <= 3:
                columns: Columns = [[self.picture(None, step.free)], [self.system(step)]]
                unique = np.linalg.matrix_rank(step.matrix.astype(float)) == len(step.matrix)
                blanks = list(zip(map(self.alpha, step.free), step.alpha, strict=True))
                return Fill(Say("ask_free"), blanks, columns=columns) if unique else None
            case Slackened(i=i):
                ask = Say(
                    "ask_slack", x=self.plane.name(i), point=self.data.X[i], y=self.data.y[i], w=found.w, b=found.b
                )
                slips = [(Say("svm_slip_label"), [1 + step.margin]), (Say("slip_perceptron"), [max(-step.margin, 0)])]
                return Fill(ask, [(self.symbol("xi", i), step.slack)], slips)
            case Priced():
                norm = step.w @ step.w
                slips = [
                    (Say("slip_no_half"), [step.objective + norm / 2]),
                    (Say("slip_no_C"), [norm / 2 + step.total_slack]),
                ]
                ask = Say("ask_objective", C=step.C, w=step.w, slack=step.total_slack)
                return Fill(ask, [(Say("answer_objective"), step.objective)], slips)
            case Varied():
                options = [Option(Say("wider")), Option(Say("narrower"))]
                return Pick(Say("ask_next", old=self.C, new=step.C), options, [int(step.C > self.C)])
        return self.shared_question(step) if isinstance(step, Shared) else None

    def line(self, step: Step) -> Row | None:
        match step:
            case Sorted():
                return Row([Tex(r"\alpha = C"), listed(self.plane, step.full)])
            case Bracketed():
                return Row([Tex("b"), Tex(r"@b \in [@ends]", b=step.b, ends=list(step.interval))])
            case Slackened():
                return Row([self.symbol("xi", step.i), step.slack])
            case Priced():
                return Row([Say("answer_objective"), step.objective])
            case Varied():
                return Row([Tex("C = @C", C=step.C), Say("model_line", w=step.w, b=step.b)])
        return self.shared_line(step) if isinstance(step, Shared) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Shared):
            return self.shared_phase(step)
        if isinstance(step, Sorted | Bracketed):
            return Say("svm_phase_solve")
        return Say("phase_vary" if isinstance(step, Varied | Concluded) else "phase_slack")

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return (Tex("w, b"), [step.w, step.b]) if isinstance(step, Priced) else None

    def finish(self) -> Outcome:
        result, answer = self.answer()
        more = {"slack": self.solution.slack, "objective": self.trace.steps[-1].objective}
        return Outcome("done", result | more | {"others": self.trace.all(Varied)}, answer | more)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    C = random.choice(["1/2", "1", "2"])
    return drafts.labelled_points(random, 3, -1, 2), {"C": C, "others": C}


def worthwhile(replay: SoftMarginReplay) -> bool:
    """Some point needs slack, another fixes b, and the fractions are small."""
    found = replay.solution
    tidy = all(value.denominator <= 10 for value in (*found.alpha, *found.w, found.b))
    return bool(tidy and found.slack.any() and found.w.any() and replay.trace.last(Balanced))


LESSON = Lesson(LABELLED_POINTS, Settings, SoftMarginReplay, Fresh(draft, worthwhile, 25))
