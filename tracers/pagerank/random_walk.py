"""The random-walk lesson."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector, WentToFloats, largest, like
from algorithms.pagerank.iteration import (
    ColumnFilled,
    Converged,
    Cycled,
    Iterated,
    Received,
    Started,
    Transition,
    page_by_page,
    pagerank,
)
from algorithms.pagerank.structure import Diagnosed, diagnose
from algorithms.pagerank.walk import Compared, Hopped, Placed, Stranded, Tallied, Visited, long_run, surf
from inputs.errors import InputError, quoted
from inputs.kinds.links import LINKS, Links
from inputs.settings import Amount, Choice, Whole, setting, vector, words
from inputs.table import folded
from tracers.kit.frame import Cell, Frame, Panel, Row, State, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Spoiler, Symbol, Tex, Value
from tracers.kit.questions import Question
from tracers.kit.recording import record
from tracers.pagerank.walk_questions import ASKED_PAGES, NARRATED_ITERATIONS, draft, question, worthwhile
from tracers.pagerank.web import Course, Web, arithmetic, narrated_columns

NARRATED_HOPS = 6
PLOTTED_HOPS = {round(10 ** (tenths / 10)) for tenths in range(61)}
TOLD_HOPS = {10**power for power in range(1, 7)}

Surfing = Placed | Hopped | Tallied | Stranded
Step = ColumnFilled | Surfing | Started | Received | Iterated | Converged | Cycled | Diagnosed | Compared


@dataclass(frozen=True)
class Settings:
    start: str | None = setting(words)
    hops: int = setting(Whole(0, 1_000_000), "10000")
    seed: str = setting(words, "1")
    dead_ends: str = setting(Choice("leak", "spread"), "leak")
    tolerance: Fraction | None = setting(Amount(1e-14, 1))


def starting(data: Links, text: str | None) -> tuple[Vector, Say]:
    """R₀, from a page's name or a weight for each page."""
    names, model = data.nodes, arithmetic(data, 1)
    if text is None:
        return like(model, [1] * len(names)) / len(names), Say("start_uniform")
    for same in (str, folded):
        if pages := [i for i, name in enumerate(names) if same(name) == same(text)]:
            return like(model, np.arange(len(names)) == pages[0]), Say("start_page", page=names[pages[0]])
    try:
        weights = vector("start", text)
    except InputError:
        weights = ()
    if len(weights) != len(names) or min(weights) < 0 or not any(weights):
        pages_named = names[:8] + ["…"] * (len(names) > 8)
        raise InputError("bad_walk_start", text=quoted(text), count=len(names), pages=pages_named)
    start = like(model, weights) / like(model, sum(weights))
    return start, Say("start_given", R=start)


