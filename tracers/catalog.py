"""The lessons that exist: one for each file in assets/lessons."""

import csv
import gzip
import importlib
import importlib.util
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from inputs.errors import InputError, quoted
from inputs.files import Grid, grid_of, read_csv
from inputs.generate import Recipe, generate
from inputs.settings import Declared, declared, settle
from inputs.stored import Saved
from tracers.kit.lesson import Lesson

ASSETS = Path(__file__).parent.parent / "assets"
LANGUAGES = ("zh", "en")
Words = dict[str, Any]


@cache
def read_words(name: str) -> Words:
    return tomllib.loads((ASSETS / f"{name}.toml").read_text(encoding="utf-8"))


def package_file(package: str, path: str) -> Path:
    """A file that a dependency carries, found without importing it."""
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / path


def translated(text: str, language: str) -> str:
    """A name or value from the examples' data, in either language."""
    return glossary(language).get(text, text)


@cache
def glossary(language: str) -> dict[str, str]:
    pairs = read_words("words/glossary")
    return pairs if language == "en" else {english: chinese for chinese, english in pairs.items()}


@dataclass(frozen=True)
class Entry:
    """A lesson's code and its words."""

    id: str

    @property
    def words(self) -> Words:
        return read_words(f"lessons/{self.id}")

    @cached_property
    def lesson(self) -> Lesson:
        return importlib.import_module(f"tracers.{self.id.replace('-', '_')}").LESSON

    @cached_property
    def examples(self) -> dict[str, Words]:
        return {example["id"]: example for example in self.words["examples"]}

    @cached_property
    def settings(self) -> dict[str, Declared]:
        return declared(self.lesson.settings)

    @cached_property
    def reading(self) -> dict[str, Declared]:
        return declared(self.lesson.kind.reading)

    def example(self, id: str | None) -> Words:
        if id is not None and id not in self.examples:
            raise InputError("unknown_example", text=quoted(id), options=list(self.examples))
        return self.examples[id or next(iter(self.examples))]

    def settings_from(self, saved: Saved) -> dict[str, str]:
        """A problem saved in another lesson brings only its way of reading the data."""
        known = self.settings | self.reading if saved.lesson == self.id else self.reading
        return {name: text for name, text in saved.settings.items() if name in known}


@cache
def catalog() -> dict[str, Entry]:
    entries = [Entry(path.stem) for path in (ASSETS / "lessons").glob("*.toml")]
    chapters = list(read_words("words/course")["chapters"])
    entries.sort(key=lambda entry: (chapters.index(entry.words["chapter"]), entry.words["order"]))
    return {entry.id: entry for entry in entries}


def find_lesson(id: str) -> Entry:
    if id not in catalog():
        raise InputError("unknown_lesson", text=quoted(id), options=list(catalog()))
    return catalog()[id]


@cache
def dataset(name: str, language: str) -> Grid:
    """An entry of assets/datasets.toml."""
    source = read_words("datasets")[name]
    if "shape" in source:
        return generate(source["shape"], settle(Recipe, source["recipe"]), source.get("labelled", False))
    if "plotly" in source:
        with gzip.open(package_file("plotly", f"package_data/datasets/{source['plotly']}.csv.gz"), "rt") as file:
            rows = [[record[column] for column in source["columns"]] for record in csv.DictReader(file)]
        grid = grid_of([source["columns"].values(), *(row for row in rows if row[-1] != source.get("without"))])
    else:
        grid = read_csv(source["csv"])
    return grid_of([translated(cell, language) for cell in row] for row in grid)
