"""Tables of numbers: plain points, and points in two classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from algorithms.arithmetic import Matrix, Vector, like
from inputs import limits
from inputs.errors import InputError, Note, quoted
from inputs.files import Grid
from inputs.kinds.kind import Data, Kind
from inputs.roles import RoleReading, Roles, assign_roles, category_key, classes_of, listed
from inputs.settings import setting, words
from inputs.table import find_table

SHAPES = ("blobs", "moons", "rings", "xor")


@dataclass(frozen=True)
class PointReading(RoleReading):
    axes: str | None = setting(words)


@dataclass(frozen=True)
class LabelledReading(PointReading):
    positive: str | None = setting(words)


@dataclass(frozen=True, eq=False)
class Points(Data):
    roles: Roles
    X: Matrix
    axes: tuple[int, ...]  # The one or two features that plots show.

    def point(self, values: Sequence[Fraction], setting_name: str) -> Vector:
        """A point that a setting gives, checked against the features."""
        if len(values) != self.X.shape[1]:
            columns = [column.name for column in self.roles.features]
            raise InputError("wrong_length", name=setting_name, given=len(values), needed=len(columns), columns=columns)
        return like(self.X, values)

    def check_count(self, count: int, setting_name: str) -> None:
        if count > len(self.X):
            raise InputError("more_than_rows", name=setting_name, given=count, rows=len(self.X))


@dataclass(frozen=True, eq=False)
class LabelledPoints(Points):
    y: Vector  # +1 or −1
    classes: tuple[str, str]  # The positive class, then the negative one.


def read_points(grid: Grid, reading: PointReading, labelled: bool = False, classes: bool = False) -> Points:
    table = find_table(grid, reading)
    roles = assign_roles(table, reading, labelled, classes=classes)
    small = limits.hand_sized(len(table), len(roles.features))
    X = table.numbers(roles.features, small)
    table.notes.append(Note("numeric", columns=[column.name for column in roles.features]))
    shown = listed(table, reading.axes, "axes") or roles.features[:2]
    if len(shown) != min(2, len(roles.features)) or any(column not in roles.features for column in shown):
        raise InputError("bad_axes", options=[column.name for column in roles.features])
    return Points(table, small, roles, X, tuple(map(roles.features.index, shown)))


def read_labelled(grid: Grid, reading: LabelledReading) -> LabelledPoints:
    points = read_points(grid, reading, labelled=True, classes=True)
    label = points.roles.label
    assert label
    classes, codes = classes_of(points.table, label)
    if len(classes) > 2:
        rarest = int(np.argmin(np.bincount(codes)))
        raise label.error("not_two_classes", int(np.argmax(codes == rarest)), classes=classes)
    keys = [category_key(name) for name in classes]
    if reading.positive and category_key(reading.positive) not in keys:
        raise InputError("setting_not_choice", name="positive", text=quoted(reading.positive), options=classes)
    positive = keys.index(category_key(reading.positive)) if reading.positive else 0
    points.table.notes.append(Note("positive", positive=classes[positive], negative=classes[1 - positive]))
    y = like(points.X, np.where(codes == positive, 1, -1))
    return LabelledPoints(**vars(points), y=y, classes=(classes[positive], classes[1 - positive]))


POINTS = Kind("points", PointReading, read_points, (*SHAPES, "curve"))
LABELLED_POINTS = Kind("labelled-points", LabelledReading, read_labelled, SHAPES, labelled=True)
