"""Whether a logistic model's likelihood has a maximum.

It has none just when some direction of the weights raises a row's own score against another class's, and lowers none
(Albert and Anderson's separation). Each such contest between two scores is a row of Z, and we ask for Zd ≥ 0, Zd ≠ 0.
"""

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.log_linear.logistic import Units
from algorithms.perceptron.separability import nearest_to_origin

TINY = 1e-9


def contests(X: Matrix, y: Vector, classes: int) -> Matrix:
    """For each row and each other class, what the weights are multiplied by to give the row's lead over that class."""
    unit = np.eye(classes)[:, :-1]
    others = (y[:, None] + np.arange(1, classes)) % classes
    signs = unit[y][:, None] - unit[others]
    return (signs[..., None] * X[:, None, None]).reshape(len(X) * (classes - 1), -1)


def separated(X: Matrix, y: Vector, classes: int) -> Matrix:
    """Which contests can be won by ever more, at no cost to any other. X has no column of ones."""
    units = Units.robust(X)  # The answer does not depend on units, but rounding does.
    Z = contests(np.column_stack([(X - units.mean) / units.scale, np.ones(len(X))]), y, classes)
    Z /= np.linalg.norm(Z, axis=1, keepdims=True)
    while (open_ := np.linalg.norm(Z, axis=1) > TINY).any():
        U = Z[open_] / np.linalg.norm(Z[open_], axis=1, keepdims=True)
        rows, weights = nearest_to_origin(U)
        nearest = weights @ U[rows]
        if np.linalg.norm(nearest) > TINY and (U @ nearest).min() > 0:
            break
        # These contests cancel out, so d must leave every one of them level. Go on among the directions that do.
        _, sizes, axes = np.linalg.svd(U[rows[weights > TINY]])
        Z = Z @ axes[(sizes > 10 * TINY).sum() :].T
    return open_.reshape(len(X), classes - 1)
