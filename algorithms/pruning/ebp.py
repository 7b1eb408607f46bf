"""Error-based pruning, as in C4.5: every leaf is charged the upper confidence limit of its errors."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from algorithms.arithmetic import Number, Vector
from algorithms.pruning import walk
from algorithms.pruning.routing import retrain
from algorithms.pruning.walk import at_most, copied, errors, occupied, size
from algorithms.trees.tree import Node

Grafts = Mapping[int, Node]  # Raised branches, by the id of the node whose place they took.


@dataclass(frozen=True)
class Charge:
    """What a node is expected to get wrong as a leaf."""

    node: Node
    n: Number
    e: Number
    U: float
    predicted: float


@dataclass(frozen=True)
class State(walk.State):
    grafts: Grafts = field(repr=False)


@dataclass(frozen=True)
class Started(State, walk.Started):
    pass


@dataclass(frozen=True)
class AtLeaf(State, walk.AtLeaf):
    charge: Charge


@dataclass(frozen=True)
class AsSubtree(State, walk.AsSubtree):
    parts: tuple[float, ...]  # Of the children that have rows.


@dataclass(frozen=True)
class AsLeaf(State, walk.AsLeaf):
    parts: tuple[float, ...]
    charge: Charge


@dataclass(frozen=True)
class AsBranch(State):
    """The largest branch, tried in the node's place with all of the node's rows."""

    child: Node
    as_branch: float
    charges: tuple[Charge, ...]
    branch: Node = field(repr=False)


@dataclass(frozen=True)
class Decided(State, walk.Decided):
    as_branch: float | None
    decision: Literal["prune", "raise", "keep"]
    parts: tuple[float, ...]
    charge: Charge


@dataclass(frozen=True)
class Finished(State, walk.Finished):
    predicted: float


Step = Started | AtLeaf | AsSubtree | AsLeaf | AsBranch | Decided | Finished


@dataclass(frozen=True)
class Raising:
    """What raising needs, and a typed tree lacks: the class of each row."""

    y: Vector
    ids: Iterator[int]  # Unused ones, for values that a raised test has no branch for.


def grafted(node: Node, grafts: Grafts, pruned: frozenset[int] = frozenset()) -> Node:
    """A copy of the subtree as it now stands."""
    return copied(
        grafts.get(node.id, node), lambda up: () if up.id in pruned else [grafts.get(c.id, c) for c in up.children]
    )


def error_based_pruning(
    root: Node, U: Callable[[float, float], float], slack: float = 0, raising: Raising | None = None
) -> Iterator[Step]:
    """`U` takes e and n. The simpler choice wins unless it is worse by more than `slack`."""
    pruned, grafts = frozenset[int](), dict[int, Node]()

    def charge(node: Node) -> Charge:
        n, e = size(node), errors(node)
        return Charge(node, n, e, limit := U(e, n), n * limit)

    def largest_branch(node: Node) -> AsBranch | None:
        child = max(node.children, key=lambda child: round(size(child), 9))
        if not raising or not child.children or child.id in pruned:
            return None  # A raised leaf is just the node as a leaf.
        branch = grafted(child, grafts, pruned)
        branch.id, branch.parent, branch.branch = node.id, node.parent, node.branch
        retrain(branch, node.rows, node.weights, raising.y, raising.ids)
        charges = tuple(map(charge, occupied(branch.leaves())))
        return AsBranch(node, pruned, grafts, child, sum(leaf.predicted for leaf in charges), charges, branch)

    def estimate(node: Node) -> Generator[Step, None, float]:
        nonlocal pruned, grafts
        own, parts = charge(node), tuple[float, ...]()
        if not node.children:
            yield AtLeaf(node, pruned, own.predicted, grafts, own)
            return own.predicted
        for child in occupied(node.children):
            parts += ((yield from estimate(child)),)
        as_subtree, as_leaf = sum(parts), own.predicted
        yield AsSubtree(node, pruned, as_subtree, grafts, parts)
        yield AsLeaf(node, pruned, as_subtree, as_leaf, grafts, parts, own)
        if tried := largest_branch(node):
            yield tried
        as_branch = tried.as_branch if tried else None
        if at_most(as_leaf, min(as_subtree, as_branch or as_subtree) + slack):
            pruned |= {node.id}
            yield Decided(node, pruned, as_subtree, as_leaf, True, grafts, as_branch, "prune", parts, own)
            return as_leaf
        if tried and at_most(tried.as_branch, as_subtree + slack):
            inside = {below.id for below in tried.branch.walk()}
            grafts = {id: graft for id, graft in grafts.items() if id not in inside} | {node.id: tried.branch}
            yield Decided(node, pruned, as_subtree, as_leaf, False, grafts, as_branch, "raise", parts, own)
            return (yield from estimate(tried.branch))  # Its nodes have new rows, so they are weighed again.
        yield Decided(node, pruned, as_subtree, as_leaf, False, grafts, as_branch, "keep", parts, own)
        return as_subtree

    yield Started(root, pruned, grafts)
    predicted = yield from estimate(root)
    yield Finished(root, pruned, grafts, predicted)
