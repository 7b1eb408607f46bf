"""What the two lessons on choosing a model share: a polynomial through points, and error against complexity."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.basics.polynomial import Polynomial
from inputs.errors import InputError
from inputs.kinds.targets import Regression
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Dots, Mark, Role, Stroke
from tracers.kit.phrases import Factor, Say, Symbol, Tex, Value, combination, total
from tracers.kit.plane import MOST_DOTS

HIGHEST_DEGREE, USUAL_DEGREE = 15, 9


class Curves:
    """The target against the first plotted feature."""

    def __init__(self, data: Regression) -> None:
        if len(data.y) < 2:
            raise InputError("one_sample")
        self.data, self.feature = data, data.roles.features[data.axes[0]].name
        self.x, self.y = data.X[:, data.axes[0]], data.y
        self.xy = np.column_stack([self.x, self.y]).astype(float)
        sides, ends = Box.around(self.xy, 0.09), Box.around(self.xy, 0.3 if data.hand_sized else 0.08)
        self.box = Box(sides.left, sides.right, ends.bottom, ends.top)
        self.across = np.linspace(self.box.left, self.box.right, 90)
        self.size = 10 if data.hand_sized else 6 if len(self.y) <= 400 else 4
        self.asides = [Say("curve_one_feature", name=self.feature)] * (data.X.shape[1] > 1)

    def numbers(self, degree: int, rational: bool = True) -> tuple[Vector, Vector]:
        """x and y, in fractions only where the fit is one that could be made on paper."""
        tidy = self.data.hand_sized and all(value.denominator <= 1000 for value in (*self.x, *self.y))
        on_paper = tidy and rational and (degree <= 2 or len(self.y) <= 8)
        return (self.x, self.y) if on_paper else (self.xy[:, 0], self.xy[:, 1])

    def name(self, row: int) -> Symbol:
        return Symbol("x", self.data.roles.row_names[row])

    def dots(self, id: str, rows: Vector, role: Role, name: Value = None, most: int = MOST_DOTS) -> Dots:
        rows = rows[:: len(rows) // most + 1]
        labels = [*map(self.name, rows)] if len(self.y) <= 12 else ()
        return Dots(id, self.xy[rows], role, size=self.size, labels=labels, name=name)

    def backdrop(self, marks: Sequence[Mark]) -> Backdrop:
        note = Say("thinned", every=len(self.y) // MOST_DOTS + 1) if len(self.y) >= MOST_DOTS else None
        editable = self.data.X.shape[1] == 1
        return Backdrop("curve", self.box, (self.feature, self.data.target), marks, editable=editable, note=note)

    def clipped(self, heights: Vector) -> Vector:
        far = self.box.grown(9)
        return np.clip(heights.astype(float), far.bottom, far.top)

    def curve(self, f: Polynomial | None) -> Stroke:
        with np.errstate(all="ignore"):
            xy = NOTHING if f is None else np.column_stack([self.across, self.clipped(f(self.across))])
        return Stroke("fit", xy, "model", 2.5, name=Say("curve_fit"))

    def misses(self, id: str, rows: Vector, residuals: Vector, role: Role) -> Stroke:
        starts = self.xy[rows[:40]]
        ends = np.column_stack([starts[:, 0], self.clipped(starts[:, 1] + residuals[:40])])
        return Stroke(id, apart(map(list, zip(starts, ends, strict=True))), role, 1.5)


def on_choice(tied: int, is_last: bool) -> list[Say]:
    return [Say("curve_tied")] if tied > 1 else [Say("curve_last")] * is_last


def spread(count: int, size: int) -> Vector:
    """That many positions, evenly spaced among `size`."""
    return (2 * np.arange(count) + 1) * size // (2 * count)


def settle_degree(asked: int | None, most: int) -> int:
    if asked is not None and asked > most:
        raise InputError("degree_too_high", given=asked, most=most, count=most + 1)
    return min(USUAL_DEGREE, most) if asked is None else asked


@contextmanager
def within_floats() -> Iterator[None]:
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            yield
    except ArithmeticError:
        raise InputError("powers_overflow") from None


def written(w: Vector) -> Tex:
    """A long polynomial loses its middle terms."""
    variables = ["", "x", *(f"x^{{{j}}}" for j in range(2, len(w)))][: len(w)]
    if len(w) <= 5:
        return combination(w, variables)
    last = Tex(f"@sign @size {variables[-1]}", sign=Tex("-" if w[-1] < 0 else "+"), size=abs(w[-1]))
    return Tex(r"@first + \cdots @last", first=combination(w[:3], variables[:3]), last=last)


def mean_square(residuals: Vector) -> Tex:
    shown = residuals if len(residuals) <= 6 else residuals[[0, 1, 2, 3, -1]]
    terms = total((Tex("{@miss}^2", miss=Factor(miss, True)) for miss in shown), 6 if len(residuals) <= 6 else 4)
    return Tex(r"\tfrac{1}{@n} [@terms]" if len(residuals) > 1 else "@terms", n=len(residuals), terms=terms)


def error_slips(error: Number, count: int) -> list[tuple[Say, Sequence[Value]]]:
    return [(Say("curve_slip_sum"), [error * count]), (Say("curve_slip_root"), [float(error) ** 0.5])]


def error_box(places: Sequence[float], errors: Sequence[float]) -> Box:
    """Tall enough for the simplest model's error. Far larger errors run off the top."""
    top = min(max(errors), 2.5 * max(errors[0], min(errors))) or 1
    return Box.around([[min(places), 0], [max(max(places), min(places) + 1), top]], 0.07)


def error_line(id: str, xy: Sequence[Sequence[float]], box: Box, role: Role, name: Value) -> list[Mark]:
    points = np.minimum(np.reshape(xy, (-1, 2)), [np.inf, box.grown(9).top])
    return [Stroke(id, points, role, name=name), Dots(f"{id}-dots", points, role, size=6)]
