"""The maximum-margin classifier, worked as on paper (Li Hang, algorithms 7.1 and 7.2).

Three points need no solver. With more, the solver says which constraints are tight, and the KKT check proves it right.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, largest, less, like, zeros
from algorithms.linear_algebra.elimination import least_squares
from algorithms.perceptron.separability import Overlap, novikoff, overlap
from algorithms.support_vectors.kernels import linear
from algorithms.support_vectors.lagrange import (
    ONE_BY_ONE,
    Offset,
    Shared,
    Solution,
    Weighted,
    balance,
    primal,
    to_dual,
)
from algorithms.support_vectors.optimum import BeyondPrecision, Watch, optimum

UNAIDED = 3  # Points whose dual leaves at most two variables.


@dataclass(frozen=True)
class Inseparable:
    overlap: Overlap


@dataclass(frozen=True)
class Narrowed:
    support: Indices


@dataclass(frozen=True)
class Reduced:
    """With α of the point that is alone in its class replaced by the sum of the others: s = ½ aᵀHa − 2Σa."""

    lone: Index
    others: Indices
    H: Matrix

    def value(self, a: Vector) -> Number:
        return a @ self.H @ a / 2 - 2 * a.sum()


@dataclass(frozen=True)
class Candidate:
    point: Vector  # The multipliers of the others.
    value: Number
    solution: Solution = field(repr=False)


@dataclass(frozen=True)
class Levelled:
    stationary: Candidate | None  # None where H is singular.
    feasible: bool


@dataclass(frozen=True)
class OnEdge:
    zero: Index
    moving: Index
    curvature: Number
    lowest: Candidate


@dataclass(frozen=True)
class Chosen:
    best: Candidate
    edges: tuple[Number, ...]  # Their values, if they were compared.
    tie: bool


@dataclass(frozen=True)
class Paired:
    """b is gone from the sum of a positive and a negative point's constraints: w·d ≥ 2."""

    pairs: tuple[Indices, ...]
    differences: Matrix


@dataclass(frozen=True)
class Tried:
    """The shortest w that meets the constraint of the closest pair."""

    pair: Indices
    difference: Vector
    w: Vector
    broken: Index | None  # The point furthest short of its margin, if any is.
    solution: Solution = field(repr=False)


@dataclass(frozen=True)
class Cornered:
    tight: Indices
    w: Vector


@dataclass(frozen=True)
class Verified:
    margins: Vector
    support: Indices


@dataclass(frozen=True)
class Measured:
    width: Number
    objective: Number  # ‖w‖²/2
    solution: Solution = field(repr=False)


DualStep = Reduced | Levelled | OnEdge | Chosen
PrimalStep = Paired | Tried | Cornered
Step = Shared | DualStep | PrimalStep | Inseparable | Narrowed | Verified | Measured


def hard_margin(X: Matrix, y: Vector, by_dual: bool, watch: Watch = iter) -> Iterator[Step]:
    yield from primal(X, y)
    if by_dual:
        yield from to_dual(X, y)
    if shared := overlap(X, y):
        yield Inseparable(shared)
        return
    solution = widest(X, y, watch)
    rows = tuple(range(len(X)))
    if len(X) > (UNAIDED if by_dual else ONE_BY_ONE):
        yield Narrowed(rows := solution.support)
    if not by_dual:
        yield from shortest_normal(X, y, rows, solution)
    elif len(rows) <= UNAIDED:
        *opening, chosen = minimise_dual(X, y, rows)
        yield from (*opening, chosen)
        assert isinstance(chosen, Chosen)
        solution = chosen.best.solution
    else:
        yield from balance(X, y, solution.alpha, solution.alpha > 0)
    if by_dual:
        yield Weighted(solution.w)
    yield Offset(solution.support[0], solution.b)
    yield Verified(solution.margins, solution.support)
    if solution.margins.min() < 1 - 1e-4:
        raise BeyondPrecision
    yield Measured(solution.width, solution.w @ solution.w / 2, solution)


def widest(X: Matrix, y: Vector, watch: Watch) -> Solution:
    """A soft margin whose C is never reached: Σα = ‖w‖², which any other separator's ‖w‖² bounds."""
    spread = np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), like(X, 1))
    other = novikoff((X - X.mean(axis=0)) / spread, y)
    if other is None:
        raise BeyondPrecision
    w = other.direction[:-1] / spread
    return Solution.of(X, y, optimum(X, y, w @ w, linear, watch))


def minimise_dual(X: Matrix, y: Vector, rows: tuple[int, ...]) -> Iterator[DualStep]:
    lone = next(i for i in reversed(rows) if sum(y[j] == y[i] for j in rows) == 1)
    others = tuple(i for i in rows if i != lone)
    D = X[list(others)] - X[lone]
    yield (reduced := Reduced(lone, others, H := D @ D.T))

    def candidate(point: Vector) -> Candidate:
        alpha = zeros(X, len(X))
        alpha[list(others)], alpha[lone] = point, point.sum()
        return Candidate(point, reduced.value(point), Solution.through(X, y, alpha, lone))

    singular = len(H) == 2 and not less(H[0, 1] ** 2, H[0, 0] * H[1, 1])
    unit = np.diag(H)  # Dividing each equation by it keeps floats well scaled.
    stationary = None if singular else candidate(least_squares(H / unit[:, None], 2 / unit))
    feasible = stationary is not None and bool((stationary.point >= 0).all())
    yield Levelled(stationary, feasible)
    if stationary and feasible:
        yield Chosen(stationary, (), False)
        return
    edges = [candidate(like(X, [zero, 1 - zero]) * 2 / unit) for zero in (0, 1)]
    yield from (OnEdge(others[zero], others[1 - zero], unit[1 - zero], edges[zero]) for zero in (0, 1))
    best = largest(-np.array([edge.value for edge in edges]))
    yield Chosen(edges[best[0]], tuple(edge.value for edge in edges), len(best) > 1)


def shortest_normal(X: Matrix, y: Vector, rows: tuple[int, ...], solution: Solution) -> Iterator[PrimalStep]:
    positive, negative = ([i for i in rows if y[i] == sign][:ONE_BY_ONE] for sign in (1, -1))
    pairs = tuple((i, j) for i in positive for j in negative)
    D = np.array([X[i] - X[j] for i, j in pairs])
    yield Paired(pairs, D)
    closest = largest(-(D * D).sum(axis=1))[0]
    alpha = zeros(X, len(X))
    alpha[list(pairs[closest])] = 2 / (D[closest] @ D[closest])
    trial = Solution.through(X, y, alpha, pairs[closest][0])
    broken = int(np.argmin(trial.margins)) if trial.margins.min() < 1 else None
    yield Tried(pairs[closest], D[closest], trial.w, broken, trial)
    if broken is not None:
        yield Cornered(solution.support, solution.w)
