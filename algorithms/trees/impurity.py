"""How mixed a set of rows is. Each measure works along the last axis, on many sets at once."""

import numpy as np

from algorithms.arithmetic import Matrix, Vector

TINY = 1e-300  # Stands in for 0 in a denominator or a logarithm.


def added(values: Vector | Matrix) -> Vector:
    """`sum` is slow along a short axis, and most have two classes or two branches."""
    return values[..., 0] + values[..., 1] if values.shape[-1] == 2 else np.einsum("...k->...", values)


def shares(counts: Vector | Matrix) -> Vector:
    """All zero for an empty set."""
    sizes = np.asarray(added(counts))[..., None]
    return counts / (sizes + (sizes == 0))


def entropy(counts: Vector | Matrix) -> Vector:
    """In bits, with 0 log 0 = 0."""
    counts = np.asarray(counts, dtype=float)
    p = counts / np.maximum(added(counts), TINY)[..., None]
    return 0.0 - added(p * np.log2(np.maximum(p, TINY)))


def gini(counts: Vector | Matrix) -> Vector:
    p = shares(counts)
    return added(p * (1 - p))


def squared_error(moments: Vector | Matrix) -> Vector:
    """Σ(y − mean)², from the count, the sum and the sum of squares."""
    n, total, squares = moments[..., 0], moments[..., 1], moments[..., 2]
    return squares - total * total / n


def weighted_mean(impurities: Matrix, partitions: Matrix) -> Vector:
    """The mean impurity of a partition's groups, from class counts by group: H(D|A), or Gini(D, A)."""
    sizes = added(partitions)
    return added(sizes * impurities) / added(sizes)


def conditional_entropy(partitions: Matrix) -> Vector:
    return weighted_mean(entropy(partitions), partitions)
