"""A matrix, or a matrix of distances, with or without names."""

from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Matrix, ties
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid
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


def read_distances(grid: Grid, reading: RoleReading) -> NamedMatrix:
    matrix = read_matrix(grid, reading)
    D, columns = matrix.A, matrix.roles.features
    if D.shape[0] != D.shape[1]:
        raise InputError("not_square", rows=D.shape[0], columns=D.shape[1])
    for i, j in np.argwhere((D < 0) | (np.eye(len(D), dtype=bool) & (D != 0))):
        raise columns[j].error("not_a_distance", i)
    for i, j in np.argwhere(~ties(D, D.T)):
        raise columns[j].error("asymmetric", i, mirror=columns[i].cells[j])
    return matrix


MATRIX = Kind("matrix", RoleReading, read_matrix, ("matrix",))
DISTANCES = Kind("distances", RoleReading, read_distances, ())
