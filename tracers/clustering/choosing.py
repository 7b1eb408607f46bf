"""Pictures on which practice's answers are clicked: a handle for each pair, and samples that have no coordinates."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from tracers.clustering.hulls import COLOURS
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Value

SHARES = np.array([0.5, 0.4, 0.6, 0.3, 0.7])[:, None]
ROOMY = 0.09  # Of the plot's size.


def handles(segments: Sequence[Matrix], box: Box, taken: Matrix) -> Matrix:
    """A place on each segment, as near its middle as the points that are `taken` and the other handles allow."""
    for start, end in segments:
        places = start + SHARES * (end - start)
        room = np.linalg.norm((places[:, None] - taken) / box.size, axis=2).min(axis=1)
        taken = np.vstack([taken, places[np.minimum(room, ROOMY).argmax()]])
    return taken[-len(segments) :]


def offered(segments: Sequence[Matrix], places: Matrix) -> list[Mark]:
    return [
        Stroke("offered", apart(segments), "muted", 1),
        Dots("handles", places, "model", "ring", 11, name=Say("hierarchy_handle")),
    ]


class Ring:
    """The samples of a distance matrix, clockwise in their given order."""

    def __init__(self, names: Sequence[Value], count: int) -> None:
        angles = np.linspace(0, math.tau, count, endpoint=False)
        self.xy, self.box = np.column_stack([np.sin(angles), np.cos(angles)]), Box(-1.5, 1.5, -1.35, 1.35)
        self.size = 11 if names else 4
        marks = [Dots("samples", self.xy, "muted", size=self.size)]
        marks += [Dots("names", 1.22 * self.xy, "ink", "none", labels=names)] * bool(names)
        self.backdrop = Backdrop("ring", self.box, ("", ""), marks, equal=True, note=Say("hierarchy_ring_note"))

    def plot(self, clusters: Iterable[tuple[int, Vector]], ringed: Sequence[int] = ()) -> Plot:
        """Each cluster is its colour and its samples, which a line ties together."""
        by_colour, marks = defaultdict[int, list[Matrix]](list), list[Mark]()
        for tone, samples in clusters:
            by_colour[tone % COLOURS].append(self.xy[samples])
        for colour, groups in by_colour.items():
            marks += [
                Stroke(f"tie-{colour}", apart(groups), colour, 3),
                Dots(f"cluster-{colour}", np.vstack(groups), colour, size=self.size + 3),
            ]
        rings = Dots("ringed", self.xy[list(ringed)], "focus", "ring", self.size + 11)
        return Plot(Say("hierarchy_ring"), self.backdrop, [*marks, rings])
