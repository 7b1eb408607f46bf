"""What practice asks before a step is revealed. The entry that `ask` names also holds a `topic` and a `hint`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from tracers.kit.frame import Columns
from tracers.kit.phrases import Say, Value

LONGEST_ANSWER = 6  # Numbers in one blank. Nobody practises on longer vectors.


@dataclass(frozen=True)
class Option:
    label: Value
    xy: ArrayLike | None = None  # Where a click on the first plot chooses it.
    vertex: int | None = None  # The vertex of the graph that chooses it.
    slip: Say | None = None  # The classic mistake that leads to it.


@dataclass(frozen=True)
class Pick:
    ask: Say
    options: Sequence[Option]
    right: Sequence[int]  # Every tied option. The replay follows the first.
    columns: Columns | None = None  # Default: those of the step before.


@dataclass(frozen=True)
class Fill:
    ask: Say
    blanks: Sequence[tuple[Value, Value]]  # A name, and its number or vector.
    slips: Sequence[tuple[Say, Sequence[Value]]] = ()  # What a classic mistake puts in each blank; None for anything.
    also: Sequence[Sequence[Value]] = ()  # Equally right values for the blanks, such as the opposite sign.
    columns: Columns | None = None


Question = Pick | Fill


def either_or(ask: Say, yes: Value, no: Value, is_yes: bool, slip: Say | None = None) -> Pick:
    """`slip` explains the wrong one of the two."""
    return Pick(ask, [Option(yes, slip=slip), Option(no, slip=slip)], [0 if is_yes else 1])


def other_logarithms(bits: float) -> list[tuple[Say, Sequence[Value]]]:
    """The slips of working out a quantity in bits with the wrong logarithm."""
    return [(Say("slip_natural_log"), [bits * math.log(2)]), (Say("slip_common_log"), [bits * math.log10(2)])]
