"""The reduced-error pruning lesson."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import assert_never

from algorithms.pruning.rep import AsLeaf, AsSubtree, Decided, Finished, Started, Step, reduced_error_pruning
from algorithms.pruning.walk import errors, size, validation_errors
from algorithms.trees.tree import Node
from inputs import drafts
from inputs.kinds.cases import Cases
from inputs.kinds.counts import TREE, CountTree
from inputs.settings import Choice, setting
from tracers.kit.frame import Panel, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.phrases import Lit, Say, Tex
from tracers.kit.questions import Fill, Question
from tracers.pruning.arrivals import arrivals
from tracers.pruning.replay import WHOLE_TABLE, Jottings, PruningReplay, Told, brief, some_of_each, summed
from tracers.pruning.subject import Subject, SubjectSettings


@dataclass(frozen=True)
class Method:
    ties: str = setting(Choice("prune", "keep"), "prune")


@dataclass(frozen=True)
class Settings(SubjectSettings, Method):
    pass


class RepReplay(PruningReplay):
    room = "00 vs 00"
    header = (
        (Say("node"), 3.6),
        (Tex("e(t)"), 1),
        (Tex("E(T_t)"), 1.3),
        (Say("accuracy"), 1.8),
        (Say("pruning_decision"), 1.6),
    )

    def __init__(self, data: Cases | CountTree, settings: Settings) -> None:
        super().__init__(Subject(data, settings, needs_validation=True))
        assert self.subject.held
        self.held, self.ties = self.subject.held, Say(f"ties_{settings.ties}")
        self.play(reduced_error_pruning(self.root, self.held, settings.ties == "prune"))
        self.problem = Say("problem", tree=self.subject.described, ties=self.ties)

    def missed(self, *leaves: Node) -> int:
        return validation_errors(leaves, self.held)

    def counted(self, nodes: Iterable[Node]) -> list[Node]:
        return list(nodes)  # A leaf without training rows can still get validation rows wrong.

    def jottings(self, step: Step) -> Jottings:
        if isinstance(step, AsSubtree):
            yield from ((leaf, brief(self.missed(leaf))) for leaf in step.node.children if not leaf.children)
        yield from super().jottings(step)

    def told(self, step: Step) -> Told:
        node, N = step.node, self.subject.validation_size
        reaching, leaves = self.held[node.id].sum(), node.leaves(step.pruned)
        terms = summed(map(self.missed, leaves))
        match step:
            case Started() | Finished():
                at = "start" if isinstance(step, Started) else "done"
                sums = Say("whole_tree", errors=terms, wrong=self.missed(*leaves), n=N, accuracy=Lit(step.accuracy))
                if isinstance(step, Started):
                    return at, Say("started", n=N), [*self.subject.regrown, sums]
                return at, Say("finished"), [*self.ending(), sums]
            case AsSubtree():
                said = Say("as_subtree", where=self.name(step), n=reaching, errors=terms, sum=Lit(step.as_subtree))
                return "subtree", said, []
            case AsLeaf():
                said = Say(
                    "as_leaf",
                    where=self.name(step),
                    label=self.classes[node.label],
                    votes=node.counts[node.label],
                    training=size(node),
                    n=reaching,
                    right=self.held[node.id][node.label],
                    errors=Lit(step.as_leaf),
                )
                return "leaf", said, self.vote_tie(node)
            case Decided():
                said = self.verdict(step)
                said = Say("tie_kept", **said.slots) if said.key == "tie" and not step.prune else said
                sums = self.compared(
                    step, n=N, before=step.accuracy_before, after=step.accuracy_if_pruned, ifPruned=Say("if_pruned")
                )
                return "decide", said, [*[Say("no_evidence")] * (not reaching), sums]
            case _:
                assert_never(step)

    def workings(self, step: Step, asking: bool) -> list[Panel]:
        node = step.node
        if isinstance(step, Started | Finished):
            title, leaves = Say("every_leaf"), node.leaves(step.pruned)
            if isinstance(step, Started):
                return [arrivals(self, title, leaves, seen=WHOLE_TABLE)]
            return [arrivals(self, title, leaves), self.scores(True)]
        summing, below = isinstance(step, AsSubtree), node.leaves(step.pruned - {node.id})
        return [
            arrivals(self, Say("as_a_subtree"), below, "errors" if asking and summing else ""),
            replace(arrivals(self, Say("as_a_leaf"), [node], "vote" if asking or summing else ""), note=None),
        ]

    def question(self, step: Step) -> Question | None:
        node = step.node
        match step:
            case AsSubtree():
                blank = Tex("E(T_t)"), step.as_subtree
                ask, slips = "ask_subtree", [(Say("slip_stale"), [self.missed(*node.leaves())])]
            case AsLeaf():
                ask, blank, held = "ask_leaf", (Tex("e(t)"), step.as_leaf), self.held[node.id]
                slips = [
                    (Say("slip_validation_vote"), [held.sum() - held.max()]),
                    (Say("slip_training_errors"), [errors(node)]),
                ]
            case Decided():
                return self.prune_or_keep(step, ties=self.ties)
            case _:
                return None
        return Fill(Say(ask, where=self.name(step)), [blank], slips, columns=self.columns(step, asking=True))

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Started):
            return Row([Say("pruning_before"), None, None, step.accuracy, None])
        return self.logged(step, step.as_leaf, step.as_subtree, step.accuracy) if isinstance(step, Decided) else None

    def phase(self, step: Step) -> Say:
        ends = isinstance(step, Started | Finished)
        return super().phase(step) if ends else Say("phase_depth", depth=step.node.depth)

    def finish(self) -> Outcome:
        outcome = super().finish()
        return replace(outcome, answer={**outcome.answer, "before": outcome.result["accuracy_before"]})


def worthwhile(replay: RepReplay) -> bool:
    return some_of_each(replay) and any(step.as_leaf < step.as_subtree for step in replay.trace.all(Decided))


FRESH = Fresh(lambda random: (drafts.count_tree(random, 4, validation=True), {}), worthwhile, 14)
LESSON = Lesson(TREE, Settings, RepReplay, FRESH)
