"""DFP, BFGS and the Broyden family (Li Hang, algorithms B.2 and B.3)."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, WentToFloats, eye, like
from algorithms.optimisation.gradient import Directed, Searched
from algorithms.optimisation.iteration import Ended, Moved, Started, Stop, iterate, moved
from algorithms.optimisation.line_search import Search
from algorithms.optimisation.objective import Objective, State, norm

DFP, BFGS = 1, 0  # As values of α.


@dataclass(frozen=True)
class Updated(State):
    delta: Vector
    y: Vector
    previous_G: Matrix
    G: Matrix  # Stands in for H⁻¹.
    previous_B: Matrix | None
    B: Matrix | None  # G⁻¹, which BFGS keeps.
    skipped: bool  # yᵀδ ≤ 0, so that an update would not be positive definite.


Step = Started | Directed | Searched | Moved | Updated | Ended


def quasi_newton(
    objective: Objective, x: Vector, search: Search, stop: Stop, alpha: Number
) -> Iterator[Step | WentToFloats]:
    """G starts as I, and becomes α G(DFP) + (1 − α) G(BFGS) after every move, the last one included."""
    G, B = eye(x, len(x)), eye(x, len(x)) if alpha == BFGS else None

    def iteration(here: State) -> Generator[Step, None, State]:
        nonlocal G, B
        G, B, share = like(here.x, G), None if B is None else like(here.x, B), like(here.x, alpha)
        p = -G @ here.g  # For BFGS, this solves Bp = −g.
        yield Directed(*here.state, p)
        length = search(objective, here, p)
        yield Searched(*here.state, p, length)
        yield (there := moved(objective, here, length, p))
        delta, y, previous_G, previous_B = there.x - here.x, there.g - here.g, G, B
        skipped = bool(y @ delta <= max(1e-14 * norm(y) * norm(delta), 1e-100) or y @ G @ y <= 0)
        if not skipped:
            G = share * rank_two(G, y, delta) + (1 - share) * bfgs_inverse(G, y, delta)
            B = None if B is None else rank_two(B, delta, y)
        yield Updated(*there.state, delta, y, previous_G, G, previous_B, B, skipped)
        return there

    return iterate(objective, x, iteration, stop)


def corrections(M: Matrix, u: Vector, v: Vector) -> tuple[Matrix, Matrix]:
    """P and Q with Pu = v and Qu = −Mu."""
    Mu = M @ u
    return np.outer(v, v) / (v @ u), -np.outer(Mu, Mu) / (u @ Mu)


def rank_two(M: Matrix, u: Vector, v: Vector) -> Matrix:
    """M corrected to send u to v. DFP is (G, y, δ), and BFGS is (B, δ, y)."""
    P, Q = corrections(M, u, v)
    return M + P + Q


def bfgs_inverse(G: Matrix, y: Vector, delta: Vector) -> Matrix:
    """The inverse of BFGS's new B, by the Sherman–Morrison formula."""
    V = eye(G, len(G)) - np.outer(delta, y) / (delta @ y)
    return V @ G @ V.T + np.outer(delta, delta) / (delta @ y)
