"""A run as the command line prints it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from render.answer import answer_rows, remark
from render.typeset import Typesetter
from tracers.kit.facts import facts, step_facts
from tracers.kit.frame import Cell
from tracers.solve import Run


def as_data(run: Run) -> dict[str, Any]:
    trace, outcome = run.replay.trace, run.replay.outcome()
    steps = [
        step_facts(step) | ({"omitted_before": omitted} if omitted else {})
        for step, omitted in zip(trace.steps, trace.omitted, strict=True)
    ]
    return {"status": outcome.status, "steps": steps, "result": facts(dict(outcome.result))}


def worked_solution(run: Run) -> Iterator[str]:
    problem, replay = run.problem, run.replay
    language, typesetter = problem.language, Typesetter(problem.language, problem.entry.words)
    example = problem.example
    yield problem.entry.words["title"][language]
    if example:
        yield from (typesetter.prose_text(example[part][language]) for part in ("title", "source"))
    yield typesetter.text(replay.problem)
    yield " ".join(map(typesetter.message, run.data.table.notes))
    count = len(replay.trace.steps)
    for index in range(count):
        frame = replay.frame_at(index)
        says = [frame.words, *frame.asides]
        yield f"\n{index + 1}. " + " ".join(map(typesetter.text, says))
        yield from (f"     {typesetter.text(formula)}" for say in says for formula in typesetter.formulas(say))
    rows = [[title for title, _ in replay.header], *(row.cells for i in range(count) if (row := replay.line_at(i)))]
    yield f"\n{typesetter.word('solution')}"
    yield from aligned([[typesetter.text(c.value if isinstance(c, Cell) else c) for c in row] for row in rows])
    yield ""
    for name, value, published in answer_rows(run):
        beside = f"    [{typesetter.word('published')}: {typesetter.prose_text(published)}]" if published else ""
        yield f"{typesetter.text(name)}: {typesetter.text(value)}{beside}"
    if remark(run):
        yield typesetter.prose_text(remark(run))


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)

    widths = [max(map(width, column)) for column in zip(*(row for row in rows if len(row) > 1), strict=True)]
    for row in rows:
        yield "".join(f"  {text}{' ' * (room - width(text))}" for text, room in zip(row, widths, strict=False)).rstrip()


def printable(text: str) -> str:
    """Control characters in the learner's text would be commands to a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
