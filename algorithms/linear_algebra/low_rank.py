"""A matrix as a sum of rank-one layers, and the best matrix of rank k (Li Hang, section 15.3)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

import numpy as np

from algorithms.arithmetic import Matrix, Number, Root, is_exact, less, like
from algorithms.linear_algebra.spectrum import equal_to
from algorithms.linear_algebra.svd import Factors, factorise, layers

EACH_LAYER = 12  # Up to this rank, every layer is a step.
MILESTONES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500)


@dataclass(frozen=True)
class Started:
    squared_norm: Number


@dataclass(frozen=True)
class Decomposed:
    singular_values: Sequence[Number | Root]
    rank: int
    squared_errors: Sequence[Number]  # Of the first 0, 1, … layers.
    factors: Factors = field(repr=False)


@dataclass(frozen=True)
class Added:
    """The layers after the first `before`, up to the kth. A large matrix's sums are not kept."""

    before: int
    k: int
    squared_error: Number
    relative_error: float
    stored: int
    layer: Matrix | None
    A_k: Matrix | None


@dataclass(frozen=True)
class Kept:
    k: int
    squared_error: Number
    relative_error: float
    stored: int
    original: int
    paying: int  # The most layers that take fewer numbers than A.
    tied: bool  # Whether the next layer is as strong as the last one kept.


Step = Started | Decomposed | Added | Kept


def low_rank(A: Matrix, k: int | None, tolerance: Fraction) -> Iterator[Step]:
    """Without k, the fewest layers are kept whose error is at most `tolerance` times ‖A‖."""
    yield Started(np.sum(A * A))
    factors, cost = factorise(A, thin=True), sum(A.shape) + 1
    rank, paying = factors.rank, (A.size - 1) // cost
    # Summed from the small end: subtracting from ‖A‖² would leave only rounding error.
    errors = like(factors.v[0].direction, [0, *factors.eigenvalues[:rank][::-1]]).cumsum()[::-1]
    yield Decomposed(factors.sigma, rank, errors.tolist(), factors)
    allowed = like(errors, tolerance**2) * errors[0]
    k = min(k, rank) if k else next(j for j in range(1, rank + 1) if not less(allowed, errors[j]))
    for before, j in pairwise([0, *stops(rank, k, paying)]):
        layer, total = (layers(factors, start, j) if is_exact(A) else None for start in (before, 0))
        yield Added(before, j, errors[j], math.sqrt(errors[j] / errors[0]), j * cost, layer, total)
    tied = k < rank and k in equal_to(factors.eigenvalues, k - 1)
    yield Kept(k, errors[k], math.sqrt(errors[k] / errors[0]), k * cost, A.size, paying, tied)


def stops(rank: int, k: int, paying: int) -> list[int]:
    """Where the sum is looked at: ever more rarely, and beyond k only while it still saves room."""
    if rank <= EACH_LAYER:
        return list(range(1, rank + 1))
    last = max(k, min(rank, paying))
    return sorted({*(j for j in MILESTONES if j < last), k, last})
