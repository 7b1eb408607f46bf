"""A class list: each student's row becomes a seed."""

from inputs.files import Grid
from inputs.table import ROW_NUMBER_HEADERS, folded

HEADERS = ROW_NUMBER_HEADERS | {"name", "student", "student id", "student number", "seed", "姓名", "學號", "名字"}
TITLE_ROWS = 5


def seeds_of(grid: Grid) -> list[str]:
    """A header, and any title above it, is known by its words. A row's cells are joined by spaces."""
    rows = [[cell for cell in row if cell] for row in grid if any(row)]
    heads = [line for line, row in enumerate(rows[:TITLE_ROWS]) if HEADERS & {*map(folded, [*row, " ".join(row)])}]
    return [" ".join(row) for row in rows[heads[-1] + 1 if heads else 0 :]]
