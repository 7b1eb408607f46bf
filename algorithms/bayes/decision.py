"""What every naive Bayes model shares: smoothed frequencies, and the way from scores to a class."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.arithmetic import Indices, Matrix, Number, Vector, exact, is_exact, largest, unwieldy


@dataclass(frozen=True)
class Verdict:
    log_joint: list[float]  # ln P(Y = c, X = x) for each class.
    joint: Vector | None  # None where it is beyond the range of floats.
    posterior: Vector | None  # None where every class scores 0.
    best: Indices  # Every class that ties for first place. Empty where every class scores 0.


def smoothed(counts: Matrix, totals: Any, outcomes: int, lam: Number) -> Matrix:
    """(count + λ) / (total + outcomes · λ), in the arithmetic of λ. Nothing out of nothing is 0."""
    below = np.asarray(totals + outcomes * lam)
    return ((exact(counts) if is_exact(lam) else counts) + lam) / np.where(below == 0, 1, below)


def ln(probabilities: Matrix) -> Matrix:
    with np.errstate(divide="ignore"):
        return np.log(probabilities.astype(float))


def shares(logs: Vector) -> Vector | None:
    """Scores over their sum, from their logarithms. Subtracting the largest first prevents underflow."""
    if logs.max() == -math.inf:
        return None
    scaled = np.exp(logs - logs.max())
    return scaled / scaled.sum()


def decide(logs: Vector, product: Vector | None = None) -> Verdict:
    """From the exact `product` if there is one short enough to carry, and otherwise from the logarithms."""
    if product is not None and not unwieldy(product):
        if not product.any():
            return Verdict(logs.tolist(), product, None, ())
        return Verdict(logs.tolist(), product, product / product.sum(), largest(product))
    in_range = np.all(np.isinf(logs) | (np.abs(logs) < 700))
    posterior = shares(logs)
    best = () if posterior is None else largest(logs)
    return Verdict(logs.tolist(), np.exp(logs) if in_range else None, posterior, best)
