"""Logistic regression by maximum likelihood (Li Hang, section 6.1), for two or more classes.

Each x ends with a 1, and each class but the last has weights that end with a bias. `w` holds them class by class.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.optimisation import gradient, iteration, newton
from algorithms.optimisation.objective import Objective, Reason, State


@dataclass(frozen=True)
class Units:
    """The fit sees (x − mean) / scale."""

    mean: Vector
    scale: Vector
    outliers: bool = False  # Whether some column needed robust units.

    @classmethod
    def robust(cls, X: Matrix) -> "Units":
        """The median, and the typical distance from it, which no outlier can stretch."""
        middle = np.median(X, axis=0)
        return cls(middle, np.array([np.median(d[d > 0]) if d.any() else 1 for d in np.abs(X - middle).T]))

    @classmethod
    def standard(cls, X: Matrix) -> "Units":
        """The mean and standard deviation, unless outliers would squeeze a column's other values together."""
        robust, spread = cls.robust(X), X.std(axis=0)
        squeezed = spread > 1000 * robust.scale
        usual = (np.ptp(X, axis=0) > 0) & ~squeezed
        mean, scale = np.where(usual, [X.mean(axis=0), spread], [robust.mean, robust.scale])
        return cls(mean, scale, bool(squeezed.any()))

    def conversion(self) -> Matrix:
        """One class's weights, times this, are its weights in the data's own units."""
        T = np.diag(np.append(1 / self.scale, 1))
        T[:-1, -1] = -self.mean / self.scale
        return T


class Likelihood(Objective):
    """As an objective it is −L, where L is the log-likelihood less ½λ‖w‖². Biases are not penalised."""

    def __init__(self, X: Matrix, y: Vector, classes: int, penalty: float, units: Units) -> None:
        self.X, self.y, self.units = np.column_stack([(X - units.mean) / units.scale, np.ones(len(X))]), y, units
        self.Y = np.eye(classes)[:, y]  # A row for each class, since numpy sums fastest that way.
        self.penalties = np.tile(np.append(penalty / units.scale**2, 0), classes - 1)
        self.latest: tuple[Vector, Matrix, float] | None = None

    def by_class(self, w: Vector) -> Matrix:
        return w.reshape(-1, self.X.shape[1])

    def restored(self, w: Vector) -> Matrix:
        return self.by_class(w) @ self.units.conversion()

    def at(self, w: Vector) -> tuple[Matrix, float]:
        """Every class's probability for every row, and the log-likelihood."""
        latest = self.latest
        if latest is None or not np.array_equal(latest[0], w):
            logs = log_probabilities(self.by_class(w), self.X)
            latest = self.latest = w, np.exp(logs), float(np.vdot(self.Y, logs))
        return latest[1:]

    def value(self, x: Vector) -> float:
        return float(self.penalties @ x**2 / 2) - self.at(x)[1]

    def gradient(self, x: Vector) -> Vector:
        wrong = self.at(x)[0] * (1 - self.Y)
        errors = self.Y * wrong.sum(axis=0) - wrong  # y − p, without the cancellation in 1 − p.
        return self.penalties * x - (errors[:-1] @ self.X).ravel()

    def hessian(self, x: Vector) -> Matrix:
        P, X = self.at(x)[0][:-1], self.X
        blocks = [[X.T * (p * ((a == b) - q)) @ X for b, q in enumerate(P)] for a, p in enumerate(P)]
        return np.block(blocks) + np.diag(self.penalties)


def log_probabilities(W: Matrix, X: Matrix) -> Matrix:
    """Classes by rows. The largest score is taken out first, so that nothing overflows."""
    scores = np.vstack([W @ X.T, np.zeros(len(X))])
    scores -= scores.max(axis=0)
    return scores - np.log(np.exp(scores).sum(axis=0))


@dataclass(frozen=True)
class Weights:
    k: int
    w: Vector
    L: float


@dataclass(frozen=True)
class Standardised(Weights):
    mean: Vector
    scale: Vector


@dataclass(frozen=True)
class Started(Weights):
    pass


