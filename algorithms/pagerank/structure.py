"""What a graph's shape says about a walk on it: where it gets stuck, and whether it goes round in step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import Indices
from algorithms.pagerank.iteration import Transition


@dataclass(frozen=True)
class Diagnosed:
    dead_ends: Indices  # Those that leak.
    traps: tuple[Indices, ...] = field(repr=False)  # Groups of pages that reach each other and nothing else.
    periods: tuple[int, ...]  # Of each trap.
    connected: bool  # Whether every page reaches every other.


def diagnose(M: Transition) -> Diagnosed:
    """Each trap carries one stationary distribution, and there are no others but their mixtures."""
    dead = np.flatnonzero(M.degrees == 0).tolist()
    onward = [list(targets) for targets in M.onward]
    if M.spread and dead:
        # One extra vertex stands for the links from every dead end to every page.
        for page in dead:
            onward[page] = [page, M.size]
        onward.append(list(range(M.size)))
    traps = sorted(
        sorted(group)
        for group in components(onward)
        if all(onward[page] and group.issuperset(onward[page]) for page in group)
    )
    pages = tuple(tuple(page for page in trap if page < M.size) for trap in traps)
    periods = tuple(period(onward, trap[0]) for trap in traps)
    return Diagnosed(() if M.spread else tuple(dead), pages, periods, [*map(len, pages)] == [M.size])


def components(onward: Sequence[Sequence[int]]) -> list[set[int]]:
    """The strongly connected components, by Kosaraju's two searches."""
    backward: list[list[int]] = [[] for _ in onward]
    for source, targets in enumerate(onward):
        for target in targets:
            backward[target].append(source)
    seen: set[int] = set()
    finished = [page for root in range(len(onward)) for page in search(onward, root, seen)]
    seen = set()
    return [set(group) for root in reversed(finished) if (group := search(backward, root, seen))]


def search(onward: Sequence[Sequence[int]], root: int, seen: set[int]) -> list[int]:
    """The unseen pages that `root` reaches, in the order in which a depth-first search finishes them."""
    if root in seen:
        return []
    seen.add(root)
    path, finished = [(root, iter(onward[root]))], []
    while path:
        page = next((target for target in path[-1][1] if target not in seen), None)
        if page is None:
            finished.append(path.pop()[0])
        else:
            seen.add(page)
            path.append((page, iter(onward[page])))
    return finished


def period(onward: Sequence[Sequence[int]], root: int) -> int:
    """The greatest common divisor of the lengths of a trap's cycles."""
    depth, queue, divisor = {root: 0}, [root], 0
    for page in queue:
        for target in onward[page]:
            if target not in depth:
                depth[target] = depth[page] + 1
                queue.append(target)
            divisor = math.gcd(divisor, depth[page] + 1 - depth[target])
    return divisor
