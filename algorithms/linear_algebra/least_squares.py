"""Linear least squares: by the normal equations in fractions, and by the SVD in floats."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Index, Matrix, Number, Vector, denoised, is_exact, like, zeros
from algorithms.linear_algebra.elimination import RowOperation, eliminate, null_space, reduced
from algorithms.linear_algebra.pseudo_inverse import in_fractions
from algorithms.linear_algebra.spectrum import Unit, signed
from algorithms.optimisation.gradient import gradient_descent
from algorithms.optimisation.iteration import Moved, Stop
from algorithms.optimisation.line_search import fixed
from algorithms.optimisation.objective import Objective

ONE_BY_ONE = 6  # More residuals than this are not worked singly.
ELIMINATED = 4  # More unknowns than this get no row operations.
DIGITS, ENOUGH_DIGITS = 15, 9
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Designed:
    pass


@dataclass(frozen=True)
class Multiplied:
    XtX: Matrix


@dataclass(frozen=True)
class Equated:
    Xty: Vector


@dataclass(frozen=True)
class Rounded:
    """What solving the normal equations in floats would have given."""

    condition: float  # Of X, with its columns at length 1. That of XᵀX is its square.
    naive: Vector | None  # None where XᵀX rounds to a singular matrix.
    digits: int  # That it gets right.


@dataclass(frozen=True)
class Solved:
    theta: Vector
    rank: int
    z: Vector | None  # A change of θ that changes no prediction.
    particular: Vector | None  # Where elimination leaves unknowns free, the solution that sets them to 0.


@dataclass(frozen=True)
class Predicted:
    i: Index
    fitted: Number
    residual: Number
    for_all: bool


@dataclass(frozen=True)
class Summed:
    fitted: Vector
    residuals: Vector
    sse: Number
    sst: Number  # About the mean, or about 0 without an intercept.
    r_squared: Number | None


@dataclass(frozen=True)
class Likely:
    noise_variance: Number
    log_likelihood: float | None  # None where a perfect fit leaves it unbounded.


@dataclass(frozen=True)
class Descended:
    k: int
    before: Vector
    gradient: Vector
    theta: Vector
    J: Number


@dataclass(frozen=True)
class Compared:
    eta: Number
    limit: float  # Longer steps diverge.
    converges: bool


Step = Designed | Multiplied | Equated | RowOperation | Rounded | Solved | Predicted | Summed | Likely
Descent = Descended | Compared


def design(inputs: Matrix, intercept: bool) -> Matrix:
    return np.column_stack([like(inputs, [1] * len(inputs)), inputs]) if intercept else inputs


def least_squares(X: Matrix, y: Vector, intercept: bool) -> Iterator[Step]:
    """X is the design matrix. Where many θ fit equally well, the shortest is taken."""
    (m, p), G, moments = X.shape, X.T @ X, X.T @ y
    yield Designed()
    yield Multiplied(G)
    yield Equated(moments)
    if is_exact(X):
        yield from eliminate(np.column_stack([G, moments]), p) if p <= ELIMINATED else ()
        theta = in_fractions(G) @ moments
        free, residuals = [Unit.along(signed(z)).direction for z in null_space(G)], y - X @ theta
    else:
        theta, free, residuals = stably(X, y, intercept)
    if not free:
        rounded = in_floats(X.astype(float), y.astype(float), theta.astype(float))
        yield from [rounded] * (not is_exact(X) or rounded.digits < ENOUGH_DIGITS)
    yield Solved(
        theta, p - len(free), free[0] if free else None, particular(G, moments) if free and is_exact(X) else None
    )
    fitted, many = y - residuals, m > ONE_BY_ONE
    yield from (Predicted(i, fitted[i], residuals[i], many) for i in range(1 if many else m))
    spread = centred(y) if intercept else y
    sse, sst = residuals @ residuals, spread @ spread
    yield Summed(fitted, residuals, sse, sst, 1 - sse / sst if sst else None)
    yield Likely(sse / m, -m / 2 * (math.log(math.tau * sse / m) + 1) if float(sse) else None)


def particular(G: Matrix, moments: Vector) -> Vector:
    (R, pivots), theta = reduced(np.column_stack([G, moments])), zeros(G, len(G))
    theta[pivots] = R[: len(pivots), -1]
    return theta


def centred(values: Matrix) -> Matrix:
    """Subtracting the first row first makes a constant column exactly 0."""
    shifted = values - values[0]
    return shifted - shifted.mean(axis=0)


def stably(X: Matrix, y: Vector, intercept: bool) -> tuple[Vector, list[Vector], Vector]:
    """θ, the directions in which it is free, and the residuals, from the SVD of the centred and scaled columns."""
    inputs = X[:, 1:] if intercept else X
    Z, target = (centred(inputs), centred(y)) if intercept else (X, y)
    lengths = np.linalg.norm(Z, axis=0)
    units = np.where(lengths > 0, lengths, 1)
    U, sigma, Vt = np.linalg.svd(Z / units, full_matrices=len(Z) < Z.shape[1])
    # Centring removes a column's size, but not the rounding error that came with that size.
    noise = EPSILON * (max(Z.shape) * sigma[0] + 2 * np.sum((lengths > 0) * np.linalg.norm(inputs, axis=0) / units))
    rank = int(np.sum(sigma > min(noise, 1e-3)))
    along = U[:, :rank].T @ target
    theta, free = (
        denoised(along / sigma[:rank] @ Vt[:rank], np.linalg.norm(target) / 100) / units,
        denoised(Vt[rank:], 1e3) / units,
    )
    if intercept:
        means = inputs.mean(axis=0)
        offset = denoised(y.mean() - theta @ means, (np.abs(theta) @ np.abs(means)) / 100)
        theta, free = (
            np.append(offset, theta),
            np.column_stack([denoised(-free @ means, np.abs(free) @ np.abs(means)), free]),
        )
    if len(free):
        basis = np.linalg.qr(free.T)[0]
        theta = theta - basis @ (basis.T @ theta)
    residuals = denoised(target - U[:, :rank] @ along, np.abs(y).max() / 200 + np.linalg.norm(target) / 100)
    return theta, [signed(z / np.abs(z).max()) for z in free], residuals


def in_floats(X: Matrix, y: Vector, theta: Vector) -> Rounded:
    lengths = np.linalg.norm(X, axis=0)
    condition = float(np.linalg.cond(X / lengths))
    try:
        naive = np.linalg.solve(X.T @ X, X.T @ y)
    except np.linalg.LinAlgError:
        return Rounded(condition, None, 0)
    error = np.abs((naive - theta) * lengths).max() / (max(np.abs(theta * lengths).max(), np.linalg.norm(y)) or 1)
    return Rounded(condition, naive, int(np.clip(-math.log10(max(error, 1e-300)), 0, DIGITS)))


@dataclass(frozen=True)
class SquaredError(Objective):
    X: Matrix
    y: Vector

    def value(self, x: Vector) -> Number:
        errors = like(x, self.X) @ x - like(x, self.y)
        return errors @ errors / 2

    def gradient(self, x: Vector) -> Vector:
        X = like(x, self.X)
        return X.T @ (X @ x - like(x, self.y))

    def hessian(self, x: Vector) -> Matrix:
        return like(x, self.X.T @ self.X)


def descend(X: Matrix, y: Vector, eta: Number | None, rounds: int) -> Iterator[Descent]:
    """From θ = 0. The default step is safe, since the trace of XᵀX is at least its largest eigenvalue."""
    eta = like(X, eta or 1 / (np.sum(X * X) or like(X, 1)))
    for step in gradient_descent(SquaredError(X, y), 0 * X[0], fixed(eta), Stop(0, rounds)):
        if isinstance(step, Moved):
            yield Descended(step.k, step.previous.x, step.previous.g, step.x, step.f)
    top = float(np.linalg.norm(X.astype(float), 2)) ** 2
    yield Compared(eta, 2 / top if top else math.inf, bool(eta * top < 2))
