"""The PCA lesson's pictures: the cloud and its axes, the variance by direction, the scree plot and the loadings."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.linear_algebra.pca import MOST_SHOWN, Boxed, Chosen, Solved, Turned, squared_loadings
from algorithms.linear_algebra.spectrum import as_floats
from inputs.kinds.points import Points
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart, arrow, circle
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Symbol, Value
from tracers.kit.plane import MOST_DOTS, Plane, coordinate
from tracers.linear_algebra.shapes import ORIGIN, around_unit_circle, line_along, named_arrow, numbered, zigzag

MOST_MOVED = 60  # Points whose projections are drawn.
MOST_CURVES, LONG = 3, 8  # A sample of more variables than the second is drawn as a curve through its values.
MOST_GROUPS, MOST_ARROWS, MOST_BARS = 6, 6, 20


class Geometry:
    """Beyond two variables, the cloud is seen along two of them until the components are known, then along those."""

    def __init__(self, data: Points, Z: Matrix | None, S: Matrix, solved: Solved, scaled: bool) -> None:
        self.data, self.plane, self.solved, self.S = data, Plane(data), solved, S
        self.flat, self.long, self.has_samples = len(S) == 2, len(S) > LONG, Z is not None
        self.Z = np.empty((0, len(S))) if Z is None else Z.astype(float)
        self.moved = np.arange(len(self.Z))[:: len(self.Z) // MOST_MOVED + 1]
        self.A = as_floats(solved.units[:2])
        self.variables = np.eye(len(S))[:, data.axes]
        self.view = self.variables if self.flat else self.A
        names = [coordinate(data.roles.features[axis].name) for axis in data.axes]
        self.title = Say("spread" if Z is None else "standardised_cloud" if scaled else "centred_cloud")
        note = None if self.flat else Say("two_variables", count=len(S))
        self.centred = self.ground("centred", self.variables, names, note)
        scores = [Symbol("y", 1), Symbol("y", 2)]
        self.turned = self.centred if self.flat else self.ground("scores", self.A, scores, Say("face_on"))

    def dots(self, xy: Matrix) -> list[Mark]:
        """In the colours of any label column, which PCA itself never sees."""
        label = self.data.roles.label
        groups = list(dict.fromkeys(label.cells)) if label else []
        if label and len(groups) <= MOST_GROUPS:
            members = [np.flatnonzero(np.array(label.cells) == group) for group in groups]
            marks = [self.plane.dots(f"group-{g}", rows, g, groups[g]) for g, rows in enumerate(members)]
        else:
            members = [np.arange(len(xy))]
            marks = [self.plane.dots("points", members[0], "muted")]
        every = -(-len(xy) // MOST_DOTS)
        return [replace(mark, xy=xy[rows[::every]]) for mark, rows in zip(marks, members, strict=True)]

    def ground(self, id: str, view: Matrix, names: Sequence[Value], note: Value) -> Backdrop:
        values, vectors = np.linalg.eigh(view.T @ self.S.astype(float) @ view)
        outline = circle(ORIGIN, 1) @ (vectors * np.sqrt(values.clip(0))).T
        xy = self.Z @ view
        marks: list[Mark] = [Stroke("spread", outline, "muted", 1.2, True, Say("one_deviation"))]
        box = Box.around(np.vstack([xy, outline * 1.3]), 0.2)
        return Backdrop(id, box, (names[0], names[1]), marks + (self.dots(xy) if len(xy) else []), True, note=note)

    def raw(self, marks: Sequence[Mark], editable: bool) -> Plot:
        if not self.has_samples:
            return Plot(self.title, self.centred, [])
        return Plot(
            Say("samples"), replace(self.plane.backdrop(), marks=self.dots(self.plane.xy), editable=editable), marks
        )

    def mean(self, mean: Vector) -> Mark:
        return Dots("mean", self.plane.project(mean), "focus", "star", 16, name=Say("mean"))

    def restored(self, restored: Matrix) -> list[Mark]:
        return self.dropped(self.plane.xy[self.moved], self.plane.project(restored[self.moved]), Say("restored_point"))

    def curves(self, restored: Matrix | None = None) -> Plot:
        """The first few samples, variable by variable, and what is restored of them."""
        X, marks = self.data.X[:MOST_CURVES], list[Mark]()
        for i, x in enumerate(X):
            marks.append(Dots(f"sample-{i}", numbered(x), i, size=6, name=self.plane.name(i)))
            line = (x, 0.7) if restored is None else (restored[i], 2.5)
            marks.append(Stroke(f"curve-{i}", numbered(line[0]), i, line[1]))
        backdrop = Backdrop("curves", Box.around(np.vstack([*map(numbered, X)]), 0.08), (Say("variable"), None))
        return Plot(Say("curves" if restored is None else "restored_curves"), backdrop, marks)

    def weights(self, i: int) -> Plot:
        shown = as_floats(self.solved.units[:MOST_SHOWN])
        reach = 1.1 * np.abs(shown).max()
        backdrop = Backdrop("weights", Box(0.5, len(shown) + 0.5, -reach, reach), (Say("variable"), None))
        return Plot(Say("weights"), backdrop, zigzag("weights", shown[:, i], "model", Symbol("a", i + 1)))

    def dropped(self, xy: Matrix, feet: Matrix, name: Value = None) -> list[Mark]:
        return [
            Stroke("drops", apart(np.stack([xy, feet], axis=1)), "bad", 1 if self.data.hand_sized else 0.5),
            Dots("feet", feet, "model", "ring", self.plane.dot_size * 0.7, name=name),
        ]

    def trying(self, step: Turned) -> Plot:
        u = step.direction.astype(float) / math.hypot(*step.direction)
        xy = self.Z[self.moved] @ self.variables
        marks = [
            Stroke("direction", line_along(u, self.centred.box), "model", 1.2),
            Stroke("reach", np.outer([-1, 1], u) * math.sqrt(step.variance), "focus", 5, name=Say("its_deviation")),
        ]
        return Plot(self.title, self.centred, [*marks, *self.dropped(xy, np.outer(xy @ u, u))])

    def by_angle(self, tried: Sequence[Turned], solved: bool) -> Plot:
        plane = self.variables.T @ self.S.astype(float) @ self.variables
        degrees = np.linspace(0, 180, 61)
        u = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        curve = np.column_stack([degrees, ((u @ plane) * u).sum(axis=1)])
        box = Box(-8, 188, 0, 1.25 * curve[:, 1].max() or 1)
        marks: list[Mark] = [Dots("tried", [(step.degrees, float(step.variance)) for step in tried], "focus")]
        if solved:
            x, y = self.variables.T @ self.A
            extremes = np.column_stack([np.degrees(np.arctan2(y, x)) % 180, np.array(self.solved.eigenvalues, float)])
            marks.append(Dots("extremes", extremes, "model", labels=[Symbol("λ", 1), Symbol("λ", 2)]))
        backdrop = Backdrop("angles", box, (Say("angle"), Say("variance")), [Stroke("curve", curve, "model")])
        return Plot(Say("by_angle"), backdrop, marks)

    def axes(self, found: int, extra: Sequence[Mark] = ()) -> Plot:
        """With the first `found` components, each as long as its standard deviation."""
        marks, box = list[Mark](), self.turned.box
        for j, a in enumerate((self.view.T @ self.A).T[:found]):
            marks.append(Stroke(f"axis-{j}", line_along(a, box), "model", 0.6))
            marks += named_arrow(
                f"a-{j}", a * math.sqrt(self.solved.eigenvalues[j]), Symbol("a", j + 1), "model", box, turn=-1j
            )
        return Plot(self.title, self.turned, [*marks, *extra])

    def projecting(self, row: int, k: int) -> Plot:
        rows = np.arange(row + 1) if self.data.hand_sized else self.moved
        xy, kept = self.Z[rows] @ self.view, self.A[:, :k]
        ring = Dots("current", self.Z[[row]] @ self.view, "focus", "ring", self.plane.dot_size + 9)
        feet = self.dropped(xy, self.Z[rows] @ kept @ kept.T @ self.view) if k == 1 else []
        return self.axes(k, [*feet, ring])

    def boxed(self, step: Boxed) -> Plot:
        def outline(low: Sequence[Value], high: Sequence[Value]) -> Matrix:
            return Box(float(low[0]), float(high[0]), float(low[1]), float(high[1])).corners()[[0, 1, 2, 3, 0]]

        xy, corners = self.Z @ self.view, outline(step.low, step.high) @ self.A.T @ self.view
        marks: list[Mark] = [
            Area("inside", corners, "model"),
            Stroke("oriented", corners, "model", name=Say("oriented")),
        ]
        upright = Stroke("upright", outline(xy.min(axis=0), xy.max(axis=0)), "muted", 1.3, True, Say("upright"))
        backdrop = replace(self.turned, id="boxed", box=Box.around(corners), marks=self.turned.marks[1:])
        return Plot(Say("boxes"), backdrop, [*marks, *[upright] * self.flat])

    def loadings(self, names: Sequence[str]) -> Plot:
        tips = np.sqrt(squared_loadings(self.S, self.solved, 2).astype(float)) * np.sign(self.A)
        backdrop = replace(around_unit_circle("loadings", 1), axes=(Symbol("y", 1), Symbol("y", 2)))
        longest = np.sort(np.argsort(-np.hypot(*tips.T), kind="stable")[:MOST_ARROWS])
        marks: list[Mark] = []
        for role, j in enumerate(longest.tolist()):
            marks += [
                Stroke(f"loading-{j}", arrow(ORIGIN, tips[j], backdrop.box), role, name=f"{j + 1} {names[j]}"),
                Dots(f"number-{j}", [1.12 * tips[j]], role, "none", labels=[j + 1]),
            ]
        return Plot(Say("loading_plot"), backdrop, marks)


def scree(step: Chosen, keep: float | None) -> Plot:
    shares, cumulative = (100 * values[:MOST_BARS].astype(float) for values in (step.shares, step.cumulative))
    count = len(shares)
    bars = [Box(j + 0.7, j + 1.3, 0, share).corners()[[0, 3, 2, 1]] for j, share in enumerate(shares)]
    marks: list[Mark] = [
        Area("kept", np.vstack(bars[: step.k]), "model", 0.5),
        Area("left-out", np.vstack([NOTHING, *bars[step.k :]]), "muted", 0.5),
    ]
    running = numbered(cumulative)
    marks += [Stroke("running", running, "focus", name=Say("cumulative")), Dots("sums", running, "focus", size=7)]
    if keep is not None:
        marks.append(Stroke("keep", [(0, 100 * keep), (count + 1, 100 * keep)], "good", 1.3, True, Say("wanted")))
    names = [Symbol("y", j + 1) if count <= 10 else j + 1 for j in range(count)]
    below = Dots("names", [(j + 1, -5) for j in range(count)], "muted", "none", labels=names)
    return Plot(Say("scree"), Backdrop("scree", Box(0.4, count + 0.6, -10, 106), ("", "%"), [below]), marks)