@dataclass(frozen=True)
class Predicted(Weights):
    p: Matrix  # Of each row. With two classes, only the first one's.


@dataclass(frozen=True)
class Sloped(Weights):
    gradient: Vector


@dataclass(frozen=True)
class Curved(Sloped):
    negative_hessian: Matrix


@dataclass(frozen=True)
class Solved(Curved):
    direction: Vector


@dataclass(frozen=True)
class Updated(Weights):
    previous_w: Vector
    previous_L: float
    direction: Vector
    length: float


@dataclass(frozen=True)
class Ended(Sloped):
    reason: Reason


@dataclass(frozen=True)
class Restored(Weights):
    weights: Matrix  # In the data's own units.


@dataclass(frozen=True)
class Fitted(Restored):
    odds_ratios: Matrix  # For one unit more of each feature, against the last class.
    standard_errors: Matrix | None  # None where the weights are penalised, or not unique.
    unique: bool


@dataclass(frozen=True)
class Separable(Restored):
    complete: bool  # Every row can be strictly on its own side.
    rows: Vector = field(repr=False)  # Those for which some wrong class can be ruled out.


def largest_slope(here: State, before: State | None) -> float:
    return float(np.abs(here.g).max())


def ascent(likelihood: Likelihood, descent: Iterable[Any]) -> Iterator[Weights]:
    """An optimiser's descent of −L, told as the ascent of L."""
    for step in descent:
        here = step.k, step.x, 0 - step.f
        match step:
            case iteration.Started():
                yield Started(*here)
            case newton.Solved():
                yield Solved(*here, 0 - step.g, step.H, step.p)
            case gradient.Directed() | newton.Modelled():
                P = likelihood.at(step.x)[0]
                yield Predicted(*here, P[0] if len(P) == 2 else P.T)
                yield Sloped(*here, 0 - step.g)
                if isinstance(step, newton.Modelled):
                    yield Curved(*here, 0 - step.g, step.H)
            case iteration.Moved(previous=before):
                yield Updated(*here, before.x, -before.f, step.p + 0, step.length)
            case iteration.Ended():
                yield Ended(*here, 0 - step.g, step.reason)


def concluded(likelihood: Likelihood, steps: Iterable[Weights], won: Matrix, standardised: bool) -> Iterator[Weights]:
    """The run, and what it means. `won` tells which contests between classes are separable."""
    for step in steps:
        here = step.k, step.w, step.L
        if standardised and isinstance(step, Started):
            yield Standardised(*here, likelihood.units.mean, likelihood.units.scale)
        if not (won.any() and isinstance(step, Ended) and step.reason != "converged"):
            yield step
    weights = likelihood.restored(step.w)
    if won.any():
        yield Separable(*here, weights, bool(won.all()), np.flatnonzero(won.any(axis=1)))
    elif isinstance(step, Ended) and step.reason in ("converged", "stalled"):
        if standardised:
            yield Restored(*here, weights)
        X = likelihood.X / np.maximum(np.linalg.norm(likelihood.X, axis=0), 1e-300)
        penalised = bool(likelihood.penalties.any())
        unique = penalised or bool(np.linalg.matrix_rank(X, 1e-7) == X.shape[1])
        with np.errstate(over="ignore"):
            odds = np.exp(weights[:, :-1]).astype(object)  # As plain floats, an infinite one is printed as null.
        errors = standard_errors(likelihood, step.w) if unique and not penalised else None
        yield Fitted(*here, weights, odds, errors, unique)


def standard_errors(likelihood: Likelihood, w: Vector) -> Matrix:
    """From the inverse of the information matrix."""
    H = likelihood.hessian(w)
    size = np.sqrt(np.maximum(H.diagonal(), 1e-100))
    T = np.kron(np.eye(len(likelihood.Y) - 1), likelihood.units.conversion()) / size[:, None]
    covariance = T.T @ np.linalg.pinv(H / size / size[:, None], hermitian=True) @ T
    return likelihood.by_class(np.sqrt(np.abs(covariance.diagonal())))
