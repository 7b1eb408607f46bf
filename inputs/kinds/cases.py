"""Tables for decision trees: categorical and numeric features, and a class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.trees.tree import MISSING, Feature
from inputs import limits
from inputs.errors import InputError, Note, quoted
from inputs.files import Grid
from inputs.kinds.kind import Data, Kind
from inputs.kinds.points import SHAPES
from inputs.numbers import is_number
from inputs.roles import (
    RoleReading,
    Roles,
    assign_roles,
    categories_of,
    category_key,
    classes_of,
    listed,
    second_is_positive,
)
from inputs.settings import Choice, setting, words
from inputs.table import NO_NUMBER, UNKNOWN, Column, Table, find_table, folded

TRAINING = {"train", "training", "训练", "训练集", "訓練", "訓練集"}
VALIDATION = {"validation", "valid", "val", "test", "验证", "验证集", "测试", "测试集", "驗證", "驗證集"}


@dataclass(frozen=True)
class CaseReading(RoleReading):
    categorical: str | None = setting(words)
    case: str = setting(Choice("ignore", "keep"), "ignore")


@dataclass(frozen=True, eq=False)
class Cases(Data):
    roles: Roles
    features: list[Feature]
    classes: list[str]
    y: Vector
    held_out: Vector | None  # Per row, where a column marks rows as training or validation.

    @property
    def training(self) -> Vector:
        return np.arange(len(self.y)) if self.held_out is None else np.flatnonzero(~self.held_out)

    def rows_named(self, named: Sequence[str], setting_name: str) -> Vector:
        for name in sorted(set(named) - set(self.roles.row_names)):
            raise InputError("unknown_row", name=setting_name, text=quoted(name))
        return np.flatnonzero(np.isin(self.roles.row_names, named))


def read_cases(grid: Grid, reading: CaseReading, gaps: bool = False) -> Cases:
    """With `gaps`, a feature's value may be missing."""
    table, roles, features, held_out = read_features(grid, reading, gaps, classes=True)
    assert roles.label
    classes, y = classes_of(table, roles.label, reading.case == "keep")
    return Cases(table, limits.hand_sized(len(table), len(features)), roles, features, classes, y, held_out)


def read_measured(grid: Grid, reading: CaseReading) -> Cases:
    """For regression: `y` holds numbers, and there are no classes."""
    table, roles, features, held_out = read_features(grid, reading, gaps=False, classes=False)
    assert roles.label
    if roles.label.cells[0] not in UNKNOWN and not any(map(is_number, roles.label.cells)):
        raise roles.label.error("target_not_number", 0)
    small = limits.hand_sized(len(table), len(features))
    # One decimal mark serves the whole table.
    mark = table.mark([roles.label, *(column for column in roles.features if column.mostly_numbers)])
    marked = replace(table, decimal="comma" if mark == "," else "point", notes=[])
    y = marked.numbers([roles.label], small, "target_not_number")[:, 0]
    table.notes[:] = [Note("target", column=roles.label.name) if note.key == "label" else note for note in table.notes]
    return Cases(table, small, roles, features, [], y, held_out)


def read_features(
    grid: Grid, reading: CaseReading, gaps: bool, classes: bool
) -> tuple[Table, Roles, list[Feature], Vector | None]:
    table = find_table(grid, reading)
    part = next(filter(marks_validation, table.columns), None)
    roles = assign_roles(table, reading, labelled=True, categories=True, reserved=part, classes=classes)
    forced = listed(table, reading.categorical, "categorical")
    numeric = [column for column in roles.features if column.mostly_numbers and column not in forced]
    lacking = {column: gaps_in(column, column in numeric) for column in roles.features if gaps}
    numbers = numeric_columns(table, numeric, lacking)
    features = [
        Feature(column.name, numbers[column], None)
        if column in numeric
        else categorical_feature(table, column, reading.case == "keep", lacking.get(column))
        for column in roles.features
    ]
    for key, wanted in (("numeric", True), ("categorical", False)):
        if names := [column.name for column in roles.features if (column in numeric) == wanted]:
            table.notes.append(Note(key, columns=names))
    if gappy := {column.name: int(rows.sum()) for column, rows in lacking.items() if rows.any()}:
        table.notes.append(Note("gaps", count=sum(gappy.values()), columns=list(gappy)))
    return table, roles, features, read_parts(table, part) if part else None


def gaps_in(column: Column, numeric: bool) -> Vector:
    # Among categories, "none" is a value, and so is "-" beside "+".
    marks = NO_NUMBER if numeric else NO_NUMBER - {"none", *(["-"] if "+" in column.cells else [])}
    return np.array([cell in UNKNOWN or cell.lower() in marks for cell in column.cells])


def numeric_columns(table: Table, columns: list[Column], lacking: Mapping[Column, Vector]) -> dict[Column, Vector]:
    if not columns:
        return {}
    filled = [replace(c, cells=np.where(lacking[c], "0", c.cells).tolist()) if lacking else c for c in columns]
    numbers = table.numbers(filled, fractions=False, complaint="mistyped_number").T
    return {c: np.where(lacking.get(c, False), np.nan, values) for c, values in zip(columns, numbers, strict=True)}


def categorical_feature(table: Table, column: Column, keep_case: bool, lacking: Vector | None = None) -> Feature:
    known = np.ones(len(table), dtype=bool) if lacking is None else ~lacking
    values, codes = categories_of(table, replace(column, cells=list(compress(column.cells, known))), keep_case)
    if len(values) > limits.CATEGORIES:
        raise InputError("too_many_categories", column=column.name, limit=limits.CATEGORIES)
    if len(values) == 2 and second_is_positive(*map(category_key, values)):  # The books draw "yes" on the left.
        values, codes = values[::-1], 1 - codes
    positions = np.full(len(table), MISSING)
    positions[known] = codes
    return Feature(column.name, positions, tuple(values))


def marks_validation(column: Column) -> bool:
    marks = [folded(cell) for cell in column.cells[:50]]
    known = sum(mark in TRAINING or mark in VALIDATION for mark in marks)
    return 4 * known >= 3 * len(marks) and bool(TRAINING & set(map(folded, set(column.cells))))


def read_parts(table: Table, column: Column) -> Vector:
    marks = [folded(cell) for cell in column.cells]
    for row, mark in enumerate(marks):
        if mark not in TRAINING and mark not in VALIDATION:
            raise column.error("not_a_part", row)
    table.notes.append(Note("parts", column=column.name))
    return np.array([mark in VALIDATION for mark in marks])


CASES = Kind("cases", CaseReading, read_cases, SHAPES, labelled=True)
CASES_WITH_GAPS = replace(CASES, read=partial(read_cases, gaps=True))
MEASURED_CASES = Kind("regression", CaseReading, read_measured, ("curve",))
