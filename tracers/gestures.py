"""What a click or a drag on a picture does to the problem."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.arithmetic import Vector
from inputs import edits
from inputs.files import Grid
from inputs.kinds.links import Links
from inputs.kinds.points import Points
from inputs.table import Column
from tracers.solve import Run
from tracers.trees.replay import GrowthReplay

REACH = 22  # Pixels from a point within which a finger has hit it.
MOST_CLASSES = 5  # That have a tool of their own.


@dataclass(frozen=True)
class Change:
    grid: Grid | None = None
    setting: tuple[str, str] | None = None


def tools(run: Run) -> list[str]:
    if isinstance(run.data, Points) or isinstance(run.replay, GrowthReplay):
        adding = [f"add-{group}" for group in range(len(edits.classes_in(run.data)))][:MOST_CLASSES]
        return ["move", *(adding or ["add"]), "remove"]
    if isinstance(run.data, Links):
        return ["link"] if run.data.hand_sized else []
    return ["place"] if run.replay.handles else []


def apply_gesture(run: Run, gesture: Mapping[str, Any]) -> Change:
    """`gesture` holds a tool, where it began and ended and, on a plot, the size of a pixel in data units."""
    data, grid, tool = run.data, run.problem.grid, gesture["tool"]
    if tool == "level" and gesture["setting"] in run.problem.entry.settings:
        return Change(setting=(gesture["setting"], tidy(max(gesture["to"][1], 0), abs(gesture["pixel"][1]) / 3)))
    if isinstance(data, Links):
        return Change(edits.toggle_link(grid, data, gesture["from"], gesture["to"]))
    if isinstance(data, Points):
        axes = [data.roles.features[axis] for axis in data.axes]
        return edit_points(run, data, gesture, axes, np.arange(len(data.X)))
    if isinstance(run.replay, GrowthReplay):
        return edit_points(run, run.replay.data, gesture, run.replay.plotted(), run.replay.rows)
    name, point = next(iter(run.replay.handles.items()))
    place = [*map(tidy, gesture["to"], np.abs(gesture["pixel"]))][: point.shape[1]]
    return Change(setting=(name, ", ".join(place)))


def edit_points(run: Run, data: edits.Plotted, gesture: Mapping[str, Any], axes: list[Column], rows: Vector) -> Change:
    """The plot shows these `rows`. With a single axis, they lie along it unless there is a target to go up the plot."""
    grid, tool, pixel, numbers = run.problem.grid, gesture["tool"], np.abs(gesture["pixel"]), edits.numbers_of(data)
    if len(axes) == 1 and data.roles.label in numbers:
        axes = [*axes, data.roles.label]
    values = {column: tidy(at, size) for column, at, size in zip(axes, gesture["to"], pixel, strict=False)}

    def hit(points: Mapping[Column, Vector], lanes: Vector | float = 0) -> int | None:
        x, y, *_ = *(np.asarray(points[column], dtype=float) for column in axes), lanes
        distances = np.hypot((x - gesture["from"][0]) / pixel[0], (y - gesture["from"][1]) / pixel[1])
        return int(np.argmin(distances)) if distances.min() <= REACH else None

    if tool.startswith("add"):
        return Change(edits.add_point(grid, data, values, int(tool.partition("-")[2] or 0), rows[-1]))
    for name, points in run.replay.handles.items():
        by_column = dict(zip(data.roles.features, points.T, strict=True))
        if tool == "move" and by_column.keys() >= set(axes) and (held := hit(by_column)) is not None:
            texts = [[str(value) for value in point] for point in points]
            texts[held] = [values.get(column, text) for column, text in zip(by_column, texts[held], strict=True)]
            return Change(setting=(name, "; ".join(", ".join(row) for row in texts)))
    if (place := hit({column: numbers[column][rows] for column in axes}, run.replay.lanes)) is None:
        return Change()
    row = rows[place]
    return Change(edits.move_point(grid, data, row, values) if tool == "move" else edits.remove_point(grid, data, row))


def tidy(value: float, pixel: float) -> str:
    """The roundest number within a few pixels."""
    places = -math.floor(math.log10(10 * pixel))
    text = f"{round(value, places):z.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
