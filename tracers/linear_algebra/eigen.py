"""The lesson on eigenvalues and eigenvectors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number, is_exact, like
from algorithms.linear_algebra.eigen import (
    Diagonalised,
    Expanded,
    Found,
    Judged,
    Lacking,
    NotDiagonalised,
    Powered,
    Reduced,
    Rotating,
    Solved,
    Started,
    Step,
    Tried,
    eigen,
)
from algorithms.linear_algebra.spectrum import Unit, is_symmetric, shifted_rows
from inputs import drafts
from inputs.errors import InputError
from inputs.kinds.matrices import MATRIX, NamedMatrix
from inputs.limits import COLUMNS
from inputs.settings import Whole, setting, vector
from tracers.kit.frame import Cell, Columns, Frame, Panel, Plot, Row, Table, excerpt, nearby
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, dot, joined, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question, either_or
from tracers.kit.recording import record
from tracers.linear_algebra.blocks import Blocks, abridged, column, diagonal, lambda_minus, polynomial
from tracers.linear_algebra.eigen_geometry import Geometry, complex_plane, curve, entries
from tracers.linear_algebra.eigenproblem import equations, expansion, normalising, solution

DRAWN_SIZE = 3  # A longer vector is plotted entry by entry.


@dataclass(frozen=True)
class Settings:
    start: tuple[Fraction, ...] | None = setting(vector)
    rounds: int = setting(Whole(1, 200), "5")


def written(real: Number, imaginary: Number) -> Value:
    """An eigenvalue, or a complex pair."""
    if not imaginary:
        return real
    times = "" if math.isclose(imaginary, 1) else r"@b\,"
    return Tex("@a " * bool(real) + rf"\pm {times}\mathrm{{i}}", a=real, b=imaginary)


class EigenReplay(Replay):
    widths = (6, 5)
    header = (("", 1), (Say("value"), 5))

    def __init__(self, data: NamedMatrix, settings: Settings) -> None:
        self.A, (self.n, columns) = data.A, data.A.shape
        if not 2 <= self.n == columns:
            raise InputError("eigen_not_square", rows=self.n, columns=columns)
        if settings.start and (len(settings.start) != self.n or not any(settings.start)):
            raise InputError("eigen_bad_start", needed=self.n)
        start = like(self.A, settings.start) if settings.start else None
        self.trace = record(eigen(self.A, start, settings.rounds), True, 1, Powered, Judged)
        self.spaces, self.roots = self.trace.steps[0].spaces, self.trace.last(Solved)
        self.picture, self.block = Geometry(self.A, self.spaces), Blocks(data.hand_sized)
        self.problem = Say("problem", n=self.n, start=self.trace.last(Tried).x)
        self.values = [
            written(space.value, space.imaginary) for space in self.spaces for _ in range(space.multiplicity)
        ]

    def frame(self, step: Step) -> Frame:
        A, block, picture, n = self.A, self.block, self.picture, self.n
        match step:
            case Started():
                return self.show(Say("started"), "polynomial", [block("A", A)], picture.plot(0))
            case Tried(x, image):
                slots = {"x": abridged(x), "terms": dot(A[0], x), "first": image[0], "image": Lit(abridged(image))}
                said = Say("turned" if step.turned else "not_turned", **slots)
                terms = [block("A", A), block("x", x), "=", block("Ax", image, column(0))]
                return self.show(said, "polynomial", terms, picture.plot(0, picture.acting(x, image, "x")))
            case Expanded():
                terms = [block(r"\lambda I - A", lambda_minus(A))]
                asides = [expansion("A", A, step.coefficients)]
                return self.show(Say("expanded"), "polynomial", terms, curve(self.roots, False), asides)
            case Solved():
                return self.solved(step)
            case Reduced():
                return self.reduced(step)
            case Found():
                return self.found(step)
            case Lacking(i=i):
                counts = {"n": n, "rank": n - step.dimension, "count": step.dimension, "times": step.multiplicity}
                said, (shifted, _) = (
                    Say("lacking", value=step.eigenvalue, **counts),
                    shifted_rows(A, step.eigenvalue, 0),
                )
                return self.show(said, "vector", [block(r"A - \lambda I", shifted)], picture.plot(i + step.dimension))
            case Rotating(i=i):
                said = Say(
                    "rotating",
                    roots=written(step.real, step.imaginary),
                    size=step.size,
                    degrees=step.degrees,
                    real=step.real,
                    square=Factor(step.real, True),
                    other=Factor(step.imaginary, True),
                )
                return self.show(said, "solve", [block("A", A)], picture.plot(i))
            case Diagonalised():
                name, Q = r"Q^{\mathsf T}" if step.symmetric else "Q^{-1}", step.Q
                said = Say(
                    "orthogonal" if step.symmetric else "similar",
                    terms=dot(step.inverse[0], Q[:, 0]),
                    value=self.values[0],
                    entry=Lit(step.diagonal[0, 0]),
                )
                factors = (
                    [block(name, step.inverse), block("A", A), block("Q", Q), "="] if n <= 3 else [block("Q", Q), ","]
                )
                return self.show(
                    said, "diagonal", [*factors, block(f"{name} A Q", step.diagonal, diagonal())], picture.plot(n)
                )
            case NotDiagonalised():
                said = Say(f"no_diagonal_{step.reason}", n=n, count=step.vectors)
                return self.show(said, "diagonal", [block("A", A)], picture.plot(n))
            case Powered(t, before, y):
                said = Say(
                    "powered" if step.scale else "powered_zero",
                    t=t,
                    previous=t - 1,
                    y=abridged(y),
                    scale=step.scale,
                    x=Lit(abridged(step.x)),
                    terms=dot(before, y) if n <= 3 else before @ y,
                    bottom=Factor(before @ before),
                    estimate=step.estimate,
                )
                terms = [block("A", A), block(f"x_{{{t - 1}}}", before), "=", block("y", y, column(0))]
                return self.show(said, "power", terms, self.heading(t))
            case Judged():
                said = Say(
                    f"power_{step.verdict}",
                    i=step.i + 1,
                    j=step.j + 1,
                    value=step.eigenvalue,
                    estimate=step.estimate if step.verdict.startswith("arrived") else float(step.estimate),
                    first=step.first,
                    second=step.second,
                    ratio=Lit(step.second / (step.first or 1)),
                )
                return Frame(said, "power", [[self.rounds(step)], [self.heading(self.trace.last(Powered).t)]])
            case _:
                assert_never(step)

    def solved(self, step: Solved) -> Frame:
        check = Say("trace_check", terms=total(map(Factor, step.real), 6), trace=step.trace)
        terms = [self.block("A", self.A, diagonal())]
        if expanded := self.trace.last(Expanded):
            asides = [solution(expanded.coefficients, step.real, self.values), check]
            return self.show(Say("solved"), "roots", terms, curve(step, True), asides)
        said = Say("by_library", roots=Lit(joined(r",\ ", self.values, 8)))
        return self.show(said, "roots", terms, complex_plane(step), [check])

    def reduced(self, step: Reduced) -> Frame:
        i, rows = step.i, step.equations
        name = Tex("A @sign @size I", sign=Tex("+" if step.eigenvalue < 0 else "-"), size=abs(step.eigenvalue))
        terms: list[Value] = [self.block(name, step.shifted, diagonal())]
        said = Say("all_free", i=i + 1)
        if len(rows):
            terms += ["→", self.block(Tex("@name", name=Say("rows_left")), rows)]
            said = Say("reduced", i=i + 1, value=step.eigenvalue, free=self.n - len(rows), equations=equations(rows))
        return self.show(said, "solve", terms, self.picture.plot(i))

    def found(self, step: Found) -> Frame:
        i, value, block, picture = step.i, step.eigenvalue, self.block, self.picture
        said = Say("found", i=i + 1, value=value)
        effect = "flattens" if value == 0 else "keeps" if value == 1 else "reverses" if value < 0 else "stretches"
        asides = [Say(effect, value=abs(value)), *[Say("repeated", count=step.dimension)] * (step.dimension > 1)]
        rows = next((s.equations for s in self.trace.all(Reduced) if s.eigenvalue == value), self.A[:0])
        asides += normalising(Symbol("v", i + 1), Unit(step.direction, step.norm2), rows)
        x, image = ("x", "Ax") if is_exact(step.direction) else ("v", "Av")
        terms = [block("A", self.A), block(x, step.direction), "=", block(image, step.image), "="]
        terms += [Lit(value), block(x, step.direction)]
        if self.n > DRAWN_SIZE:
            plot = entries(Symbol("v", i + 1), np.array(step.v, dtype=float))
        else:
            plot = picture.plot(i + 1, picture.acting(step.direction, step.image, "v") if i in picture.vectors else [])
        return self.show(said, "vector", terms, plot, asides)

    def heading(self, t: int) -> Plot:
        rounds, end = self.trace.all(Powered), self.trace.last(Judged)
        if self.n > DRAWN_SIZE:
            goal = (Symbol("v", end.i + 1), self.picture.vectors[end.i]) if end.i in self.picture.vectors else None
            return entries(Symbol("x", t), rounds[t - 1].x.astype(float), goal)
        return self.picture.heading([rounds[0].before, *(step.x for step in rounds[:t])], self.n)

    def rounds(self, end: Judged) -> Table:
        steps = self.trace.all(Powered)
        shown = [steps[t] for t in nearby(len(steps), len(steps) - 1, 12)]
        errors = [abs(float(step.estimate - end.eigenvalue)) for step in shown]
        rows = [
            Row([step.t, *[step.x] * (self.n <= 3), step.estimate, Cell(error, bar=error / (max(errors) or 1))])
            for step, error in zip(shown, errors, strict=True)
        ]
        header = [Tex("t"), *[Tex("x_t")] * (self.n <= 3), Tex(r"\mu"), Tex(r"|\mu - \lambda_{@i}|", i=end.i + 1)]
        if end.verdict == "tied":  # There is no one eigenvalue to measure against.
            header, rows = header[:-1], [Row(row.cells[:-1]) for row in rows]
        return Table(Say("power_table"), header, rows, excerpt(len(rows), len(steps)))

    def show(self, said: Say, at: str, terms: Sequence[Value], plot: Panel, asides: Sequence[Say] = ()) -> Frame:
        return Frame(said, at, [[self.block.panel(terms)], [plot]], asides)

    def question(self, step: Step) -> Question | None:
        A, short = self.A, self.n <= LONGEST_ANSWER
        slips: list[tuple[Say, list[Value]]]
        plain: Columns = [[self.block.panel([self.block("A", A)])], [self.picture.plot(0)]]
        match step:
            case Tried(x, image):
                return either_or(
                    Say("ask_turned", x=x, image=image), Say("is_eigen"), Say("not_eigen"), not step.turned
                )
            case Expanded() if self.n <= 3:
                wanted = tuple(step.coefficients[1:])
                slips = [(Say("slip_trace_sign"), [(-wanted[0], *wanted[1:])])]
                if self.n == 2:
                    slips.append((Say("slip_cross_term"), [(wanted[0], A[0, 0] * A[1, 1] + A[0, 1] * A[1, 0])]))
                names = ", ".join(f"c_{j + 1}" for j in range(self.n))
                form = Tex(
                    r"\lambda^2 + c_1 \lambda + c_2"
                    if self.n == 2
                    else r"\lambda^3 + c_1 \lambda^2 + c_2 \lambda + c_3"
                )
                return Fill(Say("ask_polynomial", form=form), [(Tex(names), wanted)], slips)
            case Solved() if not any(step.imaginary) and (
                self.n == 2 or (self.n == 3 and all(map(is_exact, step.real)))
            ):
                roots = tuple(step.real)
                ask = Say("ask_roots", polynomial=polynomial(self.trace.last(Expanded).coefficients))
                slips = [
                    (Say("slip_rising"), [roots[::-1]]),
                    (Say("slip_diagonal"), [sorted(A.diagonal(), reverse=True)]),
                ]
                return Fill(ask, [(Tex(r"\lambda"), roots)], slips, columns=plain)
            case Found(i=i, dimension=1) if short and (is_exact(step.direction) or self.n == 2):
                ask, v = Say("ask_vector", value=step.eigenvalue), np.array(step.v, dtype=float)
                slips = [(Say("slip_not_unit"), [sign * step.direction]) for sign in (1, -1)]
                return Fill(ask, [(Symbol("v", i + 1), tuple(step.v))], slips, [[-v]])
            case Diagonalised() | NotDiagonalised():
                return either_or(Say("ask_diagonal"), Say("can"), Say("cannot"), isinstance(step, Diagonalised))
            case Powered(t, before) if short and t <= 2 and step.scale:
                other = A.T @ before
                slips = [
                    (Say("slip_unscaled"), [step.y]),
                    (Say("slip_transposed"), [other / (np.abs(other).max() or 1)]),
                ]
                return Fill(
                    Say("ask_power", t=t, previous=t - 1, x=before), [(Symbol("x", t), step.x)], slips, columns=plain
                )
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Expanded():
                return Row([Tex("@p = 0", p=polynomial(step.coefficients))])
            case Solved():
                return Row([Tex(r"\lambda"), self.listed()])
            case Found():
                return Row([Symbol("v", step.i + 1), tuple(step.v)])
            case Diagonalised():
                return Row([Tex(r"Q^{\mathsf T} A Q = \Lambda" if step.symmetric else r"Q^{-1} A Q = \Lambda")])
            case NotDiagonalised():
                return Row([Say("no_diagonal_line")], "bad")
            case Powered():
                return Row([Symbol("x", step.t), step.x])
        return None

    def listed(self) -> list[Value]:
        return self.values if len(self.values) <= 8 else [*self.values[:4], "…", self.values[-1]]

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Tried | Expanded | Solved):
            return Say("phase_values")
        if isinstance(step, Diagonalised | NotDiagonalised):
            return Say("phase_diagonal")
        return Say("phase_power" if isinstance(step, Powered | Judged) else "phase_vectors")

    def finish(self) -> Outcome:
        end, diagonalisable = self.trace.last(Judged), bool(self.trace.last(Diagonalised))
        pairs = [{"eigenvalue": space.value, "v": unit.floats()} for space in self.spaces for unit in space.vectors]
        result = {
            "eigenvalues": self.roots.real,
            "imaginary_parts": self.roots.imaginary,
            "eigenvectors": pairs,
            "symmetric": is_symmetric(self.A),
            "diagonalisable": diagonalisable,
            "power": {"verdict": end.verdict, "estimate": end.estimate, "x": self.trace.last(Powered).x},
        }
        answer = {
            "values": self.listed(),
            "diagonal": Say("can" if diagonalisable else "cannot"),
            "estimate": end.estimate,
        }
        return Outcome("done", result, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """A 2 × 2 matrix with no zero off its diagonal, and whole eigenvalues of different sizes."""
    while True:
        (a, b), (c, d) = drafts.whole_matrix(random, 2, 2, 7)
        c = random.choice((b, c))
        under = (a - d) ** 2 + 4 * b * c
        if b and c and a + d and under > 0 and (under**0.5).is_integer():
            return [[a, b], [c, d]], {
                "rounds": "2",
                "start": random.choice(("1, 0", "0, 1", "1, 1", "1, -1", "2, 1", "1, 2")),
            }


FRESH = Fresh(draft, lambda replay: replay.trace.last(Judged).verdict == "converging", 12)
LESSON = Lesson(MATRIX, Settings, EigenReplay, FRESH, most_rows=COLUMNS)
