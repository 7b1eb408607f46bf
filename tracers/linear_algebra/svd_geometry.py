"""The SVD lesson's picture: rotate, stretch, rotate."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix
from algorithms.linear_algebra.spectrum import as_floats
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
)
from tracers.kit.frame import Plot
from tracers.kit.marks import Dots
from tracers.kit.phrases import Say, Symbol
from tracers.linear_algebra.shapes import around_unit_circle, ellipse, named_arrow

ASKEW = 0.7 + 1j  # Names stand beside the tips, where the plot has room for them.


class Geometry:
    """The unit circle in the plane of v₁ and v₂, and what the three factors do to it."""

    def __init__(self, factors: Factors) -> None:
        V, U = as_floats(factors.v[:2]), as_floats(factors.u[:2])
        self.count, self.from_plane = min(len(factors.sigma), 2), len(V) == 2
        self.sigma = np.diag([*(float(sigma) for sigma in factors.sigma[:2]), 0.0][:2])
        # A longer vector cannot be drawn, so its plane is seen face on, with v₁ or u₁ along the first axis.
        self.V, self.U = (M if M.shape == (2, 2) else np.eye(2) for M in (V, U))
        if len(U) > 2 and not U[2:, : max(min(factors.rank, 2), 1)].round(12).any():
            self.U = np.pad(U[:2], ((0, 0), (0, 2 - U.shape[1])))
        note = Say("in_a_plane") if max(len(U), len(V)) > 2 else None
        self.backdrop = around_unit_circle("geometry", self.sigma[0, 0], note)
        # Beside a long ellipse the unit circle would be a dot.
        self.close = around_unit_circle("input", 1, note)

    def plot(self, step: Step) -> Plot:
        U, sigma, V = self.U, self.sigma, self.V
        if isinstance(step, Mapped):
            maps = {"rotate": V.T, "stretch": sigma @ V.T, "rotate_back": U @ sigma @ V.T}
            names = {"rotate": ("Vᵀv₁", "Vᵀv₂"), "stretch": ("σ₁", "σ₂"), "rotate_back": ("σ₁u₁", "σ₂u₂")}[step.stage]
            plot = self.drawn(f"after_{step.stage}", maps[step.stage], maps[step.stage] @ V, names, self.count)
            axes = Dots("axes", maps[step.stage].T, "focus", size=7, labels=[Symbol("e", 1), Symbol("e", 2)])
            return replace(plot, marks=[*plot.marks, axes]) if self.from_plane else plot
        if isinstance(step, RightVector):
            return self.drawn("input", np.eye(2), V, ("v₁", "v₂"), step.i + 1)
        truncated = isinstance(step, Product) and step.form == "truncated"
        if isinstance(step, Product) and truncated and step.k == 1:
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
        return self.drawn(
            "output_truncated" if truncated else "output", U @ sigma @ V.T, U @ sigma, names, min(found, self.count)
        )

    def drawn(self, title: str, matrix: Matrix, arrows: Matrix, names: Sequence[str], count: int) -> Plot:
        # The rotation keeps the stretch's axes where it can, so that the circle is seen to grow.
        near = title == "input" or (title == "after_rotate" and self.sigma[0, 0] > 4)
        marks, backdrop = ellipse(matrix), self.close if near else self.backdrop
        for j, tip in enumerate(arrows.T):
            marks += named_arrow(f"arrow-{j}", tip if j < count else None, names[j], j, backdrop.box, turn=ASKEW)
        return Plot(Say(title), backdrop, marks)
