"""Outcomes, their features, and a last row with the mean that each feature must have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from algorithms.arithmetic import Matrix, Vector, exact
from inputs import limits
from inputs.errors import InputError, Note, quoted
from inputs.files import Grid
from inputs.kinds.cases import CASES, CaseReading, Cases, read_cases
from inputs.kinds.kind import Data, Kind
from inputs.numbers import as_fraction, half_width, literal
from inputs.roles import is_aside, listed
from inputs.settings import setting, words
from inputs.table import Row, TableReading, find_table, folded

TARGET_ROWS = {"target", "mean", "expectation", "目标", "期望", "均值"}
OUTCOME_HEADERS = {"y", "outcome", "outcomes", "value", "face", "取值", "结果", "点数"}
MOST_CONSTRAINTS = 20
TERM = re.compile(r"([\d./]+)? ?\*? ?(?:p ?\((.+)\)|(.+))")


@dataclass(frozen=True, eq=False)
class Constraints(Data):
    outcomes: list[str]
    names: list[str]  # Of the features.
    F: Matrix  # By outcome and feature.
    targets: Vector


@dataclass(frozen=True)
class ConstraintReading(TableReading):
    features: str | None = setting(words)


def has_targets(grid: Grid) -> bool:
    last = next((row for row in reversed(grid) if any(row)), ("",))
    return folded(next(filter(None, last), "")) in TARGET_ROWS


def is_header(first: Row, body: Sequence[Row]) -> bool:
    if len(first) > 1:
        return not all(map(literal, first[1:]))
    name, outcomes = first[0], [row[0] for row in body]
    if folded(name) in OUTCOME_HEADERS or (all(map(literal, outcomes)) and not literal(name)):
        return True
    if literal(name) or {len(outcome) for outcome in outcomes} == {len(name)}:
        return False
    raise InputError("header_or_outcome", text=quoted(name))


def read_constraints(grid: Grid, reading: ConstraintReading | CaseReading) -> Constraints:
    """A single column lists outcomes with no constraint yet."""
    table = find_table(grid, reading, is_header)
    outcome, features = table.columns[0], [c for c in table.columns[1:] if not is_aside(c, names_too=False)]
    if bool(features) != has_targets(grid):
        raise InputError("no_targets")
    features = listed(table, reading.features, "features") or features
    limits.check("constraints", len(features), MOST_CONSTRAINTS)
    outcome.require_filled()
    names, seen = list(outcome.cells[: -1 if features else None]), dict[str, int]()
    for row, name in enumerate(names):
        if seen.setdefault(folded(name), row) != row:
            raise outcome.error("repeated_name", row)
    if len(names) < 2:
        raise InputError("one_outcome")
    small = limits.hand_sized(len(names), len(features))
    numbers = table.numbers(features, small) if features else np.empty((len(names) + 1, 0), object if small else float)
    table.notes.append(Note("constraints", outcomes=len(names), features=len(features)))
    return Constraints(table, small, names, [column.name for column in features], numbers[:-1], numbers[-1])


def with_equations(data: Constraints, text: str) -> Constraints:
    """The same outcomes under typed constraints, such as "A + B = 3/10; P(C) = 2 P(D)"."""
    equations = [part.strip() for part in re.split(r"[;,\n]", half_width(text)) if part.strip()]
    limits.check("constraints", len(equations), MOST_CONSTRAINTS)
    places = {folded(name): place for place, name in enumerate(data.outcomes)}
    rows = np.array([coefficients(equation, places) for equation in equations]).reshape(-1, len(places) + 1)
    numbers = exact(rows.T) if data.hand_sized else rows.T.astype(float)
    return replace(data, names=[f"f{i + 1}" for i in range(len(rows))], F=numbers[:-1], targets=-numbers[-1])


def coefficients(equation: str, places: dict[str, int]) -> list[Fraction]:
    """Of each outcome, and then the constant, with everything moved to the left."""
    row, sides = [Fraction(0)] * (len(places) + 1), folded(equation).split("=")
    if len(sides) != 2 or not all(side.strip() for side in sides):
        raise InputError("not_a_constraint", text=quoted(equation))
    for side, text in zip((1, -1), sides, strict=True):
        # A sign inside P(…) belongs to the outcome's name.
        for sign, term in re.findall(r"([+-]?) ?((?:\([^)]*\)|[^+-])+)", text.strip()):
            term, factor = term.strip(), side * (-1 if sign == "-" else 1)
            if number := literal(term):
                row[-1] += factor * as_fraction(number)
                continue
            found = None if term in places else TERM.fullmatch(term)
            name, number = ((found[2] or found[3]).strip(), literal(found[1] or "1")) if found else (term, "1")
            if name not in places or not number:
                raise InputError("unknown_outcome", text=quoted(term))
            row[places[name]] += factor * as_fraction(number)
    if not any(row[:-1]):
        raise InputError("not_a_constraint", text=quoted(equation))
    return row


def read_either(grid: Grid, reading: CaseReading) -> Constraints | Cases:
    return read_constraints(grid, reading) if has_targets(grid) else read_cases(grid, reading)


CONSTRAINTS = Kind("constraints", ConstraintReading, read_constraints, ())
CONSTRAINTS_OR_CASES: Kind[Constraints | Cases] = Kind(
    "constraints", CaseReading, read_either, CASES.shapes, labelled=True
)
