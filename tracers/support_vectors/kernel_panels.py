"""The kernel lesson's pictures and tables."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from algorithms.arithmetic import Matrix, sqrt
from algorithms.support_vectors.kernel_trick import (
    ByMap,
    Expanded,
    Lifted,
    Mapped,
    Raised,
    Spectrum,
    Tabulated,
    Trained,
)
from algorithms.support_vectors.kernels import Gaussian, Kernel, Monomial, squared_distances
from algorithms.support_vectors.lagrange import GRAM_CORNER
from inputs.kinds.points import LabelledPoints
from tracers.kit.frame import Block, Cell, Matrices, Plot, Row, Table, excerpt
from tracers.kit.marks import Mark
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.plane import Plane, coordinate
from tracers.kit.recording import Trace
from tracers.support_vectors.pictures import boundary, rows_to_show, scores, supporters
from tracers.support_vectors.space import space

TABLE_ROWS = 12


def monomial(term: Monomial, letter: str = "x") -> str:
    """In LaTeX, with the book's numbering of coordinates."""
    powers = [(f"{letter}^{{({k + 1})}}", len([*same])) for k, same in groupby(term.factors)]
    return " ".join(base if power == 1 else f"({base})^{{{power}}}" for base, power in powers)


def feature(term: Monomial) -> Tex:
    written = monomial(term)
    return Tex(written if written and term.weight == 1 else f"@root {written}", root=sqrt(term.weight))


class KernelPanels:
    def __init__(self, data: LabelledPoints, kernel: Kernel | None, trace: Trace) -> None:
        self.data, self.kernel, self.trace, self.plane = data, kernel, trace, Plane(data)
        self.backdrop = self.plane.backdrop()

    def picture(self, focus: Sequence[int] = (), trained: Trained | None = None) -> Plot:
        marks: list[Mark] = [self.plane.rings("focus", focus, "focus", size=16)]
        if trained and self.kernel:
            marks += boundary(self.plane, self.data, self.kernel, trained.state)
            marks.append(supporters(self.plane, trained.support))
        return Plot(Say("input_space"), self.backdrop, marks)

    def points(self, trained: Trained | None = None, focus: Sequence[int] = ()) -> Table:
        X, y = self.data.X, self.data.y
        shown = rows_to_show(self.data, [*focus, *(trained.support if trained else ())])
        rows = [
            Row(
                [
                    self.plane.name(i),
                    X[i] if X.shape[1] <= 3 else "…",
                    Cell(y[i], role=int(y[i] < 0)),
                    *([trained.alpha[i]] if trained else []),
                ],
                "focus" if i in focus else "",
            )
            for i in shown
        ]
        header = ["", Tex("x_i"), Tex("y_i"), *([Tex(r"\alpha_i")] if trained else [])]
        return Table(Say("svm_plane"), header, rows, excerpt(len(rows), len(X)))

    def features(self, columns: int) -> Table:
        """The coordinates of φ; then their values at x and at z, and the products, as `columns` allows."""
        expanded, mapped = self.trace.last(Expanded), self.trace.all(Mapped)
        values = [*(step.phi for step in mapped), self.trace.last(ByMap).products][:columns]
        header = [Tex("k"), Tex(r"\phi_k"), *(self.plane.name(step.i) for step in mapped), Say("product")][
            : columns + 2
        ]
        rows = [Row([k + 1, feature(term), *(column[k] for column in values)]) for k, term in enumerate(expanded.terms)]
        note = Say("common_factor") if isinstance(self.kernel, Gaussian) else excerpt(len(rows), expanded.dimension)
        return Table(Say("coordinates"), header, rows, note)

    def lifted(self, step: Lifted) -> Plot:
        names = [Tex(rf"\phi_{{{k + 1}}}") for k in step.coordinates]
        return space(Say("feature_space"), self.plane, self.data.y, step.points, names, step.edge_on)

    def raised(self, step: Raised) -> Plot:
        axes = [coordinate(self.data.roles.features[axis].name) for axis in self.data.axes]
        points = np.column_stack([self.plane.xy[:, : len(axes)], step.scores.astype(float)])
        mesh = self.mesh(points) if self.plane.dimension == 2 and not step.edge_on else np.empty((0, 3))
        return space(Say("heights"), self.plane, self.data.y, points, [*axes, "g"], step.edge_on, mesh)

    def mesh(self, points: Matrix) -> Matrix:
        """Curves on the surface of g, as far as it stays about as high as the raised points."""
        assert self.kernel
        low, span = points.min(axis=0), np.ptp(points, axis=0)
        across = np.stack(np.meshgrid(np.linspace(0, 1, 21), np.linspace(0, 1, 7)), axis=-1)
        xy = low[:2] + span[:2] * np.vstack([across, across[..., ::-1]]).reshape(-1, 2)
        heights = scores(self.plane, self.data, self.kernel, self.trace.last(Trained).state, xy)
        heights[np.abs(heights - low[2] - span[2] / 2) > 0.65 * span[2]] = np.nan
        curves = np.column_stack([xy, heights]).reshape(14, 21, 3)
        return np.pad(curves, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 3)

    def gram(self, step: Tabulated, diagonal: bool = False) -> Matrices:
        exact = self.data.hand_sized and not isinstance(self.kernel, Gaussian)
        corner = self.data.X[: GRAM_CORNER if exact else 4]
        entries = (self.kernel or squared_distances)(*[corner if exact else corner.astype(float)] * 2)
        names = [self.plane.name(i) for i in range(len(corner))]
        cells = [list(row) if step.for_all or i <= step.i else ["·"] * len(row) for i, row in enumerate(entries)]
        lit = frozenset((j if diagonal else step.i, j) for j in range(len(corner)))
        block = Block(Tex("K(x_i, x_j)"), cells, lit, frozenset(), names, names)
        return Matrices(Say("gram"), [block], excerpt(len(corner), len(self.data.X)))

    def eigenvalues(self, step: Spectrum) -> Table:
        values, count = step.eigenvalues, len(step.eigenvalues)
        shown = range(count) if count <= TABLE_ROWS else [*range(TABLE_ROWS - 3), *range(count - 3, count)]
        top: Value = np.abs(values).max() or 1
        rows = [
            Row(
                [
                    Tex(rf"\lambda_{{{k + 1}}}"),
                    Cell(values[k], role="bad" if values[k] < 0 else "good", bar=abs(values[k]) / top),
                ]
            )
            for k in shown
        ]
        return Table(Say("eigenvalues"), ["", Tex(r"\lambda")], rows, excerpt(len(rows), count))
