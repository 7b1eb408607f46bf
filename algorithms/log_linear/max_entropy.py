"""The distribution of greatest entropy whose features have given means (Li Hang, examples 6.1 and 6.2).

The multipliers w have the book's sign in example 6.2: P(y) = exp(−1 − w₀ − w·f(y)).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, is_exact, like
from algorithms.linear_algebra.elimination import least_squares
from algorithms.optimisation import iteration
from algorithms.optimisation.line_search import backtracking
from algorithms.optimisation.newton import newton, newton_step
from algorithms.optimisation.objective import Halt, Objective, State

TOLERANCE = 1e-11  # On the features' means, with each feature scaled to a range of 1.


def entropy(P: Vector) -> float:
    """In nats."""
    p = P.astype(float)
    return 0.0 - float(p @ np.log(p + (p == 0)))


class Dual(Objective):
    """−Ψ(w) = ln Σ exp(−w·f(y)) + w·t, with w₀ already at its best."""

    def __init__(self, F: Matrix, targets: Vector) -> None:
        self.gaps = (F - targets).astype(float)

    def distribution(self, w: Vector) -> Vector:
        scores = -self.gaps @ w
        P = np.exp(scores - scores.max())
        return P / P.sum()

    def value(self, w: Vector) -> float:
        return float(np.logaddexp.reduce(-self.gaps @ w))

    def gradient(self, w: Vector) -> Vector:
        return -self.distribution(w) @ self.gaps

    def hessian(self, w: Vector) -> Matrix:
        P = self.distribution(w)
        centred = self.gaps - P @ self.gaps
        return centred.T * P @ centred


@dataclass(frozen=True)
class Solution:
    P: Vector
    support: Vector  # The outcomes that the constraints do not force to 0.
    active: list[int]  # The constraints that the earlier ones do not imply, on the support.
    path: list[Vector]  # Newton's multipliers for those.
    lengths: list[float]  # Of its steps.
    groups: list[Vector] | None  # Outcomes with equal features, where the constraints fix each group's total.


def independent(gaps: Matrix) -> list[int] | None:
    """The columns that earlier ones do not imply, or None if their equations contradict ΣP = 1."""
    basis, active = np.empty((len(gaps), 0)), list[int]()

    def remainder(column: Vector) -> Vector:
        for _ in range(2):  # The second pass removes the first one's rounding.
            column = column - basis @ (basis.T @ column)
        return column

    for i, column in enumerate(gaps.T):
        if (length := np.linalg.norm(rest := remainder(column))) > 1e-9:
            basis, active = np.column_stack([basis, rest / length]), [*active, i]
    return active if np.abs(remainder(np.ones(len(gaps)))).max() > 1e-9 else None


def cautious(dual: Objective, here: State, p: Vector) -> Number:
    """A full Newton step can leap to where one outcome has all the probability and the Hessian is 0."""
    assert isinstance(dual, Dual)
    if here.f < -1e-9:
        raise Halt("unbounded")  # Ψ > 0, which no feasible distribution's −H could be above.
    share = min(1.0, float(max(3, np.ptp(dual.gaps @ here.x) / 2) / np.ptp(dual.gaps @ p)))
    return share * backtracking(dual, here, share * p)


def solve(F: Matrix, targets: Vector) -> Solution | None:
    """None if no distribution meets the constraints."""
    gaps = (F - targets).astype(float)
    scale = np.abs(gaps).max(axis=0, initial=0)
    scale[scale == 0] = 1
    support, gaps = np.arange(len(F)), gaps / scale
    while (active := independent(gaps[support])) is not None:
        dual, path = Dual(gaps[support][:, active], np.zeros(len(active))), [np.zeros(len(active))]
        moves: list[iteration.Moved] = []
        if active:
            *steps, end = newton(dual, path[0], cautious, iteration.Stop(TOLERANCE, 300))
            assert isinstance(end, iteration.Ended)
            if end.measure > 1e-8:
                return None
            moves = [step for step in steps if isinstance(step, iteration.Moved)]
            path += [move.x for move in moves]
            if (fading := vanishing(dual, end.x)).any():
                support = support[~fading]
                continue
        P = np.zeros(len(F))
        P[support] = dual.distribution(path[-1])
        P, groups = by_sharing(F[:, active], targets[active], support) or (P, None)
        return Solution(
            P, support, active, [w / scale[active] for w in path], [float(move.length) for move in moves], groups
        )
    return None


def vanishing(dual: Dual, w: Vector) -> Vector:
    """At a true optimum Newton's next step is nothing. If it still shrinks some probabilities, their limit is 0."""
    P = dual.distribution(w)
    try:
        change = -dual.gaps @ newton_step(dual.hessian(w), dual.gradient(w))
    except Halt:
        return P < 1e-9
    fading = (change - P @ change < -0.1) & (P < 1e-7)
    return fading & (P[fading] > 1e-16).any()  # A far tail is sensitive too, but is no part of the remaining error.


