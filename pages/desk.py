"""What one learner has in front of them: the lesson's example or their own data, and the settings."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from inputs import stored
from inputs.errors import InputError
from inputs.files import Grid
from tracers.catalog import Entry
from tracers.solve import Problem

OWN = "own"  # In place of an example's id.
REVISIONS = count()


@dataclass
class OwnData:
    """The learner's data of one kind. It outlives the lesson in which it was entered."""

    grid: Grid
    reading: dict[str, str] = field(default_factory=dict)
    settings: dict[str, dict[str, str]] = field(default_factory=dict)  # By lesson.


@dataclass
class Desk:
    entry: Entry
    shelf: dict[str, OwnData]  # By kind of input.
    language: str
    example: str = ""
    changes: dict[str, str] = field(default_factory=dict)  # To the example's settings.
    complaint: InputError | None = None  # About the last link or file, which did not become the problem.
    # Widgets are keyed by the revision, so a new one makes them show the desk's values again.
    revision: int = field(default_factory=lambda: next(REVISIONS))
    # The player keeps its step for as long as this stays the same.
    place: str = field(default_factory=secrets.token_hex)

    @property
    def own(self) -> OwnData | None:
        return self.shelf.get(self.entry.lesson.kind.name)

    def problem(self) -> Problem:
        source: str | Grid = self.example
        changes = self.changes
        if self.example == OWN and self.own:
            source, changes = self.own.grid, self.own.reading | self.own.settings.get(self.entry.id, {})
        return Problem(self.entry.id, self.language, source, tuple(sorted(changes.items())))

    def text(self, name: str) -> str:
        return self.problem().texts().get(name, (self.entry.settings | self.entry.reading)[name].default)

    def open_link(self, query: Mapping[str, str]) -> None:
        names = {name.lower(): name for name in self.entry.settings | self.entry.reading}
        texts = {names[name.lower()]: text for name, text in query.items() if name.lower() in names}
        self.choose(self.entry.example(None)["id"])
        try:
            if "data" in query:
                self.load(stored.from_link(query["data"]), {})
            elif query.get("example") != OWN:
                self.choose(self.entry.example(query.get("example"))["id"])
            elif self.own:
                self.choose(OWN)
            else:
                raise InputError("not_in_link")
        except InputError as error:
            self.complaint = error
            return
        for name, text in texts.items():
            self.set(name, text)

    def address(self) -> dict[str, str]:
        problem = self.problem()
        data = None if isinstance(problem.source, str) else stored.to_link(problem.source)
        return ({"data": data} if data else {"example": self.example}) | dict(problem.changes) | {"lang": self.language}

    def choose(self, example: str) -> None:
        self.example, self.changes = example, {}
        self.refresh(keep_place=False)

    def set(self, name: str, text: str, keep_place: bool = False) -> None:
        changes = self.changes
        if self.example == OWN and self.own:
            changes = (
                self.own.reading if name in self.entry.reading else self.own.settings.setdefault(self.entry.id, {})
            )
        changes.pop(name, None)
        if text.strip() != self.text(name):
            changes[name] = text.strip()
        self.complaint = None
        if not keep_place:
            self.place = secrets.token_hex()

    def load(self, grid: Grid, texts: Mapping[str, str], keep_place: bool = False) -> None:
        self.shelf[self.entry.lesson.kind.name] = OwnData(grid)
        self.example = OWN
        for name, text in texts.items():
            self.set(name, text, keep_place=True)
        self.refresh(keep_place)

    def edit(self, grid: Grid) -> None:
        """New cells under the same settings. An edited example becomes the learner's own data."""
        if self.example == OWN and self.own:
            self.shelf[self.entry.lesson.kind.name] = replace(self.own, grid=grid)
            self.complaint = None
        else:
            self.load(grid, self.problem().texts(), keep_place=True)

    def refresh(self, keep_place: bool = True) -> None:
        self.revision, self.complaint = next(REVISIONS), None
        if not keep_place:
            self.place = secrets.token_hex()
