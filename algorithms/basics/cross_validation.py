"""Choosing a model by cross-validation, and scoring a classifier (Li Hang, sections 1.5.2 and 1.8.1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Protocol

import numpy as np

from algorithms.arithmetic import Index, IndexArray, Matrix, Number, Vector, like, ties
from algorithms.basics.polynomial import Basis, Polynomial, places, residuals
from algorithms.neighbours.knn import nearest, winners

REFITS = 30  # Rows up to which leave-one-out really fits once for each.


class Folds:
    """The rows that each round holds out. With one round, the others are never held out."""

    def __init__(self, fold_of: Vector) -> None:
        self.fold_of = fold_of  # −1 for a row that is never held out.
        self.sizes = np.bincount(fold_of[fold_of >= 0])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.rows = np.argsort(fold_of, kind="stable")[len(fold_of) - self.sizes.sum() :]  # Fold after fold.
        self.singly = len(self.sizes) == len(fold_of)

    def __len__(self) -> int:
        return len(self.sizes)

    def part(self, fold: int) -> slice:
        return slice(self.starts[fold], self.starts[fold] + self.sizes[fold])

    def held(self, fold: int) -> Vector:
        return self.rows[self.part(fold)]

    def rest(self, fold: int) -> Vector:
        return np.flatnonzero(self.fold_of != fold)


def dealt(order: Vector, count: int) -> Folds:
    """Like cards: one row to each fold in turn."""
    return Folds(np.argsort(order) % count)


def blocks(size: int, count: int) -> Folds:
    """Consecutive rows. The first folds are the larger ones."""
    return Folds(np.sort(np.arange(size) % count))


def held_out(size: int, rows: Vector) -> Folds:
    return Folds(np.isin(np.arange(size), rows).astype(int) - 1)


class Learner(Protocol):
    """A family of models, simplest first."""

    candidates: Sequence[int]
    y: Vector

    def predictions(self) -> Matrix:
        """Each candidate's prediction for each held-out row, fold after fold."""

    def losses(self, predictions: Vector, y: Vector) -> Vector: ...

    def coefficients(self, candidate: int, fold: int | None) -> Vector | None:
        """Of the model trained without a fold, or on every row."""


class Polynomials:
    def __init__(self, x: Vector, y: Vector, folds: Folds, degree: int) -> None:
        self.x, self.y, self.folds, self.degree = x, y, folds, degree
        self.candidates: Sequence[int] = range(degree + 1)
        self.bases: dict[int | None, Basis] = {}

    def fit(self, degree: int, fold: int | None) -> Polynomial:
        rows = slice(None) if fold is None else self.folds.rest(fold)
        basis = self.bases.get(fold) or Basis(self.x[rows], self.degree)
        if len(self.bases) < REFITS:
            self.bases[fold] = basis
        return Polynomial(basis, self.y[rows], degree)

    def predictions(self) -> Matrix:
        folds = self.folds
        if folds.singly and len(folds) > REFITS:
            return np.array([self.fit(degree, None).left_out() for degree in self.candidates])
        # Orthogonal polynomials keep their weights as the degree rises, so one fit serves every degree.
        fits = ((self.fit(self.degree, fold), self.x[folds.held(fold)]) for fold in range(len(folds)))
        return np.hstack([np.cumsum(f.weights[:, None] * f.basis.at(x), axis=0) for f, x in fits])

    def losses(self, predictions: Vector, y: Vector) -> Vector:
        return residuals(predictions, y) ** 2

    def coefficients(self, candidate: int, fold: int | None) -> Vector:
        return self.fit(candidate, fold).w


def settled_degree(x: Vector, folds: Folds) -> int:
    """The highest degree that every round's training rows determine."""
    value_and_fold = np.unique(np.column_stack([places(x), folds.fold_of]), axis=0)
    values, fold = value_and_fold.T
    lost = fold[(np.bincount(values)[values] == 1) & (fold >= 0)]  # Values that only one fold has.
    return int(values.max() - np.bincount(lost, minlength=1).max())


