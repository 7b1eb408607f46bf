"""What a plot is made of. A mark keeps its id from frame to frame, and so glides to its new place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from tracers.kit.phrases import Value

# A role is "focus", "good", "bad", "model", "muted", "ink", or a class's number. The theme picks its colour.
Role: TypeAlias = Literal["focus", "good", "bad", "model", "muted", "ink"] | int


@dataclass(frozen=True)
class Dots:
    id: str
    xy: ArrayLike
    role: Role
    # "class" gives each class a shape of its own.
    shape: Literal["class", "ring", "star", "centre", "box", "none"] = "class"
    size: float = 10
    labels: Sequence[Value] = ()
    hover: Sequence[Value] = ()
    name: Value = None  # In the legend.


@dataclass(frozen=True)
class Stroke:
    id: str
    xy: ArrayLike  # A row of NaN lifts the pen.
    role: Role
    width: float = 2
    dashed: bool = False
    name: Value = None


@dataclass(frozen=True)
class Area:
    id: str
    xy: ArrayLike
    role: Role
    opacity: float = 0.1
    name: Value = None


Mark = Dots | Stroke | Area
