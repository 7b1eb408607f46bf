"""Pessimistic error pruning (Quinlan): from the root down, on the training rows alone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from algorithms.arithmetic import Number
from algorithms.pruning import walk
from algorithms.pruning.walk import Finished, Started, at_most, errors, occupied, size
from algorithms.trees.tree import Node

HALF = Fraction(1, 2)


@dataclass(frozen=True)
class AsSubtree(walk.AsSubtree):
    errors: Number
    leaves: int


@dataclass(frozen=True)
class Spread(walk.State):
    n: Number
    as_subtree: Number
    se: float
    limit: float


@dataclass(frozen=True)
class AsLeaf(walk.AsLeaf):
    n: Number
    errors: Number
    se: float
    limit: float


@dataclass(frozen=True)
class Decided(walk.Decided):
    n: Number
    leaves: int
    se: float
    limit: float


Step = Started | AsSubtree | Spread | AsLeaf | Decided | Finished


def charged(node: Node, count_empty: bool) -> list[Node]:
    """The leaves that are charged half an error each."""
    return node.leaves() if count_empty else occupied(node.leaves())


def standard_error(wrong: Number, n: Number) -> float:
    """Of a binomial count. Empty or fractional leaves can be charged more errors than there are rows."""
    return math.sqrt(max(wrong * (n - wrong) / n, 0))


def pessimistic_error_pruning(root: Node, z: Number = 1, count_empty: bool = False) -> Iterator[Step]:
    """A subtree stays only if it beats a leaf by more than `z` standard errors."""
    pruned, waiting = frozenset[int](), [root]
    yield Started(root, pruned)
    while waiting:
        node = waiting.pop()
        if not node.children:
            continue
        n, leaves = size(node), charged(node, count_empty)
        E, L = sum(map(errors, leaves)), len(leaves)
        as_subtree = E + L * HALF
        yield AsSubtree(node, pruned, as_subtree, E, L)
        se = standard_error(as_subtree, n)
        limit = as_subtree + z * se
        yield Spread(node, pruned, n, as_subtree, se, limit)
        as_leaf = errors(node) + HALF
        yield AsLeaf(node, pruned, as_subtree, as_leaf, n, errors(node), se, limit)
        if prune := at_most(as_leaf, limit):
            pruned |= {node.id}
        else:
            waiting += reversed(occupied(node.children))
        yield Decided(node, pruned, as_subtree, as_leaf, prune, n, L, se, limit)
    yield Finished(root, pruned)
