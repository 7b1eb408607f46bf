"""Naive Bayes on a table (Li Hang, algorithm 4.1, with the Bayesian estimates of section 4.2.3)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, is_exact
from algorithms.bayes.decision import Verdict, decide, ln, shares, smoothed
from algorithms.trees.tree import MISSING, Feature

ONE_BY_ONE = 24  # With more conditional probabilities than this, a step fills in all the values of a feature.
LEAST_VARIANCE = 1e-9  # As a share of the whole column's. A normal density needs some spread.


@dataclass(frozen=True)
class Frequencies:
    counts: Matrix  # By class, then value.
    P: Matrix


@dataclass(frozen=True)
class Normals:
    """One entry per class."""

    sizes: Vector  # Rows in which the value is known.
    sums: Vector
    mean: Vector
    squares: Vector  # Σ(x − μ)²
    divisor: Vector
    variance: Vector

    def log_density(self, x: Number) -> Vector:
        return -((x - self.mean) ** 2) / (2 * self.variance) - np.log(math.tau * self.variance) / 2


@dataclass(frozen=True)
class Model:
    sizes: Vector  # Rows per class.
    prior: Vector
    tables: Sequence[Frequencies | Normals]  # One per feature.


@dataclass(frozen=True)
class Started:
    full_table: int  # Entries of P(X = x | Y = c) over the categorical features, without the naive assumption.
    naive_table: int
    model: Model = field(repr=False)


@dataclass(frozen=True)
class Prior:
    k: Index
    count: int
    probability: Number


@dataclass(frozen=True)
class Conditional:
    j: Index
    k: Index
    value: Index
    count: int
    class_count: int
    probability: Number
    every_value: Vector | None  # Where this one step fills them all in.


@dataclass(frozen=True)
class Fitted:
    j: Index
    k: Index
    mean: float
    variance: float
    density: float | None  # At the query.
    widened: bool


@dataclass(frozen=True)
class LeftOut:
    """The query's value of this feature is unknown, or occurs in no training row."""

    j: Index


@dataclass(frozen=True)
class Multiplied:
    k: Index
    factors: Sequence[Number]  # The prior, then one per feature in use.
    joint: Number | None
    log_joint: float


@dataclass(frozen=True)
class Normalised:
    evidence: Number | None
    posterior: Vector
    beliefs: Sequence[Vector | None]  # The posterior after the prior alone, then after each feature in use.


@dataclass(frozen=True)
class Decided:
    verdict: Verdict


Step = Started | Prior | Conditional | Fitted | LeftOut | Multiplied | Normalised | Decided
Query = Sequence[Number | None]  # Per feature: a number, a position among its values, or None to leave it out.


def naive_bayes(features: Sequence[Feature], y: Vector, x: Query, lam: Number, unbiased: bool) -> Iterator[Step]:
    model = fit(features, y, lam, unbiased)
    K, S = len(model.sizes), [len(feature.values) for feature in features if feature.values]
    yield Started(K * math.prod(S), K * sum(S), model)
    for k in range(K):
        yield Prior(k, int(model.sizes[k]), model.prior[k])
    for j in range(len(features)):
        for k in range(K):
            yield from estimates(model, j, k, x[j], K * sum(S) <= ONE_BY_ONE)
    yield from (LeftOut(j) for j, value in enumerate(x) if value is None)
    yield from classify(model, x)


def fit(features: Sequence[Feature], y: Vector, lam: Number, unbiased: bool) -> Model:
    sizes = np.bincount(y)
    tables = [
        frequencies(feature.column[rows], len(feature.values), y[rows], len(sizes), lam)
        if feature.values
        else normals(feature.column[rows], y[rows], unbiased)
        for feature, rows in zip(features, map(known, features), strict=True)
    ]
    return Model(sizes, smoothed(sizes, len(y), len(sizes), lam), tables)


def known(feature: Feature) -> Vector:
    """A row that lacks a value is left out of that feature's estimates, and of no others."""
    return feature.column != MISSING if feature.values else ~np.isnan(feature.column)


def frequencies(column: Vector, S: int, y: Vector, K: int, lam: Number) -> Frequencies:
    counts = np.bincount(y * S + column, minlength=K * S).reshape(-1, S)
    return Frequencies(counts, smoothed(counts, counts.sum(axis=1, keepdims=True), S, lam))


def normals(column: Vector, y: Vector, unbiased: bool) -> Normals:
    sizes, sums = np.bincount(y), np.bincount(y, column)
    mean = sums / sizes
    squares, divisor = np.bincount(y, (column - mean[y]) ** 2), np.maximum(sizes - unbiased, 1)
    return Normals(sizes, sums, mean, squares, divisor, np.maximum(squares / divisor, LEAST_VARIANCE * column.var()))


def estimates(model: Model, j: int, k: int, asked: Number | None, one_by_one: bool) -> Iterator[Conditional | Fitted]:
    table = model.tables[j]
    if isinstance(table, Normals):
        density = None if asked is None else math.exp(table.log_density(asked)[k])
        widened = bool(table.variance[k] > table.squares[k] / table.divisor[k])
        yield Fitted(j, k, table.mean[k], table.variance[k], density, widened)
        return
    for value in range(table.P.shape[1]) if one_by_one else [asked or 0]:
        count, rest = int(table.counts[k, value]), None if one_by_one else table.P[k]
        yield Conditional(j, k, value, count, int(table.counts[k].sum()), table.P[k, value], rest)


def classify(model: Model, x: Query) -> Iterator[Step]:
    factors, logs = [model.prior], [ln(model.prior)]
    for table, value in zip(model.tables, x, strict=True):
        if value is not None and isinstance(table, Frequencies):
            factors.append(table.P[:, value])
            logs.append(ln(factors[-1]))
        elif value is not None and isinstance(table, Normals):
            logs.append(table.log_density(value))  # A far-off density underflows, but its logarithm does not.
            factors.append(np.exp(logs[-1]))
    sums = np.cumsum(logs, axis=0)
    products = np.cumprod(factors, axis=0) if all(map(is_exact, factors)) else None
    verdict = decide(sums[-1], None if products is None else products[-1])
    joint = verdict.joint
    for k in range(len(model.sizes)):
        yield Multiplied(k, [factor[k] for factor in factors], None if joint is None else joint[k], sums[-1, k])
    if verdict.posterior is not None:
        stays_exact = products is not None and is_exact(joint)
        beliefs = [row / row.sum() for row in products] if products is not None and stays_exact else map(shares, sums)
        yield Normalised(None if joint is None else joint.sum(), verdict.posterior, list(beliefs))
    yield Decided(verdict)
