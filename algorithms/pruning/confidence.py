"""Upper confidence limits for an error rate, from e errors among n rows. Neither need be whole."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

import numpy as np

Bound = Callable[[float, float, float], float]  # Takes e, n and CF.
Case = Literal["no_errors", "under_one", "nearly_all", "normal"]

# The coarse table of the normal distribution's upper tail in which C4.5 interpolates.
TAILS = (0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.00)
DEVIATES = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0.0)


@lru_cache(maxsize=16)
def deviate(cf: float) -> float:
    return float(np.interp(cf, TAILS, DEVIATES))


def c45_case(e: float, n: float) -> Case:
    return "no_errors" if e < 1e-6 else "under_one" if e < 0.9999 else "nearly_all" if e + 0.5 >= n else "normal"


def without_errors(n: float, cf: float) -> float:
    """The p with (1 − p)ⁿ = CF."""
    return -math.expm1(math.log(cf) / n)


def score_limit(e: float, n: float, z: float) -> float:
    """The larger p with (np − e)² = z² np(1 − p)."""
    return (e + z * z / 2 + z * math.sqrt(e * (1 - e / n) + z * z / 4)) / (n + z * z)


def c45(e: float, n: float, cf: float) -> float:
    """What the C4.5 program computes."""
    match c45_case(e, n):
        case "no_errors":
            return without_errors(n, cf)
        case "under_one":
            return (1 - e) * without_errors(n, cf) + e * c45(1, n, cf)
        case "nearly_all":
            return (e + 0.67 * (n - e)) / n
    return score_limit(e + 0.5, n, deviate(cf))


def wilson(e: float, n: float, cf: float) -> float:
    """Witten and Frank's version: no continuity correction, and z to two places."""
    return score_limit(e, n, round(deviate(cf), 2))


@lru_cache(maxsize=4096)
def binomial(e: float, n: float, cf: float) -> float:
    """The p with P(X ≤ e) = CF: Newton's method, halving the bracket whenever a step would leave it."""
    if e == 0:
        return without_errors(n, cf)
    low, high, p = 0.0, 1.0, (e + 1) / (n + 2)
    for _ in range(100):
        excess = tail(e, n, p) - cf
        low, high = (p, high) if excess > 0 else (low, p)
        slope = chance(e, n, p) * (n - e) / (1 - p)
        step = excess / slope if slope > 1e-300 else math.inf
        if abs(step) < 1e-13 * p or high - low < 1e-13 * p:
            break
        p = p + step if low < p + step < high else (low + high) / 2
    return p


def chance(k: float, n: float, p: float) -> float:
    """P(X = k) for X ~ B(n, p), with 0 < p < 1."""
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    return math.exp(ways + k * math.log(p) + (n - k) * math.log1p(-p))


def tail(e: float, n: float, p: float) -> float:
    """P(X ≤ e), as an incomplete beta function, which also serves for fractional rows."""
    a, b = e + 1, n - e
    scale = chance(e, n, p) * p * b
    if p < (a + 1) / (a + b + 2):  # Each form converges quickly on its own side of the mean.
        return 1 - scale * beta_fraction(a, b, p) / a
    return scale * beta_fraction(b, a, 1 - p) / b


def beta_fraction(a: float, b: float, x: float) -> float:
    """The incomplete beta function's continued fraction, by Lentz's method."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value = d
    for j in range(1, 100_000):
        even = j * (b - j) * x / ((a + 2 * j - 1) * (a + 2 * j))
        odd = -(a + j) * (a + b + j) * x / ((a + 2 * j) * (a + 2 * j + 1))
        for term in (even, odd):
            c, d = (1 + term / c) or 1e-300, 1 / ((1 + term * d) or 1e-300)
            value *= c * d
        if abs(c * d - 1) < 1e-14:
            break
    return value


BOUNDS: dict[str, Bound] = {"c45": c45, "exact": binomial, "wilson": wilson}
