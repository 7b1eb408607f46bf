"""The cross-validation lesson."""

import math
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.basics.cross_validation import (
    Averaged,
    Chosen,
    Confused,
    Folds,
    HeldOut,
    Rated,
    Split,
    Started,
    Step,
    blocks,
    cross_validate,
    dealt,
    held_out,
)
from inputs.drafts import Rows
from inputs.errors import InputError
from inputs.kinds.predictions import PREDICTIONS
from inputs.kinds.targets import ClassifiedPoints, Regression
from inputs.settings import Amount, Choice, Whole, setting, words
from tracers.basics import curves, scorecard
from tracers.basics.subjects import ClassSubject, CurveSubject
from tracers.kit.frame import Backdrop, Cell, Columns, Frame, Plot, Row, Table, nearby
from tracers.kit.geometry import Box, apart
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Area, Dots, Mark
from tracers.kit.phrases import Lit, Say, Tex, Value, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import record

MODELS = 7  # That fit down the table.
ROUNDS = 5  # That fit across the table, and down the strip.


@dataclass(frozen=True)
class Settings:
    method: str = setting(Choice("holdout", "s-fold", "leave-one-out"), "s-fold")
    folds: int | None = setting(Whole(2, 30))
    share: Fraction = setting(Amount(0, 1, above=True), "0.3")
    split: str = setting(Choice("interleaved", "blocks", "random"), "interleaved")
    seed: str = setting(words, "1")
    degree: int | None = setting(Whole(0, curves.HIGHEST_DEGREE))
    k: int | None = setting(Whole(1, 31))
    scale: str = setting(Choice("none", "range"), "none")


def make_folds(data: Regression | ClassifiedPoints, settings: Settings) -> Folds:
    n = len(data.y)
    if n < 2:
        raise InputError("one_sample")
    order = np.array(Random(settings.seed).sample(range(n), n)) if settings.split == "random" else np.arange(n)
    if isinstance(data, ClassifiedPoints):  # Class by class, so that every fold gets its share of each.
        order = order[np.argsort(data.y[order], kind="stable")]
    if settings.method == "leave-one-out":
        return blocks(n, n)
    if settings.method == "s-fold":
        data.check_count(count := settings.folds or min(5, n), "folds")
        return blocks(n, count) if settings.split == "blocks" else dealt(order, count)
    if (size := math.ceil(settings.share * n)) == n:
        raise InputError("nothing_to_fit", name="share")
    return held_out(n, np.arange(n - size, n) if settings.split == "blocks" else order[curves.spread(size, n)])


