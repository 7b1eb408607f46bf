"""A frame: the whole picture of one step."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tracers.kit.geometry import Box
from tracers.kit.marks import Mark, Role
from tracers.kit.phrases import Say, Value

State: TypeAlias = Literal["", "focus", "good", "bad", "dim", "hidden", "wrap", "blank"]


@dataclass(frozen=True, eq=False)
class Backdrop:
    """A plot's axes and the marks that never change. It is drawn, and sent, once."""

    id: str
    box: Box
    axes: tuple[Value, Value]
    marks: Sequence[Mark] = ()
    equal: bool = False
    editable: bool = False  # Whether its points are the learner's rows.
    note: Value = None
    level: str = ""  # The setting that a click sets to its height.


@dataclass(frozen=True)
class Plot:
    title: Value
    backdrop: Backdrop
    marks: Sequence[Mark]
    note: Value = None
    spoilers: Sequence[Mark] = ()  # Further marks, which practice hides.


@dataclass(frozen=True)
class Vertex:
    id: int
    lines: Sequence[Value]
    state: State = ""
    role: Role | None = None
    scale: float = 1
    room: Sequence[Value] = ()  # Other text that it shows during the run, so that it need not move.


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    label: Value = None
    state: State = ""


@dataclass(frozen=True)
class Graph:
    """A tree or a network. Hidden vertices keep their place."""

    title: Value
    vertices: Sequence[Vertex]
    edges: Sequence[Edge]
    tree: bool = True
    editable: bool = False
    note: Value = None


@dataclass(frozen=True)
class Cell:
    value: Value
    state: State = ""
    role: Role | None = None
    bar: float | None = None  # From 0 to 1.


@dataclass(frozen=True)
class Row:
    cells: Sequence[Value]  # A single cell spans the table.
    state: State = ""


@dataclass(frozen=True)
class Table:
    title: Value
    header: Sequence[Value]
    rows: Sequence[Row]
    note: Value = None


@dataclass(frozen=True)
class Block:
    """A matrix with its name, some of its entries lit and some faded."""

    name: Value
    entries: Iterable[Value]  # Its rows.
    lit: frozenset[tuple[int, int]] = frozenset()
    dim: frozenset[tuple[int, int]] = frozenset()
    row_names: Sequence[Value] = ()
    column_names: Sequence[Value] = ()


@dataclass(frozen=True)
class Matrices:
    title: Value
    terms: Sequence[Block | Value]  # Blocks, and the signs between them.
    note: Value = None


@dataclass(frozen=True)
class Pictures:
    title: Value
    images: Sequence[tuple[Value, NDArray[np.uint8]]]  # Captions, with pixels in grey or RGB.
    note: Value = None


Panel = Plot | Graph | Table | Matrices | Pictures
Columns = Sequence[Sequence[Panel]]


@dataclass(frozen=True)
class Frame:
    words: Say  # The sentence, and with it the formulas.
    at: str  # The pseudocode line.
    columns: Columns
    asides: Sequence[Say] = ()  # Further sentences, with their formulas.
    spoilers: Sequence[Say] = ()  # Further asides, which practice hides.


def nearby(size: int, centre: int = 0, most: int = 30) -> range:
    """The positions that a table of `size` rows shows while row `centre` matters."""
    start = min(centre // most * most, max(size - most, 0))
    return range(start, min(start + most, size))


def excerpt(shown: int, size: int) -> Say | None:
    return Say("excerpt", shown=shown, size=size) if shown < size else None
