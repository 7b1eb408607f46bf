"""Every question that a feature offers at a node, and how good each one is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from algorithms.arithmetic import NOISE, Matrix, Number, Vector, denoised, exact
from algorithms.trees.impurity import entropy, gini, squared_error, weighted
from algorithms.trees.tree import Feature, Test

# "quinlan" is the gain ratio among the features whose gain is at least the average.
Criterion = Literal["gain", "ratio", "quinlan", "gini", "squared"]
BINARY, RATIOS = ("gini", "squared"), ("ratio", "quinlan")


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


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows at a node, as the numbers that add up over a group of them."""

    rows: Vector
    terms: Matrix  # Per row: its weight under its class or, in regression, 1, y − mean and (y − mean)².
    criterion: Criterion
    exact: bool = False
    mean: Number = None

    @cached_property
    def totals(self) -> Vector:
        return self.terms.sum(axis=0)

    @cached_property
    def mixedness(self) -> Number:
        return self.impurity(self.totals[None])[0]

    @cached_property
    def noise(self) -> float:
        """Scores closer than this are tied."""
        return NOISE * (float(self.mixedness) if self.criterion == "squared" else 1)

    def sizes(self, sums: Matrix) -> Vector:
        return sums[..., 0] if self.criterion == "squared" else sums.sum(axis=-1)

    def impurity(self, sums: Matrix) -> Vector:
        if self.criterion == "squared":
            errors = squared_error(sums)
            return errors if self.exact else np.where(errors > NOISE * sums[..., 2], errors, 0.0)
        return gini(exact(sums) if self.exact else sums) if self.criterion == "gini" else entropy(sums)

    def remaining(self, partitions: Matrix) -> Vector:
        if self.criterion == "squared":
            return self.impurity(partitions).sum(axis=-1)
        after = weighted(self.impurity, partitions)
        return after if self.criterion == "gini" else np.asarray(after, dtype=float)


@dataclass(frozen=True, eq=False)
class Scan:
    """One feature's candidates: its thresholds, its values one against the rest, or a branch for every value."""

    sample: Sample
    feature: Feature
    cuts: Vector  # The two values either side of each threshold, or each value's position. Empty for a branch each.
    partitions: Matrix  # By candidate and branch.
    unknown: Number  # The weight of the rows that lack a value.
    known: Number
    before: Number
    after: Vector
    gains: Vector

    def __len__(self) -> int:
        return len(self.partitions)

    @cached_property
    def best(self) -> tuple[int, ...]:
        """Every candidate that ties for the largest gain, the first of which stands for the feature."""
        gains = self.gains.astype(float)
        return tuple(np.flatnonzero(gains >= gains.max() - self.sample.noise).tolist())

    def test(self, cut: int) -> Test:
        if self.feature.values is None:
            return Test(self.feature, midpoint(*self.cuts[cut].tolist()))
        return Test(self.feature, None, int(self.cuts[cut]) if self.cuts.size else None)

    def score(self, cut: int) -> Score:
        sample, sums, gain = self.sample, self.partitions[cut], self.gains[cut]
        facts = sample.impurity(sums), self.before, self.after[cut], gain, self.known
        if sample.criterion == "squared":
            return Score(self.test(cut), sums[:, :1].astype(int), *facts, means=sample.mean + sums[:, 1] / sums[:, 0])
        if sample.criterion not in RATIOS:
            return Score(self.test(cut), sums, *facts)
        # As in Quinlan's program, the rows without a value count as one more group.
        split_info = float(entropy(np.append(sums.sum(axis=1), self.unknown)))
        return Score(self.test(cut), sums, *facts, split_info, gain / split_info)


def midpoint(low: float, high: float) -> float:
    """Without its rounding error, so that a query equal to the printed threshold goes left."""
    tidy = float(f"{(low + high) / 2:.15g}")
    return tidy if low <= tidy < high else low


def scan(sample: Sample, feature: Feature) -> Scan | None:
    """None for a feature that cannot divide the rows, such as a categorical one that was used above."""
    column, terms, totals = feature.column[sample.rows], sample.terms, sample.totals
    unknown, known, before = 0, 1, sample.mixedness
    if feature.has_gaps and (lacking := feature.missing(column)).any():
        unknown, column, terms = terms[lacking].sum(), column[~lacking], terms[~lacking]
        totals = terms.sum(axis=0)
        known = (exact(totals) if sample.exact else totals).sum() / sample.totals.sum()
        before = sample.impurity(totals[None])[0]
    fractional = terms.dtype != int and sample.criterion != "squared"
    if feature.values is None:
        order = column.argsort(kind="stable")
        values = column[order]
        gaps = (values[:-1] < values[1:]).nonzero()[0]
        left = terms[order].cumsum(axis=0)[gaps]
        if fractional:
            # Fractions of rows could be shaved off without end, so each side must weigh as much as one row.
            heavy = np.minimum(left.sum(axis=1), (totals - left).sum(axis=1)) >= 1 - 1e-9
            gaps, left = gaps[heavy], left[heavy]
        cuts = values[gaps[:, None] + (0, 1)]
    else:
        groups = np.zeros((len(feature.values), terms.shape[1]), dtype=terms.dtype)
        np.add.at(groups, column, terms)
        present = sample.sizes(groups).nonzero()[0]
        cuts = present if len(present) > 2 else present[:-1]  # Two values make only one question.
        left = groups[cuts]
    if not len(cuts):
        return None
    if feature.values is None or sample.criterion in BINARY:
        partitions = np.concatenate([left, totals - left], axis=1).reshape(len(cuts), 2, -1)
        if fractional:
            partitions = denoised(partitions, totals.sum())
    else:
        cuts, partitions = cuts[:0], groups[None]
    after = sample.remaining(partitions)
    gains = before - after
    gains = gains if gains.dtype == object else np.where(gains > sample.noise, gains * float(known), 0.0)
    return Scan(sample, feature, cuts, partitions, unknown, known, before, after, gains)
