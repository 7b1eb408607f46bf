"""The questions that features offer at a node, as sums over each branch's rows.

A grown tree has thousands of tiny nodes, so features of one kind are taken together: `columns` has a line for each.
"""

import math
from typing import NamedTuple

import numpy as np

from algorithms.arithmetic import Matrix, Vector, denoised
from algorithms.trees.impurity import added


class Candidates(NamedTuple):
    owners: Vector  # Each one's feature, in ascending order.
    cuts: Vector  # The two values either side of a threshold, or a value's position. Empty for a branch each.
    partitions: Matrix  # By candidate and branch.
    totals: Matrix  # By feature, over the rows that have a value.


def sides(left: Matrix, totals: Matrix, fractional: bool) -> Matrix:
    partitions = np.concatenate([left, totals - left], axis=1).reshape(len(left), 2, left.shape[1])
    return denoised(partitions, totals.max(initial=0)) if fractional else partitions


def thresholds(columns: Matrix, terms: Matrix, fractional: bool) -> Candidates:
    """One between every two neighbouring values. With `fractional`, the terms are weights of rows."""
    order = columns.argsort(axis=1, kind="stable")  # Missing values come last.
    values, running = np.sort(columns, axis=1), terms.take(order, axis=0).cumsum(axis=1)
    totals = running[:, -1]
    if any(map(math.isnan, values[:, -1].tolist())):
        present = (values == values).sum(axis=1)
        totals = running[np.arange(len(columns)), present - 1] * (present > 0)[:, None]
    between = values[:, :-1] < values[:, 1:]
    if fractional:
        # Fractions of rows could be shaved off without end, so each side must weigh as much as one row.
        left = added(running[:, :-1])
        between &= np.minimum(left, added(totals)[:, None] - left) >= 1 - 1e-9
    owners = between.nonzero()[0]
    cuts = np.array([values[:, :-1][between], values[:, 1:][between]]).T
    return Candidates(owners, cuts, sides(running[:, :-1][between], totals.take(owners, axis=0), fractional), totals)


def categories(columns: Matrix, terms: Matrix, fractional: bool, most: int, binary: bool) -> Candidates:
    """A branch for each of `most` values or, if `binary`, each value against the rest."""
    groups = np.zeros((len(columns), most + 1, terms.shape[1]), dtype=terms.dtype)
    np.add.at(groups, (np.arange(len(columns))[:, None], columns), terms)
    groups = groups[:, :-1]  # The last one has gathered the missing values.
    totals, present = groups.sum(axis=1), (groups != 0).any(axis=2)
    count = present.sum(axis=1)
    if not binary:
        (owners,) = (count > 1).nonzero()
        return Candidates(owners, owners[:0], groups[owners], totals)
    # Two values make only one question.
    owners, cuts = (present & ((count > 2)[:, None] | (present.cumsum(axis=1) < count[:, None]))).nonzero()
    return Candidates(owners, cuts, sides(groups[owners, cuts], totals[owners], fractional), totals)
