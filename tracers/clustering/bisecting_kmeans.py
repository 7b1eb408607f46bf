"""The bisecting k-means lesson."""

from collections import deque
from collections.abc import Iterator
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
from tracers.clustering.bisecting_panels import Panels, run_table
from tracers.clustering.names import braced, centre, group
from tracers.kit.frame import Columns, Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Value, joined, squared_distance, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import in_time, record

WRITTEN_TERMS = 6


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
        self.kept: list[Kept] = []
        self.trace = record(self.steps(), data.hand_sized, len(data.X) // 10 + 1, Kept, Finished | Compared)
        self.end, self.root = self.trace.last(Finished), self.trace.steps[0].clusters[0]
        self.panels = Panels(data, self.k, self.root, self.kept)
        self.plane = self.panels.plane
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

    def frame(self, step: Step) -> Frame:
        match step:
            case Started():
                X, terms = self.data.X, self.errors(self.root)
                said = Say("started", n=len(X), sum=X.sum(axis=0), centre=step.centre, terms=terms, sse=Lit(step.sse))
                return Frame(said, "start", self.panels.overview(step.clusters))
            case Opened():
                return self.opening(step)
            case Passed():
                return self.passing(step)
            case Tried():
                return self.scoring(step)
            case Kept():
                return self.keeping(step)
            case Finished():
                count = len(step.clusters)
                terms = total(cluster.sse for cluster in step.clusters)
                said = Say("finished" if count == self.k else "exhausted", count=count, terms=terms, sse=Lit(step.sse))
                return Frame(said, "done", self.panels.overview(step.clusters))
            case Compared():
                return self.comparison(step)
            case _:
                assert_never(step)

    def opening(self, step: Opened) -> Frame:
        X = self.data.X
        (i, j), *rivals = step.pairs
        slots = {"G": group(step.cluster), "a": self.plane.name(i), "b": self.plane.name(j)}
        said = Say("opened", terms=squared_distance(X[i], X[j]), square=Lit(step.squared_distance), **slots)
        pairs = [braced(map(self.plane.name, pair)) for pair in rivals[:3]]
        tie = [Say("tied_pairs", pairs=pairs)] * bool(rivals)
        whole = step.clusters[step.cluster]
        picture = self.panels.picture(step.clusters, [whole.members], X[[i, j]])
        return Frame(
            said,
            "try",
            [[picture], [self.panels.table(step.clusters, step.cluster), self.panels.tree(step.clusters, whole)]],
            tie,
        )

    def scoring(self, step: Tried) -> Frame:
        a, b = step.halves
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
        picture = self.panels.picture(step.clusters, [a.members, b.members], np.array([a.centre, b.centre]))
        trials = self.panels.trials(step.round, step.cluster, step.cluster)
        return Frame(said, "score", [[picture], [trials, self.panels.tree(step.clusters, whole)]])

    def keeping(self, step: Kept) -> Frame:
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
        panels = self.panels.trials(step.round, len(before), place), self.panels.tree(step.clusters, before[place])
        return Frame(said, "keep", [[self.panels.picture(step.clusters)], panels], asides)

    def worst(self, clusters: Partition) -> tuple[int, ...]:
        return largest(np.array([cluster.sse for cluster in clusters]))

    def errors(self, cluster: Cluster) -> Value:
        """Its points' squared distances to its centre, as a sum."""
        ends = np.delete(cluster.members, slice(WRITTEN_TERMS, -1))  # The rest would be an ellipsis.
        return total(((self.data.X[ends] - cluster.centre) ** 2).sum(axis=1), WRITTEN_TERMS)

    def passing(self, step: Passed) -> Frame:
        done, members = step.two_means, step.clusters[step.cluster].members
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
        return Frame(
            said,
            "try",
            [[self.panels.picture(step.clusters, halves, done.centres)], [self.panels.distances(done, members)]],
            sums,
        )

    def comparison(self, step: Compared) -> Frame:
        ours = self.end.sse
        worse = step.start == "first" and less(ours, step.sse)  # From the bisected centres, only rounding can be.
        verdict = "better" if less(step.sse, ours) else "worse" if worse else "same"
        groups = [np.flatnonzero(step.labels == j) for j in range(len(step.centres))]
        clusters = [*map(Cluster, groups, step.centres, step.cluster_sse)]
        runs = [("bisecting", ours), *((other.start, other.sse) for other in self.trace.all(Compared))]
        tables = self.panels.table(clusters), run_table(runs[: 2 + (step.start == "bisected")], runs)
        said = Say(f"{step.start}_{verdict}", k=len(groups))
        sums = Say("plain_sse", terms=total(step.cluster_sse), sse=Lit(step.sse), ours=ours)
        return Frame(said, "compare", [[self.panels.picture(clusters)], tables], [sums])

    def question(self, step: Step) -> Question | None:
        match step:
            case Opened() if self.data.hand_sized and len(members := step.clusters[step.cluster].members) > 2:
                ends = list(dict.fromkeys(row for pair in step.pairs for row in pair))
                options = [Option(self.plane.name(row), self.plane.xy[row]) for row in members]
                columns: Columns = [[self.panels.picture(step.clusters, [members])], [self.panels.coordinates(members)]]
                right = [members.tolist().index(row) for row in ends]
                return (
                    Pick(Say("ask_start", G=group(step.cluster)), options, right, columns)
                    if len(right) < len(members)
                    else None
                )
            case Tried(halves=(a, b), remembered=False):
                picture = self.panels.picture(step.clusters, [a.members, b.members], np.array([a.centre, b.centre]))
                ask = Say(
                    "ask_total",
                    G=group(step.cluster),
                    a=self.panels.listing(a.members),
                    b=self.panels.listing(b.members),
                )
                whole = step.clusters[step.cluster]
                slips = [
                    (Say("slip_halves_only"), [a.sse + b.sse]),
                    (Say("slip_counted_twice"), [step.total + whole.sse]),
                ]
                if self.data.hand_sized:
                    panels = self.panels.coordinates(whole.members), self.panels.table(step.clusters, step.cluster)
                    return Fill(ask, [(Say("total"), step.total)], slips, columns=[[picture], panels])
            case Kept() if len(step.trials) > 1:
                before = step.trials[0].clusters
                places, worst = [trial.cluster for trial in step.trials], self.worst(before)
                sites = self.plane.project([cluster.centre for cluster in before])
                options = [Option(group(j), sites[j], slip=Say("slip_worst") if j in worst else None) for j in places]
                columns = [
                    [self.panels.picture(before)],
                    [self.panels.trials(step.round, len(before), None, totals=False)],
                ]
                return Pick(Say("ask_keep"), options, [*map(places.index, step.best)], columns)
        return None

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        if not isinstance(step, Kept):
            return None
        halves = step.clusters[step.best[0]], step.clusters[-1]
        return Say("phase_round", round=step.round), [self.panels.listing(half.members) for half in halves]

    def line(self, step: Step) -> Row | None:
        match step:
            case Started():
                return Row([0, None, self.panels.listing(self.root.members), step.sse])
            case Tried():
                return Row(
                    [
                        step.round,
                        group(step.cluster),
                        [self.panels.listing(half.members) for half in step.halves],
                        step.total,
                    ]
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
        clusters = [self.panels.listing(cluster.members, 30) for cluster in end.clusters]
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
