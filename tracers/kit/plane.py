"""A table of points as a plot, for every lesson that has one."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Vector
from inputs.kinds.points import LabelledPoints, Points
from inputs.kinds.targets import ClassifiedPoints
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import Box, half_plane
from tracers.kit.marks import Area, Dots, Mark, Role, Stroke
from tracers.kit.phrases import Say, Symbol, Value

MOST_DOTS = 3000


class Plane:
    """Shows two of the features. Hyperplanes are cut where the other features equal their means."""

    def __init__(self, data: Points, also: ArrayLike = ()) -> None:
        self.data = data
        self.dimension = data.X.shape[1]
        self.mean = data.X.mean(axis=0).astype(float)
        self.xy = self.project(data.X)
        self.box = Box.around(np.vstack([self.xy, self.project(also)]))
        self.equal = bool(max(self.box.size) < 8 * min(self.box.size))
        self.dot_size = 11 if data.hand_sized else 7 if len(data.X) <= 400 else 4

    def project(self, points: ArrayLike) -> Matrix:
        xy = np.asarray(points, dtype=float).reshape(-1, self.dimension)[:, self.data.axes]
        return np.pad(xy, ((0, 0), (0, 1))) if self.dimension == 1 else xy

    def lift(self, xy: Matrix) -> Matrix:
        points = np.tile(self.mean, (len(xy), 1))
        points[:, self.data.axes] = xy[:, : len(self.data.axes)]
        return points

    def name(self, row: int) -> Symbol:
        return Symbol("x", self.data.roles.row_names[row])

    def names(self, rows: Sequence[int]) -> list[Value]:
        return [*map(self.name, rows[:10]), *(["…"] if len(rows) > 10 else [])]

    def dots(self, id: str, rows: Vector, role: Role, name: Value = None) -> Dots:
        rows = rows[:: -(-len(self.xy) // MOST_DOTS)]
        names = [self.name(row) for row in rows]
        labels = names if self.data.hand_sized else ()
        return Dots(id, self.xy[rows], role, size=self.dot_size, labels=labels, hover=names, name=name)

    def rings(self, id: str, rows: ArrayLike, role: Role, name: Value = None, size: float = 9) -> Dots:
        chosen = np.asarray(rows, dtype=np.intp)
        return Dots(id, self.xy[chosen[:: len(chosen) // 100 + 1]], role, "ring", self.dot_size + size, name=name)

    def backdrop(self, extra: Sequence[Mark] = ()) -> Backdrop:
        data = self.data
        if isinstance(data, LabelledPoints):
            dots = [
                self.dots(
                    f"class-{group}", np.flatnonzero(data.y == sign), group, class_name(data.classes[group], sign)
                )
                for group, sign in enumerate((1, -1))
            ]
        elif isinstance(data, ClassifiedPoints):
            dots = [
                self.dots(f"class-{c}", np.flatnonzero(data.y == c), c, name) for c, name in enumerate(data.classes)
            ]
        else:
            dots = [self.dots("points", np.arange(len(data.X)), "muted")]
        first, second, *_ = *(coordinate(data.roles.features[axis].name) for axis in data.axes), ""
        notes = [
            *([Say("projected", first=first, second=second, count=self.dimension)] if self.dimension > 2 else []),
            *([Say("sliced")] if self.dimension > 2 and isinstance(data, LabelledPoints) else []),
            *([Say("unequal_axes")] if self.dimension > 1 and not self.equal else []),
            *([Say("thinned", every=-(-len(self.xy) // MOST_DOTS))] if len(self.xy) > MOST_DOTS else []),
        ]
        return Backdrop("plane", self.box, (first, second), [*extra, *dots], self.equal, True, notes or None)

    def cut(self, w: Vector, b: Value) -> tuple[Vector, float]:
        """The line in which the hyperplane w·x + b = 0 meets the plot."""
        hidden = np.delete(w.astype(float) * self.mean, self.data.axes)
        return self.project(w)[0], float(b) + hidden.sum()

    def line(self, id: str, w: Vector, b: Value, role: Role, dashed: bool = False, name: Value = None) -> Stroke:
        return Stroke(id, half_plane(self.box, *self.cut(w, b))[:2], role, 1.3 if dashed else 2.5, dashed, name)

    def sides(self, w: Vector, b: Value) -> list[Area]:
        normal, offset = self.cut(w, b)
        return [
            Area(f"side-{group}", half_plane(self.box, sign * normal, sign * offset), group)
            for group, sign in enumerate((1, -1))
        ]


def coordinate(name: str) -> str:
    """A column called x1 is written x⁽¹⁾, as in the book, where x₁ is the first point."""
    return f"x⁽{'⁰¹²³⁴⁵⁶⁷⁸⁹'[int(name[1])]}⁾" if re.fullmatch("x[0-9]", name) else name


def class_name(name: str, sign: int) -> Value:
    signed = "+1" if sign > 0 else "−1"
    return Say("class_sign" if name in ("1", "+1", "-1", "−1") else "class_named", sign=signed, name=name)
