"""A run as the player reads it: a head, and windows of frames."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from render import tables
from render.answer import answer_html
from render.frames import Packer, encoded
from render.shell import notes, shell
from render.typeset import Typesetter
from tracers.kit.frame import Plot
from tracers.solve import Problem, Run

WINDOW = 32
FIRST_WINDOW = 4  # Of a run that somebody is waiting for.
WHOLE_RUN = 64  # An untouched example up to this long comes in one piece.


def in_decimals(problem: Problem) -> bool:
    """Answer in the form that the question was put in, unless an example's fractions are known to be ugly."""
    if problem.example and problem.example.get("decimals"):
        return True
    typed = " ".join([*(cell for row in problem.grid[:50] for cell in row), *problem.texts().values()])
    return bool(re.search(r"\d\.\d", typed))


class Windows(ABC):
    """Frames that are built a window at a time. `run` is the first of those that they show."""

    opening_backdrops: frozenset[str] = frozenset()  # Of the first frame's plots.

    def __init__(self, run: Run, count: int) -> None:
        self.run, self.count, self.language = run, count, run.problem.language
        untouched = run.problem.example is not None and not run.problem.changes and run.data.hand_sized
        first = WHOLE_RUN if untouched and count <= WHOLE_RUN else FIRST_WINDOW
        self.starts = [0, *range(first, count, WINDOW)]

    @abstractmethod
    def shell(self) -> str: ...

    @abstractmethod
    def contents(self, steps: range) -> dict[str, Any]: ...

    def head(self, windows: list[dict[str, Any]]) -> str:
        head = {
            "steps": self.count,
            "starts": self.starts,
            "prefetch": self.run.data.hand_sized and self.count <= 15 * WINDOW,
            "language": self.language,
            "decimals": in_decimals(self.run.problem),
            "shell": self.shell(),
            "offline": Typesetter(self.language).word("offline"),
            "windows": windows,
        }
        return encoded(head)

    def steps(self, number: int) -> range:
        return range(*[*self.starts, self.count][number : number + 2])

    def opening(self) -> bytes:
        """The head and the first window."""
        return self.head([self.contents(self.steps(0))]).encode()

    def window(self, number: int) -> bytes:
        return encoded(self.contents(self.steps(number))).encode()

    def whole(self, progress: Callable[[float], object] = float) -> str:
        windows = []
        for number in range(len(self.starts)):
            windows.append(self.contents(self.steps(number)))
            progress((number + 1) / len(self.starts))
        for window in windows[:-1]:  # The last one has them all.
            window.pop("lines", None)
        return self.head(windows)


class Bundle(Windows):
    def __init__(self, run: Run) -> None:
        super().__init__(run, len(run.replay.trace.steps))
        self.typesetter = Typesetter(run.problem.language, run.problem.entry.words)
        self.lines: dict[int, str] = {}
        opening = run.replay.frame_at(0).columns
        self.opening_backdrops = frozenset(
            panel.backdrop.id for column in opening for panel in column if isinstance(panel, Plot)
        )

    def shell(self) -> str:
        return shell(self.run, self.typesetter) + notes(self.run.problem.lesson, self.language)

    def contents(self, steps: range) -> dict[str, Any]:
        replay = self.run.replay
        packer = Packer(self.typesetter, replay.widths)
        frames = [packer.frame(replay.frame_at(index), replay.question_at(index + 1)) for index in steps]
        return {
            "frames": frames,
            "pool": list(packer.pool),
            "backdrops": packer.packed_backdrops(self.opening_backdrops if steps.start else set()),
            # All lines so far, so that a jump to this window needs no other.
            "lines": [[index + 1, line] for index in range(steps.stop) if (line := self.line(index))],
        }

    def line(self, index: int) -> str:
        if index not in self.lines:
            row, markup = self.run.replay.line_at(index), ""
            if row:
                cells = "".join(tables.cell(value, self.typesetter, "span") for value in row.cells)
                classes = f"line {row.state}{' wide' * (len(row.cells) == 1)}"
                name = f'title="{index + 1} / {self.count}"'  # For screen readers, where the line is all mathematics.
                markup = f'<button class="{classes}" data-go="{index + 1}" tabindex="-1" {name}>{cells}</button>'
            if index == self.count - 1:
                markup += answer_html(self.run, self.typesetter)
            self.lines[index] = markup and f"<div>{markup}</div>"
        return self.lines[index]
