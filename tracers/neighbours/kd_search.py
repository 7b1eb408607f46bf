"""The kd-tree search lesson."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number, less, sqrt
from algorithms.neighbours.kd_building import build
from algorithms.neighbours.kd_tree import Backtracked, Decided, Descended, Found, Measured, Started, Step, search
from inputs import drafts
from inputs.kinds.points import POINTS, Points
from inputs.settings import Whole, setting, vector
from tracers.kit.frame import Cell, Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, relation, squared_distance
from tracers.kit.questions import Fill, Option, Pick, Question, either_or
from tracers.kit.recording import record
from tracers.neighbours.kd_pictures import untied_points
from tracers.neighbours.kd_search_panels import SearchPanels


@dataclass(frozen=True)
class Settings:
    query: tuple[Fraction, ...] | None = setting(vector)
    k: int = setting(Whole(1, 100), "1")


class KdSearchReplay(Replay):
    widths = (11, 9)
    header = ((Say("node"), 1), (Tex("d^2"), 1.5), (Tex("d"), 1.5), (Say("outcome"), 2.4))

    def __init__(self, data: Points, settings: Settings) -> None:
        data.check_count(settings.k, "k")
        self.data, self.k = data, settings.k
        middle = (data.X.min(axis=0) + data.X.max(axis=0)) / 2
        self.query = data.point(settings.query, "query") if settings.query else middle
        self.handles = {"query": self.query[None]}
        self.root = build(data.X)
        self.trace = record(search(data.X, self.root, self.query, self.k), True, 1, Measured, Found)
        self.panels = SearchPanels(data, self.root, self.query, self.trace.steps[-1])
        self.plane, self.pictures = self.panels.plane, self.panels.pictures
        self.givens = [replace(self.panels.tree(self.trace.steps[0]), note=None)]
        self.problem = Say("problem_one" if self.k == 1 else "problem_many", k=self.k, query=self.query, n=len(data.X))

    def frame(self, step: Step) -> Frame:
        X, name, panels = self.data.X, self.plane.name, self.panels.of(step)
        match step:
            case Started():
                return Frame(Say("started", query=self.query), "start", panels)
            case Descended(axis=axis):
                i = step.path[-1]
                said = Say(
                    "descended",
                    node=name(i),
                    axis=self.pictures.axis(axis),
                    side=Say("left" if step.left else "right"),
                    then=Say("side_empty") if step.child is None else Say("side_holds", child=name(step.child)),
                    l=axis + 1,
                    q=self.query[axis],
                    relation=Lit(Tex("<" if step.left else r"\ge")),
                    cut=X[i, axis],
                )
                return Frame(said, "descend", panels)
            case Backtracked():
                return Frame(Say("backtracked", node=name(step.path[-1])), "back", panels)
            case Measured(i=i):
                leaf = self.panels.nodes(step.path)[-1].size == 1
                said = Say("measured_leaf" if leaf else "measured", node=name(i), point=X[i])
                sums = Say(
                    "distance",
                    node=name(i),
                    terms=squared_distance(self.query, X[i]),
                    square=Lit(step.dist2),
                    d=math.sqrt(step.dist2),
                )
                return Frame(said, "measure", panels, [sums, self.verdict(step)])
            case Decided(axis=axis, radius2=radius2):
                i = step.path[-1]
                sizes = {
                    "node": name(i),
                    "far": name(step.far),
                    "count": self.panels.nodes((*step.path, step.far))[-1].size,
                    "k": self.k,
                }
                gap = {"l": axis + 1, "q": self.query[axis], "cut": Factor(X[i, axis]), "gap": step.gap}
                if radius2 is None:
                    return Frame(Say("cross_unfilled", **sizes), "cross", panels)
                sign = relation(step.gap**2, radius2) if step.crosses else Tex(r"\ge")
                said = Say(
                    "cross" if step.crosses else "skip", relation=Lit(sign), r=math.sqrt(radius2), **sizes, **gap
                )
                return Frame(said, "cross" if step.crosses else "skip", panels)
            case Found():
                said = Say(
                    "found",
                    nearest=self.plane.names(step.nearest),
                    measured=step.measured,
                    n=len(X),
                    saved=len(X) - step.measured,
                    square=step.radius2,
                    r=Lit(math.sqrt(step.radius2 or 0)),
                )
                return Frame(said, "done", panels, [Say("tied", points=self.plane.names(step.tied))] * bool(step.tied))
            case _:
                assert_never(step)

    def verdict(self, step: Measured) -> Say:
        before = step.previous_radius2
        if before is None:
            key = "first_best" if self.k == 1 else "room_left" if step.radius2 is None else "now_full"
        elif step.accepted:
            key = "closer" if self.k == 1 else "displaces"
        else:
            key = "farther" if less(before, step.dist2) else "equally_far"
        return Say(key, k=self.k, square=step.dist2, before=before, r=math.sqrt(step.radius2 or 0))

    def question(self, step: Step) -> Question | None:
        X, plane = self.data.X, self.plane

        def option(i: int, label: Value = None) -> Option:
            return Option(label or plane.name(i), plane.xy[i], i)

        match step:
            case Descended(axis=axis):
                i = step.path[-1]
                node = self.panels.nodes(step.path)[-1]
                sides = [
                    option(child.i, Say("to_side", side=Say(side), child=plane.name(child.i)))
                    if child
                    else Option(Say("to_side", side=Say(side), child=Say("empty")))
                    for side, child in (("left", node.left), ("right", node.right))
                ]
                ask = Say(
                    "ask_side", node=plane.name(i), axis=self.pictures.axis(axis), cut=X[i, axis], query=self.query
                )
                return Pick(ask, sides, [0 if step.left else 1], self.panels.of(step))
            case Backtracked(path=(*_, i)):
                near = sorted(
                    {step.path[0], *(child.i for node in self.panels.nodes(step.path) for child in node.children())}
                )
                return Pick(Say("ask_next"), [*map(option, near)], [near.index(i)])
            case Measured(i=i):
                ask = Say("ask_distance", node=plane.name(i), point=X[i], query=self.query)
                return Fill(ask, [(Tex("d^2"), step.dist2)], [(Say("slip_root"), [math.sqrt(step.dist2)])])
            case Decided(axis=axis):
                i = step.path[-1]
                radius = math.inf if step.radius2 is None else math.sqrt(step.radius2)
                slots = {
                    "node": plane.name(i),
                    "axis": self.pictures.axis(axis),
                    "cut": X[i, axis],
                    "far": plane.name(step.far),
                }
                to_point = step.crosses and math.dist(X[i], self.query) >= radius
                ask, slip = Say("ask_cross", query=self.query, r=radius, **slots), Say("slip_to_point")
                return either_or(ask, Say("do_cross"), Say("do_skip"), step.crosses, slip if to_point else None)
        return None

    def line(self, step: Step) -> Row | None:
        name = self.plane.name
        match step:
            case Descended():
                return Row([Say("descend_line", node=name(step.path[-1]), side=Say("left" if step.left else "right"))])
            case Measured():
                verdict = Cell(Say("accepted"), "good") if step.accepted else Say("rejected")
                return Row([name(step.i), step.dist2, math.sqrt(step.dist2), verdict])
            case Decided():
                radius = math.inf if step.radius2 is None else math.sqrt(step.radius2)
                return Row(
                    [Say("cross_line" if step.crosses else "skip_line", gap=step.gap, r=radius, far=name(step.far))]
                )
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Found):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("phase_down" if isinstance(step, Descended) else "phase_up")

    def finish(self) -> Outcome:
        end, X = self.trace.steps[-1], self.data.X
        squares: tuple[Number, ...] = end.squared_distances
        result = {
            "query": self.query,
            "nearest": X[list(end.nearest)],
            "rows": np.add(end.nearest, 1),
            "names": [self.data.roles.row_names[i] for i in end.nearest],
            "distances": [float(sqrt(square)) for square in squares],
            "squared_distances": squares,
            "tied_rows": np.add(end.tied, 1),
            "measured": end.measured,
        }
        answer = {
            "nearest": [X[i] for i in end.nearest[:10]],
            "distance": result["distances"][:10],
            "measured": end.measured,
        }
        return Outcome("done", result, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return untied_points(random, 7), {"query": ", ".join(str(random.randint(1, 9)) for _ in range(2))}


def worthwhile(replay: KdSearchReplay) -> bool:
    """One far side is searched and another skipped, and the first leaf is not the answer."""
    trace, end = replay.trace, replay.trace.steps[-1]
    both = {step.crosses for step in trace.all(Decided)} == {True, False}
    return both and end.nearest[0] != trace.all(Measured)[0].i and end.radius2 > 0 and not end.tied


LESSON = Lesson(POINTS, Settings, KdSearchReplay, Fresh(draft, worthwhile, 18))
