"""Changes to the learner's grid that come from a gesture on a picture."""

from collections.abc import Mapping, Sequence

from algorithms.arithmetic import Vector
from inputs.files import Grid, grid_of
from inputs.kinds.cases import Cases
from inputs.kinds.kind import Data
from inputs.kinds.links import Links
from inputs.kinds.points import LabelledPoints, Points
from inputs.kinds.targets import ClassifiedPoints, Regression
from inputs.table import Column

Plotted = Points | Cases


def with_cells(grid: Grid, line: int, cells: Mapping[int, str]) -> Grid:
    """The grid with some cells of one row replaced. The row after the last is a new one."""
    old = grid[line] if line < len(grid) else ()
    row = [cells.get(place, old[place] if place < len(old) else "") for place in range(max(len(old), max(cells) + 1))]
    return grid_of([*grid[:line], row, *grid[line + 1 :]])


def numbers_of(data: Plotted) -> dict[Column, Vector]:
    """The columns that a plot can have as its axes."""
    if isinstance(data, Cases):
        pairs = zip(data.roles.features, data.features, strict=True)
        found = {column: feature.column for column, feature in pairs if feature.values is None}
    else:
        found = dict(zip(data.roles.features, data.X.T, strict=True))
    if data.roles.label and (isinstance(data, Regression) or (isinstance(data, Cases) and not data.classes)):
        found[data.roles.label] = data.y
    return found


def classes_in(data: Data) -> Sequence[str]:
    return data.classes if isinstance(data, LabelledPoints | ClassifiedPoints | Cases) else ()


def typed(data: Plotted, values: Mapping[Column, str]) -> dict[int, str]:
    mark = data.table.mark([*numbers_of(data)])
    return {column.place: text.replace(".", mark) for column, text in values.items()}


def move_point(grid: Grid, data: Plotted, row: int, values: Mapping[Column, str]) -> Grid:
    return with_cells(grid, data.table.columns[0].lines[row], typed(data, values))


def add_point(grid: Grid, data: Plotted, values: Mapping[Column, str], group: int, model: int) -> Grid:
    """Numbers that the plot does not show get their mean, and other columns copy the row `model`."""
    means = {column: f"{float(numbers.mean()):.4g}" for column, numbers in numbers_of(data).items()}
    cells = {column.place: column.cells[model] for column in data.table.columns} | typed(data, {**means, **values})
    if data.roles.naming:
        size, taken = len(data.table), set(data.roles.row_names)
        cells[data.roles.naming.place] = next(str(n) for n in range(size + 1, 2 * size + 2) if str(n) not in taken)
    if data.roles.label and classes_in(data):
        cells[data.roles.label.place] = classes_in(data)[group]
    return with_cells(grid, len(grid), cells)


def remove_point(grid: Grid, data: Plotted, row: int) -> Grid:
    line = data.table.columns[0].lines[row]
    return grid[:line] + grid[line + 1 :]


def toggle_link(grid: Grid, data: Links, source: int, target: int) -> Grid:
    """Add the link, or remove it if it is there. Its two pages stay in the graph."""
    start, end = data.columns
    doomed = {line for line, link in zip(start.lines, data.row_links, strict=True) if link == (source, target)}
    if not doomed:
        return with_cells(grid, len(grid), {start.place: data.nodes[source], end.place: data.nodes[target]})
    grid = tuple(row for line, row in enumerate(grid) if line not in doomed)
    mentioned = {page for link in data.row_links if link != (source, target) for page in link}
    for page in sorted({source, target} - mentioned):
        grid = with_cells(grid, len(grid), {start.place: data.nodes[page]})
    return grid
