"""Every question that a feature offers at a node, and how good each one is."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.arithmetic import NOISE, Matrix, Number, Vector, exact, less
from algorithms.trees.candidates import Candidates, categories, thresholds
from algorithms.trees.impurity import added, entropy, gini, squared_error, weighted_mean
from algorithms.trees.tree import Feature, Test

# "quinlan" is the gain ratio among the features whose gain is at least the average.
Criterion = Literal["gain", "ratio", "quinlan", "gini", "squared"]
BINARY, RATIOS = ("gini", "squared"), ("ratio", "quinlan")
POWERS = np.arange(3)
BATCH = 20_000  # Sums that are worked on at once, so that a large node's stay in the processor's cache.


@dataclass(frozen=True)
class Score:
    """Where values are missing, all but `gain` and the ratio describe the rows whose value is known."""

    test: Test
    counts: Matrix  # By branch and class. Regression has a single class.
    impurities: Vector  # By branch: entropy, Gini index or squared error.
    before: Number
    after: Number  # H(D|A), Gini(D, A), or the total squared error.
    gain: Number  # known × (before − after)
    known: Number = 1  # Their share of the node's weight.
    split_info: float | None = None
    ratio: float | None = None
    means: Vector | None = None  # By branch, in regression.

    @property
    def merit(self) -> Number:
        """What the grower maximises."""
        return self.gain if self.ratio is None else self.ratio


class Sample:
    """The rows at a node, as the numbers that add up over a group of them."""

    def __init__(self, rows: Vector, terms: Matrix, criterion: Criterion, exact: bool, mean: Number = None) -> None:
        """A row's terms are its weight under its class or, in regression, 1, y − mean and (y − mean)²."""
        self.rows, self.terms, self.criterion, self.exact, self.mean = rows, terms, criterion, exact, mean
        self.totals = terms.sum(axis=0)
        self.fractional = terms.dtype != int and mean is None
        self.pure = np.count_nonzero(self.totals) < 2 if mean is None else not self.totals[2]
        # In regression the terms are measured from the mean, so their squares already are the error.
        self.mixedness = 0 if self.pure else self.impurity(self.totals[None])[0] if mean is None else self.totals[2]
        self.noise = NOISE * (1 if mean is None else float(self.mixedness))  # Scores closer than this are tied.

    def impurity(self, sums: Matrix) -> Vector:
        if self.criterion == "squared":
            errors = squared_error(sums)
            return errors if self.exact else np.where(errors > NOISE * sums[..., 2], errors, 0.0)
        return gini(exact(sums) if self.exact else sums) if self.criterion == "gini" else entropy(sums)

    def remaining(self, partitions: Matrix, impurities: Matrix) -> Vector:
        if self.criterion == "squared":
            return impurities[:, 0] + impurities[:, 1]
        after = weighted_mean(impurities, partitions)
        return after if self.criterion == "gini" else np.asarray(after, dtype=float)


class Sampler:
    def __init__(self, y: Vector, criterion: Criterion, exact: bool) -> None:
        """`y` holds classes' positions or, for the criterion "squared", numbers."""
        self.criterion, self.exact = criterion, exact
        self.y = y if criterion == "squared" else np.eye(y.max() + 1, dtype=int)[y]

    def __call__(self, rows: Vector, weights: Vector | None = None) -> Sample:
        y = self.y.take(rows, axis=0)
        if self.criterion != "squared":
            return Sample(rows, y if weights is None else y * weights[:, None], self.criterion, self.exact)
        shifted = y - y[0]  # Measured from one of the values first, so that equal values have no error at all.
        shift = shifted.sum() / len(rows)
        return Sample(rows, (shifted - shift)[:, None] ** POWERS, self.criterion, self.exact, y[0] + shift)


