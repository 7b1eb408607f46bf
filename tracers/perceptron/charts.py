"""The primal perceptron's smaller plots: the points' scores, the count of mistakes, and Novikoff's two bounds."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.perceptron.primal import Bounded
from algorithms.perceptron.steps import State
from tracers.kit.frame import Backdrop, Panel, Plot
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value


class Scores:
    """w·x + b for each point, which is all that the model sees of it, however many features it has."""

    def __init__(self, states: Sequence[State], y: Vector, names: Sequence[Value]) -> None:
        self.y = y.astype(float)
        scores = np.array([state.margins for state in states], dtype=float) * self.y
        reach = np.abs(scores).max() or 1
        left, right = min(scores.min(), -reach / 4) - reach / 4, max(scores.max(), reach / 4) + reach / 10
        box = Box(left, right, 0.4 - len(y), 0.6)
        halves = [Box(0, right, box.bottom, box.top), Box(left, 0, box.bottom, box.top)]
        marks: list[Mark] = [Area(f"side-{group}", half.corners(), group) for group, half in enumerate(halves)]
        marks.append(Stroke("zero", [[0, box.bottom], [0, box.top]], "model", 2.5))
        marks.append(Dots("names", [[left + reach / 10, -i] for i in range(len(y))], "ink", "none", labels=names))
        self.backdrop = Backdrop("scores", box, (Say("score"), ""), marks)

    def plot(self, step: State, hide: bool) -> Plot:
        xy = np.column_stack([step.margins.astype(float) * self.y, -np.arange(len(self.y))])
        marks: list[Mark] = [Stroke("stems", apart(np.array([[0, y], [x, y]]) for x, y in xy), "muted", 1)]
        marks += [Dots(f"class-{group}", xy[self.y == sign], group) for group, sign in enumerate((1, -1))]
        return Plot(Say("scores"), self.backdrop, marks * (not hide), Say("scores_note"), marks * hide)


class Mistakes:
    """Their number, update by update. It does not fall steadily."""

    def __init__(self, states: Sequence[State]) -> None:
        self.counts = np.array([(state.k, (state.margins <= 0).sum()) for state in states])
        box = Box.around(np.vstack([[[0, 0], [1, 1]], self.counts]), 0.05)
        self.backdrop = Backdrop("mistakes", box, (Say("updates"), Say("count")))

    def plot(self, step: State, hide: bool) -> Plot:
        so_far = self.counts[self.counts[:, 0] <= step.k]
        marks: list[Mark] = [Stroke("counts", so_far, "bad", 1.5), Dots("now", so_far[-1:], "focus", size=8)]
        return Plot(Say("mistakes"), self.backdrop, marks * (not hide), spoilers=marks * hide)


def growth(states: Sequence[State], end: Bounded, eta: Number) -> list[Panel]:
    """The run between the proof's two curves, close up, and then out to where the curves meet."""
    bound = end.novikoff
    R, gamma = float(eta) * math.sqrt(bound.R2), float(eta) * math.sqrt(bound.gamma2)
    lengths = [(state.k, math.hypot(*state.w, state.b)) for state in states[:: len(states) // 200 + 1]]

    def plot(id: str, last: float, *extra: Mark) -> Plot:
        k = last * np.linspace(0, 1, 40) ** 2
        marks: list[Mark] = [
            Stroke("upper", np.column_stack([k, R * np.sqrt(k)]), "bad", 1.5, name=Tex(r"\sqrt{k}\,\eta R")),
            Stroke("lower", np.column_stack([k, gamma * k]), "good", 1.5, name=Tex(r"k \eta \gamma")),
            Stroke("run", lengths, "model", name=Say("this_run")),
        ]
        box = Box.around(np.array([[0, 0], [last, R * math.sqrt(last)]]), 0.05)
        return Plot(Say(id), Backdrop(id, box, (Say("updates"), Say("length")), [*marks, *extra]), [])

    most = float(bound.bound)
    return [plot("growth", end.k), plot("meeting", most, Dots("meet", [[most, gamma * most]], "ink", size=8))]
