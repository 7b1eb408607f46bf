"""The k-nearest-neighbour lesson."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.neighbours.knn import (
    Admitted,
    Mapped,
    Measured,
    Ranked,
    Rescaled,
    Started,
    Step,
    Validated,
    Voted,
    knn,
)
from algorithms.neighbours.lp import length
from algorithms.scaling import scaling
from inputs import drafts
from inputs.kinds.targets import CLASSIFIED_POINTS, ClassifiedPoints
from inputs.settings import Choice, Whole, setting, vector
from tracers.kit.frame import Backdrop, Cell, Columns, Frame, Plot, Row, Table, excerpt, nearby
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value, joined
from tracers.kit.plane import Plane
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question
from tracers.kit.recording import record
from tracers.neighbours import lp
from tracers.neighbours.regions import with_regions

ABOVE_VOTES = 5  # Rows of the ranking that fit there.


@dataclass(frozen=True)
class Settings:
    query: tuple[Fraction, ...] | None = setting(vector)
    k: int = setting(Whole(1, 200), "3")
    p: Number = setting(lp.power, "2")
    scale: str = setting(Choice("none", "range"), "none")


class KnnReplay(Replay):
    widths = (11, 9)
    header = ((Say("rank"), 1), (Say("point"), 1), (Say("distance"), 1.5), (Say("class"), 2))

    def __init__(self, data: ClassifiedPoints, settings: Settings) -> None:
        data.check_count(settings.k, "k")
        X, self.data, self.k, self.p = data.X, data, settings.k, settings.p
        self.query = data.point(settings.query, "query") if settings.query else (X.min(axis=0) + X.max(axis=0)) / 2
        self.handles, self.rescaled = {"query": self.query[None]}, settings.scale == "range"
        self.least, self.units = scaling(X, self.rescaled)
        steps = knn(X, data.y, self.query, self.k, self.p, self.rescaled, len(X) if data.hand_sized else 3)
        self.trace = record(steps, True, 1, Admitted, Voted | Mapped | Validated)
        self.order, self.vote = self.trace.last(Ranked).order, self.trace.last(Voted)
        self.known = {step.i: step.length.distance for step in self.trace.all(Measured)}
        self.plane = Plane(data, self.query)
        self.backdrop = self.plane.backdrop()
        self.problem = Say("problem", n=len(X), query=self.query, k=self.k, p=self.p)

    def scaled(self, point: Vector) -> Vector:
        return (point - self.least) / self.units if self.rescaled else point

    def distance(self, i: int) -> Number:
        if i not in self.known:
            self.known[i] = length(self.scaled(self.query), self.scaled(self.data.X[i]), self.p).distance
        return self.known[i]

    def label(self, label: int) -> Cell:
        return Cell(self.data.classes[label], role=int(label))

    def frame(self, step: Step) -> Frame:
        X, y, name, classes = self.data.X, self.data.y, self.plane.name, self.data.classes
        panels = self.panels(step)
        match step:
            case Started():
                said = Say("started", k=self.k, p=self.p, query=self.query, rule=lp.definition(self.p, "q", "x"))
                return Frame(said, "measure", panels, [] if self.rescaled else lp.lopsided(self.data))
            case Rescaled():
                said = Say("rescaled", query=self.query, least=step.least, ranges=step.ranges, scaled=Lit(step.query))
                return Frame(said, "measure", panels)
            case Measured(i=i):
                sums = lp.working(self.scaled(self.query), self.scaled(X[i]), self.p, step.length)
                said = Say("measured", x=name(i), p=self.p, rule=lp.definition(self.p, "q", "x"), working=sums)
                return Frame(said, "measure", panels, [Say("lp_outline")] * (X.shape[1] == 2))
            case Ranked():
                chain = joined(r" \le ", map(self.distance, self.order[:ABOVE_VOTES]))
                said = Say("ranked", chain=chain, more=Tex(r"\le \cdots" * (len(X) > ABOVE_VOTES)))
                return Frame(said, "rank", panels, [Say("the_rest", n=len(X))] * (not self.data.hand_sized))
            case Admitted(i=i):
                said = Say(
                    "admitted", x=name(i), count=step.count, k=self.k, label=classes[y[i]], p=self.p, r=Lit(step.radius)
                )
                tie = Say("tie_at_edge" if step.count == self.k else "tie", points=self.plane.names(step.tied))
                before = max((seen.count for seen in self.trace.all(Admitted) if seen.count < step.count), default=0)
                passed = [Say("on_the_way", count=step.count - before - 1)] * (step.count > before + 1)
                unseen = [Say("ball_flattened")] * (X.shape[1] > 2)
                return Frame(said, "keep", panels, passed + [tie] * bool(step.tied) + unseen)
            case Voted(winner=winner):
                won = int(step.votes[winner])
                said = Say("voted", label=classes[winner], won=won, k=self.k, winner=Lit(classes[winner]))
                first = name(next(i for i in self.order if y[i] == winner))
                tie = Say("tied_vote", classes=[classes[c] for c in step.leaders], x=first)
                return Frame(said, "vote", panels, [tie] * (len(step.leaders) > 1))
            case Mapped():
                return Frame(Say("mapped", k=self.k), "vote", panels, [Say("map_slice")] * (X.shape[1] > 2))
            case Validated(errors=errors):
                best = int(errors.argmin())
                said = Say(
                    "validated", best=best + 1, wrong=errors[best], n=step.scored, rate=Lit(errors[best] / step.scored)
                )
                return Frame(said, "choose", panels, [Say("sampled", n=step.scored)] * (step.scored < len(X)))
            case _:
                assert_never(step)

    def panels(self, step: Step) -> Columns:
        if isinstance(step, Validated):
            return [[self.picture(step)], [self.errors(step)]]
        if isinstance(step, Admitted | Voted | Mapped):
            return [[self.picture(step)], [self.distances(step), self.votes(step)]]
        return [[self.picture(step)], [self.distances(step)]]

    def held(self, step: Step) -> int:
        """How many neighbours are in the ball."""
        return step.count if isinstance(step, Admitted) else self.k * isinstance(step, Voted | Mapped | Validated)

    @cached_property
    def map(self) -> Backdrop:
        return with_regions(
            self.backdrop, self.plane, self.data.y, self.k, self.p, self.units.astype(float), self.query
        )

    @cached_property
    def close_up(self) -> Backdrop | None:
        """Among many points the ball is a speck, so the neighbours are shown in a plot of their own."""
        plane, star = self.plane, self.plane.project(self.query)[0]
        if self.data.hand_sized or plane.dimension == 1:
            return None
        reach = float(self.distance(self.order[min(self.k + 8, len(self.order) - 1)]))
        half = 1.1 * reach * plane.project(self.units)[0]
        if not (np.all(half > 1e-9 * np.abs(star)) and np.all(2 * half < plane.box.size) and half.all()):
            return None
        rows = self.order[np.all(np.abs(plane.xy[self.order] - star) <= 2 * half, axis=1)][: self.k + 300]
        dots = [
            Dots(f"class-{c}", plane.xy[own], c, size=8, hover=[*map(plane.name, own.tolist())], name=name)
            for c, name in enumerate(self.data.classes)
            for own in [rows[self.data.y[rows] == c]]
        ]
        (left, bottom), (right, top) = star - half, star + half
        return replace(self.backdrop, id="close-up", box=Box(left, right, bottom, top), marks=dots)

    def picture(self, step: Step) -> Plot:
        plane, held, star = self.plane, self.order[: self.held(step)], self.plane.project(self.query)
        focus = [step.i] if isinstance(step, Measured | Admitted) else []
        reach = focus or held[-1:]
        radii = float(self.distance(reach[0])) * plane.project(self.units)[0] if len(reach) else None
        decided = isinstance(step, Voted | Mapped | Validated)
        marks: list[Mark] = [
            Stroke("ball", NOTHING if radii is None else lp.ball(star[0], radii, self.p), "model", 1.6),
            Stroke("spokes", apart([star[0], plane.xy[i]] for i in [*held[:30], *focus]), "muted", 1.2, True),
            plane.rings("held", held, "model", Say("neighbours"), size=7),
            plane.rings("focus", focus, "focus", size=15),
            Dots("query", star, self.vote.winner if decided else "ink", "star", 17, name=Say("query")),
        ]
        if isinstance(step, Admitted | Voted) and self.close_up:
            return Plot(Say("neighbours_close_up"), self.close_up, marks)
        mapped = isinstance(step, Mapped | Validated)
        return Plot(Say("map" if mapped else "plane", k=self.k), self.map if mapped else self.backdrop, marks)

    def distances(self, step: Step, in_order: bool = True) -> Table:
        """In the table's order while they are measured, and then nearest first unless that is the question."""
        X, held = self.data.X, self.held(step) * in_order
        measuring = isinstance(step, Started | Rescaled | Measured)
        known = step.i + 1 if isinstance(step, Measured) else 0 if measuring else len(X)
        is_ranked = in_order and not measuring
        places = nearby(len(X), 0, 30 if self.data.hand_sized else 12)
        if held and len(X) > ABOVE_VOTES + 1:  # The newest neighbours, and the first that is left out.
            end = min(max(held + 1, ABOVE_VOTES), len(X))
            places = range(end - ABOVE_VOTES, end)
        rows = []
        for place in places:
            i = self.order[place] if is_ranked else place
            point = X[i] if isinstance(step, Started) else self.scaled(X[i])
            cells = [self.plane.name(i), point if len(point) <= 2 and self.data.hand_sized else None]
            cells += [self.label(self.data.y[i]), self.distance(i) if place < known else None]
            lit = in_order and isinstance(step, Measured | Admitted) and step.i == i
            rows.append(Row(cells, "focus" if lit else "dim" if 0 < held <= place else ""))
        header = ["", "", Say("class"), Say("distance")]
        return Table(Say("by_distance" if is_ranked else "training"), header, rows, excerpt(len(places), len(X)))

    def votes(self, step: Admitted | Voted | Mapped) -> Table:
        votes = self.vote.votes if isinstance(step, Mapped) else step.votes
        rows = [
            Row([self.label(c), Cell(count, role=c, bar=count / self.k)])
            for c, count in enumerate(votes.tolist())
            if count or len(votes) <= 6
        ]
        return Table(Say("votes"), [], rows)

    def errors(self, step: Validated) -> Plot:
        k = np.arange(1, len(step.errors) + 1)
        left_out, training = (
            np.column_stack([k, wrong / step.scored]) for wrong in (step.errors, step.training_errors)
        )
        marks: list[Mark] = [
            Stroke("training", training, "muted", 1.5, True, Say("training_error")),
            Stroke("left-out", left_out, "model", name=Say("left_out_error")),
            Dots("each", left_out, "model", size=5),
            Dots("best", left_out[[step.errors.argmin()]], "good", "ring", 14, name=Say("least")),
        ]
        marks.append(Dots("now", left_out[self.k - 1 : self.k], "focus", size=9, name=Tex("k = @k", k=self.k)))
        box = Box.around(np.vstack([left_out, training, [[2, 0.1]]]), 0.06)
        return Plot(Say("against_k"), Backdrop("errors", box, ("k", Say("error_rate")), marks), [])

    def question(self, step: Step) -> Question | None:
        X, plane, few = self.data.X, self.plane, self.plane.dimension <= LONGEST_ANSWER
        match step:
            case Rescaled() if few:
                ask = Say("ask_scaled", query=self.query, least=step.least, most=X.max(axis=0))
                return Fill(ask, [(Tex("q"), step.query)], [(Say("slip_no_shift"), [self.query / step.ranges])])
            case Measured(i=i) if few:
                points = {"query": self.scaled(self.query), "point": self.scaled(X[i])}
                ask = Say("ask_distance", x=plane.name(i), p=self.p, rule=lp.definition(self.p, "q", "x"), **points)
                return lp.ask_length(ask, Tex("L_{@p}", p=self.p), self.p, step.length)
            case Admitted(count=count) if count == self.k and self.data.hand_sized and count < len(X):
                rows = sorted(self.order[count - 1 :].tolist())
                options = [Option(plane.name(i), plane.xy[i]) for i in rows]
                before = (Started(), *self.trace.all(Admitted))[-2]
                columns: Columns = [[self.picture(before)], [self.distances(step, in_order=False)]]
                right = [rows.index(i) for i in (step.i, *step.tied)]
                return Pick(Say("ask_neighbour", k=count), options, right, columns)
            case Voted():
                alone = self.data.y[self.order[0]]
                options = [
                    Option(name, slip=Say("slip_nearest") if c == alone else None)
                    for c, name in enumerate(self.data.classes)
                ]
                before = self.trace.last(Admitted)
                right = sorted(step.leaders, key=lambda c: c != step.winner)
                return Pick(
                    Say("ask_vote", k=self.k), options, right, [[self.picture(before)], [self.distances(before)]]
                )
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Rescaled():
                return Row([Say("rescaled_line", query=step.query)])
            case Measured():
                return Row([None, self.plane.name(step.i), step.length.distance, None], "dim")
            case Admitted(i=i):
                return Row([step.count, self.plane.name(i), step.radius, self.label(self.data.y[i])])
            case Voted(winner=winner):
                return Row(
                    [Say("vote_line", label=self.data.classes[winner], won=step.votes[winner], k=self.k)], "good"
                )
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Rescaled | Measured):
            return Say("phase_measure")
        return Say("phase_k" if isinstance(step, Mapped | Validated) else "phase_vote")

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        if isinstance(step, Admitted):
            return Say("neighbour", count=step.count), self.plane.name(step.i)
        return (Say("class"), self.data.classes[step.winner]) if isinstance(step, Voted) else None

    def finish(self) -> Outcome:
        held, classes, curve = self.order[: self.k], self.data.classes, self.trace.last(Validated)
        result = {
            "query": self.query,
            "class": classes[self.vote.winner],
            "votes": dict(zip(classes, self.vote.votes.tolist(), strict=True)),
            "rows": held + 1,
            "distances": [float(self.distance(i)) for i in held],
            "tied_rows": [i + 1 for i in self.trace.last(Admitted).tied],
            "error_by_k": curve.errors / curve.scored,
            "rows_scored": curve.scored,
        }
        return Outcome("done", result, {"class": result["class"], "nearest": self.plane.names(held.tolist())})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    query, *places = drafts.lattice_points(random, 8, 0, 7)
    rows: drafts.Rows = [["x1", "x2", "y"], *([*place, random.choice("AB")] for place in places)]
    return rows, {"query": f"{query[0]}, {query[1]}", "k": random.choice("335"), "p": random.choice("122")}


def worthwhile(replay: KnnReplay) -> bool:
    """The nearest point is outvoted, and no tie decides anything."""
    untied = not any(step.tied for step in replay.trace.all(Admitted) if step.count in (1, replay.k))
    return untied and bool(replay.data.y[replay.order[0]] != replay.vote.winner)


LESSON = Lesson(CLASSIFIED_POINTS, Settings, KnnReplay, Fresh(draft, worthwhile, 18))
