"""A directed graph, one link per row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from algorithms.arithmetic import Matrix
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid, grid_of, read_text
from inputs.kinds.kind import Data, Kind
from inputs.notation import arrows
from inputs.numbers import is_number
from inputs.settings import Choice, setting
from inputs.table import ROW_NUMBER_HEADERS, Column, Row, TableReading, find_table, folded
from inputs.text_files import file_reader, tidied

SOURCES = {"from", "source", "src", "start", "page", "起点", "起點", "从", "源", "来源", "出发"}
TARGETS = {"to", "target", "dst", "dest", "destination", "end", "link", "终点", "終點", "到", "目标", "指向"}


@dataclass(frozen=True)
class LinkReading:
    header: str = setting(Choice("auto", "yes", "no"), "auto")
    case: str = setting(Choice("ignore", "keep"), "ignore")


@dataclass(frozen=True, eq=False)
class Links(Data):
    nodes: list[str]
    links: Matrix  # One row (from, to) per distinct link.
    columns: tuple[Column, Column]
    row_links: list[tuple[int, int | None]]  # What each row of the table says.


def is_header(first: Row, body: Sequence[Row]) -> bool:
    heads, rest = [folded(cell) for cell in first], {folded(cell) for row in body for cell in row if cell}
    if rest.intersection(heads):
        return False
    if (SOURCES | TARGETS).intersection(heads):
        return True
    if not rest or not all(heads) or any(map(is_number, heads)):
        return False
    if all(map(is_number, rest)):
        return True
    if len(body) > 2 and min(map(len, heads)) > max(map(len, rest)):
        raise InputError("header_or_link", cells=list(first))
    return False


def read_links(grid: Grid, reading: LinkReading) -> Links:
    table = find_table(grid, TableReading(reading.header, "point"), is_header)
    columns = [column for column in table.columns if folded(column.name) not in ROW_NUMBER_HEADERS]
    ends = [column for column in columns if folded(column.name) in SOURCES | TARGETS]
    others = [column for column in columns if column not in ends]
    # A column of numbers may be weights, which must not be dropped quietly.
    if len(ends) == 2 and others and not any(is_number(cell) for column in others for cell in column.cells):
        table.notes.append(Note("not_links", columns=[column.name for column in others]))
        columns = ends
    if len(columns) != 2:
        raise InputError("link_columns", count=len(columns))
    if folded(columns[0].name) in TARGETS and folded(columns[1].name) in SOURCES:
        columns.reverse()
    source, target = columns
    source.require_filled()
    key = str if reading.case == "keep" else folded
    cells = [cell for pair in zip(source.cells, target.cells, strict=True) for cell in pair if cell]
    longest = max(map(len, cells))
    if not table.has_header:  # A first row with one short name is a page without links, not a title.
        alone = [title[0] for title in table.titles if 0 < len(title[0]) <= longest]
        table.notes[:] = [note for note in table.notes if note.slots.get("text") not in alone]
        cells = alone + cells
    spelled: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if spelled.setdefault(key(cell), cell) != cell and table.notes[-1].key != "merged":
            table.notes.append(Note("merged", column=source.name, values=[spelled[key(cell)], cell]))
    alike = [
        [spelled[name], text]
        for dotted, text in spelled.items()
        if (name := dotted.rstrip(".。")) != dotted and name in spelled
    ]
    table.notes.extend(Note("alike_pages", pages=pages) for pages in alike[:1])
    limits.check("nodes", len(spelled), limits.NODES)
    # Sorted, so that the order of the rows does not reorder the matrix.
    keys = sorted(spelled, key=lambda name: (len(name) if name.isdecimal() else 0, name))
    index = {name: number for number, name in enumerate(keys)}
    row_links = [(index[key(a)], index[key(b)] if b else None) for a, b in zip(source.cells, target.cells, strict=True)]
    written = cast("list[tuple[int, int]]", [link for link in row_links if link[1] is not None])
    links = np.array(sorted(set(written)), dtype=np.intp).reshape(-1, 2)
    table.notes.append(Note("links", nodes=len(keys), links=len(links), source=source.name, target=target.name))
    if len(links) < len(written):
        table.notes.append(Note("repeated_links", count=len(written) - len(links)))
    nodes = [spelled[name] for name in keys]
    return Links(table, len(nodes) <= limits.HAND_NODES, nodes, links, (source, target), row_links)


def links_from(text: str) -> Grid:
    rows = arrows(tidied(text))
    return grid_of(rows) if rows else read_text(text)


LINKS = Kind("links", LinkReading, read_links, ("graph",), from_file=file_reader(links_from), from_text=links_from)
