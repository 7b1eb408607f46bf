"""The singular value decomposition lesson."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Matrix, is_exact, sqrt
from algorithms.linear_algebra.spectrum import as_floats, side_by_side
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
from inputs import drafts
from inputs.errors import InputError
from inputs.kinds.matrices import MATRIX, NamedMatrix
from inputs.settings import Whole, setting
from tracers.kit.frame import Cell, Frame, Panel, Row, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, dot, joined, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.linear_algebra.blocks import Blocks, column, lambda_minus, polynomial, row
from tracers.linear_algebra.svd_geometry import Geometry


@dataclass(frozen=True)
class Settings:
    k: int | None = setting(Whole(1, 100))


class SvdReplay(Replay):
    widths = (7, 4)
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
        A, factors, block, r = self.A, self.factors, self.block, self.factors.rank
        match step:
            case Started():
                return self.show(
                    step,
                    Say("started", m=self.m, n=self.n),
                    "gram",
                    [block("A", A)],
                    [Say("large")] * (not self.data.hand_sized),
                )
            case Multiplied(row=i):
                worked = [
                    Say("entry", i=i + 1, j=j + 1, terms=dot(A[:, i], A[:, j]), value=Lit(step.W[i, j]))
                    for j in range(i, self.n)[:3]
                ]
                W = block(
                    r"W = A^{\mathsf T} A",
                    step.W,
                    row(i),
                    known=lambda a, _: a <= i or not self.data.hand_sized,
                )
                blocks = [block(r"A^{\mathsf T}", A.T, row(i)), block("A", A), "=", W]
                return self.show(
                    step,
                    Say("multiplied", i=i + 1),
                    "gram",
                    blocks if self.data.hand_sized else [W],
                    [*[Say("symmetric")] * (i > 0), *worked],
                )
            case Expanded():
                said = Say("expanded", polynomial=polynomial(step.coefficients), roots=Lit(list(step.eigenvalues)))
                shifted = block(r"\lambda I - W", lambda_minus(self.W))
                return self.show(step, said, "eigen", [shifted], [Say("irrational")] * (not self.exact))
            case SingularValue(i=i):
                said = Say(
                    "sigma" if i < r else "sigma_zero",
                    i=i + 1,
                    eigenvalue=step.eigenvalue,
                    sigma=Lit(step.sigma),
                    rank=r,
                )
                Sigma = block(r"\Sigma", self.Sigma, [(i, i)], known=lambda a, b: a != b or a <= i)
                lost = 0 < step.eigenvalue < 1e-12 * factors.eigenvalues[0]
                return self.show(
                    step,
                    said,
                    "sigma",
                    [self.spectrum(i)] if not self.data.hand_sized else [Sigma],
                    [Say("tiny")] * bool(lost),
                )
            case RightVector(i=i):
                said = Say(
                    "right_exact" if self.exact else "right",
                    i=i + 1,
                    eigenvalue=factors.eigenvalues[i],
                    direction=step.direction,
                    norm2=step.norm2,
                    v=Lit(tuple(step.v)),
                )
                V = block("V", self.V, column(i), known=lambda _, b: b <= i)
                asides = [Say("repeated", count=step.multiplicity)] * (step.multiplicity > 1)
                return self.show(
                    step, said, "right", [block(rf"W - \lambda_{{{i + 1}}} I", step.shifted), ",", V], asides
                )
            case LeftVector(i=i):
                U = block("U", self.U, column(i), known=lambda _, b: b <= i)
                if i >= r:
                    said = Say(
                        "completed", i=i + 1, direction=step.direction, norm2=factors.u[i].norm2, u=Lit(tuple(step.u))
                    )
                    return self.show(step, said, "complete", [block(r"A^{\mathsf T}", A.T), ",", U])
                v = factors.v[i]
                said = Say(
                    "left_exact" if self.exact else "left",
                    i=i + 1,
                    sigma=factors.sigma[i],
                    norm2=v.norm2,
                    direction=v.direction,
                    image=step.direction,
                    u=Lit(tuple(step.u)),
                )
                return self.show(
                    step,
                    said,
                    "left",
                    [block("A", A), block(f"v_{{{i + 1}}}", self.V[:, i : i + 1]), "→", U]
                    if self.data.hand_sized
                    else [U],
                )
            case Orthogonal():
                last = min(1, self.n - 1)
                said = Say(
                    "orthogonal", j=last + 1, terms=dot(self.V[:, 0], self.V[:, last]), value=Lit(step.VtV[0, last])
                )
                return self.show(
                    step,
                    said,
                    "product",
                    [block(r"V^{\mathsf T} V", step.VtV), ",", block(r"U^{\mathsf T} U", step.UtU)],
                )
            case Product():
                return self.product(step)
            case Mapped():
                basis = "e" if self.n == 2 else "v"
                images = joined(
                    r", \qquad ",
                    (
                        Tex(r"@x \mapsto @image", x=Symbol(basis, j + 1), image=np.round(image, 12))
                        for j, image in enumerate(step.images.T)
                    ),
                )
                name, matrix = {
                    "rotate": (r"V^{\mathsf T}", self.V.T),
                    "stretch": (r"\Sigma", self.Sigma),
                    "rotate_back": ("U", self.U),
                }[step.stage]
                said = Say(step.stage, images=images, sigma=list(factors.sigma[:2]))
                return self.show(step, said, "product", [block(name, matrix)], self.turn(step, matrix))
            case Another(i=i):
                changed = {i} if step.change == "sign" else {i, i + 1}
                U = block("U'", step.U, column(*changed) * (step.change != "null_v"))
                V = block(
                    r"V'^{\mathsf T}",
                    step.V.T,
                    row(*changed) * (step.change != "null_u"),
                )
                return self.show(
                    step,
                    Say(f"another_{step.change}", i=i + 1, j=i + 2),
                    "product",
                    [U, block(r"\Sigma", self.Sigma), V],
                )
            case _:
                assert_never(step)

    def product(self, step: Product) -> Frame:
        k, factors, block = step.k, self.factors, self.block
        i, j = np.unravel_index(np.argmax(np.abs(step.product)), step.product.shape)
        layers = total(
            (joined(r" \times ", map(Factor, (factors.sigma[t], self.U[i, t], self.V[j, t]))) for t in range(k)), 4
        )
        slots = {
            "m": self.m,
            "n": self.n,
            "k": k,
            "i": i + 1,
            "j": j + 1,
            "layers": layers,
            "entry": Lit(step.product[i, j]),
        }
        if step.form == "full":
            places = [(a, b) for a in range(9) for b in range(9)]
            blocks = [
                block("U", self.U, dim=[(a, b) for a, b in places if b >= k]),
                block(r"\Sigma", self.Sigma, dim=[(a, b) for a, b in places if max(a, b) >= k]),
                block(r"V^{\mathsf T}", self.V.T, dim=[(a, b) for a, b in places if a >= k]),
            ]
            return self.show(step, Say("full", **slots), "product", blocks, [Say("thin")] * (len(factors.u) < self.m))
        sub = "r" if step.form == "compact" else "k"
        blocks = [
            block(f"U_{sub}", self.U[:, :k]),
            block(rf"\Sigma_{sub}", self.Sigma[:k, :k]),
            block(rf"V_{sub}^{{\mathsf T}}", self.V[:, :k].T),
        ]
        said = Say(step.form, dropped=total(factors.eigenvalues[k:], 6), error=Lit(sqrt(step.squared_error)), **slots)
        key = "A" if step.form == "compact" else "A_k"
        return self.show(
            step,
            said,
            "product",
            [*blocks, "=", block(key, step.product, [(int(i), int(j))])],
            [Say("nothing_dropped")] * (sub == "k" and k == factors.rank),
        )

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
            for i, value in list(enumerate(sigma))[max(focus - 14, 0) : focus + 1]
        ]
        return Table(
            Say("spectrum"), [Tex("i"), Tex(r"\lambda_i"), Tex(r"\sigma_i")], rows, excerpt(len(rows), len(sigma))
        )

    def show(self, step: Step, said: Say, at: str, terms: Sequence[Value], asides: Sequence[Say] = ()) -> Frame:
        left: Panel = terms[0] if isinstance(terms[0], Table) else self.block.panel(terms)
        return Frame(said, at, [[left], [self.picture.plot(step)]], asides)

    def question(self, step: Step) -> Question | None:
        A, factors = self.A, self.factors
        on_paper = self.data.hand_sized and max(self.m, self.n) <= LONGEST_ANSWER
        solvable = on_paper and (self.exact or self.n == 2)
        match step:
            case Multiplied(row=i) if on_paper:
                slips = [(Say("slip_other_order"), [(A @ A.T)[i]])] if self.m == self.n else []
                return Fill(Say("ask_row", i=i + 1), [(Say("row_name", i=i + 1), step.W[i])], slips)
            case Expanded() if solvable:
                roots = tuple(step.eigenvalues)
                return Fill(Say("ask_eigenvalues"), [(Tex(r"\lambda"), roots)], [(Say("slip_rising"), [roots[::-1]])])
            case SingularValue(i=i) if i < min(factors.rank, LONGEST_ANSWER):
                ask, name = Say("ask_sigma", i=i + 1, eigenvalue=step.eigenvalue), Symbol("σ", i + 1)
                return Fill(ask, [(name, step.sigma)], [(Say("slip_no_root"), [step.eigenvalue])])
            case RightVector(i=i, multiplicity=1) if solvable:
                ask = Say("ask_right", i=i + 1, eigenvalue=factors.eigenvalues[i], W=self.W)
                slips = [(Say("slip_not_unit"), [sign * step.direction]) for sign in (1, -1)]
                return Fill(ask, [(Symbol("v", i + 1), tuple(step.v))], slips, [[-factors.v[i].floats()]])
            case LeftVector(i=i) if on_paper and (i < factors.rank or self.m == factors.rank + 1):
                u, blanks = factors.u[i].floats(), [(Symbol("u", i + 1), tuple(step.u))]
                if i == factors.rank:
                    return Fill(Say("ask_completed", i=i + 1, A=A), blanks, also=[[-u]])
                slips = [(Say("slip_sign"), [-u]), (Say("slip_not_unit"), [u * float(factors.sigma[i])])]
                return Fill(Say("ask_left", i=i + 1, A=A), blanks, slips)
            case Product(form="truncated") if on_paper and step.squared_error:
                error = [(Tex(r"\|A - A_{@k}\|_F", k=step.k), sqrt(step.squared_error))]
                return Fill(Say("ask_error", k=step.k), error, [(Say("slip_no_root"), [step.squared_error])])
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Multiplied() if step.row == self.n - 1:
                return Row([Tex("W"), step.W if self.n <= 5 else list(step.W)])
            case Expanded():
                return Row([Tex(r"\lambda"), list(step.eigenvalues)])
            case SingularValue():
                return Row([Symbol("σ", step.i + 1), step.sigma])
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


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """A 3 × 2 matrix whose AᵀA is not diagonal, and has whole eigenvalues."""
    while True:
        rows = drafts.whole_matrix(random, 3, 2)
        (a, b), (_, c) = (np.array(rows).T @ rows).tolist()
        if b and math.sqrt((a - c) ** 2 + 4 * b * b).is_integer():
            return rows, {}


LESSON = Lesson(MATRIX, Settings, SvdReplay, Fresh(draft, lambda replay: replay.factors.rank == 2, 21))
