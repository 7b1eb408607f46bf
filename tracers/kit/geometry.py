"""Shapes in the plane of a plot, as arrays of (x, y) rows in floats."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Vector

NOTHING = np.empty((0, 2))


@dataclass(frozen=True)
class Box:
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, xy: ArrayLike, margin: float = 0.12) -> "Box":
        """Its edges fall on round numbers, so that moving a point seldom moves the axes."""
        points, edges = np.asarray(xy, dtype=float), list[float]()
        spans = np.ptp(points, axis=0)
        for low, high, span in zip(points.min(axis=0), points.max(axis=0), spans, strict=True):
            span = max(span or spans.max() or 2, 1e-9 * abs(high))
            unit = 10 ** math.floor(math.log10(span)) / 10
            edges += [math.floor((low - margin * span) / unit) * unit, math.ceil((high + margin * span) / unit) * unit]
        return cls(*edges)

    @property
    def centre(self) -> Vector:
        return np.array([self.left + self.right, self.bottom + self.top]) / 2

    @property
    def size(self) -> Vector:
        return np.array([self.right - self.left, self.top - self.bottom])

    def grown(self, times: float) -> "Box":
        (left, bottom), (right, top) = self.centre - times * self.size / 2, self.centre + times * self.size / 2
        return Box(left, right, bottom, top)

    def corners(self) -> Matrix:
        return np.array(
            [[self.left, self.bottom], [self.right, self.bottom], [self.right, self.top], [self.left, self.top]]
        )


def apart(pieces: Iterable[ArrayLike]) -> Matrix:
    """Several paths as one, with the pen lifted between them."""
    parts = [part for piece in pieces for part in (np.asarray(piece, dtype=float), np.full((1, 2), np.nan))]
    return np.vstack(parts[:-1]) if parts else NOTHING


def half_plane(box: Box, w: Vector, b: float) -> Matrix:
    """Where w·x + b > 0, as four corners far outside the box. The first two lie on the line."""
    normal = w * box.size
    length = math.hypot(*normal)
    if length == 0:
        return NOTHING
    normal, offset = normal / length, np.clip((w @ box.centre + b) / length, -6, 6)
    foot, along = -offset * normal, 12 * np.array([-normal[1], normal[0]])
    corners = np.array([foot - along, foot + along, foot + along + 18 * normal, foot - along + 18 * normal])
    return box.centre + corners * box.size


def circle(centre: ArrayLike, radius: float) -> Matrix:
    angles = np.linspace(0, math.tau, 49)
    return np.asarray(centre, dtype=float) + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def arrow(tail: ArrayLike, tip: ArrayLike, box: Box) -> Matrix:
    start, end = np.asarray(tail, dtype=float), np.asarray(tip, dtype=float)
    unit = box.size if max(box.size) > 4 * min(box.size) else np.full(2, max(box.size))
    shaft = (end - start) / unit
    back = -shaft * min(0.03 / (math.hypot(*shaft) or 1), 0.5)
    side = np.array([-back[1], back[0]]) / 2
    return np.array([start, end, end + (back + side) * unit, end, end + (back - side) * unit])


def nearest_region(box: Box, sites: Matrix, index: int) -> Matrix:
    """The part of the box nearer to one site than to any other; a tie goes to the earlier site."""
    polygon, here = box.corners(), sites[index]
    for other, site in enumerate(sites):
        if other < index and (site == here).all():
            return NOTHING
        side = (polygon - (site + here) / 2) @ (site - here)
        corners = []
        for j in range(len(polygon)):
            if side[j - 1] * side[j] < 0:
                corners.append(polygon[j - 1] + (polygon[j] - polygon[j - 1]) * side[j - 1] / (side[j - 1] - side[j]))
            if side[j] <= 0:
                corners.append(polygon[j])
        polygon = np.array(corners).reshape(-1, 2)
    return polygon


def level_curves(box: Box, height: Callable[[Matrix], Vector], levels: Iterable[float]) -> list[Matrix]:
    from contourpy import contour_generator

    x, y = np.meshgrid(np.linspace(box.left, box.right, 40), np.linspace(box.bottom, box.top, 40))
    z = height(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    curves = contour_generator(x, y, z, line_type="Separate")
    return [apart(np.asarray(piece) for piece in curves.lines(level)) for level in levels]
