"""Three dimensions, drawn as their shadow on the screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Vector
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Value

SCREEN = Backdrop("space", Box(-1.7, 1.7, -1.8, 1.6), ("", ""), equal=True)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True)
class Camera:
    """Each axis is scaled so that the scene fills a cube. The last axis is upright."""

    middle: Vector
    half: Vector
    turn: float = 0.5  # About the upright axis.
    tilt: float = 0.33

    @classmethod
    def around(cls, points: Matrix) -> "Camera":
        half = np.ptp(points, axis=0) / 2
        return cls(points.min(axis=0) + half, np.where(half > 0, half, 1))

    def cube(self, points: ArrayLike) -> Matrix:
        return (np.asarray(points, dtype=float) - self.middle) / self.half

    def shadow(self, cube: ArrayLike) -> Matrix:
        cos, sin, rise = math.cos(self.turn), math.sin(self.turn), math.sin(self.tilt)
        return np.asarray(cube, dtype=float) @ [[cos, -sin * rise], [sin, cos * rise], [0, math.cos(self.tilt)]]

    def __call__(self, points: ArrayLike) -> Matrix:
        return self.shadow(self.cube(points))

    def floor(self) -> Matrix:
        """The corners of the scene in its first two coordinates."""
        return self.middle[:2] + SQUARE * self.half[:2]

    def plot(self, title: Value, names: Sequence[Value], marks: Sequence[Mark]) -> Plot:
        axes = apart(self.shadow([-np.ones(3), tip]) for tip in 2 * np.eye(3) - 1)
        places = self.shadow([[1, -1, -1.2], [-1.1, 1.1, -0.85], [-1, -1, 1.17]])
        frame: list[Mark] = [Stroke("axes", axes, "muted", 1.2), Dots("names", places, "muted", "none", labels=names)]
        return Plot(title, SCREEN, [*frame, *marks], Say("camera_note"))
