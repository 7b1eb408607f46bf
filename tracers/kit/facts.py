"""Step records as plain data, for `mlreplay run --json`."""

import math
import re
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np

from algorithms.arithmetic import POSITION, Root
from algorithms.trees.tree import Feature, Node


def step_facts(step: Any) -> dict[str, Any]:
    return {"step": re.sub(r"(?<!^)(?=[A-Z])", "-", type(step).__name__).lower(), **facts(step)}


def facts(value: Any) -> Any:
    """Fractions become strings such as "15/148", unless they are whole; positions count from 1."""
    match value:
        case Fraction():
            return value.numerator if value.denominator == 1 else str(value)
        case Root():
            return float(value)
        case float():
            return float(value) if math.isfinite(value) else None
        case np.ndarray() if value.dtype != object:
            return value.tolist()
        case np.generic():
            return value.item()
        case np.ndarray() | list() | tuple():
            return [facts(item) for item in value]
        case dict():
            return {key: facts(item) for key, item in value.items()}
        case Node():
            return value.id + 1
        case Feature():
            return value.name
    if not is_dataclass(value):
        return value
    return {
        name: facts(from_one(item) if is_position else item)
        for name, is_position in shown_fields(value.__class__)
        for item in [getattr(value, name)]
    }


def from_one(positions: Any) -> Any:
    if isinstance(positions, list | tuple):
        return [*map(from_one, positions)]
    return None if positions is None else positions + 1


@cache
def shown_fields(record: type[Any]) -> list[tuple[str, bool]]:
    """Each field's name, and whether it holds positions. Fields left out of the repr are bookkeeping."""
    hints = get_type_hints(record, include_extras=True)
    return [(entry.name, holds_positions(hints[entry.name])) for entry in fields(record) if entry.repr]


def holds_positions(hint: Any) -> bool:
    return hint == POSITION or any(map(holds_positions, get_args(hint)))
