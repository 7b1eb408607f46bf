"""Reduced-error pruning: keep a subtree only if it beats a single leaf on the validation rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from algorithms.arithmetic import Index, Vector, less
from algorithms.pruning import walk
from algorithms.pruning.walk import Held, at_most, deepest_first, validation_errors, weigh_upwards
from algorithms.trees.tree import Node


@dataclass(frozen=True)
class Started(walk.Started):
    accuracy: Fraction  # Of the whole tree, as it now stands.


@dataclass(frozen=True)
class AsSubtree(walk.AsSubtree):
    validation_counts: Vector
    accuracy: Fraction


@dataclass(frozen=True)
class AsLeaf(walk.AsLeaf):
    label: Index
    accuracy: Fraction


@dataclass(frozen=True)
class Decided(walk.Decided):
    accuracy_before: Fraction
    accuracy_if_pruned: Fraction
    accuracy: Fraction


@dataclass(frozen=True)
class Finished(walk.Finished):
    accuracy: Fraction


Step = Started | AsSubtree | AsLeaf | Decided | Finished


def reduced_error_pruning(root: Node, held: Held, prune_ties: bool) -> Iterator[Step]:
    N, pruned = Fraction(int(held[root.id].sum())), frozenset[int]()
    accuracy = 1 - validation_errors(root.leaves(), held) / N
    yield Started(root, pruned, accuracy)
    for at in weigh_upwards(
        deepest_first(root), lambda node: validation_errors([node], held), prefers_leaf=at_most if prune_ties else less
    ):
        yield AsSubtree(at.node, pruned, at.as_subtree, held[at.node.id], accuracy)
        yield AsLeaf(at.node, pruned, at.as_subtree, at.as_leaf, at.node.label, accuracy)
        before, if_pruned = accuracy, accuracy + (at.as_subtree - at.as_leaf) / N
        pruned, accuracy = at.after(pruned), if_pruned if at.prune else before
        yield Decided(at.node, pruned, at.as_subtree, at.as_leaf, at.prune, before, if_pruned, accuracy)
    yield Finished(root, pruned, accuracy)
