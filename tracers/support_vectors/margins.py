"""The frames and questions that the hard-margin and soft-margin lessons share."""

from collections.abc import Iterable, Sequence
from typing import Any, assert_never

import numpy as np

from algorithms.arithmetic import Matrix, Vector, like
from algorithms.support_vectors.lagrange import (
    GRAM_CORNER,
    ONE_BY_ONE,
    Balanced,
    Combined,
    Constrained,
    Differentiated,
    Dualised,
    Multiplied,
    Offset,
    Posed,
    Shared,
    Solution,
    Weighted,
)
from inputs.kinds.points import LabelledPoints
from tracers.kit.frame import Block, Cell, Frame, Matrices, Panel, Plot, Row, Table, excerpt
from tracers.kit.lesson import Replay
from tracers.kit.marks import Mark
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, dot, total
from tracers.kit.plane import Plane
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.support_vectors.pictures import band, rows_to_show, supporters
from tracers.support_vectors.working import beside, every_step, signed_sum, squared


class MarginReplay(Replay):
    """Each lesson words these steps in its own way, under the same keys."""

    widths = (1, 1)
    header = ((Say("svm_stage"), 1.3), (Say("svm_working"), 4.7))
    solution: Solution
    C: Value = None  # Without one, there is no slack.

    def __init__(self, data: LabelledPoints, steps: Iterable[Any]) -> None:
        self.data, self.plane, self.trace = data, Plane(data), every_step(steps)
        self.backdrop = self.plane.backdrop()

    def symbol(self, letter: str, row: int) -> Tex:
        return Tex(rf"\{letter}_{{@i}}", i=self.data.roles.row_names[row])

    def names(self, rows: Sequence[int]) -> Value:
        return self.plane.names(rows) or Say("svm_none")

    def picture(self, line: Solution | None = None, focus: Sequence[int] = (), *extra: Mark) -> Plot:
        marks = band(self.plane, line.w, line.b) if line else []
        return Plot(
            Say("svm_plane"), self.backdrop, [*marks, *extra, self.plane.rings("focus", focus, "focus", size=16)]
        )

    def supporters(self, solution: Solution) -> Mark:
        return supporters(self.plane, solution.support)

    def table(
        self, title: Value, columns: Sequence[tuple[Value, Any]], focus: Sequence[int] = (), first: Sequence[int] = ()
    ) -> Table:
        """Each column has a heading and a function of the row. A large table shows the `first` rows before others."""
        y, size = self.data.y, len(self.data.y)
        rows = [
            Row(
                [self.plane.name(i), Cell(y[i], role=int(y[i] < 0)), *(cell(i) for _, cell in columns)],
                "focus" if i in focus else "",
            )
            for i in rows_to_show(self.data, [*focus, *first])
        ]
        return Table(title, ["", Tex("y_i"), *(name for name, _ in columns)], rows, excerpt(len(rows), size))

    def coordinates(self) -> tuple[Value, Any]:
        return Tex("x_i"), lambda i: self.data.X[i] if self.plane.dimension <= 3 else "…"

    def multipliers(self, focus: Sequence[int] = ()) -> Table:
        columns = [self.coordinates(), (Tex(r"\alpha_i"), self.solution.alpha.__getitem__)]
        return self.table(Say("svm_multipliers"), columns, focus, self.solution.support)

    def score(self, i: int) -> Tex:
        """yᵢ(w·xᵢ + b), multiplied out."""
        x, y = self.data.X[i], self.data.y[i]
        terms = signed_sum([(y * value, Tex(f"w_{{{k + 1}}}")) for k, value in enumerate(x)], 3)
        if not x.any():
            return Tex("b" if y > 0 else "-b")
        return Tex("@terms + b" if y > 0 else "@terms - b", terms=terms)

    def constraint(self, i: int) -> Tex:
        return Tex(r"@score \ge 1" + " - @xi" * (self.C is not None), score=self.score(i), xi=self.symbol("xi", i))

    def constraints(self, known: int | None = None, focus: Sequence[int] = ()) -> Table:
        written = (Say("svm_constraint"), lambda i: self.constraint(i) if known is None or i < known else None)
        return self.table(Say("svm_constraints"), [*[self.coordinates()] * self.data.hand_sized, written], focus)

    def gram(self, name: Tex, entries: Matrix, row: int | None = None, known: int = GRAM_CORNER) -> Matrices:
        size = len(entries) if self.data.hand_sized else min(len(entries), 4)
        names = [self.plane.name(i) for i in range(size)]
        cells = [[entries[i, j] if i < known else "·" for j in range(size)] for i in range(size)]
        lit = frozenset((row, j) for j in range(size) if row is not None)
        block = Block(name, cells, lit, row_names=names, column_names=names)
        return Matrices(Say("svm_gram"), [block], excerpt(size, len(self.data.X)))

    def sum_over(self, weights: Vector, term: Any, most: int) -> Tex:
        return signed_sum([(weight, term(i)) for i, weight in enumerate(weights[: most + 1])], most)

    def alpha(self, row: int) -> Tex:
        return self.symbol("alpha", row)

    def quadratic(self, Q: Matrix, rows: Sequence[int], scale: int = 1) -> list[tuple[Value, Value]]:
        """The terms of αᵀQα / scale: the squares, then the products."""
        a = [self.alpha(i) for i in rows]
        mixed = [(2 * Q[i, j] / scale, beside(a[i], a[j])) for i in range(len(a)) for j in range(i + 1, len(a))]
        squares = [Tex(r"\alpha_{@i}^2", i=self.data.roles.row_names[i]) for i in rows]
        return [*zip(np.diag(Q) / scale, squares, strict=True), *mixed]

    def balance(self) -> Tex:
        return self.sum_over(self.data.y, self.alpha, 6)

    def normal(self, most: int) -> Tex:
        return self.sum_over(self.data.y, lambda i: beside(self.alpha(i), self.data.X[i]), most)

    def shared_frame(self, step: Shared) -> Frame:
        X, y, name = self.data.X, self.data.y, self.plane.name
        focus: Sequence[int] = ()
        panel: Panel
        match step:
            case Posed():
                norm = signed_sum([(1, Tex(f"w_{{{k + 1}}}^2")) for k in range(X.shape[1])], 4)
                slack = self.sum_over(y * y, lambda i: self.symbol("xi", i), 6)
                said, at, panel = Say("posed", norm=norm, slack=slack, C=self.C), "primal", self.constraints(0)
            case Constrained(i=i):
                slots = {"y": Factor(y[i]), "point": X[i], "xi": self.symbol("xi", i), "written": self.constraint(i)}
                more = Say("svm_likewise", count=len(X) - 1) if step.for_all else None
                said, at, focus = Say("constrained", x=name(i), more=more, **slots), "primal", [i]
                panel = self.constraints(None if step.for_all else i + 1, focus)
            case Combined():
                inner = r"@a (@score - 1" + " + @xi" * (self.C is not None) + ")"
                terms = self.sum_over(
                    -y * y,
                    lambda i: Tex(inner, a=self.alpha(i), score=self.score(i), xi=self.symbol("xi", i)),
                    2 if self.C else 3,
                )
                said, at, panel = Say("combined", terms=terms, C=self.C), "dual", self.constraints()
            case Differentiated():
                said = Say("differentiated", normal=self.normal(3), balance=self.balance(), C=self.C)
                at, panel = "dual", self.constraints()
            case Multiplied(i=i):
                j, corner = min(i + 1, len(step.products) - 1), X[:GRAM_CORNER]
                slots = {"x": name(i), "z": name(j), "terms": dot(X[i], X[j]), "value": Lit(step.products[j])}
                key = "svm_gram_all" if step.for_all else "svm_gram_next" if i else "svm_gram_row"
                said, at, focus = Say(key, **slots), "dual", [i, j]
                panel = self.gram(Tex(r"x_i \cdot x_j"), corner @ corner.T, i, GRAM_CORNER if step.for_all else i + 1)
            case Dualised():
                terms = signed_sum(self.quadratic(step.Q, range(len(step.Q))), 6 if len(X) <= 3 else 3)
                linear = self.sum_over(y * y, self.alpha, 3)
                said = Say("dualised", terms=terms, linear=linear, balance=self.balance(), C=self.C)
                at, panel = "dual", self.gram(Tex(r"y_i y_j \, (x_i \cdot x_j)"), step.Q)
            case Balanced(free=focus):
                return Frame(self.solved(step), "solve", [[self.picture(None, focus)], [self.system(step)]])
            case Weighted():
                signed = self.solution.alpha * y
                terms = signed_sum([(signed[i], Tex("@x", x=X[i])) for i in self.solution.support[:6]], 4)
                flat = [Say("svm_no_line")] * (not step.w.any())
                alpha = self.solution.alpha
                free = np.count_nonzero((alpha > 0) & (alpha < like(alpha, self.C) if self.C else True))
                unworked = [Say("svm_from_solver", count=free + 1)] * (int(free) > ONE_BY_ONE)
                picture = self.picture(None, (), self.supporters(self.solution))
                said = Say("svm_weighted", terms=terms, w=Lit(step.w))
                return Frame(said, "w", [[picture], [self.multipliers()]], [*unworked, *flat])
            case Offset(j=j):
                said = Say("offset", x=name(j), y=y[j], products=dot(self.solution.w, X[j]), b=Lit(step.b))
                return Frame(said, "b", [[self.picture(self.solution, [j])], [self.offset_panel(j)]])
            case _:
                assert_never(step)
        tried = self.opening() if isinstance(step, Posed | Constrained) else []
        asides = [Say("tried_band")] * bool(tried and isinstance(step, Posed))
        return Frame(said, at, [[self.picture(None, focus, *tried)], [panel]], asides)

    def opening(self) -> list[Mark]:
        """A band that is allowed but not the best, to show what the constraints mean."""
        return []

    def offset_panel(self, j: int) -> Panel:
        return self.multipliers([j])

    def solved(self, step: Balanced) -> Say:
        unknowns = [*map(self.alpha, step.free), Tex("b")]
        first = signed_sum(zip(step.matrix[0], unknowns, strict=True))
        slots = {"x": self.plane.name(step.free[0]), "first": first, "right": step.right[0]}
        return Say("balanced", unknowns=tuple(unknowns[:-1]), values=Lit(step.alpha), b=self.solution.b, **slots)

    def system(self, step: Balanced) -> Matrices:
        names = [*map(self.plane.name, step.free), Tex(r"\Sigma")]
        cells = np.column_stack([step.matrix, step.right])
        block = Block(
            None,
            cells,
            frozenset((0, j) for j in range(len(cells) + 1)),
            frozenset(),
            names,
            [*map(self.alpha, step.free), Tex("b"), "="],
        )
        return Matrices(Say("svm_equations"), [block], Say("svm_equations_note"))

    def shared_line(self, step: Shared) -> Row | None:
        match step:
            case Constrained(i=i):
                return Row([self.plane.name(i), self.constraint(i)])
            case Differentiated():
                return Row([Tex(r"\partial L / \partial b"), Tex("@sum = 0", sum=self.balance())])
            case Multiplied(i=i) if not step.for_all:
                return Row([Tex(r"@x \cdot x_j", x=self.plane.name(i)), step.products])
            case Dualised():
                terms = signed_sum(self.quadratic(step.Q, range(len(step.Q)), 2), 2)
                return Row([Tex("W"), Tex(r"@terms - \sum \alpha_i", terms=terms)])
            case Balanced():
                return Row([[*map(self.alpha, step.free)], step.alpha])
            case Weighted():
                return Row([Tex("w"), step.w])
            case Offset():
                return Row([Tex("b"), step.b])
        return None

    def shared_question(self, step: Shared) -> Question | None:
        X, y, name = self.data.X, self.data.y, self.plane.name
        if X.shape[1] >= LONGEST_ANSWER:
            return None
        match step:
            case Constrained(i=i) if step.for_all or i == int(np.argmax(y < 0)):
                slips = [(Say("svm_slip_label"), [np.append(x, 1)]) for x in (X[i], y[i] * X[i])]
                ask = Say("svm_ask_constraint", x=name(i), point=X[i], y=y[i])
                return Fill(ask, [(Say("svm_coefficients"), step.coefficients)], slips)
            case Multiplied(i=i) if not step.for_all:
                slips = [(Say("svm_slip_signed"), [y[i] * y * step.products])]
                ask = Say("svm_ask_gram", x=name(i), points=list(X))
                return Fill(ask, [(Tex(r"@x \cdot x_j", x=name(i)), step.products)], slips)
            case Weighted() if len(self.solution.support) <= LONGEST_ANSWER:
                slips = [(Say("svm_slip_label"), [self.solution.alpha @ X])]
                return Fill(Say("svm_ask_w"), [(Tex("w"), step.w)], slips, (), [[self.picture()], [self.multipliers()]])
            case Offset(j=j):
                w = self.solution.w
                slips = [(Say("svm_slip_label"), [1 - w @ X[j]]), (Say("svm_slip_on_line"), [-(w @ X[j])])]
                return Fill(Say("svm_ask_b", x=name(j), point=X[j], y=y[j], w=w), [(Tex("b"), step.b)], slips)
        return None

    def shared_phase(self, step: Shared) -> Say:
        if isinstance(step, Posed | Constrained):
            return Say("svm_phase_primal")
        return Say("svm_phase_solve" if isinstance(step, Balanced | Weighted | Offset) else "svm_phase_dual")

    def squares(self, w: Vector) -> Value:
        return total((squared(Factor(value, base=True)) for value in w), 4)

    def answer(self) -> tuple[dict[str, Any], dict[str, Value]]:
        """The part of the result, and of the answer, that both lessons give."""
        found = self.solution
        model = {"alpha": found.alpha, "w": found.w, "b": found.b}
        result = {
            "margins": found.margins,
            "support_vectors": np.add(found.support, 1),
            "margin_width": found.width,
            "positive": self.data.classes[0],
            "negative": self.data.classes[1],
        }
        return model | result, model | {"support": self.names(found.support)}
