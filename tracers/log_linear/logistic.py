"""The logistic regression lesson."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix
from algorithms.log_linear.logistic import (
    Ended,
    Fitted,
    Likelihood,
    Restored,
    Separable,
    Standardised,
    Started,
    Units,
    Updated,
    Weights,
    ascent,
    concluded,
    largest_slope,
)
from algorithms.log_linear.separation import separated
from algorithms.optimisation.gradient import gradient_descent
from algorithms.optimisation.iteration import Stop
from algorithms.optimisation.line_search import backtracking, exact_search, fixed
from algorithms.optimisation.newton import newton
from inputs.errors import InputError
from inputs.kinds.targets import CLASSIFIED_POINTS, ClassifiedPoints
from inputs.settings import Amount, Choice, Whole, setting
from tracers.kit.frame import Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.questions import Question
from tracers.log_linear.logistic_panels import LogisticPanels
from tracers.log_linear.logistic_working import Working
from tracers.optimisation.progress import LANDMARKS, move_count, record_moves

MOST_WEIGHTS, MOST_ENTRIES = 150, 10_000_000  # Entries are rows × weights × (classes − 1).
HOPELESS = {"newton": 8, "searched": 12, "fixed": 100}  # Updates shown of a run that has no end, unless ε is given.


@dataclass(frozen=True)
class Settings:
    method: str = setting(Choice("gradient", "newton"), "newton")
    eta: Fraction | None = setting(Amount(0, 1000, above=True))
    lambda_: Fraction = setting(Amount(0, 1e6), "0")
    scale: str = setting(Choice("auto", "standard", "none"), "auto")
    tolerance: Fraction | None = setting(Amount(0, 1000, above=True))
    iterations: int = setting(Whole(1, 100_000), "5000")


def awkward(X: Matrix) -> bool:
    """Whether some column is so large, so narrow or so far from 0 that rounding would trouble Newton's method."""
    size, spread = np.abs(X).max(axis=0), X.std(axis=0)
    return bool(((size > 1000) | (spread < 0.01) | (size > 100 * spread)).any())


