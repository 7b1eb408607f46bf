"""Pictures of a distribution: its bars, its place on the simplex, and the dual below the primal."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.log_linear.max_entropy import Continuous, Dual, entropy
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Symbol, Value

CORNERS = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])
MOST_BARS, MOST_LINES = 40, 4


def distribution_plot(title: Say, P: Vector, top: float, first: int | None) -> Plot:
    """For more outcomes than a table has room for. `first` is given where their names count up from it."""
    xy = np.column_stack([np.arange(len(P)) + (1 if first is None else first), P.astype(float)])
    if len(P) <= MOST_BARS:
        mark = Stroke("P", apart([(x, 0), (x, y)] for x, y in xy), "model", 200 / len(P))
    else:  # The highest of each stretch, so that a spike is not lost.
        stretches = np.array_split(xy, min(len(P), 300))
        mark = Stroke("P", [stretch[stretch[:, 1].argmax()] for stretch in stretches], "model")
    box, axis = Box(xy[0, 0] - 0.7, xy[-1, 0] + 0.7, 0, 1.1 * top), "outcome_number" if first is None else "outcome"
    return Plot(title, Backdrop("P", box, (Say(axis), "P")), [mark])


class Triangle:
    """The distributions that move probability between three blocks of outcomes, keeping P's proportions in each."""

    def __init__(self, P: Vector) -> None:
        n, self.P = len(P), P.astype(float)
        self.blocks = np.split(np.arange(n), [1, 2]) if n <= 8 else np.array_split(np.arange(n), 3)
        self.shares = np.array([self.P[block].sum() for block in self.blocks])
        self.within = [
            self.P[b] / s if s else np.full(len(b), 1 / len(b)) for b, s in zip(self.blocks, self.shares, strict=True)
        ]
        self.entropies = np.array([entropy(part) for part in self.within])

    def height(self, q: Matrix) -> Vector:
        return q @ self.entropies - (q * np.log(np.maximum(q, 1e-300))).sum(axis=-1)

    def contours(self, levels: Sequence[float]) -> Matrix:
        """Entropy is concave, so it falls steadily along every ray from the summit."""
        summit = np.exp(self.entropies) / np.exp(self.entropies).sum()
        along = np.linspace(0, 3, 73)
        rim = np.column_stack([np.interp(along, range(4), np.eye(3)[[0, 1, 2, 0], corner]) for corner in range(3)])
        parts = np.linspace(0, 1, 60)
        depths = -self.height(summit + parts[:, None, None] * (rim - summit))
        reaches = [[np.interp(-level, ray, parts, right=np.nan) for ray in depths.T] for level in levels]
        return apart((summit + np.array(reach)[:, None] * (rim - summit)) @ CORNERS for reach in reaches)

    def line(self, f: Vector, target: float) -> Matrix:
        """Where the mean of f is the target."""
        gaps = np.array([part @ f[block] for part, block in zip(self.within, self.blocks, strict=True)]) - target
        gaps[np.abs(gaps) < 1e-9 * np.abs(f).max()] = 0
        ends = [CORNERS[a] for a in range(3) if gaps[a] == 0]
        crossed = [(a, b) for a, b in ((0, 1), (1, 2), (2, 0)) if gaps[a] * gaps[b] < 0]
        ends += [(CORNERS[a] * gaps[b] - CORNERS[b] * gaps[a]) / (gaps[b] - gaps[a]) for a, b in crossed]
        return np.array(ends if len(ends) == 2 else []).reshape(-1, 2)

    def plot(self, outcomes: Sequence[str], F: Matrix, targets: Vector) -> Plot:
        top, lowest = math.log(np.exp(self.entropies).sum()), self.entropies.min()
        levels = [top - (top - lowest) * share for share in (0.02, 0.08, 0.2, 0.4, 0.65)]
        names: list[Value] = [
            outcomes[block[0]] if len(block) == 1 else Say("block", first=outcomes[block[0]], last=outcomes[block[-1]])
            for block in self.blocks
        ]
        marks: list[Mark] = [
            Stroke("contours", self.contours(levels), "muted", 1, name=Say("contours")),
            Stroke("through", self.contours([min(entropy(self.P), top)]), "model", 2),
            *(
                Stroke(f"line{i}", self.line(F[:, i].astype(float), float(targets[i])), i, 2.5, name=Symbol("f", i + 1))
                for i in range(len(targets))[-MOST_LINES:]
            ),
            Dots("P", self.shares @ CORNERS, "focus", "star", 15, name="P"),
        ]
        frame: list[Mark] = [
            Stroke("rim", CORNERS[[0, 1, 2, 0]], "ink", 1.2),
            Dots(
                "corners", CORNERS + np.array([[0.03, -0.05], [-0.03, -0.05], [0, 0.05]]), "ink", "none", labels=names
            ),
        ]
        ground = Backdrop("simplex", Box(-0.08, 1.08, -0.12, 0.98), ("", ""), frame, equal=True)
        return Plot(Say("simplex"), ground, marks, Say("sliced_simplex") if len(outcomes) > 3 else None)


