"""Taking a new case down a grown tree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, exact, largest, like
from algorithms.trees.impurity import shares
from algorithms.trees.tree import MISSING, Feature, Node


@dataclass(frozen=True)
class Followed:
    node: Node
    child: Node


@dataclass(frozen=True)
class Classified:
    """The query's last node. It is an inner one where no branch has the query's value."""

    node: Node
    label: Index
    mean: Number


@dataclass(frozen=True)
class Blended:
    """The query lacks this node's feature, so every leaf that it might reach has a say."""

    node: Node
    ends: tuple[Node, ...]
    weights: Vector
    shares: Matrix  # By end and class.
    chances: Vector
    label: Index


Step = Followed | Classified | Blended
Query = Mapping[Feature, float]  # A number or a value's position, as in the columns. An unseen value lies past the end.


def branch_for(node: Node, query: Query) -> int:
    assert node.test
    return int(node.test.branches(np.array([query[node.test.feature]]))[0])


def child_for(node: Node, query: Query) -> Node | None:
    return next((child for child in node.children if child.branch == branch_for(node, query)), None)


def follow(node: Node, query: Query, by_hand: bool = False) -> Iterator[Step]:
    while child := child_for(node, query):
        yield Followed(node, child)
        node = child
    if not node.test or branch_for(node, query) != MISSING:
        yield Classified(node, node.label, node.mean)
        return
    ends = tuple(possible_ends(node, query))
    # An empty leaf has no shares of its own, and speaks with its parent's.
    counts = np.array([(end if end.counts.any() else end.parent or end).counts for end, _ in ends])
    counts = exact(counts) if by_hand else counts
    weights = np.array([np.prod([like(counts, part) / whole for part, whole in turns]) for _, turns in ends])
    chances = weights @ shares(counts)
    yield Blended(node, tuple(end for end, _ in ends), weights, shares(counts), chances, largest(chances)[0])


def possible_ends(node: Node, query: Query) -> Iterator[tuple[Node, list[tuple[Number, Number]]]]:
    """Each with the turns that had to be guessed, as the weight of the branch and of the node above it."""
    if node.test and branch_for(node, query) == MISSING:
        for child in node.children:
            if child.counts.any():
                # A Fraction must not hold an np.int64.
                turn = sum(child.counts.tolist()), sum(node.counts.tolist())
                yield from ((end, [turn, *turns]) for end, turns in possible_ends(child, query))
    elif only := child_for(node, query):
        yield from possible_ends(only, query)
    else:
        yield node, []
