"""The singular value decomposition lesson."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Matrix, is_exact, sqrt
from algorithms.linear_algebra.spectrum import as_floats, equal_to, side_by_side
from algorithms.linear_algebra.svd import (
    Another,
    Expanded,
    LeftVector,
    Mapped,
    Multiplied,
    Orthogonal,
    Product,
    RightVector,
    SingularValue,
    Started,
    Step,
    svd,
)
from inputs.errors import InputError
from inputs.kinds.matrices import MATRIX, NamedMatrix
from inputs.settings import Whole, setting
from tracers.kit.frame import Cell, Frame, Panel, Row, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, dot, joined, total
from tracers.kit.questions import Question
from tracers.kit.recording import record
from tracers.linear_algebra.blocks import Blocks, column, diagonal, lambda_minus, row, telling_entry
from tracers.linear_algebra.eigenproblem import expansion, normalising, solution
from tracers.linear_algebra.svd_geometry import Geometry
from tracers.linear_algebra.svd_questions import draft, question


@dataclass(frozen=True)
class Settings:
    k: int | None = setting(Whole(1, 100))


class SvdReplay(Replay):
    widths = (3, 2)
    header = (("", 1), (Say("value"), 5))

    def __init__(self, data: NamedMatrix, settings: Settings) -> None:
        self.data, self.A, (self.m, self.n) = data, data.A, data.A.shape
        if settings.k and settings.k > min(self.m, self.n):
            raise InputError("more_than_rank", given=settings.k, most=min(self.m, self.n))
        self.trace = record(svd(self.A, settings.k), True, 1, LeftVector, Another)
        self.factors = factors = self.trace.steps[0].factors
        self.exact, self.W = is_exact(factors.v[0].direction), self.trace.last(Multiplied).W
        self.U, self.V = (side_by_side(units) for units in (factors.u, factors.v))
        self.Sigma = np.zeros((len(factors.u), self.n), dtype=object)
        self.Sigma[range(len(factors.sigma)), range(len(factors.sigma))] = factors.sigma
        self.picture, self.block = Geometry(factors), Blocks(data.hand_sized)
        self.problem = Say("problem", m=self.m, n=self.n)

    def frame(self, step: Step) -> Frame:
        block = self.block
        match step:
            case Started():
                said, asides = Say("started", m=self.m, n=self.n), [Say("large")] * (not self.data.hand_sized)
                return self.show(step, said, "gram", [block("A", self.A)], asides)
            case Multiplied():
                return self.multiplied(step)
            case Expanded(coefficients, eigenvalues):
                asides = [expansion("W", self.W, coefficients), solution(coefficients, eigenvalues)]
                return self.show(
                    step, Say("expanded"), "eigen", [block(r"\lambda I - W", lambda_minus(self.W))], asides
                )
            case SingularValue():
                return self.singular_value(step)
            case RightVector(i=i):
                said = Say("right", i=i + 1, eigenvalue=self.factors.eigenvalues[i])
                asides = [Say("eigenvalue_repeated", count=step.multiplicity)] * (step.multiplicity > 1)
                asides += normalising(Symbol("v", i + 1), self.factors.v[i], step.equations)
                V = block("V", self.V, column(i), known=lambda _, b: b <= i)
                terms = [block(rf"W - \lambda_{{{i + 1}}} I", step.shifted, diagonal()), ",", V]
                return self.show(step, said, "right", terms, asides)
            case LeftVector():
                return self.left_vector(step)
            case Orthogonal():
                j = min(1, self.n - 1)
                said = Say("orthogonal", j=j + 1, terms=dot(self.V[:, 0], self.V[:, j]), value=Lit(step.VtV[0, j]))
                terms = [block(r"V^{\mathsf T} V", step.VtV, [(0, j)]), ",", block(r"U^{\mathsf T} U", step.UtU)]
                return self.show(step, said, "product", terms)
            case Product():
                return self.product(step)
            case Mapped():
                return self.mapped(step)
            case Another(i=i):
                changed = {i} if step.change == "sign" else {i, i + 1}
                U = block(r"\tilde U", step.U, column(*changed) * (step.change != "null_v"))
                V = block(r"\tilde V^{\mathsf T}", step.V.T, row(*changed) * (step.change != "null_u"))
                said = Say(f"another_{step.change}", i=i + 1, j=i + 2)
                return self.show(step, said, "product", [U, block(r"\Sigma", self.Sigma), V])
            case _:
                assert_never(step)

    def multiplied(self, step: Multiplied) -> Frame:
        A, i, block, small = self.A, step.row, self.block, self.data.hand_sized
        worked = [
            Say("entry", i=i + 1, j=j + 1, terms=dot(A[:, i], A[:, j]), value=Lit(step.W[i, j]))
            for j in range(i, self.n)[:3]
        ]
        W = block(r"W = A^{\mathsf T} A", step.W, row(i), known=lambda a, _: a <= i or not small)
        terms = [block(r"A^{\mathsf T}", A.T, row(i)), block("A", A), "=", W] if small else [W]
        return self.show(step, Say("multiplied", i=i + 1), "gram", terms, [*[Say("symmetric")] * (i > 0), *worked])

    def singular_value(self, step: SingularValue) -> Frame:
        i, r = step.i, self.factors.rank
        said = Say(
            "sigma" if i < r else "sigma_zero", i=i + 1, eigenvalue=step.eigenvalue, sigma=Lit(step.sigma), rank=r
        )
        Sigma = self.block(r"\Sigma", self.Sigma, [(i, i)], known=lambda a, b: a != b or a <= i, rounded=False)
        asides = [Say("tiny", i=i + 1, naive=step.naive)] * (step.naive is not None)
        return self.show(step, said, "sigma", [Sigma if self.data.hand_sized else self.spectrum(i)], asides)

    def left_vector(self, step: LeftVector) -> Frame:
        i, block, factors = step.i, self.block, self.factors
        U = block("U", self.U, column(i), known=lambda _, b: b <= i)
        if i >= factors.rank:
            working = normalising(Symbol("u", i + 1), factors.u[i], step.equations)
            terms = [block(r"A^{\mathsf T}", self.A.T), ",", U]
            return self.show(step, Say("completed", i=i + 1), "complete", terms, working)
        v, slots = factors.v[i], {"i": i + 1, "sigma": factors.sigma[i], "image": step.direction}
        slots |= {"norm2": v.norm2, "x": v.direction, "u": Lit(tuple(step.u))}
        working = [Say("left_divided" if v.norm2 == 1 else "left_scaled", **slots)]
        factor = [block("A", self.A), block(f"v_{{{i + 1}}}", self.V[:, i]), "→"] * self.data.hand_sized
        return self.show(step, Say("left", i=i + 1), "left", [*factor, U], working)

    def mapped(self, step: Mapped) -> Frame:
        name, matrix = {
            "rotate": (r"V^{\mathsf T}", self.V.T),
            "stretch": (r"\Sigma", self.Sigma),
            "rotate_back": ("U", self.U),
        }[step.stage]
        images = (
            Tex(r"@x \mapsto @image", x=Symbol("e" if self.n == 2 else "v", j + 1), image=image)
            for j, image in enumerate(step.images.T)
        )
        said = Say(step.stage, images=joined(r", \qquad ", images), sigma=list(self.factors.sigma[:2]))
        asides = [*self.turn(step, matrix), *[Say("axes_tracked")] * (self.n == 2)]
        return self.show(step, said, "product", [self.block(name, matrix)], asides)

    def product(self, step: Product) -> Frame:
        k, factors, block = step.k, self.factors, self.block
        i, j = telling_entry(step.product)
        layers = total(
            (joined(r" \times ", map(Factor, (factors.sigma[t], self.U[i, t], self.V[j, t]))) for t in range(k)), 4
        )
        slots = {"m": self.m, "n": self.n, "k": k, "i": i + 1, "j": j + 1}
        slots |= {"layers": layers, "entry": Lit(step.product[i, j])}
        if step.form == "full":
            places = [(a, b) for a in range(9) for b in range(9)]
            blocks = [
                block("U", self.U, row(i)[:k], [(a, b) for a, b in places if b >= k]),
                block(r"\Sigma", self.Sigma, dim=[(a, b) for a, b in places if max(a, b) >= k]),
                block(r"V^{\mathsf T}", self.V.T, column(j)[:k], [(a, b) for a, b in places if a >= k]),
            ]
            return self.show(step, Say("full", **slots), "product", blocks, [Say("thin")] * (len(factors.u) < self.m))
        sub = "r" if step.form == "compact" else "k"
        blocks = [
            block(f"U_{sub}", self.U[:, :k]),
            block(rf"\Sigma_{sub}", self.Sigma[:k, :k]),
            block(rf"V_{sub}^{{\mathsf T}}", self.V[:, :k].T),
        ]
        said = Say(step.form, dropped=total(factors.eigenvalues[k:], 6), error=Lit(sqrt(step.squared_error)), **slots)
        tied = k < factors.rank and k in equal_to(factors.eigenvalues, k - 1)
        asides = [Say("nothing_dropped")] * (k == factors.rank) + [Say("tied", k=k, next=k + 1)] * tied
        if step.form == "compact":
            asides = [Say("already_compact")] * (k == self.m == self.n)
        whole = block("A" if step.form == "compact" else "A_k", step.product)
        return self.show(step, said, "product", [*blocks, "=", whole], asides)

    def turn(self, step: Mapped, matrix: Matrix) -> list[Say]:
        """The angle, where the factor acts on a plane."""
        if step.stage == "stretch" or matrix.shape != (2, 2):
            return []
        (a, b), (c, d) = matrix.astype(float)
        angle = math.degrees(math.atan2(c, a))
        return [Say("rotation", angle=angle) if a * d - b * c > 0 else Say("reflection", angle=angle / 2)]

    def spectrum(self, focus: int) -> Table:
        sigma = self.factors.sigma
        rows = [
            Row(
                [i + 1, self.factors.eigenvalues[i], Cell(value, bar=float(value) / (float(sigma[0]) or 1))],
                "focus" if i == focus else "",
            )
            for i, value in list(enumerate(sigma))[max(focus - 11, 0) : focus + 1]
        ]
        return Table(
            Say("spectrum"), [Tex("i"), Tex(r"\lambda_i"), Tex(r"\sigma_i")], rows, excerpt(len(rows), focus + 1)
        )

    def show(self, step: Step, said: Say, at: str, terms: Sequence[Value], asides: Sequence[Say] = ()) -> Frame:
        left: Panel = terms[0] if isinstance(terms[0], Table) else self.block.panel(terms)
        return Frame(said, at, [[left], [self.picture.plot(step)]], asides)

    def question(self, step: Step) -> Question | None:
        return question(self, step)

    def line(self, step: Step) -> Row | None:
        match step:
            case Multiplied() if step.row == self.n - 1:
                return Row([Tex("W"), step.W if self.n <= 5 else list(step.W)])
            case Expanded():
                return Row([Tex(r"\lambda"), list(step.eigenvalues)])
            case SingularValue():
                return Row([Tex(r"\sigma_{@i}", i=step.i + 1), step.sigma])
            case RightVector():
                return Row([Symbol("v", step.i + 1), tuple(step.v)])
            case LeftVector():
                return Row([Symbol("u", step.i + 1), tuple(step.u)])
            case Product(form="truncated"):
                return Row([Tex(r"\|A - A_{@k}\|_F = @error", k=step.k, error=sqrt(step.squared_error))])
            case Product():
                return Row([Say(f"{step.form}_line", k=step.k)])
        return None

    def phase(self, step: Step) -> Say:
        names = {
            Started: "gram",
            Multiplied: "gram",
            Expanded: "sigma",
            SingularValue: "sigma",
            RightVector: "right",
            LeftVector: "left",
            Mapped: "geometry",
            Another: "another",
        }
        return Say(f"phase_{names.get(type(step), 'product')}")

    def finish(self) -> Outcome:
        factors, last = self.factors, self.trace.last(Product)
        result = {
            "singular_values": factors.sigma,
            "eigenvalues": factors.eigenvalues,
            "rank": factors.rank,
            "U": as_floats(factors.u),
            "Vt": as_floats(factors.v).T,
            "k": last.k,
            "A_k": last.product,
            "error": math.sqrt(last.squared_error),
        }
        answer = {
            "sigma": tuple(factors.sigma),
            "rank": factors.rank,
            "u1": tuple(self.U[:, 0]),
            "v1": tuple(self.V[:, 0]),
            "error": sqrt(last.squared_error),
        }
        return Outcome("done", result, answer)


LESSON = Lesson(MATRIX, Settings, SvdReplay, Fresh(draft, lambda replay: replay.factors.rank == 2, 21))