def segment_plot(P: Vector, outcome: str) -> Plot:
    """The simplex of two outcomes is a segment."""
    curve = [(p, entropy(np.array([p, 1 - p]))) for p in np.linspace(0, 1, 51)]
    ground = Backdrop("segment", Box(-0.03, 1.03, 0, 0.75), (f"P({outcome})", "H"), [Stroke("H", curve, "model")])
    return Plot(Say("simplex"), ground, [Dots("P", [float(P[0]), entropy(P)], "focus", "star", 15)])


def duality_plot(dual: Dual, best: Vector, name: Value, trail: Sequence[Vector], met: bool) -> Plot:
    """Ψ along the last multiplier, with the others at their best. The primal's values all lie above it."""
    reach = max(1.6 * abs(best[-1]), 1.5 / np.ptp(dual.gaps[:, -1]))
    xs, top = np.linspace(best[-1] - reach, best[-1] + reach, 61), -dual.value(best)
    curve = np.array([(x, -dual.value(np.append(best[:-1], x))) for x in xs])
    depth = max(min(top - curve[:, 1].min(), 2), 1.2 * (top + dual.value(0 * best)), 1e-6)
    box = Box(xs[0], xs[-1], top - depth, top + depth / 2)
    ground: list[Mark] = [
        Area("primal", Box(box.left, box.right, top, box.top).corners(), "good", 0.14, Say("primal_values")),
        Stroke("dual", curve, "model", name=Say("dual_values")),
    ]
    points = [(w[-1], -dual.value(w)) for w in trail]
    marks: list[Mark] = [Stroke("trail", points, "focus", 1, dashed=True), Dots("tried", points, "focus", size=8)]
    if met:
        marks.append(Dots("met", [best[-1], top], "focus", "star", 15))
    return Plot(Say("duality"), Backdrop("duality", box, (name, "Ψ"), ground), marks)


def densities_plot(step: Continuous) -> Plot:
    sigma, z = math.sqrt(step.variance), np.linspace(-3.5, 3.5, 141)
    heights = {
        "normal": np.exp(-z * z / 2) / math.sqrt(math.tau),
        "laplace": np.exp(-math.sqrt(2) * np.abs(z)) / math.sqrt(2),
        "uniform": (np.abs(z) <= math.sqrt(3)) / math.sqrt(12),
    }
    x = step.mean + sigma * z
    marks = [
        Stroke(key, np.column_stack([x, height / sigma]), role, 2 if role else 3, role == 2, Say(key))
        for role, (key, height) in enumerate(heights.items())
    ]
    return Plot(Say("densities"), Backdrop("densities", Box(x[0], x[-1], 0, 0.75 / sigma), ("x", "p(x)")), marks)
