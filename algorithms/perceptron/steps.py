"""What happens in a run of the perceptron, in either form."""

from dataclasses import dataclass, field

from algorithms.arithmetic import Index, Number, Vector
from algorithms.perceptron.separability import Overlap, Prospect


@dataclass(frozen=True)
class State:
    k: int  # Updates so far.
    w: Vector
    b: Number
    margins: Vector  # yᵢ(w·xᵢ + b)


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class Mistaken(State):
    i: Index


@dataclass(frozen=True)
class Updated(State):
    i: Index
    previous_w: Vector
    previous_b: Number
    previous_margins: Vector = field(repr=False)


@dataclass(frozen=True)
class Separated(State):
    pass


@dataclass(frozen=True)
class Inseparable(State):
    overlap: Overlap
    repeats: int | None  # The earlier update that left the same w and b.


@dataclass(frozen=True)
class Unfinished(State):
    prospect: Prospect
