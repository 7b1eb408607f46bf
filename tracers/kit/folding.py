"""Which part of a large tree to show."""

from collections.abc import Callable, Sequence
from typing import TypeVar

N = TypeVar("N")
WHOLE_TREE_LEVELS = 6
COLUMNS, LEVELS, SIBLINGS = 7, 5, 6


def fits(root: N, children: Callable[[N], Sequence[N]], room: int) -> bool:
    """Leaves of different levels can lie one above another, so a tree may have more of them than a level holds."""
    level, leaves = [root], 0
    for _ in range(WHOLE_TREE_LEVELS):
        leaves += sum(not children(node) for node in level)
        level = [child for node in level for child in children(node)]
        if len(level) > room + 1 or leaves + len(level) > 2 * room - 1:
            return False
    return not level


def unfolded(path: Sequence[N], children: Callable[[N], Sequence[N]], room: int = COLUMNS) -> dict[N, Sequence[N]]:
    """The nodes to draw, top first, each with the children to draw.

    `path` runs from the root to the current node, and `room` is how many nodes are legible side by side.
    """
    whole = fits(path[0], children, room)
    spine = list(path[:1] if whole else path[-(LEVELS - 2) :])
    shown: dict[N, Sequence[N]] = {}
    waiting, columns = [(spine[0], 0)], 1
    while waiting:
        # The path comes first, then what hangs from the current node, then the rest by level.
        waiting.sort(key=lambda entry: (entry[0] not in spine, entry[0] not in children(spine[-1])))
        node, level = waiting.pop(0)
        below = children(node)
        if not whole and len(below) > SIBLINGS:
            at = next((index for index, child in enumerate(below) if child in spine), 0)
            below = below[at // SIBLINGS * SIBLINGS :][:SIBLINGS]
        if not (whole or node in spine or (level + 1 < LEVELS and columns + len(below) - 1 <= room)):
            below = []
        shown[node] = below
        columns += max(len(below) - 1, 0)
        waiting += [(child, level + 1) for child in below]
    return shown
