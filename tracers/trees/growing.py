"""The settings that shape a tree. Lessons that share them grow the same tree from the same rows."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from algorithms.arithmetic import Vector
from algorithms.trees.grow import Rules, Step, grow
from algorithms.trees.tree import Node
from inputs import limits
from inputs.kinds.cases import Cases
from inputs.settings import Amount, Choice, Whole, setting, words
from tracers.kit.recording import in_time
from tracers.kit.trees import by_priority


@dataclass(frozen=True)
class TreeLimits:
    """What every grower takes. The labels of all these settings are in assets/words/settings/growing.toml."""

    max_depth: int | None = setting(Whole(0, limits.TREE_DEPTH))
    epsilon: Fraction = setting(Amount(0, limits.LARGEST), "0")
    min_rows: int = setting(Whole(1, limits.ROWS), "1")
    priority: str | None = setting(words)


@dataclass(frozen=True)
class GrowthSettings(TreeLimits):
    """A lesson that needs a grown tree derives its settings from these."""

    grower: str = setting(Choice("id3", "c45", "cart"), "id3")
    criterion: str = setting(Choice("ratio", "quinlan", "gain"), "ratio")  # For C4.5.
    branches: str = setting(Choice("all", "present"), "all")  # For ID3 and C4.5.


def rules_for(data: Cases, settings: TreeLimits, criterion: Any, branches: str = "all", by_hand: bool = False) -> Rules:
    return Rules(
        by_priority(data, settings.priority),
        float(settings.epsilon),
        branches == "all",
        criterion,
        limits.TREE_DEPTH if settings.max_depth is None else settings.max_depth,
        settings.min_rows,
        by_hand=by_hand,
    )


def criterion_of(settings: GrowthSettings) -> Any:
    return {"id3": "gain", "c45": settings.criterion, "cart": "gini"}[settings.grower]


def growth(data: Cases, rows: Vector, settings: GrowthSettings) -> Iterator[Step]:
    rules = rules_for(data, settings, criterion_of(settings), settings.branches)
    return in_time(grow(data.features, data.y, rows, rules))


def grown_tree(data: Cases, rows: Vector, settings: GrowthSettings) -> Node:
    """The root of the tree that these training rows give."""
    return deque(growth(data, rows, settings), 1)[0].node
