"""Nested clusters, however they were found, and the flat clusterings that cutting them gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from algorithms.arithmetic import IndexArray, Indices, Matrix, Number, Vector, less


class Join(NamedTuple):
    whole: int
    parts: tuple[int, int]
    height: Number


@dataclass(frozen=True)
class Measured:
    samples: Indices  # The rows and columns of D: all of a hand-sized problem's.
    D: Matrix


@dataclass(frozen=True)
class Cut:
    clusters: Indices  # In the order of their first samples.
    labels: IndexArray
    below: Number  # The height of the highest join that is kept, or 0.
    above: Number | None  # And of the lowest that is not.
    kept: frozenset[int] = field(repr=False)


class Hierarchy:
    def __init__(self, joins: Sequence[Join], samples: Mapping[int, int]) -> None:
        """`joins` go from the bottom up. `samples` gives the sample in each cluster of one."""
        self.joins, self.root = joins, joins[-1].whole
        self.size, self.first = dict.fromkeys(samples, 1), dict(samples)
        self.height: dict[int, Number] = dict.fromkeys(samples, 0)
        for whole, (a, b), height in joins:
            self.size[whole], self.first[whole] = self.size[a] + self.size[b], min(self.first[a], self.first[b])
            self.height[whole] = height
        # In `order`, every cluster's samples stand together, from its `start`.
        self.start = {self.root: 0}
        for whole, parts, _ in reversed(joins):
            a, b = sorted(parts, key=self.first.__getitem__)
            self.start[a], self.start[b] = self.start[whole], self.start[whole] + self.size[a]
        self.order = np.array([samples[leaf] for leaf in sorted(samples, key=self.start.__getitem__)])

    def members(self, cluster: int) -> Vector:
        return np.sort(self.order[self.start[cluster] :][: self.size[cluster]])

    def without(self, undone: Iterable[Join]) -> list[int]:
        """The clusters that are left when these joins, which reach down from the root, are undone."""
        clusters = {self.root}
        for whole, parts, _ in undone:
            clusters ^= {whole, *parts}
        return sorted(clusters, key=self.first.__getitem__)

    def top(self, count: int) -> list[int]:
        """The clusters at the moment when there were `count` of them."""
        return self.without(self.joins[len(self.joins) + 1 - count :])

    def cut_into(self, count: int) -> Cut:
        return self.cut({join.whole for join in self.joins[len(self.joins) + 1 - count :]})

    def cut_at(self, height: Number) -> Cut:
        """A join at exactly this height is kept. One below it is not, if it contains a higher one."""
        undone: set[int] = set()
        for join in self.joins:
            if less(float(height), float(join.height)) or undone.intersection(join.parts):
                undone.add(join.whole)
        return self.cut(undone)

    def cut(self, undone: set[int]) -> Cut:
        clusters = self.without(join for join in self.joins if join.whole in undone)
        labels = np.empty(len(self.order), dtype=np.intp)
        for label, cluster in enumerate(clusters):
            labels[self.members(cluster)] = label
        kept = frozenset(join.whole for join in self.joins) - undone
        below = max((self.height[whole] for whole in kept), key=float, default=0)
        above = min((self.height[whole] for whole in undone), key=float, default=None)
        return Cut(tuple(clusters), labels, below, above, kept)
