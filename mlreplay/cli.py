"""The command line's grammar, and its exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from inputs.errors import InputError
from mlreplay import commands
from render.documents.text import printable
from render.exports.formats import FORMATS
from render.typeset import Typesetter
from tracers.assets import LANGUAGES


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="mlreplay", description="Step through machine-learning algorithms. Without a command, serve the app."
    )
    top.add_argument("--port", type=port, metavar="N", help="default: 8501, or the next free one")
    top.add_argument("--host", default="127.0.0.1", metavar="H", help="default: this machine only")
    top.add_argument("--no-browser", action="store_true", help="do not open a browser")
    top.add_argument("--base-path", default="", metavar="PATH", help="serve under this path, for a reverse proxy")
    top.set_defaults(lang=system_language(), act=commands.serve_app)
    subcommands = top.add_subparsers(metavar="COMMAND")

    def command(name: str, act: Callable[[argparse.Namespace], None], help: str) -> argparse.ArgumentParser:
        added = subcommands.add_parser(name, help=help, description=help)
        added.add_argument("--lang", choices=LANGUAGES, type=str.lower, default=system_language())
        added.set_defaults(act=act)
        return added

    listing = command("list", commands.list_lessons, "the lessons, with their examples and settings")
    run = with_problem(command("run", commands.run_lesson, "print a worked solution"))
    for printing in (listing, run):
        printing.add_argument("--json", action="store_true", help="print JSON")
    export = with_problem(command("export", commands.export_run, "save a run as a page, a document or a picture"))
    export.add_argument("--to", type=Path, required=True, metavar="FILE", help=f"ending in .{', .'.join(FORMATS)}")
    export.add_argument("--steps", "--step", metavar="LIST", help="for pictures and tables, such as 3 or 1,4-6,last")
    site = command("site", commands.write_site, "write the course as static pages, in both languages")
    site.add_argument("folder", type=Path, metavar="FOLDER")
    site.add_argument("--lesson", action="append", type=str.lower, metavar="ID", help="only this; may be repeated")
    sheet = command("worksheet", commands.make_worksheets, "write fresh problems, and their key beside them")
    sheet.add_argument("lesson", metavar="LESSON", type=str.lower)
    seeds = sheet.add_mutually_exclusive_group(required=True)
    seeds.add_argument("--seed", action="append", metavar="S", help="any text; may be repeated")
    seeds.add_argument("--class", dest="class_list", type=Path, metavar="FILE", help="a table, one student per row")
    sheet.add_argument("--to", type=Path, required=True, metavar="FILE", help="ending in .html or .md")
    return top


def with_problem(command: argparse.ArgumentParser) -> argparse.ArgumentParser:
    command.add_argument("lesson", metavar="LESSON", type=str.lower)
    source = command.add_mutually_exclusive_group()
    source.add_argument("--example", metavar="ID", help="default: the textbook's")
    source.add_argument("--data", type=Path, metavar="FILE", help="your own input, or a saved problem")
    source.add_argument("--seed", metavar="S", help="the fresh problem of this seed")
    command.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting; may be repeated")
    return command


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
        options.act(options)
        sys.stdout.flush()
    except InputError as error:
        print(printable(Typesetter(options.lang).message(error)), file=sys.stderr)
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
