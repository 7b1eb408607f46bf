"""Points, or the distances between them: a whole matrix or one triangle, with or without names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product

import numpy as np

from algorithms.arithmetic import Matrix, ties
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid, read_file, read_text
from inputs.kinds.kind import Data, Kind
from inputs.kinds.points import POINTS, PointReading, Points, read_points
from inputs.numbers import is_number
from inputs.settings import Choice, setting
from inputs.table import NO_NUMBER, Column, Row, Table, folded

BLANK = {"", "\\", "/", "*", "×", *NO_NUMBER}
TITLE_ROWS = 10
Cells = dict[tuple[int, int], tuple[str, int]]  # By place in the matrix: the text, and its row in the grid.


@dataclass(frozen=True)
class DistanceReading(PointReading):
    rows_are: str = setting(Choice("auto", "points", "distances"), "auto")


@dataclass(frozen=True, eq=False)
class Distances(Data):
    names: list[str]
    D: Matrix


@dataclass(frozen=True)
class Sheet:
    """A grid, taken apart into its names and the rest."""

    heads: list[str]
    row_names: list[str]
    rows: list[Row]
    lines: list[int]
    unused: Sequence[str] = ()  # Headings of columns that are no part of the matrix.


def is_word(cell: str) -> bool:
    return cell.lower() not in BLANK and not is_number(cell)


def by_names(grid: Grid, lines: list[int]) -> Sheet | None:
    """A whole matrix whose rows and columns bear the same names, whatever stands above it and beside it."""
    for at, line in enumerate(lines[: min(len(lines) - 3, TITLE_ROWS)]):
        heads, body = [*map(folded, grid[line]), ""], [grid[below] for below in lines[at + 1 :]]
        for column in range(min(len(heads), *map(len, body))):
            names = [row[column] for row in body]
            keys = [*map(folded, names)]
            if not all(is_word(key) and heads.count(key) == 1 for key in keys) or len({*keys, heads[column]}) <= len(
                keys
            ):
                continue
            places = [*map(heads.index, keys)]
            if all(len(row) > max(places) and all(row[j] for j in places) for row in body):
                unused = [head for j, head in enumerate(grid[line]) if head and j not in (column, *places)]
                return Sheet(names, names, [tuple(row[j] for j in places) for row in body], lines[at + 1 :], unused)
    return None


def take_apart(grid: Grid, header: str) -> Sheet:
    lines = [line for line, row in enumerate(grid) if any(row)]
    if header != "no" and len(lines) <= limits.COLUMNS + TITLE_ROWS and (named_matrix := by_names(grid, lines)):
        return named_matrix
    # A lone word is a title, unless it is the first name of a triangle without its diagonal.
    if len(lines) > 2 and len(grid[lines[0]]) == 1 and is_word(grid[lines[0]][0]):
        second = grid[lines[1]]
        if not (len(second) == 2 and is_word(second[0]) and is_number(second[1]) and not is_zero(second[1])):
            lines = lines[1:]
    first, *body = (grid[line] for line in lines)
    starts = [row[0] for row in body]
    numbered = len(body) > 1 and not is_number(first[0]) and list(first[1:]) == starts
    worded = sum(map(is_word, first)) > 1 and not any(map(is_number, first))
    has_header = (numbered or worded) if header == "auto" else header == "yes"
    rows = body if has_header else [first, *body]
    named = (has_header and numbered) or all(is_word(row[0]) for row in rows)
    heads = [cell for cell in first if cell] if has_header else []
    return Sheet(heads, [row[0] for row in rows if named], [row[named:] for row in rows], lines[has_header:])


def is_zero(cell: str) -> bool:
    return is_number(cell) and not cell.strip("+-0０.,")


def placed(sheet: Sheet) -> tuple[int, Cells] | None:
    """The size of the matrix and its cells, if the rows make a square or a triangle."""
    filled = [[cell for cell in row if cell.lower() not in BLANK] for row in sheet.rows]
    counts, m = [*map(len, filled)], len(filled)
    if counts in ([*range(m)], [*range(1, m + 1)]):
        n = m + (counts[0] == 1 and not all(is_zero(row[-1]) for row in filled))
        places = [[(i + n - m, j) for j in range(count)] for i, count in enumerate(counts)]
    elif counts[::-1] in ([*range(m)], [*range(1, m + 1)]):
        n = m + (counts[-1] == 1 and not all(is_zero(row[0]) for row in filled))
        places = [[(i, j) for j in range(n - count, n)] for i, count in enumerate(counts)]
    elif max(map(len, sheet.rows)) == m:
        n = m
        places = [
            [(i, j) for j, cell in enumerate(row) if cell.lower() not in BLANK] for i, row in enumerate(sheet.rows)
        ]
    else:
        return None
    rows = zip(places, filled, sheet.lines, strict=True)
    return n, {place: (text, line) for row, texts, line in rows for place, text in zip(row, texts, strict=True)}


def without_padding(n: int, cells: Cells) -> Cells:
    """A triangle of zeros opposite a triangle of distances is only padding."""
    for side in (1, -1):
        zero = [is_zero(text) for (i, j), (text, _) in cells.items() if side * (i - j) > 0]
        if len(cells) == n * n and all(zero):
            return {(i, j): cell for (i, j), cell in cells.items() if side * (i - j) <= 0}
    return cells


def looks_like_distances(sheet: Sheet, n: int, cells: Cells) -> bool:
    if n > 1 and sorted(map(folded, sheet.heads[-n:])) == sorted(map(folded, sheet.row_names)) != []:
        return True
    texts = {place: text for place, (text, _) in cells.items()}
    mirrored = [text == texts[j, i] for (i, j), text in texts.items() if i < j and (j, i) in texts]
    stray = sum(not is_zero(texts.get((i, i), "0")) for i in range(n))
    # One slip of the finger should bring a message, and not a run on points.
    return n > 2 and stray <= (n > 3) and 2 * sum(mirrored) >= len(mirrored)


def names_of(sheet: Sheet, n: int, cells: Cells) -> list[str]:
    rows, heads = sheet.row_names, sheet.heads
    if len(rows) == n:
        return rows
    if len(rows) == n - 1 <= len(heads):  # A triangle without its diagonal has no row for one of the names.
        if (1, 0) not in cells:
            return [*rows, heads[-1]]
        return [next((head for head in reversed(heads) if head not in rows), "1"), *rows]
    return heads[-n:] if len(heads) >= n else [str(i + 1) for i in range(n)]


def table_of(names: Sequence[str], cells: Cells, sheet: Sheet, decimal: str) -> Table:
    def column(j: int) -> Column:
        texts, lines = zip(*(cells.get((i, j), ("0", 0)) for i in range(len(names))), strict=True)
        return Column(names[j], j, texts, lines)

    return Table([*map(column, range(len(names)))], bool(sheet.heads), [], decimal)


def read_distances(sheet: Sheet, n: int, cells: Cells, decimal: str) -> Distances:
    """The triangle inequality is not demanded: the textbook's own matrix breaks it."""
    names, small = names_of(sheet, n, cells), n <= limits.HAND_ROWS
    if len(sheet.row_names) == n and sorted(sheet.heads[-n:]) == sorted(names) and sheet.heads[-n:] != names:
        raise InputError("names_out_of_order")
    typed = table_of(names, cells, sheet, decimal)
    D, columns = typed.numbers(typed.columns, small, "distance_not_number"), typed.columns
    for i, j in np.argwhere((D < 0) | (np.eye(n, dtype=bool) & (D != 0))):
        raise columns[j].error("not_a_distance", i)
    given = np.array([place in cells for place in product(range(n), repeat=2)]).reshape(n, n)
    for i, j in np.argwhere(~(given | given.T | np.eye(n, dtype=bool))):
        raise InputError("distance_missing", first=names[i], second=names[j])
    for i, j in np.argwhere(given & given.T & ~ties(D, D.T)):
        raise columns[j].error("asymmetric", i, mirror=columns[i].cells[j])
    whole = table_of(names, {(j, i): cell for (i, j), cell in cells.items()} | cells, sheet, decimal)
    whole.columns.insert(0, Column("", 0, names, whole.columns[0].lines))
    whole.notes.extend([*typed.notes, Note("distances", count=n), *[Note("mirrored")] * bool((given != given.T).any())])
    whole.notes.extend([Note("not_distances", columns=list(sheet.unused))] * bool(sheet.unused))
    return Distances(whole, small, names, np.maximum(D, D.T))


