"""What every kind of input provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from inputs import limits
from inputs.files import Grid, read_file, read_text
from inputs.table import Table, upright


def table_from_file(content: bytes, sheet: str | None = None) -> Grid:
    return upright(read_file(content, sheet))


def table_from_text(text: str) -> Grid:
    return upright(read_text(text))


@dataclass(frozen=True, eq=False)
class Data:
    table: Table
    hand_sized: bool


D = TypeVar("D", bound=Data)


@dataclass(frozen=True)
class Kind(Generic[D]):
    name: str  # Lessons whose kinds share a name can share the learner's data.
    reading: type[Any]  # The settings that say how to read it.
    read: Callable[[Grid, Any], D]
    shapes: tuple[str, ...]  # What inputs/generate.py can make of this kind.
    labelled: bool = False  # Whether those come with a class.
    from_file: Callable[[bytes, str | None], Grid] = table_from_file  # Takes a file's content, and a sheet's name.
    from_text: Callable[[str], Grid] = table_from_text  # Takes what was pasted.
    file_bytes: int = limits.FILE_BYTES
    has_cells: bool | Callable[[Grid], bool] = True  # Whether the grid is a table that the learner can edit.
    typed: tuple[str, ...] = ()  # Reading settings that are the input itself, such as a formula.
