"""From what the learner asked for to a finished run. The app and the command line both come through here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from inputs import limits
from inputs.errors import InputError, quoted
from inputs.files import Grid
from inputs.kinds.formulas import still_fitting
from inputs.kinds.kind import Data
from inputs.settings import Choice, settle
from tracers.assets import Words, in_language
from tracers.catalog import Entry, find_lesson
from tracers.datasets import dataset, glossary
from tracers.kit.lesson import Replay


@dataclass(frozen=True)
class Problem:
    lesson: str
    language: str
    source: str | Grid  # An example's id, or the learner's own data.
    changes: tuple[tuple[str, str], ...] = ()  # Settings, as typed, that replace the example's or the defaults.

    @property
    def entry(self) -> Entry:
        return find_lesson(self.lesson)

    @property
    def typed(self) -> str | None:
        """A function typed over the source's own."""
        return next((text for name, text in self.changes if name in self.entry.lesson.kind.typed), None)

    @property
    def example(self) -> Words | None:
        """With another function, it is no longer the example."""
        return self.entry.example(self.source) if isinstance(self.source, str) and self.typed is None else None

    @property
    def grid(self) -> Grid:
        if isinstance(self.source, str):
            name = self.entry.example(self.source).get("data")
            return dataset(name, self.language, self.entry.lesson.kind) if name else ()
        return self.source

    def texts(self) -> dict[str, str]:
        """Every setting that is not at the lesson's default."""
        if not isinstance(self.source, str):
            return dict(self.changes)
        example = self.entry.example(self.source)
        declared = self.entry.settings | self.entry.reading
        # An example's names are translated, and so are settings that use them.
        words = glossary(example.get("data"), self.language)
        preset = {name: in_language(text, self.language) for name, text in example.get("settings", {}).items()}
        preset = preset if self.typed is None else still_fitting(self.typed, preset)
        return {
            name: text if isinstance(declared[name].parse, Choice) else localised(text, words)
            for name, text in (preset | dict(self.changes)).items()
        }


def localised(text: str, words: Mapping[str, str]) -> str:
    return re.sub(r"[^,;，；、\s][^,;，；、]*", lambda name: words.get(name[0].strip(), name[0]), text)


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    data: Data
    replay: Replay

    @property
    def published(self) -> Words:
        """The example's published answer, which holds only for its own settings."""
        return {} if self.problem.changes else (self.problem.example or {}).get("published", {})


def known_settings(entry: Entry, texts: Mapping[str, str]) -> dict[str, str]:
    """The same settings under their declared names, whatever case they were typed in."""
    names = {name.lower(): name for name in entry.settings | entry.reading}
    for name in texts:
        if name.lower() not in names:
            raise InputError("unknown_setting", text=quoted(name), options=list(names.values()))
    return {names[name.lower()]: text for name, text in texts.items()}


def read(problem: Problem) -> Any:
    lesson = problem.entry.lesson
    data = lesson.kind.read(problem.grid, settle(lesson.kind.reading, problem.texts()))
    limits.check("rows", len(data.table), lesson.most_rows)
    return data


def solve(problem: Problem) -> Run:
    lesson = problem.entry.lesson
    settings = settle(lesson.settings, problem.texts())
    data = read(problem)
    return Run(problem, data, lesson.replay(data, settings))
