"""What a document is made of, and the worked solution as one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from inputs.table import Table as InputTable
from render.answer import answer_rows, remark
from render.typeset import Typesetter
from tracers.kit.frame import Cell, Graph, Row, Table, excerpt
from tracers.kit.phrases import Prose, Say, Tex, Value
from tracers.solve import Run

DATA_ROWS = 40


@dataclass(frozen=True)
class Heading:
    value: Value
    level: int = 2  # A heading of level 1 starts a new page.


@dataclass(frozen=True)
class Paragraph:
    values: Sequence[Value]


Part = Heading | Paragraph | Tex | Table | Graph


def plain(value: Value) -> Value:
    return value.value if isinstance(value, Cell) else value


def data_table(table: InputTable) -> Table:
    rows = [Row([column.cells[row] for column in table.columns]) for row in range(min(len(table), DATA_ROWS))]
    return Table(None, [column.name for column in table.columns], rows, excerpt(len(rows), len(table)))


def worked_solution(run: Run, typesetter: Typesetter) -> Iterator[Part]:
    example, language = run.problem.example, run.problem.language
    yield Heading(run.problem.entry.words["title"][language], 1)
    if example:
        yield from (Paragraph([Prose(example[part][language])]) for part in ("title", "source"))
    yield Paragraph([run.replay.problem, *[Say("thinned_run")] * any(run.replay.trace.omitted)])
    if run.data.table.columns:
        yield data_table(run.data.table)
    yield Paragraph([*map(typesetter.message, run.data.table.notes)])
    yield from steps(run, typesetter)
    yield from solution(run)


def steps(run: Run, typesetter: Typesetter) -> Iterator[Part]:
    yield Heading(Say("worksheet_steps"))
    for index in range(len(run.replay.trace.steps)):
        frame = run.replay.frame_at(index)
        says = [frame.words, *frame.asides, *frame.spoilers]
        yield Paragraph([Say("step_number", number=index + 1), *says])
        yield from (formula for say in says for formula in typesetter.formulas(say))


def solution(run: Run) -> Iterator[Part]:
    replay, published = run.replay, bool(run.published)
    lines = filter(None, map(replay.line_at, range(len(replay.trace.steps))))
    yield Heading(Say("solution"))
    yield Table(None, [title for title, _ in replay.header], list(lines))
    if rows := [Row([name, value, *[Prose(theirs or "—")] * published]) for name, value, theirs in answer_rows(run)]:
        yield Table(None, [Say("answer"), Say("computed"), *[Say("published")] * published], rows)
    if remark(run):
        yield Paragraph([Prose(remark(run))])
