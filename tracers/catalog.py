"""The lessons that exist: one for each file in assets/lessons."""

import importlib
import importlib.util
from dataclasses import dataclass
from functools import cache, cached_property

from inputs import stored
from inputs.errors import InputError, quoted
from inputs.files import Grid
from inputs.settings import Declared, declared
from tracers.assets import ASSETS, Words, files_in, read_words
from tracers.kit.lesson import Lesson


@dataclass(frozen=True)
class Entry:
    """A lesson's code and its words."""

    id: str

    @property
    def words(self) -> Words:
        return read_words(f"lessons/{self.id}")

    @cached_property
    def lesson(self) -> Lesson:
        return importlib.import_module(f"tracers.{self.words['chapter']}.{self.id}".replace("-", "_")).LESSON

    @cached_property
    def examples(self) -> dict[str, Words]:
        return {example["id"]: example for example in self.words["examples"]}

    @cached_property
    def settings(self) -> dict[str, Declared]:
        return declared(self.lesson.settings)

    @cached_property
    def labels(self) -> Words:
        """Of its settings. Those that several lessons share are in assets/words/settings."""
        shared = {name: label for words in files_in("words/settings") for name, label in words.items()}
        return {name: label for name, label in shared.items() if name in self.settings} | self.words.get("settings", {})

    @cached_property
    def reading(self) -> dict[str, Declared]:
        return declared(self.lesson.kind.reading)

    @cached_property
    def links(self) -> dict[str, list["Entry"]]:
        """The lessons that it needs, the one that comes next in the course, and other related ones."""
        course = list(catalog())
        following = course[course.index(self.id) + 1 :][:1]
        others = [id for id in self.words["related"] if id not in following]
        groups = {"needs": self.words["needs"], "next_lesson": following, "related": others}
        return {name: [*map(find_lesson, ids)] for name, ids in groups.items() if ids}

    def example(self, id: str | None) -> Words:
        if id is not None and id not in self.examples:
            raise InputError("unknown_example", text=quoted(id), options=list(self.examples))
        return self.examples[id or next(iter(self.examples))]

    def open_file(self, content: bytes, sheet: str | None) -> tuple[Grid, dict[str, str]]:
        """The data and any settings. A problem saved in another lesson brings only its way of reading the data."""
        if not stored.is_saved(content):
            return self.lesson.kind.from_file(content, sheet), {}
        saved = stored.from_file(content)
        known = self.settings | self.reading if saved.lesson == self.id else self.reading
        return saved.grid, {name: text for name, text in saved.settings.items() if name in known}


@cache
def unordered() -> dict[str, Entry]:
    """Reads no lesson's words, so that a command pays only for the lesson that it runs."""
    return {path.stem: Entry(path.stem) for path in (ASSETS / "lessons").glob("*.toml")}


@cache
def catalog() -> dict[str, Entry]:
    entries = list(unordered().values())
    chapters = list(read_words("words/course")["chapters"])
    entries.sort(key=lambda entry: (chapters.index(entry.words["chapter"]), entry.words["order"]))
    return {entry.id: entry for entry in entries}


def find_lesson(id: str) -> Entry:
    if id not in unordered():
        raise InputError("unknown_lesson", text=quoted(id), options=list(catalog()))
    return unordered()[id]
