"""A decision tree as a picture, as rules and as data, for every lesson that grows or prunes one."""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any

from algorithms.arithmetic import Number, Vector, largest
from algorithms.trees.tree import Feature, Node, Test
from inputs.kinds.cases import Cases
from inputs.roles import listed
from tracers.kit.folding import unfolded
from tracers.kit.frame import Cell, Edge, Graph, Row, State, Table, Vertex, excerpt
from tracers.kit.phrases import Say, Value

MOST_RULES, MOST_COUNTS = 16, 4
LEGIBLE_LETTERS, SAMPLED_NODES = 78, 25  # Across a picture of a tree, and to judge the width of its nodes by.
JOTTED_LETTERS = 12  # What a pruning lesson writes in an inner node.


def by_priority(data: Cases, names: str | None) -> list[Feature]:
    """The named features, then the others in the table's order."""
    named = [column.name for column in listed(data.table, names, "priority")]
    return sorted(data.features, key=lambda feature: named.index(feature.name) if feature.name in named else len(named))


def threshold_text(value: float) -> str:
    return f"{value:.10g}".replace("-", "−")


def number_text(value: Number) -> str:
    """For places where only plain text fits. Five digits, but never fewer than the whole part has."""
    return threshold_text(float(f"{float(value):.5g}") if abs(value) < 1e4 else round(value))


def letters(text: str) -> int:
    """A Chinese character counts as two."""
    return len(text) + sum(ord(letter) > 0x2E80 for letter in text)


def counts_text(counts: Vector) -> str:
    def text(count: Number) -> str:
        return str(count) if getattr(count, "denominator", 100) < 100 else number_text(round(float(count), 2))

    return " : ".join(map(text, counts)) if 1 < len(counts) <= MOST_COUNTS else f"n = {text(counts.sum())}"


def answer(test: Test, branch: int) -> str:
    """What a branch says."""
    if test.feature.values is not None and test.value is not None:
        return f"{'=≠'[branch]} {test.feature.values[test.value]}"
    if test.feature.values is not None:
        return test.feature.values[branch]
    return f"{'≤>'[branch]} {threshold_text(test.threshold or 0)}"


def condition(node: Node) -> str:
    """What leads from a node's parent to it."""
    assert node.parent and node.parent.test
    test = node.parent.test
    return f"{test.feature.name} {'= ' * (test.threshold is None and test.value is None)}{answer(test, node.branch)}"


def needed_conditions(leaf: Node) -> list[str]:
    """Those on the way to it, without a bound that a later one tightens."""

    def bound(node: Node) -> object:
        test = node.parent.test if node.parent else None
        return (test.feature, node.branch) if test and test.threshold is not None else node

    return [*map(condition, {bound(node): node for node in leaf.path()[1:]}.values())]


def latest(conditions: list[str], most: int) -> Value:
    shown = conditions[-most:]
    return ["…" * (len(conditions) > most) + shown[0], *shown[1:]] if shown else Say("root")


