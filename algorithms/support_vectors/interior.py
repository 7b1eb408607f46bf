"""A direct finish for SMO in floats. Pairs zigzag for millions of rounds when columns differ in scale; this does not.

It is Mehrotra's interior-point method on the primal problem in feature space, so its cost grows with the
dimension of that space, and only linearly with the rows.
"""

from collections.abc import Callable

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.support_vectors.dual import Dual, State
from algorithms.support_vectors.kernels import Polynomial

MOST_MONOMIALS, MOST_DIMENSIONS = 700, 300  # Of an explicit map, and of one that is built from the Gram matrix.
MOST_ITERATIONS = 200
GAP = 1e-12


def solved_directly(dual: Dual) -> State | None:
    """None where the feature space is too large, or its numbers are."""
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            return in_feature_space(dual)
    except (FloatingPointError, np.linalg.LinAlgError):
        return None


def in_feature_space(dual: Dual) -> State | None:
    kernel, y, C = dual.kernel, dual.y, dual.C
    explicit = isinstance(kernel, Polynomial) and kernel.dimension(dual.X.shape[1]) <= MOST_MONOMIALS
    Phi = kernel.mapped(dual.X) if explicit and isinstance(kernel, Polynomial) else cholesky_features(dual)
    if Phi is None:
        return None
    mean = Phi.mean(axis=0)
    A = y[:, None] * np.column_stack([Phi - mean, np.ones(len(y))])
    z, (alpha, mu, surplus, slack) = central_path(A, C)
    # Of each complementary pair, the smaller is on its way to 0.
    alpha = np.where(alpha < surplus * alpha.max(), 0, np.where(mu < slack * C, C, alpha))
    if (free := dual.free(alpha)).any():
        alpha[free] = np.clip(alpha - y * (alpha @ y) / free.sum(), 0, C)[free]
    if explicit:
        return dual.with_middle_b(dual.state(alpha, z[-1] - z[:-1] @ mean, y * (A @ z - 1), z[:-1]))
    # These features only approximate the kernel, so the errors come from the kernel itself.
    return dual.with_middle_b(dual.afresh(alpha, 0.0))


def cholesky_features(dual: Dual) -> Matrix | None:
    """Columns Φ with ΦΦ′ equal to the Gram matrix, to rounding."""
    Phi, rest = np.zeros((MOST_DIMENSIONS, len(dual.y))), dual.diagonal.copy()
    for k in range(MOST_DIMENSIONS):
        i = int(np.argmax(rest))
        if rest[i] <= GAP * dual.diagonal.max():
            return Phi[:k].T
        Phi[k] = (dual.row(i) - Phi[:k, i] @ Phi[:k]) / np.sqrt(rest[i])
        rest -= Phi[k] ** 2
    return None


def central_path(A: Matrix, C: float) -> tuple[Vector, Matrix]:
    """Minimise ‖w‖²/2 + CΣξ with Az + ξ − s = 1 and s, ξ ≥ 0, where z = (w, b). Gives z and the rows α, μ, s, ξ."""
    n, size = A.shape
    z, positive = np.zeros(size), np.ones((4, n)) * [[C / 2], [C / 2], [1], [2]]
    penalised = np.append(np.ones(size - 1), 0)
    for _ in range(MOST_ITERATIONS):
        products = positive[:2] * positive[2:]
        if products.sum() <= GAP * positive[0].sum():
            break
        newton_step = linearised(A, penalised, z, positive)
        _, guess = newton_step(-products)
        ahead = positive + min(1, room(positive, guess)) * guess
        aim = products.mean() * ((ahead[:2] * ahead[2:]).mean() / products.mean()) ** 3
        dz, move = newton_step(aim - products - guess[:2] * guess[2:])
        length = min(1, 0.99 * room(positive, move))
        z, positive = z + length * dz, positive + length * move
    return z, positive


def linearised(A: Matrix, penalised: Vector, z: Vector, positive: Matrix) -> Callable[[Matrix], tuple[Vector, Matrix]]:
    """Solves the linearised KKT conditions for any wanted change in the products αs and μξ."""
    alpha, mu, surplus, slack = positive
    D = 1 / (surplus / alpha + slack / mu)
    weighted = A * np.sqrt(D)[:, None]
    normal = np.diag(penalised) + weighted.T @ weighted  # numpy sees the symmetry, and does half the work.
    unit = 1 / np.sqrt(np.diag(normal))
    scaled, shortfall = normal * unit * unit[:, None] + 1e-15 * np.eye(len(z)), 1 - A @ z - slack + surplus

    def newton_step(wanted: Matrix) -> tuple[Vector, Matrix]:
        r = shortfall + wanted[0] / alpha - wanted[1] / mu
        dz = unit * np.linalg.solve(scaled, unit * (A.T @ (alpha + D * r) - penalised * z))
        change = D * (r - A @ dz)
        rest = (wanted[0] - surplus * change) / alpha, (wanted[1] + slack * change) / mu
        return dz, np.array([change, -change, *rest])

    return newton_step


def room(values: Matrix, move: Matrix) -> float:
    return 1 / max(float((-move / values).max()), 1e-300)
