"""The lesson on distances and similarities."""

import math
import re
from dataclasses import dataclass
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number, Vector, is_exact
from algorithms.neighbours.distances import METRICS, ORDERS, SIMILARITIES
from algorithms.neighbours.measures import (
    Angled,
    Centred,
    Compared,
    Covaried,
    Inverted,
    Measured,
    Nearest,
    Shaped,
    Started,
    Step,
    Tabulated,
    Weighed,
    angle,
    measure,
)
from inputs import drafts, limits
from inputs.errors import InputError, quoted
from inputs.kinds.points import POINTS, Points
from inputs.numbers import half_width
from inputs.settings import Choice, setting, words
from tracers.kit.frame import Columns, Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, product, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question
from tracers.kit.recording import record
from tracers.neighbours import lp
from tracers.neighbours.distance_panels import DistancePanels, Pair, inverse_symbol, value_of

TOLD = 3  # Pairs of a large table that are worked out in full.


def powers(name: str, text: str) -> tuple[Number, ...]:
    parts = re.split(r"[,;\s]+", half_width(text).strip(" ,;"))
    limits.check("powers", len(parts), 8)
    return tuple(dict.fromkeys(lp.power(name, part) for part in parts))


@dataclass(frozen=True)
class Settings:
    metric: str = setting(Choice(*METRICS), "minkowski")
    p: tuple[Number, ...] = setting(powers, "2")
    from_: str | None = setting(words)


