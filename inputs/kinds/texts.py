"""Texts, one a row: messages with a class, or plain strings."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from algorithms.arithmetic import Vector
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid
from inputs.kinds.cases import marks_validation, read_parts
from inputs.kinds.kind import Data, Kind
from inputs.roles import LABEL_HEADERS, classes_of, listed
from inputs.segmentation import words_of
from inputs.settings import Choice, setting, words
from inputs.table import ROW_NUMBER_HEADERS, Column, Row, Table, TableReading, find_table, folded
from inputs.text_files import TEXT_HEADERS, file_reader, labelled_lines, plain_lines

HAND_WORDS = 200
HAND_LETTERS, STRING_LETTERS = 30, 200
CLASS_HEADERS = LABEL_HEADERS | {"category", "type", "分类", "类型"}
NAME_HEADERS = ROW_NUMBER_HEADERS | {"name", "名称"}


@dataclass(frozen=True)
class TextReading:
    header: str = setting(Choice("auto", "yes", "no"), "auto")
    text: str | None = setting(words)


@dataclass(frozen=True)
class SplitReading(TextReading):
    split: str = setting(Choice("auto", "spaces"), "auto")


@dataclass(frozen=True)
class MessageReading(SplitReading):
    label: str | None = setting(words)


@dataclass(frozen=True, eq=False)
class Texts(Data):
    texts: list[str]


@dataclass(frozen=True, eq=False)
class Messages(Texts):
    words: list[list[str]]
    segment: bool  # Whether Chinese is split by dictionary. A query must be split in the same way.
    classes: list[str]
    y: Vector
    held_out: Vector | None  # Per row, where a column marks rows as training or validation.


def names_columns(first: Row, body: Sequence[Row]) -> bool:
    """A known column name, unless it is also a value further down."""
    known = TEXT_HEADERS | (CLASS_HEADERS | NAME_HEADERS if len(first) > 1 else set())
    return any(folded(cell) in known and all(row[j] != cell for row in body) for j, cell in enumerate(first))


def heads_messages(first: Row, body: Sequence[Row]) -> bool:
    """Also short names of any kind, above a column of classes that never uses its name again."""
    if names_columns(first, body) or not body:
        return True
    columns = [[folded(cell) for cell in column] for column in zip(*body[:200], strict=True)]
    if any(folded(cell) in column for cell, column in zip(first, columns, strict=True)):
        return False
    has_classes = any(1 < len(set(column)) <= len(column) / 2 for column in columns)
    return has_classes and all(len(words_of(cell)) <= 2 for cell in first)


def text_table(grid: Grid, reading: TextReading, labelled: bool) -> Table:
    is_header = heads_messages if labelled else names_columns
    return find_table(grid, TableReading(reading.header, "point"), is_header, limits.TEXT_CHARACTERS)


def named(columns: Sequence[Column], headers: set[str]) -> list[Column]:
    return [column for column in columns if folded(column.name) in headers]


def texts_in(table: Table, reading: TextReading, free: Sequence[Column]) -> list[str]:
    """Several columns, such as a subject and a body, make one text."""
    rest = [column for column in free if column not in named(free, NAME_HEADERS | CLASS_HEADERS)]
    wordy = [column for column in rest if not column.mostly_numbers] if len(rest) > 1 else rest
    columns = listed(table, reading.text, "text") or named(free, TEXT_HEADERS) or wordy
    if not columns:
        raise InputError("no_texts")
    table.notes.append(Note("texts", columns=[column.name for column in columns]))
    texts = [" ".join(filter(None, cells)) for cells in zip(*(column.cells for column in columns), strict=True)]
    if "" in texts:
        raise columns[0].error("missing", texts.index(""))
    return texts


def read_messages(grid: Grid, reading: MessageReading) -> Messages:
    table = text_table(grid, reading, labelled=True)
    part = next(filter(marks_validation, table.columns), None) if len(table.columns) > 2 else None
    free = [column for column in table.columns if column is not part]
    if len(free) < 2:
        raise InputError("no_text_labels")
    if reading.label:
        label = table.column(reading.label, "label")
    else:
        others = [column for column in free if column not in listed(table, reading.text, "text")] or free
        varied = [column for column in others if len(set(column.cells)) > 1] if len(others) > 2 else others
        label = min(reversed(named(others, CLASS_HEADERS) or varied or others), key=lambda c: len(set(c.cells)))
    texts = texts_in(table, reading, [column for column in free if column is not label])
    table.notes.append(Note("label", column=label.name))
    for row, cell in enumerate(label.cells):
        if not cell or len(cell) > limits.CELL_CHARACTERS:
            raise label.error("text_without_label", row)
    # Whoever types sentences may end the line with a full stop.
    classes, y = classes_of(table, replace(label, cells=[cell.rstrip(".。") or cell for cell in label.cells]))
    segment = reading.split == "auto"
    split = [words_of(text, segment) for text in texts]
    small = len(texts) <= limits.HAND_ROWS and sum(map(len, split)) <= HAND_WORDS
    return Messages(table, small, texts, split, segment, classes, y, read_parts(table, part) if part else None)


def read_strings(grid: Grid, reading: TextReading) -> Texts:
    table = text_table(grid, reading, labelled=False)
    # What looks like one letter, or like a space, counts as that.
    strings = [
        re.sub(r"\s", " ", unicodedata.normalize("NFC", text)) for text in texts_in(table, reading, table.columns)
    ]
    if len(strings) < 2:
        raise InputError("one_string")
    longest = max(strings, key=len)
    if len(longest) > STRING_LETTERS:
        raise InputError("long_string", row=table.columns[0].lines[strings.index(longest)] + 1, limit=STRING_LETTERS)
    return Texts(table, len(strings) <= limits.HAND_COLUMNS and len(longest) <= HAND_LETTERS, strings)


MESSAGES = Kind(
    "texts", MessageReading, read_messages, (), True, from_file=file_reader(labelled_lines), from_text=labelled_lines
)
STRINGS = Kind("strings", TextReading, read_strings, (), from_file=file_reader(plain_lines), from_text=plain_lines)
