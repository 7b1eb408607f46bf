"""The lesson that finds PageRank by elimination."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from algorithms.arithmetic import NOISE, Matrix, Vector, largest, like
from algorithms.linear_algebra.elimination import Divided, RowOperation, Subtracted, Swapped
from algorithms.pagerank import algebraic
from algorithms.pagerank.algebraic import Built, Checked, Formed, Normalised, Solved, Undetermined, solve_ranks
from algorithms.pagerank.iteration import Converged, Iterated, Transition, pagerank
from inputs import limits
from inputs.kinds.links import LINKS, Links
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Block, Cell, Columns, Frame, Graph, Matrices, Panel, Row, State, Table
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, dot, product
from tracers.kit.questions import Question
from tracers.kit.recording import record
from tracers.pagerank.algebraic_questions import draft, question, worthwhile
from tracers.pagerank.web import Course, Web, arithmetic

MOST_PAGES = 3000
SHOWN_COLUMNS = 8
TOLERANCE, MOST_ITERATIONS = 1e-6, 500


@dataclass(frozen=True)
class Settings:
    d: Fraction = setting(Amount(0, 1), "0.85")
    dead_ends: str = setting(Choice("spread", "leak"), "spread")
    method: str = setting(Choice("elimination", "inverse"), "elimination")


@dataclass(frozen=True)
class Compared:
    iterations: int
    iterate: Vector
    gap: float  # The largest difference from the solution.
    settled: bool


Step = algebraic.Step | Compared


class AlgebraicReplay(Replay):
    widths = (7, 13)

    def __init__(self, data: Links, settings: Settings) -> None:
        self.data, self.names, self.n = data, data.nodes, len(data.nodes)
        limits.check("equations", self.n, MOST_PAGES)
        # In floats, a d this near to 1 makes the system as singular as 1 does.
        self.d = arithmetic(data, settings.d if data.hand_sized or 1 - settings.d > NOISE else 1).item()
        self.M = Transition(self.n, data.links, settings.dead_ends == "spread")
        self.wants_inverse = settings.method == "inverse"
        self.history = [(0, np.full(self.n, 1 / self.n))]
        self.trace = record(self.steps(), data.hand_sized, self.n, Compared, Compared)
        self.built, self.formed = self.trace.steps[:2]
        self.pages, self.solved = self.built.pages, self.trace.last(Solved)
        self.watched: dict[int, State] = dict.fromkeys(self.pages, "")
        self.inverting = self.wants_inverse and data.hand_sized and self.d < 1
        self.header = [(Say("pivot"), 1), (Say("operation"), 3), *[(Say("right_side"), 2)] * (not self.inverting)]
        self.operations = self.trace.all(RowOperation)
        matrices = [self.formed.augmented, *(step.augmented for step in self.trace.all(Normalised))]
        self.closing = [*matrices, *(step.matrix for step in self.operations)][-1]
        R = self.solved.R if self.solved else self.history[0][1]
        self.web = Web(data, self.M, R, float(R.max()))
        self.course = Course(self.web, Say("iteration"), ("t", "R"), self.history, R)
        self.givens = [self.web.graph(None)]
        self.problem = Say("problem_inverse" if self.inverting else "problem", n=self.n, d=self.d)

    def steps(self) -> Iterator[Step]:
        for step in solve_ranks(self.M, arithmetic(self.data, self.d), self.wants_inverse):
            yield step
        if isinstance(step, Checked):
            run = list(islice(pagerank(self.M, np.array([float(self.d)]), TOLERANCE), MOST_ITERATIONS + 1))
            self.history += [(later.t, later.R) for later in run if isinstance(later, Iterated)]
            t, R = self.history[-1]
            gap = float(np.abs(R - step.R.astype(float)).max())
            yield Compared(t, R, gap, isinstance(run[-1], Converged))

    def name(self, row: int) -> str:
        return self.names[self.pages[row]]

    def row(self, row: int) -> Symbol:
        return Symbol("r", row + 1)

    def frame(self, step: Step) -> Frame:
        web, d = self.web, self.d
        match step:
            case Built():
                dead = np.flatnonzero(self.M.degrees == 0).tolist()
                asides = [
                    *[Say("dead_spread" if self.M.spread else "dead_leak", pages=web.some(dead))] * bool(dead),
                    *[Say("excerpted", shown=len(self.pages), n=self.n)] * (not self.data.hand_sized),
                ]
                return Frame(
                    Say("built"), "matrix", [[web.graph(None, states=self.watched)], [self.transition()]], asides
                )
            case Formed():
                i, j = self.sample_entry()
                said = Say(
                    "formed",
                    row=self.row(i),
                    page=self.name(i),
                    column=self.name(j),
                    identity=int(i == j),
                    d=d,
                    m=self.built.M[i, j],
                    entry=Lit(step.B[i, j]),
                    n=self.n,
                    b=Lit(step.b[0]),
                )
                asides = [Say("beside_identity" if self.inverting else "no_inverse")] * self.wants_inverse
                panels = [self.system(step.augmented, {(i, j)}), self.transition({(i, j)})]
                return Frame(said, "form", [[self.graph(j, i)], panels[: 1 + self.roomy]], asides)
            case Normalised():
                lit = {(i, j) for i, page in enumerate(self.pages) if page == step.page for j in range(self.n + 1)}
                said = Say("normalised", page=self.names[step.page])
                return Frame(said, "form", [[web.graph(None, step.page)], [self.system(step.augmented, lit)]])
            case RowOperation():
                return self.operating(step)
            case Undetermined():
                states: dict[int, State] = {page: "bad" for trap in step.traps for page in trap}
                zero = {(i, j) for i, row in enumerate(self.closing) if not row.any() for j in range(len(row))}
                columns: Columns = [[web.graph(None, states=states)], [self.system(self.closing, zero)]]
                return Frame(Say("undetermined", traps=web.groups(step.traps), count=len(step.traps)), "read", columns)
            case Solved():
                return self.solution(step)
            case Checked():
                i = largest(step.R)[0]
                said = Say(
                    "checked" if self.data.hand_sized else "checked_floats",
                    page=self.names[i],
                    d=d,
                    inflow=web.inflow(step.R, i),
                    b=self.formed.b[0],
                    again=Lit(step.again[i]),
                    residual=step.residual,
                )
                flows = {(j, i): step.R[j] / int(self.M.degrees[j]) for j, target in web.links if target == i}
                table = self.beside(Say("substituted"), Tex(r"d M R + \tfrac{1 - d}{n}"), step.again, i)
                return Frame(said, "check", [[web.graph(step.R, i, flows)], [table]])
            case _:
                key = "iteration_unsettled" if not step.settled else "iteration_agrees"
                if step.settled and d == 1 and self.solved.total and step.iterate.sum() < 0.999:
                    key = "iteration_leaks"
                said = Say(key, t=step.iterations, tolerance=TOLERANCE, gap=Lit(step.gap))
                table = self.beside(Say("both_methods"), Symbol("R", step.iterations), step.iterate)
                return Frame(said, "check", [[web.graph(self.solved.R)], [table, self.course.until(math.inf)]])

    def operating(self, step: RowOperation) -> Frame:
        p, c, i = step.pivot, step.column, step.row
        slots = {"row": self.row(i), "pivot": self.row(p), "page": self.name(c), "operation": self.operation(step)}
        # The entry worked out in full is the last one that changes.
        j = int(np.flatnonzero(step.before != step.after)[-1])
        slots |= {"before": step.before[j], "after": Lit(step.after[j]), "column": self.heading(j)}
        if isinstance(step, Subtracted):
            key = "added" if step.factor < 0 else "subtracted"
            said = Say(key, entry=step.factor, size=abs(step.factor), under=Factor(step.matrix[p, j]), **slots)
        elif isinstance(step, Divided):
            said = Say("divided", divisor=Factor(step.divisor), **slots)
        else:
            said = Say("swapped", **slots)
        lit = {(p, c), *((i, column) for column in range(len(step.after)))}
        panels: list[Panel] = [self.system(step.matrix, lit, c), *[self.working(step)] * self.roomy]
        return Frame(said, "clear" if isinstance(step, Subtracted) else "pivot", [[self.graph(c, i)], panels])

    def solution(self, step: Solved) -> Frame:
        web, n = self.web, self.n
        asides = [Say("leaked", total=step.total)] * (not math.isclose(step.total, 1))
        if step.determinant is None:
            return Frame(
                Say("solved_by_library", n=n), "read", [[web.graph(step.R)], [web.ranking(step.R, alone=True)]], asides
            )
        said = Say("solved", R=Lit(step.R))
        if step.inverse is not None:
            terms = dot(step.inverse[0], self.formed.b)
            said = Say("inverted", page=self.names[0], terms=terms, value=step.R[0], R=Lit(step.R))
        elif self.d < 1:
            divisors = {done.column: done.divisor for done in self.operations if isinstance(done, Divided)}
            pivots = product(*(divisors.get(column, 1) for column in range(n)))
            asides.append(Say("determinant", pivots=pivots, value=step.determinant))
        lit = {(i, j) for i in range(n) for j in range(n, self.closing.shape[1])}
        panels: list[Panel] = [self.system(self.closing, lit, n), *[web.ranking(step.R)] * self.roomy]
        return Frame(said, "read", [[web.graph(step.R)], panels], asides)

    @property
    def roomy(self) -> bool:
        """Whether a second panel fits under the matrix."""
        return len(self.pages) <= 5

    def sample_entry(self) -> tuple[int, int]:
        """A link's entry of M, for working out in full."""
        i, j = np.argwhere(self.built.M != 0)[-1] if self.built.M.any() else (0, 0)
        return int(i), int(j)

    def graph(self, pivot: int, row: int) -> Graph:
        source, target = self.pages[pivot], self.pages[row]
        return self.web.graph(None, target, {(source, target): None}, self.watched | {source: "focus"})

    def operation(self, step: RowOperation) -> Tex:
        row, pivot = self.row(step.row), self.row(step.pivot)
        if isinstance(step, Subtracted):
            sign = "+" if step.factor < 0 else "-"
            return Tex(rf"@row \leftarrow @row {sign} @size \, @pivot", row=row, size=abs(step.factor), pivot=pivot)
        if isinstance(step, Divided):
            return Tex(r"@row \leftarrow @row \div @divisor", row=row, divisor=Factor(step.divisor))
        return Tex(r"@pivot \leftrightarrow @row", row=row, pivot=pivot)

    def heading(self, column: int) -> Value:
        size = len(self.pages)
        return self.name(column) if column < size else Symbol("e", column - size + 1) if self.inverting else Tex("b")

    def visible(self, current: int) -> tuple[list[int], list[int]]:
        """The columns to show left and right of the bar. A wide matrix drops the finished ones first."""
        size = len(self.pages)
        right = list(range(size, size + (min(size, SHOWN_COLUMNS // 2 + 1) if self.inverting else 1)))
        room = max(SHOWN_COLUMNS - len(right), len(right))
        start = max(min(current, size - room), 0)
        return list(range(start, min(start + room, size))), right

    def transition(self, lit: Value = ()) -> Matrices:
        names = [self.names[page] for page in self.pages]
        return self.web.transition(
            Block(None if lit else Tex("M"), self.built.M, frozenset(lit), row_names=names, column_names=names)
        )

    def system(self, matrix: Matrix, lit: set[tuple[int, int]], current: int = 0) -> Matrices:
        rows = range(len(matrix))
        left, right = self.visible(current)

        def block(columns: list[int], row_names: list[Value]) -> Block:
            entries = matrix[:, columns]
            shown = frozenset((i, columns.index(j)) for i, j in lit if j in columns)
            zero = frozenset((i, j) for i in rows for j, value in enumerate(entries[i]) if value == 0)
            return Block(None, entries, shown, zero, row_names, [*map(self.heading, columns)])

        whole = self.data.hand_sized and len(left) + len(right) == matrix.shape[1]
        note = None if whole else Say("some_columns" if self.data.hand_sized else "corner", n=self.n)
        return Matrices(Say("augmented"), [block(left, [*map(self.row, rows)]), block(right, [])], note)

    def working(self, step: RowOperation) -> Table:
        """The operation as it is laid out on paper."""
        left, right = self.visible(step.column)
        columns, row = left + right, self.row(step.row)
        lines: list[tuple[Value, Vector]] = [(Say("old_row", row=row), step.before)]
        if isinstance(step, Subtracted):
            lines.append(
                (Tex(r"@factor \, @pivot", factor=-step.factor, pivot=self.row(step.pivot)), step.after - step.before)
            )
        rows = [Row([name, *values[columns]]) for name, values in lines]
        rows.append(Row([Say("new_row", row=row), *step.after[columns]], "focus"))
        return Table(Say("row_working"), ["", *map(self.heading, columns)], rows)

    def beside(self, title: Say, heading: Value, other: Vector, focus: int | None = None) -> Panel:
        R = like(other, self.solved.R)
        rows = [
            Row(
                [
                    self.names[i],
                    Cell(R[i], bar=float(R[i]) / self.web.top),
                    Cell(other[i], bar=float(other[i]) / self.web.top),
                ],
                "focus" if i == focus else "",
            )
            for i in self.web.tabled()
        ]
        return Table(title, [Say("web_page"), Tex("R"), heading], rows)

    def question(self, step: Step) -> Question | None:
        return question(self, step)

    def line(self, step: Step) -> Row | None:
        match step:
            case Formed():
                return Row([Say("line_formed", b=step.b[0])])
            case Normalised():
                return Row([Say("line_normalised", page=self.names[step.page])])
            case RowOperation():
                side = None if isinstance(step, Swapped) else step.after[-1]
                return Row([self.name(step.column), self.operation(step), side][: len(self.header)])
            case Undetermined():
                return Row([Say("line_undetermined")], "bad")
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, RowOperation):
            return Say("phase_column", page=self.name(step.column))
        return Say("phase_start" if isinstance(step, Built | Formed | Normalised) else "phase_end")

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Undetermined):
            traps = [[self.names[page] for page in trap] for trap in end.traps]
            return Outcome("no-solution", {"nodes": self.names, "traps": traps})
        solved = self.solved
        result = {
            "nodes": self.names,
            "ranks": solved.R,
            "total": solved.total,
            "determinant": solved.determinant if self.d < 1 else None,
            "inverse": solved.inverse,
        }
        return Outcome("done", result, {"ranks": self.web.leaders(solved.R)})


LESSON = Lesson(LINKS, Settings, AlgebraicReplay, Fresh(draft, worthwhile, 20))
