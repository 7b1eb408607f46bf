"""What a click or a drag on a picture does to the problem."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix
from inputs import edits
from inputs.files import Grid
from inputs.kinds.links import Links
from inputs.kinds.points import LabelledPoints, Points
from inputs.kinds.targets import ClassifiedPoints, Regression
from tracers.kit.plane import Plane
from tracers.solve import Run

REACH = 22  # Pixels from a point within which a finger has hit it.
MOST_CLASSES = 5  # That have a tool of their own.


@dataclass(frozen=True)
class Change:
    grid: Grid | None = None
    setting: tuple[str, str] | None = None


def tools(run: Run) -> list[str]:
    if isinstance(run.data, LabelledPoints | ClassifiedPoints):
        return ["move", *(f"add-{group}" for group in range(min(len(run.data.classes), MOST_CLASSES))), "remove"]
    if isinstance(run.data, Points):
        return ["move", "add", "remove"]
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
    if not isinstance(data, Points):
        name, point = next(iter(run.replay.handles.items()))
        place = [*map(tidy, gesture["to"], np.abs(gesture["pixel"]))][: point.shape[1]]
        return Change(setting=(name, ", ".join(place)))
    plane, pixel = Plane(data), np.abs(gesture["pixel"])
    xy, axes = plane.xy, data.axes
    if isinstance(data, Regression) and plane.dimension == 1:  # The target goes up the plot.
        xy, axes = np.column_stack([data.X[:, 0], data.y]).astype(float), (0, 1)
    values = {axis: tidy(at, size) for axis, at, size in zip(axes, gesture["to"], pixel, strict=False)}

    def hit(xy: Matrix) -> int | None:
        distances = np.hypot(*((xy - gesture["from"]) / pixel).T)
        return int(np.argmin(distances)) if distances.min() <= REACH else None

    if tool.startswith("add"):
        return Change(edits.add_point(grid, data, values, int(tool.partition("-")[2] or 0)))
    for name, points in run.replay.handles.items():
        if tool == "move" and (held := hit(plane.project(points))) is not None:
            rows = [[str(value) for value in point] for point in points]
            rows[held] = [values.get(axis, text) for axis, text in enumerate(rows[held])]
            return Change(setting=(name, "; ".join(", ".join(row) for row in rows)))
    if (row := hit(xy)) is None:
        return Change()
    return Change(edits.move_point(grid, data, row, values) if tool == "move" else edits.remove_point(grid, data, row))


def tidy(value: float, pixel: float) -> str:
    """The roundest number within a few pixels."""
    places = -math.floor(math.log10(10 * pixel))
    text = f"{round(value, places):z.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
