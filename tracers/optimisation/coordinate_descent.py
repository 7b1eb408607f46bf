"""The coordinate descent lesson."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from algorithms.arithmetic import Number
from algorithms.optimisation.coordinate import Sliced, coordinate_descent
from algorithms.optimisation.iteration import Ended, Moved, Started
from algorithms.optimisation.objective import State, norm
from inputs.kinds.formulas import FORMULA, Formula
from inputs.settings import Whole, setting
from tracers.kit.frame import Panel
from tracers.kit.lesson import Fresh, Lesson
from tracers.kit.marks import Mark, Stroke
from tracers.kit.phrases import Factor, Joined, Lit, Say, Tex, Value, combination
from tracers.kit.questions import Fill, Question
from tracers.optimisation.descent import DescentReplay, DescentSettings, Told
from tracers.optimisation.drafts import bowl, tidy
from tracers.optimisation.landscape import Landscape, Spot, slice_plot
from tracers.optimisation.notation import Writer, plain, slopes, variable


@dataclass(frozen=True)
class Settings(DescentSettings):
    first: int = setting(Whole(1, 2), "1")


class CoordinateDescentReplay(DescentReplay):
    header = ((Tex("k"), 0.9), (Say("along"), 1.3), (Tex("x^{(k)}"), 4.6), (Tex("f(x^{(k)})"), 3))

    def __init__(self, data: Formula, settings: Settings) -> None:
        super().__init__(data.function, settings, data.function.quadratic)
        self.first = settings.first - 1
        self.follow(coordinate_descent(self.function, self.start.x, self.stop, self.first))
        self.problem = Say("problem", first=self.name(self.axis(self.start)), **self.givens_said)

    def axis(self, step: State) -> int:
        """The coordinate that the step's move changes."""
        return (self.first + step.k - self.made(step)) % len(step.x)

    def name(self, j: int) -> Tex:
        return variable(j, self.function.dimension)

    def parabola(self, here: State, j: int) -> tuple[Number, Number, Number]:
        """a, b and c such that a quadratic's slice is at² + bt + c."""
        a, t = self.function.hessian(here.x)[j, j] / 2, here.x[j]
        b = here.g[j] - 2 * a * t
        return a, b, here.f - a * t * t - b * t

    def changed(self, move: Moved) -> bool:
        """At a corner, a search may end a rounding error away from where it began."""
        return move.length > (0 if self.function.smooth else 1e-10 * (1 + norm(move.x)))

    def ending(self, end: Ended) -> list[Say]:
        if end.reason == "stalled" and not self.function.smooth and len(end.x) == 2:
            return [Say("stuck", x=end.x, f=end.f)]
        return super().ending(end)

    def explain(self, step: Sliced | Moved) -> Told:
        j = self.axis(step)
        if isinstance(step, Moved):
            return "minimise", self.minimising(step, j)
        free = [Tex("t") if i == j else value for i, value in enumerate(step.x)]
        forms = [Writer(free).write(self.function.expression)]
        if self.function.quadratic:
            forms.append(Lit(combination(self.parabola(step, j), ["t^2", "t", ""])))
        slots = {"name": self.name(j), "forms": Joined(" = ", tuple(forms))}
        if len(step.x) == 1:
            return "slice", [Say("sliced_alone", **slots)]
        return "slice", [Say("sliced_held", other=self.name(1 - j), held=step.x[1 - j], **slots)]

    def minimising(self, step: Moved, j: int) -> list[Say]:
        old = step.previous
        slots = {"name": self.name(j), "t": Lit(step.x[j]), "k": step.k, "x": plain(step.x), "was": old.f, "f": step.f}
        if not self.changed(step):
            return [Say("unmoved" if old.g[j] else "level", **slots)]
        if self.function.quadratic:
            a, b, _ = self.parabola(old, j)
            return [Say("vertex", a=a, b=Factor(b), **slots)]
        level = abs(step.g[j]) <= 1e-6 * abs(old.g[j]) + 1e-12  # At a corner it is not.
        return [Say("searched", **slots), *[slopes(self.function, step.x, 0 * step.g)[j]] * bool(level)]

    def marks(self, step: State, view: Landscape) -> list[Mark]:
        if not (view.flat and isinstance(step, Sliced | Moved)):
            return []
        ends = np.repeat(view.at(step), 2, axis=0)
        ends[:, self.axis(step)] = view.box.centre[self.axis(step)] + view.box.size[0] * np.array([-2, 2])
        return [Stroke("axis", ends, "model", 1.4, True, Say("line"))]

    def beside(self, step: State) -> Sequence[Panel]:
        move = self.current_move(step)
        origin = move.previous if move else step
        j = self.axis(move or step)
        along, change = np.eye(len(step.x))[j], float(move.x[j] - origin.x[j]) if move and self.changed(move) else 0
        spots: list[Spot] = [(0, "muted", origin.x[j])]
        if move and change and step.k == move.k:
            spots.append((change, "focus", move.x[j]))
        title = Say("slice", name=self.name(j))
        reach = 1.75 * change or self.stride(along)
        return [slice_plot(title, self.function, origin.x, along, reach, spots), self.progress(step)]

    def ask(self, step: State) -> Question | None:
        if not isinstance(step, Moved):
            return None
        j, old = self.axis(step), step.previous
        slips: list[tuple[Say, Sequence[Value]]] = []
        if self.function.quadratic and step.length:
            slips = [(Say("slip_sign"), [-step.x[j]]), (Say("slip_half"), [2 * step.x[j]])]
            if old.k:
                a, b, _ = self.parabola(self.visited[old.k - 1], j)
                slips.insert(0, (Say("slip_stale"), [-b / (2 * a)]))
        ask = Say("ask_minimum", f=self.formula, x=plain(old.x), name=self.name(j))
        return Fill(ask, [(self.name(j), step.x[j])], slips)

    def cells(self, step: Started | Moved) -> Sequence[Value]:
        return [self.name(self.axis(step)) if step.k else None, plain(step.x), step.f]


def draft(random: Random) -> tuple[list[list[str]], dict[str, str]]:
    return [], bowl(random) | {"tolerance": "1/2"}


def worthwhile(replay: CoordinateDescentReplay) -> bool:
    """Each coordinate has to be visited again."""
    moves = replay.trace.all(Moved)
    return len(moves) >= 4 and all(move.length for move in moves) and tidy(moves, 32)


LESSON = Lesson(FORMULA, Settings, CoordinateDescentReplay, Fresh(draft, worthwhile, 15))
