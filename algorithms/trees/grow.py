"""One grower for ID3, C4.5, CART and regression (Li Hang, algorithms 5.2, 5.3, 5.5 and 5.6)."""

from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from algorithms.arithmetic import NOISE, Index, IndexArray, Indices, Number, Vector, exact, like
from algorithms.trees.impurity import added, conditional_entropy, entropy, shares
from algorithms.trees.scoring import RATIOS, Criterion, Sample, Sampler, Scan, Scanner, Score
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


Step = Entered | Scored | Scanned | Rated | Split | Shared | Closed | Grown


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


class Branch(NamedTuple):
    """A node that is still to be grown."""

    parent: Node | None
    answer: int
    rows: Vector
    weights: Vector | None
    usable: Collection[Feature]


def grow(features: Sequence[Feature], y: Vector, rows: Vector, rules: Rules) -> Iterator[Step]:
    """`y` holds classes' positions or, for the criterion "squared", numbers."""
    ids, sample, scanner = count(), Sampler(y, rules.criterion, rules.by_hand), Scanner(features)
    # A stack, since recursion would hand every step up through all of its node's ancestors.
    waiting = [Branch(None, 0, rows, None, features)]
    while waiting:
        parent, branch, rows, weights, usable = waiting.pop()
        D = sample(rows, weights)
        node = Node.under(parent, next(ids), D.totals if D.mean is None else np.array([len(rows)]))
        node.branch, node.rows, node.weights, node.mean = branch, rows, weights, D.mean
        if choice := (yield from decide(node, D, scanner, usable, rules)):
            waiting += reversed((yield from divide(node, choice, rules)))
    yield Grown(node.path()[0])


def divide(node: Node, choice: Split, rules: Rules) -> Generator[Step, None, list[Branch]]:
    """Send the node's rows down the branches of its question."""
    chosen, rows, weights = choice.chosen, node.rows, node.weights
    test, sizes = chosen.test, added(chosen.counts)
    answers, parts = test.branches(test.feature.column[rows]), None
    if test.feature.has_gaps and (lacking := answers == MISSING).any():
        parts = shares(exact(sizes) if rules.by_hand else sizes)
        weights = like(parts, np.ones(len(rows), dtype=int)) if weights is None else weights
        yield Shared(node, rows[lacking], weights[lacking], parts, choice.scores)
    # A feature that cannot divide these rows cannot divide a part of them.
    usable, branches = {score.test.feature for score in choice.scores}, []
    for branch, size in enumerate(sizes.tolist()):
        going, scaled = answers == branch, weights
        if size and parts is not None:
            going, scaled = going | lacking, weights * np.where(lacking, parts[branch], 1)
        if size or rules.empty_branches:
            branches.append(Branch(node, branch, rows[going], None if scaled is None else scaled[going], usable))
    return branches


def decide(
    node: Node, D: Sample, scanner: Scanner, usable: Collection[Feature], rules: Rules
) -> Generator[Step, None, Split | None]:
    """Give the node its question, or make it a leaf."""
    leaf = node.counts, node.label, node.mean, D.mixedness
    if reason := reason_to_stop(node, D, rules):
        yield Closed(node, reason, *leaf)
        return None
    scans = scanner.scans(D, usable)
    unusable = tuple(feature for feature in scanner.features if feature not in scans)
    yield Entered(node, node.rows, node.counts, D.mixedness, node.weights, node.mean, unusable)
    if not scans:
        yield Closed(node, "no_feature", *leaf)
        return None
    scores: Scores = ()
    for candidates in scans.values():
        scores = yield from weigh(node, candidates, scores, rules)
    choice = choose(node, scores, D.noise, rules)
    if (best := choice.chosen).merit < rules.epsilon - D.noise:
        yield Closed(node, "small_gain", *leaf, scores, best.merit)
        return None
    node.test = best.test
    yield choice
    return choice


def reason_to_stop(node: Node, D: Sample, rules: Rules) -> Reason | None:
    """What makes a node a leaf before any feature is looked at."""
    if not node.rows.size:
        return "empty"
    if D.pure:
        return "pure"
    if node.depth == rules.max_depth:
        return "depth"
    if sum(node.counts.tolist()) < rules.min_rows - 1e-9:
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
    D = Sampler(y, rules.criterion, rules.by_hand)(node.rows, node.weights)
    scans = Scanner(features).scans(D).values()
    return choose(node, tuple(candidates.score(candidates.best[0]) for candidates in scans), D.noise, rules)


def split_of_counts(node: Node, names: Sequence[str]) -> Split:
    """The information gain at an inner node of a tree that was given only as counts."""
    counts = np.array([child.counts for child in node.children])
    feature = Feature(names[node.id], np.arange(len(counts)), tuple(names[child.id] for child in node.children))
    before, after = float(entropy(node.counts)), float(conditional_entropy(counts))
    gain = before - after if before - after > NOISE else 0.0
    return Split(node, (Score(Test(feature, None), counts, entropy(counts), before, after, gain),), (feature,))
