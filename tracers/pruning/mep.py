"""The minimum error pruning lesson."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import assert_never

from algorithms.arithmetic import Number
from algorithms.pruning.mep import (
    LADDER,
    AsLeaf,
    AsSubtree,
    AtLeaf,
    Compared,
    Decided,
    Estimate,
    Step,
    backed_up,
    compare_m,
    minimum_error_pruning,
)
from algorithms.pruning.walk import Finished, Started, errors, size
from algorithms.trees.tree import Node
from inputs.kinds.cases import Cases
from inputs.kinds.counts import TREE, CountTree
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Backdrop, Cell, Panel, Plot, Row, State, Table
from tracers.kit.geometry import NOTHING, Box
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, product, total
from tracers.kit.questions import Fill, Question
from tracers.pruning.drafting import with_a_poor_split
from tracers.pruning.replay import PruningReplay, Told, in_view, listing, some_of_each
from tracers.pruning.subject import Subject, SubjectSettings
from tracers.trees.plots import rung


@dataclass(frozen=True)
class Method:
    m: Fraction | None = setting(Amount(0, 1e6))
    prior: str = setting(Choice("equal", "training"), "equal")


@dataclass(frozen=True)
class Settings(SubjectSettings, Method):
    pass


class MepReplay(PruningReplay):
    header = ((Say("node"), 3), (Say("static"), 1.8), (Say("backed_up"), 2), (Say("pruning_decision"), 1.6))

    def __init__(self, data: Cases | CountTree, settings: Settings) -> None:
        subject, K = Subject(data, settings), len(data.classes)
        self.m = Fraction(K) if settings.m is None else settings.m
        weights = [1] * K if settings.prior == "equal" else subject.root.counts.tolist()
        self.estimate = Estimate(subject.number(self.m), [subject.number(w) / sum(weights) for w in weights])
        super().__init__(subject, self.estimate.relabelled(subject.root))
        self.others = compare_m(subject.root, sorted({*LADDER, self.m}), self.estimate.prior, subject.held)
        self.play(self.steps(), closing=Compared | Finished)
        self.problem = Say("problem", tree=subject.described, m=self.m, prior=tuple(self.estimate.prior))

    def steps(self) -> Iterator[Step]:
        for step in minimum_error_pruning(self.root, self.estimate):
            if isinstance(step, Finished) and self.root.children:
                yield replace(self.others, node=self.root, pruned=step.pruned)
            yield step

    def states(self, step: Step, node: Node) -> dict[int, State]:
        if isinstance(step, AsSubtree):
            return {below.id: "focus" for below in self.counted([node, *node.children])}
        return {} if isinstance(step, Compared) else super().states(step, node)

    def static(self, key: str, step: AtLeaf | AsLeaf) -> Say:
        node, k = step.node, step.node.label
        return Say(
            key,
            where=self.name(step),
            label=self.classes[k],
            k=node.counts.tolist()[k],
            n=size(node),
            m=self.m,
            pull=product(self.m, self.estimate.prior[k]),
            p=step.probabilities[k],
            error=Lit(step.as_leaf),
        )

    def told(self, step: Step) -> Told:
        node = step.node
        match step:
            case Started():
                return "start", Say("started", m=self.m, prior=tuple(self.estimate.prior)), self.empty_leaves()
            case AtLeaf() | AsLeaf():
                at, key = ("start", "at_leaf") if isinstance(step, AtLeaf) else ("leaf", "as_leaf")
                outvoted = node.counts[node.label] < node.counts.max()
                return at, self.static(key, step), [Say("outvoted")] * int(outvoted)
            case AsSubtree():
                terms = total(
                    (
                        Tex(r"\frac{@part}{@n} \times @error", part=size(child), n=size(node), error=error)
                        for child, error in self.children(step)
                    ),
                    most=6,
                )
                return "subtree", Say("as_subtree", where=self.name(step), terms=terms, sum=Lit(step.as_subtree)), []
            case Decided():
                sums = self.compared(step, best=step.as_leaf if step.prune else step.as_subtree)
                return "decide", self.verdict(step), [sums]
            case Compared():
                return "done", Say("others"), [Say("best", best=list(step.best)) if step.best else Say("no_best")]
            case Finished():
                return "done", Say("finished", m=self.m), self.ending()
            case _:
                assert_never(step)

    def children(self, step: AsSubtree | AsLeaf | Decided) -> list[tuple[Node, Number]]:
        return [pair for pair in zip(step.node.children, step.parts, strict=True) if size(pair[0])]

    def workings(self, step: Step, asking: bool) -> list[Panel]:
        match step:
            case Started():
                return [self.shares(step.node, False), self.scores(False)]
            case AtLeaf():
                return [self.shares(step.node, asking), self.scores(False) if asking else self.shrinkage(step.node)]
            case AsSubtree():
                return [self.backing(step, asking), self.shares(step.node, True)]
            case AsLeaf():
                return [self.backing(step, False), self.shares(step.node, asking)]
            case Decided():
                return [self.backing(step, False), self.against_m(step)]
        return [self.ladder()] if isinstance(step, Compared) else [self.ladder(), self.scores(True)]

    def shares(self, node: Node, hide: bool) -> Table:
        """Each class's real rows, its imagined ones, and the probability that they make."""
        columns = zip(node.counts.tolist(), self.estimate.prior, self.estimate.probabilities(node), strict=True)
        rows = [
            Row([self.tree.label(k), n_k, self.estimate.m * p_k, "?" if hide else Cell(p, role=k, bar=float(p))])
            for k, (n_k, p_k, p) in enumerate(columns)
        ]
        header = [Say("class"), Tex("n_k"), Tex("m p_k"), Tex(r"\hat P_k")]
        return Table(Say("shares", where=self.tree.tag(node)), header, rows, Say("shares_note"))

    def backing(self, step: AsSubtree | AsLeaf | Decided, hide: bool) -> Table:
        children = self.children(step)
        rows = [Row([self.short(child), size(child), error]) for child, error in in_view(children)]
        mean = Row([Say("mean"), size(step.node), "?" if hide else step.as_subtree], "focus")
        return listing(Say("backing"), [Say("pruning_child"), Tex("n_c"), Tex("E(c)")], rows, len(children), mean)

    def shrinkage(self, node: Node) -> Plot:
        """A leaf's static error as m grows."""
        values = [10 ** (power / 6) for power in range(-6, 13)]
        prior = [float(p) for p in self.estimate.prior]
        curve = [(math.log10(m), Estimate(m, prior).static_error(node)) for m in values]
        marks: list[Mark] = [Stroke("static", curve, "model", name=Say("static"))]
        if 0.1 <= self.m <= 100:
            marks.append(Dots("now", [math.log10(self.m), float(self.estimate.static_error(node))], "focus", size=10))
        box = Box(-1.1, 2.1, -0.02, 1.05 - 1 / len(prior))
        return Plot(Say("shrinkage"), Backdrop("shrinkage", box, (Say("log_m"), Say("error"))), marks)

    def against_m(self, step: Decided) -> Plot:
        """What pruning here would add to the error. The two errors themselves are too close to tell apart."""
        errors = {trial.m: trial.errors[step.node.id] for trial in self.others.trials if trial.m >= 1e-6}
        curve = {m: (math.log10(m), static - backed) for m, (static, backed) in errors.items()}
        reach = rung(max(0.01, *(abs(rise) for _, rise in curve.values())))
        box = Box(math.log10(min(curve)) - 0.1, math.log10(max(curve)) + 0.1, -1.15 * reach, 1.15 * reach)
        marks: list[Mark] = [
            Area("zone", replace(box, top=0).corners(), "good", 0.14, Say("zone")),
            Stroke("rise", [*curve.values()], "model", name=Say("rise")),
            Dots("now", curve.get(self.m, NOTHING), "focus", size=10),
        ]
        return Plot(Say("against_m"), Backdrop(f"rise{reach}", box, (Say("log_m"), Say("gap"))), marks)

    def ladder(self) -> Table:
        scored = 2 + bool(self.subject.held)
        rows = [
            Row(
                [float(t.m), t.leaves, Cell(t.validation_errors, "good" if t.m in self.others.best else "")][:scored],
                "focus" if t.m == self.m else "",
            )
            for t in self.others.trials
        ]
        return Table(Say("ladder"), [Tex("m"), Say("answer_leaves_left"), Say("validation_errors")][:scored], rows)

    def question(self, step: Step) -> Question | None:
        node = step.node
        match step:
            case AtLeaf() | AsLeaf():
                ask, blank = Say("ask_static", where=self.name(step), m=self.m), (Tex("E_s"), step.as_leaf)
                n, top = self.subject.number(size(node)), (1 - step.as_leaf) * (size(node) + self.estimate.m)
                slips = [
                    (Say("slip_frequency"), [errors(node) / n]),
                    (Say("slip_probability"), [1 - step.as_leaf]),
                    (Say("slip_denominator"), [1 - top / n]),
                ]
            case AsSubtree():
                ask, blank = Say("ask_backed_up", where=self.name(step)), (Tex("E_b"), step.as_subtree)
                parts = [error for _, error in self.children(step)]
                statics = [*map(self.estimate.static_error, node.children)]
                slips = [
                    (Say("slip_unweighted"), [sum(parts) / len(parts)]),
                    (Say("slip_pruned_child"), [backed_up(node, statics)]),
                ]
            case Decided():
                return self.prune_or_keep(step)
            case _:
                return None
        return Fill(ask, [blank], slips, columns=self.columns(step, asking=True))

    def line(self, step: Step) -> Row | None:
        if isinstance(step, AtLeaf):
            return Row([self.short(step.node), step.as_leaf, None, Cell(Say("leaf"), "dim")])
        return self.logged(step, step.as_leaf, step.as_subtree) if isinstance(step, Decided) else None

    def phase(self, step: Step) -> Say:
        return Say("phase_end") if isinstance(step, Compared) else super().phase(step)

    def finish(self) -> Outcome:
        outcome, last = super().finish(), self.trace.last(Decided)
        error = min(self.sides(last)) if last else self.estimate.static_error(self.root)
        more = {"m": self.m, "prior": self.estimate.prior, "expected_error": error, "best_m": self.others.best}
        return Outcome("done", {**outcome.result, **more}, {**outcome.answer, "expected_error": error})


FRESH = Fresh(lambda random: (with_a_poor_split(random, 3, most=7), {}), some_of_each, 16)
LESSON = Lesson(TREE, Settings, MepReplay, FRESH)
