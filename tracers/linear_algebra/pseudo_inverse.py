"""The pseudo-inverse lesson."""

from dataclasses import dataclass, replace
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Matrix, Vector, denoised, like
from algorithms.linear_algebra.pseudo_inverse import (
    Assembled,
    Factored,
    Inverted,
    Penrose,
    Posed,
    Projected,
    Shortest,
    Solved,
    Step,
    pseudo_inverse,
)
from algorithms.linear_algebra.spectrum import side_by_side
from inputs import drafts
from inputs.errors import InputError
from inputs.kinds.matrices import MATRIX, NamedMatrix
from inputs.settings import setting, vector, words
from tracers.kit.frame import Block, Cell, Frame, Panel, Row, Table, excerpt, nearby
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, dot, product, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question, either_or
from tracers.kit.recording import record
from tracers.linear_algebra.blocks import CORNER, Blocks, abridged, column, diagonal, row, telling_entry
from tracers.linear_algebra.solution_sets import inputs, outputs

CONDITIONS = (r"A A^+ A = A", r"A^+ A A^+ = A^+", r"(A A^+)^{\mathsf T} = A A^+", r"(A^+ A)^{\mathsf T} = A^+ A")
PRODUCTS = ("A A^+ A", "A^+ A A^+", "A A^+", "A^+ A")
FRAGILE = 1000  # A ratio of singular values that is worth a warning.
HOLDS = 1e-8


@dataclass(frozen=True)
class Settings:
    b: str | None = setting(words)


def system(A: Matrix, text: str | None) -> tuple[Matrix, Vector]:
    if text is None:
        return A, like(A, [1] * len(A))
    if text.lower() == "last" and A.shape[1] > 1:
        return A[:, :-1], A[:, -1]
    b = () if text.lower() == "last" else vector("b", text)
    if len(b) != len(A):
        raise InputError("bad_right_side", needed=len(A))
    return A, like(A, b)


