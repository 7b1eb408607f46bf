"""Reduced-error pruning: keep a subtree only if it beats a single leaf on the validation rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from algorithms.arithmetic import Index, Vector
from algorithms.trees.tree import Node


@dataclass(frozen=True)
class State:
    node: Node
    pruned: frozenset[int] = field(repr=False)
    accuracy: Fraction  # Of the whole tree, as it now stands.


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class AsSubtree(State):
    validation_counts: Vector
    errors_subtree: int


@dataclass(frozen=True)
class AsLeaf(State):
    label: Index
    errors_subtree: int
    errors_leaf: int


@dataclass(frozen=True)
class Decided(State):
    errors_subtree: int
    errors_leaf: int
    accuracy_before: Fraction
    accuracy_if_pruned: Fraction
    prune: bool


@dataclass(frozen=True)
class Finished(State):
    pass


Step = Started | AsSubtree | AsLeaf | Decided | Finished


def bottom_up(root: Node) -> list[Node]:
    """The inner nodes, deepest first and from left to right within a level."""
    return sorted((node for node in root.walk() if node.children), key=lambda node: -node.depth)


def errors_as_leaf(node: Node, held: Mapping[int, Vector]) -> int:
    return int(held[node.id].sum() - held[node.id][node.label])


def reduced_error_pruning(root: Node, held: Mapping[int, Vector], prune_ties: bool) -> Iterator[Step]:
    """`held` gives the validation rows that reach each node, counted by class."""
    errors = {leaf.id: errors_as_leaf(leaf, held) for leaf in root.leaves()}
    size, pruned = int(held[root.id].sum()), frozenset[int]()
    accuracy = 1 - Fraction(sum(errors.values()), size)
    yield Started(root, pruned, accuracy)
    for node in bottom_up(root):
        as_subtree, as_leaf = sum(errors[child.id] for child in node.children), errors_as_leaf(node, held)
        yield AsSubtree(node, pruned, accuracy, held[node.id], as_subtree)
        yield AsLeaf(node, pruned, accuracy, node.label, as_subtree, as_leaf)
        prune = as_leaf < as_subtree or (as_leaf == as_subtree and prune_ties)
        before, if_pruned = accuracy, accuracy + Fraction(as_subtree - as_leaf, size)
        errors[node.id] = as_leaf if prune else as_subtree
        if prune:
            pruned, accuracy = pruned | {node.id}, if_pruned
        yield Decided(node, pruned, accuracy, as_subtree, as_leaf, before, if_pruned, prune)
    yield Finished(root, pruned, accuracy)
