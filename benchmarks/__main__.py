"""Times lessons in the browser, on the command line and as exports, and a class at the server. Run it alone."""

import argparse
import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import browser, commands
from benchmarks.class_load import class_load
from benchmarks.problems import SIZES, cases, other_setting, saved, seeded
from inputs import limits
from inputs.files import Grid
from render.exports.formats import FORMATS
from tests.browsing import chromium, serving
from tracers.catalog import Entry, catalog
from tracers.solve import Problem

PARTS = ("browser", "commands", "class")
Results = dict[tuple[str, int], Mapping[str, float]]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--part", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--lesson", nargs="+", choices=catalog(), default=list(catalog()), metavar="ID")
    parser.add_argument("--rows", nargs="+", type=int, default=[0, *SIZES], help="0 is the textbook's example")
    parser.add_argument("--formats", nargs="*", choices=FORMATS, default=["html", "md", "pdf"])
    parser.add_argument("--seed", default=secrets.token_hex(3), help="default: a new one")
    return parser.parse_args()


def problems(given: argparse.Namespace, folder: Path) -> Iterator[tuple[Entry, int, Grid | None, Path | None]]:
    for entry in map(catalog().__getitem__, given.lesson):
        for rows in given.rows:
            if not rows:
                yield entry, rows, None, None
            elif grid := seeded(entry, rows, given.seed):
                yield entry, rows, grid, saved(grid, folder / "data.csv")


def report(results: Results, key: tuple[str, int], found: Mapping[str, float]) -> None:
    results[key] = found
    print(f"{key[0]:20}{key[1] or 'book':>6}", *(f"{name} {value:6.4g}" for name, value in found.items()), sep="   ")


def summarise(results: Results) -> None:
    for name, rows in sorted({(name, rows) for (_, rows), found in results.items() for name in found}):
        values = {id: found[name] for (id, size), found in results.items() if size == rows and name in found}
        worst = max(values, key=values.__getitem__)
        print(
            f"{name:10}{rows or 'book':>6}   median {median(values.values()):6.4g}   worst {values[worst]:6.4g} {worst}"
        )


def in_browser(given: argparse.Namespace, folder: Path) -> None:
    results: Results = {}
    with chromium() as launched:
        for name, by_rows in browser.baseline(launched).items():
            print(f"baseline {name}:", *(f"{rows or 'book'} {value:.0f}" for rows, value in by_rows.items()), sep="   ")
        with serving() as address, browser.new_page(launched) as page:
            browser.warm_up(page, f"{address}/perceptron?example=xor", "[data-step]")
            print(f"a step that draws nothing: {browser.floor(page, f'{address}/smo?example=xor'):.1f} ms")
            for part, selector in (("lesson", "[data-step]"), ("toolbar", browser.TOOLBAR)):
                print(f"first visit, {part}: {browser.first_visit(launched, f'{address}/perceptron', selector):.0f} ms")
            for entry, rows, grid, data in problems(given, folder):
                setting = other_setting(Problem(entry.id, "en", grid or entry.example(None)["id"]))
                report(results, (entry.id, rows), browser.lesson(page, f"{address}/{entry.id}?lang=en", data, setting))
    summarise(results)


def main() -> None:
    given = options()
    print(f"Seed {given.seed}.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        if "browser" in given.part:
            print("\nIn the browser, in milliseconds")
            in_browser(given, folder)
        if "commands" in given.part:
            print("\nOn the command line, in seconds")
            results: Results = {}
            for entry, rows, _, data in problems(given, folder):
                report(results, (entry.id, rows), commands.lesson(entry.id, data, given.formats, folder))
            summarise(results)
        if "class" in given.part:
            print("\nA class")
            heavy = cases(Random(given.seed), limits.ROWS)  # The slowest of all the inputs timed here.
            with chromium() as launched:
                for line in class_load(launched, given.seed, ("ccp", saved(heavy, folder / "heavy.csv"))):
                    print(line)


if __name__ == "__main__":
    main()
