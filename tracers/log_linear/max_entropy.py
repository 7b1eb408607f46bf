"""The maximum-entropy lesson."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.log_linear.max_entropy import (
    Added,
    Climbed,
    Continuous,
    Contradicted,
    Dual,
    Dualised,
    Lagrangian,
    Maximised,
    Minimised,
    Normalised,
    Reduced,
    Settled,
    Solved,
    Step,
    maximum_entropy,
)
from inputs.drafts import Rows
from inputs.kinds.constraints import CONSTRAINTS, Constraints, with_equations
from inputs.settings import setting, words
from tracers.kit.frame import Cell, Columns, Frame, Panel, Plot, Row, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Symbol, Tex, Value
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.log_linear.entropy_sums import Sums, bare
from tracers.log_linear.simplex import Triangle, densities_plot, distribution_plot, duality_plot, segment_plot

TABLE_ROWS = 8
Told = tuple[str, Say, list[Say]]


@dataclass(frozen=True)
class Settings:
    constraints: str | None = setting(words)


class MaxEntropyReplay(Replay):
    widths = (1, 1)
    header = ((Say("stage"), 2.2), (Say("finding"), 5), (Tex(r"H,\ \Psi"), 1.8))

    def __init__(self, data: Constraints, settings: Settings) -> None:
        self.data = data = with_equations(data, settings.constraints) if settings.constraints else data
        self.trace = record(maximum_entropy(data.F, data.targets), True, len(data.F), Settled, Solved | Contradicted)
        self.best = self.trace.last(Settled).solution
        self.sums = Sums(data, self.best)
        self.top = max(float(step.P.max()) for step in self.trace.all(Settled))
        start = int(data.outcomes[0]) if re.fullmatch(r"-?\d{1,9}", data.outcomes[0]) else 0
        self.first = start if data.outcomes == [str(start + y) for y in range(len(data.F))] else None
        count = len(data.targets)
        listed = [self.sums.constraint(i) for i in range(count)] if 0 < count <= 3 else Say("these", count=count)
        self.problem = Say("problem", n=len(data.F), constraints=listed)

    def frame(self, step: Step) -> Frame:
        at, said, asides = self.told(step)
        return Frame(said, at, [self.tables(step), [self.picture(step)]], asides)

    def told(self, step: Step) -> Told:
        sums, best = self.sums, step.solution
        slots: dict[str, Value]
        match step:
            case Settled(count=0):
                return "start", Say("started", n=len(step.P), p=step.P[0], H=Lit(step.entropy)), []
            case Added(constraint=i):
                key = "already" if math.isclose(step.mean, step.target, rel_tol=1e-9, abs_tol=1e-12) else "added"
                slots = {"constraint": sums.constraint(i), "terms": sums.mean(i, best.P), "target": step.target}
                return "add", Say(key, i=i + 1, mean=Lit(step.mean), **slots), []
            case Contradicted(constraint=i):
                return "add", Say("contradicted", constraint=sums.constraint(i)), []
            case Settled():
                entropy = Say("entropy", terms=sums.entropy(step.P), H=Lit(step.entropy))
                if best.groups:
                    return "add", Say("shared", shares=sums.shares(best)), [entropy]
                return "add", Say("unshared"), [entropy]
            case Reduced():
                excluded = [self.data.outcomes[y] for y in step.excluded]
                implied = [Symbol("f", i + 1) for i in step.implied]
                says = [Say("excluded", names=excluded[:6], count=len(excluded))] * bool(excluded)
                says += [Say("implied", numbers=implied)] * bool(implied)
                return "lagrangian", says[0], says[1:]
            case Lagrangian():
                return "lagrangian", Say("lagrangian", terms=sums.penalties()), []
            case Minimised():
                return "minimise", Say("minimised", forms=sums.forms()), []
            case Dualised():
                return "minimise", Say("dualised", masses=sums.exponentials(shifted=True), rest=sums.pulls()), []
            case Normalised():
                return "maximise", Say("normalised", Z=sums.exponentials(), rest=sums.pulls(), start=step.start), []
            case Climbed():
                few = len(step.w) <= 3
                slots = {"w": bare(step.previous_w), "new": Lit(bare(step.w)), "dual": step.dual}
                C, g = step.covariance if few else Tex("C"), step.gradient
                move = (
                    Tex(r"\frac{@g}{@C}", g=g[0], C=step.covariance[0, 0])
                    if len(g) == 1
                    else Tex("@C^{-1} @g", C=C, g=g)
                )
                share = Tex("" if step.length == 1 else r"@length \times ", length=step.length)
                said = Say("climbed", move=Tex("@share @move", share=share, move=move), share=share, **slots)
                return "maximise", said, [Say("damped")] * (step.length != 1)
            case Maximised():
                return "maximise", self.multipliers(step), [Say("level", Z=sums.Z(step.log_Z), w0=step.w0)]
            case Solved():
                said = Say("solved" if best.active else "settled", P=Lit(step.P), H=step.entropy, dual=step.dual)
                return "done", said, []
            case Continuous():
                slots = {"a": Say("normal"), "b": Say("laplace"), "c": Say("uniform"), "H": Lit(step.normal)}
                slots |= {"laplace": step.laplace, "uniform": step.uniform}
                return "done", Say("continuous", mean=step.mean, variance=step.variance, **slots), []
            case _:
                assert_never(step)

    def multipliers(self, step: Maximised) -> Say:
        best = step.solution
        if not best.groups:
            return Say("converged", w=Lit(bare(step.w)))
        if len(step.w) > 1:
            return Say("matched", equations=self.sums.forms(best.P), w=Lit(step.w))
        (i,), (a, b) = best.active, (group[0] for group in best.groups)
        f, P = self.data.F[:, i], best.P
        a, b = (a, b) if f[a] > f[b] else (b, a)
        slots = {
            "equations": self.sums.forms(P),
            "ratio": P[b] / P[a],
            "gap": Tex("") if f[a] - f[b] == 1 else 1 / (f[a] - f[b]),
        }
        return Say("matched_one", i=i + 1, w=Lit(step.w[0]), **slots)

    def current(self, step: Step) -> Vector:
        """While the dual is climbed, the distribution that its multipliers give."""
        if not isinstance(step, Normalised | Climbed):
            return step.solution.P
        P = np.zeros(len(self.data.F))
        P[self.best.support] = self.dual().distribution(step.w if isinstance(step, Climbed) else self.best.path[0])
        return P

    def dual(self) -> Dual:
        return Dual(self.data.F[self.best.support][:, self.best.active], self.data.targets[self.best.active])

    def tables(self, step: Step, hide: bool = False) -> list[Panel]:
        data, P = self.data, self.current(step)
        shown = range(step.count + isinstance(step, Added | Contradicted))
        lit = shown[-1] if isinstance(step, Added | Contradicted) else None
        rows = [Row([Say("total"), 1, 1])]
        for i in shown:
            mean = P @ data.F[:, i]
            met = abs(mean - data.targets[i]) <= 1e-8 * np.abs(data.F[:, i]).max()
            cell = Cell(data.targets[i], "good") if met else Cell(mean, "bad")
            name = (
                Say("feature", symbol=Symbol("f", i + 1), name=data.names[i])
                if data.names[i] != f"f{i + 1}"
                else Symbol("f", i + 1)
            )
            rows.append(Row([name, data.targets[i], "?" if hide else cell], "focus" if i == lit else ""))
        means = Table(Say("constraints"), [None, Say("target"), Say("mean")], rows)
        if len(P) > TABLE_ROWS:
            return [distribution_plot(Say("distribution"), P, self.top, self.first), means]
        rows = [
            Row(
                [
                    name,
                    *(Cell(data.F[y, i], "focus" if i == lit and data.F[y, i] else "") for i in shown[-4:]),
                    Cell(p, bar=float(p) / self.top),
                ]
            )
            for y, (name, p) in enumerate(zip(data.outcomes, P, strict=True))
        ]
        header = [Tex("y"), *(Symbol("f", i + 1) for i in shown[-4:]), Tex("P(y)")]
        return [Table(Say("distribution"), header, rows, excerpt(len(shown[-4:]), len(shown))), means]

    def picture(self, step: Step) -> Plot:
        data, best = self.data, step.solution
        if isinstance(step, Continuous):
            return densities_plot(step)
        if isinstance(step, Normalised | Climbed | Maximised | Solved) and best.active:
            reached = 0 if isinstance(step, Normalised) or best.groups else step.k if isinstance(step, Climbed) else 999
            name, met = Symbol("w", best.active[-1] + 1), isinstance(step, Maximised | Solved)
            return duality_plot(self.dual(), best.path[-1], name, best.path[: reached + 1], met)
        if len(best.P) == 2:
            return segment_plot(best.P, data.outcomes[0])
        count = step.count + isinstance(step, Added | Contradicted)
        return Triangle(best.P).plot(data.outcomes, data.F[:, :count], data.targets[:count])

    def question(self, step: Step) -> Question | None:
        best, data = step.solution, self.data
        match step:
            case Added(constraint=i):
                ask = Say("ask_mean", i=i + 1, constraint=self.sums.constraint(i))
                slips = [(Say("slip_unweighted"), [data.F[:, i].mean()]), (Say("slip_target"), [step.target])]
                columns: Columns = [self.tables(step, hide=True), [self.picture(step)]]
                return Fill(ask, [(Tex("E_P(f_{@i})", i=i + 1), step.mean)], slips, columns=columns)
            case Settled() if best.groups and len(step.P) <= LONGEST_ANSWER:
                totals = [sum(step.P[group].sum() for group in best.groups if y in group) for y in range(len(step.P))]
                return Fill(Say("ask_shares"), [(Tex("P"), step.P)], [(Say("slip_unshared"), [tuple(totals)])])
            case Maximised() if best.groups and len(step.w) <= 3:
                ask = Say("ask_w", equations=self.sums.forms(best.P))
                slips = [
                    (Say("slip_sign"), [-step.w]),
                    (Say("slip_base"), [step.w / math.log(2)]),
                    (Say("slip_base"), [step.w / math.log(10)]),
                ]
                blank = [Symbol("w", i + 1) for i in best.active], step.w
                return Fill(
                    ask, [blank], slips, columns=[self.tables(step), [self.picture(self.trace.last(Normalised))]]
                )
            case Climbed() if len(step.w) == 1 and step.length == 1:
                ask = Say("ask_newton", w=step.previous_w[0], g=step.gradient[0], C=step.covariance[0, 0])
                return Fill(
                    ask, [(Tex("w"), step.w[0])], [(Say("slip_downhill"), [2 * step.previous_w[0] - step.w[0]])]
                )
        return None

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Settled):
            stage = Say("line_constraint", i=step.count) if step.count else Say("line_free")
            return Row([stage, Cell(step.P if len(step.P) <= TABLE_ROWS else None, "wrap"), step.entropy])
        if isinstance(step, Climbed):
            return Row([Say("line_newton", k=step.k), Say("line_w", w=bare(step.w)), step.dual])
        if isinstance(step, Maximised):
            return Row([Say("line_dual"), Say("line_w", w=bare(step.w)), self.trace.last(Solved).dual])
        return Row([Say("line_contradicted", i=step.constraint + 1)], "bad") if isinstance(step, Contradicted) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Settled | Added | Contradicted):
            return Say("phase_constraints")
        return Say("phase_end" if isinstance(step, Solved | Continuous) else "phase_dual")

    def finish(self) -> Outcome:
        if wrong := self.trace.last(Contradicted):
            return Outcome("no-solution", {"contradiction": wrong.constraint + 1}, {"P": Say("no_distribution")})
        end, top, w = self.trace.last(Solved), self.trace.last(Maximised), np.zeros(len(self.data.targets))
        w[self.best.active] = self.best.path[-1]
        result = {"outcomes": self.data.outcomes, "P": end.P, "entropy": end.entropy, "dual": end.dual, "w": w}
        result |= {"w0": top.w0 if top else end.entropy - 1, "model_weights": 0.0 - w}
        result["excluded"] = [self.data.outcomes[y] for y in np.setdiff1d(range(len(end.P)), self.best.support)]
        answer: dict[str, Value] = {"P": end.P, "entropy": end.entropy}
        return Outcome("done", result, answer | ({"w": bare(w)} if len(w) else {}))


def subsets(random: Random, count: int, nested: bool) -> Rows:
    """Five or six outcomes, and the probabilities of `count` sets of them in twentieths."""
    names = "ABCDEF"[: random.choice((5, 6))]
    order, cuts = random.sample(names, len(names)), [0, *sorted(random.sample(range(1, len(names)), count))]
    sets = [order[0 if nested else cuts[i] : cuts[i + 1]] for i in range(count)]
    marks = [0, *sorted(random.sample(range(1, 20), count))]
    totals = [Fraction(marks[i + 1] - (0 if nested else marks[i]), 20) for i in range(count)]
    rows: Rows = [[name, *(int(name in chosen) for chosen in sets)] for name in names]
    return [["y", *(f"f{i + 1}" for i in range(count))], *rows, ["target", *map(str, totals)]]


def worthwhile(replay: MaxEntropyReplay) -> bool:
    """Every constraint changes something."""
    return all(step.mean != step.target for step in replay.trace.all(Added))


FRESH = Fresh(lambda random: (subsets(random, 2, random.random() < 0.5), {}), worthwhile, 11)
LESSON = Lesson(CONSTRAINTS, Settings, MaxEntropyReplay, FRESH)
