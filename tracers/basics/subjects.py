"""What cross-validation is tried on: polynomials for a number, nearest neighbours for a class."""

import math

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.basics.cross_validation import (
    Chosen,
    Folds,
    HeldOut,
    Neighbours,
    Polynomials,
    settled_degree,
)
from algorithms.basics.polynomial import residuals
from algorithms.scaling import scaling
from inputs import limits
from inputs.errors import InputError
from inputs.kinds.targets import ClassifiedPoints, Regression
from tracers.basics import curves
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value
from tracers.kit.plane import Plane
from tracers.kit.questions import Fill
from tracers.neighbours.lp import lopsided
from tracers.neighbours.regions import with_regions

MOST_CLASSIFIED, USUAL_K = 5000, 9


class CurveSubject:
    family, classes = "curves", ()

    def __init__(self, data: Regression, folds: Folds, degree: int | None) -> None:
        self.data, self.plot = data, curves.Curves(data)
        degree = curves.settle_degree(degree, settled_degree(self.plot.x, folds))
        self.learner = Polynomials(*self.plot.numbers(degree), folds, degree)
        self.backdrop = self.plot.backdrop([self.plot.dots("points", np.arange(len(data.y)), "muted")])
        self.asides = self.plot.asides

    def label(self, candidate: int) -> Tex:
        return Tex("M = @M", M=candidate)

    def picture(self, title: Value, step: HeldOut | Chosen | None, hide: bool = False) -> Plot:
        plot, fold = self.plot, step.fold if isinstance(step, HeldOut) else None
        marks: list[Mark] = [plot.curve(self.learner.fit(step.candidate, fold) if step else None)]
        if isinstance(step, HeldOut):
            shown = plot.xy[step.rows[:: len(step.rows) // 100 + 1]]
            marks.append(Dots("held", shown, "focus", size=plot.size + 2, name=Say("held")))
            if self.data.hand_sized:
                marks.append(plot.misses("misses", step.rows, self.misses(step), "focus"))
        return Plot(title, self.backdrop, marks)

    def misses(self, step: HeldOut) -> Vector:
        return residuals(step.predictions, self.learner.y[step.rows])

    def scored(self, step: HeldOut) -> Say:
        assert step.w is not None
        slots = {"f": curves.written(step.w), "sums": curves.mean_square(self.misses(step)), "error": Lit(step.error)}
        return Say("held_curve", s=step.fold + 1, model=self.label(step.candidate), **slots)

    def ask(self, step: HeldOut) -> Fill | None:
        if step.w is None or step.candidate > 2 or len(step.rows) > 4:
            return None
        points = [(self.learner.x[i], self.learner.y[i]) for i in step.rows]
        ask = Say("ask_curve", s=step.fold + 1, f=curves.written(step.w), points=points)
        return Fill(ask, [(Tex("e_{@s}", s=step.fold + 1), step.error)], curves.error_slips(step.error, len(points)))


class ClassSubject:
    family = "classes"

    def __init__(self, data: ClassifiedPoints, folds: Folds, k: int | None, rescale: bool) -> None:
        # Every pair of rows is measured.
        limits.check("rows", len(data.y), min(MOST_CLASSIFIED, math.isqrt(400_000_000 // data.X.shape[1])))
        fewest = len(data.y) - int(folds.sizes.max())
        if k and k > fewest:
            raise InputError("k_too_large", given=k, most=fewest)
        self.data, self.classes, self.plane = data, data.classes, Plane(data)
        self.units = scaling(data.X, rescale)[1]
        self.learner = Neighbours(data.X / self.units, data.y, folds, k or min(USUAL_K, fewest))
        self.backdrop, self.asides = self.plane.backdrop(), [] if rescale else lopsided(data)
        self.maps: dict[int, Backdrop] = {}

    def label(self, candidate: int) -> Tex:
        return Tex("k = @k", k=candidate)

    def map(self, k: int) -> Backdrop:
        """The regions of the model that is trained on every row."""
        if k not in self.maps:
            plane = self.plane
            self.maps[k] = with_regions(self.backdrop, plane, self.data.y, k, 2, self.units.astype(float), plane.mean)
        return self.maps[k]

    def picture(self, title: Value, step: HeldOut | Chosen | None, hide: bool = False) -> Plot:
        plane, folds = self.plane, self.learner.folds
        if step is None:
            return Plot(title, self.backdrop, [])
        rows = step.rows if isinstance(step, HeldOut) else folds.rows
        wrong, room = rows[step.predictions != self.data.y[rows]], 6 if self.data.hand_sized else 3
        marks: list[Mark] = [plane.rings("wrong", [] if hide else wrong, "bad", Say("wrong"), size=2 * room + 1)]
        if isinstance(step, Chosen):
            return Plot(title, self.map(step.candidate), marks)
        voters = self.learner.voters[folds.part(step.fold), : step.candidate]
        pairs = [(i, j) for i, near in zip(rows, voters, strict=True) for j in near] if voters.size <= 40 else []
        spokes = Stroke("spokes", apart(plane.xy[[i, j]] for i, j in pairs), "muted", 1, True)
        return Plot(title, self.backdrop, [spokes, plane.rings("held", rows, "focus", Say("held"), size=room), *marks])

    def scored(self, step: HeldOut) -> Say:
        wrong = step.rows[step.predictions != self.data.y[step.rows]].tolist()
        which = Say("which_wrong", rows=self.plane.names(wrong)) if wrong else Say("all_right")
        which = which if len(wrong) <= 6 else Say("many_wrong", count=len(wrong))
        slots = {"wrong": len(wrong), "n": len(step.rows), "error": Lit(step.error), "which": which}
        return Say("held_classes", s=step.fold + 1, k=step.candidate, **slots)

    def ask(self, step: HeldOut) -> Fill | None:
        if len(step.rows) * step.candidate > 12 or self.plane.dimension > 2:
            return None
        ask = Say("ask_classes", s=step.fold + 1, k=step.candidate, rows=self.plane.names(step.rows.tolist()))
        slips = [(Say("slip_accuracy"), [1 - step.error]), (Say("curve_slip_sum"), [step.error * len(step.rows)])]
        return Fill(ask, [(Tex("e_{@s}", s=step.fold + 1), step.error)], slips)