class WalkReplay(Replay):
    widths = (4, 5)

    def __init__(self, data: Links, settings: Settings) -> None:
        self.data, self.names, self.n = data, data.nodes, len(data.nodes)
        self.tolerance = float(settings.tolerance or (1e-3 if data.hand_sized else 1e-10))
        self.M = Transition(self.n, data.links, settings.dead_ends == "spread")
        self.start, from_where = starting(data, settings.start)
        self.shape = diagnose(self.M)
        walk = surf(self.M, self.start, settings.hops, Random(settings.seed), NARRATED_HOPS, PLOTTED_HOPS)
        self.walk = list(walk) if settings.hops else []
        self.visited = [step for step in self.walk if isinstance(step, Visited) and step.hops]
        self.trace = record(self.steps(), data.hand_sized, self.n, Iterated, Converged | Cycled | Diagnosed | Compared)
        self.end, self.dense = self.trace.last(Converged | Cycled), self.trace.last(Started).M
        history = [(0, self.start), *((step.t, step.R) for step in self.trace.all(Iterated))]
        compared = self.trace.last(Compared)
        goal = compared.long_run if compared and self.shape.traps else None
        top = max(float(R.max()) for _, R in history[not data.hand_sized and -1 :])
        self.web = Web(data, self.M, history[1][1] if goal is None else goal, top)
        self.course = Course(self.web, Say("web_convergence"), ("t", "R"), history, goal)
        shares = [(math.log10(step.hops), step.shares) for step in self.visited]
        # A large graph's first few hops would dwarf its small shares.
        shares = [entry for entry in shares if data.hand_sized or 10 ** entry[0] >= 4 * self.n] or shares[-1:]
        axes = (Say("log_hops"), Say("share"))
        self.shares = Course(self.web, Say("shares"), axes, shares or [(0, 0 * self.start)], goal)
        self.header = [(Tex("t"), 0.5), *((self.names[i], 1.5) for i in self.web.listed)]
        self.givens = [self.web.graph(None)]
        self.problem = Say("problem", n=self.n, start=from_where, tolerance=self.tolerance)

    def steps(self) -> Iterator[object]:
        yield from narrated_columns(self.data, self.M)
        for told in self.walk:
            if not isinstance(told, Tallied) or told.hops in TOLD_HOPS or told is self.walk[-1]:
                yield told
        for step in pagerank(self.M, arithmetic(self.data, 1), self.tolerance, start=self.start):
            if isinstance(step, Iterated) and step.t <= (NARRATED_ITERATIONS if self.data.hand_sized else 1):
                yield from page_by_page(self.M, step, range(self.n) if self.data.hand_sized else largest(step.R)[:2])
            yield step
        assert isinstance(step, Converged | Cycled)
        yield self.shape
        last = self.visited[-1] if self.visited else None
        trap = next((trap for trap in self.shape.traps if last and last.page in trap), ())
        yield Compared(long_run(self.M, self.start, step, self.shape), last.shares if last else None, trap)

    def frame(self, step: Step) -> Frame:
        web, names = self.web, self.names
        match step:
            case ColumnFilled():
                return web.column_frame(step)
            case Placed() | Hopped() | Tallied() | Stranded():
                return self.surfing(step)
            case Started():
                right = web.ranking(step.R, alone=True) if step.M is None else web.transition()
                return Frame(Say("started", R=Lit(step.R)), "start", [[web.graph(step.R)], [right]])
            case Received(i=i, t=t, iteration=iteration):
                said = Say(
                    "received" if step.sources or step.spilled else "received_nothing",
                    page=names[i],
                    sources=[*web.some(step.sources), *[Say("any_dead_end")] * bool(step.spilled)],
                    t=t,
                    previous=Symbol("R", t - 1),
                    inflow=web.inflow(iteration.previous, i),
                    value=Lit(step.value),
                )
                flows = {(j, i): flow for j, flow in zip(step.sources, step.flows, strict=True)}
                graph = web.graph(iteration.previous, i, flows)
                return Frame(said, "multiply", [[graph], [self.product(iteration, i), self.course.until(t - 1)]])
            case Iterated(t=t):
                lost, test = step.previous[list(self.shape.dead_ends)].sum(), web.stopping_test(step, self.tolerance)
                said = Say("multiplied", t=t, previous=Symbol("R", t - 1), R=Lit(step.R))
                asides = [*[Say("lost", lost=lost, total=step.R.sum())] * bool(lost), test]
                return Frame(
                    said, "test", [[web.graph(step.R)], [self.product(step, None), self.course.until(t)]], asides
                )
            case Converged():
                R = step.R if step.limit is None else step.limit
                key = "drained" if not self.shape.traps else "settled" if step.limit is None else "settled_exactly"
                said = Say(key, t=step.t, R=step.R, limit=Lit(R))
                return Frame(said, "done", [[web.graph(R)], [web.ranking(R), self.course.until(step.t)]])
            case Cycled(t=t):
                said = Say("cycled", period=step.period, t=t, then=t - step.period, R=step.R)
                return Frame(said, "test", [[web.graph(step.R)], [web.ranking(step.R), self.course.until(t)]])
            case Diagnosed():
                return self.diagnosis(step)
            case Compared():
                return self.comparison(step)
            case _:
                assert_never(step)

    def surfing(self, step: Surfing) -> Frame:
        web, page, note = self.web, self.names[step.page], Say("surfer_note")
        if isinstance(step, Placed):
            said = Say("placed" if self.start[step.page] == 1 else "placed_at_random", page=page)
            panels: list[Panel] = [self.tally(None), self.shares.until(-1)]
            return Frame(said, "hop", [[web.graph(None, step.page, note=note)], panels])
        flows: dict[tuple[int, int], Value] = {}
        ways: dict[int, State] = {}
        if isinstance(step, Hopped):
            chance = Fraction(1, step.choices)
            targets = self.M.onward[step.source]
            key = "hopped_anywhere" if not targets else "hopped" if step.choices > 1 else "hopped_only_way"
            source, flows = self.names[step.source], {(step.source, step.page): chance}
            ways = dict.fromkeys([step.source, *targets], "")
            said = Say(
                key,
                source=source,
                page=page,
                targets=web.some(targets),
                count=step.choices,
                roll=step.roll,
                p=Lit(chance),
            )
        elif isinstance(step, Stranded):
            said = Say("stranded", page=page, hops=step.hops)
        else:
            i = largest(step.shares)[0]
            said = Say(
                "tallied", hops=step.hops, page=self.names[i], visits=step.visits[i], share=Lit(float(step.shares[i]))
            )
        graph = web.graph(self.rounded(step), step.page if flows or self.data.hand_sized else None, flows, ways, note)
        now = math.log10(step.hops) if step.hops else -1
        return Frame(said, "hop", [[graph], [self.tally(step), self.shares.until(now)]])

    def rounded(self, step: Visited) -> Vector:
        """Shares of many hops are compared as decimals."""
        return step.shares if step.hops < 10 else step.shares.astype(float)

    def tally(self, step: Visited | None) -> Table:
        shares = 0 * self.start if step is None else self.rounded(step)
        rows = [
            Row(
                [self.names[i], step.visits[i] if step else 0, self.bar(shares, i, shares)],
                "focus" if isinstance(step, Hopped) and i == step.page else "",
            )
            for i in self.web.tabled(
                *([step.page, *np.flatnonzero(step.visits).tolist()] if isinstance(step, Hopped) else [])
            )
        ]
        header = [Say("web_page"), Say("visits"), Say("share")]
        return Table(Say("tally", hops=step.hops if step else 0), header, rows, excerpt(len(rows), self.n))

    def bar(self, values: Vector, i: int, *beside: Vector) -> Cell:
        top = max(other.max() for other in beside)
        return Cell(values[i], bar=float(values[i] / (top or 1)))

    def product(self, step: Iterated, row: int | None, hide: bool = False) -> Panel:
        return self.web.product(step, row, ("M", self.dense), hide=hide)

    def faults(self) -> list[str]:
        """Which of the conditions for one stationary distribution, reached from any start, are broken."""
        shape = self.shape
        found = {
            "leak": bool(shape.dead_ends),
            "trap": bool(shape.traps) and not shape.connected,
            "period": max(shape.periods, default=1) > 1,
        }
        return [fault for fault, there in found.items() if there]

    def diagnosis(self, step: Diagnosed) -> Frame:
        web, faults, period = self.web, self.faults(), max(step.periods, default=1)
        found = {"leak": web.some(step.dead_ends), "trap": web.groups(step.traps), "period": period}
        keys = {
            "leak": "leaks",
            "trap": "trapped" if len(step.traps) == 1 else "several_traps",
            "period": "periodic" if isinstance(self.end, Cycled) else "periodic_but_balanced",
        }
        said, *asides = [Say(keys[fault], found=found[fault]) for fault in faults] or [Say("ergodic")]
        rows = [
            Row([Cell(Say(f"fault_{fault}"), "wrap"), Cell(found[fault], "wrap")], "bad")
            if fault in faults
            else Row([Cell(Say(f"fault_{fault}"), "wrap"), Say("not_found")], "good")
            for fault in found
        ]
        culprits = [*step.dead_ends, *(page for trap in step.traps for page in trap if faults)]
        states: dict[int, State] = dict.fromkeys(culprits, "bad")
        panels: list[Panel] = [Table(Say("checks"), [], rows), self.course.until(self.end.t)]
        return Frame(said, "why", [[web.graph(None, states=states)], panels], asides)

    def comparison(self, step: Compared) -> Frame:
        web, R, shape = self.web, step.long_run, self.shape
        shares = None if step.shares is None else step.shares.astype(float)
        vectors = [R] if shares is None else [R, shares]
        gaps = np.abs(vectors[-1].astype(float) - R.astype(float))
        worst = largest(gaps)[0]
        rows = [Row([self.names[i], *(self.bar(values, i, *vectors) for values in vectors)]) for i in web.tabled(worst)]
        header = [Say("web_page"), Say("long_run"), Say("surfers_share")][: len(vectors) + 1]
        said = Say(
            "average" if isinstance(self.end, Cycled) else "stationary" if shape.traps else "none_left", R=Lit(R)
        )
        asides = [Say("partly_leaked", total=R.sum())] * bool(
            shape.traps and not math.isclose(R.sum(), 1, abs_tol=1e-6)
        )
        if (
            shares is not None
            and step.visited_trap
            and not math.isclose(R[list(step.visited_trap)].sum(), 1, abs_tol=1e-6)
        ):
            asides.append(Say("one_trap_only", members=web.some(step.visited_trap)))
        elif shares is not None and step.visited_trap:
            i, hops = worst, self.visited[-1].hops
            asides.append(Say("agreement", hops=hops, page=self.names[i], share=shares[i], rank=R[i], gap=gaps[i]))
        plot = self.course.until(self.end.t) if shares is None else self.shares.until(math.inf)
        table = Table(Say("comparison"), header, rows, excerpt(len(rows), self.n))
        return Frame(said, "why", [[web.graph(R)], [table, plot]], asides)

    def question(self, step: Step) -> Question | None:
        return question(self, step)

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return (Say("web_iteration", t=step.t), self.web.leaders(step.R)) if isinstance(step, Iterated) else None

    def line(self, step: Step) -> Row | None:
        listed = self.web.listed
        # Late values are so near the limit that they would answer the question about it.
        late = Spoiler if self.n <= ASKED_PAGES and isinstance(self.end, Converged) else lambda value: value
        match step:
            case ColumnFilled():
                return self.web.column_line(step)
            case Hopped():
                return Row(
                    [Say("line_hopped", hops=step.hops, source=self.names[step.source], page=self.names[step.page])]
                )
            case Tallied() | Stranded() if step is self.walk[-1]:
                key = "line_stranded" if isinstance(step, Stranded) else "line_tallied"
                shares = late(self.web.leaders(self.rounded(step)))
                return Row([Say(key, hops=step.hops, page=self.names[step.page], shares=shares)])
            case Iterated(t=t) if t > NARRATED_ITERATIONS:
                return Row([t, *map(late, self.web.cells(step.R))])
            case Started() | Iterated():
                return Row([step.t if isinstance(step, Iterated) else 0, *self.web.cells(step.R)])
            case Converged() if step.limit is not None:
                return Row(["∞", *step.limit[listed]], "good")
            case Cycled():  # Practice asks next what is wrong with the graph.
                return Row([Spoiler(Say("web_cycled_line", period=step.period))])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Received | Iterated | WentToFloats):
            return Say("phase_all")
        if isinstance(step, Placed | Visited):
            return Say("phase_one")
        return Say("web_phase_matrix" if isinstance(step, ColumnFilled) else "phase_end")

    def finish(self) -> Outcome:
        last, shape, cycles = self.trace.steps[-1], self.shape, isinstance(self.end, Cycled)
        result = {
            "nodes": self.names,
            "limit": None if cycles else last.long_run,
            "long_run": last.long_run,
            "total": last.long_run.sum(),
            "iterations": self.end.t,
            "visit_shares": last.shares,
            "dead_ends": [self.names[page] for page in shape.dead_ends],
            "traps": [] if shape.connected else [[self.names[page] for page in trap] for trap in shape.traps],
            "period": math.lcm(*shape.periods),
        }
        answer = {"average" if cycles else "limit": self.web.leaders(last.long_run)}
        return Outcome("diverged" if cycles else "done", result, answer)


LESSON = Lesson(LINKS, Settings, WalkReplay, Fresh(draft, worthwhile, 21))
