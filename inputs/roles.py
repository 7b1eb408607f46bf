"""Which column of a table names the rows, which is the label, and which are features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Vector
from inputs import limits
from inputs.errors import InputError, Note
from inputs.numbers import as_float, literal
from inputs.settings import names, setting, words
from inputs.table import ROW_NUMBER_HEADERS, Column, Table, TableReading, folded

LABEL_HEADERS = {"label", "class", "target", "cluster", "类别", "标签", "类", "類別", "標籤"}
POSITIVE_WORDS = {"是", "yes", "y", "true", "t", "+", "positive", "pos", "正", "正类", "正例", "对", "好", "good"}


@dataclass(frozen=True)
class RoleReading(TableReading):
    names: str | None = setting(words)
    label: str | None = setting(words)
    features: str | None = setting(words)


@dataclass(frozen=True)
class Roles:
    row_names: list[str]
    naming: Column | None
    label: Column | None
    features: list[Column]


def listed(table: Table, text: str | None, setting_name: str) -> list[Column]:
    """The columns that a setting lists. One name that holds a comma is still one name."""
    if not text:
        return []
    parts = [text] if any(column.name == text for column in table.columns) else names(setting_name, text)
    return list(dict.fromkeys(table.column(part, setting_name) for part in parts))


def assign_roles(
    table: Table, reading: RoleReading, labelled: bool, categories: bool = False, reserved: Column | None = None
) -> Roles:
    chosen = listed(table, reading.features, "features")
    label = None if reading.label in (None, "none") else table.column(reading.label or "", "label")
    free = [column for column in table.columns if column not in (*chosen, label, reserved)]
    if reading.names is None:
        naming = naming_column(table, free, categories)
    else:
        naming = None if reading.names == "none" else table.column(reading.names, "names")
    free = [column for column in free if column is not naming]
    if label is None and free and (labelled or (reading.label is None and looks_like_label(free, chosen))):
        label = free.pop()
    features = [column for column in chosen or free if column is not label]
    if not features or (labelled and label is None):
        raise InputError("no_features" if labelled else "no_columns")
    limits.check("columns", len(features), limits.COLUMNS)
    if naming:
        table.notes.append(Note("row_names", column=naming.name))
    if label:
        table.notes.append(Note("label" if labelled else "label_unused", column=label.name))
    if unused := [column.name for column in free if column not in features]:
        table.notes.append(Note("unused", columns=unused))
    row_names = [(naming and naming.cells[row]) or str(row + 1) for row in range(len(table))]
    return Roles(row_names, naming, label, features)


def naming_column(table: Table, free: Sequence[Column], categories: bool) -> Column | None:
    for column in free:
        if folded(column.name) in ROW_NUMBER_HEADERS:
            return column
    first, *rest = table.columns
    if first not in free or not rest or len(set(first.cells)) < len(table):
        return None
    if first.mostly_numbers:
        counts_up = list(first.cells) == [str(row + 1) for row in range(len(table))]
        alone = categories and not table.has_header and not any(column.mostly_numbers for column in rest)
        return first if counts_up and alone and len(rest) > 1 else None
    # Among categories, a few rows may differ by chance.
    return first if not categories or (len(table) > 5 and len(rest) > 1) else None


def looks_like_label(free: Sequence[Column], chosen: Sequence[Column]) -> bool:
    return not chosen and len(free) > 1 and (folded(free[-1].name) in LABEL_HEADERS or not free[-1].mostly_numbers)


def category_key(text: str, keep_case: bool = False) -> str | float:
    """Equal for spellings of one category: Yes and yes, +1 and 1.0."""
    number = literal(text) if len(text) < 15 and "e" not in text.lower() else None
    return as_float(number) if number else text if keep_case else folded(text)


def categories_of(table: Table, column: Column, keep_case: bool = False) -> tuple[list[str], Vector]:
    """A column's values in order of first appearance, and each row's position among them."""
    column.require_filled()
    spellings: dict[str | float, list[str]] = {}
    for cell in dict.fromkeys(column.cells):
        spellings.setdefault(category_key(cell, keep_case), []).append(cell)
    if merged := next((group for group in spellings.values() if len(group) > 1), None):
        table.notes.append(Note("merged", column=column.name, values=merged))
    codes = {cell: code for code, group in enumerate(spellings.values()) for cell in group}
    return [group[0] for group in spellings.values()], np.array([codes[cell] for cell in column.cells])


def classes_of(table: Table, label: Column, keep_case: bool = False) -> tuple[list[str], Vector]:
    """The classes, the positive one first where there are two."""
    classes, y = categories_of(table, label, keep_case)
    if len(classes) == 1:
        raise InputError("one_class", column=label.name, text=classes[0])
    if len(classes) > limits.CLASSES:
        raise InputError("too_many_classes", column=label.name, limit=limits.CLASSES)
    if (
        label.mostly_numbers
        and len(stray := [name for name in classes if not literal(name, ",")]) == 1 < len(classes) - 1
    ):
        row = label.cells.index(stray[0])
        if label.cells.count(stray[0]) == 1:
            raise label.error("not_number", row)
    if len(classes) == 2 and second_is_positive(*map(category_key, classes)):
        return classes[::-1], 1 - y
    return classes, y


def second_is_positive(first: str | float, second: str | float) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return second > first
    return second in POSITIVE_WORDS and first not in POSITIVE_WORDS
