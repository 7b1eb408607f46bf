"""From the learner's input to a model's feature functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.arithmetic import Matrix, Vector, exact
from algorithms.log_linear.max_entropy import solve
from algorithms.log_linear.scaling import Model, has_maximum
from algorithms.trees.tree import Feature
from inputs import limits
from inputs.errors import InputError, Note
from inputs.kinds.cases import Cases
from inputs.kinds.constraints import Constraints
from inputs.roles import category_key
from inputs.settings import number
from tracers.kit.trees import threshold_text

MOST_FUNCTIONS, MOST_VALUES, FEW_NUMBERS = 300, 4_000_000, 6


@dataclass(frozen=True, eq=False)
class Attribute:
    """A column as categories. Numbers with many values are cut at `edges`."""

    name: str
    values: Sequence[str]
    codes: Vector
    edges: Vector | None = None

    def statement(self, code: int) -> str:
        return f"{self.name} {'=' if self.edges is None else '∈'} {self.values[code]}"

    def code(self, text: str) -> int:
        """A value that the table does not have lies past the end."""
        if self.edges is not None:
            return int(np.searchsorted(self.edges, float(number("query", text))))
        keys = [category_key(value) for value in self.values]
        return self.values.index(text) if text in self.values else [*keys, key := category_key(text)].index(key)


def attribute(feature: Feature) -> Attribute:
    if feature.values is not None:
        return Attribute(feature.name, feature.values, feature.column)
    numbers, codes = np.unique(feature.column, return_inverse=True)
    if len(numbers) <= FEW_NUMBERS:
        return Attribute(feature.name, [*map(threshold_text, numbers)], codes)
    edges = np.unique(np.quantile(feature.column, [0.25, 0.5, 0.75], method="lower"))
    ends = ["−∞", *map(threshold_text, edges)]
    values = [f"({low}, {high}]" for low, high in pairwise(ends)] + [f"({ends[-1]}, ∞)"]
    return Attribute(feature.name, values, np.searchsorted(edges, feature.column), edges)


class FeatureFunctions:
    model: Model
    names: list[str]
    outcomes: Sequence[str]
    obstacle = ""  # Why training cannot even begin.
    unbounded = False  # Whether the likelihood has no maximum.


class GivenFeatures(FeatureFunctions):
    """Adding a constant to a feature changes no probability, so a negative one is raised until its least value is 0."""

    def __init__(self, data: Constraints) -> None:
        if not data.names:
            raise InputError("no_targets")
        self.names, self.outcomes = data.names, data.outcomes
        self.shifts = -np.minimum(data.F.min(axis=0), 0)
        one = exact([1]) if data.hand_sized else np.ones(1)
        self.model = Model((data.F + self.shifts)[None], one, data.targets + self.shifts)
        best = solve(data.F, data.targets)
        self.obstacle = "" if best else "infeasible"
        self.unbounded = bool(best and len(best.support) < len(data.F))


class Indicators(FeatureFunctions):
    """One feature for each pair of a value and a class that some row has, in order of first appearance."""

    def __init__(self, data: Cases) -> None:
        self.data, self.outcomes, self.attributes = data, data.classes, [*map(attribute, data.features)]
        if cut := [column.name for column in self.attributes if column.edges is not None]:
            data.table.notes.append(Note("quartiles", columns=cut))
        X, (N, K) = np.column_stack([column.codes for column in self.attributes]), (len(data.y), len(data.classes))
        columns = np.broadcast_to(np.arange(X.shape[1]), X.shape)
        keys = ((X * X.shape[1] + columns) * K + data.y[:, None]).ravel()
        _, first, self.counts = np.unique(keys, return_index=True, return_counts=True)
        self.counts, (rows, self.columns) = self.counts[first.argsort()], np.divmod(np.sort(first), X.shape[1])
        self.values, self.labels = X[rows, self.columns], data.y[rows]
        limits.check("feature_functions", len(rows), MOST_FUNCTIONS)
        _, firsts, groups, sizes = np.unique(X, axis=0, return_index=True, return_inverse=True, return_counts=True)
        order = firsts.argsort()
        self.rows, self.sizes, self.contexts = firsts[order], sizes[order], order.argsort()[groups.ravel()]
        limits.check("feature_values", len(self.rows) * K * len(rows), MOST_VALUES)
        numbers = exact if data.hand_sized else np.asarray
        F = self.evaluate(X[self.rows])
        self.model = Model(exact(F) if data.hand_sized else F, numbers(self.sizes) / N, numbers(self.counts) / N)
        self.names = [
            f"{self.attributes[j].statement(v)} → {data.classes[k]}"
            for j, v, k in zip(self.columns, self.values, self.labels, strict=True)
        ]
        # A value that never has some class asks for a probability of 0, which no finite weight gives.
        pairs = K * len(set(zip(self.columns.tolist(), self.values.tolist(), strict=True)))
        self.unbounded = len(rows) < pairs or not has_maximum(self.model)

    def evaluate(self, X: Matrix) -> Matrix:
        matches = X[:, self.columns] == self.values
        return (matches[:, None, :] & (np.arange(len(self.outcomes))[:, None] == self.labels)).astype(np.int8)

    def query(self, texts: Sequence[str]) -> Matrix:
        """The features of a new x, by class. A value that the table does not have turns none on."""
        if len(texts) != len(self.attributes):
            raise InputError("query_for_features", columns=[column.name for column in self.attributes])
        return self.evaluate(
            np.array([[column.code(text) for column, text in zip(self.attributes, texts, strict=True)]])
        )[0]
