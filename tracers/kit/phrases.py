"""Values that a frame can show, before a language or a number format is chosen.

A plain `str` is always the learner's own text and is never read as markup. A list is a list in
words; a tuple or a 1-D array is a vector; a 2-D array is a matrix.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Value: TypeAlias = Any


class Say:
    """The entry `key` in the lesson's words, with its @slots filled."""

    def __init__(self, key: str, /, **slots: Value) -> None:
        self.key, self.slots = key, slots

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Say) and (self.key, self.slots) == (other.key, other.slots)


@dataclass(frozen=True)
class Prose:
    """A passage of the lesson's own words, already in one language."""

    template: str
    slots: Mapping[str, Value] = field(default_factory=dict)


class Tex:
    """LaTeX written by the lesson, with its @slots filled."""

    def __init__(self, template: str, /, **slots: Value) -> None:
        self.template, self.slots = template, slots


@dataclass(frozen=True)
class Symbol:
    """A letter with a subscript, such as x₃."""

    letter: str
    subscript: str | int


@dataclass(frozen=True)
class Factor:
    """A number inside a larger expression: in brackets when negative or, as a `base`, a fraction."""

    number: Value
    base: bool = False


@dataclass(frozen=True)
class Lit:
    """The part of a formula to look at."""

    value: Value


@dataclass(frozen=True)
class Spoiler:
    """A value in a table, note or title that practice hides, since it would give away the next answer."""

    value: Value


@dataclass(frozen=True)
class Joined:
    operator: str  # LaTeX
    terms: tuple[Value, ...]


def joined(operator: str, terms: Iterable[Value], most: int = 12) -> Value:
    """Terms with an operator between them. Past `most`, the middle ones become an ellipsis."""
    shown = list(terms)
    if len(shown) > most:
        shown[3:-1] = [Tex(r"\cdots")]
    return Joined(operator, tuple(shown)) if shown else 0


def total(terms: Iterable[Value], most: int = 12) -> Value:
    return joined(" + ", terms, most)


def product(*factors: Value) -> Value:
    return joined(r" \times ", map(Factor, factors))


def dot(a: Iterable[Value], b: Iterable[Value]) -> Value:
    return total((product(p, q) for p, q in zip(a, b, strict=True)), most=8)


def squared_distance(a: Iterable[Value], b: Iterable[Value]) -> Value:
    return total((Tex("(@p - @q)^2", p=p, q=Factor(q)) for p, q in zip(a, b, strict=True)), most=8)


def linear(w: Iterable[Value], b: Value) -> Tex:
    """w·x + b written out in coordinates, as the book's tables have it."""
    weights = list(w)
    return combination([*weights, b], [*(f"x^{{({j + 1})}}" for j in range(len(weights))), ""])


def combination(weights: Iterable[Value], variables: Iterable[str]) -> Tex:
    """A sum of weighted variables, without zero terms or weights of 1. A constant's variable is empty."""
    terms = [term for term in zip(weights, variables, strict=True) if term[0] != 0] or [(0, "")]
    template, slots = "", {}
    for j, (weight, variable) in enumerate(terms):
        if len(terms) > 9 and 3 <= j < len(terms) - 1:
            template += r" + \cdots" if j == 3 else ""
            continue
        sign = " - " if weight < 0 else " + " if j else ""
        template += sign + (variable if variable and abs(weight) == 1 else f"@c{j} {variable}")
        slots[f"c{j}"] = abs(weight)
    return Tex(template.strip(), **slots)


def relation(a: Value, b: Value) -> Tex:
    return Tex("<" if a < b else ">" if a > b else "=")
