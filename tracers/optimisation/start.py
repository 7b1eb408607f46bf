"""Where a run on a typed function begins, and in which arithmetic."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np

from algorithms.arithmetic import Vector, exact
from algorithms.optimisation.function import Function
from algorithms.optimisation.objective import Halt, State, evaluated
from inputs.errors import InputError
from tracers.kit.phrases import Say

Typed = Sequence[Fraction] | None
USUAL = exact([0, 1, 2, -1, "1/2", -2, 5, -5, 20, 200])


def short(*values: Fraction | None) -> bool:
    """Whether these are numbers that anyone would carry as fractions."""
    return all(value is None or value.denominator <= 10**6 for value in values)


def fitted(function: Function, typed: Sequence[Fraction], name: str) -> Vector:
    """One number stands for both variables, so that a second variable can be typed without more ado."""
    if len(typed) > function.dimension:
        raise InputError("start_too_long", name=name, count=len(typed), wanted=function.dimension)
    return np.resize(exact(typed), function.dimension)


def starting_state(function: Function, typed: Typed, in_fractions: bool) -> State:
    """Where none is typed, the first round point at which the function has a slope."""
    if typed is None:
        for x in product(USUAL, repeat=function.dimension):
            with suppress(Halt):
                if (state := evaluated(function, 0, np.array(x, dtype=object if in_fractions else float))).g.any():
                    return state
        raise InputError("no_start")
    start = fitted(function, typed, "start")
    try:
        return evaluated(function, 0, start if in_fractions and short(*start) else start.astype(float))
    except Halt:
        raise InputError("start_outside", text=", ".join(f"{float(value):g}" for value in start)) from None


def remarks_on_start(function: Function, typed: Typed) -> list[Say]:
    return [Say("descent_start_repeated")] if typed and len(typed) < function.dimension else []
