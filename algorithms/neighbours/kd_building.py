"""Building a balanced kd-tree, one level at a time (Li Hang, algorithm 3.2)."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, largest


class KdNode:
    def __init__(self, i: int, axis: int, rows: Indices, number: int, parent: "KdNode | None") -> None:
        self.i, self.axis, self.parent = i, axis, parent
        self.rows, self.size = rows, len(rows)  # The points of its cell, sorted along its axis.
        self.number = number  # How many nodes were made before it.
        self.left: KdNode | None = None
        self.right: KdNode | None = None

    def children(self) -> list["KdNode"]:
        return [child for child in (self.left, self.right) if child]

    def path(self) -> list["KdNode"]:
        """From the root to this node."""
        return [*self.parent.path(), self] if self.parent else [self]


@dataclass(frozen=True)
class State:
    depth: int
    made: int  # Nodes so far.


@dataclass(frozen=True)
class Started(State):
    pass


@dataclass(frozen=True)
class Sorted(State):
    axis: Index
    rows: Indices
    variances: Vector | None  # Where they chose the axis.


@dataclass(frozen=True)
class Cut(State):
    axis: Index
    position: Index  # Of the median, in the sorted cell.
    i: Index
    value: Number
    left: Indices
    right: Indices


@dataclass(frozen=True)
class Stored(State):
    i: Index


@dataclass(frozen=True)
class Levelled(State):
    """Every cell at this depth has its node."""

    cells: int  # At the next depth.
    fullest: int


@dataclass(frozen=True)
class Built(State):
    nodes: list[KdNode] = field(repr=False)  # In the order made.


Step = Started | Sorted | Cut | Stored | Levelled | Built


def construct(X: Matrix, by_variance: bool = False, lower: bool = False, told: int | None = None) -> Iterator[Step]:
    """Cut each cell at its median. Only the first `told` cells get steps of their own."""
    columns, nodes, depth = X.T.tolist(), list[KdNode](), 0
    cells: list[tuple[KdNode | None, str, Indices]] = [(None, "", tuple(range(len(X))))]
    yield Started(0, 0)
    while True:
        level, cells = cells, []
        for parent, side, rows in level:
            variances = variance(X[list(rows)]) if by_variance and len(rows) > 1 else None
            axis = depth % len(columns) if variances is None else largest(variances)[0]
            rows, middle = tuple(sorted(rows, key=columns[axis].__getitem__)), (len(rows) - lower) // 2
            node, left, right = KdNode(rows[middle], axis, rows, len(nodes), parent), rows[:middle], rows[middle + 1 :]
            nodes.append(node)
            if parent:
                setattr(parent, side, node)
            cells += [(node, name, half) for name, half in (("left", left), ("right", right)) if half]
            if told is not None and len(nodes) > told:
                continue
            if len(rows) == 1:
                yield Stored(depth, len(nodes), node.i)
            else:
                yield Sorted(depth, len(nodes) - 1, axis, rows, variances)
                yield Cut(depth, len(nodes), axis, middle, node.i, columns[axis][node.i], left, right)
        if not cells:
            break
        if told is not None and len(nodes) > told:
            yield Levelled(depth, len(nodes), len(cells), max(len(rows) for *_, rows in cells))
        depth += 1
    yield Built(depth, len(nodes), nodes)


def variance(X: Matrix) -> Vector:
    gaps = X - X.sum(axis=0) / len(X)
    return np.einsum("ij,ij->j", gaps, gaps) / len(X)


def build(X: Matrix) -> KdNode:
    """The root of the book's tree: upper medians, and the axes in turn."""
    (end,) = deque(construct(X, told=0), maxlen=1)
    assert isinstance(end, Built)
    return end.nodes[0]
