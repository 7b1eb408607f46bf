"""What every pruner shares: the orders in which it visits nodes, its kinds of step, and the walk from the leaves up.

A pruner leaves its tree as it is. It keeps the ids of the inner nodes that now count as leaves.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field

from algorithms.arithmetic import Number, Vector, less
from algorithms.trees.tree import Node

Held = Mapping[int, Vector]  # The validation rows that reach each node, counted by class.


@dataclass(frozen=True)
class State:
    node: Node
    pruned: frozenset[int] = field(repr=False)


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class AtLeaf(State):
    as_leaf: Number


@dataclass(frozen=True)
class AsSubtree(State):
    as_subtree: Number


@dataclass(frozen=True)
class AsLeaf(State):
    as_subtree: Number
    as_leaf: Number


@dataclass(frozen=True)
class Decided(State):
    as_subtree: Number
    as_leaf: Number
    prune: bool


@dataclass(frozen=True)
class Finished(State):
    pass


@dataclass(frozen=True)
class Weighed:
    """One node of the walk."""

    node: Node
    parts: tuple[Number, ...]  # What each child costs, as it now stands.
    as_subtree: Number
    as_leaf: Number
    prune: bool

    def after(self, pruned: frozenset[int]) -> frozenset[int]:
        return pruned | {self.node.id} if self.prune else pruned


def size(node: Node) -> Number:
    return sum(node.counts.tolist())


def wrong(counts: Vector, label: int) -> Number:
    """How many of the counted rows are not of this class."""
    return sum(count for k, count in enumerate(counts.tolist()) if k != label)


def errors(node: Node) -> Number:
    """Training errors as a leaf."""
    return wrong(node.counts, node.label)


def validation_errors(leaves: Iterable[Node], held: Held) -> Number:
    return sum(wrong(held[leaf.id], leaf.label) for leaf in leaves)


def occupied(nodes: Iterable[Node]) -> list[Node]:
    """Those that training rows reach. An empty branch fits nothing, so it is charged nothing."""
    return [node for node in nodes if size(node)]


def at_most(a: Number, b: Number) -> bool:
    return not less(b, a)


def deepest_first(root: Node) -> list[Node]:
    """The inner nodes by level, and from left to right within one."""
    return sorted((node for node in root.walk() if node.children), key=lambda node: -node.depth)


def children_first(root: Node) -> list[Node]:
    """The occupied inner nodes in postorder."""
    order, waiting = [], [root]
    while waiting:
        if (node := waiting.pop()).children and size(node):
            order.append(node)
            waiting += node.children
    return order[::-1]


def weigh_upwards(
    nodes: Iterable[Node],
    cost: Callable[[Node], Number],
    combine: Callable[[Node, Sequence[Number]], Number] = lambda node, parts: sum(parts),
    prefers_leaf: Callable[[Number, Number], bool] = at_most,
) -> Iterator[Weighed]:
    """Keep at each node the cheaper of one leaf and its children, which `nodes` must list before it."""
    best: dict[int, Number] = {}
    for node in nodes:
        parts = tuple(best[child.id] if child.id in best else cost(child) for child in node.children)
        as_subtree, as_leaf = combine(node, parts), cost(node)
        prune = prefers_leaf(as_leaf, as_subtree)
        best[node.id] = as_leaf if prune else as_subtree
        yield Weighed(node, parts, as_subtree, as_leaf, prune)


def copied(node: Node, children: Callable[[Node], Iterable[Node]], parent: Node | None = None) -> Node:
    """A new tree with the same ids, in which `children` says what hangs from each node."""
    twin = copy(node)
    twin.parent, twin.depth = parent, parent.depth + 1 if parent else 0
    twin.children = [copied(child, children, twin) for child in children(node)]
    twin.test = twin.test if twin.children else None
    return twin


def trimmed(root: Node, pruned: Container[int] = ()) -> Node:
    """A copy without what lies below the pruned nodes."""
    return copied(root, lambda node: () if node.id in pruned else node.children)
