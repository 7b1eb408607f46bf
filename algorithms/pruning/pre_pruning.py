"""Pre-pruning: make a split only if it passes a test (Zhou Zhihua, section 4.3.1).

A greedy split does not depend on what is decided elsewhere, so this walks down the splits of the full tree.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from algorithms.arithmetic import NOISE, Number, less
from algorithms.pruning.walk import Finished, Held, Started, State, at_most, size
from algorithms.trees.grow import Split
from algorithms.trees.tree import Node


@dataclass(frozen=True)
class Tried(State):
    split: Split


@dataclass(frozen=True)
class Validated(State):
    """The whole tree's accuracy, with this node as a leaf or split into leaves."""

    divided: bool
    right_here: Number
    right_elsewhere: Number
    accuracy: Number


@dataclass(frozen=True)
class Decided(State):
    split: Split
    value: Number  # The node's depth, the split's gain, or the accuracy with the split.
    bar: Number  # The greatest depth, the threshold, or the accuracy without it.
    prune: bool


Step = Started | Tried | Validated | Decided | Finished


@dataclass(frozen=True)
class Rule:
    name: Literal["depth", "threshold", "validation"]
    limit: Number = None
    prune_ties: bool = True  # Of validation accuracy.


def right(node: Node, held: Held) -> Number:
    """Validation rows that it gets right as a leaf."""
    return held[node.id].tolist()[node.label]


def pre_prune(root: Node, best_split: Callable[[Node], Split], rule: Rule, held: Held | None) -> Iterator[Step]:
    """`pruned` holds the nodes that could be split but are leaves for now, whether refused or still waiting."""
    pruned, waiting = frozenset([root.id]), [root]
    correct, N = (right(root, held), Fraction(round(held[root.id].sum()))) if held else (0, Fraction(1))
    yield Started(root, pruned)
    while waiting:
        node = waiting.pop()
        if not node.children or not size(node):
            continue
        yield Tried(node, pruned, split := best_split(node))
        if rule.name == "depth":
            value, bar, prune = node.depth, rule.limit, node.depth >= rule.limit
        elif rule.name == "threshold":
            value, bar, prune = split.chosen.merit, rule.limit, split.chosen.merit < rule.limit - NOISE
        else:
            assert held
            as_leaf, divided = right(node, held), sum(right(child, held) for child in node.children)
            elsewhere = correct - as_leaf
            value, bar = (elsewhere + divided) / N, correct / N
            yield Validated(node, pruned, False, as_leaf, elsewhere, bar)
            yield Validated(node, pruned, True, divided, elsewhere, value)
            prune = at_most(value, bar) if rule.prune_ties else less(value, bar)
            correct = correct if prune else elsewhere + divided
        if not prune:
            pruned = pruned - {node.id} | {child.id for child in node.children if child.children}
            waiting += reversed(node.children)
        yield Decided(node, pruned, split, value, bar, prune)
    yield Finished(root, pruned)
