"""The least-squares lesson's pictures: a line or a plane through the data, and the error beside the likelihood."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.linear_algebra.least_squares import centred
from inputs.kinds.targets import Regression
from tracers.kit.camera import SCREEN, Camera
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.plane import Plane, coordinate

MOST_DOTS, MOST_RESIDUALS, MOST_SQUARES = 1500, 150, 30
MOVING_DOTS = 300


def far_origin(values: Vector) -> float:
    """A round number to count an axis from, where its ticks would otherwise differ only in their last digits."""
    span = float(np.ptp(values))
    if not 0 < span < 1e-4 * np.abs(values).min():
        return 0
    unit = 10.0 ** math.ceil(math.log10(span) + 1)
    return round(values.min() / unit) * unit


class FitPictures:
    def __init__(self, data: Regression, X: Matrix, best: Vector) -> None:
        self.X, self.y, self.inputs = X.astype(float), data.y.astype(float), data.X.astype(float)
        self.intercept, self.plane = X.shape[1] > data.X.shape[1], Plane(data)
        self.names = [*(coordinate(column.name) for column in data.roles.features), data.target]
        self.rows = np.arange(0, len(X), len(X) // MOST_DOTS + 1)
        self.labels = [*map(self.plane.name, range(len(X)))] if len(X) <= 12 else ()
        self.best, self.origin = best, far_origin(self.inputs[:, data.axes[0]]) if data.X.shape[1] != 2 else 0
        self.inputs[:, data.axes[0]] -= self.origin
        fitted, first = self.X @ best.astype(float), self.inputs[:, data.axes[0]]
        xy = np.column_stack([first, self.y])
        self.box = Box.around(np.vstack([xy, np.column_stack([first, fitted])]), 0.2)
        notes = [Say("thinned", every=int(self.rows[1]))] if len(self.rows) < len(X) else []
        name, single = self.names[data.axes[0]], self.plane.dimension == 1 and not self.origin
        axes = f"{name} {'−' if self.origin > 0 else '+'} {abs(self.origin):.15g}" if self.origin else name, data.target
        self.scatter = Backdrop("scatter", self.box, axes, [self.dots(xy)], editable=single, note=notes or None)
        span = np.array([min(self.y.min(), fitted.min()), max(self.y.max(), fitted.max())])
        perfect = Stroke("perfect", np.column_stack([span, span]), "model", name=Tex(r"y = \hat y"))
        self.against = Backdrop("against", Box.around(perfect.xy), (Say("fitted"), data.target), [perfect], True)
        self.settled = replace(
            self.against, id="settled", marks=[perfect, self.dots(np.column_stack([fitted, self.y]))]
        )
        if self.plane.dimension == 2:
            self.camera = self.facing(self.sheet(best.astype(float)))
            self.space = replace(SCREEN, marks=[self.dots(self.camera(np.column_stack([self.inputs, self.y])))])

    def sheet(self, theta: Vector) -> Matrix:
        floor = Camera.around(np.column_stack([self.inputs, self.y])).floor()
        return np.column_stack([floor, self.predicted(theta, floor)])

    def facing(self, sheet: Matrix) -> Camera:
        """The usual view, unless that would show the plane edge on."""
        usual = Camera.around(np.vstack([np.column_stack([self.inputs, self.y]), sheet]))
        corners = usual(sheet)
        return usual if abs(np.linalg.det(corners[[1, 3]] - corners[0])) > 1 else replace(usual, turn=-0.2)

    def dots(self, xy: Matrix) -> Dots:
        return Dots("points", xy[self.rows], 0, size=self.plane.dot_size, labels=self.labels)

    def predicted(self, theta: Vector, inputs: Matrix) -> Vector:
        return (inputs + self.origin) @ theta[self.intercept :] + theta[0] * self.intercept

    def plot(self, theta: Vector | None = None, known: int = 0, focus: Sequence[int] = (), sigma: float = 0) -> Plot:
        """The first `known` rows get their residuals. `sigma` draws the noise around a line."""
        dimension, rows = self.plane.dimension, np.arange(0, known, known // MOST_RESIDUALS + 1)
        if theta is None and dimension != 2:
            return Plot(Say("the_data"), self.scatter, [], Say("one_input") if dimension > 2 else None)
        settled = theta is self.best
        fitted = self.y if theta is None else self.X @ (theta := theta.astype(float))
        across = fitted[:, None] if dimension > 2 else self.inputs
        tops, feet = np.column_stack([across, self.y]), np.column_stack([across, fitted])
        marks: list[Mark] = []
        if dimension == 2:
            camera = self.camera
            if theta is not None:
                sheet = self.sheet(theta)
                marks = [
                    Area("sheet", camera(sheet), "model", 0.16),
                    Stroke("rim", camera(sheet)[[0, 1, 2, 3, 0]], "model"),
                ]
            else:
                feet[:, 2] = self.y.min()
                marks = [Stroke("stems", apart(zip(camera(tops[:100]), camera(feet[:100]), strict=True)), "muted", 0.5)]
            tops, feet = camera(tops), camera(feet)
        segments = apart(zip(tops[rows], feet[rows], strict=True))
        marks += [
            Stroke(
                "residuals", segments, "bad", 2 if len(rows) <= 30 else 0.7, name=Say("residual") if known else None
            ),
            Dots("focus", tops[list(focus)], "focus", "ring", self.plane.dot_size + 14),
        ]
        if dimension == 2:
            title = Say("the_data" if theta is None else "the_plane")
            return replace(camera.plot(title, self.names, marks), backdrop=self.space)
        assert theta is not None
        if dimension > 2:
            moving = Dots("points", tops[:: len(tops) // MOVING_DOTS + 1], 0, size=self.plane.dot_size)
            return Plot(Say("against"), *((self.settled, marks) if settled else (self.against, [*marks, moving])))
        marks.append(Stroke("line", self.line(theta), "model", 2.5))
        marks += self.bells(theta, sigma) if sigma else self.squares(tops[rows], feet[rows])
        return Plot(Say("the_line"), self.scatter, marks)

    def line(self, theta: Vector) -> Matrix:
        ends = self.box.grown(3).corners()[:2, :1]
        return np.column_stack([ends, self.predicted(theta.astype(float), ends)])

    def beside(self, naive: Vector | None) -> Plot:
        """The fit, and for a line also the one that rounding gives."""
        plot = self.plot(self.best)
        if naive is None or self.plane.dimension != 1:
            return plot
        return replace(plot, marks=[*plot.marks, Stroke("naive", self.line(naive), "bad", 2, True, Say("naive"))])

    def squares(self, tops: Matrix, feet: Matrix) -> list[Mark]:
        """Square on the screen, where the two axes take about the same room."""
        if len(tops) > MOST_SQUARES:
            return []
        sides = np.outer((feet - tops)[:, 1] * self.box.size[0] / self.box.size[1], [1, 0])
        corners = zip(tops, tops + sides, feet + sides, feet, strict=True)
        return [Area(f"square-{i}", np.array(square), "bad", 0.18) for i, square in enumerate(corners)]

    def bells(self, theta: Vector, sigma: float) -> list[Mark]:
        places, t = np.linspace(self.inputs.min(), self.inputs.max(), 4), np.linspace(-3, 3, 31)
        bell = np.column_stack([np.exp(-t * t / 2) * self.box.size[0] / 9, sigma * t])
        centres = np.column_stack([places, self.predicted(theta, places[:, None])])
        return [Stroke("bells", apart(centre + bell for centre in centres), "focus", 1.5, name=Say("noise"))]

    def twins(self, theta: Vector, name: Tex, variance: float) -> list[Plot]:
        """J and the likelihood as the last coefficient varies. Any intercept keeps the fit on the mean point."""
        column = centred(self.X[:, -1]) if self.intercept else self.X[:, -1]
        best, size = float(theta[-1]), float(column @ column)
        reach = max(3 * math.sqrt((variance or 1) / (size or 1)), 1e-7 * abs(best))
        shift = np.linspace(-reach, reach, 41)
        rise = size * shift**2 / 2
        curves: dict[str, tuple[Value, Vector]] = {"error_curve": (Tex("J"), len(self.y) * variance / 2 + rise)}
        if variance:
            curves["likelihood_curve"] = (Say("relative_likelihood"), np.exp(-rise / variance))
        plots = []
        for key, (label, heights) in curves.items():
            xy = np.column_stack([best + shift, heights])
            marks: list[Mark] = [Stroke("curve", xy, "model"), Dots("best", xy[[20]], "focus", "star", 14)]
            plots.append(Plot(Say(key), Backdrop(key, Box.around(xy), (name, label), marks), []))
        return plots


def descent_plot(values: Sequence[float], upto: int, least: float) -> Plot:
    xy = np.column_stack([np.arange(len(values)), values])
    floor = Stroke("least", [(-1, least), (len(values), least)], "good", 1.5, True, Say("least"))
    ground = Backdrop("descent", Box.around(np.vstack([xy, [0, least]]), 0.08), (Tex("k"), Tex("J")), [floor])
    seen = xy[: upto + 1] if upto else NOTHING
    return Plot(Say("descent"), ground, [Stroke("path", seen, "model"), Dots("rounds", seen, "model", size=7)])
