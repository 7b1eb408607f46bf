"""Tables and matrices as text in a grid, made smaller until they fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from render.figures.canvas import LEADING, Canvas, Room, tint, width_of, wrapped
from render.tables import block_cells
from render.typeset import Typesetter
from tracers.kit.frame import Block, Cell, Matrices, Row, Table, excerpt
from tracers.kit.phrases import Value

SIZE, PADDING = 13, 12
LINE = SIZE * LEADING
SMALLEST = 0.62  # A longer table shows only the rows around the lit one.
WIDEST_CELL = 230


@dataclass(frozen=True)
class Grid:
    rows: Sequence[tuple[Row, Sequence[Sequence[str]]]]  # Each with its cells' lines of text.
    widths: Sequence[float]

    @classmethod
    def of(cls, rows: Sequence[Row], typesetter: Typesetter, width: float = 0, heading: int = 0) -> "Grid":
        """The first `heading` rows wrap, rather than widen their columns."""
        texts = [[typesetter.text(as_cell(value).value) for value in row.cells] for row in rows]
        count = max(map(len, texts))
        needs = [
            [min(width_of(text, SIZE), 80 if number < heading else WIDEST_CELL) + PADDING for text in row]
            for number, row in enumerate(texts)
            if len(row) == count
        ]
        widths = [max(column) for column in zip(*needs, strict=True)]
        widths = [need * max(width / sum(widths), 1) for need in widths]
        lines = [
            [wrapped(text, SIZE, room - PADDING + 1) for text, room in zip(row, spans(row, widths), strict=False)]
            for row in texts
        ]
        return cls(list(zip(rows, lines, strict=True)), widths)

    @property
    def heights(self) -> list[float]:
        return [LINE * max(map(len, cells), default=1) for _, cells in self.rows]

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        for (row, cells), height in zip(self.rows, self.heights, strict=True):
            widths = spans(cells, self.widths)
            if row.state == "focus":
                canvas.box(Room(left, top, sum(widths), height), facecolor=tint("focus", 0.24))
            for value, lines, x, width in zip(row.cells, cells, accumulate([left, *widths]), widths, strict=False):
                cell = as_cell(value)
                draw_cell(canvas, Room(x, top, width, height), replace(cell, state=cell.state or row.state), lines)
            top += height


def spans(cells: Sequence[object], widths: Sequence[float]) -> Sequence[float]:
    return [sum(widths)] if len(cells) == 1 else widths


def as_cell(value: Value) -> Cell:
    return value if isinstance(value, Cell) else Cell(value)


def draw_cell(canvas: Canvas, room: Room, cell: Cell, lines: Sequence[str]) -> None:
    if cell.state == "focus":
        canvas.box(room, facecolor=tint("focus", 0.24))
    if cell.bar is not None:
        bar = replace(room.inset(0, 2, 2), width=room.width * max(0, min(cell.bar, 1)))
        canvas.box(bar, facecolor=tint("model" if cell.role is None else cell.role, 0.24))
    role = cell.role if cell.role is not None else cell.state if cell.state in ("good", "bad") else "ink"
    for number, line in enumerate(lines):
        y = room.top + room.height / 2 + LINE * (number - (len(lines) - 1) / 2)
        canvas.text(room.left + room.width / 2, y, line, SIZE, tint(role, 0.4 if cell.state == "dim" else 1), "center")


def table(canvas: Canvas, room: Room, panel: Table, typesetter: Typesetter) -> None:
    header = Row([Cell(as_cell(value).value, role="muted") for value in panel.header])
    grid = Grid.of([header, *panel.rows], typesetter, room.width, heading=1)
    width = sum(grid.widths)
    tallest = room.height / min(SMALLEST, room.width / width)
    if sum(grid.heights) > tallest:
        count = max(int((tallest - grid.heights[0]) / max(grid.heights[1:])) - 1, 1)
        lit = next((number for number, row in enumerate(panel.rows) if row.state == "focus"), 0)
        start = 1 + max(min(lit - count // 2, len(panel.rows) - count), 0)
        more = (Row([Cell(None, "dim")]), [[typesetter.text(excerpt(count, len(panel.rows)))]])
        grid = replace(grid, rows=[grid.rows[0], *grid.rows[start : start + count], more])
    canvas = canvas.fitted(room, width, sum(grid.heights))
    canvas = replace(canvas, origin=(canvas.origin[0], room.top))
    grid.draw(canvas, 0, 0)
    canvas.box(Room(0, grid.heights[0], width, 1), facecolor=tint("ink", 0.2))


@dataclass(frozen=True)
class Term:
    """A matrix under its name, or a sign between matrices."""

    name: str
    grid: Grid | None = None
    named: tuple[bool, bool] = (False, False)  # Its rows, and its columns.

    @classmethod
    def of(cls, term: Block | Value, typesetter: Typesetter) -> "Term":
        if not isinstance(term, Block):
            return cls(typesetter.text(term))
        rows = [Row([*term.row_names[i : i + 1], *cells]) for i, cells in enumerate(block_cells(term))]
        head = [Row([*[None] * bool(term.row_names), *term.column_names])] * bool(term.column_names)
        return cls(typesetter.text(term.name), Grid.of([*head, *rows], typesetter), (bool(term.row_names), bool(head)))

    @property
    def width(self) -> float:
        return max(width_of(self.name, SIZE), sum(self.grid.widths) if self.grid else 0) + PADDING

    @property
    def height(self) -> float:
        return LINE + (sum(self.grid.heights) if self.grid else 0) + 8

    def draw(self, canvas: Canvas, left: float, middle: float) -> None:
        top, centre = middle - self.height / 2, left + self.width / 2
        canvas.text(centre, top + LINE / 2 if self.grid else middle + 6, self.name, SIZE, tint("ink"), "center")
        if self.grid:
            (widths, heights), (row_names, column_names) = (self.grid.widths, self.grid.heights), self.named
            left, top = centre - sum(widths) / 2, top + LINE
            self.grid.draw(canvas, left, top)
            top, height = top + column_names * heights[0], sum(heights[column_names:])
            for x, inward in ((left + row_names * widths[0], 0), (left + sum(widths), 4)):
                for part in (Room(x, top, 1, height), *(Room(x - inward, y, 5, 1) for y in (top, top + height - 1))):
                    canvas.box(part, facecolor=tint("ink"))


def matrices(canvas: Canvas, room: Room, panel: Matrices, typesetter: Typesetter) -> None:
    terms = [Term.of(term, typesetter) for term in panel.terms]

    def flowed(width: float) -> tuple[list[list[Term]], float, float]:
        lines: list[list[Term]] = [[]]
        for term in terms:
            if lines[-1] and sum(earlier.width for earlier in lines[-1]) + term.width > width:
                lines.append([])
            lines[-1].append(term)
        widest = max(sum(term.width for term in line) for line in lines)
        return lines, widest or 1, sum(max((term.height for term in line), default=1) for line in lines)

    layouts = (flowed(room.width / scale) for scale in (0.3, 0.5, 0.7, 0.85, 1))
    lines, width, height = max(layouts, key=lambda flow: min(room.width / flow[1], room.height / flow[2], 1))
    canvas, top = canvas.fitted(room, width, height, 1.4), 0.0
    for line in lines:
        left, tallest = (width - sum(term.width for term in line)) / 2, max((term.height for term in line), default=0)
        for term in line:
            term.draw(canvas, left, top + tallest / 2)
            left += term.width
        top += tallest