class ValidationReplay(Replay):
    widths = (9, 11)
    header = ((Say("candidate"), 1), (Say("mean_error"), 1.6))

    def __init__(self, data: Regression | ClassifiedPoints, settings: Settings) -> None:
        self.data, self.settings, self.folds = data, settings, make_folds(data, settings)
        folds = self.folds
        with curves.within_floats():
            self.subject = subject = (
                CurveSubject(data, folds, settings.degree)
                if isinstance(data, Regression)
                else ClassSubject(data, folds, settings.k, settings.scale == "range")
            )
            self.told = len(folds) if data.hand_sized or len(folds) <= 10 else 3
            steps = cross_validate(subject.learner, folds, self.told, len(subject.classes))
            self.trace = record(steps, True, 1, Averaged, Chosen | Confused)
        self.means: list[Averaged] = self.trace.all(Averaged)
        self.chosen: Chosen = self.trace.last(Chosen)
        self.candidates = [averaged.candidate for averaged in self.means]
        self.scores = [float(averaged.mean) for averaged in self.means]
        axes = (Say("curve_degree") if isinstance(data, Regression) else "k", Say("mean_error"))
        self.score_ground = Backdrop("scores", curves.error_box(self.candidates, self.scores), axes)
        models = Say(f"among_{subject.family}", most=self.candidates[-1])
        self.problem = Say("problem", models=models, method=Say(f"by_{settings.method}", S=len(folds)), n=len(data.y))
        if data.hand_sized and settings.method != "leave-one-out":
            names = data.roles.row_names
            rows = [Row([fold + 1, [names[i] for i in folds.held(fold)]]) for fold in range(len(folds))]
            self.givens = [Table(Say("folds"), [Say("round"), Say("held")], rows)]

    def frame(self, step: Step) -> Frame:
        subject, folds, panels = self.subject, self.folds, self.panels(step)
        match step:
            case Started():
                return Frame(Say(f"started_{subject.family}"), "split", panels, subject.asides)
            case Split():
                method, split = self.settings.method, self.settings.split
                said = Say(f"split_{method}", S=len(folds), held=len(folds.rows), n=len(self.data.y))
                how = [Say(f"how_{split}"), *[Say("stratified")] * (bool(subject.classes) and split != "blocks")]
                return Frame(said, "split", panels, how * (method != "leave-one-out"))
            case HeldOut():
                return Frame(subject.scored(step), "score", panels)
            case Averaged():
                slots = {"model": subject.label(step.candidate), "S": len(folds), "mean": Lit(step.mean)}
                said = Say("averaged" if len(folds) > 1 else "one_round", terms=total(step.errors, 6), **slots)
                return Frame(said, "average", panels, [Say("the_rest", told=self.told)] * (self.told < len(folds)))
            case Chosen():
                said = Say("chosen", model=subject.label(step.candidate), mean=Lit(step.mean))
                final = Say("final_classes") if step.w is None else Say("final_curve", f=curves.written(step.w))
                remarks = curves.on_choice(len(step.tied), step.candidate in self.candidates[1:][-1:])
                return Frame(said, "choose", panels, [*remarks, final])
            case Rated():
                return Frame(scorecard.explained(step, subject.classes), "report", panels)
            case Confused():
                said = Say("confused", model=subject.label(self.chosen.candidate), positive=subject.classes[0])
                return Frame(said, "report", panels)
            case _:
                assert_never(step)

    def panels(self, step: Step) -> Columns:
        subject = self.subject
        if isinstance(step, Chosen | Confused):
            picture = subject.picture(Say("final", model=subject.label(self.chosen.candidate)), self.chosen)
            if isinstance(step, Confused):
                return [
                    [picture],
                    [table(step, subject.classes) for table in (scorecard.confusion, scorecard.by_class)],
                ]
            return [[picture], [self.table(step), self.scores_plot(step)]]
        if isinstance(step, Started | Split):
            return [[subject.picture(Say("data"), None)], [self.table(step), self.strip(step)]]
        below = self.strip(step) if isinstance(step, HeldOut) else self.scores_plot(step)
        return [[self.round_picture(step)], [self.table(step), below]]

    def round_picture(self, step: HeldOut | Averaged, hide: bool = False) -> Plot:
        """An average keeps the picture of its last round."""
        if isinstance(step, Averaged):
            step = [held for held in self.trace.all(HeldOut) if held.candidate == step.candidate][-1]
        title = Say("round_title", model=self.subject.label(step.candidate), s=step.fold + 1)
        return self.subject.picture(title, step, hide)

    def table(self, step: Step, hide: bool = False) -> Table:
        """A row for each model, and a column for each round."""
        fold = step.fold if isinstance(step, HeldOut) else None
        columns, rows = nearby(len(self.folds), fold or 0, ROUNDS), []
        reached = step.candidate if isinstance(step, HeldOut | Averaged) else -1
        reached = self.candidates[-1] + 1 if isinstance(step, Chosen) else reached
        place = 0 if isinstance(step, Started | Split | Confused) else self.candidates.index(step.candidate)
        for averaged in self.means[: max(place + (3 if isinstance(step, Chosen) else 1), MODELS)][-MODELS:]:
            here, waiting = averaged.candidate == reached, averaged.candidate > reached
            known = fold + 1 - hide if here and fold is not None else 0 if waiting else len(self.folds)
            cells = [
                Cell(self.brief(averaged.errors[s]) if s < known else None, "focus" if here and s == fold else "")
                for s in columns
            ]
            mean = None if waiting or (here and fold is not None) else self.brief(averaged.mean)
            best = isinstance(step, Chosen) and averaged.candidate == step.candidate
            lit = best or (here and fold is None)
            label = self.subject.label(averaged.candidate)
            rows.append(Row([label, *cells, Cell(mean, "focus" if lit else "")], "dim" if waiting else ""))
        header = ["", *(Tex("e_{@s}", s=s + 1) for s in columns), Say("mean")]
        return Table(Say(f"errors_{self.subject.family}", shown=self.excerpt(columns)), header, rows)

    def excerpt(self, columns: range) -> Say | None:
        if len(columns) < len(self.folds):
            return Say("rounds_shown", first=columns[0] + 1, last=columns[-1] + 1, S=len(self.folds))
        return None

    @staticmethod
    def brief(error: Value) -> Value:
        """Three digits, so that five rounds fit across."""
        return error if isinstance(error, Fraction) and error.denominator < 1000 else float(f"{float(error):.3g}")

    def strip(self, step: Started | Split | HeldOut) -> Plot:
        """A bar for each round, along the rows. A large table's rows are grouped by fold."""
        folds, n, by_row = self.folds, len(self.data.y), self.data.hand_sized
        now = step.fold if isinstance(step, HeldOut) else None
        rounds = nearby(len(folds), now or 0, ROUNDS)

        def bars(fold: int, whole: bool) -> list[Value]:
            spans: list[tuple[float, float]] = [(i, 1) for i in (range(n) if whole else folds.held(fold))]
            if not by_row:
                spans = [(0, n)] if whole else [(folds.starts[fold], max(folds.sizes[fold], n / 200))]
            y, gap = rounds[0] - fold, 0.06 * by_row
            return [Box(at + gap, at + size - gap, y - 0.38, y + 0.38).corners() for at, size in spans]

        named = self.data.roles.row_names if n <= 15 else []
        heads = Dots("rows", [[i + 0.5, 0.95] for i in range(len(named))], "muted", "none", labels=named)
        ground = Backdrop("strip", Box(-0.08 * n, n, 0.4 - min(len(folds), ROUNDS) - 0.1, 1.5), ("", ""), [heads])
        marks: list[Mark] = [
            Area("train", apart(bar for s in rounds for bar in bars(s, True)), "muted", 0.18, Say("training")),
            Area(
                "held",
                apart(bar for s in rounds for bar in bars(s, False) if not isinstance(step, Started)),
                "focus",
                0.9 if now is None else 0.3,
                Say("held"),
            ),
            Area("now", apart([] if now is None else bars(now, False)), "focus", 1),
            Dots(
                "rounds", [[-0.04 * n, rounds[0] - s] for s in rounds], "muted", "none", labels=[s + 1 for s in rounds]
            ),
        ]
        return Plot(Say("strip"), ground, marks, None if by_row else Say("grouped"))

    def scores_plot(self, step: Averaged | Chosen) -> Plot:
        known = None if isinstance(step, Chosen) else self.candidates.index(step.candidate) + 1
        xy = [*zip(self.candidates, self.scores, strict=True)][:known]
        marks = curves.error_line("scores", xy, self.score_ground.box, "model", None)
        if isinstance(step, Chosen):
            marks.append(Dots("best", [[step.candidate, float(step.mean)]], "good", "ring", 17))
        return Plot(Say("scores"), self.score_ground, marks)

    def question(self, step: Step) -> Question | None:
        subject, S = self.subject, len(self.folds)
        if isinstance(step, HeldOut) and self.data.hand_sized and (asked := subject.ask(step)):
            columns: Columns = [[self.round_picture(step, True)], [self.table(step, True), self.strip(step)]]
            return Fill(asked.ask, asked.blanks, asked.slips, columns=columns)
        if isinstance(step, Averaged) and 1 < S <= ROUNDS:
            ask = Say("ask_mean", model=subject.label(step.candidate), errors=list(step.errors))
            return Fill(ask, [(Say("mean"), step.mean)], [(Say("slip_sum"), [step.mean * S])])
        if isinstance(step, Chosen) and len(self.means) > 1:
            luckiest = min(self.means, key=lambda averaged: averaged.errors.min()).candidate
            options = [
                Option(subject.label(c), slip=Say("slip_one_fold") if c == luckiest else None) for c in self.candidates
            ]
            return Pick(Say("ask_choice"), options, [*map(self.candidates.index, step.tied)])
        return scorecard.ask(step, subject.classes) if isinstance(step, Rated) else None

    def line(self, step: Step) -> Row | None:
        match step:
            case Averaged():
                return Row([self.subject.label(step.candidate), step.mean])
            case Chosen():
                return Row([Say("curve_choice", model=self.subject.label(step.candidate))], "good")
            case Rated():
                return Row(
                    [Say("named_count", name=Say(step.measure), count="–" if step.value is None else step.value)]
                )
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, HeldOut | Averaged):
            roomy = len(self.candidates) <= ROUNDS
            return Say(f"phase_{self.subject.family}" if roomy else "curve_phase", model=step.candidate)
        return Say("phase_start" if isinstance(step, Started | Split) else "phase_end")

    def finish(self) -> Outcome:
        chosen, classes = self.chosen, self.subject.classes
        name = "k" if classes else "degree"
        result = {
            name: chosen.candidate,
            "mean_error": chosen.mean,
            "tied": chosen.tied,
            "folds": [self.folds.held(fold) + 1 for fold in range(len(self.folds))],
            "scores": [{name: step.candidate, "errors": step.errors, "mean": step.mean} for step in self.means],
        }
        result |= scorecard.described(self.trace.last(Confused).matrix, classes) if classes else {"w": chosen.w}
        return Outcome("done", result, {"model": self.subject.label(chosen.candidate), "error": chosen.mean})


def draft(random: Random) -> tuple[Rows, dict[str, str]]:
    """Each fold is a pair ±x, so every round's training x have mean 0."""
    slope, level = random.choice((-1, 0, 0, 1)), random.randint(3, 6)
    rows = [[x, level + slope * x + random.randint(-2, 2)] for x in (-1, -1, -2, 1, 1, 2)]
    return [["x", "y"], *rows], {"folds": "3", "degree": "1", "task": "regression"}


def worthwhile(replay: ValidationReplay) -> bool:
    """The folds disagree about the better model, so only their mean can settle it."""
    level, line = replay.means
    return len(replay.chosen.tied) == 1 and {-1, 1} <= set(np.sign(level.errors - line.errors))


LESSON = Lesson(PREDICTIONS, Settings, ValidationReplay, Fresh(draft, worthwhile, 12))
