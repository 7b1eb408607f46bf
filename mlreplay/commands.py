"""What each command does with its options."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from inputs import limits
from inputs.class_list import Student, students_of
from inputs.errors import InputError, quoted
from inputs.files import read_file
from inputs.numbers import half_width
from mlreplay.serve import serve
from render.bundle import in_decimals
from render.documents.outline import worked_solution
from render.documents.text import as_text, printable
from render.documents.worksheets import worksheets
from render.exports.formats import export, format_of
from render.exports.site import site
from render.facts import as_data
from render.typeset import Typesetter
from tracers.catalog import catalog, find_lesson
from tracers.fresh import fresh_run
from tracers.solve import Problem, known_settings, solve


def serve_app(options: Namespace) -> None:
    serve(options.host, options.port, not options.no_browser, options.base_path.strip("/"))


def list_lessons(options: Namespace) -> None:
    lessons = [
        {
            "id": entry.id,
            "title": entry.words["title"][options.lang],
            "examples": list(entry.examples),
            "settings": {name: declared.default or None for name, declared in (entry.settings | entry.reading).items()},
        }
        for entry in catalog().values()
    ]
    if options.json:
        print(json.dumps(lessons, ensure_ascii=False, indent=2))
        return
    say = Typesetter(options.lang).word
    for lesson in lessons:
        settings = (f"{name}={default}" if default else name for name, default in lesson["settings"].items())
        print(f"{lesson['id']}: {lesson['title']}")
        print(f"  {say('examples')}: {', '.join(lesson['examples'])}\n  {say('settings')}: {', '.join(settings)}")


def run_lesson(options: Namespace) -> None:
    run = solve(problem_of(options))
    if options.json:
        print(json.dumps(as_data(run), ensure_ascii=False))
    else:
        typesetter = Typesetter(options.lang, run.problem.entry.words, in_decimals(run.problem))
        print(as_text(worked_solution(run, typesetter), typesetter))


def export_run(options: Namespace) -> None:
    form = format_of(options.to.name)
    write(options.to, export(solve(problem_of(options)), form, options.steps, show_progress))
    print(printable(str(options.to)))


def write_site(options: Namespace) -> None:
    wanted = {find_lesson(id).id for id in options.lesson or catalog()}
    for path, content in site([id for id in catalog() if id in wanted], show_progress):
        write(options.folder / path, content)
    print(printable(str(options.folder / "index.html")))


def make_worksheets(options: Namespace) -> None:
    students = [*map(Student, options.seed)] if options.seed else students_of(read_file(contents(options.class_list)))
    sheets, key = worksheets(find_lesson(options.lesson), options.lang, students, options.to.name, show_progress)
    for path, text in ((options.to, sheets), (options.to.with_stem(f"{options.to.stem}-key"), key)):
        write(path, text.encode(errors="replace"))
        print(printable(str(path)))


def problem_of(options: Namespace) -> Problem:
    entry, texts = find_lesson(options.lesson), {}
    for assignment in options.set:
        name, equals, text = assignment.replace("＝", "=", 1).partition("=")
        if not equals:
            raise InputError("not_an_assignment", text=quoted(assignment))
        texts[half_width(name).strip()] = text
    sheet = texts.pop("sheet", None)
    changes = known_settings(entry, texts)
    if options.seed is not None:
        fresh = fresh_run(entry, options.lang, options.seed).problem
        source, preset = fresh.source, dict(fresh.changes)
    elif options.data is None:
        source, preset = entry.example(options.example)["id"], {}
    else:
        source, preset = entry.open_file(contents(options.data), sheet)
    return Problem(entry.id, options.lang, source, tuple((preset | changes).items()))


def contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limits.SAVED_BYTES + 1)
    except OSError:
        raise InputError("unreadable_file", text=str(path)) from None


def write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError:
        raise InputError("unwritable_file", text=str(path)) from None


def show_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"\r[{'#' * round(30 * share):30}] {share:.0%}", end="\n" * (share == 1), file=sys.stderr, flush=True)
