"""A run as the player reads it: a head, and windows of frames."""

import re
from typing import Any

from render import tables
from render.answer import answer_html
from render.frames import Packer, encoded
from render.shell import notes, shell
from render.typeset import Typesetter
from tracers.kit.frame import Plot
from tracers.solve import Run

WINDOW = 32
FIRST_WINDOW = 4  # Of a run that somebody is waiting for.
WHOLE_RUN = 64  # An untouched example up to this long comes in one piece.


class Bundle:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.typesetter = Typesetter(run.problem.language, run.problem.entry.words)
        self.count = len(run.replay.trace.steps)
        untouched = run.problem.example is not None and not run.problem.changes and run.data.hand_sized
        first = WHOLE_RUN if untouched and self.count <= WHOLE_RUN else FIRST_WINDOW
        self.starts = [0, *range(first, self.count, WINDOW)]
        self.lines: dict[int, str] = {}
        opening = run.replay.frame_at(0).columns
        self.opening_backdrops = {
            panel.backdrop.id for column in opening for panel in column if isinstance(panel, Plot)
        }

    def opening(self) -> bytes:
        """The head and the first window."""
        problem = self.run.problem
        typed = " ".join([*(cell for row in problem.grid[:50] for cell in row), *problem.texts().values()])
        head = {
            "steps": self.count,
            "starts": self.starts,
            "prefetch": self.run.data.hand_sized and self.count <= 15 * WINDOW,
            "language": problem.language,
            "decimals": bool(re.search(r"\d\.\d", typed)),  # Answer in the form that the question was put in.
            "shell": shell(self.run, self.typesetter) + notes(problem.lesson, problem.language),
            "offline": self.typesetter.word("offline"),
        }
        return encoded(head | {"window": self.contents(0)}).encode()

    def window(self, number: int) -> bytes:
        return encoded(self.contents(number)).encode()

    def contents(self, number: int) -> dict[str, Any]:
        start, end = [*self.starts, self.count][number : number + 2]
        packer, replay = Packer(self.typesetter), self.run.replay
        frames = [packer.frame(replay.frame_at(index), replay.question_at(index + 1)) for index in range(start, end)]
        return {
            "frames": frames,
            "pool": list(packer.pool),
            "backdrops": packer.packed_backdrops(self.opening_backdrops if number else set()),
            # All lines so far, so that a jump to this window needs no other.
            "lines": [[index + 1, line] for index in range(end) if (line := self.line(index))],
        }

    def line(self, index: int) -> str:
        if index not in self.lines:
            row, markup = self.run.replay.line_at(index), ""
            if row:
                cells = "".join(tables.cell(value, self.typesetter, "span") for value in row.cells)
                classes = f"line {row.state}{' wide' * (len(row.cells) == 1)}"
                markup = f'<button class="{classes}" data-go="{index + 1}" tabindex="-1">{cells}</button>'
            if index == self.count - 1:
                markup += answer_html(self.run, self.typesetter)
            self.lines[index] = markup and f"<div>{markup}</div>"
        return self.lines[index]
