"""The pictures, and the steps, that the lessons on links share. Their words are in assets/words/common/web.toml."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from algorithms.arithmetic import Matrix, Vector, exact, largest
from algorithms.pagerank.iteration import ColumnFilled, Iterated, Transition, columns
from inputs.kinds.links import Links
from tracers.kit.frame import (
    Backdrop,
    Block,
    Cell,
    Columns,
    Edge,
    Frame,
    Graph,
    Matrices,
    Panel,
    Plot,
    Row,
    State,
    Table,
    Vertex,
    excerpt,
)
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Symbol, Tex, Value, total
from tracers.kit.questions import LONGEST_ANSWER, Fill

NARRATED_PAGES = 3  # Of a large graph.
DRAWN_PAGES, MATRIX_PAGES = 8, 6
LINE_CHARACTERS, CIRCLE_CHARACTERS = 36, 6
TABLE_PAGES = 6  # Of a large graph: what fits above a plot.
History = Sequence[tuple[float, Vector]]


def arithmetic(data: Links, value: Value) -> Vector:
    """A one-element array that sets the arithmetic of a run."""
    return exact([value]) if data.hand_sized else np.array([float(value)])


def fitting(values: Vector, room: int) -> list[Value]:
    """If one fraction is longer than `room` characters, all become decimals, so that they can still be compared."""
    return list(values if all(len(str(value)) <= room for value in values) else values.astype(float))


def narrated_columns(data: Links, M: Transition) -> list[ColumnFilled]:
    return list(islice(columns(M, arithmetic(data, 1)), M.size if data.hand_sized else NARRATED_PAGES))


def best_first(R: Vector) -> list[int]:
    """Equal ranks keep the order of their names, whatever rounding did to them."""
    ranks = R.astype(float)
    return np.argsort(-np.round(ranks / (ranks.max() or 1), 12), kind="stable").tolist()


class Web:
    """A graph on the screen. A large one shows the pages that lead in `final`. A rank of `top` fills a circle."""

    def __init__(self, data: Links, M: Transition, final: Vector, top: float) -> None:
        self.data, self.M, self.top = data, M, top or 1
        self.names, self.n, self.order = data.nodes, M.size, best_first(final)
        self.drawn = range(self.n) if data.hand_sized else sorted(self.order[:DRAWN_PAGES])
        self.links = self.between(self.drawn)
        self.listed = list(range(self.n)) if self.n <= 5 else self.order[:4]

    @cached_property
    def dense(self) -> Matrix:
        return self.M.matrix(exact([1]))

    def between(self, pages: Sequence[int]) -> list[tuple[int, int]]:
        return [(a, b) for a, b in self.data.links[np.isin(self.data.links, pages).all(axis=1)].tolist()]

    def cells(self, R: Vector) -> list[Value]:
        """The listed pages' values for a line of the solution."""
        values = fitting(R[self.listed], LINE_CHARACTERS // len(self.listed))
        return [float(f"{value:.3g}") if isinstance(value, float) and value < 1e-3 else value for value in values]

    def tabled(self, *needed: int) -> list[int]:
        """The pages that a table above a plot has rows for."""
        if self.data.hand_sized:
            return list(range(self.n))
        return sorted(list(dict.fromkeys([*needed, *self.order[:TABLE_PAGES]]))[:TABLE_PAGES])

    def stopping_test(self, step: Iterated, tolerance: float, letter: str = "R") -> Say:
        i = largest(np.abs(step.R - step.previous))[0]
        new, old, change = step.R[i], step.previous[i], float(step.change)
        if change < 2e-3 * new:  # The two would look alike on the screen.
            new, old = (self.entry(Symbol(letter, t), i) for t in (step.t, step.t - 1))
        key = "web_close_enough" if change < tolerance else "web_still_moving"
        return Say(key, page=self.names[i], new=new, old=old, change=change, tolerance=tolerance)

    def column_line(self, step: ColumnFilled) -> Row | None:
        if self.n > LONGEST_ANSWER:
            return None
        return Row([Say("web_column_line", page=self.names[step.j], column=self.dense[:, step.j])])

    def some(self, pages: Sequence[int]) -> list[str]:
        return [self.names[page] for page in pages[:8]] + ["…"] * (len(pages) > 8)

    def groups(self, groups: Sequence[Sequence[int]]) -> list[Value]:
        return [Say("web_set", members=self.some(pages)) for pages in groups[:3]] + ["…"] * (len(groups) > 3)

    def entry(self, vector: Value, page: int) -> Tex:
        return Tex("@R(@page)", R=vector, page=self.names[page])

    def leaders(self, R: Vector) -> Value:
        """The vector, or a large graph's three best."""
        if self.data.hand_sized:
            return R
        return [Say("web_leader", page=self.names[i], rank=R[i]) for i in best_first(R)[:3]]

    def inflow(self, R: Vector, page: int) -> Value:
        """Row `page` of M times R, term by term."""
        sources, spilled = self.data.links[self.data.links[:, 1] == page, 0].tolist(), self.M.spilled(R)
        terms = [Tex(r"@R \div @degree", R=R[j], degree=self.M.degrees[j]) for j in sources[:30]]
        return total([*terms, *[spilled] * bool(spilled)], 6)

    def graph(
        self,
        R: Vector | None,
        focus: int | None = None,
        flows: Mapping[tuple[int, int], Value] = {},
        states: Mapping[int, State] = {},
        note: Value = None,
        top: float | None = None,
    ) -> Graph:
        """Where a step works on a large graph's other pages, those are drawn instead of the leaders."""
        involved = [*([] if focus is None else [focus]), *states, *(page for link in flows for page in link)]
        elsewhere = any(page not in self.drawn for page in involved)
        drawn = sorted(list(dict.fromkeys(involved))[:DRAWN_PAGES]) if elsewhere else self.drawn
        values = {} if R is None else dict(zip(drawn, fitting(R[list(drawn)], CIRCLE_CHARACTERS), strict=True))
        vertices = [
            Vertex(
                i,
                [self.names[i], *([] if R is None else [values[i]])],
                "focus" if i == focus else states.get(i, ""),
                self.listed.index(i) if i in self.listed else "muted",
                0.7 if R is None else 0.05 + 0.95 * math.sqrt(min(float(R[i]) / (top or self.top), 1)),
            )
            for i in drawn
        ]
        edges = [Edge(a, b, flows.get((a, b)), "focus" if (a, b) in flows else "") for a, b in self.between(drawn)]
        note = note or (None if R is None else Say("web_area"))
        if not self.data.hand_sized:
            note = Say("web_nearby_pages" if elsewhere else "web_top_pages", shown=len(drawn), n=self.n)
        return Graph(Say("web_graph"), vertices, edges, tree=False, editable=self.data.hand_sized, note=note)

    def block(self, name: Value, entries: Value, lit: Value = ()) -> Block:
        return Block(name, entries, frozenset(lit), row_names=self.names, column_names=self.names)

    def transition(self, *blocks: Block) -> Matrices:
        return Matrices(Say("web_transition"), blocks or [self.block(Tex("M"), self.dense)], Say("web_reading_M"))

    def filling(self, step: ColumnFilled, hide: bool = False) -> Panel:
        if not self.data.hand_sized:
            rows = [Row([self.names[i], "?" if hide else step.entry]) for i in step.targets[:30]]
            title = Say("web_column_of", page=self.names[step.j])
            return Table(title, [Say("web_page"), Tex("m_{ij}")], rows, excerpt(len(rows), len(step.targets)))
        entries = [[value if j <= step.j - hide else None for j, value in enumerate(row)] for row in self.dense]
        return self.transition(self.block(Tex("M"), entries, ((i, step.j) for i in range(self.n))))

    def column_frame(self, step: ColumnFilled) -> Frame:
        j, targets = step.j, step.targets
        key = "web_column" if targets else "web_dead_end_spread" if self.M.spread else "web_dead_end_leak"
        said = Say(
            key, page=self.names[j], targets=self.some(targets), count=len(targets), n=self.n, entry=Lit(step.entry)
        )
        graph = self.graph(None, j, {(j, i): step.entry for i in targets})
        first, *rest = [Say("web_opening")] * (j == 0) + [said] + [Say("web_self_link")] * (j in targets)
        return Frame(first, "matrix", [[graph], [self.filling(step)]], rest)

    def column_question(self, step: ColumnFilled) -> Fill | None:
        j, page = step.j, self.names[step.j]
        panels: Columns = [[self.graph(None, j)], [self.filling(step, hide=True)]]
        if self.n > LONGEST_ANSWER:
            ask = Say("web_ask_entry", page=page, count=len(step.targets))
            return Fill(ask, [(Tex("m_{ij}"), step.entry)], columns=panels) if step.targets else None
        inward = np.isin(range(self.n), self.data.links[self.data.links[:, 1] == j, 0])
        slips = [(Say("web_slip_row"), [row]) for row in (self.dense[j], inward / max(inward.sum(), 1))]
        blank = (Say("web_column_name", page=page), self.dense[:, j])
        return Fill(Say("web_ask_column", page=page, order=self.names), [blank], slips, columns=panels)

    def product(
        self,
        step: Iterated,
        row: int | None,
        matrix: tuple[str, Matrix | None],
        letters: str = "RR",
        plus: Value = None,
        hide: bool = False,
    ) -> Panel:
        """The multiplication, worked as far as `row`. `letters` name the vectors before and after it."""
        last, (name, entries) = self.n if row is None else row, matrix
        title, before, after = Say("web_iteration", t=step.t), *map(Symbol, letters, (step.t - 1, step.t))
        if entries is None or self.n > MATRIX_PAGES:
            rows = [
                Row(
                    [self.names[i], step.previous[i], step.y[i] if i <= last - hide else None],
                    "focus" if i == row else "",
                )
                for i in self.tabled(*([] if row is None else [row]))
            ]
            return Table(title, [Say("web_page"), before, after], rows, excerpt(len(rows), self.n))
        worked = [[value if i <= last - hide else "?"] for i, value in enumerate(step.y)]
        terms: list[Value] = [
            Block(Tex(name), entries, frozenset((last, j) for j in range(self.n)), row_names=self.names),
            Block(before, step.previous[:, None], frozenset((j, 0) for j in range(self.n) if row is not None)),
            *(["+", plus] if plus else []),
            "=",
            Block(after, worked, frozenset([(last, 0)])),
        ]
        return Matrices(title, terms)

    def ranking(self, R: Vector, alone: bool = False) -> Table:
        """`alone` in its column, it has room for more of a large graph."""
        best = best_first(R)[: 12 if alone or self.data.hand_sized else TABLE_PAGES]
        rows = [Row([self.names[i], Cell(R[i], bar=float(R[i] / (R[best[0]] or 1)))]) for i in best]
        return Table(Say("web_ranking"), [], rows, excerpt(len(rows), self.n))


class Course:
    """How the listed pages' values change along a run, and dashed, the levels that they should reach."""

    def __init__(self, web: Web, title: Say, axes: tuple[Value, Value], history: History, goal: Vector | None = None):
        self.web, self.title = web, title
        self.history = [(time, R[web.listed].astype(float)) for time, R in history]
        levels = [] if goal is None else goal[web.listed].astype(float).tolist()
        end, top = history[-1][0], max([*levels, *(R.max() for _, R in self.history)])
        dashes = [Stroke("goal", apart([(0, y), (end or 1, y)] for y in levels), "muted", 1, True, Say("web_goal"))]
        self.axes = Backdrop(title.key, Box.around([(0, 0), (end, top)], 0.04), axes, dashes if levels else ())

    def until(self, now: float) -> Plot:
        so_far = [(time, R) for time, R in self.history if time <= now]
        so_far = so_far[: -1 : len(so_far) // 100 + 1] + so_far[-1:]
        marks: list[Mark] = [
            Stroke(f"page-{i}", [(time, R[tone]) for time, R in so_far], tone, name=self.web.names[i])
            for tone, i in enumerate(self.web.listed)
        ]
        tips = [(time, value) for time, R in so_far[-1:] for value in R]
        return Plot(self.title, self.axes, [*marks, Dots("now", tips, "ink", size=5)])
