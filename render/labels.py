"""Where a plot's labels go: each on the side of its point that covers least, for the player and for figures alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from render.sizes import Size, text_width
from render.typeset import Typesetter
from tracers.kit.frame import Backdrop
from tracers.kit.marks import Dots, Mark

HEIGHT = 14  # Of a line, in pixels, as all lengths here are.
RING = 7  # Left around a data point, since a step may ring it.
MOST_DOTS = 200  # In a thicker cloud no side is better than another.
# Directions, right and up, in order of preference.
SIDES = {
    "class": np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)]),
    "other": np.array([(1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1)]),
    "none": np.array([(0, 0), (0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)]),
}
Boxes = NDArray[np.float64]  # Rows of left, bottom, right, top.


@dataclass(frozen=True)
class Place:
    side: tuple[int, int]
    gap: tuple[float, float]  # From the point to the label's nearest corner or edge.


Places = dict[str, list[Place | None]]  # By mark. A label that has no room anywhere is left out.


def shared_area(boxes: Boxes, others: Boxes) -> NDArray[np.float64]:
    """How much of each box the others cover, added up."""
    sides = np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(boxes[:, None, :2], others[:, :2])
    return np.maximum(sides, 0).prod(axis=2).sum(axis=1)


class Labeller:
    """For one backdrop at one size. Its own labels are placed once, and each frame's around them."""

    def __init__(self, ground: Backdrop, size: Size, typesetter: Typesetter) -> None:
        self.typesetter, self.centre, scale = typesetter, ground.box.centre, np.array(size) / ground.box.size
        self.scale = scale.min() if ground.equal else scale
        self.view = np.array([[-size[0], -size[1], *size]]) / 2
        self.dots = self.dot_boxes(ground.marks)
        self.fixed, self.written = self.arrange(ground.marks, self.dots, np.empty((0, 4)))

    def places(self, marks: Sequence[Mark]) -> Places:
        if not any(isinstance(mark, Dots) and mark.labels for mark in marks):
            return {}
        return self.arrange(marks, np.vstack([self.dots, self.dot_boxes(marks)]), self.written)[0]

    def pixels(self, dots: Dots) -> NDArray[np.float64]:
        return np.nan_to_num((np.asarray(dots.xy, dtype=float).reshape(-1, 2) - self.centre) * self.scale, nan=1e9)

    def dot_boxes(self, marks: Sequence[Mark]) -> Boxes:
        solid = [mark for mark in marks if isinstance(mark, Dots) and mark.shape not in ("none", "ring", "box")]
        boxes = [np.tile(self.pixels(dots), 2) + np.array([-1, -1, 1, 1]) * dots.size / 2 for dots in solid]
        return np.vstack([np.empty((0, 4)), *(each for each in boxes if len(each) <= MOST_DOTS)])

    def arrange(self, marks: Sequence[Mark], dots: Boxes, written: Boxes) -> tuple[Places, Boxes]:
        places: Places = {}
        for mark in marks:
            if not isinstance(mark, Dots) or not mark.labels:
                continue
            sides = SIDES.get(mark.shape, SIDES["other"])
            reach = (2, HEIGHT / 2) if mark.shape == "none" else mark.size / 2 + RING * (mark.shape == "class") + 1
            gaps = sides * reach * np.where(sides.all(axis=1) & (mark.shape != "none"), 0.7, 1)[:, None]
            places[mark.id] = []
            for point, label in zip(self.pixels(mark), mark.labels, strict=False):
                lines = self.typesetter.text(label, decimals=True).split("\n")
                half = np.array([max(map(text_width, lines)), HEIGHT * len(lines)]) / 2
                centres, area = point + gaps + sides * half, 4 * half.prod()
                boxes = np.hstack([centres - half, centres + half])
                illegible = shared_area(boxes, written) + area - shared_area(boxes, self.view)
                # A few square pixels are not worth leaving the usual side for.
                best = int(np.argmin(5 * illegible + shared_area(boxes, dots) + 2 * np.arange(len(sides))))
                fits = illegible[best] <= area / 6
                places[mark.id].append(Place(tuple(sides[best].tolist()), tuple(gaps[best].tolist())) if fits else None)
                written = np.vstack([written, boxes[best]]) if fits else written
        return places, written
