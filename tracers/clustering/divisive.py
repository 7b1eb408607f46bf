"""The divisive clustering lesson."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Vector
from algorithms.clustering import divisive
from algorithms.clustering.divisive import Chosen, Crossed, Poles, Seceded, Sided, Split, Weighed, divide
from algorithms.clustering.hierarchy import Cut, Hierarchy, Join, Measured
from inputs import drafts
from inputs.kinds.distances import POINTS_OR_DISTANCES, Distances
from inputs.kinds.points import Points
from inputs.settings import Choice, setting
from tracers.clustering import hierarchical
from tracers.clustering.hierarchical import (
    LARGE_MATRIX,
    LISTED,
    MOST_ROWS,
    HierarchicalReplay,
    distance_matrix,
    milestones,
    thinned,
)
from tracers.clustering.names import group, in_formula
from tracers.kit.frame import Cell, Columns, Frame, Plot, Row, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value, joined, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import in_time

NARRATED_MOVES = 2  # Into a large cluster's splinter group.
Step = Measured | divisive.Step | Cut


@dataclass(frozen=True)
class Method:
    method: str = setting(Choice("farthest-pair", "diana"), "farthest-pair")


@dataclass(frozen=True)
class Settings(hierarchical.Settings, Method):
    pass


class DivisiveReplay(HierarchicalReplay):
    header = ((Say("cluster"), 1.2), (Say("diameter"), 1.8), (Say("into"), 5))

    def __init__(self, data: Points | Distances, settings: Settings) -> None:
        super().__init__(data, settings)
        watched = range(self.n) if data.hand_sized else milestones(self.n - 1, 4)
        given, measured = self.measure()
        moves = self.n if data.hand_sized else NARRATED_MOVES
        run = list(in_time(divide(given, settings.method == "diana", watched, self.shown, moves)))
        self.splits = [step for step in run if isinstance(step, Split)]
        joins = [Join(step.cluster, (step.parts[0], step.parts[1]), step.diameter) for step in reversed(self.splits)]
        alone = {
            part: int(half[0])
            for step in self.splits
            for part, half in zip(step.parts, step.halves, strict=True)
            if len(half) == 1
        }
        cut = self.grow(Hierarchy(joins, alone), Say("diameter"))
        wanted = (step.round in watched and not isinstance(step, Crossed) for step in run)
        self.trace = thinned([measured, *run, cut], [True, *wanted, True])
        self.problem = Say("problem", n=self.n, method=Say(settings.method), **self.task())

    def frame(self, step: Step) -> Frame:
        match step:
            case Measured():
                return self.measuring(step)
            case Chosen():
                cluster, *tied = step.widest
                key = "chosen" if len(step.clusters) > 1 else "chosen_only"
                diameter = Lit(self.tree.height[cluster])
                said = Say(key, G=group(cluster), diameters=joined(", ", step.diameters, 8), diameter=diameter)
                asides = [Say("tied_clusters", clusters=[*map(group, step.widest[:6])])] * bool(tied)
                return Frame(said, "choose", self.during(step.round, self.diameters(step)), asides)
            case Poles():
                (a, b), *rivals = step.pairs
                said = Say("poles", G=group(step.cluster), a=self.name(a), b=self.name(b), d=Lit(step.diameter))
                if self.tree.size[step.cluster] == 2:
                    said = Say("poles_alone", **said.slots)
                pairs = [self.listing(pair) for pair in rivals[:3]] + ["…"] * (len(rivals) > 3)
                asides = [Say("tied_pairs", pairs=pairs)] * bool(rivals) + [Say("coincide")] * (not step.diameter)
                return Frame(said, "seed", self.during(step.round, self.pole_table(step), (a, b)), asides)
            case Sided():
                return self.siding(step)
            case Seceded():
                sample, *tied = step.leaving
                at = step.members.tolist().index(sample)
                others = step.members[step.members != sample]
                said = Say(
                    "seceded", x=self.name(sample), mean=self.mean(sample, others, "G"), value=Lit(step.means[at])
                )
                table = self.scores(Say("means"), step.members, {"to_others": step.means}, sample)
                asides = [Say("tied_samples", samples=[*map(self.name, step.leaving[:6])])] * bool(tied)
                return Frame(said, "seed", self.during(step.round, table, [sample]), asides)
            case Weighed():
                return self.weighing(step)
            case Split():
                (first, second), (A, B) = map(group, step.parts), map(self.listing, step.halves)
                slots = {
                    "G": group(step.cluster),
                    "first": first,
                    "second": second,
                    "a": in_formula(A),
                    "b": in_formula(B),
                }
                said = Say("split", diameter=Lit(step.diameter), **slots)
                made = {split.cluster for split in self.splits[: step.round]}
                dendrogram = self.dendrogram.growing(made, self.tree.joins[-step.round])
                rows = [
                    Row([Cell(group(part), role=self.dendrogram.tone[part]), Cell(self.contents(part, 30), "wrap")])
                    for part in step.parts
                ]
                tables = self.original(), Table(Say("parts"), [], rows)
                columns = self.arranged(self.picture(self.tree.top(step.round + 1), step.halves), dendrogram, *tables)
                return Frame(said, "split", columns, [Say("all_alone")] * (step.round == self.n - 1))
            case Cut():
                return self.cutting(step)
            case _:
                assert_never(step)

    def scene(self, round: int, ringed: Sequence[int] = (), outlined: Iterable[Vector] | None = None) -> Plot | None:
        """The plane before this round's split. Two ringed samples are the poles."""
        if self.plane is None:
            return None
        more: list[Mark] = [
            Stroke("poles", self.plane.xy[list(ringed)], "focus", 2.5),
            self.plane.rings("ringed", ringed, "focus"),
        ]
        whole = [self.tree.members(self.splits[round - 1].cluster)]
        return self.picture(self.tree.top(round), whole if outlined is None else outlined, more)

    def during(
        self, round: int, table: Table, ringed: Sequence[int] = (), outlined: Iterable[Vector] | None = None
    ) -> Columns:
        made = {split.cluster for split in self.splits[: round - 1]}
        dendrogram = self.dendrogram.growing(made, ringed=[self.splits[round - 1].cluster])
        return self.arranged(self.scene(round, ringed, outlined), dendrogram, self.original(), table)

    def asking(self, round: int, ringed: Sequence[int] = (), outlined: Iterable[Vector] | None = None) -> Columns:
        picture, table = self.question_panels(round, ringed, outlined)
        return [[picture], [table]]

    def question_panels(
        self, round: int, ringed: Sequence[int] = (), outlined: Iterable[Vector] | None = None
    ) -> tuple[Plot, Table]:
        picture = self.posed(self.scene(round, ringed, outlined), self.tree.top(round), ringed)
        return picture, self.original(self.tree.members(self.splits[round - 1].cluster))

    def diameters(self, step: Chosen, asking: bool = False) -> Table:
        rows = [
            Row(
                [
                    Cell(group(c), role=self.dendrogram.tone[c]),
                    Cell(self.contents(c), "wrap"),
                    "?" if asking and self.data.hand_sized else diameter,
                ],
                "focus" if c == step.widest[0] and not asking else "",
            )
            for c, diameter in zip(step.clusters, step.diameters, strict=True)
        ]
        return Table(Say("diameters"), ["", Say("hierarchy_samples"), Say("diameter")], rows)

    def pole_table(self, step: Poles) -> Table:
        if self.data.hand_sized:
            return self.original(self.tree.members(step.cluster), step.pairs[:1])
        rows = [Row([self.listing(pair), step.diameter]) for pair in step.pairs[:LISTED]]
        return Table(Say("farthest_pairs"), [], rows)

    def siding(self, step: Sided) -> Frame:
        a, b = map(self.name, step.poles)
        rows = [
            Row(
                [
                    self.name(sample),
                    *(Cell(d, "good") if side == step.sides[i] else d for side, d in enumerate(step.to_poles[i])),
                ]
            )
            for i, sample in enumerate(step.members[: 30 if self.data.hand_sized else LISTED])
        ]
        table = Table(Say("to_poles"), ["", a, b], rows, excerpt(len(rows), len(step.members)))
        others = [i for i, sample in enumerate(step.members[:5]) if sample not in step.poles][:3]
        sums = [
            Say(
                "nearer",
                x=self.name(step.members[i]),
                a=a,
                b=b,
                da=step.to_poles[i, 0],
                db=step.to_poles[i, 1],
                sign=Tex("=" if step.members[i] in step.tied else ">" if step.sides[i] else "<"),
                pole=Lit(b if step.sides[i] else a),
            )
            for i in others
        ]
        tie = [Say("tied_sides", samples=[*map(self.name, step.tied[:6])], a=a)] * bool(len(step.tied))
        columns = self.during(step.round, table, step.poles, self.splits[step.round - 1].halves)
        return Frame(Say("sided", a=a, b=b), "side", columns, [*tie, *sums])

    def mean(self, sample: int, others: Vector, name: str) -> Tex:
        """A sample's mean distance to others, written out where they are few."""
        if not self.data.hand_sized:
            return Tex(r"\frac{1}{@n} \sum_{y \in @set} d(@x, y)", n=len(others), set=Tex(name), x=self.name(sample))
        return Tex(r"(@terms) \div @count", terms=total(self.measured.D[sample, others], 6), count=len(others))

    def scores(self, title: Say, samples: Vector, columns: dict[str, Vector], focus: int) -> Table:
        """A large cluster shows those that lead in the last column."""
        *_, last = columns.values()
        shown = (
            range(len(samples))
            if self.data.hand_sized
            else sorted(np.argsort(-last, kind="stable")[:LARGE_MATRIX].tolist())
        )
        rows = [
            Row(
                [self.name(samples[i]), *(values[i] for values in columns.values())],
                "focus" if samples[i] == focus else "",
            )
            for i in shown
        ]
        return Table(title, ["", *map(Say, columns)], rows, excerpt(len(rows), len(samples)))

    def weighing(self, step: Weighed) -> Frame:
        sample = step.best[0]
        at = step.rest.tolist().index(sample)
        rest, splinter = self.mean(sample, step.rest[step.rest != sample], "R"), self.mean(sample, step.splinter, "S")
        said = Say(
            "moves" if step.moves else "stays",
            x=self.name(sample),
            group=self.listing(step.splinter),
            rest=rest,
            splinter=splinter,
            a=step.to_rest[at],
            b=step.to_splinter[at],
            gain=Lit(step.gains[at]),
        )
        columns = {"to_rest": step.to_rest, "to_splinter": step.to_splinter, "gain": step.gains}
        table = self.scores(Say("gains"), step.rest, columns, sample)
        tie = [Say("tied_samples", samples=[*map(self.name, step.best[:6])])] * (step.moves and len(step.best) > 1)
        return Frame(said, "side", self.during(step.round, table, [sample], [step.splinter]), tie)

    def pick_sample(self, ask: Say, samples: Vector, right: Sequence[int], columns: Columns, nobody: bool) -> Pick:
        """With `nobody`, that is the last option, and the right one if no sample is."""
        options = [Option(self.name(i), self.ground.xy[i]) for i in samples]
        places = [samples.tolist().index(sample) for sample in right] or [len(options)]
        return Pick(ask, [*options, *[Option(Say("nobody"))] * nobody], places, columns)

    def question(self, step: Step) -> Question | None:
        small = self.data.hand_sized
        match step:
            case Chosen() if len(step.clusters) > 1:
                largest = max(step.clusters, key=self.tree.size.__getitem__)
                options = [Option(group(c), slip=Say("slip_size") if c == largest else None) for c in step.clusters]
                right = [step.clusters.index(c) for c in step.widest if c in step.clusters]
                tables = [self.original(), self.diameters(step, asking=True)]
                picture = self.posed(self.scene(step.round, (), ()), self.tree.top(step.round))
                return Pick(Say("ask_cluster"), options, right, [[picture], tables])
            case Poles() if small and step.diameter != 0:
                members = self.tree.members(step.cluster).tolist()
                D, rows = self.measured.D[np.ix_(members, members)], [(self.name(i), np.array([i])) for i in members]
                pairs = [(members.index(a), members.index(b)) for a, b in step.pairs]
                ask = Say("ask_poles", G=group(step.cluster))
                return self.pick_pair(ask, rows, D, pairs, Say("slip_closest"), self.question_panels(step.round))
            case Sided() if small:
                for sample, side in zip(step.members[::-1], step.sides[::-1], strict=True):
                    if sample not in step.poles and sample not in step.tied:
                        ask, columns = Say("ask_side", x=self.name(sample)), self.asking(step.round, step.poles)
                        return self.pick_sample(ask, np.array(step.poles), [step.poles[side]], columns, False)
            case Seceded() if small and len(step.members) > 2:
                return self.pick_sample(Say("ask_leaver"), step.members, step.leaving, self.asking(step.round), False)
            case Weighed() if small and len(step.splinter) == 1:
                sample = step.best[0]
                gain = step.gains[step.rest.tolist().index(sample)]
                ask = Say("ask_gain", x=self.name(sample), group=self.listing(step.splinter))
                columns = self.asking(step.round, [sample], [step.splinter])
                return Fill(ask, [(Say("gain"), gain)], [(Say("slip_reversed"), [-gain])], columns=columns)
            case Weighed() if small:
                ask, columns = (
                    Say("ask_mover", group=self.listing(step.splinter)),
                    self.asking(step.round, (), [step.splinter]),
                )
                return self.pick_sample(ask, step.rest, step.best * step.moves, columns, True)
            case Cut():
                return self.cut_question(step)
        return None

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        if not isinstance(step, Split):
            return None
        return Say("phase_split", round=step.round), [*map(self.listing, sorted(step.halves, key=min))]

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Split):
            parts: list[Value] = [Say("named", G=group(part), members=self.contents(part)) for part in step.parts]
            return Row([group(step.cluster), step.diameter, parts])
        return self.cut_line() if isinstance(step, Cut) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Measured | Cut):
            return Say("phase_start" if isinstance(step, Measured) else "phase_end")
        return Say("phase_split", round=step.round)

    def finish(self) -> Outcome:
        splits = [
            {
                "split": step.cluster + 1,
                "into": [part + 1 for part in step.parts],
                "halves": [half + 1 for half in step.halves],
                "diameter": step.diameter,
            }
            for step in self.splits
        ]
        heights = [step.diameter for step in self.splits]
        answer = {"clusters": self.flat(), "heights": heights if len(heights) <= LISTED else [*heights[:3], "…"]}
        return Outcome("done", {"splits": splits, "heights": heights, **self.flat_result()}, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return distance_matrix(random, 6), {"k": "3"}


def worthwhile(replay: DivisiveReplay) -> bool:
    """The first split leaves a real choice, in which the wider cluster is not the larger."""
    first, second, *_ = replay.splits
    return min(map(len, first.halves)) > 1 and sum(map(len, second.halves)) <= replay.n / 2


LESSON = Lesson(POINTS_OR_DISTANCES, Settings, DivisiveReplay, Fresh(draft, worthwhile, 22), MOST_ROWS)
