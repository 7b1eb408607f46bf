"""The L_p distance between two points, term by term (Li Hang, section 3.2.2)."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from algorithms.arithmetic import Number, Vector, is_exact, sqrt
from algorithms.neighbours.distances import minkowski


@dataclass(frozen=True)
class Length:
    gaps: Vector  # |aₗ − bₗ|
    total: Number | None  # Of the gaps' p-th powers. None for an infinite p, and where no float could hold it.
    distance: Number


def length(a: Vector, b: Vector, p: Number) -> Length:
    gaps = np.abs(a - b)
    if p == math.inf:
        return Length(gaps, None, gaps.max())
    distance = float(minkowski(gaps[None], np.zeros((1, len(gaps))), p)[0, 0])
    if distance and abs(math.log10(distance)) * p > 250:
        return Length(gaps, None, distance)
    if not is_exact(gaps) or p != int(p):
        return Length(gaps, (gaps.astype(float) ** float(p)).sum(), distance)
    total = (gaps ** int(p)).sum()
    root = total if p == 1 else sqrt(total) if p == 2 else None
    return Length(gaps, total, root if isinstance(root, Fraction) else distance)
