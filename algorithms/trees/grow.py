"""One grower for ID3, C4.5, CART and regression (Li Hang, algorithms 5.2, 5.3, 5.5 and 5.6)."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import numpy as np

from algorithms.arithmetic import NOISE, Index, IndexArray, Indices, Matrix, Number, Vector, exact, largest, like
from algorithms.trees.impurity import conditional_entropy, entropy, shares
from algorithms.trees.scoring import RATIOS, Criterion, Sample, Scan, Score, scan
from algorithms.trees.tree import MISSING, Feature, Node, Test

Scores = tuple[Score, ...]
Reason = Literal["empty", "pure", "depth", "few_rows", "small_error", "no_feature", "small_gain"]


@dataclass(frozen=True)
class Entered:
    node: Node
    rows: IndexArray
    counts: Vector
    impurity: Number
    weights: Vector | None
    mean: Number
    unusable: tuple[Feature, ...]  # They cannot divide these rows.


@dataclass(frozen=True)
class Scored:
    """One candidate, worked out."""

    node: Node
    score: Score
    scan: Scan = field(repr=False)
    cut: int = field(repr=False)
    scores: Scores = field(repr=False)  # Of the features that are settled at this node.


@dataclass(frozen=True)
class Scanned:
    """The best of a feature's several cuts."""

    node: Node
    feature: Feature
    after: Vector
    gains: Vector
    best: Indices
    scan: Scan = field(repr=False)
    scores: Scores = field(repr=False)


@dataclass(frozen=True)
class Rated:
    """A feature's gain, divided by its own entropy."""

    node: Node
    score: Score
    scan: Scan = field(repr=False)
    scores: Scores = field(repr=False)


@dataclass(frozen=True)
class Split:
    node: Node
    scores: Scores
    tied: tuple[Feature, ...]  # The first of them is chosen.
    least_gain: float | None = None  # Quinlan's rule passes over the features below it.

    @property
    def chosen(self) -> Score:
        return next(score for score in self.scores if score.test.feature is self.tied[0])


@dataclass(frozen=True)
class Shared:
    """The rows that lack the chosen feature go down every branch, with a part of their weight."""

    node: Node
    rows: IndexArray
    weights: Vector
    shares: Vector  # By branch.
    scores: Scores = field(repr=False)


@dataclass(frozen=True)
class Closed:
    node: Node
    reason: Reason
    counts: Vector
    label: Index
    mean: Number
    impurity: Number
    scores: Scores = ()
    best: Number = None  # The score that fell short.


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


Step = Entered | Scored | Scanned | Rated | Split | Shared | Closed | Grown | Followed | Classified | Blended


@dataclass(frozen=True)
class Rules:
    priority: Sequence[Feature]  # Ties go to the earliest.
    epsilon: float = 0
    empty_branches: bool = True
    criterion: Criterion = "gain"
    max_depth: int | None = None
    min_rows: int = 1  # Even 1 matters, where rows have been shared between branches.
    min_impurity: float = 0
    by_hand: bool = False  # Exact fractions, and a step for every cut.


def sample_of(y: Vector, rows: Vector, weights: Vector | None, criterion: Criterion, by_hand: bool) -> Sample:
    if criterion == "squared":
        # Measured from one of the values first, so that equal values have no error at all.
        shifted = y[rows] - y[rows[0]]
        shift = shifted.sum() / len(rows)
        return Sample(rows, (shifted - shift)[:, None] ** np.arange(3), criterion, by_hand, y[rows[0]] + shift)
    terms = (y[rows, None] == np.arange(y.max() + 1)).astype(int)
    return Sample(rows, terms if weights is None else terms * weights[:, None], criterion, by_hand)


