"""The one tree type that growers build and pruners cut."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from algorithms.arithmetic import Index, Number, Vector, less

MISSING = -1  # In a categorical column, and as a branch. A numeric column holds NaN.


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    column: Vector  # Numbers, or positions in `values`.
    values: tuple[str, ...] | None  # None for a numeric feature.

    def missing(self, column: Vector) -> Vector:
        return np.isnan(column) if self.values is None else column == MISSING

    @cached_property
    def has_gaps(self) -> bool:
        return bool(self.missing(self.column).any())


@dataclass(frozen=True, eq=False)
class Test:
    """The question at an inner node: which side of a threshold, whether it is one value, or else which value."""

    feature: Feature
    threshold: float | None
    value: Index | None = None

    @property
    def size(self) -> int:
        return 2 if self.feature.values is None or self.value is not None else len(self.feature.values)

    def branches(self, column: Vector) -> Vector:
        if self.threshold is not None:
            return np.where(np.isnan(column), MISSING, column > self.threshold)
        return column if self.value is None else (column != self.value).astype(np.intp)


@dataclass(eq=False)
class Node:
    id: int  # Its place in preorder.
    parent: "Node | None" = field(repr=False)
    depth: int
    counts: Vector  # Training rows per class; sums of weights where values are missing.
    label: int
    branch: int = 0  # The answer to the parent's test that leads here.
    rows: Vector = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    test: Test | None = None
    children: list["Node"] = field(default_factory=list, repr=False)
    weights: Vector | None = field(default=None, repr=False)  # Of `rows`, once some have been shared between branches.
    mean: Number = None  # What it predicts in regression, where `counts` has a single class.

    @classmethod
    def under(cls, parent: "Node | None", id: int, counts: Vector) -> "Node":
        """A new last child. It votes for its majority, the earlier class on a tie, or its parent's if it is empty."""
        votes = counts.tolist()
        most = max(votes)
        label = parent.label if parent and not most else next(k for k, n in enumerate(votes) if not less(n, most))
        node = cls(id, parent, parent.depth + 1 if parent else 0, counts, label)
        if parent:
            parent.children.append(node)
        return node

    def path(self) -> list["Node"]:
        """From the root down to this node."""
        path = [self]
        while path[-1].parent:
            path.append(path[-1].parent)
        return path[::-1]

    def walk(self, pruned: Container[int] = ()) -> Iterator["Node"]:
        """This subtree in preorder, without what lies below pruned nodes."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            if node.id not in pruned:
                waiting.extend(reversed(node.children))

    def leaves(self, pruned: Container[int] = ()) -> list["Node"]:
        return [node for node in self.walk(pruned) if not node.children or node.id in pruned]


def error_at(node: Node, y: Vector) -> Number:
    """The squared error of a regression tree's node on its training rows."""
    return ((y[node.rows] - node.mean) ** 2).sum()


def route(root: Node, rows: Vector) -> dict[int, Vector]:
    """The given rows that reach each node, by node id."""
    reached = {root.id: rows}
    for node in root.walk():
        if node.test:
            here = reached[node.id]
            branches = node.test.branches(node.test.feature.column[here])
            reached |= {child.id: here[branches == child.branch] for child in node.children}
    return reached
