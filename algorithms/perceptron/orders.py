"""Which of the misclassified points the perceptron corrects next."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from algorithms.arithmetic import Vector

# An order picks the point for update k from those misclassified, knowing the previous pick.
Order = Callable[[int, Vector, int], int]


def first(k: int, wrong: Vector, previous: int) -> int:
    return int(wrong[0])


def cyclic(k: int, wrong: Vector, previous: int) -> int:
    return int(wrong[np.searchsorted(wrong, previous, side="right") % len(wrong)])


def at_random(seed: str) -> Order:
    generator = random.Random(seed)
    return lambda k, wrong, previous: int(wrong[generator.randrange(len(wrong))])


def dictated(points: Sequence[int]) -> Order:
    """The listed points in turn. Past the list, or where its point is not misclassified, the first mistake."""
    return lambda k, wrong, previous: points[k] if k < len(points) and points[k] in wrong else int(wrong[0])
