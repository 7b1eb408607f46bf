"""The reduced-error pruning lesson."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.pruning.rep import (
    AsLeaf,
    AsSubtree,
    Decided,
    Finished,
    Started,
    Step,
    bottom_up,
    errors_as_leaf,
    reduced_error_pruning,
)
from algorithms.trees.grow import Rules, grow
from algorithms.trees.tree import Node, route
from inputs import drafts
from inputs.errors import InputError, quoted
from inputs.kinds.cases import Cases
from inputs.kinds.counts import TREE, CountTree
from inputs.settings import Choice, names, setting, words
from tracers.kit.frame import Cell, Frame, Panel, Row, State, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Tex, Value, relation, total
from tracers.kit.questions import Fill, Question, either_or
from tracers.kit.recording import in_time, record
from tracers.kit.trees import TreeView, by_priority, members, tied_classes, within_depth


@dataclass(frozen=True)
class Settings:
    ties: str = setting(Choice("prune", "keep"), "prune")
    validation: tuple[str, ...] | None = setting(names)
    priority: str | None = setting(words)


def held_out(data: Cases, named: Sequence[str] | None) -> Vector:
    """The rows that the setting names, or else that the table marks, or else every third."""
    if named is None:
        return np.arange(len(data.y)) % 3 == 2 if data.held_out is None else data.held_out
    for name in sorted(set(named) - set(data.roles.row_names)):
        raise InputError("unknown_row", name="validation", text=quoted(name))
    return np.isin(data.roles.row_names, named)


class RepReplay(Replay):
    widths = (11, 8)
    header = (
        (Say("node"), 3.6),
        (Say("subtree"), 1.5),
        (Say("leaf"), 1),
        (Say("decision"), 1.6),
        (Say("accuracy"), 1.8),
    )

    def __init__(self, data: Cases | CountTree, settings: Settings) -> None:
        self.data, self.ties = data, settings.ties
        if isinstance(data, CountTree):
            if data.held is None or not data.held[0].any():
                raise InputError("no_validation_counts", columns=[f"validation {name}" for name in data.classes])
            self.tree, self.held, source = TreeView(data.root, data.classes, data.names), data.held, "typed"
        else:
            validating = held_out(data, settings.validation)
            if validating.all() or not validating.any():
                raise InputError("no_validation_rows")
            growth = grow(
                data.features, data.y, np.flatnonzero(~validating), Rules(by_priority(data, settings.priority))
            )
            self.tree = TreeView(deque(in_time(within_depth(growth)), 1)[0].node, data.classes)
            self.reached = route(self.tree.root, np.flatnonzero(validating))
            self.held = {
                id: np.bincount(data.y[rows], minlength=len(data.classes)) for id, rows in self.reached.items()
            }
            source = "thirds" if settings.validation is None and data.held_out is None else "grown"
        root = self.tree.root
        self.givens = [self.tree.graph(Say("unpruned"), root, {})]
        self.size = int(self.held[root.id].sum())
        steps = reduced_error_pruning(root, self.held, settings.ties == "prune")
        self.trace = record(steps, data.hand_sized or len(bottom_up(root)) <= 40, 100, Decided, Finished)
        self.problem = Say(
            f"problem_{source}", training=root.counts.sum(), validation=self.size, ties=Say(f"ties_{self.ties}")
        )

    def frame(self, step: Step) -> Frame:
        node, where = step.node, self.tree.name(step.node)
        label, reaching = self.data.classes[node.label], int(self.held[node.id].sum())
        errors = total(errors_as_leaf(leaf, self.held) for leaf in node.leaves(step.pruned))
        match step:
            case Started() | Finished():
                said = Say(
                    "started" if isinstance(step, Started) else "finished",
                    before=len(node.leaves()),
                    leaves=len(node.leaves(step.pruned)),
                    errors=errors,
                    n=self.size,
                    accuracy=Lit(step.accuracy),
                    wrong=(1 - step.accuracy) * self.size,
                    first=self.trace.steps[0].accuracy,
                )
                table = self.errors(Say("every_leaf"), node.leaves(step.pruned))
                return Frame(said, "start" if isinstance(step, Started) else "done", self.panels(step, table))
            case AsSubtree():
                said = Say("as_subtree", where=where, n=reaching, errors=errors, sum=Lit(step.errors_subtree))
                return Frame(
                    said, "subtree", self.panels(step, self.as_subtree(step), self.errors(Say("as_a_leaf"), []))
                )
            case AsLeaf():
                said = Say(
                    "as_leaf",
                    label=label,
                    votes=node.counts[node.label],
                    training=node.counts.sum(),
                    n=reaching,
                    right=reaching - step.errors_leaf,
                    errors=Lit(step.errors_leaf),
                )
                tables = self.as_subtree(step), self.errors(Say("as_a_leaf"), [node])
                return Frame(said, "leaf", self.panels(step, *tables), [Say("vote_tie")] * tied_classes(node.counts))
            case Decided():
                tie = step.errors_leaf == step.errors_subtree
                said = Say(
                    f"tie_{self.ties}" if tie else "pruned" if step.prune else "kept",
                    where=where,
                    label=label,
                )
                sums = Say(
                    "compared",
                    leaf=step.errors_leaf,
                    relation=Lit(relation(step.errors_leaf, step.errors_subtree)),
                    subtree=step.errors_subtree,
                    n=self.size,
                    before=step.accuracy_before,
                    after=step.accuracy_if_pruned,
                    ifPruned=Say("if_pruned"),
                )
                tables = self.as_subtree(step), self.errors(Say("as_a_leaf"), [node])
                return Frame(
                    said, "decide", self.panels(step, *tables), [*[Say("no_evidence")] * (reaching == 0), sums]
                )
            case _:
                assert_never(step)

    def panels(self, step: Step, *tables: Panel) -> list[Sequence[Panel]]:
        states: dict[int, State] = {}
        if isinstance(step, AsSubtree):
            states = {node.id: "focus" for node in step.node.walk(step.pruned)}
        elif isinstance(step, AsLeaf):
            states = {node.id: "focus" if node is step.node else "dim" for node in step.node.walk(step.pruned)}
        elif isinstance(step, Decided):
            states = {step.node.id: "focus"}
        title = Say("tree", accuracy=step.accuracy)
        if isinstance(step, Decided):
            title = Say(
                "tree_decided",
                leaf=step.errors_leaf,
                relation=relation(step.errors_leaf, step.errors_subtree),
                subtree=step.errors_subtree,
                decision=decision(step),
            )
        return [[self.tree.graph(title, step.node, states, step.pruned)], tables]

    def as_subtree(self, step: Step) -> Table:
        return self.errors(Say("as_a_subtree"), step.node.leaves(step.pruned - {step.node.id}))

    def errors(self, title: Say, leaves: Sequence[Node], hide: bool = False) -> Table:
        """Each leaf's validation rows by true class, with those that it gets wrong marked."""
        labels = range(len(self.data.classes))

        def arrivals(leaf: Node, label: int) -> Cell:
            count = self.held[leaf.id][label]
            shown = members(self.data, self.reached[leaf.id], label) if isinstance(self.data, Cases) else count
            return Cell(shown, "dim" if count == 0 else "" if hide else "good" if label == leaf.label else "bad")

        rows = [
            Row(
                [
                    Cell(self.tree.name(leaf, 1), "wrap"),
                    "?" if hide and title.key == "as_a_leaf" else self.tree.label(leaf.label),
                    *(arrivals(leaf, label) for label in labels),
                    "?" if hide else errors_as_leaf(leaf, self.held),
                ]
            )
            for leaf in leaves[:30]
        ]
        header = [Say("leaf"), Say("says"), *(Say("truly", label=name) for name in self.data.classes), Say("errors")]
        named = isinstance(self.data, Cases) and self.data.hand_sized
        note = Say("by_name" if named else "by_count", excerpt=excerpt(len(rows), len(leaves)))
        return Table(title, header, rows, None if title.key == "as_a_leaf" else note)

    def question(self, step: Step) -> Question | None:
        node, where = step.node, self.tree.name(step.node)
        match step:
            case AsSubtree():
                table = self.errors(Say("as_a_subtree"), node.leaves(step.pruned), hide=True)
                grown = sum(errors_as_leaf(leaf, self.held) for leaf in node.leaves())
                blanks, slips = [(Tex("E(T_t)"), step.errors_subtree)], [(Say("slip_stale"), [grown])]
                return Fill(Say("ask_subtree", where=where), blanks, slips, columns=self.panels(step, table))
            case AsLeaf():
                held, table = self.held[node.id], self.errors(Say("as_a_leaf"), [node], hide=True)
                slips = [
                    (Say("slip_validation_vote"), [held.sum() - held.max()]),
                    (Say("slip_training_errors"), [node.counts.sum() - node.counts.max()]),
                ]
                columns = self.panels(step, self.as_subtree(step), table)
                return Fill(Say("ask_leaf", where=where), [(Tex("e(t)"), step.errors_leaf)], slips, columns=columns)
            case Decided():
                ask = Say(
                    "ask_prune", leaf=step.errors_leaf, subtree=step.errors_subtree, ties=Say(f"ties_{self.ties}")
                )
                return either_or(ask, Say("prune"), Say("keep"), step.prune)
        return None

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Started):
            return Row([Say("unpruned"), None, None, None, step.accuracy])
        if isinstance(step, Decided):
            verdict = Cell(decision(step), "good" if step.prune else "")
            return Row([self.tree.name(step.node, 1), step.errors_subtree, step.errors_leaf, verdict, step.accuracy])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Finished):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("phase_depth", depth=step.node.depth)

    def finish(self) -> Outcome:
        end, before = self.trace.steps[-1], self.trace.steps[0].accuracy
        result = self.tree.facts(end.pruned) | {"accuracy_before": before, "accuracy": end.accuracy}
        answer: dict[str, Value] = {"tree": self.tree.summary(end.pruned), "before": before, "accuracy": end.accuracy}
        return Outcome("done", result, answer)


def decision(step: Decided) -> Say:
    return Say("prune" if step.prune else "keep")


def worthwhile(replay: RepReplay) -> bool:
    """Some subtrees go and some stay, and no vote is tied."""
    decisions = replay.trace.all(Decided)
    tied = any(tied_classes(step.node.counts) for step in decisions)
    return not tied and not decisions[-1].prune and any(step.errors_leaf < step.errors_subtree for step in decisions)


LESSON = Lesson(
    TREE,
    Settings,
    RepReplay,
    Fresh(lambda random: (drafts.count_tree(random, 4, validation=True), {}), worthwhile, 14),
    most_rows=5_000,
)
