"""A class list: a seed for each student, and the rest of their row to print on the sheet."""

from dataclasses import dataclass

from inputs.files import Grid
from inputs.table import ROW_NUMBER_HEADERS, folded

NUMBER_HEADERS = {"id", "student id", "student number", "seed", "学号", "學號"}
HEADERS = NUMBER_HEADERS | ROW_NUMBER_HEADERS | {"name", "student", "姓名", "名字"}
TITLE_ROWS = 5


@dataclass(frozen=True)
class Student:
    seed: str
    name: str = ""


def students_of(grid: Grid) -> list[Student]:
    """The seed is the student number where a header names that column, and otherwise the whole row."""
    rows = [row for row in grid if any(row)]
    heads = [line for line, row in enumerate(rows[:TITLE_ROWS]) if HEADERS & {*map(folded, [*row, joined(row)])}]
    header, body = (rows[heads[-1]], rows[heads[-1] + 1 :]) if heads else ((), rows)
    at = next((place for place, cell in enumerate(header) if folded(cell) in NUMBER_HEADERS), None)
    return [
        Student(row[at], joined(row[:at] + row[at + 1 :]))
        if at is not None and any(row[at : at + 1])
        else Student(joined(row))
        for row in body
    ]


def joined(cells: tuple[str, ...]) -> str:
    return " ".join(filter(None, cells))
