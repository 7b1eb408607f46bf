"""The bisecting k-means lesson."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from algorithms.arithmetic import IndexArray, Matrix, Number, Vector, largest, less
from algorithms.clustering import bisecting
from algorithms.clustering.bisecting import Cluster, Finished, Kept, Opened, Partition, Passed, Started, Tried, bisect
from algorithms.clustering.kmeans import Converged, kmeans
from inputs import drafts, limits
from inputs.kinds.points import POINTS, Points
from inputs.settings import Whole, setting
from tracers.clustering.dendrogram import group
from tracers.clustering.hulls import coloured, outlines, sampling, with_headroom
from tracers.clustering.kmeans import centre
from tracers.kit.folding import unfolded
from tracers.kit.frame import Cell, Columns, Edge, Frame, Graph, Plot, Row, Table, Vertex, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Dots
from tracers.kit.phrases import Lit, Say, Value, joined, squared_distance, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import in_time, record


@dataclass(frozen=True)
class Settings:
    k: int | None = setting(Whole(1, limits.CLASSES))


@dataclass(frozen=True)
class Compared:
    """Plain k-means from the first k points, or from the centres that bisecting found."""

    start: str
    labels: IndexArray
    centres: Matrix
    cluster_sse: Vector
    sse: Number


Step = bisecting.Step | Compared


class BisectingReplay(Replay):
    widths = (9, 10)
    header = ((Say("round"), 1), (Say("trial"), 1.2), (Say("halves"), 4.2), (Say("total"), 1.8))

    def __init__(self, data: Points, settings: Settings) -> None:
        self.data, self.k = data, settings.k or min(3, len(data.X))
        data.check_count(self.k, "k")
        self.plane = with_headroom(data)
        self.backdrop = self.plane.backdrop()
        self.kept: list[Kept] = []
        self.trace = record(self.steps(), data.hand_sized, len(data.X) // 10 + 1, Kept, Finished | Compared)
        self.end, self.root = self.trace.last(Finished), self.trace.steps[0].clusters[0]
        splits = [(step.trials[0].clusters[step.best[0]], step) for step in self.kept]
        self.children = {whole: (step.clusters[step.best[0]], step.clusters[-1]) for whole, step in splits}
        self.parent = {half: whole for whole, halves in self.children.items() for half in halves}
        self.ids = {cluster: number for number, cluster in enumerate([self.root, *self.parent])}
        self.problem = Say("problem", n=len(data.X), k=self.k)

    def steps(self) -> Iterator[Step]:
        X = self.data.X
        for step in bisect(X, self.k):
            if isinstance(step, Kept):
                self.kept.append(step)
            # A long 2-means is told by its first pass and its last.
            if (
                self.data.hand_sized
                or not isinstance(step, Passed)
                or step.two_means.previous_labels is None
                or not step.two_means.changed
            ):
                yield step
        assert isinstance(step, Finished)
        for name, start in (("first", X[: len(step.centres)]), ("bisected", step.centres)):
            (end,) = deque(in_time(kmeans(X, start)), maxlen=1)
            assert isinstance(end, Converged)
            yield Compared(name, end.labels, end.centres, end.cluster_sse, end.sse)

    def listing(self, members: Vector, most: int = 8) -> Say:
        if len(members) > most or not self.data.hand_sized:
            return Say("size", count=len(members))
        return Say("set", members=[*map(self.plane.name, members)])

    def frame(self, step: Step) -> Frame:
        X = self.data.X
        match step:
            case Started():
                said = Say("started", n=len(X), centre=step.centre, terms=self.errors(self.root), sse=Lit(step.sse))
                return Frame(said, "start", self.overview(step.clusters))
            case Opened():
                (i, j), *rivals = step.pairs
                slots = {"G": group(step.cluster), "a": self.plane.name(i), "b": self.plane.name(j)}
                said = Say("opened", terms=squared_distance(X[i], X[j]), square=Lit(step.squared_distance), **slots)
                pairs = [[*map(self.plane.name, pair)] for pair in rivals[:3]]
                tie = [Say("tied_pairs", pairs=[Say("set", members=pair) for pair in pairs])] * bool(rivals)
                whole = step.clusters[step.cluster]
                picture = self.picture(step.clusters, [whole.members], X[[i, j]])
                return Frame(
                    said,
                    "try",
                    [[picture], [self.table(step.clusters, step.cluster), self.tree(step.clusters, whole)]],
                    tie,
                )
            case Passed():
                return self.passing(step)
            case Tried(halves=(a, b)):
                whole = step.clusters[step.cluster]
                others = [cluster.sse for cluster in step.clusters if cluster is not whole]
                said = Say(
                    "remembered" if step.remembered else "tried",
                    G=group(step.cluster),
                    before=whole.sse,
                    a=a.sse,
                    b=b.sse,
                    first=self.errors(a),
                    second=self.errors(b),
                    terms=total([*others, a.sse, b.sse], 8),
                    total=Lit(step.total),
                )
                picture = self.picture(step.clusters, [a.members, b.members], np.array([a.centre, b.centre]))
                trials = self.trials(step.round, step.cluster, step.cluster)
                return Frame(said, "score", [[picture], [trials, self.tree(step.clusters, whole)]])
            case Kept():
                place, *tied = step.best
                before = step.trials[0].clusters
                said = Say(
                    "kept" if len(step.trials) > 1 else "kept_only",
                    G=group(place),
                    new=group(len(before)),
                    totals=joined(", ", (trial.total for trial in step.trials), 8),
                    sse=Lit(step.sse),
                )
                worst = self.worst(before)
                asides = [
                    *[Say("tied_trials", clusters=[*map(group, step.best)])] * bool(tied),
                    *[Say("not_the_worst", G=group(worst[0]))] * (not set(worst) & set(step.best)),
                ]
                panels = self.trials(step.round, len(before), place), self.tree(step.clusters, before[place])
                return Frame(said, "keep", [[self.picture(step.clusters)], panels], asides)
            case Finished():
                count = len(step.clusters)
                terms = total(cluster.sse for cluster in step.clusters)
                said = Say("finished" if count == self.k else "exhausted", count=count, terms=terms, sse=Lit(step.sse))
                return Frame(said, "done", self.overview(step.clusters))
            case Compared():
                return self.comparison(step)
            case _:
                assert_never(step)

    def worst(self, clusters: Partition) -> tuple[int, ...]:
        return largest(np.array([cluster.sse for cluster in clusters]))

    def errors(self, cluster: Cluster) -> Value:
        """Its points' squared distances to its centre, as a sum."""
        return (
            total(((self.data.X[cluster.members[:40]] - cluster.centre) ** 2).sum(axis=1), 6)
            if self.data.hand_sized
            else Say("over", count=len(cluster.members))
        )

    def picture(self, clusters: Sequence[Cluster], halves: Iterable[Vector] = (), trial: Matrix | None = None) -> Plot:
        plane = self.plane
        sites = plane.project([cluster.centre for cluster in clusters] if trial is None else trial)
        labels = [*map(group if trial is None else centre, range(len(sites)))]
        marks = [
            *coloured(plane, enumerate(cluster.members for cluster in clusters), self.k),
            outlines(plane, "halves", halves),
            Dots("centres", sites, "ink", "centre", 13, labels, name=Say("centre")),
        ]
        return Plot(Say("plane"), self.backdrop, marks, sampling(plane))

    def overview(self, clusters: Partition) -> Columns:
        return [[self.picture(clusters)], [self.table(clusters), self.tree(clusters, None)]]

    def table(self, clusters: Sequence[Cluster], focus: int | None = None) -> Table:
        rows = [
            Row(
                [Cell(group(j), role=j), Cell(self.listing(c.members), "wrap"), Cell(c.centre, "wrap"), c.sse],
                "focus" if j == focus else "",
            )
            for j, c in enumerate(clusters)
        ]
        return Table(Say("clusters"), ["", Say("points"), Say("centre"), "SSE"], rows)

    def trials(self, round: int, last: int, focus: int | None, totals: bool = True) -> Table:
        """This round's trials, up to that of cluster `last`."""
        trials = self.kept[round - 1].trials if round <= len(self.kept) else ()
        rows = [
            Row(
                [
                    Cell(group(trial.cluster), role=trial.cluster),
                    trial.clusters[trial.cluster].sse,
                    total(half.sse for half in trial.halves),
                    trial.total if totals else "?",
                ],
                "focus" if trial.cluster == focus else "",
            )
            for trial in trials
            if trial.cluster <= last
        ]
        return Table(Say("trials", round=round), ["", Say("as_it_is"), Say("as_halves"), Say("total")], rows)

    def tree(self, clusters: Partition, focus: Cluster | None) -> Graph:
        def lineage(cluster: Cluster) -> list[Cluster]:
            return [*lineage(self.parent[cluster]), cluster] if cluster in self.parent else [cluster]

        born = {ancestor for cluster in clusters for ancestor in lineage(cluster)}
        shown = unfolded(lineage(focus or self.root), lambda cluster: self.children.get(cluster, ()))
        vertices = [
            Vertex(
                self.ids[c],
                [self.listing(c.members, 3), Say("sse", sse=c.sse)],
                "hidden" if c not in born else "focus" if c is focus else "",
                clusters.index(c) if c in clusters else None,
            )
            for c in shown
        ]
        edges = [
            Edge(self.ids[whole], self.ids[half], None, "" if half in born else "hidden")
            for whole, halves in shown.items()
            for half in halves
        ]
        return Graph(Say("tree"), vertices, edges, note=excerpt(len(born & set(shown)), len(born)))

    def passing(self, step: Passed) -> Frame:
        done, members = step.two_means, step.clusters[step.cluster].members
        rows = [
            Row(
                [
                    self.plane.name(row),
                    *(Cell(d, "good") if j == done.labels[i] else d for j, d in enumerate(done.squared_distances[i])),
                ]
            )
            for i, row in enumerate(members[: 30 if self.data.hand_sized else 12])
        ]
        table = Table(
            Say("distances", number=done.round), ["", centre(0), centre(1)], rows, excerpt(len(rows), len(members))
        )
        key = "first_pass" if done.previous_labels is None else "next_pass" if done.changed else "last_pass"
        said = Say(
            key, G=group(step.cluster), number=done.round, changed=done.changed, a=done.centres[0], b=done.centres[1]
        )
        i = int(done.squared_distances.min(axis=1).argmax())
        sums = [
            Say(
                "distance",
                x=self.plane.name(members[i]),
                m=centre(j),
                terms=squared_distance(self.data.X[members[i]], done.centres[j]),
                value=Lit(value) if j == done.labels[i] else value,
            )
            for j, value in enumerate(done.squared_distances[i])
        ]
        halves = [members[done.labels == j] for j in range(2)]
        return Frame(said, "try", [[self.picture(step.clusters, halves, done.centres)], [table]], sums)

    def comparison(self, step: Compared) -> Frame:
        ours = self.end.sse
        worse = step.start == "first" and less(ours, step.sse)  # From the bisected centres, only rounding can be.
        verdict = "better" if less(step.sse, ours) else "worse" if worse else "same"
        groups = [np.flatnonzero(step.labels == j) for j in range(len(step.centres))]
        clusters = [*map(Cluster, groups, step.centres, step.cluster_sse)]
        runs = [("bisecting", ours), *((other.start, other.sse) for other in self.trace.all(Compared))]
        top = max(sse for _, sse in runs) or 1
        rows = [
            Row([Say(f"run_{name}"), Cell(sse, bar=float(sse / top))], "focus" if name == step.start else "")
            for name, sse in runs[: 2 + (step.start == "bisected")]
        ]
        said = Say(f"{step.start}_{verdict}", k=len(groups))
        sums = Say("plain_sse", terms=total(step.cluster_sse), sse=Lit(step.sse), ours=ours)
        return Frame(
            said, "compare", [[self.picture(clusters)], [self.table(clusters), Table(Say("runs"), [], rows)]], [sums]
        )

    def question(self, step: Step) -> Question | None:
        match step:
            case Opened() if self.data.hand_sized and len(members := step.clusters[step.cluster].members) > 2:
                ends = list(dict.fromkeys(row for pair in step.pairs for row in pair))
                options = [Option(self.plane.name(row), self.plane.xy[row]) for row in members]
                columns: Columns = [[self.picture(step.clusters, [members])], [self.coordinates(members)]]
                right = [members.tolist().index(row) for row in ends]
                return (
                    Pick(Say("ask_start", G=group(step.cluster)), options, right, columns)
                    if len(right) < len(members)
                    else None
                )
            case Tried(halves=(a, b), remembered=False):
                picture = self.picture(step.clusters, [a.members, b.members], np.array([a.centre, b.centre]))
                ask = Say("ask_total", G=group(step.cluster), a=self.listing(a.members), b=self.listing(b.members))
                whole = step.clusters[step.cluster]
                slips = [
                    (Say("slip_halves_only"), [a.sse + b.sse]),
                    (Say("slip_counted_twice"), [step.total + whole.sse]),
                ]
                if self.data.hand_sized:
                    panels = self.coordinates(whole.members), self.table(step.clusters, step.cluster)
                    return Fill(ask, [(Say("total"), step.total)], slips, columns=[[picture], panels])
            case Kept() if len(step.trials) > 1:
                before = step.trials[0].clusters
                places, worst = [trial.cluster for trial in step.trials], self.worst(before)
                sites = self.plane.project([cluster.centre for cluster in before])
                options = [Option(group(j), sites[j], slip=Say("slip_worst") if j in worst else None) for j in places]
                columns = [[self.picture(before)], [self.trials(step.round, len(before), None, totals=False)]]
                return Pick(Say("ask_keep"), options, [*map(places.index, step.best)], columns)
        return None

    def coordinates(self, members: Vector) -> Table:
        return Table(Say("coordinates"), [], [Row([self.plane.name(row), self.data.X[row]]) for row in members])

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        if not isinstance(step, Kept):
            return None
        halves = step.clusters[step.best[0]], step.clusters[-1]
        return Say("phase_round", round=step.round), [self.listing(half.members) for half in halves]

    def line(self, step: Step) -> Row | None:
        match step:
            case Started():
                return Row([0, None, self.listing(self.root.members), step.sse])
            case Tried():
                return Row(
                    [step.round, group(step.cluster), [self.listing(half.members) for half in step.halves], step.total]
                )
            case Kept():
                return Row([Say("line_kept", G=group(step.best[0]), sse=step.sse)], "good")
            case Compared():
                return Row([Say("line_compared", run=Say(f"run_{step.start}"), sse=step.sse)])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Finished | Compared):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("phase_round", round=step.round)

    def finish(self) -> Outcome:
        end, (plain, polished) = self.end, self.trace.all(Compared)
        result = {
            "labels": end.labels + 1,
            "clusters": [cluster.members + 1 for cluster in end.clusters],
            "centres": end.centres,
            "sse": end.sse,
            "kmeans_sse": plain.sse,
            "polished_sse": polished.sse,
        }
        clusters = [self.listing(cluster.members, 30) for cluster in end.clusters]
        return Outcome("done", result, {"clusters": clusters, "centres": list(end.centres), "sse": end.sse})


def worthwhile(replay: BisectingReplay) -> bool:
    """The second round has a real choice, and nothing ties."""
    passes = [step.two_means.squared_distances for step in replay.trace.all(Passed)]
    tied = any(len(step.pairs) > 1 for step in replay.trace.all(Opened)) or any(
        (D[:, 0] == D[:, 1]).any() for D in passes
    )
    return not tied and len(replay.kept[1].trials) == 2 and len(replay.kept[1].best) == 1


FRESH = Fresh(lambda random: (drafts.points(random, 6), {"k": "3"}), worthwhile, 18)
LESSON = Lesson(POINTS, Settings, BisectingReplay, FRESH)
