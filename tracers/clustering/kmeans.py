"""The k-means lesson."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Vector
from algorithms.clustering.kmeans import (
    Assigned,
    Converged,
    Moved,
    PointAssigned,
    Seeded,
    Started,
    Step,
    kmeans,
    plus_plus,
    point_by_point,
)
from inputs import drafts, limits
from inputs.errors import InputError
from inputs.kinds.points import POINTS, Points
from inputs.settings import Choice, Whole, setting, vectors, words
from tracers.clustering.dendrogram import group
from tracers.kit.frame import Backdrop, Cell, Frame, Panel, Plot, Row, Table, excerpt, nearby
from tracers.kit.geometry import NOTHING, Box, apart, nearest_region
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Symbol, Tex, Value, joined, squared_distance, total
from tracers.kit.plane import Plane
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question
from tracers.kit.recording import record

NARRATED_POINTS = 5  # Of a large table's first pass.
COLOURED_POINTS = 300


@dataclass(frozen=True)
class Settings:
    k: int | None = setting(Whole(1, limits.CLASSES))
    centres: tuple[tuple[Fraction, ...], ...] | None = setting(vectors)
    init: str = setting(Choice("first", "random", "k-means++"), "first")
    seed: str = setting(words, "1")


def centre(cluster: int) -> Symbol:
    return Symbol("m", cluster + 1)


class KmeansReplay(Replay):
    widths = (11, 9)
    header = ((Say("pass"), 0.9), (Say("step_kind"), 1.3), (Say("result"), 4.2), ("SSE", 1.6))

    def __init__(self, data: Points, settings: Settings) -> None:
        given = settings.centres
        if given and data.X.shape[1] == 1 and len(given) == 1:  # On a line, "1, 5" can only be two centres.
            given = tuple((value,) for value in given[0])
        if given and settings.k not in (None, len(given)):
            raise InputError("centres_and_k", k=settings.k, count=len(given))
        self.data, self.k = data, len(given) if given else settings.k or 2
        limits.check("centres", self.k, limits.CLASSES)
        data.check_count(self.k, "k")
        self.init = "given" if given else settings.init
        start = np.array([data.point(point, "centres") for point in given]) if given else data.X[: self.k]
        steps = self.steps(start, random.Random(settings.seed))
        self.trace = record(steps, data.hand_sized, len(data.X) // 10 + 1, Moved, Converged)
        start = self.trace.last(Started).centres
        self.handles, self.plane = {"centres": start}, Plane(data, start)
        self.backdrop = self.plane.backdrop()
        self.passes = {step.round: step for step in self.trace.steps if isinstance(step, Assigned)}
        self.moves = [step for step in self.trace.steps if isinstance(step, Moved)]
        self.descent = [
            (s.round - 0.5 * isinstance(s, Assigned), float(s.sse))
            for s in self.trace.steps
            if isinstance(s, Assigned | Moved | Converged)
        ]
        self.sse_axes = Backdrop("sse", Box.around([(0, 0), *self.descent], 0.08), (Say("pass"), "SSE"))
        self.problem = Say("problem", n=len(data.X), k=self.k, start=Say(f"start_{self.init}"))

    def steps(self, start: Matrix, generator: random.Random) -> Iterator[Step]:
        X = self.data.X
        if self.init == "k-means++":
            start = yield from plus_plus(X, self.k, generator)
        elif self.init == "random":
            start = X[generator.sample(range(len(X)), self.k)]
        for step in kmeans(X, start):
            if isinstance(step, Assigned):
                yield from point_by_point(step, len(X) if self.data.hand_sized else NARRATED_POINTS * (step.round == 1))
            yield step

    def frame(self, step: Step) -> Frame:
        X, name = self.data.X, self.plane.name
        match step:
            case Seeded(chosen=chosen, weights=weights):
                i = chosen[-1]
                said = Say("seeded_first" if weights is None else "seeded_any", x=name(i), m=centre(len(chosen) - 1))
                if weights is not None and weights.any():
                    said = Say(
                        "seeded",
                        x=name(i),
                        m=centre(len(chosen) - 1),
                        weight=weights[i],
                        sum=weights.sum(),
                        chance=Lit(weights[i] / weights.sum()),
                    )
                return Frame(said, "start", [[self.picture(X[list(chosen)], 0, None, [i])], [self.chances(step)]])
            case Started():
                listed = joined(
                    r", \qquad ", (Tex("@m = @at", m=centre(j), at=at) for j, at in enumerate(step.centres)), 6
                )
                said = Say("started", k=self.k, start=Say(f"start_{self.init}"), centres=listed)
                return Frame(said, "start", [[self.picture(step.centres, 0, None)], [self.centres(step.centres, None)]])
            case PointAssigned(i=i):
                winner, *others = step.nearest
                done = self.passes[step.round]
                labels, before = self.labels_during(done, i + 1)
                key = "joins" if before[i] < 0 else "stays" if before[i] == winner else "switches"
                said = Say(key, x=name(i), m=centre(winner), G=group(winner), old=group(int(before[i])))
                closest = sorted(np.argsort(step.squared_distances, kind="stable")[:3].tolist())
                sums = [
                    Say(
                        "distance",
                        x=name(i),
                        m=centre(j),
                        terms=squared_distance(X[i], done.centres[j]),
                        value=Lit(value) if j == winner else value,
                    )
                    for j, value in zip(closest, step.squared_distances[closest], strict=True)
                ]
                picture = self.picture(done.centres, step.round - 1, labels, [i], before, spokes=i)
                tie = [Say("tie", centres=[*map(centre, step.nearest)])] * bool(others)
                return Frame(said, "assign", [[picture], [self.distances(done, i)]], [*tie, *sums])
            case Assigned():
                own = step.squared_distances[np.arange(len(X)), step.labels]
                key = "all_assigned" if step.previous_labels is None else "reassigned" if step.changed else "unchanged"
                said = Say(key, changed=step.changed, round=step.round)
                picture = self.picture(step.centres, step.round - 1, step.labels, before=step.previous_labels)
                return Frame(
                    said,
                    "test",
                    [[picture], [self.distances(step, None)]],
                    [Say("sse", terms=total(own), sse=Lit(step.sse))],
                )
            case Moved():
                empty = np.flatnonzero(step.sizes == 0).tolist()
                means = [
                    Say(
                        "mean",
                        m=centre(j),
                        size=step.sizes[j],
                        terms=self.sum_of(step.labels, j),
                        sum=step.sums[j],
                        at=Lit(step.centres[j]),
                    )
                    for j in np.flatnonzero(step.sizes)[:3].tolist()
                ]
                asides = [*[Say("emptied", groups=[*map(group, empty)])] * bool(empty), *means]
                return Frame(Say("moved", round=step.round, sse=step.sse), "move", self.summary(step), asides)
            case Converged():
                said = Say("converged", round=step.round, terms=total(step.cluster_sse), sse=Lit(step.sse))
                unused = self.k - len(np.unique(step.labels))
                return Frame(
                    said, "done", self.summary(step), [Say("fewer_clusters", count=self.k - unused)] * bool(unused)
                )
            case _:
                assert_never(step)

    def sum_of(self, labels: Vector, cluster: int) -> Value:
        rows = np.flatnonzero(labels == cluster).tolist()
        return (
            total(map(self.plane.name, rows), 6)
            if self.data.hand_sized
            else Tex(r"\sum_{x_i \in @G} x_i", G=group(cluster))
        )

    def picture(
        self,
        centres: Matrix,
        moves: int,
        labels: Vector | None,
        focus: list[int] | None = None,
        before: Vector | None = None,
        spokes: int | None = None,
    ) -> Plot:
        plane, sites = self.plane, self.plane.project(centres)
        stops = [self.handles["centres"], *(step.centres for step in self.moves if step.round < moves), centres]
        trails = apart(plane.project([at[j] for at in stops]) for j in range(self.k)) if moves else NOTHING
        switched: ArrayLike = (
            [] if labels is None or before is None else np.flatnonzero((before >= 0) & (labels != before))
        )
        every = -(-len(plane.xy) // COLOURED_POINTS)
        marks: list[Mark] = [
            Stroke("trails", trails, "muted", 1.5, name=Say("trail")),
            Stroke(
                "spokes",
                NOTHING if spokes is None else apart([plane.xy[spokes], site] for site in sites),
                "ink",
                1.2,
                True,
            ),
        ]
        for j in range(self.k):  # Even before all centres are drawn, so that these marks lie under them.
            coloured = NOTHING if labels is None else plane.xy[::every][labels[::every] == j]
            marks.append(Dots(f"cluster-{j}", coloured, j, size=plane.dot_size + 2))
        marks += [
            Dots("centres", sites, "ink", "centre", 15, [*map(centre, range(len(sites)))], name=Say("centre")),
            plane.rings("switched", switched, "bad", Say("switched"), size=8),
            plane.rings("focus", focus or [], "focus", size=16),
        ]
        regions = range(len(sites) if plane.dimension <= 2 else 0)
        cells = [Area(f"cell-{j}", nearest_region(plane.box.grown(5), sites, j), j) for j in regions]
        return Plot(Say("plane"), self.backdrop, marks, Say("sampled", every=every) if every > 1 else None, cells)

    def distances(self, step: Assigned, focus: int | None) -> Table:
        size = len(self.data.X)
        shown = nearby(size, focus or 0, 30 if self.data.hand_sized else 12)

        def cells(i: int) -> list[Value]:
            if focus is not None and i > focus:
                return [None] * (self.k + 1)
            label = int(step.labels[i])
            switched = step.previous_labels is not None and step.previous_labels[i] != label
            values = [Cell(value, "good") if j == label else value for j, value in enumerate(step.squared_distances[i])]
            return [*values, Cell(Say("moved_to", G=group(label)) if switched else group(label), role=label)]

        rows = [Row([self.plane.name(i), *cells(i)], "focus" if i == focus else "") for i in shown]
        header = ["", *map(centre, range(self.k)), Say("cluster")]
        return Table(Say("distances", round=step.round), header, rows, excerpt(len(rows), size))

    def chances(self, step: Seeded) -> Table:
        size = len(self.data.X)
        weights = step.weights if step.weights is not None and step.weights.any() else np.full(size, Fraction(1))
        shown, whole, top = nearby(size, step.chosen[-1], 12), weights.sum(), weights.max()
        rows = [
            Row(
                [
                    self.plane.name(i),
                    None if step.weights is None else step.weights[i],
                    Cell(weights[i] / whole, bar=float(weights[i] / top)),
                ],
                "focus" if i == step.chosen[-1] else "",
            )
            for i in shown
        ]
        return Table(Say("chances"), ["", Tex("D(x)^2"), Say("chance")], rows, excerpt(len(rows), size))

    def centres(self, centres: Matrix, labels: Vector | None) -> Table:
        rows = [
            Row(
                [
                    Cell(centre(j), role=j),
                    Cell(at, "wrap"),
                    Cell(None if labels is None else self.members(labels, j), "wrap"),
                ]
            )
            for j, at in enumerate(centres)
        ]
        return Table(Say("centres"), ["", Say("centre"), Say("members")], rows)

    def members(self, labels: Vector, cluster: int) -> Value:
        rows = np.flatnonzero(labels == cluster).tolist()
        return [*map(self.plane.name, rows)] or "–" if self.data.hand_sized else len(rows)

    def clusters(self, labels: Vector) -> list[Value]:
        key = "set" if self.data.hand_sized else "size"
        return [Say(key, members=self.members(labels, j)) if j in labels else "∅" for j in range(self.k)]

    def summary(self, step: Moved | Converged) -> list[list[Panel]]:
        so_far = [point for point in self.descent if point[0] <= step.round]
        marks: list[Mark] = [Stroke("sse", so_far, "model"), Dots("now", so_far[-1:], "model", size=8)]
        picture = self.picture(step.centres, step.round, step.labels)
        return [[picture], [self.centres(step.centres, step.labels), Plot(Say("descent"), self.sse_axes, marks)]]

    def question(self, step: Step) -> Question | None:
        X = self.data.X
        match step:
            case PointAssigned(i=i):
                done = self.passes[step.round]
                labels, _ = self.labels_during(done, i)
                picture = self.picture(done.centres, step.round - 1, labels, [i])
                options = [Option(centre(j), xy) for j, xy in enumerate(self.plane.project(done.centres))]
                ask = Say("ask_nearest", x=self.plane.name(i), point=X[i])
                return Pick(ask, options, step.nearest, [[picture], [self.centres(done.centres, None)]])
            case Assigned() if self.data.hand_sized and step.changed:
                roots = np.sqrt(step.squared_distances.min(axis=1).astype(float)).sum()
                return Fill(Say("ask_sse"), [("SSE", step.sse)], [(Say("slip_unsquared"), [roots])])
            case Moved() if self.data.hand_sized and X.shape[1] <= LONGEST_ANSWER:
                asked = np.flatnonzero(step.sizes)[:3].tolist()
                slips = [(Say("slip_sum"), list(step.sums[asked]))]
                return Fill(Say("ask_centres"), [(centre(j), step.centres[j]) for j in asked], slips)
        return None

    def labels_during(self, step: Assigned, done: int) -> tuple[Vector, Vector]:
        """The labels once the first `done` points of a pass are assigned, and before it; −1 for none."""
        before = np.full(len(step.labels), -1) if step.previous_labels is None else step.previous_labels
        return np.where(np.arange(len(before)) < done, step.labels, before), before

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        match step:
            case Started():
                return Say("phase_start"), self.listed(step.centres)
            case Assigned():
                return Say("pass_clusters", round=step.round), self.clusters(step.labels)
            case Moved():
                return Say("pass_centres", round=step.round), self.listed(step.centres)
            case Converged():
                return "SSE", step.sse
        return None

    def listed(self, centres: Matrix) -> list[Value]:
        return [*centres[:4], *["…"] * (self.k > 4)]

    def line(self, step: Step) -> Row | None:
        match step:
            case Started():
                return Row([0, Say("phase_start"), self.listed(step.centres), None])
            case Assigned():
                return Row([step.round, Say("assign"), self.clusters(step.labels), step.sse])
            case Moved():
                return Row([step.round, Say("move"), self.listed(step.centres), step.sse])
        return None

    def phase(self, step: Step) -> Say:
        return Say("phase_start") if isinstance(step, Seeded | Started) else Say("phase_pass", round=step.round)

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        clusters = [np.flatnonzero(end.labels == j) + 1 for j in range(self.k)]
        result = {
            "labels": end.labels + 1,
            "clusters": clusters,
            "centres": end.centres,
            "sse": end.sse,
            "passes": end.round,
        }
        return Outcome(
            "done", result, {"clusters": self.clusters(end.labels), "centres": list(end.centres), "sse": end.sse}
        )


def worthwhile(replay: KmeansReplay) -> bool:
    """A point changes cluster in the second pass, and no distance ties."""
    return len(replay.passes) == 3 and all(len(step.nearest) == 1 for step in replay.trace.all(PointAssigned))


LESSON = Lesson(
    POINTS, Settings, KmeansReplay, Fresh(lambda random: (drafts.points(random, 5, 0, 8), {"k": "2"}), worthwhile, 22)
)
