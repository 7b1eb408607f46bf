"""Minimum error pruning (Niblett and Bratko), with Cestnik and Bratko's m-estimate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from algorithms.arithmetic import Index, Number, less
from algorithms.pruning import walk
from algorithms.pruning.walk import (
    Finished,
    Held,
    Started,
    Weighed,
    children_first,
    occupied,
    size,
    trimmed,
    weigh_upwards,
    wrong,
)
from algorithms.trees.tree import Node

LADDER = tuple(map(Fraction, ("0.1", "0.5", "1", "2", "5", "10", "20", "50", "100")))


@dataclass(frozen=True)
class AtLeaf(walk.AtLeaf):
    probabilities: Sequence[Number]


@dataclass(frozen=True)
class AsSubtree(walk.AsSubtree):
    """`as_subtree` is the backed-up error."""

    parts: tuple[Number, ...]


@dataclass(frozen=True)
class AsLeaf(walk.AsLeaf):
    """`as_leaf` is the static error."""

    parts: tuple[Number, ...]
    probabilities: Sequence[Number]
    label: Index


@dataclass(frozen=True)
class Decided(walk.Decided):
    parts: tuple[Number, ...]


@dataclass(frozen=True)
class Trial:
    """The whole pruning for one m."""

    m: Fraction
    leaves: int
    validation_errors: Number | None
    errors: Mapping[int, tuple[float, float]] = field(repr=False)  # Static and backed-up, by node id.


@dataclass(frozen=True)
class Compared(walk.State):
    trials: tuple[Trial, ...]
    best: tuple[Fraction, ...]  # Every m with the fewest validation errors and, among those, leaves.


Step = Started | AtLeaf | AsSubtree | AsLeaf | Decided | Compared | Finished


@dataclass(frozen=True)
class Estimate:
    """Class probabilities as if m more rows, shared out by the prior, had reached every node."""

    m: Number
    prior: Sequence[Number]

    def probabilities(self, node: Node) -> list[Number]:
        counts = node.counts.tolist()
        total = sum(counts) + self.m
        if not total:
            return list(self.prior)
        return [(n_k + self.m * p_k) / total for n_k, p_k in zip(counts, self.prior, strict=True)]

    def static_error(self, node: Node) -> Number:
        return 1 - max(self.probabilities(node))

    def label(self, node: Node) -> int:
        """The likeliest class, which an unequal prior can make another than the majority. The majority wins a tie."""
        if node.parent and not size(node):
            return self.label(node.parent)
        p = self.probabilities(node)
        return p.index(max(p)) if less(p[node.label], max(p)) else node.label

    def relabelled(self, root: Node) -> Node:
        root = trimmed(root)
        for node in root.walk():
            node.label = self.label(node)
        return root


def backed_up(node: Node, parts: Sequence[Number]) -> Number:
    return sum(size(child) * part for child, part in zip(node.children, parts, strict=True)) / size(node)


def weigh(root: Node, estimate: Estimate) -> Iterator[Weighed]:
    return weigh_upwards(children_first(root), estimate.static_error, backed_up)


def minimum_error_pruning(root: Node, estimate: Estimate) -> Iterator[Step]:
    pruned = frozenset[int]()
    yield Started(root, pruned)
    for at in weigh(root, estimate):
        node = at.node
        for leaf in occupied(child for child in node.children if not child.children):
            yield AtLeaf(leaf, pruned, estimate.static_error(leaf), estimate.probabilities(leaf))
        yield AsSubtree(node, pruned, at.as_subtree, at.parts)
        yield AsLeaf(node, pruned, at.as_subtree, at.as_leaf, at.parts, estimate.probabilities(node), node.label)
        pruned = at.after(pruned)
        yield Decided(node, pruned, at.as_subtree, at.as_leaf, at.prune, at.parts)
    yield Finished(root, pruned)


def try_m(root: Node, m: Fraction, prior: Sequence[Number], held: Held | None) -> Trial:
    estimate = Estimate(float(m), [float(p) for p in prior])
    weighed = list(weigh(root, estimate))
    leaves = root.leaves({at.node.id for at in weighed if at.prune})
    errors = {at.node.id: (at.as_leaf, at.as_subtree) for at in weighed}
    missed = sum(wrong(held[leaf.id], estimate.label(leaf)) for leaf in leaves) if held else None
    return Trial(m, len(occupied(leaves)), missed, errors)


def compare_m(root: Node, values: Sequence[Fraction], prior: Sequence[Number], held: Held | None) -> Compared:
    trials = tuple(try_m(root, m, prior, held) for m in values)
    scores = [(round(trial.validation_errors or 0, 9), trial.leaves) for trial in trials]
    best = tuple(m for m, score in zip(values, scores, strict=True) if held and score == min(scores))
    return Compared(root, frozenset(), trials, best)
