"""mlreplay, mlreplay list and mlreplay run."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from inputs import limits, stored
from inputs.errors import InputError, quoted
from inputs.files import read_file
from inputs.numbers import half_width
from mlreplay.serve import serve
from render.text import as_data, printable, worked_solution
from render.typeset import Typesetter
from tracers.catalog import LANGUAGES, catalog, find_lesson
from tracers.solve import Problem, known_settings, solve


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="mlreplay", description="Step through machine-learning algorithms. Without a command, serve the app."
    )
    top.add_argument("--port", type=port, metavar="N", help="default: 8501, or the next free one")
    top.add_argument("--host", default="127.0.0.1", metavar="H", help="default: this machine only")
    top.add_argument("--no-browser", action="store_true", help="do not open a browser")
    top.set_defaults(lang="en")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")
    listing = commands.add_parser("list", help="the lessons, with their examples and settings")
    run = commands.add_parser("run", help="print a worked solution")
    run.add_argument("lesson", metavar="LESSON")
    source = run.add_mutually_exclusive_group()
    source.add_argument("--example", metavar="ID", help="default: the textbook's")
    source.add_argument("--data", type=Path, metavar="FILE", help="CSV, TSV, TXT, XLSX or a saved problem")
    run.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting; may be repeated")
    for command in (listing, run):
        command.add_argument("--lang", choices=LANGUAGES, type=str.lower, default=system_language())
        command.add_argument("--json", action="store_true", help="print JSON")
    return top


def port(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise ValueError(text)
    return int(text)


def system_language() -> str:
    setting = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    return "zh" if setting.startswith("zh") else "en"


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Redirected output on Windows would not be.
    options = parser().parse_args(arguments)
    try:
        if options.command == "list":
            print(list_lessons(options.lang, options.json))
        elif options.command == "run":
            run = solve(problem_of(options))
            output = json.dumps(as_data(run), ensure_ascii=False) if options.json else "\n".join(worked_solution(run))
            print(output if options.json else printable(output), flush=True)
        else:
            serve(options.host, options.port, not options.no_browser)
    except InputError as error:
        print(printable(Typesetter(options.lang).message(error)), file=sys.stderr)
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def list_lessons(language: str, as_json: bool) -> str:
    lessons = [
        {
            "id": entry.id,
            "title": entry.words["title"][language],
            "examples": list(entry.examples),
            "settings": {name: declared.default or None for name, declared in entry.settings.items()},
            "reading": {name: declared.default or None for name, declared in entry.reading.items()},
        }
        for entry in catalog().values()
    ]
    if as_json:
        return json.dumps(lessons, ensure_ascii=False, indent=2)
    say = Typesetter(language).word
    return "\n".join(
        f"{lesson['id']}: {lesson['title']}\n  {say('examples')}: {', '.join(lesson['examples'])}\n  {say('settings')}: "
        + ", ".join(f"{name}={default}" if default else name for name, default in lesson["settings"].items())
        for lesson in lessons
    )


def problem_of(options: argparse.Namespace) -> Problem:
    entry, texts = find_lesson(options.lesson.lower()), {}
    for assignment in options.set:
        name, equals, text = assignment.replace("＝", "=", 1).partition("=")
        if not equals:
            raise InputError("not_an_assignment", text=quoted(assignment))
        texts[half_width(name).strip()] = text
    sheet = texts.pop("sheet", None)
    changes = known_settings(entry, texts)
    if options.data is None:
        return Problem(entry.id, options.lang, entry.example(options.example)["id"], tuple(changes.items()))
    try:
        with options.data.open("rb") as file:
            content = file.read(limits.SAVED_BYTES + 1)
    except OSError:
        raise InputError("unreadable_file", text=str(options.data)) from None
    if not stored.is_saved(content):
        return Problem(entry.id, options.lang, read_file(content, sheet), tuple(changes.items()))
    saved = stored.from_file(content)
    return Problem(entry.id, options.lang, saved.grid, tuple((entry.settings_from(saved) | changes).items()))
