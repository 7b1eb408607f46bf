"""What one learner has in front of them: the lesson's example or their own data, and the settings."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from inputs import stored
from inputs.errors import InputError
from inputs.files import Grid, grid_of
from inputs.kinds.formulas import still_fitting
from tracers.catalog import Entry
from tracers.fresh import fresh_run
from tracers.solve import Problem

OWN = "own"  # In a link, in place of an example's id.
KEPT = 12  # Sets of data of one kind, per learner.
REVISIONS = count()


@dataclass(eq=False)
class OwnData:
    """A set of the learner's data. It outlives the lesson in which it was entered."""

    grid: Grid
    number: int
    seed: str | None = None  # Of a fresh problem that has not been edited.
    reading: dict[str, str] = field(default_factory=dict)
    settings: dict[str, dict[str, str]] = field(default_factory=dict)  # By lesson.


@dataclass
class Desk:
    entry: Entry
    shelves: dict[str, list[OwnData]]  # By kind of input, the most recently used last.
    language: str
    source: str | OwnData = ""  # An example's id, or data from the shelf.
    changes: dict[str, str] = field(default_factory=dict)  # To the example's settings.
    complaint: InputError | None = None  # About the last link or file, which did not become the problem.
    # Widgets are keyed by the revision, so a new one makes them show the desk's values again.
    revision: int = field(default_factory=lambda: next(REVISIONS))
    # The player keeps its step for as long as this stays the same.
    place: str = field(default_factory=secrets.token_hex)

    @property
    def shelf(self) -> list[OwnData]:
        return self.shelves.setdefault(self.entry.lesson.kind.name, [])

    def problem(self) -> Problem:
        own = self.source
        if isinstance(own, str):
            return Problem(self.entry.id, self.language, own, tuple(sorted(self.changes.items())))
        changes = own.reading | own.settings.get(self.entry.id, {})
        return Problem(self.entry.id, self.language, own.grid, tuple(sorted(changes.items())))

    def text(self, name: str) -> str:
        problem, usual = self.problem(), (self.entry.settings | self.entry.reading)[name].default
        if name in self.entry.lesson.kind.typed:  # The learner's own function is the only cell of their data.
            usual = "".join(cell for row in problem.grid[:1] for cell in row[:1])
        return problem.texts().get(name, usual)

    def open_link(self, query: Mapping[str, str]) -> None:
        names = {name.lower(): name for name in self.entry.settings | self.entry.reading}
        texts = {names[name.lower()]: text for name, text in query.items() if name.lower() in names}
        self.choose(self.entry.example(None)["id"])
        try:
            if "data" in query:
                self.load(stored.from_link(query["data"]), {})
            elif query.get("example") != OWN:
                self.choose(self.entry.example(query.get("example"))["id"])
            elif self.shelf:
                self.choose(self.shelf[-1])
            else:
                raise InputError("not_in_link")
        except InputError as error:
            self.complaint = error
            return
        # The function comes first, so that the link's own start does not give way to it.
        for name in sorted(texts, key=lambda name: name not in self.entry.lesson.kind.typed):
            self.set(name, texts[name])

    def address(self) -> dict[str, str]:
        problem = self.problem()
        if isinstance(problem.source, str):
            source = {"example": problem.source}
        else:
            source = {"data": data} if (data := stored.to_link(problem.source)) else {"example": OWN}
        return source | dict(problem.changes) | {"lang": self.language}

    def choose(self, source: str | OwnData) -> None:
        self.source, self.changes = source, {}
        self.shelf.sort(key=lambda own: own is source)
        self.refresh(keep_place=False)

    def set(self, name: str, text: str, keep_place: bool = False) -> None:
        if name in self.entry.lesson.kind.typed:
            self.retype(name, text.strip())
        else:
            self.change(name, text, keep_place)

    def retype(self, name: str, text: str) -> None:
        """Another function is the learner's own data, and keeps those settings that it can use."""
        if text == self.text(name):
            return
        try:
            grid = grid_of([[text]])
        except InputError as error:
            self.complaint = error
            return
        texts = still_fitting(text, {key: value for key, value in self.problem().texts().items() if key != name})
        if isinstance(own := self.source, OwnData):
            own.grid, own.seed, own.reading = grid, None, {}
            own.settings = {lesson: still_fitting(text, kept) for lesson, kept in own.settings.items()}
            self.refresh(keep_place=False)
        else:
            self.load(grid, texts)

    def change(self, name: str, text: str, keep_place: bool) -> None:
        changes, own = self.changes, self.source
        if isinstance(own, OwnData):
            changes = own.reading if name in self.entry.reading else own.settings.setdefault(self.entry.id, {})
        changes.pop(name, None)
        if text.strip() != self.text(name):
            changes[name] = text.strip()
        self.complaint = None
        if not keep_place:
            self.place = secrets.token_hex()

    def load(self, grid: Grid, texts: Mapping[str, str], keep_place: bool = False, seed: str | None = None) -> None:
        """Earlier data stays on the shelf, except what can be had again: a copy of this, or a fresh problem."""
        others = [own for own in self.shelf if own.grid != grid and own.seed is None]
        self.source = OwnData(grid, max((own.number for own in others), default=0) + 1, seed)
        self.shelf[:] = [*others, self.source][-KEPT:]
        for name, text in texts.items():
            self.change(name, text, keep_place=True)
        self.refresh(keep_place)

    def load_fresh(self, seed: str) -> None:
        problem = fresh_run(self.entry, self.language, seed).problem
        self.load(problem.grid, problem.texts(), seed=seed)

    def edit(self, grid: Grid) -> None:
        """New cells under the same settings. An edited example becomes the learner's own data."""
        if isinstance(self.source, OwnData):
            self.source.grid, self.source.seed, self.complaint = grid, None, None
        else:
            self.load(grid, self.problem().texts(), keep_place=True)

    def speak(self, language: str) -> None:
        if language != self.language:
            self.language = language
            self.refresh()

    def refresh(self, keep_place: bool = True) -> None:
        self.revision, self.complaint = next(REVISIONS), None
        if not keep_place:
            self.place = secrets.token_hex()
