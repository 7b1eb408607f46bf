"""The agglomerative clustering lesson."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Matrix, Vector, less
from algorithms.clustering.agglomerative import (
    LINKAGES,
    ON_SQUARES,
    Found,
    Merged,
    Tested,
    Updated,
    against_definitions,
    agglomerate,
)
from algorithms.clustering.dissimilarity import Dissimilarity
from algorithms.clustering.hierarchy import Cut, Hierarchy, Join, Measured
from inputs import drafts, limits
from inputs.kinds.distances import POINTS_OR_DISTANCES, Distances
from inputs.kinds.points import Points
from inputs.settings import Amount, Choice, setting
from tracers.clustering import hierarchical
from tracers.clustering.hierarchical import LISTED, MOST_ROWS, HierarchicalReplay, distance_matrix, milestones, thinned
from tracers.clustering.names import group, in_formula
from tracers.kit.frame import Cell, Columns, Frame, Plot, Row, Table, excerpt
from tracers.kit.geometry import NOTHING
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value
from tracers.kit.questions import Fill, Question
from tracers.kit.recording import in_time

TESTED_CLUSTERS, ASKED_DISTANCES = 3, 4
Step = Measured | Found | Merged | Updated | Cut | Tested


@dataclass(frozen=True)
class Linkage:
    linkage: str = setting(Choice(*LINKAGES), "single")


@dataclass(frozen=True)
class Settings(hierarchical.Settings, Linkage):
    threshold: Fraction | None = setting(Amount(0, limits.LARGEST))
    ceiling: Fraction | None = setting(Amount(0, limits.LARGEST))


class AgglomerativeReplay(HierarchicalReplay):
    header = ((Say("merged_pair"), 2.2), (Say("new_cluster"), 4.2), (Say("height"), 1.6))

    def __init__(self, data: Points | Distances, settings: Settings) -> None:
        super().__init__(data, settings)
        n, self.linkage = self.n, settings.linkage
        self.has_threshold = settings.threshold is not None
        self.on_squares = self.linkage in ON_SQUARES
        self.by_one_pair = data.hand_sized and self.linkage in ("single", "complete")
        self.has_centres = bool(self.plane) and settings.metric in ("euclidean", "mahalanobis")
        watched = range(n) if data.hand_sized else {2, *(n - left for left in milestones(n - 1, 5))}
        given, measured = self.measure()
        run = list(in_time(agglomerate(given, self.linkage, watched, self.shown)))
        self.merges = [step for step in run if isinstance(step, Merged)]
        self.found = {step.round: step for step in run if isinstance(step, Found)}
        joins = [Join(step.new, (step.pair[0], step.pair[1]), step.height) for step in self.merges]
        cut = self.grow(Hierarchy(joins, {sample: sample for sample in range(n)}), Say("height"))
        ending = [cut, *self.tests(given, settings)]
        wanted = [True, *(step.round in watched for step in run), *[True] * len(ending)]
        self.trace = thinned([measured, *run, *ending], wanted)
        self.problem = Say("problem", n=n, linkage=Say(self.linkage), **self.task())

    def tests(self, given: Dissimilarity, settings: Settings) -> Iterator[Tested]:
        T = settings.threshold
        for cluster in sorted(self.cut.clusters, key=lambda cluster: -self.tree.size[cluster])[:TESTED_CLUSTERS]:
            if self.tree.size[cluster] > 1:
                test = against_definitions(given, cluster, self.tree.members(cluster), T, settings.ceiling)
                T = test.T
                yield test

    def frame(self, step: Step) -> Frame:
        match step:
            case Measured():
                frame = self.measuring(step)
                squares = [Say("on_squares" if self.has_centres else "on_squares_formally")] * self.on_squares
                return replace(frame, asides=[*frame.asides, *squares])
            case Found():
                p, q = step.pair
                said = Say("found", p=group(p), q=group(q), D=self.symbol(p, q), entry=Lit(step.entry))
                pairs = [Say("pair", p=group(a), q=group(b)) for a, b in step.tied[:4]] + ["…"] * (len(step.tied) > 4)
                dendrogram = self.dendrogram.growing(range(self.n + step.round - 1), ringed=step.pair)
                columns = self.arranged(self.scene(step.round - 1, step.pair), dendrogram, self.table(step))
                return Frame(said, "find", columns, [Say("tie", pairs=pairs)] * bool(pairs))
            case Merged():
                return self.merging(step)
            case Updated():
                return self.updating(step)
            case Cut():
                return self.cutting(step, Say("hard"))
            case Tested():
                return self.testing(step)
            case _:
                assert_never(step)

    def symbol(self, p: int, q: int) -> Tex:
        return Tex("D^2(@p, @q)" if self.on_squares else "D(@p, @q)", p=group(p), q=group(q))

    def scene(self, merges: int, outlined: tuple[int, ...] = ()) -> Plot | None:
        """The plane after that many merges. Between two outlined clusters runs the line that the linkage measures."""
        if self.plane is None:
            return None
        members = [*map(self.tree.members, outlined)]
        centres = [self.plane.xy[rows].mean(axis=0) for rows in members] if self.on_squares else []
        measured = len(members) == 2 and (self.on_squares or self.by_one_pair)
        more: list[Mark] = [
            Stroke("gap", self.segment(*members) if measured else NOTHING, "focus", 2.5),
            Dots("centres", centres, "ink", "centre", 11),
        ]
        return self.picture(self.merged(merges), members, more)

    def merged(self, merges: int) -> list[int]:
        """The clusters of several samples that stand after that many merges."""
        return [cluster for cluster in self.tree.top(self.n - merges) if cluster >= self.n]

    def segment(self, first: Vector, second: Vector) -> Matrix:
        if not self.by_one_pair:
            return super().segment(first, second)
        across = self.measured.D[np.ix_(first, second)].astype(float)
        i, j = divmod(int(across.argmin() if self.linkage == "single" else across.argmax()), across.shape[1])
        return self.ground.xy[[first[i], second[j]]]

    def table(self, step: Found, lit: bool = True, rows: bool = False) -> Table:
        p, q = map(step.clusters.index, step.pair)
        sides = [Say("named", G=group(c), members=self.contents(c, 3)) for c in step.clusters]
        title, heads = Say("squared_table" if self.on_squares else "table"), [*map(group, step.clusters)]
        cells = [(p, q), (q, p)] * lit
        return self.matrix(title, heads, step.D, self.n - step.round + 1, cells, [p, q] * rows or [p] * lit, sides)

    def merging(self, step: Merged) -> Frame:
        (p, q), found = step.pair, self.found[step.round]
        slots = {"p": group(p), "q": group(q), "new": group(step.new), "members": in_formula(self.contents(step.new))}
        said = Say("merged_last" if step.round == self.n - 1 else "merged", height=Lit(step.height), **slots)
        lower = max((self.tree.height[part] for part in step.pair), key=float)
        asides = [
            *[Say("root_taken", square=found.entry, height=step.height)] * self.on_squares,
            *[Say("inversion", lower=lower)] * less(float(step.height), float(lower)),
        ]
        if self.linkage == "ward" and self.has_centres:
            asides.append(Say("ward_cost", cost=found.entry / 2))
        dendrogram = self.dendrogram.growing(range(step.new + 1), self.tree.joins[step.round - 1])
        columns = self.arranged(self.scene(step.round, (step.new,)), dendrogram, self.table(found, rows=True))
        return Frame(said, "merge", columns, asides)

    def working(self, step: Updated, hide: bool = False) -> Table:
        (p, q), size = step.found.pair, self.tree.size
        new = ["?"] * len(step.others) if hide else step.to_new
        rows = [
            Row([Say("sized", G=group(cluster), size=size[cluster]), *values], "focus" if cluster == step.new else "")
            for cluster, values in ((p, step.to_first), (q, step.to_second), (step.new, new))
        ]
        header = ["", *(Say("sized", G=group(r), size=size[r]) for r in step.others)]
        note = Say("between", D=self.symbol(p, q), entry=step.found.entry) if self.on_squares else Say("sizes")
        some = excerpt(len(step.others), self.n - step.round - 1)
        return Table(Say("working"), header, rows, Say("two_notes", first=note, second=some))

    def updating(self, step: Updated) -> Frame:
        (p, q), size = step.found.pair, self.tree.size
        sums = [
            Say(
                f"sum_{self.linkage}",
                D=self.symbol(step.new, r),
                a=step.to_first[j],
                b=step.to_second[j],
                c=step.found.entry,
                np=size[p],
                nq=size[q],
                nr=size[r],
                n=size[step.new],
                value=Lit(step.to_new[j]),
            )
            for j, r in enumerate(step.others[: 3 if self.linkage in ("single", "complete") else 2])
        ]
        said = Say(f"updated_{self.linkage}", new=group(step.new), p=group(p), q=group(q))
        dendrogram = self.dendrogram.growing(range(step.new + 1), ringed=[step.new])
        tables = self.table(step.found, False, True), self.working(step)
        return Frame(said, "update", self.arranged(self.scene(step.round, (step.new,)), dendrogram, *tables), sums)

    def testing(self, step: Tested) -> Frame:
        verdicts = [
            Row(
                [
                    Say(f"definition_{number}"),
                    measure,
                    Cell(Say("holds" if holds else "fails"), "good" if holds else "bad"),
                ]
            )
            for number, (measure, holds) in enumerate(zip(step.measures, step.holds, strict=True), 1)
        ]
        rows = [
            Row([self.name(sample), step.farthest[i], step.nearest[i], step.mean[i]])
            for i, sample in enumerate(step.members[: 30 if self.data.hand_sized else LISTED])
        ]
        header = ["", Say("farthest"), Say("nearest"), Say("mean")]
        within = Table(Say("within", G=group(step.cluster)), header, rows, excerpt(len(rows), len(step.members)))
        table = Table(Say("definitions", T=step.T, V=step.V), [], verdicts)
        slots: dict[str, Value] = {}
        for letter, measure in zip("abce", step.measures, strict=True):
            slots[letter] = Tex("@value @sign T", value=measure, sign=self.against(measure, step.T))
        said = Say(
            "tested",
            G=group(step.cluster),
            T=step.T,
            V=step.V,
            diameter=step.measures[0],
            sign=self.against(step.measures[0], step.V),
            **slots,
        )
        picture = self.picture(self.cut.clusters, [step.members])
        asides = [Say("default_threshold")] * (not self.has_threshold)
        return Frame(
            said,
            "test",
            [[picture or self.dendrogram.cut(self.cut, self.level, [step.cluster])], [within, table]],
            asides,
        )

    def against(self, measure: Value, bound: Value) -> Tex:
        return Tex(">" if less(float(bound), float(measure)) else r"\le")

    def question(self, step: Step) -> Question | None:
        match step:
            case Found():
                right = [(step.clusters.index(p), step.clusters.index(q)) for p, q in (step.pair, *step.tied)]
                panels = self.posed(self.scene(step.round - 1), self.merged(step.round - 1)), self.table(step, False)
                rows = [(group(cluster), self.tree.members(cluster)) for cluster in step.clusters]
                return self.pick_pair(Say("ask_pair"), rows, step.D, right, Say("slip_farthest"), panels)
            case Updated():
                asked = slice(ASKED_DISTANCES)
                both = np.array([step.to_first[asked], step.to_second[asked]]).astype(float)
                slips = [
                    (Say("slip_single"), list(both.min(axis=0))),
                    (Say("slip_complete"), list(both.max(axis=0))),
                    (Say("slip_halved"), list(both.mean(axis=0))),
                ]
                blanks = [(self.symbol(step.new, r), d) for r, d in zip(step.others[asked], step.to_new, strict=False)]
                ask = Say(
                    "ask_distances", new=group(step.new), linkage=Say(self.linkage), rule=Say(f"rule_{self.linkage}")
                )
                picture = self.scene(step.round, (step.new,)) or self.dendrogram.growing(range(step.new + 1))
                return Fill(ask, blanks, slips, columns=[[picture], [self.working(step, hide=True)]])
            case Cut():
                return self.cut_question(step)
            case Tested() if self.data.hand_sized and 2 < len(step.members) <= 6:
                measures = [(Say("diameter"), step.measures[0]), (Say("mean_distance"), step.measures[3])]
                with_zeros = step.measures[3] * (len(step.members) - 1) / len(step.members)
                picture = self.posed(self.picture(self.cut.clusters), self.cut.clusters)
                columns: Columns = [[picture], [self.original(step.members)]]
                ask = Say("ask_measures", G=group(step.cluster))
                return Fill(ask, measures, [(Say("slip_diagonal"), [None, with_zeros])], columns=columns)
        return None

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        if not isinstance(step, Merged):
            return None
        parts = sorted(step.pair, key=self.tree.first.__getitem__)
        return Say("phase_merge", round=step.round), [*map(self.contents, parts)]

    def line(self, step: Step) -> Row | None:
        match step:
            case Merged():
                new = Say("named", G=group(step.new), members=self.contents(step.new))
                return Row([[*map(group, step.pair)], new, step.height])
            case Updated() if self.data.hand_sized and len(step.others) <= 6:
                entries = zip(step.others, step.to_new, strict=True)
                return Row([[Tex("@D = @d", D=self.symbol(step.new, r), d=d) for r, d in entries]], "dim")
            case Cut():
                return self.cut_line()
            case Tested():
                met = [number for number, holds in enumerate(step.holds, 1) if holds]
                return Row([Say("line_met" if met else "line_none_met", G=group(step.cluster), T=step.T, met=met)])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Found | Merged | Updated):
            return Say("phase_merge", round=step.round)
        return Say("phase_start" if isinstance(step, Measured) else "phase_end")

    def finish(self) -> Outcome:
        merges = [
            {"merge": [part + 1 for part in step.pair], "new": step.new + 1, "size": step.size, "height": step.height}
            for step in self.merges
        ]
        heights = [step.height for step in self.merges]
        answer = {"clusters": self.flat(), "heights": heights if len(heights) <= LISTED else ["…", *heights[-3:]]}
        return Outcome("done", {"merges": merges, "heights": heights, **self.flat_result()}, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return distance_matrix(random, 5), {"linkage": random.choice(["single", "complete", "average"])}


def worthwhile(replay: AgglomerativeReplay) -> bool:
    """No merge is tied, and at some point two clusters of several samples meet."""
    tied = any(step.tied for step in replay.found.values())
    return not tied and any(min(step.pair) >= replay.n for step in replay.merges)


LESSON = Lesson(POINTS_OR_DISTANCES, Settings, AgglomerativeReplay, Fresh(draft, worthwhile, 16), MOST_ROWS)
