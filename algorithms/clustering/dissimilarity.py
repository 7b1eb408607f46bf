"""The distances that hierarchical clustering starts from, and the farthest pair among them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arithmetic import NOISE, Matrix, Number, Root, Vector, is_exact, less, sqrt, ties
from algorithms.neighbours.distances import pairwise

BLOCK = 64  # Rows of distances that are looked at together.
Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Dissimilarity:
    values: Matrix
    squared: bool = False  # Irrational distances stay exact as their squares.

    def length(self, value: Number) -> Number:
        return sqrt(value) if self.squared else value

    def lengths(self, values: Matrix) -> Matrix:
        return np.frompyfunc(sqrt, 1, 1)(values) if self.squared else values

    @cached_property
    def summable(self) -> Matrix:
        """The distances as numbers that can be added."""
        return np.sqrt(self.values.astype(float)) if self.squared else self.values


def between_rows(X: Matrix, metric: str, p: Number = 2) -> Dissimilarity:
    """Exact where X is, and the metric allows."""
    if not is_exact(X) or metric not in ("manhattan", "euclidean", "chebyshev"):
        return Dissimilarity(pairwise(X, metric, p))
    gaps = np.abs(X[:, None] - X)
    if metric != "euclidean":
        return Dissimilarity(gaps.sum(axis=2) if metric == "manhattan" else gaps.max(axis=2))
    squares = Dissimilarity((gaps * gaps).sum(axis=2), squared=True)
    roots = squares.lengths(squares.values)
    return squares if any(isinstance(root, Root) for root in roots.flat) else Dissimilarity(roots)


def noise(values: Matrix, scale: Number) -> Number:
    """How far apart rounding may put two equal values of that size. One comparison with it finds every tie."""
    return 0 if is_exact(values) else NOISE * scale


def farthest_pairs(reach: Vector, rows: Callable[[Vector], Matrix]) -> tuple[Number, list[Pair]]:
    """The largest distance among two or more samples, and the pairs that have it, lowest first.

    `rows` gives some samples' distances to all. `reach` bounds each sample's largest distance from above, so
    that most rows are never needed, and is tightened in place. Of coinciding samples only one pair is listed.
    """
    candidates = np.arange(len(reach))
    if len(reach) == 2:
        return rows(candidates)[0, 1], [(0, 1)]
    if len(reach) > BLOCK:
        order, best = np.argsort(-reach, kind="stable"), 0.0
        for start in range(0, len(order), BLOCK):
            block = order[start : start + BLOCK]
            if reach[block[0]] == 0 or less(reach[block[0]], best):
                break
            reach[block] = rows(block).max(axis=1)
            best = max(best, reach[block].max())
        candidates = np.flatnonzero(ties(reach, best))[: BLOCK if best else 1]
    D = rows(candidates)
    largest = D.max()
    if largest == 0:
        return largest, [(0, 1)]
    first, second = (largest - noise(D, largest) <= D).nonzero()
    ends = zip(candidates[first[:1000]].tolist(), second[:1000].tolist(), strict=True)
    return largest, sorted({(min(pair), max(pair)) for pair in ends})