class PseudoInverseReplay(Replay):
    widths = (3, 2)
    header = ((Say("what"), 1.4), (Say("result"), 4.6))

    def __init__(self, data: NamedMatrix, settings: Settings) -> None:
        self.data, (self.A, self.b) = data, system(data.A, settings.b)
        self.trace = record(pseudo_inverse(self.A, self.b), True, 1, (), object)
        self.blocks, self.factors = Blocks(data.hand_sized), self.trace.last(Factored).factors
        self.X, self.x = self.trace.last(Assembled).pseudo_inverse, self.trace.last(Solved).x
        self.reciprocals = self.trace.last(Inverted).reciprocals
        self.U, self.V = side_by_side(self.factors.u), side_by_side(self.factors.v)
        self.problem = Say("problem", m=len(self.A), n=self.A.shape[1], b=self.b)

    def middle(self, values: Value) -> Matrix:
        """Σ, with these values on its diagonal."""
        entries = np.zeros((self.U.shape[1], self.V.shape[1]), dtype=object)
        entries[range(len(values)), range(len(values))] = values
        return entries

    def frame(self, step: Step) -> Frame:
        A, X, b, x, block, rank = self.A, self.X, self.b, self.x, self.blocks, self.factors.rank
        (m, n), sigma = A.shape, self.factors.sigma
        asides: list[Say] = []
        terms: list[Block | Value]
        side: Panel
        match step:
            case Posed():
                said = Say("posed", shape=Say("square" if m == n else "tall" if m > n else "wide", m=m, n=n))
                terms, at, side = [block("A", A), Tex("x"), "=", block("b", b)], "svd", self.checklist(0)
            case Factored():
                said, at, side = Say("factored", sigma=tuple(sigma), rank=rank), "svd", self.spectrum(False)
                middle = block(r"\Sigma", self.middle(sigma), diagonal(rank), rounded=False)
                terms = [block("U", self.U), middle, block(r"V^{\mathsf T}", self.V.T)]
            case Inverted():
                said, at, side = Say("inverted", values=Lit(tuple(step.reciprocals))), "invert", self.spectrum(True)
                ratio = float(sigma[0]) / float(sigma[rank - 1]) if rank else 0
                asides = [Say("fragile", ratio=float(f"{ratio:.2g}"))] * (ratio > FRAGILE)
                terms = [block(r"\Sigma", self.middle(sigma), rounded=False), "→", self.inverted(diagonal(rank))]
            case Assembled():
                i, j = telling_entry(X)
                parts = total((product(self.V[i, k], self.reciprocals[k], self.U[j, k]) for k in range(rank)), 4)
                said = Say("assembled", i=i + 1, j=j + 1, terms=parts, value=Lit(X[i, j]))
                asides = [Say("full_rank" if m > n else "invertible")] * (rank == n)
                factors = [block("V", self.V, row(i)), self.inverted(), block(r"U^{\mathsf T}", self.U.T, column(j))]
                terms, at, side = [*factors, "=", block("A^+", X, [(i, j)])], "assemble", self.spectrum(True)
            case Penrose():
                return self.penrose(step)
            case Solved():
                i = int(np.argmax(np.abs(x[:4])))
                said, at = Say("solved", i=i + 1, terms=dot(X[i], b), value=x[i], x=Lit(x)), "solve"
                terms = [block("A^+", X, row(i)), block("b", b), "=", block("x", x, row(i))]
                side = inputs(A, b, x, self.trace.last(Shortest).z, None)
            case Projected():
                key = "nearest" if step.residual.any() else "exact"
                vectors = {"b": abridged(b), "image": abridged(step.image), "residual": abridged(step.residual)}
                squares = total((Tex("{@e}^2", e=Factor(e, base=True)) for e in step.residual), 5)
                said = Say(key, **vectors, size=Lit(step.squared_residual), squares=squares)
                terms = [block("A", A), block("x", x), "=", block("Ax", step.image), ",", block("b", b)]
                at, side = "solve", outputs(A, b, rank, step)
            case Shortest(z=z):
                said, terms = Say("unique", x=x, size=Lit(step.squared_norm)), [block("A", A), ",", block("x", x)]
                if z is not None:
                    said = Say("shortest", freedom=step.freedom, z=z, size=Lit(step.squared_norm), more=Factor(z @ z))
                    terms = [block("A", A), block("z", z), "=", block("0", [0] * min(m, 9)), ",", block("x", x)]
                at, side = "solve", inputs(A, b, x, z, step)
            case _:
                assert_never(step)
        return Frame(said, at, [[block.panel(terms)], [side]], asides)

    def inverted(self, lit: Value = ()) -> Block:
        return self.blocks(r"\Sigma^+", self.middle(self.reciprocals).T, lit, rounded=False)

    def penrose(self, step: Penrose) -> Frame:
        k, A, X = step.condition - 1, self.A, self.X
        XA = denoised(self.trace.last(Penrose).product, 1)
        left, right = [(A, XA), (XA, X), (A, X), (X, A)][k]
        names = [("A", "A^+ A"), ("A^+ A", "A^+"), ("A", "A^+"), ("A^+", "A")][k]
        # Symmetry shows off the diagonal.
        mirrored = np.triu(step.product[:CORNER, :CORNER], 1) if k >= 2 else step.product
        i, j = telling_entry(mirrored if mirrored.any() else step.product)
        slots = {"i": i + 1, "j": j + 1, "terms": dot(left[i], right[:, j]), "value": Lit(step.product[i, j])}
        asides = [
            *[Say("identity" if step.is_identity else "not_identity")] * (k >= 2),
            *[Say("to_rounding" if step.error < HOLDS else "blurred", error=step.error)] * bool(step.error),
            *[self.inner_entry(XA)] * (k == 0),
            Say("entry", name=Tex(PRODUCTS[k]), **slots),
        ]
        terms = [
            self.blocks(names[0], left, row(i)),
            self.blocks(names[1], right, column(j)),
            "=",
            self.blocks(PRODUCTS[k], step.product, [(i, j), *[(j, i)] * (k >= 2)]),
        ]
        return Frame(Say(f"penrose_{k + 1}"), "check", [[self.blocks.panel(terms)], [self.checklist(k + 1)]], asides)

    def inner_entry(self, XA: Matrix) -> Say:
        i, j = telling_entry(XA)
        return Say("inner_first", i=i + 1, j=j + 1, terms=dot(self.X[i], self.A[:, j]), value=XA[i, j])

    def checklist(self, done: int) -> Table:
        marks = [Cell("✓", "good") if step.error < HOLDS else Cell("≈", "bad") for step in self.trace.all(Penrose)]
        rows = [
            Row([k + 1, Tex(condition), marks[k] if k < done else None], "focus" if k + 1 == done else "")
            for k, condition in enumerate(CONDITIONS)
        ]
        return Table(Say("conditions"), ["", "", ""], rows)

    def spectrum(self, inverted: bool) -> Table:
        sigma, rank = self.factors.sigma, self.factors.rank
        rows = [
            Row(
                [k + 1, Cell(sigma[k], bar=float(sigma[k]) / float(sigma[0] or 1)), *[self.reciprocals[k]] * inverted],
                "" if k < rank else "dim",
            )
            for k in nearby(len(sigma), 0, 12)
        ]
        header = [Tex("k"), Tex(r"\sigma_k"), *[Tex(r"\sigma_k^+")] * inverted]
        return Table(Say("singular_values"), header, rows, excerpt(len(rows), len(sigma)))

    def question(self, step: Step) -> Question | None:
        small = self.data.hand_sized and max(self.A.shape) <= LONGEST_ANSWER
        terms: list[Block | Value]
        slips: list[tuple[Say, list[Value]]]
        match step:
            case Inverted() if len(step.reciprocals) <= LONGEST_ANSWER:
                slips = [(Say("slip_eigenvalues"), [[float(value) ** 2 for value in step.reciprocals]])]
                return Fill(Say("ask_inverted"), [(Say("diagonal"), tuple(step.reciprocals))], slips)
            case Assembled() if small:
                i, block = telling_entry(self.X)[0], self.blocks
                terms = [block("V", self.V, row(i)), self.inverted(), block(r"U^{\mathsf T}", self.U.T)]
                columns: list[list[Panel]] = [[block.panel(terms)], [self.spectrum(True)]]
                return Fill(Say("ask_row", i=i + 1), [(Say("row_number", i=i + 1), self.X[i])], columns=columns)
            case Penrose(condition=3 | 4):
                name = Tex(PRODUCTS[step.condition - 1])
                ask = Say("ask_identity", name=name, m=len(self.A), n=self.A.shape[1], rank=self.factors.rank)
                columns = [
                    [self.blocks.panel([self.blocks("A", self.A), ",", self.blocks("A^+", self.X)])],
                    [self.checklist(step.condition - 1)],
                ]
                asked = either_or(ask, Say("yes"), Say("no"), step.is_identity)
                return replace(asked, columns=columns)
            case Solved() if small:
                return Fill(Say("ask_x", b=self.b), [(Tex("x"), self.x)])
            case Projected() if small:
                terms = [self.blocks("A", self.A), ",", self.blocks("x", self.x), ",", self.blocks("b", self.b)]
                slips = [(Say("slip_sign"), [-step.residual]), (Say("slip_solves"), [0 * self.b])]
                columns = [[self.blocks.panel(terms)], [self.checklist(4)]]
                return Fill(Say("ask_residual"), [(Tex("b - Ax"), step.residual)], slips, columns=columns)
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Factored():
                return Row([Tex(r"\sigma"), tuple(step.sigma)])
            case Inverted():
                return Row([Tex(r"\sigma^+"), tuple(step.reciprocals)])
            case Assembled() if self.data.hand_sized:
                return Row([Tex("A^+"), self.X])
            case Penrose():
                return Row(["✓" if step.error < HOLDS else "≈", Tex(CONDITIONS[step.condition - 1])])
            case Solved():
                return Row([Tex("x"), self.x])
            case Projected():
                return Row([Tex("b - Ax"), step.residual])
            case Shortest():
                return Row([Tex(r"\|x\|^2"), step.squared_norm])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Solved | Projected | Shortest):
            return Say("phase_solve")
        return Say("conditions" if isinstance(step, Penrose) else "phase_build")

    def finish(self) -> Outcome:
        projected, end = self.trace.last(Projected), self.trace.last(Shortest)
        answer = {"rank": self.factors.rank, "x": self.x, "squared_residual": projected.squared_residual}
        more = {"residual": projected.residual, "squared_norm": end.squared_norm, "unique": end.z is None}
        return Outcome("done", {"pseudo_inverse": self.X, **answer, **more}, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """A matrix of rank one."""
    left, right = ([random.choice((-2, -1, 1, 2)) for _ in range(size)] for size in (random.choice((2, 3)), 2))
    return np.outer(left, right).tolist(), {"b": ", ".join(str(random.randint(-3, 5)) for _ in left)}


def worthwhile(replay: PseudoInverseReplay) -> bool:
    """No x solves the system, and the best is tidy."""
    tidy = all(value and value.denominator <= 5 for value in replay.x)
    return bool(tidy and replay.trace.last(Projected).squared_residual)


LESSON = Lesson(MATRIX, Settings, PseudoInverseReplay, Fresh(draft, worthwhile, 12), most_rows=5_000)
