"""Training a maximum-entropy model: iterative scaling (Li Hang, algorithm 6.1), or any of the optimisers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, is_exact, like
from algorithms.optimisation import gradient, iteration, quasi_newton
from algorithms.optimisation.objective import Objective

KEPT_ROWS, LARGEST_SHOWN = 5, 4
LONGEST_DENOMINATOR = 10**12
RIDGE = 1e-13  # Indicator features overlap, which makes their covariance singular.


class Model(Objective):
    """P(y | x) ∝ exp(w·f(x, y)), with its negative mean log-likelihood as the objective.

    F is indexed by x, y and feature, and is never negative. A distribution without inputs has a single x.
    """

    def __init__(self, F: Matrix, shares: Vector, targets: Vector) -> None:
        self.F, self.shares, self.targets = F, shares, targets
        self.flat = F.reshape(-1, len(targets)).astype(float)
        self.weights, self.t = shares.astype(float), targets.astype(float)
        self.scale = np.where(self.flat.any(axis=0), self.flat.max(axis=0), 1)
        self.last: tuple[bytes, Matrix, float] | None = None

    def evaluate(self, w: Vector) -> tuple[Matrix, float]:
        """P and the mean log-likelihood. Optimisers ask for the value and the gradient at one point in turn."""
        last = self.last
        if last is None or last[0] != w.tobytes():
            scores = (self.flat @ w).reshape(self.F.shape[:2])
            top = scores.max(axis=1, keepdims=True)
            Z = (P := np.exp(scores - top)).sum(axis=1, keepdims=True)
            self.last = last = w.tobytes(), P / Z, float(w @ self.t - self.weights @ (top + np.log(Z))[:, 0])
        return last[1:]

    def products(self, factors: Vector) -> Matrix:
        """exp(w·f) in fractions, from each exp(wᵢ). Any feature that is not 0 or 1 must have the factor 1."""
        return np.where(self.F == 0, np.array(Fraction(1)), factors).prod(axis=2)

    def exactly(self, factors: Vector) -> Matrix:
        products = self.products(factors)
        return products / products.sum(axis=1, keepdims=True)

    def joint(self, P: Matrix) -> Vector:
        return ((self.shares if is_exact(P) else self.weights)[:, None] * P).ravel()

    def expectations(self, P: Matrix) -> Vector:
        return self.joint(P) @ (self.F.reshape(self.flat.shape) if is_exact(P) else self.flat)

    def value(self, w: Vector) -> float:
        return -self.evaluate(w)[1]

    def gradient(self, w: Vector) -> Vector:
        return self.expectations(self.evaluate(w)[0]) - self.t

    def hessian(self, w: Vector) -> Matrix:
        """The features' covariance given x, averaged over x."""
        P, F = self.evaluate(w)[0], self.flat.reshape(self.F.shape)
        spread = (F - P[:, None] @ F).reshape(self.flat.shape) * np.sqrt(self.joint(P))[:, None]
        return spread.T @ spread

    @cached_property
    def by_count(self) -> tuple[Vector, list[tuple[Vector, Matrix]]]:
        """The positive values of f#, and for each the pairs (x, y) that have it, with their features."""
        counts = self.flat.sum(axis=1)
        levels = np.unique(counts[counts > 0])
        return levels, [(pairs := np.flatnonzero(counts == level), self.flat[pairs]) for level in levels[:64]]

    def masses(self, P: Matrix) -> tuple[Vector, Matrix]:
        """Each feature's expectation, split by f#."""
        (levels, groups), joint = self.by_count, self.joint(P).astype(float)
        if len(levels) > len(groups):  # Too many values to be worth grouping.
            counts = self.flat.sum(axis=1)
            return counts[counts > 0], (joint[:, None] * self.flat)[counts > 0]
        return levels, np.array([joint[pairs] @ features for pairs, features in groups]).reshape(-1, len(self.t))


