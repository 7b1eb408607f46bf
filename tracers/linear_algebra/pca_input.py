"""What a table given to PCA holds: samples in rows, samples in columns as in the book, or a covariance matrix."""

from dataclasses import replace

import numpy as np

from algorithms.arithmetic import NOISE, Matrix
from algorithms.linear_algebra.spectrum import is_symmetric
from inputs import limits
from inputs.errors import InputError
from inputs.kinds.points import Points
from inputs.roles import Roles
from inputs.table import Column


def lowest_variance(S: Matrix) -> float:
    """Of any direction. Rounding error counts as 0."""
    values = np.linalg.eigvalsh(S.astype(float))
    lowest = min(values[0], float(S.diagonal().min()))
    return lowest if lowest < -NOISE * values[-1] or (S.diagonal() < 0).any() else 0


def is_covariance(data: Points, layout: str) -> bool:
    X = data.X
    if layout == "auto":
        named_alike = data.roles.row_names == [column.name for column in data.roles.features]
        meant = named_alike or (is_symmetric(X) and (all(X.diagonal() == 1) or not lowest_variance(X)))
    else:
        meant = layout == "covariance"
    if meant and not is_symmetric(X):
        raise InputError("pca_not_symmetric")
    if meant and (lowest := lowest_variance(X)):
        raise InputError("pca_negative_variance", value=lowest)
    return meant


def transposed(data: Points) -> Points:
    limits.check("columns", len(data.X), limits.COLUMNS)
    table, roles = data.table, data.roles
    variables = [Column(name if roles.naming else f"x{name}", row, (), ()) for row, name in enumerate(roles.row_names)]
    samples = [column.name if table.has_header else str(j + 1) for j, column in enumerate(roles.features)]
    X = table.numbers(roles.features, small := limits.hand_sized(len(samples), len(variables))).T
    return replace(data, hand_sized=small, roles=Roles(samples, None, None, variables), X=X, axes=(0, 1))
