"""Several runs on the same input."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from inputs.errors import InputError
from tracers.assets import Words, read_words
from tracers.catalog import Entry, catalog
from tracers.solve import Problem

MOST_RUNS = 5


@dataclass(frozen=True)
class Comparison:
    problems: tuple[Problem, ...]
    preset: str | None = None  # The ready-made comparison whose lessons these are.

    @property
    def words(self) -> Words:
        return presets()[self.preset] if self.preset else {}


def presets() -> Words:
    return read_words("words/comparisons")


def ready_made(preset: str, language: str) -> Comparison:
    (head, *rest), example = presets()[preset]["runs"], presets()[preset]["example"]
    first = Problem(head["lesson"], language, example, tuple(head.get("settings", {}).items()))
    others = (on_same_input(first, catalog()[run["lesson"]], run.get("settings", {})) for run in rest)
    return Comparison((first, *others), preset)


def rivals(entry: Entry) -> list[Entry]:
    """The lessons that read the same kind of input."""
    return [other for other in catalog().values() if other.lesson.kind.name == entry.lesson.kind.name]


def on_same_input(first: Problem, entry: Entry, changes: Mapping[str, str]) -> Problem:
    """Another lesson, or the same one, on the first problem's data and with its settings where they apply."""
    example = first.example
    twin = entry.examples.get(example["id"]) if example else None
    if example and twin and twin.get("data") == example.get("data"):
        source, texts = first.source, dict(first.changes)
    else:
        typed = {name: first.entry.reading[name].default for name in first.entry.lesson.kind.typed}
        source, texts = first.grid, typed | first.texts()
    shared = {name: text for name, text in texts.items() if accepts(entry, name, text)}
    return Problem(entry.id, first.language, source, tuple(sorted({**shared, **changes}.items())))


def accepts(entry: Entry, name: str, text: str) -> bool:
    """Two lessons may give one name, such as `method`, different meanings."""
    with suppress(InputError, KeyError):
        (entry.settings | entry.reading)[name].parse(name, text)
        return True
    return False
