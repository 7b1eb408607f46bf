"""Cost-complexity pruning by the weakest link (Breiman; Li Hang, algorithm 5.7), and for one α (algorithm 5.4)."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from algorithms.arithmetic import NOISE, Number
from algorithms.pruning import walk
from algorithms.pruning.walk import (
    Held,
    State,
    at_most,
    children_first,
    errors,
    occupied,
    size,
    validation_errors,
    weigh_upwards,
)
from algorithms.trees.tree import Node

Costs = Mapping[int, Number]  # C(t), by node id.


@dataclass(frozen=True)
class Member:
    """T_k: the smallest best subtree from its α up to the next member's."""

    k: int
    alpha: Number
    leaves: int
    cost: Number
    pruned: frozenset[int] = field(repr=False)


@dataclass(frozen=True)
class Link:
    node: Node
    as_leaf: Number
    as_subtree: Number
    leaves: int
    g: Number


@dataclass(frozen=True)
class Started(walk.Started):
    leaves: int
    cost: Number


@dataclass(frozen=True)
class Linked(State):
    k: int
    link: Link
    links: tuple[Link, ...] = field(repr=False)  # Those that are up to date.


@dataclass(frozen=True)
class Weakest(State):
    k: int
    links: tuple[Link, ...]
    alpha: Number
    weakest: tuple[Node, ...]


@dataclass(frozen=True)
class Cut(State):
    weakest: tuple[Link, ...]
    tree: Member


@dataclass(frozen=True)
class Validated(State):
    tree: Member
    beta: float  # The geometric middle of its interval of α.
    parts: tuple[Number, ...] = field(repr=False)  # By leaf, or by fold.
    errors: Number
    so_far: tuple[Number, ...] = field(repr=False)


@dataclass(frozen=True)
class Listed(State):
    sequence: tuple[Member, ...]


@dataclass(frozen=True)
class Chosen(State):
    tree: Member
    sequence: tuple[Member, ...]
    validation_errors: tuple[Number, ...]  # Empty where α was given.
    se: float | None  # Of the fewest errors, under the one-standard-error rule.


@dataclass(frozen=True)
class Tried(walk.Decided):
    """A node whose children are all leaves. The losses are those of the whole tree."""

    loss_before: Number
    loss_after: Number


@dataclass(frozen=True)
class Retracted(walk.Finished):
    leaves: int
    loss: Number
    best: Member  # The true minimum, which one node at a time can miss.


@dataclass(frozen=True)
class Fold:
    """A tree grown without the rows in `held`."""

    root: Node
    C: Costs
    held: Held
    scale: float  # Of α, where the cost grows with the number of rows.


Step = Started | Linked | Weakest | Cut | Validated | Listed | Chosen
Judge = Callable[[Member, float], tuple[Number, ...]]  # Errors in parts, from a member and its β.


def error_cost(node: Node, N: Number) -> Number:
    return errors(node) / N


def gini_cost(node: Node, N: Number) -> Number:
    n = size(node)
    return (n * n - sum(count * count for count in node.counts.tolist())) / (n * N)


def entropy_cost(node: Node, N: Number) -> Number:
    """Li Hang's N_t H_t, in bits and not divided by N."""
    n = size(node)
    return math.fsum(count * math.log2(n / count) for count in node.counts.tolist() if count)


COSTS: dict[str, Callable[[Node, Number], Number]] = {"error": error_cost, "gini": gini_cost, "entropy": entropy_cost}


def costs(root: Node, kind: str, N: Number) -> Costs:
    return {node.id: COSTS[kind](node, N) for node in occupied(root.walk())}


def member(k: int, alpha: Number, root: Node, pruned: frozenset[int], C: Costs) -> Member:
    leaves = occupied(root.leaves(pruned))
    return Member(k, alpha, len(leaves), sum(C[leaf.id] for leaf in leaves), pruned)


def link_at(node: Node, links: Mapping[int, Link], C: Costs) -> Link:
    """g(t), from the links of those children that are still inner nodes."""
    cost, leaves = 0, 0
    for child in node.children:
        if link := links.get(child.id):
            cost, leaves = cost + link.as_subtree, leaves + link.leaves
        elif child.id in C:  # An empty leaf has no cost, and is not counted.
            cost, leaves = cost + C[child.id], leaves + 1
    rise = C[node.id] - cost
    is_free = leaves == 1 or (isinstance(rise, float) and rise <= NOISE * C[node.id])
    return Link(node, C[node.id], cost, leaves, 0 * cost if is_free else rise / (leaves - 1))


