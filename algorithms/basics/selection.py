"""Choosing a polynomial's degree or penalty by its test error (Li Hang, example 1.1 and section 1.5.1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, eye, is_exact, like, ties
from algorithms.basics.polynomial import Basis, Polynomial, residuals


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Model:
    number: Index
    degree: int
    penalty: Number


@dataclass(frozen=True)
class Posed(Model):
    """The normal equations Aw = b."""

    A: Matrix
    b: Vector


@dataclass(frozen=True)
class Fitted(Model):
    w: Vector
    f: Polynomial = field(repr=False)


@dataclass(frozen=True)
class Scored(Fitted):
    train_mse: Number
    test_mse: Number | None  # None where leaving a row out leaves too few to fit.
    train_residuals: Vector = field(repr=False)
    test_residuals: Vector | None = field(repr=False)


@dataclass(frozen=True)
class Chosen(Scored):
    tied: Indices  # Every model with the least test error, simplest first.


Step = Started | Posed | Fitted | Scored | Chosen


def select(
    x: Vector, y: Vector, models: Sequence[tuple[int, Number]], test: tuple[Vector, Vector] | None
) -> Iterator[Step]:
    """Fit each (degree, penalty), and keep the best. Without test points, each row is left out in turn."""
    yield Started()
    basis, scores = Basis(x, max(degree for degree, _ in models)), list[Scored]()
    for number, (degree, penalty) in enumerate(models):
        if degree <= (3 if is_exact(x) else 2):  # Beyond, the normal equations are too large to read.
            X = x[:, None] ** np.arange(degree + 1).astype(x.dtype)
            yield Posed(number, degree, penalty, X.T @ X + like(x, penalty) * eye(x, degree + 1), X.T @ y)
        f = Polynomial(basis, y, degree, penalty)
        yield Fitted(number, degree, penalty, f.w, f)
        predicted, truth = (f(test[0]), test[1]) if test else (f.left_out(), y)
        misses = residuals(f(x), y), None if predicted is None else residuals(predicted, truth)
        train, tested = (None if missed is None else missed @ missed / len(missed) for missed in misses)
        scores.append(Scored(number, degree, penalty, f.w, f, train, tested, *misses))
        yield scores[-1]
    rivals = sorted((s for s in scores if s.test_mse is not None), key=lambda s: (s.degree, -s.penalty)) or scores[-1:]
    errors = np.array([score.test_mse or 0 * score.train_mse for score in rivals])
    best = [score for score, least in zip(rivals, ties(errors, errors.min()), strict=True) if least]
    yield Chosen(**vars(best[0]), tied=tuple(score.number for score in best))
