"""Every feature's score by all three criteria, on the same partition (Li Hang, algorithm 5.1 and section 5.5.1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from algorithms.arithmetic import NOISE, Number, Vector
from algorithms.trees.scoring import Sample, Sampler, Scan, Scanner, Score
from algorithms.trees.tree import Feature

Criterion = Literal["gain", "ratio", "gini"]
CRITERIA: tuple[Criterion, ...] = ("gain", "ratio", "gini")


@dataclass(frozen=True)
class Measured:
    """The classes' impurity before any partition."""

    measure: Literal["entropy", "gini"]
    counts: Vector
    impurity: Number


@dataclass(frozen=True)
class Constant:
    """One value only: its gain and its own entropy are both 0, so it has no ratio."""

    feature: Feature


@dataclass(frozen=True)
class Thresholded:
    feature: Feature
    threshold: float | None
    scan: Scan = field(repr=False)


@dataclass(frozen=True)
class Assessed:
    """One criterion's verdict on one feature."""

    criterion: Criterion
    feature: Feature
    value: Number
    score: Score


@dataclass(frozen=True)
class Ranked:
    criterion: Criterion
    values: tuple[Number, ...]
    tied: tuple[Feature, ...]  # The first of them is chosen. There is none if every feature is constant.
    scores: tuple[Score, ...] = field(repr=False)


Step = Measured | Constant | Thresholded | Assessed | Ranked


def select(features: Sequence[Feature], y: Vector, rows: Vector, cut_by: str, by_hand: bool) -> Iterator[Step]:
    """A numeric feature is cut in two at its best threshold, by "gain" or by "gini"."""
    bits, chances = Sampler(y, "ratio", by_hand)(rows), Sampler(y, "gini", by_hand)(rows)
    yield Measured("entropy", bits.totals, bits.mixedness)
    yield Measured("gini", chances.totals, chances.mixedness)
    assessed: list[Assessed] = []
    scans = Scanner(features).scans(bits)
    by_gini = Scanner([feature for feature in features if cut_by == "gini" and feature.values is None]).scans(chances)
    for feature in features:
        if (candidates := scans.get(feature)) is None:
            yield Constant(feature)
            continue
        judge = by_gini.get(feature, candidates)
        score = candidates.score(judge.best[0])
        if len(candidates) > 1:
            yield Thresholded(feature, score.test.threshold, judge)
        index = remeasured(score, chances)
        assessed += [
            Assessed("gain", feature, score.gain, score),
            Assessed("ratio", feature, score.ratio, score),
            Assessed("gini", feature, index.after, index),
        ]
        yield from assessed[-3:]
    for criterion in CRITERIA:
        yield rank(criterion, [step for step in assessed if step.criterion == criterion])


def remeasured(score: Score, sample: Sample) -> Score:
    """The same groups under another impurity."""
    impurities = sample.impurity(score.counts)
    after = sample.remaining(score.counts[None], impurities[None])[0]
    return Score(score.test, score.counts, impurities, sample.mixedness, after, sample.mixedness - after)


def rank(criterion: Criterion, assessed: Sequence[Assessed]) -> Ranked:
    values = tuple(step.value for step in assessed)
    best = (min if criterion == "gini" else max)(values, default=0)
    tied = tuple(step.feature for step in assessed if abs(step.value - best) <= NOISE)
    return Ranked(criterion, values, tied, tuple(step.score for step in assessed))
