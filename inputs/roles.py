"""Which column of a table names the rows, which is the label, and which are features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Vector
from inputs import limits
from inputs.errors import InputError, Note
from inputs.numbers import as_float, literal
from inputs.settings import names, setting, words
from inputs.table import ROW_NUMBER_HEADERS, X_HEADER, Y_HEADER, Column, Table, TableReading, counts_rows, folded

LABEL_HEADERS = {"label", "class", "target", "cluster", "类别", "标签", "类", "類別", "標籤"}
SURE_LABEL_HEADERS = {"label", "target", "标签", "標籤"}  # A passenger's "class" is a feature.
REMARK_HEADERS = {"remark", "remarks", "note", "notes", "comment", "comments", "备注", "備註", "说明", "說明"}
NAME_HEADERS = {"name", "姓名", "名字", "名称", "名稱"}
COUNTING_HEADERS = {"sample", "point", "case", "instance", "obs", "i", "样本", "樣本", "样本点", "实例", "点"}
ID_HEADER = re.compile(r".*(?:[a-z]I[dD]|[\W_](?i:id|no\.?)|[^\x00-\x7f](?i:id)|[编編序学學][号號])")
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
    table: Table,
    reading: RoleReading,
    labelled: bool,
    categories: bool = False,
    reserved: Column | None = None,
    classes: bool = False,
) -> Roles:
    """`categories` says that features may be words, and `classes` that the label must be a class."""
    chosen = listed(table, reading.features, "features")
    label = None if reading.label in (None, "none") else table.column(reading.label or "", "label")
    free = [column for column in table.columns if column not in (*chosen, label, reserved)]
    if reading.names is None:
        naming = naming_column(table, free, categories)
    else:
        naming = None if reading.names == "none" else table.column(reading.names, "names")
    free = [column for column in free if column is not naming]
    usable = [column for column in free if not is_aside(column, reading.names is None)]
    if label is None and usable and labelled:
        label = label_column(usable, categories, classes)
    elif reading.label is None and not chosen and len(usable) > 1:
        label = unused_label(usable)
    features = [column for column in chosen or usable if column is not label]
    if not features or (labelled and label is None):
        raise InputError("no_features" if labelled else "no_columns")
    limits.check("columns", len(features), limits.COLUMNS)
    if naming:
        table.notes.append(Note("row_names", column=naming.name))
    if label:
        table.notes.append(Note("label" if labelled else "label_unused", column=label.name))
    if unused := [column.name for column in free if column not in (*features, label)]:
        table.notes.append(Note("unused", columns=unused))
    row_names = [(naming and naming.cells[row]) or str(row + 1) for row in range(len(table))]
    return Roles(row_names, naming, label, features)


def naming_column(table: Table, free: Sequence[Column], categories: bool) -> Column | None:
    for column in free:
        if folded(column.name) in ROW_NUMBER_HEADERS:
            return column
    for column in free:
        if identifies_rows(column):
            return column
    first, *rest = table.columns
    if first not in free or not rest or len(set(first.cells)) < len(table):
        return None
    if first.mostly_numbers:
        alone = categories and len(rest) > 1 and not any(column.mostly_numbers for column in rest)
        numbering = folded(first.name) in COUNTING_HEADERS or (alone and (not table.has_header or len(table) > 5))
        return first if numbering and counts_rows(first.cells) else None
    # Among categories, a few rows may differ by chance.
    return first if not categories or (len(table) > 5 and len(rest) > 1) else None


def identifies_rows(column: Column) -> bool:
    """Such as CustomerID, 样本编号 or name, with a value of its own in every row."""
    name = folded(column.name)
    headed = name in NAME_HEADERS or name in ROW_NUMBER_HEADERS or ID_HEADER.fullmatch(column.name)
    return bool(headed) and len(set(column.cells)) == len(column.cells)


def is_aside(column: Column, names_too: bool) -> bool:
    """Remarks, or a second way of naming the rows."""
    remarks = folded(column.name) in REMARK_HEADERS and not column.mostly_numbers
    return remarks or (names_too and identifies_rows(column))


def label_column(free: Sequence[Column], categories: bool, classes: bool) -> Column:
    """The last column, unless its heading or its values show that another is meant."""
    *others, last = free
    if folded(last.name) in LABEL_HEADERS:
        return last
    for column in others:
        name, rest = folded(column.name), [folded(other.name) for other in free if other is not column]
        headed = name in (LABEL_HEADERS if classes and not could_be_classes(last) else SURE_LABEL_HEADERS)
        if headed or (Y_HEADER.fullmatch(name) and all(map(X_HEADER.fullmatch, rest))):
            return column
    wordy = [column for column in free if not column.mostly_numbers]
    # Words may be a feature, and then only far too many values rule the last column out.
    ruled_out = len(set(last.cells)) > limits.CLASSES if categories else not could_be_classes(last)
    return wordy[0] if classes and ruled_out and len(wordy) == 1 else last


def could_be_classes(column: Column) -> bool:
    """Words, or whole numbers of which few differ."""
    values = set(column.cells)
    few = len(values) <= max(2, min(limits.CLASSES, len(column.cells) // 2))
    return not column.mostly_numbers or (few and not any(re.search(r"[.,]0*[1-9]", value) for value in values))


def unused_label(free: Sequence[Column]) -> Column | None:
    """For a lesson without labels: the last column, or the only one of words."""
    wordy = [column for column in free if not column.mostly_numbers]
    if folded(free[-1].name) in LABEL_HEADERS or free[-1] in wordy:
        return free[-1]
    return wordy[0] if len(wordy) == 1 and not any(re.search(r"\d", cell) for cell in wordy[0].cells[:50]) else None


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
