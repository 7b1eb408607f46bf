"""Which formats there are, and which steps each one holds."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

import numpy as np

from inputs import limits
from inputs.errors import InputError, quoted
from inputs.steps import chosen_steps
from render.bundle import Bundle, in_decimals
from render.documents.latex import as_latex
from render.documents.markdown import as_markdown
from render.documents.outline import worked_solution
from render.exports.pages import single_page
from render.exports.spreadsheet import as_csv
from render.typeset import Typesetter
from tracers.solve import Run

FORMATS = ("html", "md", "tex", "pdf", "gif", "png", "svg", "csv")
OF_ONE_STEP, OF_SOME_STEPS = ("png", "svg", "csv"), ("pdf", "gif")
USUAL_PAGES = 60
Progress = Callable[[float], object]


def format_of(name: str) -> str:
    if (form := PurePath(name).suffix.lower()[1:]) not in FORMATS:
        raise InputError("unknown_format", text=quoted(name), options=[f".{known}" for known in FORMATS])
    return form


def export(run: Run, form: str, steps: str | None, progress: Progress) -> bytes:
    """`steps` is as typed. Without it, a format of one step has the last, and a long run is sampled evenly."""
    problem, count = run.problem, len(run.replay.trace.steps)
    if steps and form not in OF_ONE_STEP + OF_SOME_STEPS:
        raise InputError("whole_run_only", form=form)
    if form == "html":
        title = problem.entry.words["title"][problem.language]
        return single_page(Bundle(run), title, progress).encode(errors="replace")
    typesetter = Typesetter(problem.language, problem.entry.words, in_decimals(problem))
    if form in ("md", "tex"):
        write = as_markdown if form == "md" else as_latex
        return write(worked_solution(run, typesetter), typesetter).encode(errors="replace")
    usual = [count - 1] if form in OF_ONE_STEP else np.linspace(0, count - 1, min(count, USUAL_PAGES)).round()
    indices = chosen_steps(steps, count) if steps else [int(index) for index in usual]
    if form in OF_ONE_STEP and len(indices) > 1:
        raise InputError("one_step_only", form=form)
    limits.check("pages", len(indices), limits.PAGES)
    if form == "csv":
        return as_csv(run, indices[0], typesetter)
    from render.exports.drawn import drawn  # matplotlib is slow to import.

    return drawn(run, reported(indices, progress), form, typesetter)


def reported(indices: Sequence[int], progress: Progress) -> Iterator[int]:
    for done, index in enumerate(indices, 1):
        yield index
        progress(done / len(indices))