class LogisticReplay(Replay):
    widths = (8.4, 5.6, 5.6)
    header = ((Tex("k"), 1.1), (Tex("w"), 6.2), (Tex("L(w)"), 2.4))

    def __init__(self, data: ClassifiedPoints, settings: Settings) -> None:
        self.data, X, classes, penalty = data, data.X.astype(float), len(data.classes), float(settings.lambda_)
        size = (classes - 1) * (X.shape[1] + 1)
        if size > MOST_WEIGHTS or len(X) * size * (classes - 1) > MOST_ENTRIES:
            limit = min(MOST_WEIGHTS, MOST_ENTRIES // (len(X) * (classes - 1)))
            raise InputError("too_many_weights", count=size, limit=limit)
        rule = "newton" if settings.method == "newton" else "fixed" if settings.eta else "searched"
        needed = rule == "searched" or (rule == "newton" and awkward(X))
        standardise = needed if settings.scale == "auto" else settings.scale == "standard"
        units = Units.standard(X) if standardise else Units(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        self.likelihood = likelihood = Likelihood(X, data.y, classes, penalty, units)
        won = np.zeros((1, 1), bool) if penalty else separated(X, data.y, classes)
        # The gradient is a sum over the rows, so what counts as small grows with them, and shrinks with the features.
        spans = np.ptp(likelihood.X, axis=0)
        usual = 10.0 ** math.floor(
            math.log10(len(X) * spans[spans > 0].min(initial=1)) - (9 if rule == "newton" else 6)
        )
        tolerance = float(settings.tolerance or usual)
        most = HOPELESS[rule] if won.any() and not settings.tolerance else settings.iterations
        stop, start = Stop(tolerance, min(most, settings.iterations), largest_slope), np.zeros(size)
        descent: Iterable[Any] = newton(likelihood, start, backtracking, stop)
        if rule != "newton":
            descent = gradient_descent(likelihood, start, fixed(settings.eta) if settings.eta else exact_search, stop)
        self.history: list[float] = []  # L after every update, shown or not.
        steps = concluded(likelihood, self.noting(ascent(likelihood, descent)), won, standardise)
        self.trace = record_moves(steps, 40, Updated, Ended | Restored)
        self.panels = LogisticPanels(data, likelihood, self.history)
        self.lanes = self.panels.places[:, 1]
        self.working = Working(self.panels, rule, penalty, tolerance)
        extra = Say("with_penalty", penalty=penalty) if penalty else None
        self.problem = Say(
            "problem", n=len(X), rule=Say(f"rule_{rule}", eta=float(settings.eta or 0)), eps=tolerance, penalty=extra
        )

    def noting(self, steps: Iterable[Weights]) -> Iterator[Weights]:
        for step in steps:
            if isinstance(step, Started | Updated):
                self.history.append(step.L)
            yield step

    def frame(self, step: Weights) -> Frame:
        at, (said, *asides) = self.working.explain(step)
        return Frame(said, at, self.panels.columns(step), asides)

    def question(self, step: Weights) -> Question | None:
        return self.working.question(step)

    def line(self, step: Weights) -> Row | None:
        match step:
            case Standardised():
                return Row([Say("line_standardised")])
            case Started() | Updated():
                return Row([step.k, step.w, step.L])
            case Ended():
                settled = step.reason in ("converged", "stalled")
                return Row([Say("descent_line_converged")]) if settled else Row([Say("line_unsettled")], "bad")
            case Separable():
                return Row([Say("line_separable")], "bad")
        return None

    def decision(self, step: Weights) -> tuple[Value, Value] | None:
        if step is self.trace.steps[-1]:
            return move_count(step.k, isinstance(step, Fitted))
        return (Say("value_at", k=step.k), step.L) if isinstance(step, Updated) and step.k in LANDMARKS else None

    def phase(self, step: Weights) -> Say:
        if isinstance(step, Standardised | Started | Ended | Restored):
            return Say("phase_start" if isinstance(step, Standardised | Started) else "phase_end")
        k = step.k - isinstance(step, Updated)
        return Say("descent_phase" if k < 6 else "descent_phase_later", k=min(k, 6))

    def finish(self) -> Outcome:
        end, classes = self.trace.steps[-1], self.data.classes
        found: dict[str, Any] = {"classes": classes, "iterations": end.k}
        if not isinstance(end, Restored):
            return Outcome("stopped" if end.reason == "budget" else "diverged", found | {"reason": end.reason})
        W = end.weights[0] if len(classes) == 2 else end.weights
        w, b, (P, L) = W[..., :-1], W[..., -1][()], self.likelihood.at(end.w)
        if isinstance(end, Separable):
            found |= {"separable": True, "complete": end.complete, "last_w": w, "last_b": b}
            return Outcome("no-solution", found, {"last": end.weights[0], "iterations": end.k})
        assert isinstance(end, Fitted)
        found |= {"w": w, "b": b, "log_likelihood": L, "separable": False, "unique": end.unique}
        found |= {"odds_ratios": end.odds_ratios.tolist(), "standard_errors": end.standard_errors, "probabilities": P.T}
        found["predictions"] = [classes[c] for c in P.argmax(axis=0)]
        answer = {"w": w.item() if w.size == 1 else w, "b": b, "L": L, "iterations": end.k}
        if end.standard_errors is not None and len(classes) == 2:
            answer["errors"] = end.standard_errors[0]
        return Outcome("done", found, answer)


def draft(random: Random) -> tuple[list[list[Any]], dict[str, str]]:
    xs = sorted(random.choices(range(-3, 5), k=random.randint(4, 6)))
    rows = [[x, int(random.random() < 1 / (1 + math.exp(0.5 - x)))] for x in xs]
    random.shuffle(rows)
    by_gradient = {"method": "gradient", "eta": random.choice(["0.1", "0.2"]), "tolerance": "0.5"}
    return [["x", "y"], *rows], random.choice([by_gradient, {"tolerance": "0.1"}])


def worthwhile(replay: LogisticReplay) -> bool:
    """A maximum exists, and some probabilities other than ½ are needed to approach it."""
    return isinstance(replay.trace.steps[-1], Fitted) and len(replay.history) >= 3


LESSON = Lesson(CLASSIFIED_POINTS, Settings, LogisticReplay, Fresh(draft, worthwhile, 13))
