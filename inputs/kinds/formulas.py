"""A function of one or two variables, typed into the setting `f` or brought as a line of text."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from algorithms.optimisation.function import Function
from algorithms.optimisation.objective import Halt, evaluated
from inputs import formula, limits
from inputs.errors import InputError
from inputs.files import OLD_OFFICE_FILE, Grid, decoded, is_workbook, read_file
from inputs.kinds.kind import Data, Kind
from inputs.settings import setting, vector, words
from inputs.table import Table


@dataclass(frozen=True)
class FormulaReading:
    f: str | None = setting(words)


@dataclass(frozen=True, eq=False)
class Formula(Data):
    function: Function


def read_formula(grid: Grid, reading: FormulaReading) -> Formula:
    cells = [cell for row in grid for cell in row if cell]
    if reading.f is None and len(cells) > 1:
        raise InputError("formula_not_one")
    return Formula(Table([], False, [], "auto"), True, formula.parse(reading.f or "".join(cells)))


def still_fitting(text: str, settings: Mapping[str, str]) -> dict[str, str]:
    """Settings made for another function, without a start or direction that this one cannot take."""

    def fits(name: str) -> bool:
        with suppress(InputError):  # A slip in typing costs no settings.
            function, point = formula.parse(text), vector(name, settings[name])
            if len(point) > function.dimension:
                return False
            try:
                if name == "start":
                    evaluated(function, 0, np.resize(np.array(point, dtype=float), function.dimension))
            except Halt:
                return False
        return True

    return {name: value for name, value in settings.items() if name not in ("start", "direction") or fits(name)}


def formula_from_text(text: str) -> Grid:
    lines = [line.strip() for line in text.lstrip("\ufeff").splitlines() if line.strip()]
    if len(lines) > 1 and lines[0].lower() in ("f", "formula", "函数"):  # A column's name.
        del lines[0]
    if len(lines) != 1:
        raise InputError("formula_not_one" if lines else "no_formula")
    formula.parse(lines[0])
    return ((lines[0],),)


def formula_from_file(content: bytes, sheet: str | None) -> Grid:
    limits.check("bytes", len(content), limits.FILE_BYTES)
    if is_workbook(content) or content.startswith(OLD_OFFICE_FILE):
        return formula_from_text("\n".join(cell for row in read_file(content, sheet) for cell in row))
    try:
        text = content.decode()  # A line is too short to guess an encoding from, unless it must be.
    except UnicodeError:
        text = decoded(content)
    return formula_from_text(text)


FORMULA = Kind(
    "formula",
    FormulaReading,
    read_formula,
    (),
    from_file=formula_from_file,
    from_text=formula_from_text,
    has_cells=False,
    typed=("f",),
)
