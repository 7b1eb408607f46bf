"""The PageRank lesson."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import WentToFloats, largest
from algorithms.pagerank.iteration import (
    ColumnFilled,
    Converged,
    Cycled,
    Iterated,
    Received,
    Started,
    Step,
    Transition,
    page_by_page,
    pagerank,
)
from inputs import drafts
from inputs.kinds.links import LINKS, Links
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Columns, Frame, Panel, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Symbol, Tex, Value, product
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.pagerank.web import MATRIX_PAGES, NARRATED_PAGES, Course, Web, arithmetic, narrated_columns

PRACTISED_ITERATIONS = 3
NARRATED_ITERATIONS = 4  # Page by page. Later ones are a step each.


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
        self.d, self.power = arithmetic(data, settings.d).item(), settings.method == "power"
        self.letter = "x" if self.power else "R"
        self.tolerance = float(settings.tolerance or (1e-6 if data.hand_sized else 1e-11))
        self.M = Transition(self.n, data.links, settings.dead_ends == "spread")
        self.trace = record(self.steps(), data.hand_sized, self.n, Iterated, Converged | Cycled)
        self.start, iterations = self.trace.last(Started), [s for s in self.trace.steps if isinstance(s, Iterated)]
        history = [(0, self.start.R), *((step.t, step.R) for step in iterations)]
        self.web = Web(data, self.M, history[-1][1], max(float(R.max()) for _, R in history))
        self.course = Course(self.web, Say("web_convergence"), ("t", self.letter), history)
        self.header = [(Tex("t"), 0.5), *((self.names[i], 1.5) for i in self.web.listed)]
        self.givens = [self.web.graph(None)]
        self.problem = Say("problem", n=self.n, d=self.d, method=Say(settings.method), tolerance=self.tolerance)

    def steps(self) -> Iterator[Step | WentToFloats]:
        small = self.data.hand_sized
        yield from narrated_columns(self.data, self.M)
        for step in pagerank(self.M, arithmetic(self.data, self.d), self.tolerance, self.power):
            if isinstance(step, Iterated) and step.t <= (NARRATED_ITERATIONS if small else 1):
                yield from page_by_page(self.M, step, range(self.n if small else NARRATED_PAGES))
            yield step

    def vector(self, t: int) -> Symbol:
        return Symbol(self.letter, t)

    def frame(self, step: Step) -> Frame:
        names, d = self.names, self.d
        match step:
            case ColumnFilled():
                return self.web.column_frame(step)
            case Started():
                key = "started_power" if self.power else "started_undamped" if d == 1 else "started"
                said = Say(key, d=d, rest=1 - d, n=self.n, teleport=Lit(step.teleport), share=step.R[0])
                return Frame(said, "start", [[self.web.graph(step.R)], [self.damped(step)]])
            case Received(i=i, iteration=iteration):
                previous = iteration.previous
                said = Say(
                    "received" if step.sources else "received_nothing",
                    page=names[i],
                    sources=self.web.some(step.sources),
                )
                key = "sum_undamped" if d == 1 else "sum_power" if self.power else "sum"
                sums = Say(
                    key,
                    target=self.target(step),
                    previous=self.vector(step.t - 1),
                    page=names[i],
                    d=d,
                    inflow=self.web.inflow(previous, i),
                    teleport=product(self.start.teleport, previous.sum()) if self.power else iteration.teleport,
                    value=Lit(step.value),
                )
                graph = self.web.graph(
                    previous, i, {(j, i): flow for j, flow in zip(step.sources, step.flows, strict=True)}
                )
                return Frame(
                    said,
                    "power" if self.power else "multiply",
                    [[graph], [self.product(iteration, i), self.course.until(step.t - 1)]],
                    [*[Say("spilled", share=step.spilled)] * bool(step.spilled), sums],
                )
            case Iterated():
                said = Say(
                    "scaled" if self.power else "iterated",
                    t=step.t,
                    R=Lit(step.R),
                    y=step.y,
                    scale=step.scale,
                    total=step.R.sum(),
                )
                panels = [self.product(step, None), self.course.until(step.t)]
                test = self.web.stopping_test(step, self.tolerance, self.letter)
                return Frame(said, "test", [[self.web.graph(step.R)], panels], [test])
            case Converged():
                return self.converged(step)
            case Cycled():
                said = Say(
                    "cycled",
                    period=step.period,
                    now=self.vector(step.t),
                    then=self.vector(step.t - step.period),
                    R=step.R,
                )
                panels = [self.product(self.trace.last(Iterated), None), self.course.until(step.t)]
                return Frame(said, "test", [[self.web.graph(step.R)], panels])
            case _:
                assert_never(step)

    def converged(self, step: Converged) -> Frame:
        web, ranks = self.web, step.R if step.limit is None else step.limit
        drained, leaks = (
            self.d == 1 and ranks.sum() < self.tolerance**0.5 / 10,
            not self.M.spread and not self.M.degrees.all(),
        )
        said = Say("converged_power" if self.power else "converged", t=step.t, R=step.R)
        asides = [
            *[Say("winner", pages=web.some(largest(ranks)))] * (not drained),
            *[Say("limit", limit=Lit(step.limit))] * (step.limit is not None),
            *[Say("leaked" if ranks.any() else "drained", total=ranks.sum())] * (not math.isclose(ranks.sum(), 1)),
            *[Say("leak_hidden")] * bool(self.power and leaks and ranks.any()),
            *[Say("not_unique")] * (step.unique is False),
        ]
        graph = web.graph(ranks, top=float(ranks.max()) if self.power else None)
        return Frame(said, "done", [[graph], [web.ranking(ranks), self.course.until(step.t)]], asides)

    def target(self, step: Received) -> Tex:
        return self.web.entry(Symbol("y" if self.power else "R", step.t), step.i)

    def damped(self, step: Started) -> Panel:
        web = self.web
        if step.M is None:
            return web.ranking(step.R, alone=True)
        blocks = [web.block(Tex("M"), step.M)] if self.n <= MATRIX_PAGES else []
        if self.d < 1 or not blocks:
            blocks.append(web.block(Tex("A"), step.A) if self.power else web.block(Tex("dM"), step.dM))
        return web.transition(*blocks)

    def product(self, step: Iterated, row: int | None, hide: bool = False) -> Panel:
        if self.power:
            return self.web.product(step, row, ("A", self.start.A), "xy", hide=hide)
        return self.web.product(step, row, ("dM" if self.d < 1 else "M", self.start.dM), "RR", step.teleport, hide)

    def question(self, step: Step) -> Question | None:
        M, names = self.start.M, self.names
        match step:
            case ColumnFilled():
                return self.web.column_question(step)
            case Received(i=i, iteration=iteration) if M is not None and step.t <= PRACTISED_ITERATIONS:
                R, jump = iteration.previous, iteration.teleport
                slips = [
                    (Say("web_slip_transposed"), [self.d * (M[:, i] @ R) + jump]),
                    (Say("slip_no_jump"), [step.value - jump]),
                    (Say("web_slip_in_place"), [self.d * (M[i] @ np.append(iteration.y[:i], R[i:])) + jump]),
                ]
                columns: Columns = [
                    [self.web.graph(R, i)],
                    [self.product(iteration, i, hide=True), self.course.until(step.t - 1)],
                ]
                return Fill(
                    Say("ask_rank", page=names[i], t=step.t, d=self.d),
                    [(self.target(step), step.value)],
                    slips,
                    columns=columns,
                )
            case Iterated() if self.power and self.n <= LONGEST_ANSWER and step.t <= PRACTISED_ITERATIONS:
                slips = [(Say("slip_by_sum"), [step.y / (step.y.sum() or 1)])]
                return Fill(Say("ask_scaled", t=step.t), [(self.vector(step.t), step.R)], slips)
        return None

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return (Say("web_iteration", t=step.t), self.web.leaders(step.R)) if isinstance(step, Iterated) else None

    def line(self, step: Step) -> Row | None:
        if isinstance(step, ColumnFilled):
            return self.web.column_line(step)
        if isinstance(step, Started | Iterated):
            return Row([step.t if isinstance(step, Iterated) else 0, *self.web.cells(step.R)])
        if isinstance(step, Converged) and step.limit is not None:
            return Row(["∞", *step.limit[self.web.listed]], "good")
        return Row([Say("web_cycled_line", period=step.period)], "bad") if isinstance(step, Cycled) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Received | Iterated):
            narrated = step.t <= (NARRATED_ITERATIONS if self.data.hand_sized else 1)
            return Say("web_phase_iteration", t=step.t) if narrated else Say("phase_later")
        return Say("web_phase_matrix" if isinstance(step, ColumnFilled | Started) else "phase_end")

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Cycled):
            return Outcome("diverged", {"nodes": self.names, "period": end.period}, {"period": end.period})
        ranks = end.R if end.limit is None else end.limit
        result = {
            "nodes": self.names,
            "ranks": ranks,
            "total": ranks.sum(),
            "iterations": end.t,
            "last_iterate": end.R.astype(float),
        }
        return Outcome("done", result, {"ranks": self.web.leaders(ranks), "iterations": end.t})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    settings = {"d": random.choice(["1/2", "3/4", "4/5"]), "tolerance": "1/25"}
    return drafts.links(random, 5, random.randint(7, 9)), settings


def worthwhile(replay: PagerankReplay) -> bool:
    """Every page has links, it takes more than one iteration, and one page wins."""
    end = replay.trace.steps[-1]
    return replay.n == 5 and bool(replay.M.degrees.all()) and end.t > 1 and len(largest(end.R)) == 1


LESSON = Lesson(LINKS, Settings, PagerankReplay, Fresh(draft, worthwhile, 25))
