"""Clusters on the plane: their points in colour, inside a rounded outline."""

import math
from collections.abc import Iterable

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from inputs.kinds.points import Points
from tracers.kit.geometry import apart
from tracers.kit.marks import Area, Dots, Mark, Role, Stroke
from tracers.kit.phrases import Say
from tracers.kit.plane import Plane

COLOURS, COLOURED_POINTS, MOST_HULLS = 8, 600, 24
ANGLES = np.linspace(0, math.tau, 33)
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def with_headroom(data: Points) -> Plane:
    """Leaves room above the highest point for its outline and its name, even in a small panel."""
    X = data.X.astype(float)
    return Plane(data, X.max(axis=0) + 0.1 * np.ptp(X, axis=0) * data.hand_sized)


def hull(plane: Plane, rows: Vector, margin: float = 0.035) -> Matrix:
    """The outermost point in each direction, pushed out by a share of the plot's size."""
    unit = np.full(2, max(plane.box.size)) if plane.equal else plane.box.size
    xy = plane.xy[rows]
    return (
        xy[np.argmax((xy / unit) @ DIRECTIONS.T, axis=0)]
        + margin * (1 if plane.data.hand_sized else 0.4) * unit * DIRECTIONS
    )


def outlines(plane: Plane, id: str, groups: Iterable[Vector], role: Role = "focus", dashed: bool = True) -> Stroke:
    return Stroke(id, apart(hull(plane, rows, 0.05) for rows in groups), role, 2, dashed)


def stride(plane: Plane) -> int:
    return -(-len(plane.xy) // COLOURED_POINTS)


def sampling(plane: Plane) -> Say | None:
    return Say("hierarchy_sampled", every=stride(plane)) if stride(plane) > 1 else None


def coloured(plane: Plane, clusters: Iterable[tuple[int, Vector]], colours: int = 0) -> list[Mark]:
    """Each cluster is its colour and its rows. Of many, the largest get a hull; of many points, some are coloured.

    So many `colours` get a mark even while unused, since marks are stacked in the order in which they first appear.
    """
    ranked = sorted((cluster for cluster in clusters if len(cluster[1])), key=lambda cluster: -len(cluster[1]))
    tones, every = np.full(len(plane.xy), -1), stride(plane)
    for tone, rows in ranked:
        tones[rows] = tone % COLOURS
    marks: list[Mark] = []
    for colour in sorted({*np.unique(tones[tones >= 0]).tolist(), *range(min(colours, COLOURS))}):
        hulls = apart(hull(plane, rows) for tone, rows in ranked[:MOST_HULLS] if tone % COLOURS == colour)
        points = plane.xy[::every][tones[::every] == colour]
        marks += [
            Area(f"hull-{colour}", hulls, colour, 0.14),
            Dots(f"cluster-{colour}", points, colour, size=plane.dot_size + 2),
        ]
    return marks
