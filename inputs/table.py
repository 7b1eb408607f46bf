"""Finding the table in a grid: its header, its rows and its columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from algorithms.arithmetic import Matrix, exact
from inputs import limits
from inputs.errors import InputError, Note, quoted
from inputs.files import Grid
from inputs.numbers import as_float, as_fraction, decimal_mark, half_width, is_number, literal
from inputs.settings import Choice, setting

Row = tuple[str, ...]
ROW_NUMBER_HEADERS = {"id", "no", "no.", "#", "№", "index", "row", "unnamed: 0", "编号", "序号", "編號", "序號", "学号"}
X_HEADER, Y_HEADER = re.compile(r"x[\d_^(){}ᵢi⁽⁾¹²³₁₂₃]*"), re.compile("y_?[iᵢ]?")
TOTALS = {"total", "totals", "sum", "合计", "总计", "合計", "總計"}
UNKNOWN = {"", "?", "？", "#N/A"}
NO_NUMBER = {"na", "n/a", "nan", "null", "none", "-", "--", "—"}


def folded(text: str) -> str:
    """Text without the differences that typing makes: case, width and spacing."""
    return " ".join(unicodedata.normalize("NFC", half_width(text)).casefold().split())


@dataclass(frozen=True)
class TableReading:
    header: str = setting(Choice("auto", "yes", "no"), "auto")
    decimal: str = setting(Choice("auto", "point", "comma"), "auto")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    place: int  # In the grid.
    cells: Sequence[str]
    lines: Sequence[int]  # Each cell's row in the grid, from 0.

    @cached_property
    def mostly_numbers(self) -> bool:
        counts = Counter(self.cells)
        filled = {cell: n for cell, n in counts.items() if cell not in UNKNOWN and cell.lower() not in NO_NUMBER}
        return bool(filled) and 2 * sum(n for cell, n in filled.items() if is_number(cell)) >= sum(filled.values())

    def error(self, key: str, row: int, **slots: object) -> InputError:
        return InputError(key, row=self.lines[row] + 1, column=self.name, text=quoted(self.cells[row]), **slots)

    def require_filled(self) -> None:
        for row, cell in enumerate(self.cells):
            if cell in UNKNOWN:
                raise self.error("missing", row)


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    has_header: bool
    titles: list[Row]
    decimal: str
    notes: list[Note] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    def column(self, name: str, setting_name: str) -> Column:
        """The column with this name or, failing that, this number."""
        for same in (str, folded):
            for column in self.columns:
                if same(column.name) == same(name):
                    return column
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return self.columns[int(name) - 1]
        raise InputError("unknown_column", name=setting_name, text=quoted(name), options=[c.name for c in self.columns])

    def mark(self, columns: Sequence[Column]) -> str:
        if self.decimal != "auto":
            return "." if self.decimal == "point" else ","
        return decimal_mark(cell for column in columns for cell in column.cells)

    def numbers(self, columns: Sequence[Column], fractions: bool, complaint: str = "not_number") -> Matrix:
        """The columns as a matrix. The first cell that is not a number is named."""
        mark = self.mark(columns)
        if mark == ",":
            self.notes.append(Note("decimal_commas"))
        values = [column_of_numbers(column, mark, fractions, complaint) for column in columns]
        return np.ascontiguousarray((exact(values) if fractions else np.array(values)).T)


def column_of_numbers(column: Column, mark: str, fractions: bool, complaint: str) -> list[object]:
    values: list[object] = []
    for row, cell in enumerate(column.cells):
        number = literal(cell, mark)
        if number is None:
            if cell not in UNKNOWN and complaint != "target_not_number" and not any(map(is_number, column.cells)):
                raise column.error("words_not_numbers", row)
            raise column.error("missing" if cell in UNKNOWN or cell.lower() in NO_NUMBER else complaint, row)
        try:
            values.append(as_fraction(number) if fractions else as_float(number))
        except InputError:
            raise column.error("cell_out_of_range", row) from None
    return values


def upright(grid: Grid) -> Grid:
    """A table printed sideways, as the book does with a row for each x and a last row y, turned to a row per case."""
    rows = [row for row in grid if any(row)]
    if len(rows) > 2 and len(rows[0]) == len(rows[-1]) - 1 and counts_rows(rows[0]):
        rows[0] = ("", *rows[0])
    if len(rows) < 2 or len(rows[-1]) <= max(len(rows), 3) or len(set(map(len, rows))) > 1:
        return grid
    *features, label = (folded(row[0]) for row in rows)
    numbered = len(features) > 1 and features[0] in {"", "i", *ROW_NUMBER_HEADERS}
    if not (Y_HEADER.fullmatch(label) and all(map(X_HEADER.fullmatch, features[numbered:]))):
        return grid
    if numbered:
        rows[0] = ("#", *rows[0][1:])
    return tuple(zip(*rows, strict=True))


def is_corner(first: Row, body: Sequence[Row]) -> bool:
    """An empty cell before column names. Before numbers it is a missing value, unless they count or name the rows."""
    if first[0] or not all(first[1:]):
        return False
    names, row_names = list(first[1:]), [row[0] for row in body]
    counts = counts_rows(row_names)
    numbered = counts and names == [str(n + int(row_names[0])) for n in range(len(names))] if body else False
    return not all(map(is_number, names)) or names == row_names or numbered or not any(map(is_number, row_names))


def lacks_corner(header: Row, body: Sequence[Row]) -> bool:
    """R and pandas write no cell above their row numbers, which leaves the header one short."""
    short = not header[-1] and all(header[:-1]) and folded(header[0]) not in ROW_NUMBER_HEADERS
    return short and len(body) > 1 and all(row[-1] for row in body) and counts_rows([row[0] for row in body])


def counts_rows(cells: Sequence[str]) -> bool:
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in (0, 1))


def looks_like_header(first: Row, body: Sequence[Row]) -> bool:
    """Words above numbers, or words that their columns never use again."""
    if folded(first[0]) in ROW_NUMBER_HEADERS - {"no"} or is_corner(first, body):
        return True
    if not body:
        return not any(map(is_number, first))
    below = list(zip(*body[:200], strict=True))
    numeric = [j for j, cells in enumerate(below) if 2 * sum(map(is_number, cells)) > len(cells)]
    if numeric:
        return not any(is_number(first[j]) for j in numeric) or 2 * sum(is_number(first[j]) for j in numeric) < len(
            numeric
        )
    recurs = [folded(cell) in map(folded, cells) for cell, cells in zip(first, below, strict=True)]
    return not recurs[-1] and 2 * sum(recurs) < len(recurs) and not all(map(is_number, first))


def find_table(
    grid: Grid,
    reading: TableReading,
    is_header: Callable[[Row, Sequence[Row]], bool] = looks_like_header,
    longest_cell: int = limits.CELL_CHARACTERS,
) -> Table:
    lines = [line for line, row in enumerate(grid) if any(row)]
    if not lines:
        raise InputError("empty")
    for line in lines:
        if max(map(len, grid[line])) > longest_cell:
            raise InputError("long_cell", row=line + 1, limit=longest_cell)
    skipped = count_titles(grid, lines)
    titles, lines = [grid[line] for line in lines[:skipped]], lines[skipped:]
    places = sorted({place for line in lines for place, cell in enumerate(grid[line]) if cell})
    rows = [tuple(grid[line][place] if place < len(grid[line]) else "" for place in places) for line in lines]
    has_header = is_header(rows[0], rows[1:]) if reading.header == "auto" else reading.header == "yes"
    header = rows[0] if has_header else ("",) * len(places)
    if has_header and lacks_corner(header, rows[1:]):
        header = ("", *header[:-1])
    check_width(rows, lines)
    rows, lines = rows[has_header:], lines[has_header:]
    if not rows:
        raise InputError("only_header")
    limits.check("rows", len(rows), limits.ROWS)
    if has_header and header in rows:
        raise InputError("repeated_header", row=lines[rows.index(header)] + 1)
    if folded(rows[-1][0]) in TOTALS and len(rows) > 2 and sum(row[0] == rows[-1][0] for row in rows) == 1:
        raise InputError("total_row", row=lines[-1] + 1, text=rows[-1][0])
    names = column_names(header, has_header)
    columns = [
        Column(name, place, cells, lines)
        for name, place, cells in zip(names, places, zip(*rows, strict=True), strict=True)
    ]
    notes = [Note("title", text=" ".join(filter(None, title))) for title in titles]
    notes.append(Note("header" if has_header else "no_header", rows=len(rows)))
    return Table(columns, has_header, titles, reading.decimal, notes)


def count_titles(grid: Grid, lines: list[int]) -> int:
    """Leading rows that are words, and too short to be part of the table."""
    filled = [sum(map(bool, grid[line])) for line in lines]
    usual = max(Counter(filled).items(), key=lambda pair: (pair[1], pair[0]))[0]
    for count, line in enumerate(lines[:-1]):
        cells = [cell for cell in grid[line] if cell]
        set_apart = lines[count + 1] > line + 1
        corner_is_empty = len(cells) == usual - 1 and len(grid[line]) == len(grid[lines[count + 1]])
        short = len(cells) < usual and (len(cells) == 1 or (set_apart and not any(map(is_number, cells))))
        if not cells[0].startswith("# ") and (not short or corner_is_empty or is_number(cells[0])):
            return count
    return len(lines) - 1


def check_width(rows: Sequence[Row], lines: Sequence[int]) -> None:
    """A last column that the first row and most others leave empty comes from a stray separator."""
    spilled = [index for index, row in enumerate(rows) if row[-1]]
    if not rows[0][-1] and 2 * len(spilled) < len(rows) and len(rows[0]) > 2:
        raise InputError("long_row", row=lines[spilled[0]] + 1, text=quoted(rows[spilled[0]][-1]))


def column_names(header: Row, has_header: bool) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(header, 1):
        name = name or ("#" if has_header and number == 1 else f"x{number}")
        names.append(f"{name} ({number})" if name in names else name)
    return names
