"""The PCA lesson's tables."""

from collections.abc import Sequence

from algorithms.arithmetic import Matrix, Number
from algorithms.linear_algebra.pca import Boxed, Chosen, Loaded, Stored
from algorithms.linear_algebra.spectrum import Unit
from inputs.kinds.points import Points
from tracers.kit.frame import Cell, Row, Table, excerpt, nearby
from tracers.kit.phrases import Say, Symbol, Tex, Value
from tracers.kit.plane import coordinate

MOST_ROWS, MOST_COLUMNS = 12, 3


def brief(values: Sequence[Value], most: int) -> Value:
    return values[0] if len(values) == 1 else (*values[:most], *["…"] * (len(values) > most))


def with_bar(value: Number) -> Cell:
    return Cell(value, bar=abs(float(value)))


class Tables:
    def __init__(self, data: Points) -> None:
        self.data, self.names = data, [coordinate(column.name) for column in data.roles.features]

    def samples(self, parts: Sequence[tuple[str, Matrix]], focus: int | None = None, known: int | None = None) -> Table:
        """A column for each of `parts`. The last is filled in for the first `known` samples."""
        n, most = len(self.data.X), 4 if len(parts) == 1 else MOST_COLUMNS
        rows = []
        for i in nearby(n, focus or 0, 30 if self.data.hand_sized else MOST_ROWS):
            cells = [brief(list(values[i]), most) for _, values in parts]
            cells[-1] = cells[-1] if known is None or i < known else None
            rows.append(Row([Symbol("x", self.data.roles.row_names[i]), *cells], "focus" if i == focus else ""))
        return Table(Say("samples"), ["", *(Tex(name) for name, _ in parts)], rows, excerpt(len(rows), n))

    def by_variable(self, title: str, header: Sequence[Value], rows: Sequence[Row]) -> Table:
        named = [Row([name, *row.cells], row.state) for name, row in zip(self.names[:30], rows, strict=False)]
        return Table(Say(title), [Say("variable"), *header], named, excerpt(len(named), len(self.names)))

    def weights(self, units: Sequence[Unit], i: int) -> Table:
        shown = range(max(i + 1 - MOST_COLUMNS, 0), i + 1)
        entries = zip(*(units[j].entries() for j in shown), strict=True)
        rows = [Row([*earlier, with_bar(latest)]) for *earlier, latest in entries]
        return self.by_variable("weights", [Symbol("a", j + 1) for j in shown], rows)

    def loadings(self, step: Loaded, focus: int) -> Table:
        shown = step.loadings[:, :MOST_COLUMNS]
        rows = [
            Row([*values, with_bar(held)], "focus" if j == focus else "")
            for j, (values, held) in enumerate(zip(shown, step.communalities, strict=True))
        ]
        return self.by_variable("loadings", [*(Symbol("y", j + 1) for j in range(shown.shape[1])), Tex(r"\nu")], rows)

    def shares(self, eigenvalues: Sequence[Number], step: Chosen) -> Table:
        rows = [
            Row(
                [Symbol("y", j + 1), eigenvalues[j], step.shares[j], with_bar(step.cumulative[j])],
                "focus" if j == step.k - 1 else "dim" if j >= step.k else "",
            )
            for j in nearby(len(eigenvalues), step.k - 1, MOST_ROWS)
        ]
        header = ["", Tex(r"\lambda"), Tex(r"\eta"), Say("cumulative")]
        return Table(Say("shares"), header, rows, excerpt(len(rows), len(eigenvalues)))

    def ranges(self, step: Boxed) -> Table:
        rows = [Row([Symbol("y", j + 1), *ends]) for j, ends in enumerate(zip(step.low, step.high, strict=True))]
        return Table(Say("ranges"), ["", Say("lowest"), Say("highest")], rows)


def storage(step: Stored, scores: int, scaled: bool) -> Table:
    counts = {
        "store_scores": scores,
        "store_axes": step.scores_and_axes - scores,
        "store_scales" if scaled else "store_means": step.total - step.scores_and_axes,
        "store_total": step.total,
        "store_original": step.original,
    }
    rows = [
        Row([Say(key), Cell(count, bar=count / max(counts.values()))], "focus" if key == "store_total" else "")
        for key, count in counts.items()
    ]
    return Table(Say("storage"), ["", Say("numbers")], rows)
