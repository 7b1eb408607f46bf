"""How mixed a set of rows is. Each measure works along the last axis, on many sets at once."""

from collections.abc import Callable

import numpy as np

from algorithms.arithmetic import Matrix, Vector


def shares(counts: Vector | Matrix) -> Vector:
    """All zero for an empty set."""
    sizes = counts.sum(axis=-1, keepdims=True)
    return counts / (sizes + (sizes == 0))


def entropy(counts: Vector | Matrix) -> Vector:
    """In bits, with 0 log 0 = 0."""
    p = shares(counts.astype(float))
    return 0.0 - (p * np.log2(p + (p == 0))).sum(axis=-1)


def gini(counts: Vector | Matrix) -> Vector:
    p = shares(counts)
    return (p * (1 - p)).sum(axis=-1)


def squared_error(moments: Vector | Matrix) -> Vector:
    """Σ(y − mean)², from the count, the sum and the sum of squares."""
    n, total, squares = (moments[..., power] for power in range(3))
    return squares - total * total / n


def weighted(impurity: Callable[[Matrix], Vector], partitions: Matrix) -> Vector:
    """The mean impurity of a partition's groups, from class counts by group: H(D|A), or Gini(D, A)."""
    sizes = partitions.sum(axis=-1)
    return (sizes * impurity(partitions)).sum(axis=-1) / sizes.sum(axis=-1)


def conditional_entropy(partitions: Matrix) -> Vector:
    return weighted(entropy, partitions)
