"""A typed tree of class counts: node, parent, then a column per class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.trees.tree import Node
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid
from inputs.kinds.cases import CASES, VALIDATION, CaseReading, Cases, read_cases
from inputs.kinds.kind import Data, Kind
from inputs.roles import is_aside, listed
from inputs.table import Column, Table, find_table, folded

NODE_HEADERS = {"node", "结点", "节点", "節點"}
PARENT_HEADERS = {"parent", "父结点", "父节点", "父節點"}
NO_PARENT = {"", "-", "—", "none", "null", "无"}
VALIDATION_COLUMN = re.compile(rf"(?:{'|'.join(sorted(VALIDATION, key=len, reverse=True))})[\s:_-]*(.+)")


@dataclass(frozen=True, eq=False)
class CountTree(Data):
    root: Node
    names: list[str]  # By node id.
    classes: list[str]
    held: dict[int, Vector] | None  # Validation counts by node id.


def read_tree(grid: Grid, reading: CaseReading) -> Cases | CountTree:
    """A tree of counts if the header says so, otherwise a table to grow one from."""
    if not any(tree_places([cell for cell in row if cell]) for row in grid[:20]):
        return read_cases(grid, reading, gaps=True)
    return read_counts(find_table(grid, replace(reading, header="yes")), reading.features)


def tree_places(header: Sequence[str]) -> tuple[int, int] | None:
    """Of the node and parent columns: wherever both are named so, or the first two if the second is "parent"."""
    names = [*map(folded, header)]
    node, parent = ([j for j, name in enumerate(names) if name in known] for known in (NODE_HEADERS, PARENT_HEADERS))
    if len(names) < 3 or not (parent == [1] or (node and parent)):
        return None
    return node[0] if node else 0, parent[0]


def read_counts(table: Table, chosen: str | None) -> CountTree:
    places = tree_places([column.name for column in table.columns])
    if places is None:
        raise InputError("tree_columns")
    node, parent = (table.columns[place] for place in places)
    columns = [column for column in listed(table, chosen, "features") or table.columns if column not in (node, parent)]
    columns = [column for column in columns if not is_aside(column, names_too=False)]
    named = {folded(column.name): column for column in columns}
    validating = {
        named[match[1]]: column
        for name, column in named.items()
        if (match := VALIDATION_COLUMN.fullmatch(name)) and match[1] in named
    }
    training = [column for column in columns if column not in validating.values()]
    if len(training) < 2 or (validating and set(validating) != set(training)):
        raise InputError("tree_columns")
    limits.check("count_columns", len(training), limits.CLASSES)
    counted = training + [validating[column] for column in training if validating]
    counts, children = read_whole_numbers(table, counted), read_family(node, parent)
    rows: list[int] = []  # In preorder, which is the order of node ids.

    def build(row: int, above: Node | None) -> Node:
        built = Node.under(above, len(rows), counts[row, : len(training)])
        rows.append(row)
        for child in children.get(row, []):
            build(child, built)
        return built

    def add_up(row: int, depth: int) -> None:
        """Fill in an inner node's blank counts, and check the others."""
        limits.check("levels", depth, limits.TREE_DEPTH)
        below = children.get(row, [])
        for child in below:
            add_up(child, depth + 1)
        for place, (column, total) in enumerate(zip(counted, counts[below].sum(axis=0).tolist(), strict=True)):
            if not column.cells[row]:
                if not below:
                    raise column.error("blank_leaf", row, node=node.cells[row])
                counts[row, place] = total
            elif below and total != counts[row, place]:
                raise column.error("counts_differ", row, node=node.cells[row], total=total)

    add_up(children[-1][0], 0)
    root = build(children[-1][0], None)
    if len(rows) < len(table):
        raise parent.error("tree_cycle", min(set(range(len(table))) - set(rows)))
    if not root.counts.any():
        raise InputError("empty_tree")
    held = dict(enumerate(counts[rows, len(training) :])) if validating else None
    classes = [column.name for column in training]
    table.notes.append(Note("count_tree", columns=classes))
    return CountTree(table, len(rows) <= 2 * limits.HAND_ROWS, root, [node.cells[row] for row in rows], classes, held)


def read_whole_numbers(table: Table, columns: list[Column]) -> Matrix:
    """A blank cell reads as 0."""
    counts = table.numbers([replace(c, cells=[cell or "0" for cell in c.cells]) for c in columns], fractions=False)
    for row, place in np.argwhere((counts < 0) | (counts > 1e9) | (counts % 1 != 0)):
        raise columns[place].error("not_a_count", row)
    return counts.astype(np.int64)


def read_family(node: Column, parent: Column) -> dict[int, list[int]]:
    """Each row's children. The root is the child of −1."""
    node.require_filled()
    rows: dict[str, int] = {}
    for row, name in enumerate(node.cells):
        if rows.setdefault(folded(name), row) != row:
            raise node.error("repeated_name", row)
    children: dict[int, list[int]] = {}
    for row, name in enumerate(map(folded, parent.cells)):
        if name not in rows and name not in NO_PARENT:
            raise parent.error("unknown_parent", row)
        children.setdefault(rows.get(name, -1), []).append(row)
    if len(children.get(-1, [])) != 1:
        raise InputError("one_root", count=len(children.get(-1, [])))
    return children


TREE: Kind[Cases | CountTree] = Kind(CASES.name, CaseReading, read_tree, CASES.shapes, labelled=True)