@dataclass(eq=False, slots=True)
class Scan:
    """One feature's candidates: its thresholds, its values one against the rest, or a branch for every value."""

    sample: Sample
    feature: Feature
    cuts: Vector
    partitions: Matrix  # By candidate and branch.
    impurities: Matrix
    after: Vector
    gains: Vector
    best: tuple[int, ...]  # Every candidate that ties for the largest gain. The first stands for the feature.
    before: Number
    known: Number = 1
    unknown: Number = 0  # The weight of the rows that lack a value.

    def __len__(self) -> int:
        return len(self.partitions)

    def test(self, cut: int) -> Test:
        if self.feature.values is None:
            return Test(self.feature, midpoint(*self.cuts[cut].tolist()))
        return Test(self.feature, None, int(self.cuts[cut]) if self.cuts.size else None)

    def score(self, cut: int) -> Score:
        sample, test, gain = self.sample, self.test(cut), self.gains[cut]
        sums = self.partitions[cut, : test.size]
        facts = self.impurities[cut, : test.size].copy(), self.before, self.after[cut], gain, self.known
        if sample.criterion == "squared":
            return Score(test, sums[:, :1].astype(int), *facts, means=sample.mean + sums[:, 1] / sums[:, 0])
        if sample.criterion not in RATIOS:
            return Score(test, sums.copy(), *facts)
        # As in Quinlan's program, the rows without a value count as one more group.
        split_info = float(entropy(np.array([*map(sum, sums.tolist()), self.unknown])))
        return Score(test, sums.copy(), *facts, split_info, gain / split_info)


def midpoint(low: float, high: float) -> float:
    """Without its rounding error, so that a query equal to the printed threshold goes left."""
    tidy = float(f"{(low + high) / 2:.15g}")
    return tidy if low <= tidy < high else low


class Scanner:
    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = features
        kinds = ([f for f in features if (f.values is None) == numeric] for numeric in (True, False))
        self.kinds = [(kind, np.array([feature.column for feature in kind])) for kind in kinds if kind]

    def scans(self, D: Sample, usable: Collection[Feature] | None = None) -> dict[Feature, Scan]:
        """Without the features that cannot divide the rows, such as a categorical one that was used above."""
        found, size = dict[Feature, Scan](), BATCH // D.terms.size + 1
        for kind, table in self.kinds:
            if usable is not None and not any(feature in usable for feature in kind):
                continue
            for start in range(0, len(kind), size):
                features, columns = kind[start : start + size], table[start : start + size].take(D.rows, axis=1)
                if features[0].values is None:
                    candidates = thresholds(columns, D.terms, D.fractional)
                else:
                    most = max(len(feature.values or ()) for feature in features)
                    candidates = categories(columns, D.terms, D.fractional, most, D.criterion in BINARY)
                if candidates.owners.size:
                    found |= {scan.feature: scan for scan in judged(D, features, candidates)}
        return {feature: found[feature] for feature in self.features if feature in found}


def judged(D: Sample, features: Sequence[Feature], candidates: Candidates) -> Iterator[Scan]:
    owners, cuts, partitions, totals = candidates
    impurities = D.impurity(partitions)
    after = D.remaining(partitions, impurities)
    gaps = [(D.mixedness, 1, 0)] * len(features)
    if any(feature.has_gaps for feature in features):
        gaps = [*lacking(D, totals)]
        before, known, _ = np.array(gaps, dtype=after.dtype).T
        gains = (before[owners] - after) * known[owners]
    else:
        gains = D.mixedness - after
    if gains.dtype != object:
        gains[gains <= D.noise] = 0
    end, rounded = 0, gains.astype(float)
    for owner, count in enumerate(np.bincount(owners).tolist()):
        own, end = slice(end, end + count), end + count
        if count:
            best = (rounded[own] >= rounded[own].max() - D.noise).nonzero()[0].tolist() if count > 1 else [0]
            facts = cuts[own], partitions[own], impurities[own], after[own], gains[own]
            yield Scan(D, features[owner], *facts, tuple(best), *gaps[owner])


def lacking(D: Sample, totals: Matrix) -> Iterator[tuple[Number, Number, Number]]:
    """For each feature: the impurity of the rows that have a value, their share, and the weight of the others."""
    whole, weights = sum(D.totals.tolist()), added(exact(totals) if D.exact else totals)
    for before, weight in zip(D.impurity(totals).tolist(), weights.tolist(), strict=True):
        yield (before, weight / whole, whole - weight) if less(weight, whole) else (D.mixedness, 1, 0)
