"""Printable problems, one for each seed, and their key."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from inputs import limits
from inputs.class_list import Student
from inputs.errors import InputError, quoted
from inputs.kinds.matrices import NamedMatrix
from inputs.table import folded
from render.documents.markdown import as_markdown
from render.documents.outline import Heading, Paragraph, Part, data_table, solution, steps
from render.documents.page import as_page
from render.typeset import Typesetter
from tracers.catalog import Entry
from tracers.fresh import fresh_run
from tracers.kit.frame import Row, Table
from tracers.kit.phrases import Prose, Say, Tex
from tracers.solve import Problem, Run

WRITERS = {".html": as_page, ".md": as_markdown}
REDRAWS = 20
BLANK_ROWS = 16  # The same on every sheet, so that it does not tell how long the answer is.


def worksheets(
    entry: Entry, language: str, students: Sequence[Student], name: str, progress: Callable[[float], object]
) -> tuple[str, str]:
    """The sheets and the key, in the format that the file's name asks for."""
    write = WRITERS.get(PurePath(name).suffix.lower())
    if write is None:
        raise InputError("unknown_format", text=quoted(name), options=list(WRITERS))
    check_seeds([student.seed for student in students])
    typesetter, sheets, key = Typesetter(language, entry.words), list[Part](), list[Part]()
    taken = set[Problem]()
    for done, student in enumerate(students, 1):
        seed, run = unused_problem(entry, language, student.seed, taken)
        taken.add(run.problem)
        named = Paragraph([Say("worksheet_name", name=student.name or "＿" * 12)])
        slots = {"lesson": entry.words["title"][language], "seed": seed}
        blank = Table(None, [title for title, _ in run.replay.header], [blank_row(run)] * BLANK_ROWS)
        sheets += [Heading(Say("worksheet_title", **slots), 1), named, *task(run), blank]
        key += [Heading(Say("worksheet_key_title", **slots), 1), *[named] * bool(student.name)]
        key += [*task(run), *solution(run), *steps(run, typesetter)]
        progress(done / len(students))
    return write(sheets, typesetter), write(key, typesetter)


def unused_problem(entry: Entry, language: str, seed: str, taken: set[Problem]) -> tuple[str, Run]:
    """Two seeds can draw one problem. The later then gets a suffix, and its sheet prints the seed that was used."""
    for tried in (seed, *(f"{seed}-{n}" for n in range(2, REDRAWS))):
        if (run := fresh_run(entry, language, tried)).problem not in taken:
            break
    return tried, run


def blank_row(run: Run) -> Row:
    return Row([None] * len(run.replay.header), "blank")


def task(run: Run) -> Iterator[Part]:
    yield Paragraph([run.replay.problem, Prose(run.problem.entry.words["worksheet"][run.problem.language])])
    if isinstance(run.data, NamedMatrix):
        yield Tex("A = @A", A=run.data.A)
    elif run.data.table.columns:
        yield data_table(run.data.table)
    yield from run.replay.givens


def check_seeds(seeds: Sequence[str]) -> None:
    if not seeds or not all(seed.strip() for seed in seeds):
        raise InputError("no_seeds")
    limits.check("seeds", len(seeds), limits.SEEDS)
    seen = set()
    for seed in seeds:
        if folded(seed) in seen:
            raise InputError("repeated_seed", text=quoted(seed))
        seen.add(folded(seed))
