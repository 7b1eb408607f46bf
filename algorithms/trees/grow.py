"""Growing a tree by information gain (Li Hang, algorithm 5.2), and following a query down it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import numpy as np

from algorithms.arithmetic import NOISE, Index, IndexArray, Indices, Matrix, Vector
from algorithms.trees.impurity import conditional_entropy, entropy
from algorithms.trees.tree import Feature, Node, Test


@dataclass(frozen=True)
class Score:
    test: Test
    counts: Matrix  # By branch and class.
    entropies: Vector
    conditional_entropy: float
    gain: float


@dataclass(frozen=True)
class Entered:
    node: Node
    rows: IndexArray
    counts: Vector
    entropy: float


@dataclass(frozen=True)
class Scanned:
    """Every threshold of a numeric feature."""

    node: Node
    feature: Feature
    thresholds: Vector
    gains: Vector
    best: Indices
    scores: tuple[Score, ...] = field(repr=False)  # So far at this node.


@dataclass(frozen=True)
class Scored:
    node: Node
    entropy: float
    score: Score
    scores: tuple[Score, ...] = field(repr=False)  # So far at this node.


@dataclass(frozen=True)
class Split:
    node: Node
    scores: tuple[Score, ...]
    tied: tuple[Feature, ...]  # The first of them is chosen.


@dataclass(frozen=True)
class Closed:
    node: Node
    reason: Literal["empty", "pure", "no_feature", "small_gain"]
    counts: Vector
    label: Index
    scores: tuple[Score, ...] = ()


@dataclass(frozen=True)
class Grown:
    node: Node


@dataclass(frozen=True)
class Followed:
    node: Node
    child: Node


@dataclass(frozen=True)
class Classified:
    """The query's last node. It is an inner one where no branch has the query's value."""

    node: Node
    label: Index


Step = Entered | Scanned | Scored | Split | Closed | Grown | Followed | Classified


@dataclass(frozen=True)
class Rules:
    priority: Sequence[Feature]  # Ties go to the earliest.
    epsilon: float = 0
    empty_branches: bool = True


def grow(features: Sequence[Feature], y: Vector, rows: Vector, rules: Rules) -> Iterator[Step]:
    ids, classes = count(), int(y.max()) + 1

    def new_node(parent: Node | None, rows: Vector, branch: int) -> Node:
        node = Node.under(parent, next(ids), np.bincount(y[rows], minlength=classes))
        node.rows, node.branch = rows, branch
        return node

    def develop(node: Node) -> Iterator[Step]:
        rows = node.rows
        if np.count_nonzero(node.counts) < 2:
            yield Closed(node, "pure" if rows.size else "empty", node.counts, node.label)
            return
        H = float(entropy(node.counts))
        yield Entered(node, rows, node.counts, H)
        scores: tuple[Score, ...] = ()
        for feature in features:
            column = feature.column[rows]
            if (column == column[0]).all():  # This also drops the categorical features used above.
                continue
            threshold = None
            if feature.values is None:
                yield (scan := scan_thresholds(node, feature, y[rows], H, scores))
                threshold = float(scan.thresholds[scan.best[0]])
            scores += (score(Test(feature, threshold), column, y[rows], classes, H),)
            yield Scored(node, H, scores[-1], scores)
        best = max((candidate.gain for candidate in scores), default=0)
        if not scores or best < rules.epsilon - NOISE:
            yield Closed(node, "small_gain" if scores else "no_feature", node.counts, node.label, scores)
            return
        tied = [candidate.test for candidate in scores if candidate.gain >= best - NOISE]
        tied.sort(key=lambda test: rules.priority.index(test.feature))
        node.test = tied[0]
        yield Split(node, scores, tuple(test.feature for test in tied))
        branches = node.test.branches(node.test.feature.column[rows])
        for branch in range(node.test.size):
            if rules.empty_branches or branch in branches:
                yield from develop(new_node(node, rows[branches == branch], branch))

    root = new_node(None, rows, 0)
    yield from develop(root)
    yield Grown(root)


def score(test: Test, column: Vector, y: Vector, classes: int, H: float) -> Score:
    size = test.size
    counts = np.bincount(test.branches(column) * classes + y, minlength=size * classes).reshape(size, classes)
    remaining = float(conditional_entropy(counts))
    return Score(test, counts, entropy(counts), remaining, H - remaining if H - remaining > NOISE else 0.0)


def scan_thresholds(node: Node, feature: Feature, y: Vector, H: float, scores: tuple[Score, ...]) -> Scanned:
    """The gain of cutting midway between each pair of neighbouring values."""
    order = np.argsort(feature.column[node.rows], kind="stable")
    values = feature.column[node.rows][order]
    cuts = np.flatnonzero(values[:-1] < values[1:])
    below = np.cumsum(np.eye(len(node.counts), dtype=int)[y[order]], axis=0)[cuts]
    gains = H - conditional_entropy(np.stack([below, node.counts - below], axis=1))
    best = np.flatnonzero(gains >= gains.max() - NOISE)
    thresholds = (values[cuts] + values[cuts + 1]) / 2
    # Without its rounding error, so that a query equal to the printed threshold goes left.
    low, high, tidy = values[cuts[best[0]]], values[cuts[best[0]] + 1], float(f"{thresholds[best[0]]:.15g}")
    thresholds[best[0]] = tidy if low <= tidy < high else low
    return Scanned(node, feature, thresholds, np.where(gains > NOISE, gains, 0.0), tuple(best.tolist()), scores)


def follow(node: Node, query: Mapping[Feature, float]) -> Iterator[Step]:
    """`query` holds each feature's number, or its position among the values, or −1 for an unseen value."""
    while node.test:
        branch = node.test.branches(np.array([query[node.test.feature]]))[0]
        child = next((child for child in node.children if child.branch == branch), None)
        if child is None:
            break
        yield Followed(node, child)
        node = child
    yield Classified(node, node.label)
