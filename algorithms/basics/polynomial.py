"""Least-squares polynomials, with or without the penalty λ‖w‖².

The normal equations in powers of x lose all their digits at a high degree, or when x is a year. So they are solved in
polynomials that are orthogonal on the data, and only the answer is turned into powers of x.
"""

import math
from decimal import Decimal, localcontext
from functools import cached_property

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, denoised, is_exact, like, zeros
from algorithms.linear_algebra.elimination import reduced


def places(x: Vector) -> Vector:
    """A number for each different value of x. Values that floats could hardly tell apart share one."""
    values = x.astype(float)
    return np.unique(np.round((values - values.min()) / (np.ptp(values) or 1), 9), return_inverse=True)[1]


class Basis:
    """Orthogonal polynomials up to `degree`, which must be less than the number of different x."""

    def __init__(self, x: Vector, degree: int) -> None:
        self.x, self.degree = x, degree
        self.middle, self.half = (x.max() + x.min()) / 2, (x.max() - x.min()) / 2 or like(x, 1)
        t = (x - self.middle) / self.half
        # Row k + 1 of Q is t times row k, less H[k] of the earlier rows.
        self.Q, self.H = zeros(x, degree + 1, len(x)) + 1, zeros(x, degree, degree)
        self.norms = zeros(x, degree + 1) + len(x)
        for k in range(degree):
            q, earlier = t * self.Q[k], self.Q[: k + 1]
            for _ in range(1 if is_exact(x) else 2):  # The second pass removes the first one's rounding.
                shares = earlier @ q / self.norms[: k + 1]
                q, self.H[k, : k + 1] = q - shares @ earlier, self.H[k, : k + 1] + shares
            self.Q[k + 1], self.norms[k + 1] = q, q @ q

    def at(self, x: Vector) -> Matrix:
        """Each polynomial's values, in the arithmetic of x."""
        t, H, Q = (
            (x - like(x, self.middle)) / like(x, self.half),
            like(x, self.H),
            zeros(x, self.degree + 1, len(x)) + 1,
        )
        for k in range(self.degree):
            Q[k + 1] = t * Q[k] - H[k, : k + 1] @ Q[: k + 1]
        return Q

    @property
    def digits(self) -> int:
        """Enough to survive the cancellation between large coefficients."""
        return 80 + math.ceil(2 * self.degree * math.log10(2 + (1 + abs(self.middle)) / self.half))

    def long(self, values: Number) -> Number:
        """Floats as decimals of any length. Fractions are long enough already."""
        return values if is_exact(self.x) else np.frompyfunc(Decimal, 1, 1)(values)

    @cached_property
    def powers(self) -> Matrix:
        """Row k holds polynomial k's coefficients of 1, x, x², …"""
        with localcontext(prec=self.digits):
            C, H = self.long(like(self.x, np.eye(self.degree + 1, dtype=int))), self.long(self.H)
            middle, half = self.long(self.middle), self.long(self.half)
            for k in range(self.degree):
                C[k + 1] = (np.roll(C[k], 1) - middle * C[k]) / half - H[k, : k + 1] @ C[: k + 1]
        return C


class Polynomial:
    """The one of its degree that minimises Σ(f(xᵢ) − yᵢ)² + λ‖w‖²."""

    def __init__(self, basis: Basis, y: Vector, degree: int, penalty: Number = 0) -> None:
        self.basis, self.y, self.degree, self.penalty = basis, y, degree, penalty
        self.Q, norms = basis.Q[: degree + 1], basis.norms[: degree + 1]
        self.sums = denoised(self.Q @ y, np.abs(self.Q) @ np.abs(y) / 100)
        self.inverse = np.diag(1 / norms)
        if penalty:
            with localcontext(prec=basis.digits):
                C, identity = basis.powers[: degree + 1], basis.long(like(y, np.eye(degree + 1, dtype=int)))
                A = identity * basis.long(norms) + basis.long(like(y, penalty)) * (C @ C.T)
                self.long_inverse = reduced(np.hstack([A, identity]))[0][:, degree + 1 :]
            self.inverse = like(y, self.long_inverse)
        self.weights = self.inverse @ self.sums

    def __call__(self, x: Vector) -> Vector:
        return like(x, self.weights) @ self.basis.at(x)[: self.degree + 1]

    @cached_property
    def w(self) -> Vector:
        """The coefficients of 1, x, x², …"""
        basis, size = self.basis, self.degree + 1
        with localcontext(prec=basis.digits):
            weights = self.long_inverse @ basis.long(self.sums) if self.penalty else basis.long(self.weights)
            terms = weights[:, None] * basis.powers[:size, :size]
            w, scale = like(self.y, terms.sum(axis=0)), like(self.y, np.abs(terms).sum(axis=0))
        if not is_exact(w) and not np.isfinite(scale).all():
            raise OverflowError
        return w if self.penalty else denoised(w, scale / 100)

    def left_out(self) -> Vector | None:
        """Each row's prediction by the fit to all the others. None where the others do not settle a fit."""
        x, y = self.basis.x, self.y
        slack = 1 - ((self.inverse @ self.Q) * self.Q).sum(axis=0)  # 1 − hᵢᵢ
        shaky = slack <= (0 if is_exact(y) else 1e-5)
        predicted = y - (y - self.weights @ self.Q) / np.where(shaky, 1, slack)
        for i in np.flatnonzero(shaky):
            rest = np.arange(len(y)) != i
            if places(x[rest]).max() >= self.degree:
                predicted[i] = Polynomial(Basis(x[rest], self.degree), y[rest], self.degree, self.penalty)(x[[i]])[0]
            elif self.penalty and slack[i] > 1e-10:
                predicted[i] = y[i] - (y[i] - self.weights @ self.Q[:, i]) / slack[i]
            else:
                return None
        return predicted


def residuals(predicted: Matrix, y: Vector) -> Matrix:
    """An exact fit leaves zeros, so that rounding never prefers one exact fit to another."""
    return denoised(predicted - y, np.abs(y).max())