class DistancesReplay(Replay):
    widths = (1, 1)
    header = ((Say("measure"), 1.2), (Say("pair"), 1.5), (Say("value"), 2))

    def __init__(self, data: Points, settings: Settings) -> None:
        names, self.data, self.metric = data.roles.row_names, data, settings.metric
        if len(names) < 2:
            raise InputError("one_point")
        if settings.from_ and settings.from_ not in names:
            raise InputError("unknown_row", name="from", text=quoted(settings.from_))
        self.i = names.index(settings.from_) if settings.from_ else 0
        self.similar = self.metric in SIMILARITIES
        orders = (ORDERS[self.metric],) if self.metric in ORDERS else settings.p
        told = [j for j in range(len(names)) if j != self.i][: None if data.hand_sized else TOLD]
        self.trace = record(measure(data.X, self.i, self.metric, orders, told), True, 1, Nearest, Compared)
        self.panels = DistancePanels(data, self.i, self.metric, self.trace)
        self.name, self.symbol = self.panels.plane.name, self.panels.symbol
        key = "problem_minkowski" if self.metric == "minkowski" else "problem"
        self.problem = Say(key, x=self.name(self.i), measure=Say(self.metric), p=list(orders))

    def frame(self, step: Step) -> Frame:
        X, name, panels = self.data.X, self.name, self.panels.of(step)
        x = name(self.i)
        match step:
            case Started():
                family = "minkowski" if self.metric in ORDERS else self.metric
                return Frame(Say(f"started_{family}", x=x), "choose", panels)
            case Shaped(p=p):
                named = next((metric for metric, order in ORDERS.items() if order == p), "minkowski")
                return Frame(Say(f"shaped_{named}", p=p, rule=lp.definition(p, "x_i", "x_j")), "choose", panels)
            case Measured(j=j, p=p):
                sums, rule = lp.working(X[self.i], X[j], p, step.length), lp.definition(p, "x_i", "x_j")
                return Frame(
                    Say("measured", x=x, z=name(j), p=p, rule=rule, working=sums),
                    "pair",
                    panels,
                    [Say("gaps_drawn"), Say("lp_outline")] * (X.shape[1] == 2),
                )
            case Centred():
                return Frame(Say("centred", n=len(X), sums=X.sum(axis=0), mean=Lit(step.mean)), "prepare", panels)
            case Covaried(a=a, b=b):
                first, second = self.deviations(step)
                squares = (Tex("{@gap}^2", gap=Factor(gap, True)) for gap in first)
                terms = total(squares if a == b else map(product, first, second), 7 if is_exact(X) else 4)
                slots = {"a": a + 1, "b": b + 1, "terms": terms, "n": len(X) - 1, "value": Lit(step.covariance)}
                return Frame(Say("variance" if a == b else "covariance", **slots), "prepare", panels)
            case Inverted():
                return Frame(self.inverted(step), "prepare", panels, [Say("likewise")] * (X.shape[1] > 2))
            case Weighed(j=j):
                terms = total(map(product, step.difference, step.weighted), 4)
                vectors = {"v": step.difference, "w": step.weighted, "terms": terms}
                vectors["inverse"] = inverse_symbol(self.panels.inverted)
                said = Say("weighed", x=x, z=name(j), square=step.square, d=Lit(step.distance), **vectors)
                return Frame(said, "pair", panels)
            case Angled():
                return Frame(self.angled(step), "pair", panels)
            case Nearest(rows=rows):
                if not rows:
                    return Frame(Say("none_defined", x=x), "nearest", panels)
                said = Say(
                    "most_similar" if self.similar else "nearest",
                    x=x,
                    z=self.panels.plane.names(rows),
                    measure=self.symbol(step.p),
                    value=Lit(step.values[rows[0]]),
                )
                asides = [Say("tied")] * (len(rows) > 1) + [Say("the_rest", n=len(X))] * (
                    len(self.panels.told) < len(X) - 1
                )
                return Frame(
                    said, "nearest", panels, asides + [Say("crossed", p=step.crossover)] * bool(step.crossover)
                )
            case Tabulated():
                return Frame(Say("tabulated_similarities" if self.similar else "tabulated"), "matrix", panels)
            case Compared():
                agreed = len({found.rows for found in step.nearest.values() if found.rows}) == 1
                return Frame(Say("agreed" if agreed else "disagreed", x=x), "nearest", panels)
            case _:
                assert_never(step)

    def deviations(self, step: Covaried) -> Vector:
        """The two features, each less its mean."""
        return (self.data.X - self.trace.last(Centred).mean)[:, [step.a, step.b]].T

    def inverted(self, step: Inverted) -> Say:
        S = step.covariance
        if step.rank < len(S):
            return Say("singular", rank=step.rank, m=len(S))
        if len(S) != 2:
            return Say("inverted")
        adjugate = np.array([[S[1, 1], -S[0, 1]], [-S[1, 0], S[0, 0]]])
        slots = {"a": S[0, 0], "d": S[1, 1], "b": Factor(S[0, 1], True), "det": S[0, 0] * S[1, 1] - S[0, 1] ** 2}
        return Say("inverted_by_hand", adjugate=adjugate, **slots)

    def angled(self, step: Angled) -> Say:
        pair = {"x": self.name(self.i), "z": self.name(step.j)}
        if step.similarity is None:
            return Say(f"undefined_{self.metric}", flat=pair["z" if step.uu else "x"], **pair)
        means = [self.data.X[row].sum() / len(step.u) for row in (self.i, step.j)]
        numbers = {"u": step.u, "v": step.v, "uu": step.uu, "vv": step.vv, "product": step.product, "means": means}
        terms = total(map(product, step.u, step.v), 4)
        return Say(f"angled_{self.metric}", terms=terms, value=Lit(value_of(step)), **pair, **numbers)

    def question(self, step: Step) -> Question | None:
        X, plane = self.data.X, self.panels.plane
        if isinstance(step, Nearest) and step.rows and len(X) > 2:
            rows = self.panels.listed(step)
            options = [Option(self.name(j), None if self.panels.profiles else plane.xy[j]) for j in rows]
            if self.similar:
                least = min(rows, key=lambda j: np.nan_to_num(step.values[j], nan=2))
                options[rows.index(least)] = Option(self.name(least), slip=Say("slip_least"))
            ask = Say("ask_similar" if self.similar else "ask_nearest", x=self.name(self.i))
            columns: Columns = [[self.panels.picture(Started())], [self.panels.table(step, marked=False)]]
            return Pick(ask, options, [rows.index(j) for j in step.rows if j in rows], columns)
        if isinstance(step, Covaried) and self.data.hand_sized:
            ask = Say("ask_covariance", a=step.a + 1, b=step.b + 1, mean=self.trace.last(Centred).mean)
            by_n = step.covariance * (len(X) - 1) / len(X)
            return Fill(
                ask, [(Tex("s_{@a@b}", a=step.a + 1, b=step.b + 1), step.covariance)], [(Say("slip_n"), [by_n])]
            )
        if not isinstance(step, Pair) or X.shape[1] > LONGEST_ANSWER or value_of(step) is None:
            return None
        a, b = X[self.i], X[step.j]
        pair = {"x": self.name(self.i), "z": self.name(step.j), "a": a, "b": b}
        if isinstance(step, Measured):
            ask = Say("ask_distance", p=step.p, rule=lp.definition(step.p, "x_i", "x_j"), **pair)
            return lp.ask_length(ask, self.symbol(step.p), step.p, step.length)
        if isinstance(step, Weighed):
            v, S = step.difference, self.trace.last(Inverted).covariance
            slips = [(Say("slip_root"), [step.distance]), (Say("slip_no_inverse"), [v @ S @ v])]
            return Fill(Say("ask_mahalanobis", **pair), [(Tex("d^2"), step.square)], slips)
        slips = [(Say("slip_no_roots"), [step.product / step.uu / step.vv])]
        slips += [(Say("slip_not_centred"), [angle(0, a, b).similarity])] * (self.metric == "correlation")
        return Fill(Say(f"ask_{self.metric}", **pair), [(self.symbol(None), step.similarity)], slips)

    def line(self, step: Step) -> Row | None:
        match step:
            case Measured() | Weighed() | Angled():
                value, pair = value_of(step), [self.name(self.i), self.name(step.j)]
                return Row([self.symbol(getattr(step, "p", None)), pair, Say("undefined") if value is None else value])
            case Centred():
                return Row([Tex(r"\bar x"), None, step.mean])
            case Covaried():
                return Row([Tex("s_{@a@b}", a=step.a + 1, b=step.b + 1), None, step.covariance])
            case Inverted() if len(step.inverse) <= 2:
                return Row([inverse_symbol(step), None, step.inverse])
            case Nearest() if step.rows:
                return Row([Say("nearest_line", z=self.panels.plane.names(step.rows))], "good")
        return None

    def phase(self, step: Step) -> Say:
        if p := getattr(step, "p", None):
            return Say("phase_p", p=p)
        if isinstance(step, Started | Tabulated | Compared):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("phase_covariance" if isinstance(step, Centred | Covaried | Inverted) else "phase_pairs")

    def finish(self) -> Outcome:
        def listed(values: Vector) -> list[Value]:
            return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]

        def found(step: Nearest) -> dict[str, Value]:
            p = {} if step.p is None else {"p": "inf" if step.p == math.inf else step.p}
            key = "similarities" if self.similar else "distances"
            return {**p, key: listed(step.values), "nearest": [j + 1 for j in step.rows]}

        ends, whole, inverted = self.trace.all(Nearest), self.trace.last(Tabulated), self.trace.last(Inverted)
        result = {
            "metric": self.metric,
            "from": self.i + 1,
            **found(ends[-1]),
            "matrix": whole and listed(whole.matrix),
        }
        result |= {"by_p": [*map(found, ends)]} if len(ends) > 1 else {}
        result |= (
            {"covariance": inverted.covariance, "inverse": inverted.inverse, "rank": inverted.rank} if inverted else {}
        )
        answer: dict[str, Value] = {"nearest": [self.name(end.rows[0]) if end.rows else "–" for end in ends]}
        if self.data.hand_sized and len(self.data.X) <= 8:
            rows = [[end.values[j] for j in self.panels.listed(end)] for end in ends]
            shown = [["–" if math.isnan(value) else value for value in row] for row in rows]
            answer["values"] = shown[0] if len(ends) == 1 else [*map(tuple, shown)]
        return Outcome("done", result, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return drafts.points(random, 4, 0, 8), {"p": "1, 2, inf"}


def worthwhile(replay: DistancesReplay) -> bool:
    """The nearest point depends on p, and is never tied."""
    nearest = {step.rows for step in replay.trace.all(Nearest)}
    return len(nearest) > 1 and all(len(rows) == 1 for rows in nearest)


LESSON = Lesson(POINTS, Settings, DistancesReplay, Fresh(draft, worthwhile, 18))