def newton_shares(model: Model, w: Vector) -> tuple[Vector, Matrix]:
    """Newton's step, and by what share of itself it changes each P(y | x), to first order."""
    P, p = model.evaluate(w)[0], np.linalg.solve(model.hessian(w) + RIDGE * np.eye(len(w)), -model.gradient(w))
    scores = (model.flat @ p).reshape(P.shape)
    return p, scores - (P * scores).sum(axis=1, keepdims=True)


def shortfall(model: Model, w: Vector) -> float:
    """About how far the probability that is farthest from its limit still has to go."""
    return float(np.abs(model.evaluate(w)[0] * newton_shares(model, w)[1]).max())


def has_maximum(model: Model) -> bool:
    """Finite weights are best just when some P with no zero in it has the empirical expectations.

    P changed by Newton's shares has them exactly, so it is the proof if no share is near −1. Where there is no
    such P, some share stays at −1 or below for ever, while the gain in likelihood dies away.
    """
    w = np.zeros(len(model.t))
    while True:
        f, g, (p, shares) = model.value(w), model.gradient(w), newton_shares(model, w)
        if shares.min() > -0.5:
            return True
        if -g @ p < 1000 * RIDGE:
            return False
        while model.value(w + p) > f + g @ p / 4:
            p = p / 2
        if model.value(w + p) >= f:  # Rounding has the last word.
            return False
        w = w + p


@dataclass(frozen=True)
class State:
    k: int  # Updates so far.
    w: Vector
    log_likelihood: float
    P: Matrix = field(repr=False)  # For the first few x.
    expectations: Vector = field(repr=False)

    @property
    def state(self) -> tuple[int, Vector, float, Matrix, Vector]:
        return self.k, self.w, self.log_likelihood, self.P, self.expectations


@dataclass(frozen=True)
class Started(State):
    empirical: Vector


@dataclass(frozen=True)
class Predicted(State):
    first: Vector  # P(y | x) for the first x.
    factors: Vector | None  # exp(w), while it is rational.


@dataclass(frozen=True)
class Expected(State):
    model: Vector


@dataclass(frozen=True)
class Scaled(State):
    """δ solves Σ masses · exp(δ · counts) = empirical."""

    feature: Index
    model: Number
    empirical: Number
    counts: Vector = field(repr=False)
    masses: Vector = field(repr=False)
    delta: float


@dataclass(frozen=True)
class Directed(State):
    g: Vector
    p: Vector
    G: Matrix | None  # Where it is small enough to show.


@dataclass(frozen=True)
class Moved(State):
    previous: State = field(repr=False)
    delta: Vector
    bound: float | None  # Scaling's B(δ | w), which the gain in log-likelihood is never below.
    length: float | None  # An optimiser's λ.
    factors: Vector | None


@dataclass(frozen=True)
class Updated(State):
    delta: Vector
    y: Vector
    G: Matrix | None
    skipped: bool


@dataclass(frozen=True)
class Ended(State):
    reason: str  # An optimiser's, or else "infeasible" or "boundary".
    measure: float


Step = Started | Predicted | Expected | Scaled | Directed | Moved | Updated | Ended


def state_at(model: Model, k: int, w: Vector, factors: Vector | None = None) -> State:
    P, log_likelihood = model.evaluate(w)
    P = P if factors is None else model.exactly(factors)
    return State(k, w, log_likelihood, P[:KEPT_ROWS].copy(), model.expectations(P))


def start(model: Model) -> tuple[State, Vector | None]:
    factors = like(model.F, [1] * len(model.t)) if is_exact(model.F) else None
    return state_at(model, 0, np.zeros(len(model.t)), factors), factors


def increments(counts: Vector, masses: Matrix, targets: Vector) -> Vector:
    """Each column's δ, by Newton's method on the logarithm of its equation, which is convex and nearly straight."""
    delta, live = np.zeros(len(targets)), masses.any(axis=0)  # A feature that is always 0 has nothing to learn.
    if not live.any():
        return delta
    with np.errstate(divide="ignore"):
        logs, x = np.log(masses[:, live] / targets[live]), np.zeros(live.sum())
    for _ in range(100):
        terms = logs + counts[:, None] * x
        total = (parts := np.exp(terms - (top := terms.max(axis=0)))).sum(axis=0)
        excess = top + np.log(total)
        x = x - excess * total / (counts @ parts)
        if len(counts) == 1 or np.abs(excess).max() < 1e-7:  # The step just taken squares that error.
            break
    delta[live] = x
    return delta