def grow(features: Sequence[Feature], y: Vector, rows: Vector, rules: Rules) -> Iterator[Step]:
    """`y` holds classes' positions or, for the criterion "squared", numbers."""
    ids = count()

    def develop(parent: Node | None, branch: int, rows: Vector, weights: Vector | None) -> Generator[Step, None, Node]:
        D = sample_of(y, rows, weights, rules.criterion, rules.by_hand)
        node = Node.under(parent, next(ids), D.totals if D.mean is None else np.array([len(rows)]))
        node.branch, node.rows, node.weights, node.mean = branch, rows, weights, D.mean
        if reason := reason_to_stop(node, D, rules):
            yield Closed(node, reason, node.counts, node.label, node.mean, 0 if reason == "pure" else D.mixedness)
            return node
        scans = {feature: scan(D, feature) for feature in features}
        unusable = tuple(feature for feature in features if not scans[feature])
        yield Entered(node, rows, node.counts, D.mixedness, weights, node.mean, unusable)
        scores: Scores = ()
        for candidates in filter(None, scans.values()):
            scores = yield from weigh(node, candidates, scores, rules)
        choice = choose(node, scores, D.noise, rules) if scores else None
        if choice is None or choice.chosen.merit < rules.epsilon - D.noise:
            best = choice.chosen.merit if choice else None
            yield Closed(
                node,
                "small_gain" if choice else "no_feature",
                node.counts,
                node.label,
                node.mean,
                D.mixedness,
                scores,
                best,
            )
            return node
        node.test = test = choice.chosen.test
        yield choice
        branches, sizes = test.branches(test.feature.column[rows]), choice.chosen.counts.sum(axis=1)
        lacking, parts = branches == MISSING, None
        if lacking.any():
            parts = shares(exact(sizes) if rules.by_hand else sizes)
            weights = like(parts, np.ones(len(rows), dtype=int)) if weights is None else weights
            yield Shared(node, rows[lacking], weights[lacking], parts, scores)
        for branch in range(test.size):
            if sizes[branch] or rules.empty_branches:
                going = (branches == branch) | (lacking & bool(sizes[branch]))
                scaled = weights if parts is None or weights is None else weights * np.where(lacking, parts[branch], 1)
                yield from develop(node, branch, rows[going], None if scaled is None else scaled[going])
        return node

    yield Grown((yield from develop(None, 0, rows, None)))


def reason_to_stop(node: Node, D: Sample, rules: Rules) -> Reason | None:
    """What makes a node a leaf before any feature is looked at."""
    if not node.rows.size:
        return "empty"
    if np.count_nonzero(node.counts) < 2 if D.mean is None else not D.totals[2]:
        return "pure"
    if node.depth == rules.max_depth:
        return "depth"
    if node.counts.sum() < rules.min_rows - 1e-9:
        return "few_rows"
    return "small_error" if D.mixedness < rules.min_impurity - D.noise else None


def weigh(node: Node, candidates: Scan, scores: Scores, rules: Rules) -> Generator[Step, None, Scores]:
    """Score one feature, and add it to the scores so far. Its best cut is chosen by gain, even in C4.5."""
    best = candidates.score(candidates.best[0])
    settled, several = (*scores, best), len(candidates) > 1
    facts = node, candidates.feature, candidates.after, candidates.gains, candidates.best, candidates
    if several and rules.by_hand:
        for cut in range(len(candidates)):
            yield Scored(node, candidates.score(cut), candidates, cut, scores)
        yield Scanned(*facts, settled)
    else:
        if several:
            yield Scanned(*facts, scores)
        yield Scored(node, best, candidates, candidates.best[0], settled)
    if rules.criterion in RATIOS:
        yield Rated(node, best, candidates, settled)
    return settled


def choose(node: Node, scores: Scores, noise: float, rules: Rules) -> Split:
    least = sum(score.gain for score in scores) / len(scores) if rules.criterion == "quinlan" else None
    running = [score for score in scores if least is None or score.gain >= least - noise]
    best = max(score.merit for score in running)
    tied = (score.test.feature for score in running if best - score.merit <= noise)
    return Split(node, scores, tuple(sorted(tied, key=rules.priority.index)), least)


def split_again(node: Node, features: Sequence[Feature], y: Vector, rules: Rules) -> Split:
    """The choice that the grower made at an inner node, with every feature's score."""
    D = sample_of(y, node.rows, node.weights, rules.criterion, rules.by_hand)
    scans = filter(None, (scan(D, feature) for feature in features))
    return choose(node, tuple(candidates.score(candidates.best[0]) for candidates in scans), D.noise, rules)


def split_of_counts(node: Node, names: Sequence[str]) -> Split:
    """The information gain at an inner node of a tree that was given only as counts."""
    counts = np.array([child.counts for child in node.children])
    feature = Feature(names[node.id], np.arange(len(counts)), tuple(names[child.id] for child in node.children))
    before, after = float(entropy(node.counts)), float(conditional_entropy(counts))
    gain = before - after if before - after > NOISE else 0.0
    return Split(node, (Score(Test(feature, None), counts, entropy(counts), before, after, gain),), (feature,))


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
                turn = child.counts.sum(), node.counts.sum()
                yield from ((end, [turn, *turns]) for end, turns in possible_ends(child, query))
    elif only := child_for(node, query):
        yield from possible_ends(only, query)
    else:
        yield node, []
