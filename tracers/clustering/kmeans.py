"""The k-means lesson."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

import numpy as np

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
from tracers.clustering.kmeans_panels import Panels
from tracers.clustering.names import braced, centre, group
from tracers.kit.frame import Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, joined, squared_distance, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question
from tracers.kit.recording import record

NARRATED_POINTS = 5  # Of a large table's first pass.
WRITTEN_NUMBERS = 8  # In the sum of a cluster's points.


@dataclass(frozen=True)
class Settings:
    k: int | None = setting(Whole(1, limits.CLASSES))
    centres: tuple[tuple[Fraction, ...], ...] | None = setting(vectors)
    init: str = setting(Choice("first", "random", "k-means++"), "first")
    seed: str = setting(words, "1")


def labels_during(step: Assigned, done: int) -> tuple[Vector, Vector]:
    """The labels once the first `done` points of a pass are assigned, and before it; −1 for none."""
    before = np.full(len(step.labels), -1) if step.previous_labels is None else step.previous_labels
    return np.where(np.arange(len(before)) < done, step.labels, before), before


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
        self.panels = Panels(data, self.trace)
        self.handles, self.plane = {"centres": self.panels.start}, self.panels.plane
        self.passes = {step.round: step for step in self.trace.steps if isinstance(step, Assigned)}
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
        match step:
            case Seeded():
                return self.seeding(step)
            case Started():
                listed = joined(
                    r", \qquad ", (Tex("@m = @at", m=centre(j), at=at) for j, at in enumerate(step.centres)), 6
                )
                said = Say("started", k=self.k, start=Say(f"start_{self.init}"), centres=listed)
                return Frame(
                    said,
                    "start",
                    [[self.panels.picture(step.centres, 0, None)], [self.panels.centres(step.centres, None)]],
                )
            case PointAssigned():
                return self.assigning(step)
            case Assigned():
                own = step.squared_distances[np.arange(len(step.labels)), step.labels]
                key = "all_assigned" if step.previous_labels is None else "reassigned" if step.changed else "unchanged"
                said = Say(key, changed=step.changed, round=step.round)
                picture = self.panels.picture(step.centres, step.round - 1, step.labels, before=step.previous_labels)
                return Frame(
                    said,
                    "test",
                    [[picture], [self.panels.distances(step, None)]],
                    [Say("sse", terms=total(own), sse=Lit(step.sse))],
                )
            case Moved():
                return self.moving(step)
            case Converged():
                said = Say("converged", round=step.round, terms=total(step.cluster_sse), sse=Lit(step.sse))
                used = len(np.unique(step.labels))
                asides = [
                    *[Say("local")] * bool(step.sse and self.k > 1),
                    *[Say("fewer_clusters", count=used)] * (used < self.k),
                ]
                return Frame(said, "done", self.panels.summary(step), asides)
            case _:
                assert_never(step)

    def seeding(self, step: Seeded) -> Frame:
        i, weights = step.chosen[-1], step.weights
        slots = {"x": self.plane.name(i), "m": centre(len(step.chosen) - 1)}
        said = Say("seeded_first" if weights is None else "seeded_any", **slots)
        if weights is not None and weights.any():
            said = Say("seeded", weight=weights[i], sum=weights.sum(), chance=Lit(weights[i] / weights.sum()), **slots)
        picture = self.panels.picture(self.data.X[list(step.chosen)], 0, None, [i])
        return Frame(said, "start", [[picture], [self.panels.chances(step)]])

    def assigning(self, step: PointAssigned) -> Frame:
        X, name, i = self.data.X, self.plane.name, step.i
        winner, *others = step.nearest
        done = self.passes[step.round]
        labels, before = labels_during(done, i + 1)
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
        picture = self.panels.picture(done.centres, step.round - 1, labels, [i], before, spokes=i)
        tie = [Say("tie", centres=[*map(centre, step.nearest)])] * bool(others)
        return Frame(said, "assign", [[picture], [self.panels.distances(done, i)]], [*tie, *sums])

    def moving(self, step: Moved) -> Frame:
        X, empty = self.data.X, np.flatnonzero(step.sizes == 0).tolist()
        errors = ((X - step.centres[step.labels]) ** 2).sum(axis=1)
        asides = [
            *[Say("emptied", groups=[*map(group, empty)])] * bool(empty),
            *(self.mean(step, j) for j in np.flatnonzero(step.sizes)[:3].tolist()),
            Say("sse", terms=total(errors, 8), sse=step.sse),
        ]
        return Frame(Say("moved"), "move", self.panels.summary(step), asides)

    def mean(self, step: Moved, cluster: int) -> Say:
        """With the points' coordinates where they fit on the line, and otherwise their sum."""
        rows = np.flatnonzero(step.labels == cluster).tolist()
        names = Tex(r"\textstyle\sum_{x_i \in @G} x_i", G=group(cluster))
        if self.data.hand_sized:
            names = total(map(self.plane.name, rows), 6)
        points = self.data.X[rows]
        fits = self.data.hand_sized and len(rows) > 1 and points.size <= WRITTEN_NUMBERS
        added = (
            Tex(r"\left(@points\right)", points=total(points if points.shape[1] > 1 else map(Factor, points[:, 0])))
            if fits
            else step.sums[cluster]
        )
        return Say("mean", m=centre(cluster), size=len(rows), terms=names, sum=added, at=Lit(step.centres[cluster]))

    def clusters(self, labels: Vector) -> list[Value]:
        def written(members: Value) -> Value:
            return braced(members) if self.data.hand_sized else Say("size", members=members)

        return [written(self.panels.members(labels, j)) if j in labels else "∅" for j in range(self.k)]

    def question(self, step: Step) -> Question | None:
        X = self.data.X
        match step:
            case PointAssigned(i=i):
                done = self.passes[step.round]
                labels, _ = labels_during(done, i)
                picture = self.panels.picture(done.centres, step.round - 1, labels, [i])
                options = [Option(centre(j), xy) for j, xy in enumerate(self.plane.project(done.centres))]
                ask = Say("ask_nearest", x=self.plane.name(i), point=X[i])
                return Pick(ask, options, step.nearest, [[picture], [self.panels.centres(done.centres, None)]])
            case Assigned() if self.data.hand_sized and step.changed:
                roots = np.sqrt(step.squared_distances.min(axis=1).astype(float)).sum()
                return Fill(Say("ask_sse"), [("SSE", step.sse)], [(Say("slip_unsquared"), [roots])])
            case Moved() if self.data.hand_sized and X.shape[1] <= LONGEST_ANSWER:
                asked = np.flatnonzero(step.sizes)[:3].tolist()
                slips = [(Say("slip_sum"), list(step.sums[asked]))]
                return Fill(Say("ask_centres"), [(centre(j), step.centres[j]) for j in asked], slips)
        return None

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
