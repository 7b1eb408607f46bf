"""A run's tables as CSV, for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from numbers import Integral

from render.documents.outline import plain, solution
from render.typeset import SCALARS, Typesetter
from tracers.kit.frame import Block, Matrices, Table
from tracers.kit.phrases import Spoiler, Value
from tracers.solve import Run

# Spreadsheets would run the first as a formula, and read the second as a date.
FORMULA, DATE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]"), re.compile(r"\d+ ?[/-] ?\d+")
NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def as_csv(run: Run, index: int, typesetter: Typesetter) -> bytes:
    """The worked solution, the answer, and then the tables and matrices of one step."""
    panels = [panel for column in run.replay.frame_at(index).columns for panel in column]
    file = io.StringIO()
    writer = csv.writer(file)
    for part in [*solution(run), *panels]:
        for rows in blocks(part):
            writer.writerows([cell(value, typesetter) for value in row] for row in [*rows, []])
    return file.getvalue().encode("utf-8-sig", errors="replace")  # Without the mark, Chinese Excel assumes GBK.


def blocks(part: object) -> Iterator[list[Sequence[Value]]]:
    if isinstance(part, Table):
        title, note = ([[value]] if value else [] for value in (part.title, part.note))
        yield [*title, part.header, *(row.cells for row in part.rows), *note]
    for term in part.terms if isinstance(part, Matrices) else ():
        if isinstance(term, Block):
            head = [[*[None] * bool(term.row_names), *term.column_names]] * bool(term.column_names)
            yield [[term.name], *head, *([*term.row_names[i : i + 1], *row] for i, row in enumerate(term.entries))]


def cell(value: Value, typesetter: Typesetter) -> str:
    value = plain(value)
    value = value.value if isinstance(value, Spoiler) else value
    if isinstance(value, SCALARS):
        text = str(value) if isinstance(value, Integral) else f"{float(value):z.15g}"
        return text.replace("-inf", "−∞").replace("inf", "∞")
    text = typesetter.text(value)
    return f"'{text}" if (FORMULA.match(text) and not NUMBER.fullmatch(text)) or DATE.fullmatch(text) else text
