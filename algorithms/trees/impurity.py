"""How mixed the classes are."""

import numpy as np

from algorithms.arithmetic import Matrix, Vector


def entropy(counts: Vector | Matrix) -> Vector:
    """In bits, along the last axis, with 0 log 0 = 0."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1) + 0.0


def conditional_entropy(partitions: Matrix) -> Vector:
    """H(D|A) from class counts by branch; the axes before those two list several partitions."""
    sizes = partitions.sum(axis=-1)
    return (sizes * entropy(partitions)).sum(axis=-1) / sizes.sum(axis=-1)