class Neighbours:
    """Odd numbers of nearest neighbours, by Euclidean distance."""

    def __init__(self, X: Matrix, y: Vector, folds: Folds, most: int) -> None:
        self.X, self.y, self.folds = X, y, folds
        self.candidates: Sequence[int] = range(1, most + 1, 2)[::-1]

    @cached_property
    def voters(self) -> Matrix:
        """Each held-out row's nearest training rows."""
        X, folds, k = self.X.astype(float), self.folds, self.candidates[0]
        if folds.singly:
            return nearest(X, X[folds.rows], k, 2, own=folds.rows)
        rounds = ((folds.rest(fold), folds.held(fold)) for fold in range(len(folds)))
        return np.vstack([rest[nearest(X[rest], X[held], k, 2)] for rest, held in rounds])

    def predictions(self) -> Matrix:
        return winners(self.y[self.voters]).T[np.subtract(self.candidates, 1)]

    def losses(self, predictions: Vector, y: Vector) -> Vector:
        return like(self.X, (predictions != y).astype(int))

    def coefficients(self, candidate: int, fold: int | None) -> None:
        return None


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Split:
    fold_of: IndexArray  # Each row's fold, or none (0 when printed).


@dataclass(frozen=True)
class HeldOut:
    candidate: int
    fold: Index
    w: Vector | None
    error: Number
    rows: IndexArray = field(repr=False)
    predictions: Vector = field(repr=False)


@dataclass(frozen=True)
class Averaged:
    candidate: int
    errors: Vector
    mean: Number


@dataclass(frozen=True)
class Chosen:
    candidate: int
    mean: Number
    tied: tuple[int, ...]  # Every candidate with that mean, simplest first.
    w: Vector | None  # After training on every row.
    predictions: Vector = field(repr=False)  # While held out.


@dataclass(frozen=True)
class Confused:
    matrix: Matrix  # True classes down, predicted classes across.


@dataclass(frozen=True)
class Rated(Confused):
    measure: str
    value: Fraction | None  # Of the first class. None where it is 0 ÷ 0.


Step = Started | Split | HeldOut | Averaged | Chosen | Confused | Rated
MEASURES = ("accuracy", "precision", "recall", "f1")


def cross_validate(learner: Learner, folds: Folds, told: int, classes: int) -> Iterator[Step]:
    """Only the first `told` folds get steps of their own. `classes` is 0 for a regression."""
    yield Started()
    yield Split(folds.fold_of)
    truth, predicted, means = learner.y[folds.rows], learner.predictions(), {}
    for candidate, predictions in sorted(zip(learner.candidates, predicted, strict=True), key=lambda pair: pair[0]):
        losses = learner.losses(predictions, truth)
        errors = np.add.reduceat(losses, folds.starts) / like(losses, folds.sizes)
        for fold in range(min(told, len(folds))):
            w = learner.coefficients(candidate, fold)
            yield HeldOut(candidate, fold, w, errors[fold], folds.held(fold), predictions[folds.part(fold)])
        means[candidate] = errors.sum() / len(folds)
        yield Averaged(candidate, errors, means[candidate])
    scores = np.array([means[candidate] for candidate in learner.candidates])
    least = np.flatnonzero(ties(scores, scores.min())).tolist()
    tied, best = tuple(learner.candidates[place] for place in least), least[0]
    yield Chosen(tied[0], scores[best], tied, learner.coefficients(tied[0], None), predicted[best])
    if classes:
        matrix = np.bincount(truth * classes + predicted[best], minlength=classes**2).reshape(classes, classes)
        yield Confused(matrix)
        yield from (Rated(matrix, measure, value) for measure, value in rates(matrix, 0).items())


def counts(matrix: Matrix, positive: int) -> tuple[int, int, int]:
    """TP, FP and FN, with one class against all the others."""
    hits = int(matrix[positive, positive])
    return hits, int(matrix[:, positive].sum()) - hits, int(matrix[positive].sum()) - hits


def rates(matrix: Matrix, positive: int) -> dict[str, Fraction | None]:
    tp, fp, fn = counts(matrix, positive)
    ratios = [(int(matrix.trace()), int(matrix.sum())), (tp, tp + fp), (tp, tp + fn), (2 * tp, 2 * tp + fp + fn)]
    return {
        name: Fraction(top, bottom) if bottom else None for name, (top, bottom) in zip(MEASURES, ratios, strict=True)
    }
