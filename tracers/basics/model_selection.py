"""The lesson on overfitting and model selection."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.basics.polynomial import places
from algorithms.basics.selection import Chosen, Fitted, Model, Posed, Scored, Started, Step, select
from inputs import formula, limits
from inputs.drafts import Rows
from inputs.errors import InputError, quoted
from inputs.kinds.targets import REGRESSION, Regression
from inputs.numbers import half_width
from inputs.settings import Amount, Whole, names, setting, words
from tracers.basics import curves
from tracers.kit.frame import Backdrop, Block, Cell, Columns, Frame, Matrices, Panel, Plot, Row, Table
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, joined, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import record

TRUTH_POINTS = 101
POWER_OF_E = re.compile(r"e\^\(?([^()]+)\)?|exp\((.+)\)")


def penalties(name: str, text: str) -> tuple[Number, ...]:
    """Numbers, or powers of e such as e^-18, in rising order."""

    def one(part: str) -> Number:
        if found := POWER_OF_E.fullmatch(part.lower()):
            return math.exp(Amount(-60, 40)(name, found[1] or found[2])) if found[0] != "e^0" else Fraction(1)
        return Amount(0, limits.LARGEST)(name, part)

    parts = re.split(r"[,;\s]+", half_width(text).strip(" ,;"))
    limits.check("penalties", len(parts), 16)
    return tuple(sorted({*map(one, parts)}))


@dataclass(frozen=True)
class Settings:
    degree: int | None = setting(Whole(0, curves.HIGHEST_DEGREE))
    lambda_: tuple[Number, ...] = setting(penalties, "0")
    test: str | None = setting(words)
    truth: str | None = setting(words)


def held_back(data: Regression, text: str | None) -> Vector:
    """The rows that the setting names, or an evenly spread share of them such as 30%."""
    row_names, n = data.roles.row_names, len(data.y)
    if text and half_width(text).endswith("%"):
        rows = curves.spread(math.ceil(Amount(0, 1, above=True)("test", text) * n), n)
    else:
        listed = names("test", text or "")
        if unknown := [name for name in listed if name not in row_names]:
            raise InputError("unknown_row", name="test", text=quoted(unknown[0]))
        rows = np.unique([row_names.index(name) for name in listed]).astype(int)
    if len(rows) == n:
        raise InputError("nothing_to_fit", name="test")
    return rows


def true_heights(text: str, x: Vector) -> Vector:
    function = formula.parse(text)
    if function.dimension > 1:
        raise InputError("truth_not_in_x")
    return function.heights(x[:, None])


class SelectionReplay(Replay):
    widths = (1, 1)
    header = ((Say("candidate"), 1.6), (Say("train_error"), 1.6), (Say("test_error"), 1.6))

    def __init__(self, data: Regression, settings: Settings) -> None:
        self.data, self.plot, lambdas = data, curves.Curves(data), settings.lambda_
        plot, self.held = self.plot, held_back(data, settings.test)
        self.kept = np.setdiff1d(np.arange(len(data.y)), self.held)
        degree = curves.settle_degree(settings.degree, int(places(plot.x[self.kept]).max()))
        self.by_penalty = len(lambdas) > 1
        self.testing = "rows" if len(self.held) else "truth" if settings.truth else "left_out"
        rational = self.testing != "truth" and all(isinstance(penalty, Fraction) for penalty in lambdas)
        x, y = plot.numbers(degree, rational)
        test = (x[self.held], y[self.held]) if len(self.held) else None
        marks: list[Mark] = [plot.dots("train", self.kept, 0, Say("train_rows"))]
        marks += [plot.dots("test", self.held, 1, Say("test_rows"))] if test else []
        if settings.truth:
            even = np.linspace(plot.xy[:, 0].min(), plot.xy[:, 0].max(), TRUTH_POINTS)
            if np.isnan(heights := true_heights(settings.truth, even)).any():
                raise InputError("truth_undefined")
            test = test or (even, heights)
            marks.append(Stroke("truth", np.c_[even, plot.clipped(heights)], "good", 1.3, True, Say("truth")))
        models = (
            [(degree, each) for each in lambdas] if self.by_penalty else [(M, lambdas[0]) for M in range(degree + 1)]
        )
        with curves.within_floats():
            self.trace = record(select(x[self.kept], y[self.kept], models, test), True, 1, Scored, Chosen)
        self.scores: list[Scored] = [step for step in self.trace.steps if type(step) is Scored]
        self.backdrop = plot.backdrop(marks)
        self.places = self.error_places()
        simplest_first = self.scores[:: -1 if self.by_penalty else 1]
        errors = [math.sqrt(e) for s in simplest_first for e in (s.test_mse, s.train_mse) if e is not None]
        axes = (Say("log_lambda") if self.by_penalty else Say("curve_degree"), Say("rms"))
        self.error_ground = Backdrop("errors", curves.error_box(self.places, errors), axes)
        task = Say("task_penalties" if self.by_penalty else "task_degrees", degree=degree, n=len(self.kept))
        penalty = Say("with_penalty", value=self.penalty(lambdas[0])) if lambdas[0] and not self.by_penalty else None
        self.problem = Say("problem", task=task, penalty=penalty, testing=self.how_tested())

    def how_tested(self) -> Say:
        if len(self.held) > 6:
            return Say("testing_many", count=len(self.held))
        return Say(f"testing_{self.testing}", rows=[*map(self.plot.name, self.held)])

    def error_places(self) -> list[float]:
        """Along the error plot. No penalty at all goes to the left of the rest."""
        if not self.by_penalty:
            return [score.degree for score in self.scores]
        logs = [math.log(score.penalty) for score in self.scores if score.penalty]
        return [logs[0] - max((logs[-1] - logs[0]) / 3, 2)] * (len(self.scores) - len(logs)) + logs

    def penalty(self, value: Number) -> Value:
        return value if isinstance(value, Fraction) else Tex("e^{@power}", power=round(math.log(value), 6))

    def label(self, model: Model) -> Tex:
        return Tex(r"\lambda = @l", l=self.penalty(model.penalty)) if self.by_penalty else Tex("M = @M", M=model.degree)

    def frame(self, step: Step) -> Frame:
        panels = self.panels(step)
        match step:
            case Started():
                said = Say("started_penalties" if self.by_penalty else "started")
                return Frame(said, "each", panels, [self.how_tested(), *self.plot.asides])
            case Posed():
                said = Say("posed_ridge" if step.penalty else "posed", model=self.label(step))
                return Frame(said, "fit", panels, [self.last_equation(step)])
            case Chosen():
                if step.test_mse is None:
                    return Frame(Say("unchosen", model=self.label(step)), "choose", panels)
                said = Say("chosen", model=self.label(step), error=Lit(step.test_mse), f=curves.written(step.w))
                return Frame(
                    said, "choose", panels, curves.on_choice(len(step.tied), 0 < step.number == len(self.scores) - 1)
                )
            case Scored():
                said = Say("trained", sums=curves.mean_square(step.train_residuals), error=Lit(step.train_mse))
                if step.test_mse is None or step.test_residuals is None:
                    return Frame(said, "score", panels, [Say("untestable")])
                sums = curves.mean_square(step.test_residuals)
                return Frame(
                    said,
                    "score",
                    panels,
                    [Say("tested", verdict=self.verdict(step), sums=sums, error=Lit(step.test_mse))],
                )
            case Fitted():
                key = "fitted_ridge" if step.penalty else "fitted" if step.degree else "fitted_mean"
                sizes = {"count": step.degree + 1, "sum": step.f.y.sum(), "n": len(step.f.y)}
                said = Say(key, model=self.label(step), f=Lit(curves.written(step.w)), **sizes)
                through = not self.scores[step.number].train_mse
                return Frame(said, "fit", panels, spoilers=[Say("through_all")] * through)
            case _:
                assert_never(step)

    def last_equation(self, step: Posed) -> Say:
        """Its diagonal entry and its right-hand side, term by term."""
        f, M = self.scores[step.number].f, step.degree
        rows = [*zip(f.basis.x[:6], f.y[:6], strict=True)]
        shown, more = (rows, []) if len(f.y) <= 5 else (rows[:2], [Tex(r"\cdots")])
        powers: list[Value] = [Tex("{@x}^{@power}", x=Factor(x, True), power=2 * M) for x, _ in shown]
        products: list[Value] = [Tex(r"{@x}^{@M} \times @y", x=Factor(x, True), M=M, y=Factor(y)) for x, y in shown]
        penalty = [self.penalty(step.penalty)] * bool(step.penalty)
        if not M:
            powers, products = [1] * len(shown), [Factor(y) for _, y in shown]
        left = total([*powers, *more, *penalty])
        return Say("last_equation", left=left, entry=step.A[M, M], right=total(products + more), side=step.b[M])

    def verdict(self, step: Scored) -> Say:
        earlier = [score.test_mse for score in self.scores[: step.number] if score.test_mse is not None]
        if not earlier or step.test_mse is None:
            return Say("verdict_first")
        if math.isclose(step.test_mse, min(earlier), rel_tol=1e-12):
            return Say("verdict_same")
        return Say(
            "verdict_best" if step.test_mse < min(earlier) else "verdict_stiff" if self.by_penalty else "verdict_loose"
        )

    def panels(self, step: Step) -> Columns:
        return [[self.picture(step)], [self.errors(step), self.algebra(step)]]

    def picture(self, step: Step) -> Plot:
        plot = self.plot
        marks: list[Mark] = [plot.curve(step.f if isinstance(step, Fitted) else None)]
        if isinstance(step, Scored) and self.data.hand_sized:
            marks.append(plot.misses("misses", self.kept, step.train_residuals, 0))
            if len(self.held) and step.test_residuals is not None:
                marks.append(plot.misses("test-misses", self.held, step.test_residuals, 1))
        return Plot(Say("start_title") if isinstance(step, Started) else self.label(step), self.backdrop, marks)

    def errors(self, step: Step) -> Plot:
        known = 0 if isinstance(step, Started) else step.number + isinstance(step, Scored)
        scores, box = self.scores[: None if isinstance(step, Chosen) else known], self.error_ground.box
        train = [[self.places[s.number], math.sqrt(s.train_mse)] for s in scores]
        test = [[self.places[s.number], math.sqrt(s.test_mse)] for s in scores if s.test_mse is not None]
        marks = curves.error_line("train", train, box, 0, Say("train_error"))
        marks += curves.error_line("test", test, box, 1, Say("test_error"))
        if isinstance(step, Chosen) and step.test_mse is not None:
            marks.append(Dots("best", [[self.places[step.number], math.sqrt(step.test_mse)]], "good", "ring", 17))
        note = Say("zero_at_left") if self.by_penalty and not self.scores[0].penalty else None
        return Plot(Say("errors_by_penalty" if self.by_penalty else "errors"), self.error_ground, marks, note)

    def algebra(self, step: Step) -> Panel:
        """The normal equations, and then their solution. A bar's length counts digits."""
        if isinstance(step, Started):
            return self.candidates()
        if isinstance(step, Posed):
            unknowns = Block(None, [[Symbol("w", j)] for j in range(step.degree + 1)])
            return Matrices(Say("normal_equations"), [Block(None, step.A), unknowns, "=", Block(None, step.b[:, None])])
        w = self.scores[step.number].w
        longest = math.log1p(max(np.abs(score.w).max() for score in self.scores)) or 1
        cells = [[Symbol("w", j), Cell(value, bar=math.log1p(abs(value)) / longest)] for j, value in enumerate(w)]
        height = 5 if len(w) <= 10 else 6
        rows = [Row([cell for pair in cells[j::height] for cell in pair]) for j in range(min(height, len(w)))]
        return Table(Say("coefficients"), [], rows)

    def candidates(self) -> Table:
        def form(model: Model) -> Tex:
            terms = ["w_0", "w_1 x", *(f"w_{{{j}}} x^{{{j}}}" for j in range(2, model.degree + 1))][: model.degree + 1]
            return Tex(" + ".join(terms if len(terms) <= 3 else [*terms[:2], r"\cdots", terms[-1]]))

        rows = [Row([self.label(score), form(score)]) for score in self.scores]
        return Table(Say("candidates"), [], rows if len(rows) <= 5 else [*rows[:3], Row(["⋮", None]), rows[-1]])

    def question(self, step: Step) -> Question | None:
        if isinstance(step, Chosen):
            if len(self.scores) < 2 or step.test_mse is None:
                return None
            closest = min(self.scores, key=lambda score: score.train_mse)
            options = [Option(self.label(s), slip=Say("slip_training") if s is closest else None) for s in self.scores]
            return Pick(Say("ask_choice"), options, step.tied)
        if not isinstance(step, Fitted) or step.degree > 2 or not self.data.hand_sized:
            return None
        if not isinstance(step, Scored):
            slips = [(Say("slip_backwards"), [step.w[::-1]])]
            return Fill(Say("ask_w", model=self.label(step)), [(Tex("w"), step.w)], slips)
        which, error, rows = "train", step.train_mse, self.kept
        if len(self.held) and step.degree:
            which, error, rows = "test", step.test_mse, self.held
        points = joined(r",\ ", zip(self.plot.x[rows], self.plot.y[rows], strict=True), 7)
        ask = Say(f"ask_{which}", f=curves.written(step.w), points=points)
        return Fill(ask, [(Say(f"{which}_error"), error)], curves.error_slips(error, len(rows)))

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Chosen):
            return Row([Say("curve_choice", model=self.label(step))], "good")
        if isinstance(step, Scored):
            return Row([self.label(step), step.train_mse, "–" if step.test_mse is None else step.test_mse])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Chosen):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        if self.by_penalty and not isinstance(step.penalty, Fraction):
            return Say("phase_power", power=round(math.log(step.penalty), 6))
        return Say("curve_phase", model=step.penalty if self.by_penalty else step.degree)

    def finish(self) -> Outcome:
        def described(score: Scored) -> dict[str, Value]:
            errors = {"train_mse": score.train_mse, "test_mse": score.test_mse}
            roots = {key[:-3] + "rms": None if error is None else math.sqrt(error) for key, error in errors.items()}
            return {"degree": score.degree, "lambda": score.penalty, "w": score.w, **errors, **roots}

        best = self.trace.steps[-1]
        result = {
            **described(best),
            "tested_on": self.testing.replace("_", "-"),
            "fits": [*map(described, self.scores)],
        }
        answer = {"model": self.label(best), "w": best.w}
        if not self.by_penalty and len(self.scores) > 4:
            answer |= {"line": self.scores[1].w, "cubic": self.scores[3].w}
        return Outcome("done", result, answer)


def draft(random: Random) -> tuple[Rows, dict[str, str]]:
    """The training x are symmetric about 0, which makes the normal equations easy."""
    slope, bend, level = random.choice((-2, -1, 1, 2)), random.choice((0, 0, 1, -1)), random.randint(0, 6)
    rows = [[x, level + slope * x + bend * x * x + random.randint(-1, 1)] for x in (-2, -1, 0, 1, 2, -3, 3)]
    return [["x", "y"], *rows], {"degree": "2", "test": "6, 7"}


def worthwhile(replay: SelectionReplay) -> bool:
    """The coefficients are whole numbers of tenths, and the extra term makes a difference."""
    w, end = replay.scores[2].w, replay.trace.steps[-1]
    return len(end.tied) == 1 and w[2] != 0 and all(10 % value.denominator == 0 for value in w)


LESSON = Lesson(REGRESSION, Settings, SelectionReplay, Fresh(draft, worthwhile, 12))
