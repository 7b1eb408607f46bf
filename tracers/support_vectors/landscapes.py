"""The hard-margin problem seen in its own variables: the dual over α, and the primal over w."""

from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.support_vectors.hard_margin import Candidate, Levelled, OnEdge, Reduced
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart, circle, half_plane, level_curves
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value

NEAR = 15  # A stationary point further off than this many edge minima is left out of view.


class DualSurface:
    def __init__(self, reduced: Reduced, stationary: Candidate | None, names: Sequence[Value]) -> None:
        self.reduced, H = reduced, reduced.H.astype(float)
        reach = 2 / np.diag(H)
        if len(H) == 1:
            a = np.linspace(-0.5, 2.4, 50) * reach
            curve = np.column_stack([a, H[0, 0] * a**2 / 2 - 2 * a])
            box, axes, lines = Box.around(curve, 0.05), (names[0], "s"), curve
            region = Box(0, 9 * box.right, 9 * box.bottom, 9 * box.top)
        else:
            centre = stationary.point.astype(float) if stationary else None
            near = centre is not None and (np.abs(centre) <= NEAR * reach).all()
            box = Box.around(np.array([-reach / 2, 2 * reach, *[centre] * bool(near)]), 0.2)
            axes, lines = (names[0], names[1]), contours(H, centre if near else None, box)
            region = Box(0, 9 * box.right, 0, 9 * box.top)
        marks: list[Mark] = [
            Area("feasible", region.corners(), "good", 0.13, Tex(r"\alpha \ge 0")),
            Stroke("levels", lines, "muted", 1, name=Tex("s") if len(H) == 1 else Say("levels")),
        ]
        self.backdrop = Backdrop("surface", box, axes, marks)

    def place(self, candidate: Candidate) -> Vector:
        return np.array([*candidate.point, candidate.value][:2], dtype=float)

    def plot(self, seen: Sequence[Levelled | OnEdge] = (), best: Candidate | None = None) -> Plot:
        flat = [self.place(s.stationary) for s in seen if isinstance(s, Levelled) and s.stationary]
        edges = [self.place(s.lowest) for s in seen if isinstance(s, OnEdge)]
        edge = np.outer([0, 99], edges[-1]) if edges and not best else NOTHING
        marks: list[Mark] = [
            Stroke("edge", edge, "focus", 3),
            Dots("flat", flat or NOTHING, "bad", "ring", 12, name=Tex(r"\nabla s = 0") if flat else None),
            Dots("edges", edges or NOTHING, "ink", size=8, name=Say("edge_minimum") if edges else None),
            Dots("best", [self.place(best)] if best else NOTHING, "model", "star", 17),
        ]
        return Plot(Say("surface"), self.backdrop, marks)


def contours(H: Matrix, centre: Vector | None, box: Box) -> Matrix:
    """Of s. One of them touches the feasible set, if the centre is outside it."""
    touching = -2 / np.diag(H).min()
    if centre is None:
        levels = touching * np.array([1, 0.6, 0, -1, -3, -8, -20])
        return apart(level_curves(box.grown(1.2), lambda a: (a @ H * a).sum(axis=1) / 2 - 2 * a.sum(axis=1), levels))
    lowest = -centre.sum()
    rise = touching - lowest if (centre < 0).any() else -lowest / 8
    angles = np.linspace(0, 2 * np.pi, 97)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.inv(np.linalg.cholesky(H))
    return apart(centre + np.sqrt(2 * rise) * size * ring for size in (0.5, 1, 1.5, 2.2, 3.2, 4.5, 6.5))


class NormalPlane:
    """Each pair of points allows a half-plane of w, and the answer is their common point nearest the origin."""

    def __init__(self, differences: Matrix, best: Vector) -> None:
        D, reach = differences.astype(float), 1.7 * float(np.hypot(*best.astype(float)))
        box = Box.around([[-reach, -reach], [reach, reach]] + best.astype(float) / 2, 0)
        shut = [Area(f"shut-{k}", half_plane(box, -d, 2), "bad", 0.3 / (len(D) + 1)) for k, d in enumerate(D)]
        edges = Stroke("edges", apart(half_plane(box, d, -2)[:2] for d in D), "bad", 1.2, name=Tex(r"w \cdot d = 2"))
        self.backdrop = Backdrop("normals", box, ("w₁", "w₂"), [*shut, edges], True, note=Say("shaded"))

    def plot(self, w: Vector | None = None) -> Plot:
        ring = NOTHING if w is None else circle((0, 0), float(np.hypot(*w.astype(float))))
        marks: list[Mark] = [
            Stroke("length", ring, "model", 1.5, True),
            Dots("w", NOTHING if w is None else [w.astype(float)], "model", "star", 16, labels=["w"]),
        ]
        return Plot(Say("normals"), self.backdrop, marks)
