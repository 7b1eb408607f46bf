"""Pictures of a line search: φ(λ) with its bracket or its acceptance lines, and the line on the landscape."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.optimisation.function import Function
from algorithms.optimisation.line_search import Advanced, Line, Probe, Sectioned, Shrunk, Tried
from algorithms.optimisation.single_search import Found, Step
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box
from tracers.kit.marks import Area, Dots, Mark, Role, Stroke
from tracers.kit.phrases import Say, Tex
from tracers.optimisation.landscape import Landscape, box_over, graph

ZOOM, AHEAD = 4, 5  # The view changes once a step fills less than 1/ZOOM of it, and then holds this many steps.


def probes_of(step: Step) -> list[Probe]:
    match step:
        case Sectioned():
            return [step.left, step.right]
        case Shrunk():
            return probes_of(step.section)
        case Advanced() | Tried() | Found():
            return [step.probe]
    return []


def span_of(step: Step) -> list[float]:
    """The lengths that the step's picture must hold, if it has a need of its own."""
    match step:
        case Sectioned():
            return [step.a, step.b]
        case Advanced() | Tried():
            return [0, float(step.probe.length)]
    return []


class LinePictures:
    def __init__(self, function: Function, phi: Line, steps: Sequence[Step], shares: Sequence[Number]) -> None:
        """`shares` holds c₁ for Armijo's test, and also c₂ for Wolfe's."""
        self.function, self.phi, self.steps, self.shares = function, phi, steps, [float(c) for c in shares]
        self.x, self.p = phi.start.x.astype(float), phi.p.astype(float)

    def curve(self, lengths: Vector) -> Vector:
        return self.function.heights(self.x + np.outer(lengths, self.p))

    @cached_property
    def grounds(self) -> dict[int, Backdrop]:
        """By the identity of each step."""
        grounds, ground, spans = {}, None, [span_of(step) for step in self.steps]
        for index, (step, span) in enumerate(zip(self.steps, spans, strict=True)):
            box = ground.box if ground else None
            if box is None or (span and (span[1] > box.right or ZOOM * 1.5 * (span[1] - span[0]) < box.size[0])):
                held = [length for later in spans[index : index + AHEAD] for length in later] or self.bracket()
                box = box_over(self.curve, np.array([min(held), max(held)]), self.lows(min(held), max(held)))
                axes = "λ", " "  # Close up, the ticks have so many digits that they would run into a name.
                ground = Backdrop(f"phi-{index}", box, axes, [Stroke("phi", graph(self.curve, box, 120), "ink")])
            assert ground
            grounds[id(step)] = ground
        return grounds

    def lows(self, low: float, high: float) -> list[float]:
        return np.sort(self.curve(np.linspace(low, high, 200)))[:1].tolist()

    def bracket(self) -> list[float]:
        last = self.steps[-1]
        return list(last.bracket) if isinstance(last, Found) and last.bracket else [0, 1]

    def spots(self, probes: Sequence[Probe], box: Box) -> Matrix:
        """A probe outside the domain is drawn at the top."""
        top = box.top - box.size[1] / 20
        return np.array([[p.length, top if p.value is None else min(p.value, top)] for p in probes], dtype=float)

    def plot(self, step: Step, earlier: Sequence[Probe]) -> Plot:
        ground = self.grounds[id(step)]
        box, now = ground.box, probes_of(step)

        def band(id: str, low: Number, high: Number, role: Role, name: str) -> Area:
            corners = Box(float(low), float(high), box.bottom, box.top).corners()
            return Area(id, corners, role, 0.13, Say(name))

        marks: list[Mark] = [Dots("earlier", self.spots(earlier[-8:], box), "muted", size=7)]
        match step:
            case Advanced(rose=True):
                marks.append(band("bracket", step.low.length, step.probe.length, "good", "bracket"))
            case Sectioned() | Shrunk():
                marks.append(band("bracket", step.a, step.b, "good", "bracket"))
            case Found(bracket=(a, b)):
                marks.append(band("bracket", a, b, "good", "bracket"))
        if isinstance(step, Shrunk):
            old = step.section
            marks.append(
                band("dropped", *((step.b, old.b) if step.kept == "left" else (old.a, step.a)), "bad", "dropped")
            )
        if len(self.shares) == 2 and isinstance(step, Tried) and step.verdict != "long":
            marks += [
                self.ray("slope", step.probe, step.probe.slope, box, "focus", Tex(r"\varphi'(\lambda)")),
                self.ray(
                    "least", step.probe, self.shares[1] * self.phi.origin.slope, box, "bad", Tex(r"c_2 \varphi'(0)")
                ),
            ]
        labels = ["λ₁", "λ₂"] if len(now) == 2 else ["λ"] * len(now)
        marks.append(Dots("now", self.spots(now, box), "focus", size=12, labels=labels))
        lines, passing = self.acceptance(box) if self.shares else ([], [])
        return Plot(Say("descent_slice"), ground, [*lines, *marks], spoilers=passing)

    def ray(self, id: str, probe: Probe, slope: Number, box: Box, role: Role, name: Tex) -> Stroke:
        run = 0.16 / np.hypot(1 / box.size[0], float(slope) / box.size[1]) * np.array([-1, 1])
        return Stroke(id, self.spots([probe], box) + np.outer(run, [1, float(slope)]), role, 1.8, role == "bad", name)

    def acceptance(self, box: Box) -> tuple[list[Mark], list[Mark]]:
        """The tangent and Armijo's line; and the stretch of the curve that passes."""
        value, slope = float(self.phi.origin.value), float(self.phi.origin.slope)

        def falling(share: float) -> list[list[float]]:
            end = min(box.right, box.size[1] / max(-share * slope, 1e-200))
            return [[0, value], [end, value + share * slope * end]]

        lengths = np.linspace(0, box.right, 70)
        heights = self.curve(lengths)
        passes = heights <= value + self.shares[0] * slope * lengths
        if len(self.shares) == 2:
            passes &= np.gradient(heights, lengths) >= self.shares[1] * slope
        good = np.column_stack([lengths, np.where(passes, heights, np.nan)])[
            : 1 + np.flatnonzero(passes).max(initial=0)
        ]
        lines: list[Mark] = [
            Stroke("tangent", falling(1), "muted", 1.2, True, Say("descent_tangent")),
            Stroke("ceiling", falling(self.shares[0]), "model", 1.8, name=Say("ceiling")),
        ]
        return lines, [Stroke("passing", good, "good", 4.5, name=Say("passing"))]

    @cached_property
    def landscape(self) -> Landscape:
        lengths = [length for step in self.steps for length in span_of(step)] or self.bracket()
        last = self.steps[-1]
        reach = 3 * abs(float(last.probe.length)) if isinstance(last, Found) else max(map(abs, lengths[:8]))
        ends = np.clip([min(0, *lengths), max(0, *lengths)], -reach, reach)
        return Landscape(self.function, self.x + np.outer(ends, self.p))

    def overview(self, step: Step) -> Plot:
        view = self.landscape

        def places(lengths: Sequence[Number]) -> Matrix:
            along = np.array(lengths, dtype=float)
            xs = self.x + np.outer(along, self.p)
            return view.bounded(xs if view.flat else np.column_stack([xs, self.curve(along)]))

        marks: list[Mark] = [
            Dots("start", places([0]), "ink", size=9, labels=["x"]),
            Dots("now", places([probe.length for probe in probes_of(step)]), "focus", size=10),
        ]
        if view.flat:
            marks.append(Stroke("line", places([0, 3 * view.box.size[0] / np.hypot(*self.p)]), "model", 1.4, True))
        return Plot(Say("overview"), view.backdrop, marks)
