"""The low-rank lesson's pictures: the matrix as it sharpens, and its error and storage against k."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from algorithms.arithmetic import Matrix, Number
from inputs.kinds.matrices import NamedMatrix
from inputs.kinds.pictures import Picture
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex

CELLS, STRETCHED = 64, 240  # A matrix with a side longer than the first is drawn as a square of the second.
THUMBNAIL = 160
POSITIVE, NEGATIVE = np.array([0, 114, 178]), np.array([213, 94, 0])


class Painter:
    """A photograph is shown as itself, and any other matrix as a heat map."""

    def __init__(self, data: NamedMatrix | Picture) -> None:
        self.photo = data if isinstance(data, Picture) else None
        self.largest = float(np.abs(data.A).max())
        self.note = None if self.photo else Say("heat_map")

    def whole(self, values: Matrix) -> NDArray[np.uint8]:
        return self.photo.pixels(values) if self.photo else heat_map(values.astype(float) / self.largest)

    def part(self, values: Matrix) -> NDArray[np.uint8]:
        """A layer or an error, small and at full contrast. In a photograph's, 0 is grey."""
        if not self.photo:
            return heat_map(values.astype(float) / (float(np.abs(values).max()) or 1))
        every = max(len(values), values.shape[1] // self.photo.planes) // THUMBNAIL or 1
        reach = np.percentile(np.abs(values[::every, ::every]), 99) or 1
        return self.photo.pixels(128 + values * (127 / reach))[::every, ::every]


def heat_map(values: Matrix) -> NDArray[np.uint8]:
    """From −1 to 1."""
    longer = max(values.shape)
    sides = (STRETCHED if longer > CELLS else size * (longer // size) for size in values.shape)  # Roughly square.
    values = values[np.ix_(*(np.arange(side) * size // side for side, size in zip(sides, values.shape, strict=True)))]
    tint, strength = np.where(values[..., None] > 0, POSITIVE, NEGATIVE), np.abs(values).clip(0, 1)[..., None]
    return (242 + strength * (tint - 242)).round().astype(np.uint8)


class Costs:
    """Error and storage, each as a percentage of the whole matrix's."""

    def __init__(self, squared_errors: Sequence[Number], last: int, share_per_layer: float) -> None:
        k, errors = np.arange(last + 1), np.array(squared_errors[: last + 1], dtype=float)
        self.error = np.column_stack([k, 100 * np.sqrt(errors / errors[0])])
        self.storage = np.column_stack([k, 100 * share_per_layer * k])
        box = Box(-0.04 * last, 1.04 * last, -5, 1.08 * max(self.storage[-1, 1], 100))
        whole = Stroke("whole", [(box.left, 100), (box.right, 100)], "muted", 1, True)
        self.backdrop = Backdrop("costs", box, (Tex("k"), "%"), [whole])

    def plot(self, known: int, k: int) -> Plot:
        marks: list[Mark] = [
            Stroke("error", self.error[: known + 1], "bad", name=Say("error")),
            Stroke("storage", self.storage[: known + 1], "model", dashed=True, name=Say("storage")),
            Dots("now", [self.error[k], self.storage[k]], "focus", size=9),
        ]
        return Plot(Say("costs"), self.backdrop, marks)