@contextmanager
def width_explained() -> Iterator[None]:
    """A matrix of too many samples is refused by the reader of files, which knows only of columns."""
    try:
        yield
    except InputError as error:
        if error.key != "too_many_columns":
            raise
        raise InputError("too_many_distances", limit=limits.COLUMNS) from None


def read_either(grid: Grid, reading: DistanceReading) -> Points | Distances:
    insisted = reading.rows_are == "distances"
    if reading.rows_are == "points" or not any(map(any, grid)):
        return read_points(grid, reading)
    sheet = take_apart(grid, reading.header)
    if sheet.rows and len(sheet.rows) <= limits.COLUMNS + 2 and (found := placed(sheet)):
        n, cells = found[0], without_padding(*found)
        if insisted or looks_like_distances(sheet, n, cells):
            limits.check("distances", n, limits.COLUMNS)
            return read_distances(sheet, n, cells, reading.decimal)
    if insisted:
        raise InputError("not_square", rows=len(sheet.rows), columns=max(map(len, sheet.rows), default=0))
    return read_points(grid, reading)


POINTS_OR_DISTANCES: Kind[Points | Distances] = Kind(
    "points-or-distances",
    DistanceReading,
    read_either,
    POINTS.shapes,
    from_file=width_explained()(read_file),
    from_text=width_explained()(read_text),
)
