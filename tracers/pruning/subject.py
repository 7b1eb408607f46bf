"""The tree that a lesson prunes: typed as counts, or grown from a table, with its validation rows if it has any."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.pruning.routing import held_counts
from algorithms.pruning.walk import Held, size
from algorithms.trees.tree import Node, route
from inputs.errors import InputError, quoted
from inputs.kinds.cases import Cases
from inputs.kinds.counts import CountTree
from inputs.settings import names, setting
from tracers.kit.phrases import Say
from tracers.kit.trees import TreeView
from tracers.trees.growing import GrowthSettings, grown_tree

THIRDS = ("thirds",)
GROWERS = {"id3": "ID3", "c45": "C4.5", "cart": "CART"}


@dataclass(frozen=True)
class SubjectSettings(GrowthSettings):
    """List it first among a lesson's bases, which puts the lesson's own settings first on the page."""

    validation: tuple[str, ...] | None = setting(names)


def held_out(data: Cases, named: Sequence[str] | None, needed: bool) -> Vector:
    """The rows that the setting names, or else that the table marks, or else, if some are needed, every third."""
    if named is None and data.held_out is not None:
        return data.held_out
    if named is None or named == THIRDS:
        return (np.arange(len(data.y)) % 3 == 2) & (needed or named == THIRDS)
    for name in sorted(set(named) - set(data.roles.row_names)):
        raise InputError("unknown_row", name="validation", text=quoted(name))
    return np.isin(data.roles.row_names, named)


class Subject:
    held: Held | None

    def __init__(self, data: Cases | CountTree, settings: SubjectSettings, needs_validation: bool = False) -> None:
        self.data, self.classes = data, data.classes
        self.table = data if isinstance(data, Cases) else None
        self.regrown: list[Say] = []  # The warning that this is not the tree of the whole table.
        if isinstance(data, CountTree):
            self.root, self.names, source = data.root, data.names, "typed"
            self.held = data.held if data.held and data.held[0].any() else None
            if needs_validation and not self.held:
                raise InputError("no_validation_counts", columns=[f"validation {name}" for name in data.classes])
        else:
            marked = held_out(data, settings.validation, needs_validation)
            if marked.all() or (needs_validation and not marked.any()):
                raise InputError("no_validation_rows")
            if settings.grower == "cart" and any(feature.has_gaps for feature in data.features):
                raise InputError("cart_with_gaps")
            self.validating, self.names = np.flatnonzero(marked), []
            self.root = grown_tree(data, np.flatnonzero(~marked), settings)
            self.spare_ids = count(sum(1 for _ in self.root.walk()))
            self.held = held_counts(self.root, self.validating, data.y, self.spare_ids) if marked.any() else None
            by_default = settings.validation is None and data.held_out is None
            source = "thirds" if self.held and (by_default or settings.validation == THIRDS) else "grown"
            if self.held and by_default:
                self.regrown = [Say("subject_regrown", all=len(data.y), training=len(self.root.rows))]
        self.exact = data.hand_sized and all(node.counts.dtype != float for node in self.root.walk())
        self.validation_size = int(self.held[self.root.id].sum()) if self.held else 0
        self.described = Say(
            f"subject_{source}",
            grower=GROWERS[settings.grower],
            training=size(self.root),
            count=self.validation_size,
            validation=Say("subject_validation", count=self.validation_size) if self.held else None,
        )

    def number(self, value: Number) -> Number:
        return Fraction(value) if self.exact else float(value)

    def view(self, root: Node) -> TreeView:
        return TreeView(root, self.classes, self.names, numbered=True)

    @cached_property
    def reached(self) -> dict[int, Vector] | None:
        """The validation rows at each node, where they are few enough to name and none is shared between branches."""
        if not self.table or not self.table.hand_sized or any(feature.has_gaps for feature in self.table.features):
            return None
        return route(self.root, self.validating)
