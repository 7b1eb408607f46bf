"""What the two hierarchical lessons share. Its words are in assets/words/common/hierarchy.toml."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix, Vector, less
from algorithms.clustering.dissimilarity import Dissimilarity, between_rows
from algorithms.clustering.hierarchy import Cut, Hierarchy, Measured
from algorithms.neighbours.distances import METRICS, undefined
from inputs import drafts, limits
from inputs.errors import InputError
from inputs.kinds.distances import Distances
from inputs.kinds.points import Points
from inputs.settings import Amount, Choice, Whole, setting
from tracers.clustering.choosing import Ring, handles, offered
from tracers.clustering.dendrogram import Dendrogram
from tracers.clustering.hulls import coloured, outlines, sampling, with_headroom
from tracers.clustering.names import braced, group
from tracers.kit.frame import Cell, Columns, Frame, Plot, Row, Table, excerpt
from tracers.kit.lesson import Replay
from tracers.kit.marks import Mark
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, dot, joined, squared_distance, total
from tracers.kit.questions import Fill, Option, Pick
from tracers.kit.recording import Trace

MOST_ROWS = 3000  # The matrix of distances grows with their square.
LARGE_MATRIX, LISTED, OFFERED_PAIRS = 4, 12, 10


@dataclass(frozen=True)
class Settings:
    metric: str = setting(Choice(*METRICS), "euclidean")
    p: Fraction = setting(Amount(1, 1000), "3")
    k: int | None = setting(Whole(1, MOST_ROWS))
    height: Fraction | None = setting(Amount(0, limits.LARGEST))


def milestones(last: int, dense: int) -> set[int]:
    """1 to `dense`, then numbers that roughly double, up to `last`."""
    return {*range(1, dense + 1), *(dense * 2**power for power in range(12) if dense * 2**power < last), last}


def thinned(steps: Iterable[Any], wanted: Iterable[bool]) -> Trace:
    kept = [(number, step) for number, (step, keep) in enumerate(zip(steps, wanted, strict=True)) if keep]
    numbers = [-1, *(number for number, _ in kept)]
    return Trace([step for _, step in kept], (np.diff(numbers) - 1).tolist())


def written_distance(a: Vector, b: Vector, settings: Settings) -> Value:
    gaps = [Tex("|@p - @q|", p=p, q=Factor(q)) for p, q in zip(a, b, strict=True)]
    match settings.metric:
        case "euclidean":
            return Tex(r"\sqrt{@terms}", terms=squared_distance(a, b))
        case "manhattan":
            return total(gaps, 8)
        case "chebyshev":
            return Tex(r"\max(@terms)", terms=joined(", ", gaps, 8))
        case "minkowski":
            powers = total((Tex("{@gap}^{@p}", gap=gap, p=settings.p) for gap in gaps), 6)
            return Tex(r"\left(@powers\right)^{@root}", powers=powers, root=1 / settings.p)
        case "mahalanobis":
            return Tex(r"\sqrt{@gap \, S^{-1} \, @gap^{\mathsf T}}", gap=a - b)
    if settings.metric == "correlation":
        a, b = a - a.mean(), b - b.mean()
    return Tex(r"1 - \left(@terms\right) \div \sqrt{@aa \times @bb}", terms=dot(a, b), aa=a @ a, bb=b @ b)


class HierarchicalReplay(Replay):
    widths = (8, 11)

    def __init__(self, data: Points | Distances, settings: Settings) -> None:
        self.data, self.settings, self.n = data, settings, len(data.table)
        if self.n < 2:
            raise InputError("nothing_to_cluster")
        if settings.height is None and (settings.k or 0) > self.n:
            raise InputError("more_than_rows", name="k", given=settings.k, rows=self.n)
        self.shown = self.n if data.hand_sized else LARGE_MATRIX
        self.plane = with_headroom(data) if isinstance(data, Points) else None
        self.backdrop = self.plane.backdrop() if self.plane else None

    def measure(self) -> tuple[Dissimilarity, Measured]:
        data, metric = self.data, self.settings.metric
        if isinstance(data, Distances):
            given = Dissimilarity(data.D)
        else:
            for row in undefined(data.X, metric):
                raise InputError(f"cannot_cluster_by_{metric}", sample=data.roles.row_names[row])
            given = between_rows(data.X, metric, self.settings.p)
        part = given.values[: self.shown, : self.shown].copy()
        self.measured = Measured(tuple(range(len(part))), given.lengths(part))
        return given, self.measured

    def grow(self, tree: Hierarchy, axis: Say) -> Cut:
        names = [*map(self.name, range(self.n))] if self.data.hand_sized else []
        height = self.settings.height
        self.tree, self.dendrogram = tree, Dendrogram(tree, names, axis, None if height is None else float(height))
        self.ground = self.plane or Ring(names, self.n)  # Where samples stand while a question is asked.
        self.cut = cut = tree.cut_into(self.settings.k or 2) if height is None else tree.cut_at(height)
        halfway = (float(cut.below) + float(1.2 * self.dendrogram.top if cut.above is None else cut.above)) / 2
        self.level = halfway if height is None else float(height)
        return cut

    def task(self) -> dict[str, Say]:
        """The slots of the problem's statement."""
        height, metric = self.settings.height, self.settings.metric
        distance = Say(f"hierarchy_{metric}", p=self.settings.p) if self.plane else Say("hierarchy_given")
        cut = Say("hierarchy_into", k=self.settings.k or 2) if height is None else Say("hierarchy_at", height=height)
        return {"distance": distance, "cut": cut}

    def name(self, sample: int) -> Value:
        if self.plane:
            return self.plane.name(sample)
        assert isinstance(self.data, Distances)
        name = self.data.names[sample]
        return Symbol("x", name) if name.isdecimal() else name

    def listing(self, samples: Vector | Sequence[int], most: int = 8) -> Value:
        """The samples by name, or how many they are."""
        if len(samples) > (most if self.data.hand_sized else 2):
            return Say("hierarchy_size", count=len(samples))
        return braced(map(self.name, samples))

    def contents(self, cluster: int, most: int = 8) -> Value:
        return self.listing(self.tree.members(cluster), most)

    def picture(
        self, clusters: Iterable[int], outlined: Iterable[Vector] = (), more: Sequence[Mark] = ()
    ) -> Plot | None:
        if self.plane is None or self.backdrop is None:
            return None
        painted = coloured(self.plane, ((self.dendrogram.tone[c], self.tree.members(c)) for c in clusters))
        return Plot(
            Say("hierarchy_plane"),
            self.backdrop,
            [*painted, outlines(self.plane, "outlined", outlined), *more],
            sampling(self.plane),
        )

    def arranged(self, picture: Plot | None, dendrogram: Plot, *tables: Table) -> Columns:
        """Beside points there is room for the last table only."""
        return [[picture], [dendrogram, tables[-1]]] if picture else [[dendrogram], tables]

    def posed(self, picture: Plot | None, clusters: Iterable[int], ringed: Sequence[int] = ()) -> Plot:
        """A question's picture. The dendrogram would give the answer away, so a matrix's samples stand in a ring."""
        if picture:
            return picture
        assert isinstance(self.ground, Ring)
        return self.ground.plot(((self.dendrogram.tone[c], self.tree.members(c)) for c in clusters), ringed)

    def segment(self, first: Vector, second: Vector) -> Matrix:
        """The line that stands for the distance between two groups of samples."""
        return np.array([self.ground.xy[samples].mean(axis=0) for samples in (first, second)])

    def matrix(
        self,
        title: Value,
        heads: Sequence[Value],
        D: Matrix,
        count: int,
        lit: Container[tuple[int, int]] = (),
        focus: Container[int] = (),
        sides: Sequence[Value] = (),
    ) -> Table:
        """Distances between `heads`, which are some of `count`. `sides` name the rows at more length."""
        rows = [
            Row(
                [
                    side,
                    *(
                        Cell(d, "good") if (i, j) in lit else Cell(d, "dim") if i == j else d
                        for j, d in enumerate(D[i])
                    ),
                ],
                "focus" if i in focus else "",
            )
            for i, side in enumerate(sides or heads)
        ]
        return Table(title, ["", *heads], rows, excerpt(len(rows), count))

    def original(self, samples: Vector | None = None, lit: Iterable[Sequence[int]] = ()) -> Table:
        """The given distances: all that were kept, or those among a hand-sized problem's `samples`."""
        rows = list(self.measured.samples) if samples is None else samples.tolist()
        cells = {(rows.index(i), rows.index(j)) for pair in lit for i, j in (pair, pair[::-1])}
        D, count = self.measured.D[np.ix_(rows, rows)], self.n if samples is None else len(rows)
        title = Say("hierarchy_distances" if len(rows) == self.n or samples is None else "hierarchy_distances_within")
        return self.matrix(title, [*map(self.name, rows)], D, count, cells)

    def measuring(self, step: Measured) -> Frame:
        asides, data = [], self.data
        if isinstance(data, Points):
            terms = written_distance(data.X[0], data.X[1], self.settings)
            pair = {"first": self.name(0), "second": self.name(1)}
            asides.append(Say("hierarchy_measured", terms=terms, value=Lit(step.D[0, 1]), **pair, **self.task()))
            if self.settings.metric in ("mahalanobis", "correlation"):
                asides.append(Say(f"hierarchy_{self.settings.metric}_note"))
        table = self.original(lit=[(0, 1)] * bool(asides))
        return Frame(
            Say("started", n=self.n),
            "start",
            self.arranged(self.picture(()), self.dendrogram.growing(()), table),
            asides,
        )

    def cutting(self, step: Cut, *more: Say) -> Frame:
        height, count = self.settings.height, len(step.clusters)
        if height is not None:
            said = Say("hierarchy_cut_at", height=height, count=count)
        elif step.above is None:
            said = Say("hierarchy_cut_whole", below=step.below)
        else:
            key = "hierarchy_cut_between" if less(float(step.below), float(step.above)) else "hierarchy_cut_no_height"
            said = Say(key, count=count, below=step.below, above=step.above)
        rows = [
            Row([Cell(group(c), role=self.dendrogram.tone[c]), Cell(self.contents(c, 30), "wrap"), self.tree.height[c]])
            for c in sorted(step.clusters, key=lambda c: -self.tree.size[c] * (count > LISTED))[:LISTED]
        ]
        header = ["", Say("hierarchy_samples"), self.dendrogram.backdrop.axes[1]]
        table = Table(Say("hierarchy_clusters"), header, rows, excerpt(len(rows), count))
        columns = self.arranged(self.picture(step.clusters), self.dendrogram.cut(step, self.level), table)
        return Frame(said, "cut", columns, more)

    def cut_question(self, step: Cut) -> Fill | None:
        height = self.settings.height
        if height is None or not self.data.hand_sized:
            return None
        slips = [(Say("hierarchy_slip_joins"), [len(step.clusters) - 1])]
        return Fill(Say("hierarchy_ask_count", height=height), [(Tex("k"), len(step.clusters))], slips)

    def pick_pair(
        self,
        ask: Say,
        rows: Sequence[tuple[Value, Vector]],
        D: Matrix,
        right: Sequence[tuple[int, int]],
        slip: Say,
        panels: tuple[Plot, Table],
    ) -> Pick | None:
        """Offers the `right` pairs of rows, those most like them, and the opposite extreme, which is the `slip`.

        Each row of D is a name and its samples.
        """
        best = float(D[right[0]])
        wrong = [pair for pair in combinations(range(len(D)), 2) if pair not in right]
        wrong.sort(key=lambda pair: abs(float(D[pair]) - best))
        if not wrong or len(right) >= OFFERED_PAIRS:
            return None
        pairs = sorted({*right, *wrong[: OFFERED_PAIRS - 1 - len(right)], wrong[-1]})
        (picture, table), places = panels, [None] * len(pairs)
        if self.data.hand_sized:  # In a crowd, the closest pairs are too close to be told apart.
            segments = [self.segment(rows[i][1], rows[j][1]) for i, j in pairs]
            places = list(spots := handles(segments, self.ground.box, self.ground.xy))
            picture = replace(picture, marks=[*picture.marks, *offered(segments, spots)])
        options = [
            Option([rows[i][0], rows[j][0]], place, slip=slip if (i, j) == wrong[-1] else None)
            for (i, j), place in zip(pairs, places, strict=True)
        ]
        return Pick(ask, options, [*map(pairs.index, right)], [[picture], [table]])

    def flat(self) -> list[Value]:
        clusters = self.cut.clusters
        return [*(self.contents(cluster, 30) for cluster in clusters[:LISTED]), *["…"] * (len(clusters) > LISTED)]

    def cut_line(self) -> Row:
        return Row([Say("hierarchy_cut_line", clusters=self.flat())], "good")

    def flat_result(self) -> dict[str, Any]:
        clusters = [self.tree.members(cluster) + 1 for cluster in self.cut.clusters]
        return {"labels": self.cut.labels + 1, "clusters": clusters}


def distance_matrix(random: Random, size: int) -> drafts.Rows:
    """Distinct whole distances, the largest at most twice the smallest, so that every triangle is possible."""
    pairs, names = list(combinations(range(size), 2)), "ABCDEFGH"[:size]
    D = np.zeros((size, size), dtype=int)
    for (i, j), distance in zip(pairs, random.sample(range(len(pairs), 2 * len(pairs) + 1), len(pairs)), strict=True):
        D[i, j] = D[j, i] = distance
    return [["", *names], *([name, *row] for name, row in zip(names, D.tolist(), strict=True))]
