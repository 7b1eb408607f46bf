"""What a lesson provides. Pages, the command line and the contract tests know nothing more."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, ClassVar, Literal

from algorithms.arithmetic import Matrix, Vector, WentToFloats
from inputs import limits
from inputs.kinds.kind import Kind
from tracers.kit.frame import Frame, Graph, Row, Table
from tracers.kit.phrases import Say, Value
from tracers.kit.questions import Question
from tracers.kit.recording import Stopped, Trace


@dataclass(frozen=True)
class Outcome:
    status: Literal["done", "no-solution", "diverged", "stopped"]
    result: Mapping[str, Any]  # The whole answer, for programs. Positions count from 1.
    answer: Mapping[str, Value] = field(default_factory=dict)  # For people; entry w is labelled by say.answer_w.


class Replay(ABC):
    """One run of one lesson, and how each of its steps looks."""

    widths: ClassVar[Sequence[float]]  # Of a frame's columns.
    trace: Trace
    problem: Say
    header: Sequence[tuple[Value, float]]  # The worked solution's columns, with their widths.
    givens: Sequence[Graph | Table] = ()  # What a worksheet must show besides the data.
    handles: Mapping[str, Matrix] = {}  # Settings whose points can be dragged on the plot.
    lanes: Vector | float = 0  # How high each row is drawn on a plot of one feature.

    @abstractmethod
    def frame(self, step: Any) -> Frame: ...

    @abstractmethod
    def line(self, step: Any) -> Row | None:
        """What the step adds to the worked solution."""

    @abstractmethod
    def phase(self, step: Any) -> Say:
        """The stretch of the scrubber that the step belongs to."""

    @abstractmethod
    def finish(self) -> Outcome:
        """The outcome of a run that reached its end."""

    @abstractmethod
    def question(self, step: Any) -> Question | None:
        """What practice asks before it shows the step."""

    def decision(self, step: Any) -> tuple[Value, Value] | None:
        """A matter that the step settles, and how. Comparisons of lessons line their runs up by these."""
        return None

    def outcome(self) -> Outcome:
        return Outcome("stopped", {}) if self.trace.stopped else self.finish()

    def frame_at(self, index: int) -> Frame:
        step = self.trace.steps[index]
        if isinstance(step, Stopped | WentToFloats):
            words = Say("stopped", seconds=step.seconds) if isinstance(step, Stopped) else Say("went_to_floats")
            return replace(self.frame_at(index - 1), words=words, asides=(), spoilers=())
        frame, omitted = self.frame(step), self.trace.omitted[index]
        return replace(frame, asides=(*frame.asides, Say("omitted", count=omitted))) if omitted else frame

    def line_at(self, index: int) -> Row | None:
        step = self.trace.steps[index]
        if isinstance(step, Stopped | WentToFloats):
            return Row([Say("stopped_line" if isinstance(step, Stopped) else "floats_line")])
        return self.line(step)

    def question_at(self, index: int) -> Question | None:
        """None where the step before it is not on the screen to work from."""
        if not 0 < index < len(self.trace.steps) or self.trace.omitted[index]:
            return None
        step = self.trace.steps[index]
        return None if isinstance(step, Stopped | WentToFloats) else self.question(step)

    def decision_at(self, index: int) -> tuple[Value, Value] | None:
        step = self.trace.steps[index]
        return None if isinstance(step, Stopped | WentToFloats) else self.decision(step)

    def phase_at(self, index: int) -> Say:
        step = self.trace.steps[index]
        return self.phase_at(index - 1) if isinstance(step, Stopped | WentToFloats) else self.phase(step)


@dataclass(frozen=True)
class Fresh:
    """How to make a hand-sized problem from a seed."""

    draft: Callable[[Random], tuple[Iterable[Iterable[Any]], Mapping[str, str]]]  # Its rows, and its settings.
    worthwhile: Callable[[Any], bool]  # Judges a draft's Replay. Drafts are drawn until one passes.
    most_steps: int = 30


@dataclass(frozen=True)
class Lesson:
    kind: Kind[Any]
    settings: type[Any]
    replay: Callable[[Any, Any], Replay]
    fresh: Fresh | None  # None where the lesson cannot be worked on paper.
    most_rows: int = limits.ROWS