def weakest_links(root: Node, C: Costs, every_link: bool = True) -> Generator[Step, None, list[Member]]:
    """Cut the nodes of least g until only the root is left, and return the nested subtrees."""
    sequence = [tree := member(0, 0 * C[root.id], root, frozenset(), C)]
    yield Started(root, tree.pruned, tree.leaves, tree.cost)
    stale, links = children_first(root), dict[int, Link]()
    while stale:
        for node in stale:
            links[node.id] = link_at(node, links, C)
            if every_link:
                yield Linked(node, tree.pruned, tree.k, links[node.id], tuple(links.values()))
        alpha = min(link.g for link in links.values())
        close = alpha * (1 + 1e-9) if isinstance(alpha, float) else alpha  # g is a difference, so its noise is larger.
        weakest = sorted((link for link in links.values() if link.g <= close), key=lambda link: link.node.id)
        nodes = tuple(link.node for link in weakest)
        yield Weakest(nodes[0], tree.pruned, tree.k, tuple(links.values()), alpha, nodes)
        leaves, cost = tree.leaves, tree.cost
        for link in weakest:
            if link.node.id in links:  # Or it went with a tied node above it.
                leaves, cost = leaves - link.leaves + 1, cost - link.as_subtree + link.as_leaf
                for node in link.node.walk(tree.pruned):
                    links.pop(node.id, None)
        sequence.append(tree := Member(tree.k + 1, alpha, leaves, cost, tree.pruned | {node.id for node in nodes}))
        yield Cut(nodes[0], tree.pruned, tuple(weakest), tree)
        # Only the nodes above a cut have a new subtree, and so a new g.
        above = {up.id: up for node in nodes for up in node.path() if links.pop(up.id, None)}
        stale = sorted(above.values(), key=lambda node: (-node.depth, node.id))
    return sequence


def member_at(sequence: Sequence[Member], alpha: Number) -> Member:
    return [tree for tree in sequence if at_most(tree.alpha, alpha)][-1]


def for_alpha(root: Node, C: Costs, alpha: Number | None) -> Iterator[Step]:
    """Without an α there is nothing to choose by."""
    sequence = yield from weakest_links(root, C)
    if alpha is None:
        yield Listed(root, frozenset(), tuple(sequence))
    else:
        tree = member_at(sequence, alpha)
        yield Chosen(root, tree.pruned, tree, tuple(sequence), (), None)


def hold_out(root: Node, held: Held) -> Judge:
    own = {node.id: validation_errors([node], held) for node in root.walk()}
    return lambda tree, beta: tuple(own[leaf.id] for leaf in root.leaves(tree.pruned))


def errors_by_price(fold: Fold) -> list[tuple[Number, Number]]:
    """For each of the fold's nested trees, the α from which it is best, and its errors on the rows left out."""
    root, held, pruned = fold.root, fold.held, set[int]()
    curve = [(0.0, missed := validation_errors(root.leaves(), held))]
    for step in weakest_links(root, fold.C, every_link=False):
        if isinstance(step, Cut):
            for node in (link.node for link in reversed(step.weakest)):  # A tied node before the one above it.
                missed += validation_errors([node], held) - validation_errors(node.leaves(pruned), held)
                pruned.add(node.id)
            curve.append((step.tree.alpha / fold.scale, round(missed, 9)))  # Shared rows leave rounding error.
    return curve


def cross_validation(folds: Iterable[Fold]) -> Judge:
    """Each fold's own tree is pruned for the same α, and scored on the rows that it did not see."""
    curves = [*map(errors_by_price, folds)]
    return lambda tree, beta: tuple(
        next(missed for alpha, missed in reversed(curve) if at_most(alpha, beta)) for curve in curves
    )


def by_validation(root: Node, C: Costs, judge: Judge, N: int, one_se: bool) -> Iterator[Step]:
    """The smallest member with the fewest errors in N validation rows, or within one standard error of them."""
    sequence = yield from weakest_links(root, C)
    middles = [*(math.sqrt(a.alpha * b.alpha) for a, b in pairwise(sequence)), math.inf]
    missed = []
    for tree, beta in zip(sequence, middles, strict=True):
        missed.append(sum(parts := judge(tree, beta)))
        yield Validated(root, tree.pruned, tree, beta, parts, missed[-1], tuple(missed))
    fewest = min(missed)
    se = math.sqrt(max(fewest * (N - fewest) / N, 0)) if one_se else None
    tree = [tree for tree in sequence if at_most(missed[tree.k], fewest + (se or 0))][-1]
    yield Chosen(root, tree.pruned, tree, tuple(sequence), tuple(missed), se)


def least_loss(root: Node, C: Costs, alpha: Number) -> Member:
    """The smallest subtree that minimises C(T) + α|T|."""
    weighed = weigh_upwards(children_first(root), lambda node: C[node.id] + alpha if node.id in C else 0)
    return member(0, alpha, root, frozenset(at.node.id for at in weighed if at.prune), C)


def retract(root: Node, C: Costs, alpha: Number) -> Iterator[State]:
    """Algorithm 5.4: take a group of leaves back into their parent unless the loss would rise."""
    pruned = frozenset[int]()
    tree = member(0, alpha, root, pruned, C)
    yield Started(root, pruned, tree.leaves, tree.cost)
    loss = tree.cost + alpha * tree.leaves
    for node in children_first(root):
        leaves: Sequence[Node] = occupied(node.children)
        if any(leaf.children and leaf.id not in pruned for leaf in leaves):
            continue
        as_subtree, as_leaf = sum(C[leaf.id] + alpha for leaf in leaves), C[node.id] + alpha
        yield walk.AsSubtree(node, pruned, as_subtree)
        yield walk.AsLeaf(node, pruned, as_subtree, as_leaf)
        before, after = loss, loss - as_subtree + as_leaf
        if prune := at_most(as_leaf, as_subtree):
            pruned, loss = pruned | {node.id}, after
        yield Tried(node, pruned, as_subtree, as_leaf, prune, before, after)
    yield Retracted(root, pruned, len(occupied(root.leaves(pruned))), loss, least_loss(root, C, alpha))