class TreeView:
    def __init__(self, root: Node, classes: Sequence[str], names: Sequence[str] = (), numbered: bool = False) -> None:
        """`names` are those of a typed tree's nodes. A grown tree's go by their conditions, and may be `numbered`."""
        self.root, self.classes, self.names, self.numbered = root, classes, names, numbered

    def tag(self, node: Node) -> str:
        """What the picture calls the node. The numbers are those of the JSON result."""
        return self.names[node.id] if self.names else f"t{node.id + 1}" * self.numbered

    def name(self, node: Node, most: int = 3) -> Value:
        if self.names:
            return self.names[node.id]
        return latest([*map(condition, node.path()[1:][-most - 1 :])], most)

    @cached_property
    def room(self) -> int:
        """How many nodes are legible side by side."""

        def width(node: Node) -> int:
            caption = node.test.feature.name if node.test else self.prediction(node)
            branch = answer(node.parent.test, node.branch) if node.parent and node.parent.test else ""
            jotting = (JOTTED_LETTERS if node.children else JOTTED_LETTERS // 2) * self.numbered
            return 2 + max(jotting, *map(letters, (f"{self.tag(node)} {caption}", counts_text(node.counts), branch)))

        top = [self.root]  # Where the counts are longest.
        for node in top:
            top += node.children[: SAMPLED_NODES - len(top)]
        widths = [*map(width, top)]
        return min(max(LEGIBLE_LETTERS * len(widths) // sum(widths), 4), 8)

    def rule(self, leaf: Node) -> Say:
        if leaf is self.root:
            return Say("grow_only_rule", label=self.prediction(leaf))
        conditions = [self.names[leaf.id]] if self.names else latest(needed_conditions(leaf), 8)
        together = reduce(lambda first, second: Say("grow_and", first=first, second=second), conditions)
        return Say("rule", conditions=together, label=self.prediction(leaf))

    def prediction(self, node: Node) -> str:
        """A regression tree has no classes, and predicts the mean."""
        return self.classes[node.label] if self.classes else number_text(node.mean)

    def label(self, label: int, state: State = "") -> Cell:
        return Cell(self.classes[label], state, role=label)

    def graph(
        self,
        title: Value,
        focus: Node,
        states: Mapping[int, State],
        pruned: Container[int] = (),
        undecided: Callable[[Node], bool] = lambda node: False,
    ) -> Graph:
        """What lies below a pruned or undecided node is hidden, but keeps its place."""
        shown = unfolded(focus.path(), lambda node: node.children, self.room)
        vertices, edges, hidden = [], [], set[int]()
        for node in sorted(shown, key=lambda node: node.id):
            if node.id in hidden or node.id in pruned or undecided(node):
                hidden.update(child.id for child in shown[node])
            state: State = "hidden" if node.id in hidden else states.get(node.id, "")
            is_leaf = not node.children or node.id in pruned
            as_leaf, as_inner = self.captions(node)
            caption = "?" if undecided(node) else as_leaf if is_leaf else as_inner
            counts = counts_text(node.counts)
            folded = len(shown[node]) < len(node.children)
            lines = [caption, counts + " ⋯" * (folded and not is_leaf and not undecided(node))]
            role = node.label if self.classes and is_leaf and not undecided(node) else None
            vertices.append(Vertex(node.id, lines, state, role, room=[as_leaf, as_inner, counts + " ⋯" * folded]))
            if node.parent in shown and node.parent:
                branch = answer(node.parent.test, node.branch) if node.parent.test else None
                lit = state not in ("", "hidden", "dim") and states.get(node.parent.id) not in (None, "dim")
                edges.append(Edge(node.parent.id, node.id, branch, "focus" if lit else state))
        whole = self.root in shown and all(len(below) == len(node.children) for node, below in shown.items())
        remark = None if whole else Say("folded_note")
        counted = 0 < len(self.classes) <= MOST_COUNTS
        note = Say("counts_note", classes=" : ".join(self.classes), folded=remark) if counted else remark
        return Graph(title, vertices, edges, note=note)

    def captions(self, node: Node) -> tuple[str, Value]:
        """As a leaf, and as an inner node."""
        tag = self.tag(node)
        lead = f"{tag}: " * bool(tag)
        return lead + self.prediction(node), Say("question", name=lead + node.test.feature.name) if node.test else tag

    def rules(self, pruned: Container[int] = (), lit: Node | None = None) -> Table:
        leaves = self.root.leaves(pruned)
        start = leaves.index(lit) // MOST_RULES * MOST_RULES if lit and lit in leaves else 0
        rows = [Row([self.rule(leaf)], "focus" if leaf is lit else "") for leaf in leaves[start : start + MOST_RULES]]
        return Table(Say("rules"), [], rows, excerpt(len(rows), len(leaves)))

    def summary(self, pruned: Container[int] = (), longest: float = math.inf) -> Value:
        """A small tree on one line, of at most so many letters."""

        def text(node: Node) -> str:
            if not node.children or node.id in pruned:
                return self.prediction(node)
            if node.test is None:
                parts = (
                    text(child)
                    if child.children and child.id not in pruned
                    else f"{self.names[child.id]}: {text(child)}"
                    for child in node.children
                )
                return f"{self.names[node.id]} [{', '.join(parts)}]"
            parts = (f"{answer(node.test, child.branch)}: {text(child)}" for child in node.children)
            return f"{node.test.feature.name} [{', '.join(parts)}]"

        leaves = len(self.root.leaves(pruned))
        readable = leaves <= 12 and len(line := text(self.root)) <= longest
        return line if readable else Say("leaf_count", count=leaves)

    def facts(self, pruned: Container[int] = ()) -> dict[str, Any]:
        nodes = list(self.root.walk(pruned))
        leaves = [node for node in nodes if not node.children or node.id in pruned]

        def predicted(node: Node) -> Value:
            return self.classes[node.label] if self.classes else node.mean

        def described(node: Node) -> dict[str, Any]:
            test = node.test if node.id not in pruned else None
            values = test.feature.values if test else None
            return {
                "node": node,
                "parent": node.parent,
                "name": self.names[node.id] if self.names else condition(node) if node.parent else None,
                "counts": node.counts,
                "class" if self.classes else "value": predicted(node),
                "leaf": not node.children or node.id in pruned,
                "feature": test and test.feature,
                "threshold": test and test.threshold,
                "equals": values[test.value] if test and values and test.value is not None else None,
            }

        def conditions(leaf: Node) -> list[str]:
            return [self.names[node.id] if self.names else condition(node) for node in leaf.path()[1:]]

        return {
            "classes": list(self.classes),
            "leaves": len(leaves),
            "depth": max(node.depth for node in nodes),
            "tree": [described(node) for node in nodes],
            "rules": [{"if": conditions(leaf), "then": predicted(leaf)} for leaf in leaves],
        }


def members(data: Cases, rows: Vector, label: int) -> Value:
    """Which of these rows have the class: their names at hand size, otherwise how many."""
    chosen = rows[data.y[rows] == label]
    return ", ".join(data.roles.row_names[row] for row in chosen) or "–" if data.hand_sized else len(chosen)


def tied_classes(counts: Vector) -> bool:
    return bool(counts.any() and len(largest(counts)) > 1)