def lower_bound(counts: Vector, masses: Matrix, targets: Vector, delta: Vector) -> Vector:
    """B(δ | w), feature by feature."""
    return delta * targets - (masses * np.expm1(np.minimum(counts[:, None] * delta, 500)) / counts[:, None]).sum(axis=0)


def worked_features(n: int) -> int:
    """How many of n get a step of their own in each round."""
    return n if n <= LARGEST_SHOWN else 3


def iterative_scaling(model: Model, improved: bool, in_turn: bool, tolerance: float, most: int) -> Iterator[Step]:
    """Unless `improved`, every f# is replaced by the largest, M. `in_turn` refreshes the model after each weight."""
    here, factors = start(model)
    n, M = len(model.t), np.array([model.flat.sum(axis=1).max() or 1])
    rational = bool(np.isin(model.flat, (0, 1)).all() and (M == 1).all()) and not in_turn
    yield Started(*here.state, model.targets)
    while True:
        yield Predicted(*here.state, here.P[0], factors)
        yield Expected(*here.state, here.expectations)
        w, bound, now = here.w.copy(), 0.0, here
        for batch in [slice(i, i + 1) for i in range(n)] if in_turn else [slice(0, n)]:
            now = state_at(model, here.k, w.copy()) if batch.start else here
            counts, masses = (
                model.masses(model.evaluate(w)[0]) if improved else (M, now.expectations[None].astype(float))
            )
            delta = increments(counts, masses[:, batch], model.t[batch])
            for i in range(n)[batch][: max(worked_features(n) - batch.start, 0)]:
                held = masses[:, i] > 0
                facts = i, now.expectations[i], model.targets[i], counts[held], masses[held, i]
                yield Scaled(*now.state, *facts, float(delta[i - batch.start]))
            w[batch] += delta
            bound += float(lower_bound(counts, masses[:, batch], model.t[batch], delta).sum())
        if rational and factors is not None and max(u.denominator for u in factors) < LONGEST_DENOMINATOR:
            factors = factors * [t / e if e else 1 for t, e in zip(model.targets, here.expectations, strict=True)]
        else:
            factors = None
        before, here = here, state_at(model, here.k + 1, w, factors)
        yield Moved(*here.state, before, w - before.w, bound, None, factors)
        measure = float(np.abs(w - before.w).max())
        # Large features make every δ small long before the expectations agree.
        close = np.abs((here.expectations.astype(float) - model.t) / model.scale).max() < 10 * tolerance
        if (settled := measure < tolerance and close) or here.k >= most:
            yield Ended(*here.state, "converged" if settled else "budget", measure)
            return


def by_optimiser(model: Model, steps: Iterable[Any]) -> Iterator[Step]:
    """An optimiser's steps from w = 0, told in the model's terms."""
    (here, factors), n = start(model), len(model.t)
    G = np.eye(n) if n <= LARGEST_SHOWN else None
    for step in steps:
        match step:
            case iteration.Started():
                yield Started(*here.state, model.targets)
            case gradient.Directed():
                yield Predicted(*here.state, here.P[0], factors)
                yield Expected(*here.state, here.expectations)
                yield Directed(*here.state, step.g, step.p, G)
            case iteration.Moved():
                before, here, factors = here, state_at(model, step.k, step.x), None
                yield Moved(*here.state, before, step.x - before.w, None, float(step.length), None)
            case quasi_newton.Updated():
                G = None if G is None else step.G
                yield Updated(*here.state, step.delta, step.y, G, step.skipped)
            case iteration.Ended():
                yield Ended(*here.state, step.reason, step.measure)
