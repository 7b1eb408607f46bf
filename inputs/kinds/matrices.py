"""A matrix, with or without names."""

from dataclasses import dataclass

from algorithms.arithmetic import Matrix
from inputs import limits
from inputs.errors import Note
from inputs.files import Grid, read_file, read_text
from inputs.kinds.kind import Data, Kind
from inputs.roles import RoleReading, Roles, assign_roles
from inputs.table import find_table


@dataclass(frozen=True, eq=False)
class NamedMatrix(Data):
    roles: Roles
    A: Matrix


def read_matrix(grid: Grid, reading: RoleReading) -> NamedMatrix:
    table = find_table(grid, reading)
    roles = assign_roles(table, reading, labelled=False)
    small = max(len(table), len(roles.features)) <= limits.HAND_COLUMNS
    A = table.numbers(roles.features, small)
    table.notes.append(Note("matrix", rows=A.shape[0], columns=A.shape[1]))
    return NamedMatrix(table, small, roles, A)


MATRIX = Kind("matrix", RoleReading, read_matrix, ("matrix",), from_file=read_file, from_text=read_text)
