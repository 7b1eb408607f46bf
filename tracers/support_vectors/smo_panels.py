"""The SMO lesson's pictures and table."""

from fractions import Fraction

import numpy as np

from algorithms.support_vectors.dual import State
from algorithms.support_vectors.kernels import Kernel
from algorithms.support_vectors.smo import (
    Bounded,
    Checked,
    Clipped,
    Converged,
    Paired,
    SolvedDirectly,
    Solving,
    Started,
    Step,
    Unclipped,
    Updated,
)
from inputs.kinds.points import LabelledPoints
from tracers.kit.frame import Backdrop, Cell, Panel, Plot, Row, Table, excerpt
from tracers.kit.geometry import NOTHING, Box
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Spoiler, Symbol, Tex, Value
from tracers.kit.plane import Plane
from tracers.kit.recording import Trace
from tracers.support_vectors.pictures import boundary, rows_to_show, supporters

BOX_AXES = Backdrop("box", Box(-0.65, 1.6, -0.3, 1.3), ("", ""), equal=True)
TABLE_ROWS = 6


class SmoPanels:
    def __init__(
        self, data: LabelledPoints, plane: Plane, kernel: Kernel, C: Fraction, tolerance: Fraction, trace: Trace
    ) -> None:
        self.data, self.plane, self.kernel, self.C, self.tolerance = data, plane, kernel, C, tolerance
        self.backdrop = plane.backdrop()
        self.descent = [(s.round, float(s.state.objective)) for s in trace.all(Started | Updated | SolvedDirectly)]
        self.descent_axes = Backdrop("objective", Box.around([*self.descent, (4, 0)], 0.08), (Say("round"), "W"))
        self.curves: dict[int, list[Mark]] = {}

    def columns(self, step: Step, *focus: int) -> list[list[Panel]]:
        side = self.box(step) if isinstance(step, Bounded | Unclipped | Clipped) else self.objective(step)
        return [[self.picture(step.state, focus)], [self.table(step, focus), side]]

    def picture(self, state: State, focus: tuple[int, ...]) -> Plot:
        plane = self.plane
        if id(state) not in self.curves:
            self.curves[id(state)] = boundary(plane, self.data, self.kernel, state)
        marks: list[Mark] = [
            *self.curves[id(state)],
            supporters(plane, state.support),
            plane.rings("focus", focus, "focus", size=16),
        ]
        return Plot(Say("plane"), self.backdrop, marks)

    def table(self, step: Step, focus: tuple[int, ...]) -> Table:
        state, y = step.state, self.data.y
        ending = state.support[: TABLE_ROWS - 2] if isinstance(step, Converged) else ()
        shown = rows_to_show(self.data, [*focus, *ending], TABLE_ROWS)

        def verdict(i: int) -> Cell:
            broken = state.violation[i] > self.tolerance
            value = state.violation[i] if broken else "✓"
            return Cell(Spoiler(value) if isinstance(step, Started | Updated) else value, "bad" if broken else "good")

        rows = [
            Row(
                [
                    self.plane.name(i),
                    Cell(y[i], role=int(y[i] < 0)),
                    state.alpha[i],
                    state.E[i],
                    y[i] * state.E[i] + 1,
                    verdict(i),
                ],
                "focus" if i in focus else "",
            )
            for i in shown
        ]
        margin = Say("margin", y=Symbol("y", "i"), x=Symbol("x", "i"))
        header = ["", *(Symbol(letter, "i") for letter in "yαE"), margin, Say("off_by")]
        return Table(Say("kkt", b=state.b), header, rows, excerpt(len(rows), len(y)))

    def box(self, step: Solving) -> Plot:
        """The pair's square, with the line that the equality constraint leaves them. Of a large one, only a corner."""
        move, C = step.move, float(self.C)
        slope = -float(self.data.y[move.i] * self.data.y[move.j])
        old = np.array([step.state.alpha[move.i], step.state.alpha[move.j]], dtype=float)
        reach = 1.5 * max(*old, float(move.first), float(move.clipped))
        unit = C if 4 * reach > C else float(f"{reach:.2g}")
        start, far = old / unit, min(C / unit, 9)

        def at(second: Value, beyond: float = 0.2) -> np.ndarray:
            height = np.clip(float(second) / unit, -beyond, 1 + beyond)
            return np.array([start[0] + slope * (height - start[1]), height])

        wanted = [] if isinstance(step, Bounded) or move.unclipped is None else [at(move.unclipped)]
        rows, end = self.data.roles.row_names, "C" if unit == C else unit
        names = [Symbol("α", rows[move.i]), Symbol("α", rows[move.j]), "0", end if unit == C else "", end]
        places = [(1.45, -0.12), (-0.5, 0.6), (-0.12, -0.12), (1, -0.14), (-0.24, 1)]
        marks: list[Mark] = [
            Stroke("box", Box(0, far, 0, far).corners()[[0, 1, 2, 3, 0]], "muted", 1.5),
            Dots("axes", places, "muted", "none", labels=names),
            Stroke("line", [at(-unit), at(2 * unit)], "muted", 1, True),
            Stroke("allowed", [at(move.L), at(move.H, 9)], "good", 4, name=Tex("[L, H]")),
            Dots("wanted", wanted or NOTHING, "bad", "ring", 13, name=Say("wanted")),
            Dots("now", [at(move.clipped) if isinstance(step, Clipped) else start], "focus", size=11, name=Say("now")),
        ]
        return Plot(Say("box") if unit == C else Say("box_corner", C=self.C), BOX_AXES, marks)

    def objective(self, step: Step) -> Plot:
        done = step.round - isinstance(step, Checked | Paired)
        so_far = [point for point in self.descent if point[0] <= done]
        marks: list[Mark] = [Stroke("path", so_far, "model"), Dots("now", so_far[-1:], "model", size=8)]
        return Plot(Say("objective", W=step.state.objective), self.descent_axes, marks)
