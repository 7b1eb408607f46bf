"""Lining runs up by their decisions, and finding where they part."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from render.documents.outline import plain
from render.typeset import Typesetter
from tracers.kit.lesson import Replay
from tracers.kit.phrases import Say, Value


@dataclass(frozen=True)
class Decision:
    run: int
    index: int  # Of the step that makes it.
    matter: Value
    choice: Value
    key: str  # The matter as text, by which runs are matched.
    verdict: str  # The choice as text.


def decisions(replays: Sequence[Replay], typesetters: Sequence[Typesetter]) -> list[list[Decision]]:
    """Where a lesson names no decisions, the lines of the worked solutions serve."""
    found = [own_decisions(replay) for replay in replays]
    return [
        [
            Decision(run, index, matter, choice, say.text(matter), say.text(choice, True))
            for index, matter, choice in made
        ]
        for run, (made, say) in enumerate(zip(found if all(found) else map(lines, replays), typesetters, strict=True))
    ]


def own_decisions(replay: Replay) -> list[tuple[int, Value, Value]]:
    return [(index, *made) for index in range(len(replay.trace.steps)) if (made := replay.decision_at(index))]


def lines(replay: Replay) -> list[tuple[int, Value, Value]]:
    rows = [(index, row) for index in range(len(replay.trace.steps)) if (row := replay.line_at(index))]
    return [
        (index, Say("line_number", number=number), [plain(cell) for cell in row.cells if plain(cell) is not None])
        for number, (index, row) in enumerate(rows, 1)
    ]


def lockstep(made: Sequence[Sequence[Decision]], lengths: Sequence[int]) -> list[tuple[int, ...]]:
    """Each run's step, for each joint step. A run waits, so that all make their next decision together."""
    stretches = [
        [range(start + 1, end + 1) for start, end in pairwise([-1, *sorted({*(d.index for d in run), length - 1})])]
        for run, length in zip(made, lengths, strict=True)
    ]
    joint: list[tuple[int, ...]] = []
    for parts in zip_longest(*stretches):
        for before_end in range(max(len(part) for part in parts if part) - 1, -1, -1):
            runs = zip(parts, lengths, strict=True)
            joint.append(tuple(max(part[-1] - before_end, part[0] - 1, 0) if part else n - 1 for part, n in runs))
    return joint


def parting(made: Sequence[Sequence[Decision]], joint: Sequence[tuple[int, ...]]) -> tuple[int, Decision] | None:
    """The first joint step that settles a matter differently or, failing that, one that not all runs meet."""
    reached = {(run, index): step for step in range(len(joint) - 1, -1, -1) for run, index in enumerate(joint[step])}
    timed = sorted(((reached[d.run, d.index], d) for run in made for d in run), key=lambda pair: pair[0])
    verdicts: dict[str, dict[int, str]] = {}
    for step, decision in timed:
        verdicts.setdefault(decision.key, {})[decision.run] = decision.verdict
        if len(set(verdicts[decision.key].values())) > 1:
            return step, decision
    return next(((step, decision) for step, decision in timed if len(verdicts[decision.key]) < len(made)), None)