def by_sharing(F: Matrix, targets: Vector, support: Vector) -> tuple[Vector, list[Vector]] | None:
    """Outcomes with equal features are equally likely. With as many equations as groups, that is the whole answer."""
    members: dict[tuple[Number, ...], list[int]] = {}
    for y in support.tolist():
        members.setdefault(tuple(F[y].tolist()), []).append(y)
        if len(members) > len(targets) + 1:
            return None
    A, b = like(F, [[1, *features] for features in members]).T, like(F, [1, *targets])
    totals = least_squares(A, b) if is_exact(F) else np.linalg.solve(A, b)
    P = like(F, np.zeros(len(F), dtype=int))
    for group, total in zip(members.values(), totals, strict=True):
        P[group] = total / len(group)
    return (P, [np.array(group) for group in members.values()]) if (totals > 0).all() else None


@dataclass(frozen=True)
class Standing:
    """The best distribution under the first `count` constraints."""

    count: int
    solution: Solution = field(repr=False)


@dataclass(frozen=True)
class Settled(Standing):
    P: Vector
    entropy: float


@dataclass(frozen=True)
class Added(Standing):
    constraint: Index
    target: Number
    mean: Number  # Before it is imposed.


@dataclass(frozen=True)
class Contradicted(Standing):
    constraint: Index


@dataclass(frozen=True)
class Reduced(Standing):
    excluded: Indices  # Outcomes of probability 0.
    implied: Indices  # Constraints that add nothing.


@dataclass(frozen=True)
class Lagrangian(Standing):
    pass


@dataclass(frozen=True)
class Minimised(Standing):
    pass


@dataclass(frozen=True)
class Dualised(Standing):
    pass


@dataclass(frozen=True)
class Normalised(Standing):
    start: float  # Ψ(0)


@dataclass(frozen=True)
class Climbed(Standing):
    """One step of Newton's method on Ψ."""

    k: int
    previous_w: Vector
    gradient: Vector
    covariance: Matrix
    length: float
    w: Vector
    dual: float


@dataclass(frozen=True)
class Maximised(Standing):
    w: Vector
    log_Z: float
    w0: float


@dataclass(frozen=True)
class Solved(Standing):
    P: Vector
    entropy: float
    dual: float


@dataclass(frozen=True)
class Continuous(Standing):
    """Three densities with the solution's mean and variance, and their differential entropies."""

    feature: Index
    mean: float
    variance: float
    normal: float
    laplace: float
    uniform: float


Step = (
    Settled
    | Added
    | Contradicted
    | Reduced
    | Lagrangian
    | Minimised
    | Dualised
    | Normalised
    | Climbed
    | Maximised
    | Solved
    | Continuous
)


def maximum_entropy(F: Matrix, targets: Vector) -> Iterator[Step]:
    """Impose the constraints one at a time, then derive the last distribution again through the dual."""
    best = solve(F[:, :0], targets[:0])
    assert best
    yield Settled(0, best, best.P, entropy(best.P))
    for i, target in enumerate(targets):
        yield Added(i, best, i, target, best.P @ F[:, i])
        if (narrower := solve(F[:, : i + 1], targets[: i + 1])) is None:
            yield Contradicted(i, best, i)
            return
        best = narrower
        yield Settled(i + 1, best, best.P, entropy(best.P))
    yield from through_the_dual(F, targets, best)
    if (i_x := squared_feature(F.astype(float))) is not None and len(best.support) > 1:
        yield continuous(len(targets), best, i_x, F[:, i_x].astype(float))


def through_the_dual(F: Matrix, targets: Vector, best: Solution) -> Iterator[Step]:
    n, w = len(targets), best.path[-1]
    excluded = tuple(np.setdiff1d(np.arange(len(F)), best.support).tolist())
    if excluded or len(best.active) < n:
        yield Reduced(n, best, excluded, tuple(i for i in range(n) if i not in best.active))
    F, targets = F[best.support][:, best.active], targets[best.active]
    dual = Dual(F, targets)
    if best.active:
        yield from (kind(n, best) for kind in (Lagrangian, Minimised, Dualised))
        yield Normalised(n, best, -dual.value(0 * w))
        for k, length in enumerate([] if best.groups else best.lengths, 1):
            before, after = best.path[k - 1 : k + 1]
            if np.ptp(dual.gaps @ (after - before)) > 1e-5:  # Later steps change no digit that is shown.
                gradient, covariance = -dual.gradient(before), dual.hessian(before)
                yield Climbed(n, best, k, before, gradient, covariance, length, after, -dual.value(after))
        log_Z = dual.value(w) - float(targets @ w)
        yield Maximised(n, best, w, log_Z, log_Z - 1)
    yield Solved(n, best, best.P, entropy(best.P), -dual.value(w))


def squared_feature(F: Matrix) -> int | None:
    """In a pair of constraints that fix a mean and a variance, the feature x whose square is the other."""
    for i, j in permutations(range(2)) if F.shape[1] == 2 else ():
        if len(set(F[:, i].tolist())) > 3 and np.allclose(F[:, i] ** 2, F[:, j], atol=0):
            return i
    return None


def continuous(count: int, best: Solution, feature: int, x: Vector) -> Continuous:
    P = best.P.astype(float)
    variance = float(P @ (x - P @ x) ** 2)
    normal, laplace, uniform = (math.log(c * variance) / 2 for c in (math.tau * math.e, 2 * math.e**2, 12))
    return Continuous(count, best, feature, float(P @ x), variance, normal, laplace, uniform)
