"""The PageRank lesson."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector, WentToFloats, exact, largest
from algorithms.pagerank.iteration import (
    ColumnFilled,
    Converged,
    Cycled,
    Iterated,
    Received,
    Started,
    Step,
    Transition,
    columns,
    page_by_page,
    pagerank,
)
from inputs import drafts, limits
from inputs.kinds.links import LINKS, Links
from inputs.settings import Amount, Choice, setting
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
    Table,
    Vertex,
    excerpt,
)
from tracers.kit.geometry import Box
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Symbol, Tex, Value, joined, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record

NARRATED_PAGES = 3  # Of a large graph.
PRACTISED_ITERATIONS = 3
DRAWN_PAGES, MATRIX_PAGES = 8, 6


@dataclass(frozen=True)
class Settings:
    d: Fraction = setting(Amount(0, 1), "0.85")
    method: str = setting(Choice("iterative", "power"), "iterative")
    dead_ends: str = setting(Choice("spread", "leak"), "spread")
    tolerance: Fraction | None = setting(Amount(1e-14, 1))


class PagerankReplay(Replay):
    widths = (4, 5)

    def __init__(self, data: Links, settings: Settings) -> None:
        self.data, self.names, self.n = data, data.nodes, len(data.nodes)
        self.d, self.power = settings.d, settings.method == "power"
        self.letter = "x" if self.power else "R"
        self.tolerance = float(settings.tolerance or (1e-6 if data.hand_sized else 1e-11))
        self.M = Transition(self.n, data.links, settings.dead_ends == "spread")
        self.trace = record(self.steps(), data.hand_sized, self.n, Iterated, Converged | Cycled)
        self.start, iterations = self.trace.last(Started), [s for s in self.trace.steps if isinstance(s, Iterated)]
        self.order = np.argsort(-iterations[-1].R.astype(float), kind="stable").tolist()
        self.drawn = range(self.n) if data.hand_sized else sorted(self.order[:DRAWN_PAGES])
        self.links = [tuple(link) for link in data.links[np.isin(data.links, self.drawn).all(axis=1)].tolist()]
        self.listed = list(range(self.n)) if self.n <= 5 else self.order[:4]
        self.header = [(Tex("t"), 0.5), *((self.names[i], 1.5) for i in self.listed)]
        self.history = [(0, self.start.R), *((step.t, step.R) for step in iterations)]
        top = max(float(R[self.listed].max()) for _, R in self.history)
        self.axes = Backdrop("history", Box.around([(0, 0), (iterations[-1].t, top)], 0.04), ("t", self.letter))
        self.givens = [self.graph(None)]
        self.problem = Say("problem", n=self.n, d=self.d, method=Say(settings.method), tolerance=self.tolerance)

    def steps(self) -> Iterator[Step | WentToFloats]:
        small = self.data.hand_sized
        d = exact([self.d]) if small else np.array([float(self.d)])
        yield from islice(columns(self.M, d), limits.HAND_NODES if small else NARRATED_PAGES)
        for step in pagerank(self.M, d, self.tolerance, self.power):
            if isinstance(step, Iterated) and (small or step.t == 1):
                yield from page_by_page(self.M, step, range(self.n if small else NARRATED_PAGES))
            yield step

    def vector(self, t: int) -> Symbol:
        return Symbol(self.letter, t)

    def frame(self, step: Step) -> Frame:
        names, d = self.names, self.d
        match step:
            case ColumnFilled(j=j):
                key = "column" if step.targets else "dead_end_spread" if self.M.spread else "dead_end_leak"
                said = Say(
                    key,
                    page=names[j],
                    targets=self.some(step.targets),
                    count=len(step.targets),
                    n=self.n,
                    entry=Lit(step.entry),
                )
                graph = self.graph(None, j, {(j, i): step.entry for i in step.targets})
                return Frame(said, "matrix", [[graph], [self.filling(step)]], [Say("self_link")] * (j in step.targets))
            case Started():
                key = "started_power" if self.power else "started_undamped" if d == 1 else "started"
                said = Say(key, d=d, rest=1 - d, n=self.n, teleport=Lit(step.teleport), share=step.R[0])
                return Frame(said, "start", [[self.graph(step.R)], [self.damped(step)]])
            case Received(i=i, iteration=iteration):
                previous, degrees = iteration.previous, self.M.degrees
                terms = [Tex(r"@R \div @degree", R=previous[j], degree=degrees[j]) for j in step.sources[:30]]
                said = Say(
                    "received" if step.sources else "received_nothing",
                    page=names[i],
                    sources=self.some(step.sources),
                )
                inflow = total([*terms, *[step.spilled] * bool(step.spilled)], 6)
                target = Tex("@R(@page)", R=Symbol("y", step.t) if self.power else self.vector(step.t), page=names[i])
                key = "sum_undamped" if d == 1 else "sum_power" if self.power else "sum"
                sums = Say(
                    key,
                    target=target,
                    previous=self.vector(step.t - 1),
                    page=names[i],
                    d=d,
                    inflow=inflow,
                    teleport=iteration.teleport,
                    value=Lit(step.value),
                )
                graph = self.graph(
                    previous, i, {(j, i): flow for j, flow in zip(step.sources, step.flows, strict=True)}
                )
                return Frame(
                    said,
                    "power" if self.power else "multiply",
                    [[graph], [self.product(iteration, i), self.convergence(step.t - 1)]],
                    [*[Say("spilled", share=step.spilled)] * bool(step.spilled), sums],
                )
            case Iterated():
                i = largest(np.abs(step.R - step.previous))[0]
                said = Say(
                    "scaled" if self.power else "iterated",
                    t=step.t,
                    R=Lit(step.R),
                    y=step.y,
                    scale=step.scale,
                    total=step.R.sum(),
                )
                test = Say(
                    "close_enough" if step.change < self.tolerance else "still_moving",
                    page=names[i],
                    new=step.R[i],
                    old=step.previous[i],
                    change=float(step.change),
                    tolerance=self.tolerance,
                )
                return Frame(
                    said, "test", [[self.graph(step.R)], [self.product(step, None), self.convergence(step.t)]], [test]
                )
            case Converged():
                ranks = step.R if step.limit is None else step.limit
                said = Say("converged_power" if self.power else "converged", t=step.t, R=step.R)
                asides = [
                    *[Say("winner", pages=self.some(largest(ranks)))] * bool(ranks.max() > self.tolerance * 100),
                    *[Say("limit", limit=Lit(step.limit))] * (step.limit is not None),
                    *[Say("leaked", total=ranks.sum())] * (not math.isclose(ranks.sum(), 1)),
                    *[Say("not_unique")] * (step.unique is False),
                ]
                return Frame(
                    said, "done", [[self.graph(ranks)], [self.ranking(ranks), self.convergence(step.t)]], asides
                )
            case Cycled():
                said = Say(
                    "cycled",
                    period=step.period,
                    now=self.vector(step.t),
                    then=self.vector(step.t - step.period),
                    R=step.R,
                )
                return Frame(said, "test", [[self.graph(step.R)], [self.ranking(step.R), self.convergence(step.t)]])
            case _:
                assert_never(step)

    def some(self, pages: tuple[int, ...]) -> list[str]:
        return [self.names[page] for page in pages[:8]] + ["…"] * (len(pages) > 8)

    def graph(self, R: Vector | None, focus: int | None = None, flows: Mapping[tuple[int, int], Value] = {}) -> Graph:
        top = 1 if self.power else max(float(ranks.max()) for _, ranks in self.history)
        vertices = [
            Vertex(
                i,
                [self.names[i], *([] if R is None else [R[i]])],
                "focus" if i == focus else "",
                self.listed.index(i) if i in self.listed else "muted",
                0.7 if R is None else 0.05 + 0.95 * math.sqrt(min(float(R[i]) / top, 1)),
            )
            for i in self.drawn
        ]
        edges = [Edge(a, b, flows.get((a, b)), "focus" if (a, b) in flows else "") for a, b in self.links]
        note = None if R is None else Say("area")
        note = note if self.data.hand_sized else Say("top_pages", shown=len(self.drawn), n=self.n)
        return Graph(Say("graph"), vertices, edges, tree=False, editable=self.data.hand_sized, note=note)

    def block(self, name: Value, entries: Value, lit: Value = ()) -> Block:
        return Block(name, entries, frozenset(lit), row_names=self.names, column_names=self.names)

    def filling(self, step: ColumnFilled, hide: bool = False) -> Panel:
        if self.start.M is None:
            rows = [Row([self.names[i], step.entry]) for i in step.targets[:30]]
            return Table(
                Say("column_of", page=self.names[step.j]),
                [Say("page"), Tex("m_{ij}")],
                rows,
                excerpt(len(rows), len(step.targets)),
            )
        entries = [[value if j <= step.j - hide else None for j, value in enumerate(row)] for row in self.start.M]
        return Matrices(
            Say("transition"), [self.block(Tex("M"), entries, ((i, step.j) for i in range(self.n)))], Say("reading_M")
        )

    def damped(self, step: Started) -> Panel:
        if step.M is None:
            return self.ranking(step.R)
        blocks = [self.block(Tex("M"), step.M)] if self.n <= MATRIX_PAGES else []
        if self.d < 1 or not blocks:
            blocks.append(self.block(Tex("A"), step.A) if self.power else self.block(Tex("dM"), step.dM))
        return Matrices(Say("transition"), blocks, Say("reading_M"))

    def product(self, step: Iterated, row: int | None, hide: bool = False) -> Panel:
        """The multiplication, worked as far as `row`."""
        last = self.n if row is None else row
        after = Symbol("y", step.t) if self.power else self.vector(step.t)
        if self.n > MATRIX_PAGES:
            shown = sorted({*self.drawn, *([] if row is None else [row])})
            rows = [
                Row(
                    [self.names[i], step.previous[i], step.y[i] if i <= last - hide else None],
                    "focus" if i == row else "",
                )
                for i in shown
            ]
            return Table(
                Say("iteration", t=step.t),
                [Say("page"), self.vector(step.t - 1), after],
                rows,
                excerpt(len(rows), self.n),
            )
        matrix, name = (self.start.A, "A") if self.power else (self.start.dM, "dM" if self.d < 1 else "M")
        terms: list[Value] = [
            Block(Tex(name), matrix, frozenset((last, j) for j in range(self.n)), row_names=self.names),
            Block(
                self.vector(step.t - 1),
                step.previous[:, None],
                frozenset((j, 0) for j in range(self.n) if row is not None),
            ),
            *([] if self.power or self.d == 1 else ["+", step.teleport]),
            "=",
            Block(
                after, [[value if i <= last - hide else "?"] for i, value in enumerate(step.y)], frozenset([(last, 0)])
            ),
        ]
        return Matrices(Say("iteration", t=step.t), terms)

    def convergence(self, t: int) -> Plot:
        so_far = [(time, R) for time, R in self.history if time <= t]
        so_far = so_far[: -1 : len(so_far) // 100 + 1] + so_far[-1:]
        paths = [[(time, float(R[i])) for time, R in so_far] for i in self.listed]
        marks: list[Mark] = [
            Stroke(f"page-{i}", path, tone, name=self.names[i])
            for tone, (i, path) in enumerate(zip(self.listed, paths, strict=True))
        ]
        return Plot(Say("convergence"), self.axes, [*marks, Dots("now", [path[-1] for path in paths], "ink", size=5)])

    def ranking(self, R: Vector) -> Table:
        best = np.argsort(-R.astype(float), kind="stable")[:12]
        rows = [Row([self.names[i], Cell(R[i], bar=float(R[i] / (R[best[0]] or 1)))]) for i in best]
        return Table(Say("ranking"), [], rows, excerpt(len(rows), self.n))

    def question(self, step: Step) -> Question | None:
        M, names = self.start.M, self.names
        match step:
            case ColumnFilled(j=j) if self.n <= LONGEST_ANSWER:
                inward = np.isin(range(self.n), self.data.links[self.data.links[:, 1] == j, 0])
                slips = [(Say("slip_row"), [row]) for row in (M[j], inward / max(inward.sum(), 1))]
                ask = Say("ask_column", page=names[j], order=names)
                columns: Columns = [[self.graph(None, j)], [self.filling(step, hide=True)]]
                return Fill(ask, [(Say("column_name", page=names[j]), M[:, j])], slips, columns=columns)
            case ColumnFilled(j=j) if step.targets:
                return Fill(Say("ask_entry", page=names[j], count=len(step.targets)), [(Tex("m_{ij}"), step.entry)])
            case Received(i=i, iteration=iteration) if M is not None and step.t <= PRACTISED_ITERATIONS:
                R, jump = iteration.previous, iteration.teleport
                slips = [
                    (Say("slip_transposed"), [self.d * (M[:, i] @ R) + jump]),
                    (Say("slip_no_jump"), [step.value - jump]),
                    (Say("slip_in_place"), [self.d * (M[i] @ np.append(iteration.y[:i], R[i:])) + jump]),
                ]
                name = Tex("@R(@page)", R=Symbol("y", step.t) if self.power else self.vector(step.t), page=names[i])
                columns = [[self.graph(R, i)], [self.product(iteration, i, hide=True), self.convergence(step.t - 1)]]
                return Fill(
                    Say("ask_rank", page=names[i], t=step.t, d=self.d), [(name, step.value)], slips, columns=columns
                )
            case Iterated() if self.power and self.n <= LONGEST_ANSWER and step.t <= PRACTISED_ITERATIONS:
                slips = [(Say("slip_by_sum"), [step.y / (step.y.sum() or 1)])]
                return Fill(Say("ask_scaled", t=step.t), [(self.vector(step.t), step.R)], slips)
        return None

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Started | Iterated):
            return Row([step.t if isinstance(step, Iterated) else 0, *step.R[self.listed]])
        if isinstance(step, Converged) and step.limit is not None:
            return Row(["∞", *step.limit[self.listed]], "good")
        return Row([Say("cycled_line", period=step.period)], "bad") if isinstance(step, Cycled) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Received | Iterated):
            return Say("phase_iteration", t=step.t)
        return Say("phase_matrix" if isinstance(step, ColumnFilled | Started) else "phase_end")

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Cycled):
            return Outcome("diverged", {"nodes": self.names, "period": end.period})
        ranks = end.R if end.limit is None else end.limit
        result = {
            "nodes": self.names,
            "ranks": ranks,
            "total": ranks.sum(),
            "iterations": end.t,
            "last_iterate": end.R.astype(float),
        }
        leaders = joined(r",\ ", (Tex("@page: @rank", page=self.names[i], rank=ranks[i]) for i in self.order[:3]))
        return Outcome("done", result, {"ranks": ranks if self.data.hand_sized else leaders, "iterations": end.t})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    settings = {"d": random.choice(["1/2", "3/4", "4/5"]), "tolerance": "1/25"}
    return drafts.links(random, 5, random.randint(7, 9)), settings


def worthwhile(replay: PagerankReplay) -> bool:
    """Every page has links, it takes more than one iteration, and one page wins."""
    end = replay.trace.steps[-1]
    return replay.n == 5 and bool(replay.M.degrees.all()) and end.t > 1 and len(largest(end.R)) == 1


LESSON = Lesson(LINKS, Settings, PagerankReplay, Fresh(draft, worthwhile, 25))
