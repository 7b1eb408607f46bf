"""The eigenvalue lesson's pictures: what A does to the circle, and where its roots lie."""

from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.linear_algebra.eigen import Solved, positions
from algorithms.linear_algebra.spectrum import Eigenspace
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box, apart, circle
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Symbol, Tex, Value
from tracers.linear_algebra.shapes import (
    ORIGIN,
    around_unit_circle,
    ellipse,
    line_along,
    named_arrow,
    numbered,
    square,
    zigzag,
)


class Geometry:
    """Beyond two dimensions it shows the plane of the two strongest real eigenvectors, which A maps to itself."""

    def __init__(self, A: Matrix, spaces: Sequence[Eigenspace]) -> None:
        strongest = sorted(positions(spaces).items(), key=lambda pair: -pair[1].size)
        pairs = [(j, unit.floats()) for i, space in strongest for j, unit in enumerate(space.vectors, i)]
        self.vectors, self.basis, note = dict(pairs[:2]), np.eye(len(A))[:, :2], None
        if len(A) > 2:
            Q, R = np.linalg.qr(np.column_stack([*self.vectors.values(), self.basis]))
            self.basis = Q[:, :2] * np.where(R.diagonal()[:2] < 0, -1, 1)
            names = [Symbol("v", i + 1) for i in self.vectors]
            note = Say("plane_of", names=names) if len(names) == 2 else Say("some_plane")
        self.map = self.basis.T @ A.astype(float) @ self.basis
        self.reach = max(float(np.linalg.norm(self.map, 2)), 1)
        self.backdrop = around_unit_circle("circle", self.reach, note)
        self.box = self.backdrop.box

    def seen(self, x: Vector) -> Vector:
        return x.astype(float) @ self.basis

    def plot(self, found: int, extra: Sequence[Mark] = ()) -> Plot:
        """With the lines of the eigenvectors numbered below `found`."""
        spokes = apart([x, self.map @ x] for x in circle(ORIGIN, 1)[:-1:2])
        marks = [*ellipse(self.map, name=Say("its_image")), Stroke("spokes", spokes, "muted", 0.6, name=Say("spokes"))]
        return Plot(Say("under_a"), self.backdrop, [*marks, *self.lines(found), *extra])

    def lines(self, found: int) -> list[Mark]:
        return [
            Stroke(
                f"line-{i}", line_along(self.seen(v), self.box), role, 1.6, name=Say("line_of", v=Symbol("v", i + 1))
            )
            for role, (i, v) in enumerate(self.vectors.items())
            if i < found
        ]

    def acting(self, x: Vector, image: Vector, name: str) -> list[Mark]:
        """x at length 1, and its image."""
        length = np.linalg.norm(x.astype(float))
        before, after = self.seen(x) / length, self.seen(image) / length
        # On opposite sides, clear of each other and of an eigenvector's line.
        return [
            *named_arrow("image-x", after, f"A{name}", "focus", self.box, turn=1j if after @ before >= 0 else -1j),
            *named_arrow("x", before, name, "ink", self.box, turn=-1j),
        ]

    def heading(self, xs: Sequence[Vector], found: int) -> Plot:
        """The directions that power iteration has pointed in."""
        tips = [self.seen(x) * 0.85 * self.reach / (np.linalg.norm(x.astype(float)) or 1) for x in xs]
        earlier = tips[:-1][:20]
        marks = [
            *self.lines(found),
            Stroke("rays", apart(np.outer([0, 1], tip) for tip in earlier), "muted", 1),
            Dots("tips", earlier, "muted", size=5, labels=[Symbol("x", t) for t in range(min(len(earlier), 2))]),
            *named_arrow("x", tips[-1], Symbol("x", len(xs) - 1), "focus", self.box, turn=1j),
        ]
        return Plot(Say("heading"), Backdrop("heading", self.box, ("", ""), equal=True, note=self.backdrop.note), marks)


def entries(name: Value, x: Vector, goal: tuple[Value, Vector] | None = None) -> Plot:
    """A long vector, entry by entry. Dashed behind it is any eigenvector that it should approach, to the same scale."""
    marks = [*zigzag("entries", x, "model", name)]
    if goal:
        v = goal[1] / np.abs(goal[1]).max() * (-1 if goal[1] @ x < 0 else 1)
        marks.insert(0, Stroke("goal", numbered(v), "muted", 1.3, True, goal[0]))
    backdrop = Backdrop("entries", Box(0.5, len(x) + 0.5, -1.1, 1.1), (Say("entry_number"), None))
    return Plot(Say("by_entry"), backdrop, marks)


def curve(roots: Solved, solved: bool) -> Plot:
    """The characteristic polynomial, which crosses the axis at the real eigenvalues."""
    values = np.array(roots.real, dtype=float) + 1j * np.array(roots.imaginary, dtype=float)
    low, high = values.real.min(), values.real.max()
    margin = max((high - low) / len(values) / 1.5, values.imag.max(), 1e-6 * abs(high)) or 1
    margin = max(abs(high) / 2, 1) if low == high and not values.imag.any() else margin
    x = np.linspace(low - margin, high + margin, 120)
    xy = np.column_stack([x, np.prod(x[:, None] - values, axis=1).real])
    box = Box.around([*xy, (low, 0)], 0.05)
    backdrop = Backdrop("polynomial", box, ("λ", "det(λI − A)"), [Stroke("curve", xy, "model")])
    real = {value: i for i, value in reversed(list(enumerate(values))) if not value.imag and solved}
    names: list[Value] = [Symbol("λ", i + 1) for i in real.values()]
    return Plot(
        Say("polynomial"), backdrop, [Dots("roots", [(value.real, 0) for value in real], "focus", labels=names)]
    )


def complex_plane(roots: Solved) -> Plot:
    xy = np.array([roots.real, roots.imaginary], dtype=float).T
    axes = (Tex(r"\operatorname{Re} \lambda"), Tex(r"\operatorname{Im} \lambda"))
    backdrop = Backdrop("roots", square(np.abs(xy).max() or 1), axes, [Dots("roots", xy, "model", size=8)], equal=True)
    return Plot(Say("all_roots"), backdrop, [])
