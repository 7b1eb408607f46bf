"""What a learner is comparing: a desk with the input, and the other runs on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inputs.errors import InputError, quoted
from pages.desk import Desk, OwnData
from tracers.catalog import Entry, find_lesson
from tracers.comparison import MOST_RUNS, Comparison, on_same_input, presets, rivals
from tracers.solve import Problem


@dataclass
class Rival:
    desk: Desk
    entry: Entry
    changes: dict[str, str] = field(default_factory=dict)

    @property
    def revision(self) -> int:
        return self.desk.revision

    def problem(self) -> Problem:
        return on_same_input(self.desk.problem(), self.entry, self.changes)

    def text(self, name: str) -> str:
        return self.problem().texts().get(name, self.entry.settings[name].default)

    def set(self, name: str, text: str) -> None:
        self.changes[name] = text.strip()
        self.desk.refresh(keep_place=False)


@dataclass
class Bench:
    desk: Desk
    others: list[Rival]
    preset: str | None = None

    @classmethod
    def from_link(cls, query: Mapping[str, str], shelves: dict[str, list[OwnData]], language: str) -> "Bench":
        """`lessons` lists the runs. The first is addressed as in its own lesson, and the others' settings as 2.NAME."""
        preset = query.get("preset", None if "lessons" in query else next(iter(presets())))
        if preset is not None and preset not in presets():
            raise InputError("unknown_example", text=quoted(preset), options=list(presets()))
        usual = preset_link(preset) if preset else {}
        query = query if "lessons" in query else usual | dict(query)
        first, *rest = map(find_lesson, query["lessons"].lower().split(",")[: MOST_RUNS + 1])
        if not 0 < len(rest) < MOST_RUNS or any(entry not in rivals(first) for entry in rest):
            raise InputError("not_comparable", most=MOST_RUNS, options=[entry.id for entry in rivals(first)])
        desk = Desk(first, shelves, language)
        desk.open_link(query)
        others = [
            Rival(desk, entry, {name: query[key] for name in entry.settings if (key := f"{number}.{name}") in query})
            for number, entry in enumerate(rest, 2)
        ]
        return cls(desk, others, preset if usual.get("lessons") == query["lessons"] else None)

    def comparison(self) -> Comparison:
        return Comparison((self.desk.problem(), *(other.problem() for other in self.others)), self.preset)

    def address(self) -> dict[str, str]:
        lessons = ",".join([self.desk.entry.id, *(other.entry.id for other in self.others)])
        theirs = {f"{n}.{name}": text for n, other in enumerate(self.others, 2) for name, text in other.changes.items()}
        return ({"preset": self.preset} if self.preset else {}) | {"lessons": lessons} | theirs | self.desk.address()

    def replace(self, place: int, entry: Entry) -> None:
        self.others[place], self.preset = Rival(self.desk, entry), None
        self.desk.refresh(keep_place=False)


def preset_link(preset: str) -> dict[str, str]:
    words = presets()[preset]
    settings = {
        f"{number}.{name}".removeprefix("1."): text
        for number, run in enumerate(words["runs"], 1)
        for name, text in run.get("settings", {}).items()
    }
    return {"lessons": ",".join(run["lesson"] for run in words["runs"]), "example": words["example"]} | settings
