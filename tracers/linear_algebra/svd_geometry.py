"""The SVD lesson's picture: rotate, stretch, rotate."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Matrix
from algorithms.linear_algebra.svd import (
    Another,
    Factors,
    LeftVector,
    Mapped,
    Orthogonal,
    Product,
    RightVector,
    SingularValue,
    Step,
    as_floats,
)
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, arrow, circle
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say


class Geometry:
    """The unit circle in the plane of v₁ and v₂, and what the three factors do to it."""

    def __init__(self, factors: Factors) -> None:
        V, U = as_floats(factors.v[:2]), as_floats(factors.u[:2])
        self.count = min(len(factors.sigma), 2)
        self.sigma = np.diag([*(float(sigma) for sigma in factors.sigma[:2]), 0.0][:2])
        # A longer vector cannot be drawn, so its plane is seen face on, with v₁ or u₁ along the first axis.
        self.V, self.U = (M if M.shape == (2, 2) else np.eye(2) for M in (V, U))
        if len(U) > 2 and not U[2:, : max(min(factors.rank, 2), 1)].round(12).any():
            self.U = U[:2]
        reach = max(self.sigma[0, 0], 1)
        self.box = Box.around([[-reach, -reach], [reach, reach]], 0.08)
        note = Say("face_on") if (len(U), len(V)) != (2, 2) else None
        unit = Stroke("unit", circle((0, 0), 1), "muted", 1, True, Say("unit_circle"))
        self.backdrop = Backdrop("geometry", self.box, (None, None), [unit], equal=True, note=note)

    def plot(self, step: Step) -> Plot:
        U, sigma, V = self.U, self.sigma, self.V
        if isinstance(step, Mapped):
            maps = {"rotate": V.T, "stretch": sigma @ V.T, "rotate_back": U @ sigma @ V.T}
            names = {"rotate": ("e₁", "e₂"), "stretch": ("σ₁e₁", "σ₂e₂"), "rotate_back": ("σ₁u₁", "σ₂u₂")}[step.stage]
            return self.drawn(f"after_{step.stage}", maps[step.stage], maps[step.stage] @ V, names, self.count)
        if isinstance(step, RightVector):
            return self.drawn("input", np.eye(2), V, ("v₁", "v₂"), step.i + 1)
        if isinstance(step, Product) and step.form == "truncated" and step.k == 1:
            sigma = sigma * [1, 0]
        if isinstance(step, Another) and step.change == "sign":
            U, V = U * [-1, 1], V * [-1, 1]
        if isinstance(step, Another) and (step.change, step.i) == ("repeated", 0):
            turn = np.array([[1, -1], [1, 1]]) / math.sqrt(2)
            U, V = U @ turn, V @ turn
        found = (
            step.i + 1
            if isinstance(step, SingularValue | LeftVector)
            else 2 * isinstance(step, Orthogonal | Product | Another)
        )
        names = ("σ₁", "σ₂") if isinstance(step, SingularValue) else ("σ₁u₁", "σ₂u₂")
        return self.drawn("output", U @ sigma @ V.T, U @ sigma, names, min(found, self.count))

    def drawn(self, title: str, matrix: Matrix, arrows: Matrix, names: Sequence[str], count: int) -> Plot:
        image = circle((0, 0), 1) @ matrix.T
        marks: list[Mark] = [Area("disc", image, "model", 0.12), Stroke("image", image, "model")]
        for j, tip in enumerate(arrows.T):
            shown = j < count and bool(tip.any())
            beyond = tip * (1 + 0.07 * self.box.size[0] / (math.hypot(*tip) or 1))
            marks.append(Stroke(f"arrow-{j}", arrow((0, 0), tip, self.box) if shown else NOTHING, j, 2.5))
            marks.append(Dots(f"name-{j}", [beyond] if shown else NOTHING, j, "none", labels=[names[j]]))
        return Plot(Say(title), self.backdrop, marks)
