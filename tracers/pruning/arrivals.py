"""The rows that arrive at some leaves, by their true class."""

from collections.abc import Sequence
from typing import Literal

from algorithms.pruning.walk import wrong
from algorithms.trees.tree import Node
from tracers.kit.frame import Cell, Row, Table, excerpt
from tracers.kit.phrases import Say, Tex
from tracers.kit.trees import members
from tracers.pruning.replay import EXCERPT, PruningReplay, in_view


def arrivals(
    replay: PruningReplay,
    title: Say,
    leaves: Sequence[Node],
    hide: Literal["", "errors", "vote"] = "",
    training: bool = False,
    seen: int = EXCERPT,
) -> Table:
    """Validation rows, if there are any, marked right or wrong. Hiding the vote hides the errors too."""
    subject = replay.subject
    table, held, reached = subject.table, None if training else subject.held, subject.reached

    def row(leaf: Node) -> Row:
        counts, cells = held[leaf.id] if held else leaf.counts, []
        for k, count in enumerate(counts):
            shown = members(table, reached[leaf.id] if held else leaf.rows, k) if table and reached else count
            cells.append(Cell(shown, "dim" if not count else "" if hide else "good" if k == leaf.label else "bad"))
        vote = "?" if hide == "vote" else replay.tree.label(leaf.label)
        return Row([replay.short(leaf), vote, *cells, "?" if hide else wrong(counts, leaf.label)])

    rows = [*map(row, in_view(leaves, seen))]
    header = [Say("leaf"), Say("pruning_says"), *(Say("pruning_truly", label=k) for k in replay.classes), Tex("e")]
    part = Say("pruning_validation_rows" if held else "pruning_training_rows")
    note = Say("pruning_by_name" if reached else "pruning_by_count", part=part, excerpt=excerpt(len(rows), len(leaves)))
    return Table(title, header, rows, note)
