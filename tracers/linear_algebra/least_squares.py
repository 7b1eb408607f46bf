"""The least-squares lesson."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.linear_algebra.elimination import Divided, RowOperation, Subtracted, Swapped, with_rows
from algorithms.linear_algebra.least_squares import (
    ONE_BY_ONE,
    Compared,
    Descended,
    Descent,
    Designed,
    Equated,
    Likely,
    Multiplied,
    Predicted,
    Rounded,
    Solved,
    Step,
    Summed,
    descend,
    design,
    least_squares,
)
from inputs import drafts
from inputs.kinds.targets import REGRESSION, Regression
from inputs.settings import Amount, Choice, Whole, setting
from tracers.kit.frame import Block, Frame, Matrices, Panel, Row, Table, excerpt, nearby
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, combination, dot, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.linear_algebra.blocks import Blocks, column, row
from tracers.linear_algebra.fit_pictures import FitPictures, descent_plot


@dataclass(frozen=True)
class Settings:
    intercept: str = setting(Choice("yes", "no"), "yes")
    rounds: int = setting(Whole(0, 50), "0")
    eta: Fraction | None = setting(Amount(0, 1e6, above=True))


class LeastSquaresReplay(Replay):
    widths = (1, 1)
    header = ((Say("what"), 1.3), (Say("result"), 4.7))

    def __init__(self, data: Regression, settings: Settings) -> None:
        self.data, self.intercept = data, settings.intercept == "yes"
        self.X, self.y = design(data.X, self.intercept), data.y
        rounds = settings.rounds or (3 if settings.eta else 0)
        descent = descend(self.X, self.y, settings.eta, rounds) if rounds else ()
        self.trace = record(chain(least_squares(self.X, self.y, self.intercept), descent), True, 1, (), object)
        self.theta, self.summed = self.trace.last(Solved).theta, self.trace.last(Summed)
        self.G, self.moments = self.trace.last(Multiplied).XtX, self.trace.last(Equated).Xty
        self.pictures, self.blocks = FitPictures(data, self.X, self.theta), Blocks(data.hand_sized)
        self.numbers = range(not self.intercept, data.X.shape[1] + 1)
        self.variables = ["" if j == 0 else "x" if data.X.shape[1] == 1 else f"x^{{({j})}}" for j in self.numbers]
        self.unknowns = [rf"\theta_{{{j}}}" for j in self.numbers]
        form = total((Tex(f"{theta} {x}") for theta, x in zip(self.unknowns, self.variables, strict=True)), 4)
        self.problem = Say("problem", m=len(self.X), target=data.target, form=form)

    def block(self, name: str, entries: Value, lit: Value = ()) -> Block:
        return self.blocks(name, entries, lit, rounded=False)

    def system(self, step: RowOperation) -> Matrices:
        """The augmented matrix on either side of a row operation."""
        swapped = {step.pivot: step.after} if isinstance(step, Swapped) else {}
        before, heads = (
            with_rows(step.matrix, {step.row: step.before, **swapped}),
            [*map(Tex, self.unknowns), Say("right_side")],
        )
        first, second = (
            replace(self.block("", matrix, lit), name=Say(name), column_names=heads)
            for name, matrix, lit in (("before", before, row(step.pivot)), ("after", step.matrix, row(step.row)))
        )
        return self.blocks.panel([first, "→", second], Say("elimination"))

    def equation(self, theta: Vector) -> Tex:
        return Tex(r"\hat y = @sum", sum=combination(theta, self.variables))

    def frame(self, step: Step | Descent) -> Frame:
        if isinstance(step, Descent):
            return self.descent_frame(step)
        X, y, last, picture = self.X, self.y, self.X.shape[1] - 1, self.pictures.plot
        panel: Panel
        match step:
            case Designed():
                said = Say("designed", ones=Say("ones") if self.intercept else None, first=X[0], y=y[0])
                at, panel = "design", self.blocks.panel([self.block("X", X, row(0)), ",", self.block("y", y, row(0))])
            case Multiplied():
                j = min(last, 1)
                slots = {"j": j + 1, "terms": dot(X[:, 0], X[:, j]), "value": Lit(self.G[0, j])}
                said = Say("multiplied", squares=self.squares(X[:, j]), diagonal=Lit(self.G[j, j]), **slots)
                terms = [
                    self.block("X", X, column(0, j)),
                    ",",
                    self.block(r"X^{\mathsf T} X", self.G, [(0, j), (j, j)]),
                ]
                at, panel = "normal", self.blocks.panel(terms)
            case Equated():
                j = min(last, 1)
                slots = {"j": j + 1, "terms": dot(X[:, j], y), "value": Lit(self.moments[j])}
                said = Say("equated", left=combination(self.G[j], self.unknowns), **slots)
                unknowns = self.blocks(r"\theta", [*map(Tex, self.unknowns)])
                moments = self.block(r"X^{\mathsf T} y", self.moments, row(j))
                terms = [self.block(r"X^{\mathsf T} X", self.G, row(j)), unknowns, "=", moments]
                at, panel = "normal", self.blocks.panel(terms)
            case RowOperation():
                said, at, panel = self.operation(step), "solve", self.system(step)
            case Rounded():
                naive = Say("naive_fails") if step.naive is None else Say("naive_gets", digits=step.digits)
                naive = naive if step.naive is None or step.digits else Say("naive_wrong")
                way = Say("in_fractions" if self.data.hand_sized else "by_svd")
                condition, squared = (float(f"{step.condition**power:.3g}") for power in (1, 2))
                said = Say("rounded", naive=naive, way=way, condition=condition, squared=squared)
                return Frame(said, "solve", [[self.pictures.beside(step.naive)], [self.comparison(step)]])
            case Solved():
                said = Say("solved", theta=Lit(step.theta), equation=self.equation(step.theta))
                return Frame(said, "solve", [[picture(step.theta)], [self.coefficients()]], self.freedom(step))
            case Predicted(i=i):
                slots = {
                    "terms": dot(self.theta, X[i]),
                    "y": y[i],
                    "fitted": Factor(step.fitted),
                    "e": Lit(step.residual),
                }
                more = Say("likewise") if step.for_all else None
                said = Say("predicted", x=self.pictures.plane.name(i), more=more, **slots)
                known = len(X) if step.for_all else i + 1
                return Frame(said, "residuals", [[picture(self.theta, known, [i])], [self.residuals(known, i)]])
            case Summed():
                squares = self.squares(step.residuals)
                said = Say("summed", squares=squares, sse=Lit(step.sse), J=step.sse / 2)
                key = "constant" if step.r_squared is None else "explained" if self.intercept else "explained_origin"
                mean = y.mean() if self.intercept else 0
                slots = {"mean": mean, "spread": self.squares(y - mean, 4), "sst": step.sst, "share": step.r_squared}
                share = Say(key, sse=step.sse, **slots)
                return Frame(said, "residuals", [[picture(self.theta, len(X))], [self.residuals(len(X))]], [share])
            case Likely(noise_variance=variance):
                key = "perfect" if step.log_likelihood is None else "likely"
                said = Say(key, sse=self.summed.sse, m=len(X), variance=variance, log=Lit(step.log_likelihood))
                twins = self.pictures.twins(self.theta, Tex(self.unknowns[-1]), float(variance))
                return Frame(said, "noise", [[picture(self.theta, len(X), (), math.sqrt(variance))], twins])
            case _:
                assert_never(step)
        return Frame(said, at, [[picture()], [panel]])

    def freedom(self, step: Solved) -> list[Say]:
        if step.z is None:
            return []
        said = Say("not_unique", rank=step.rank, count=len(step.theta))
        if step.particular is None or step.rank != len(step.theta) - 1:
            return [said, Say("unseen", z=step.z)]
        along = step.particular @ step.z / (step.z @ step.z)
        return [said, Say("shortened", z=step.z, p=step.particular, along=Factor(along))]

    def squares(self, values: Vector, most: int = 6) -> Value:
        ends = values if len(values) <= 6 else [*values[:6], values[-1]]
        return total((Tex("{@e}^2", e=Factor(value, base=True)) for value in ends), most)

    def operation(self, step: RowOperation) -> Say:
        slots = {"row": step.row + 1, "pivot": step.pivot + 1, "before": step.before, "after": Lit(step.after)}
        unknown = Tex(self.unknowns[step.column])
        if isinstance(step, Divided):
            return Say("divided", divisor=step.divisor, unknown=unknown, **slots)
        if isinstance(step, Subtracted):
            return Say(
                "subtracted", factor=Factor(step.factor), other=step.matrix[step.pivot], unknown=unknown, **slots
            )
        return Say("swapped", **slots)

    def descent_frame(self, step: Descent) -> Frame:
        moves, end = self.trace.all(Descended), self.trace.last(Compared)
        values, least = [float(self.y @ self.y / 2), *(float(move.J) for move in moves)], self.summed.sse / 2
        if isinstance(step, Descended):
            slots = {"before": step.before, "gradient": step.gradient, "theta": Lit(step.theta), "J": step.J}
            said, theta, upto = Say("descended", k=step.k, eta=end.eta, **slots), step.theta, step.k
        else:
            key = "converges" if step.converges else "diverges"
            said = Say(key, eta=step.eta, limit=Lit(step.limit), J=values[-1], least=least, theta=self.theta)
            theta, upto = self.theta, len(moves)
        plots = [self.pictures.plot(theta, len(self.X)), descent_plot(values, upto, float(least))]
        return Frame(said, "descend", [[plot] for plot in plots])

    def coefficients(self, *more: tuple[Value, Value]) -> Table:
        names = [*[Say("intercept")] * self.intercept, *self.pictures.names[:-1]]
        columns = [*more, (Tex(r"\theta"), self.theta)]
        rows = [
            Row([Tex(self.unknowns[j]), names[j], *(values[j] for _, values in columns)])
            for j in nearby(len(names), 0, 12)
        ]
        return Table(
            Say("coefficients"), ["", "", *(name for name, _ in columns)], rows, excerpt(len(rows), len(names))
        )

    def comparison(self, step: Rounded) -> Table:
        return self.coefficients((Say("naive"), ["—"] * len(self.theta) if step.naive is None else step.naive))

    def residuals(self, known: int, focus: int | None = None) -> Table:
        fitted, e = self.summed.fitted, self.summed.residuals
        rows = [
            Row(
                [self.pictures.plane.name(i), self.y[i], *([fitted[i], e[i], e[i] ** 2] if i < known else [None] * 3)],
                "focus" if i == focus else "",
            )
            for i in nearby(len(e), 0, 30 if self.data.hand_sized else 12)
        ]
        header = ["", *map(Tex, ("y_i", r"\hat y_i", "e_i", "e_i^2"))]
        return Table(Say("residuals"), header, rows, excerpt(len(rows), len(e)))

    def question(self, step: Step | Descent) -> Question | None:
        X, y, small = self.X, self.y, self.data.hand_sized and len(self.X) <= 8 and len(self.theta) <= 3
        match step:
            case Multiplied() if small:
                blanks: list[tuple[Value, Value]] = [
                    (Say("row_number", row=j + 1), entries) for j, entries in enumerate(self.G)
                ]
                return Fill(Say("ask_gram"), blanks)
            case Equated() if small:
                columns = self.frame(Designed()).columns
                return Fill(Say("ask_moments"), [(Tex(r"X^{\mathsf T} y"), self.moments)], columns=columns)
            case Divided() | Subtracted() if len(self.theta) <= 3:
                key = "ask_divide" if isinstance(step, Divided) else "ask_subtract"
                ask = Say(key, row=step.row + 1, pivot=step.pivot + 1, unknown=Tex(self.unknowns[step.column]))
                slips = [(Say("slip_right_side"), [np.append(step.after[:-1], step.before[-1])])]
                return Fill(ask, [(Say("row_number", row=step.row + 1), step.after)], slips)
            case Predicted(i=i):
                ask = Say("ask_residual", x=self.pictures.plane.name(i), point=X[i], y=y[i], theta=self.theta)
                blanks = [(Tex(r"\hat y"), step.fitted), (Tex("e"), step.residual)]
                return Fill(ask, blanks, [(Say("slip_sign"), [step.fitted, -step.residual])])
            case Summed() if small and len(X) <= ONE_BY_ONE and self.intercept and step.r_squared is not None:
                slips = [(Say("slip_unexplained"), [step.sse, 1 - step.r_squared])]
                return Fill(Say("ask_sse"), [(Say("answer_sse"), step.sse), (Tex("R^2"), step.r_squared)], slips)
            case Likely(noise_variance=variance) if variance:
                spare = len(X) - self.trace.last(Solved).rank
                slips = [(Say("slip_unbiased"), [self.summed.sse / n]) for n in (spare, len(X) - 1) if n > 0]
                return Fill(Say("ask_variance", sse=self.summed.sse, m=len(X)), [(Tex(r"\sigma^2"), variance)], slips)
            case Descended() if len(self.theta) <= LONGEST_ANSWER:
                eta = self.trace.last(Compared).eta
                ask = Say("ask_descent", before=step.before, gradient=step.gradient, eta=eta)
                slips = [(Say("slip_uphill"), [step.before + eta * step.gradient])]
                return Fill(ask, [(Tex(r"\theta"), step.theta)], slips)
        return None

    def line(self, step: Step | Descent) -> Row | None:
        match step:
            case Multiplied() if len(self.G) <= 3:
                return Row([Tex(r"X^{\mathsf T} X"), [*self.G]])
            case Equated():
                return Row([Tex(r"X^{\mathsf T} y"), self.moments])
            case RowOperation():
                return Row([Say("row_number", row=step.row + 1), step.after])
            case Solved():
                return Row([Tex(r"\theta"), step.theta])
            case Predicted():
                return Row([Tex("e_{@i}", i=self.data.roles.row_names[step.i]), step.residual])
            case Summed():
                return Row(["SSE", step.sse])
            case Likely():
                return Row([Tex(r"\sigma^2"), step.noise_variance])
            case Descended():
                return Row([Tex("k = @k", k=step.k), step.theta])
        return None

    def phase(self, step: Step | Descent) -> Say:
        if isinstance(step, Designed | Multiplied | Equated):
            return Say("phase_equations")
        if isinstance(step, RowOperation | Rounded | Solved):
            return Say("phase_solve")
        return Say("phase_descent" if isinstance(step, Descent) else "phase_residuals")

    def finish(self) -> Outcome:
        solved, likely, summed = self.trace.last(Solved), self.trace.last(Likely), self.summed
        result = {"theta": self.theta, "rank": solved.rank, "unique": solved.z is None, **vars(summed), **vars(likely)}
        share = {} if summed.r_squared is None else {"r_squared": summed.r_squared}
        return Outcome("done", result | {"J": summed.sse / 2}, {"theta": self.theta, "sse": summed.sse, **share})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return [["x", "y"], *([x, random.randint(0, 9)] for x in sorted(random.sample(range(-2, 5), 4)))], {}


def worthwhile(replay: LeastSquaresReplay) -> bool:
    """A clear trend that no line fits exactly, equations that need eliminating, and coefficients in tenths."""
    tidy = all(value and 10 % value.denominator == 0 for value in replay.theta)
    return bool(tidy and replay.G[0, 1] and 0.5 < replay.summed.r_squared < 1)


LESSON = Lesson(REGRESSION, Settings, LeastSquaresReplay, Fresh(draft, worthwhile, 16))
