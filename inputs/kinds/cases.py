"""Tables for decision trees: categorical and numeric features, and a class."""

from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.trees.tree import Feature
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid
from inputs.kinds.kind import Data, Kind
from inputs.kinds.points import SHAPES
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
from inputs.table import Column, Table, find_table, folded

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


def read_cases(grid: Grid, reading: CaseReading) -> Cases:
    table = find_table(grid, reading)
    part = next(filter(marks_validation, table.columns), None)
    roles = assign_roles(table, reading, labelled=True, categories=True, reserved=part)
    assert roles.label
    forced, keep_case = listed(table, reading.categorical, "categorical"), reading.case == "keep"
    numeric = [column for column in roles.features if column.mostly_numbers and column not in forced]
    numbers = table.numbers(numeric, fractions=False, complaint="mistyped_number") if numeric else np.empty((0, 0))
    features = [
        Feature(column.name, numbers[:, numeric.index(column)], None)
        if column in numeric
        else categorical_feature(table, column, keep_case)
        for column in roles.features
    ]
    for key, wanted in (("numeric", True), ("categorical", False)):
        if names := [column.name for column in roles.features if (column in numeric) == wanted]:
            table.notes.append(Note(key, columns=names))
    classes, y = classes_of(table, roles.label, keep_case)
    held_out = read_parts(table, part) if part else None
    return Cases(table, limits.hand_sized(len(table), len(features)), roles, features, classes, y, held_out)


def categorical_feature(table: Table, column: Column, keep_case: bool) -> Feature:
    values, codes = categories_of(table, column, keep_case)
    if len(values) > limits.CATEGORIES:
        raise InputError("too_many_categories", column=column.name, limit=limits.CATEGORIES)
    if len(values) == 2 and second_is_positive(*map(category_key, values)):  # The books draw "yes" on the left.
        values, codes = values[::-1], 1 - codes
    return Feature(column.name, codes, tuple(values))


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
