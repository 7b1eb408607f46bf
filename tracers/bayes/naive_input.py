"""The table and the query, as the naive Bayes lesson models them."""

from collections.abc import Sequence

import numpy as np

from algorithms.bayes.naive import known
from algorithms.trees.tree import MISSING, Feature
from inputs import limits
from inputs.errors import InputError
from inputs.kinds.cases import Cases
from inputs.roles import category_key
from inputs.settings import names, number
from inputs.table import UNKNOWN, Column

FEW_VALUES = 10


def as_modelled(feature: Feature, source: Column, numbers: str) -> Feature:
    """A numeric column becomes categories where its numbers are codes, as in example 4.1."""
    if feature.values:
        return feature
    rows = np.flatnonzero(known(feature))
    values, first, codes = np.unique(feature.column[rows], return_index=True, return_inverse=True)
    small_whole = not (values % 1).any() and np.ptp(values) < FEW_VALUES
    coded = small_whole or len(values) <= min(FEW_VALUES, len(codes) / 3)
    if len(values) > 1 and (numbers == "normal" or (numbers == "auto" and not coded)):
        return feature
    if len(values) > limits.CATEGORIES:
        raise InputError("too_many_categories", column=feature.name, limit=limits.CATEGORIES)
    column = np.full(len(feature.column), MISSING)
    column[rows] = codes
    return Feature(feature.name, column, tuple(source.cells[row] for row in rows[first]))


def check_known(data: Cases) -> None:
    for feature in data.features:
        for k in np.setdiff1d(data.y, data.y[known(feature)]):
            raise InputError("class_without_values", column=feature.name, text=data.classes[k])


def split_query(text: str, features: Sequence[Feature]) -> Sequence[str]:
    """As the book writes it, (2, S), or without brackets, or with spaces only."""
    if len(features) == 1 and text in (features[0].values or ()):
        return [text]
    bare = text[1:-1] if text[0] in "(（[" and text[-1] in ")）]" else text
    parts = names("query", bare)
    if len(parts) == 1 < len(features):
        parts = tuple(bare.split())
    if len(parts) != len(features):
        columns = [feature.name for feature in features]
        raise InputError("wrong_length", name="query", given=len(parts), needed=len(features), columns=columns)
    return parts


def value_of(text: str, feature: Feature, keep_case: bool) -> float | None:
    """None for a value that is unknown, or that no training row has."""
    if text in UNKNOWN:
        return None
    if not feature.values:
        return float(number("query", text))
    keys = [category_key(value, keep_case) for value in feature.values]
    return keys.index(key) if (key := category_key(text, keep_case)) in keys else None
