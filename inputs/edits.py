"""Changes to the learner's grid that come from a gesture on a picture."""

from collections.abc import Mapping

from inputs.files import Grid, grid_of
from inputs.kinds.links import Links
from inputs.kinds.points import LabelledPoints, Points
from inputs.kinds.targets import ClassifiedPoints, Regression


def with_cells(grid: Grid, line: int, cells: Mapping[int, str]) -> Grid:
    """The grid with some cells of one row replaced. The row after the last is a new one."""
    old = grid[line] if line < len(grid) else ()
    row = [cells.get(place, old[place] if place < len(old) else "") for place in range(max(len(old), max(cells) + 1))]
    return grid_of([*grid[:line], row, *grid[line + 1 :]])


def coordinates(data: Points, values: Mapping[int, str]) -> dict[int, str]:
    """`values` are by feature. The number after the last feature's stands for a regression's target."""
    columns = [*data.roles.features, *([data.roles.label] if isinstance(data, Regression) and data.roles.label else [])]
    mark = data.table.mark(columns)
    return {columns[axis].place: text.replace(".", mark) for axis, text in values.items()}


def move_point(grid: Grid, data: Points, row: int, values: Mapping[int, str]) -> Grid:
    return with_cells(grid, data.table.columns[0].lines[row], coordinates(data, values))


def add_point(grid: Grid, data: Points, values: Mapping[int, str], group: int) -> Grid:
    """Features that the plot does not show get their mean, and other columns copy the last row."""
    means = {axis: f"{float(mean):.4g}" for axis, mean in enumerate(data.X.mean(axis=0))}
    cells = {column.place: column.cells[-1] for column in data.table.columns}
    cells |= coordinates(data, {**means, **values})
    if data.roles.naming:
        taken = set(data.roles.row_names)
        cells[data.roles.naming.place] = next(
            str(n) for n in range(len(data.X) + 1, 2 * len(data.X) + 2) if str(n) not in taken
        )
    if isinstance(data, LabelledPoints | ClassifiedPoints) and data.roles.label:
        cells[data.roles.label.place] = data.classes[group]
    return with_cells(grid, len(grid), cells)


def remove_point(grid: Grid, data: Points, row: int) -> Grid:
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
