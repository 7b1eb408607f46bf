"""The pessimistic error pruning lesson."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import assert_never

import numpy as np

from algorithms.pruning.pep import (
    HALF,
    AsLeaf,
    AsSubtree,
    Decided,
    Spread,
    Step,
    charged,
    pessimistic_error_pruning,
    standard_error,
)
from algorithms.pruning.walk import Finished, Started, errors, occupied, size
from algorithms.trees.tree import Node
from inputs import drafts
from inputs.kinds.cases import Cases
from inputs.kinds.counts import TREE, CountTree
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Backdrop, Panel, Plot, Row, Table
from tracers.kit.geometry import Box
from tracers.kit.lesson import Fresh, Lesson
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value, product
from tracers.kit.questions import Fill, Question
from tracers.pruning.replay import EXCERPT, Jottings, PruningReplay, Told, brief, in_view, listing, some_of_each, summed
from tracers.pruning.subject import Subject, SubjectSettings


@dataclass(frozen=True)
class Method:
    z: Fraction = setting(Amount(0, 10), "1")
    empty: str = setting(Choice("ignore", "count"), "ignore")


@dataclass(frozen=True)
class Settings(SubjectSettings, Method):
    pass


class PepReplay(PruningReplay):
    room = "00.0 vs 00.0"
    header = (
        (Say("node"), 2.8),
        (Tex("e'(t)"), 1.3),
        (Tex("E'(T_t)"), 1.4),
        (Tex(r"\mathrm{SE}"), 1.5),
        (Say("pruning_decision"), 1.6),
    )

    def __init__(self, data: Cases | CountTree, settings: Settings) -> None:
        super().__init__(Subject(data, settings))
        self.z, self.count_empty = settings.z, settings.empty == "count"
        self.play(pessimistic_error_pruning(self.root, self.z, self.count_empty))
        self.problem = Say("problem", tree=self.subject.described, z=self.z)

    def counted(self, nodes: Iterable[Node]) -> list[Node]:
        return list(nodes) if self.count_empty else occupied(nodes)

    def sides(self, step: AsLeaf | Decided) -> tuple[Value, Value]:
        return step.as_leaf, step.limit

    def jottings(self, step: Step) -> Jottings:
        if isinstance(step, AsSubtree) and step.node is self.root:
            yield from ((leaf, brief(errors(leaf) + HALF)) for leaf in self.counted(self.root.leaves()))
        if isinstance(step, Spread):
            yield step.node, f"… vs {brief(step.limit)}"
        yield from super().jottings(step)

    def margin(self, se: Value) -> Value:
        return se if self.z == 1 else product(self.z, se)

    def told(self, step: Step) -> Told:
        node, SE = step.node, self.margin(Tex(r"\mathrm{SE}"))
        match step:
            case Started():
                return "start", Say("started"), self.empty_leaves()
            case AsSubtree():
                said = Say(
                    "as_subtree",
                    where=self.name(step),
                    L=step.leaves,
                    terms=summed(map(errors, charged(node, self.count_empty))),
                    E=step.errors,
                    sum=Lit(float(step.as_subtree)),
                )
                return "subtree", said, []
            case Spread():
                E = float(step.as_subtree)
                said = Say(
                    "spread", n=step.n, E=E, se=step.se, SE=SE, margin=self.margin(step.se), limit=Lit(step.limit)
                )
                return "spread", said, [Say("overcharged")] * (step.as_subtree > step.n)
            case AsLeaf():
                label, sum = self.classes[node.label], Lit(float(step.as_leaf))
                return "leaf", Say("as_leaf", label=label, n=step.n, e=step.errors, sum=sum), self.vote_tie(node)
            case Decided():
                asides = [Say("by_margin")] * (step.prune and step.as_leaf > step.as_subtree)
                asides += [Say("skipped")] * (step.prune and any(child.children for child in node.children))
                sums = self.compared(step, e=float(step.as_leaf), SE=SE)
                return "prune" if step.prune else "keep", self.verdict(step), [*asides, sums]
            case Finished():
                return "done", Say("finished"), self.ending()
            case _:
                assert_never(step)

    def workings(self, step: Step, asking: bool) -> list[Panel]:
        if isinstance(step, Started | Finished):
            return [self.leaf_table(step.node.leaves(step.pruned), False), self.scores(isinstance(step, Finished))]
        return [
            self.leaf_table(step.node.leaves(), not (asking and isinstance(step, AsSubtree))),
            self.bell(step, asking),
        ]

    def leaf_table(self, leaves: list[Node], with_total: bool) -> Table:
        leaves = self.counted(leaves)
        shown = in_view(leaves, EXCERPT - 1)
        rows = [Row([self.short(leaf), size(leaf), errors(leaf), float(errors(leaf) + HALF)]) for leaf in shown]
        n, E = sum(map(size, leaves)), sum(map(errors, leaves))
        sums = [Row([Say("all_leaves", L=len(leaves)), n, E, E + len(leaves) / 2], "focus")] * with_total
        header = [Say("leaf"), Tex("n"), Tex("e"), Tex("e + 1/2")]
        return listing(Say("charges"), header, rows, len(leaves), *sums)

    def bell(self, step: AsSubtree | Spread | AsLeaf | Decided, asking: bool) -> Plot:
        """The subtree's errors as a normal curve, and where the leaf falls on it. All nodes share the axes."""
        centre, leaf, z = float(step.as_subtree), float(errors(step.node) + HALF), float(self.z)
        se, box = standard_error(centre, size(step.node)), Box(-3.5, max(z + 3, 5), -0.08, 1.35)
        marks: list[list[Mark]] = [[Dots("subtree", [0, 1], "model", labels=[Say("subtree", errors=centre)])]]
        if not isinstance(step, AsSubtree):
            x = np.linspace(-3.5, 3.5, 41)
            marks.append(
                [
                    Stroke("bell", np.column_stack([x, np.exp(-x * x / 2)]) if se else [(0, 0), (0, 1)], "model"),
                    Area("zone", replace(box, right=z).corners(), "good", 0.14, Say("zone", limit=brief(step.limit))),
                ]
            )
        if isinstance(step, AsLeaf | Decided):
            lag = (leaf - centre) / (se or 1e-9)
            place = min(max(lag, box.left + 0.3), box.right - 0.3)
            label = Say("one_leaf" if place == lag else "far_leaf", errors=leaf)
            marks.append([Dots("leaf", [place, 0.1], "focus", size=12, name=label)])
        shown = [mark for group in marks[: len(marks) - asking] for mark in group]
        return Plot(Say("bell"), Backdrop("bell", box, (Say("lag"), "")), shown)

    def question(self, step: Step) -> Question | None:
        match step:
            case AsSubtree():
                ask, blank = Say("ask_subtree", where=self.name(step)), (Tex("E'(T_t)"), step.as_subtree)
                slips = [
                    (Say("slip_uncorrected"), [step.errors]),
                    (Say("slip_one_half"), [step.errors + HALF]),
                    (Say("slip_empty"), [step.errors + len(step.node.leaves()) * HALF]),
                ]
            case Spread():
                ask, blank = Say("ask_spread", E=float(step.as_subtree), n=step.n), (Tex(r"\mathrm{SE}"), step.se)
                slips = [
                    (Say("slip_no_root"), [step.se**2]),
                    (Say("slip_rate"), [step.se / step.n]),
                    (Say("slip_leafs_spread"), [standard_error(errors(step.node) + HALF, step.n)]),
                    (Say("slip_n"), [step.se * math.sqrt(step.n / size(self.root))]),
                ]
            case AsLeaf():
                ask, blank = Say("ask_leaf", where=self.name(step)), (Tex("e'(t)"), step.as_leaf)
                slips = [(Say("slip_uncorrected"), [step.errors])]
            case Decided():
                slip = Say("slip_no_margin") if step.prune and step.as_leaf > step.as_subtree else None
                return self.prune_or_keep(step, slip, se=step.se, z=self.z)
            case _:
                return None
        return Fill(ask, [blank], slips, columns=self.columns(step, asking=True))

    def line(self, step: Step) -> Row | None:
        if not isinstance(step, Decided):
            return None
        return self.logged(step, float(step.as_leaf), float(step.as_subtree), step.se)


def worthwhile(replay: PepReplay) -> bool:
    """One subtree beats its leaf and is pruned all the same."""
    decisions = replay.trace.all(Decided)
    by_margin = any(step.prune and step.as_leaf > step.as_subtree for step in decisions)
    return by_margin and len(decisions) > 2 and some_of_each(replay)


FRESH = Fresh(lambda random: (drafts.count_tree(random, 4, validation=False, most=14), {}), worthwhile, 18)
LESSON = Lesson(TREE, Settings, PepReplay, FRESH)
