"""Settings are declared once, as dataclass fields. Widgets, links and --set all pass them as text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, TypeVar

from inputs import limits
from inputs.errors import InputError, quoted
from inputs.numbers import as_fraction, half_width, literal

T = TypeVar("T")
Parser = Callable[[str, str], Any]  # From a setting's name and text to its value.


@dataclass(frozen=True)
class Declared:
    parse: Parser
    default: str  # Empty where the lesson chooses from the data; the value is then None.


def setting(parse: Parser, default: str = "") -> Any:
    return field(metadata={"declared": Declared(parse, default)})


def declared(settings: type[Any]) -> dict[str, Declared]:
    # A field such as lambda_ is public without its underscore.
    return {entry.name.rstrip("_"): entry.metadata["declared"] for entry in fields(settings)}


def settle(settings: type[T], texts: Mapping[str, str]) -> T:
    """The settings dataclass, from text."""
    values = []
    for name, entry in declared(settings).items():
        text = texts.get(name, "").strip() or entry.default
        limits.check("characters", len(text), limits.SETTING_CHARACTERS)
        values.append(entry.parse(name, text) if text else None)
    return settings(*values)


def number(name: str, text: str) -> Fraction:
    if found := literal(text) or literal(text, ","):
        return as_fraction(found)
    raise InputError("setting_not_number", name=name, text=quoted(text))


@dataclass(frozen=True)
class Amount:
    least: float
    most: float
    above: bool = False  # Whether `least` itself is ruled out.

    def __call__(self, name: str, text: str) -> Fraction:
        value = number(name, text)
        if not self.least <= float(value) <= self.most or (self.above and value == self.least):
            key = "setting_not_above" if self.above else "setting_not_between"
            raise InputError(key, name=name, text=quoted(text), least=f"{self.least:g}", most=f"{self.most:g}")
        return value


@dataclass(frozen=True)
class Whole:
    least: int
    most: int

    def __call__(self, name: str, text: str) -> int:
        value = number(name, text)
        if value.denominator != 1 or not self.least <= value <= self.most:
            raise InputError("setting_not_whole", name=name, text=quoted(text), least=self.least, most=self.most)
        return int(value)


class Choice:
    def __init__(self, *options: str) -> None:
        self.options = options

    def __call__(self, name: str, text: str) -> str:
        if half_width(text).lower() not in self.options:
            raise InputError("setting_not_choice", name=name, text=quoted(text), options=list(self.options))
        return half_width(text).lower()


def vector(name: str, text: str) -> tuple[Fraction, ...]:
    parts = re.split(r"\s*[,;]\s*|\s+", half_width(text).strip("()[] ,"))
    return tuple(number(name, part) for part in parts)


def vectors(name: str, text: str) -> tuple[tuple[Fraction, ...], ...]:
    rows = re.split(r";|\n|[)\]]\s*,?\s*[(\[]", half_width(text))
    return tuple(vector(name, row) for row in rows if row.strip("()[] ,")) or (vector(name, text),)


def names(name: str, text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split(r"[,;，；、]", text) if part.strip())


def words(name: str, text: str) -> str:
    return text
