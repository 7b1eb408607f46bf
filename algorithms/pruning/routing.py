"""Sending rows down a tree that already exists: validation rows, or training rows down a raised branch."""

from collections.abc import Iterator

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.pruning.walk import size
from algorithms.trees.tree import MISSING, Node

Arrival = tuple[Node, Vector, Vector | None]  # A node, the rows that reach it, and any weights.


def send_down(
    root: Node, rows: Vector, weights: Vector | None, ids: Iterator[int], training: bool
) -> Iterator[Arrival]:
    """Parents come first. A value that has no branch gets an empty leaf, with the next of `ids`.

    A row that lacks the tested feature goes down every branch, in proportion to the branches' training rows.
    """
    waiting: list[Arrival] = [(root, rows, weights)]
    while waiting:
        yield (arrival := waiting.pop())
        node, rows, weights = arrival
        if node.test is None:
            continue
        branches = node.test.branches(node.test.feature.column[rows])
        if len(node.children) < node.test.size:
            for branch in sorted(set(branches.tolist()) - {MISSING, *(child.branch for child in node.children)}):
                Node.under(node, next(ids), 0 * node.counts).branch = branch
        goers = [branches == child.branch for child in node.children]
        if node.test.feature.has_gaps and (lacking := branches == MISSING).any():
            whole = np.ones(len(rows)) if weights is None else weights
            sizes = [whole[going].sum() for going in goers] if training else [*map(size, node.children)]
            for child, going, part in zip(node.children, goers, sizes, strict=True):
                shared = whole * (going + lacking * (part / sum(sizes)))
                waiting.append((child, rows[shared > 0], shared[shared > 0]))
        else:
            for child, going in zip(node.children, goers, strict=True):
                waiting.append((child, rows[going], None if weights is None else weights[going]))


def held_counts(root: Node, rows: Vector, y: Vector, ids: Iterator[int]) -> dict[int, Vector]:
    """These rows, counted by class at each node."""
    arrivals = send_down(root, rows, None, ids, training=False)
    return {node.id: np.bincount(y[here], weights, len(root.counts)) for node, here, weights in arrivals}


def retrain(root: Node, rows: Vector, weights: Vector | None, y: Vector, ids: Iterator[int]) -> None:
    """Keep the tests, and count and vote again with these rows."""
    for node, here, parts in send_down(root, rows, weights, ids, training=True):
        node.rows, node.weights, node.counts = here, parts, np.bincount(y[here], parts, len(root.counts))
        node.label = node.parent.label if node.parent and not here.size else int(node.counts.round(9).argmax())
