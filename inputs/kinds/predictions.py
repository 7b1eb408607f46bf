"""A table whose last column is either a number to predict or a class."""

from dataclasses import dataclass, replace

import numpy as np

from inputs.errors import InputError, quoted
from inputs.files import Grid
from inputs.kinds.kind import Kind
from inputs.kinds.points import LabelledReading
from inputs.kinds.targets import ClassifiedPoints, Regression, read_classified, read_regression
from inputs.roles import assign_roles, category_key
from inputs.settings import Choice, setting
from inputs.table import find_table

CODED_CLASSES = 10  # The most whole numbers that are taken for the codes of classes.


@dataclass(frozen=True)
class PredictionReading(LabelledReading):
    task: str = setting(Choice("auto", "regression", "classification"), "auto")


def holds_classes(grid: Grid, reading: PredictionReading) -> bool:
    """Words are classes. So are two whole numbers or, beside several features, a few that recur."""
    table = find_table(grid, reading)
    roles = assign_roles(table, reading, labelled=True)
    assert roles.label
    if not roles.label.mostly_numbers:
        return True
    values = set(map(category_key, set(roles.label.cells)))
    most = max(2, min(CODED_CLASSES, len(table) // 2) * (len(roles.features) > 1))
    return 2 <= len(values) <= most and all(isinstance(value, float) and value.is_integer() for value in values)


def read_predictions(grid: Grid, reading: PredictionReading) -> Regression | ClassifiedPoints:
    if reading.task == "regression" or (reading.task == "auto" and not holds_classes(grid, reading)):
        return read_regression(grid, reading)
    data = read_classified(grid, reading)
    if not reading.positive:
        return data
    keys = [category_key(name) for name in data.classes]
    if category_key(reading.positive) not in keys:
        raise InputError(
            "setting_not_choice", name="positive", text=quoted(reading.positive), options=list(data.classes)
        )
    order = sorted(range(len(keys)), key=lambda c: keys[c] != category_key(reading.positive or ""))
    return replace(data, y=np.argsort(order)[data.y], classes=tuple(data.classes[c] for c in order))


PREDICTIONS = Kind("predictions", PredictionReading, read_predictions, ("curve",))
