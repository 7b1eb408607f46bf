"""The linear SVM with slack (Li Hang, algorithm 7.3), and the same points under other penalties."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, like
from algorithms.support_vectors.dual import Dual
from algorithms.support_vectors.kernels import linear
from algorithms.support_vectors.lagrange import Offset, Shared, Solution, Weighted, balance, primal, to_dual
from algorithms.support_vectors.optimum import Watch, optimum

MOST_SLACKS = 4  # That get a step each.


@dataclass(frozen=True)
class Sorted:
    zero: Indices
    free: Indices
    full: Indices


@dataclass(frozen=True)
class Bracketed:
    """No point is pinned to its margin, so KKT only confines b to an interval."""

    limiting: Indices
    interval: tuple[Number, Number]
    b: Number


@dataclass(frozen=True)
class Slackened:
    i: Index
    margin: Number
    slack: Number


@dataclass(frozen=True)
class Classified:
    """The kinds of point, by α and ξ."""

    outside: Indices
    on_margin: Indices
    inside: Indices
    on_line: Indices
    wrong: Indices


@dataclass(frozen=True)
class Fit:
    C: Number
    w: Vector
    b: Number
    width: Number | None
    total_slack: Number
    objective: Number  # ‖w‖²/2 + CΣξ
    support_vectors: int
    mistakes: int
    solution: Solution = field(repr=False)


@dataclass(frozen=True)
class Priced(Fit):
    pass


@dataclass(frozen=True)
class Varied(Fit):
    pass


@dataclass(frozen=True)
class Concluded(Fit):
    pass


Step = Shared | Sorted | Bracketed | Slackened | Classified | Priced | Varied | Concluded


def soft_margin(X: Matrix, y: Vector, C: Number, others: Iterable[Number], watch: Watch = iter) -> Iterator[Step]:
    yield from primal(X, y)
    yield from to_dual(X, y)
    dual, state = Dual.of(X, y, C, linear), optimum(X, y, C, linear, watch)
    solution, free = Solution.of(X, y, state), dual.free(state.alpha)
    alpha, margins, slack = solution.alpha, solution.margins, solution.slack
    yield Sorted(where(alpha == 0), where(free), where(alpha == dual.C))
    yield from balance(X, y, alpha, free)
    yield Weighted(solution.w)
    yield Offset(where(free)[0], state.b) if free.any() else Bracketed(*dual.limits_of_b(state), state.b)
    short = where(slack > 0) or solution.support[:1]
    yield from (Slackened(i, margins[i], slack[i]) for i in short[:MOST_SLACKS])
    inside = (margins > 0) & (margins < 1)
    yield Classified(*map(where, (margins > 1, margins == 1, inside, margins == 0, margins < 0)))
    yield fit(Priced, dual.C, solution)
    for other in others:
        yield fit(Varied, like(X, other), Solution.of(X, y, optimum(X, y, other, linear, watch)))
    yield fit(Concluded, dual.C, solution)


def where(chosen: Vector) -> tuple[int, ...]:
    return tuple(np.flatnonzero(chosen).tolist())


def fit(kind: type[Priced | Varied | Concluded], C: Number, solution: Solution) -> Priced | Varied | Concluded:
    w, slack, mistakes = solution.w, solution.slack.sum(), int((solution.margins <= 0).sum())
    return kind(
        C, w, solution.b, solution.width, slack, w @ w / 2 + C * slack, len(solution.support), mistakes, solution
    )
