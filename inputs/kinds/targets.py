"""Tables of numbers with something to predict: one of several classes, or a number."""

from dataclasses import dataclass, replace

from algorithms.arithmetic import Vector
from inputs.errors import Note
from inputs.files import Grid
from inputs.kinds.kind import Kind
from inputs.kinds.points import SHAPES, PointReading, Points, read_points
from inputs.roles import classes_of


@dataclass(frozen=True, eq=False)
class ClassifiedPoints(Points):
    y: Vector  # Each row's position in `classes`.
    classes: tuple[str, ...]  # In order of appearance, except that of two the positive one is first.


@dataclass(frozen=True, eq=False)
class Regression(Points):
    y: Vector  # In the arithmetic of X.
    target: str  # The name of y's column.


def read_classified(grid: Grid, reading: PointReading) -> ClassifiedPoints:
    points = read_points(grid, reading, labelled=True, classes=True)
    assert points.roles.label
    classes, y = classes_of(points.table, points.roles.label)
    return ClassifiedPoints(**vars(points), y=y, classes=tuple(classes))


def read_regression(grid: Grid, reading: PointReading) -> Regression:
    points = read_points(grid, reading, labelled=True)
    table, target = points.table, points.roles.label
    assert target
    # One decimal mark serves the whole table, and it has been noted already if the features use commas.
    mark = table.mark([*points.roles.features, target])
    marked = replace(table, decimal="comma" if mark == "," else "point", notes=[])
    y = marked.numbers([target], points.hand_sized, "target_not_number")[:, 0]
    table.notes[:] = [Note("target", column=target.name) if note.key == "label" else note for note in table.notes]
    table.notes.extend(marked.notes if table.mark(points.roles.features) != mark else [])
    return Regression(**vars(points), y=y, target=target.name)


CLASSIFIED_POINTS = Kind("classified-points", PointReading, read_classified, SHAPES, labelled=True)
REGRESSION = Kind("regression", PointReading, read_regression, ("curve",))
