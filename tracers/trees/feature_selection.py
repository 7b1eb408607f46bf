"""The lesson on choosing a feature: gain, gain ratio and the Gini index side by side."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import assert_never

from algorithms.trees.scoring import Score
from algorithms.trees.selection import CRITERIA, Assessed, Constant, Measured, Ranked, Step, Thresholded, select
from algorithms.trees.tree import Feature, Node
from inputs import drafts, limits
from inputs.errors import InputError
from inputs.kinds.cases import CASES, Cases
from inputs.settings import Choice, names, setting
from tracers.kit.frame import Cell, Columns, Frame, Panel, Row, Table, excerpt, nearby
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Tex, Value
from tracers.kit.questions import Option, Pick, Question
from tracers.kit.recording import record
from tracers.trees import questions, tables
from tracers.trees.impurity_curves import ImpurityCurves
from tracers.trees.narration import best_cut, some, when
from tracers.trees.plots import curve, curve_axes
from tracers.trees.workings import (
    ENTROPY,
    GINI,
    Measure,
    contenders,
    cut_name,
    filled,
    gain_working,
    gini_working,
    ratio_working,
    tally,
)

SYMBOLS = {"gain": Tex("g(D, A)"), "ratio": Tex("g_R(D, A)"), "gini": Tex(r"\operatorname{Gini}(D, A)")}
WORKINGS: dict[str, Callable[[Score], list[Say]]] = {"gain": gain_working, "ratio": ratio_working, "gini": gini_working}
FEATURES_SHOWN = 6


@dataclass(frozen=True)
class Settings:
    rows: tuple[str, ...] | None = setting(names)
    cut_by: str = setting(Choice("gain", "gini"), "gain")


def measure_of(criterion: str) -> Measure:
    return GINI if criterion == "gini" else ENTROPY


class SelectionReplay(Replay):
    widths = (10, 8)
    header = ((Say("grow_feature"), 3.4), (Say("criterion"), 3), (Say("value"), 2))

    def __init__(self, data: Cases, settings: Settings) -> None:
        assert data.roles.label
        self.data, self.cut_by = data, settings.cut_by
        rows = data.training if settings.rows is None else data.rows_named(settings.rows, "rows")
        if len(set(data.y[rows])) < 2:
            raise InputError("too_few_rows_chosen")
        self.trace = record(select(data.features, data.y, rows, self.cut_by, data.hand_sized), True, 1, (), Ranked)
        self.times = {id(step): time for time, step in enumerate(self.trace.steps)}
        self.assessed = {(step.feature, step.criterion): step for step in self.trace.all(Assessed)}
        self.constant = {step.feature: step for step in self.trace.all(Constant)}
        self.ranked: dict[str, Ranked] = {step.criterion: step for step in self.trace.all(Ranked)}
        self.node = Node.under(None, 0, self.trace.steps[0].counts)
        self.node.rows = rows
        self.curves = ImpurityCurves(data.classes, self.node.counts)
        self.problem = Say("problem", label=data.roles.label.name, n=len(rows))

    def frame(self, step: Step) -> Frame:
        columns = self.columns(step)
        match step:
            case Measured(name, counts, impurity):
                slots = {"tally": tally(counts, self.data.classes), "terms": measure_of(name).terms(counts)}
                return Frame(Say(f"measured_{name}", n=counts.sum(), value=Lit(impurity), **slots), "whole", columns)
            case Constant(feature):
                return Frame(Say("constant", feature=feature.name), "ratio", columns)
            case Thresholded(feature, _, scan):
                said = Say("grow_scanned_thresholds", feature=feature.name, count=len(scan))
                return Frame(said, "group", columns, best_cut(scan, measure_of(self.cut_by)))
            case Assessed(criterion, _, _, score):
                key = {"gain": "gained", "ratio": "grow_rated", "gini": "indexed"}[criterion]
                said = Say(key, feature=cut_name(score.test), count=len(filled(score)))
                return Frame(said, criterion, columns, WORKINGS[criterion](score))
            case Ranked():
                said, *asides = self.verdict(step)
                return Frame(said, "choose", columns, asides)
            case _:
                assert_never(step)

    def verdict(self, step: Ranked) -> list[Say]:
        if not step.tied:
            return [Say("no_choice")]
        best = self.assessed[step.tied[0], step.criterion].value
        values = contenders(step.values, best)
        agreed = len({ranked.tied[0] for ranked in self.ranked.values()}) == 1
        return [
            Say(f"ranked_{step.criterion}", feature=step.tied[0].name, values=values, best=Lit(best)),
            *when(len(step.tied) > 1, Say("tie", features=some([feature.name for feature in step.tied]))),
            *when(step.criterion == CRITERIA[-1], Say("agreed" if agreed else "disagreed")),
        ]

    def columns(self, step: Step, hide: bool = False) -> Columns:
        """With `hide`, as they stand while the step is being asked for."""
        shown = step if isinstance(step, Assessed) else None
        if isinstance(step, Ranked) and step.tied and not hide:
            shown = self.assessed[step.tied[0], step.criterion]
        before = step.impurity if isinstance(step, Measured) and not hide else shown.score.before if shown else None
        if isinstance(step, Constant | Thresholded):
            before = self.trace.steps[0].impurity
        plot = self.curves.plot(before, shown.score if shown and not hide else None)
        return [[plot, self.side_by_side(step, hide)], [self.beside(step, hide)]]

    def beside(self, step: Step, hide: bool) -> Panel:
        match step:
            case Thresholded(feature, _, scan):
                measure, id = measure_of(self.cut_by), f"cuts-{self.data.features.index(feature)}"
                return curve(curve_axes(id, [scan], measure), scan, measure, -1 if hide else scan.best[0])
            case Assessed("ratio", _, _, score):
                return tables.groups(self.data, self.node, score, None)
            case Assessed(criterion, _, _, score):
                return tables.regrouped(self.data, self.node, score, measure_of(criterion), hide)
            case Ranked() if step.tied and not hide:
                top = float(max(step.values)) or 1
                rows = [
                    Row(
                        [cut_name(s.test), Cell(value, bar=float(value) / top)],
                        "focus" if s.test.feature in step.tied else "",
                    )
                    for s, value in zip(step.scores, step.values, strict=True)
                ]
                return Table(Say(f"name_{step.criterion}"), [], rows)
        return tables.rows_at(self.data, self.node, Say("the_rows"))

    def side_by_side(self, step: Step, hide: bool) -> Table:
        now, features = self.times[id(step)] - hide, self.data.features

        def reached(other: Step | None) -> bool:
            return other is not None and self.times[id(other)] <= now

        def cells(feature: Feature) -> list[Value]:
            if reached(self.constant.get(feature)):
                return [self.trace.steps[0].impurity, 0, 0, "–", self.trace.steps[1].impurity]
            found: list[Value] = []
            for criterion in CRITERIA:
                done, ranked = self.assessed.get((feature, criterion)), self.ranked.get(criterion)
                if done and reached(done):
                    won = ranked and reached(ranked) and feature in ranked.tied
                    lead = {"gain": [done.score.after], "ratio": [done.score.split_info], "gini": []}[criterion]
                    found += [*lead, Cell(done.value, "focus" if done is step else "good" if won else "")]
            return found + [None] * (5 - len(found))

        current = step.feature if isinstance(step, Assessed | Constant | Thresholded) else None
        current = step.tied[0] if isinstance(step, Ranked) and step.tied and not hide else current
        most = limits.COLUMNS if isinstance(step, Ranked) and hide else FEATURES_SHOWN
        shown = nearby(len(features), features.index(current) if current else 0, most)
        rows = [Row([features[j].name, *cells(features[j])]) for j in shown]
        header = ["", *map(Tex, ("H(D|A)", "g", "H_A", "g_R", r"\operatorname{Gini}"))]
        return Table(Say("side_by_side", excerpt=excerpt(len(rows), len(features))), header, rows)

    def question(self, step: Step) -> Question | None:
        question = self.asked(step)
        return question and replace(question, columns=self.columns(step, hide=True))

    def asked(self, step: Step) -> Question | None:
        match step:
            case Measured(name, counts, impurity):
                return questions.ask_impurity(measure_of(name), counts, impurity, Tex("D"), self.data.classes)
            case Thresholded():
                return questions.ask_cut(step.scan, measure_of(self.cut_by))
            case Assessed(criterion, _, _, score):
                asks = {"gain": questions.ask_gain, "ratio": questions.ask_ratio, "gini": questions.ask_split_gini}
                return asks[criterion](score)
            case Ranked(criterion, values, tied, scores) if len(scores) > 1:
                features = [score.test.feature for score in scores]
                slip = Say("grow_slip_largest") if criterion == "gini" else None
                options = [
                    Option(f.name, slip=slip if v == max(values) else None)
                    for f, v in zip(features, values, strict=True)
                ]
                rule = Say("grow_rule_entropy" if criterion == "gain" else f"grow_rule_{criterion}")
                ask = Say("ask_best", criterion=Say(f"name_{criterion}"), rule=rule)
                return Pick(ask, options, [*map(features.index, tied)])
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Measured(name, _, impurity):
                return Row([None, measure_of(name).of("D"), impurity])
            case Constant(feature):
                return Row([Say("constant_line", feature=feature.name)])
            case Assessed(criterion, _, value, score):
                return Row([cut_name(score.test) if criterion == "gain" else None, SYMBOLS[criterion], value])
            case Ranked(criterion, _, tied) if tied:
                return Row([Say("grow_closed_line", where=Say(f"name_{criterion}"), label=tied[0].name)], "good")
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Measured | Ranked):
            return Say("phase_start" if isinstance(step, Measured) else "phase_end")
        return Say("grow_phase", where=step.feature.name)

    def finish(self) -> Outcome:
        entropy, gini = (step.impurity for step in self.trace.all(Measured))
        chosen = {criterion: step.tied[0].name for criterion, step in self.ranked.items() if step.tied}

        def described(feature: Feature) -> dict[str, Value]:
            if feature in self.constant:
                return {"conditional_entropy": entropy, "gain": 0, "split_info": 0, "gain_ratio": None, "gini": gini}
            score = self.assessed[feature, "gain"].score
            return {
                "threshold": score.test.threshold,
                "conditional_entropy": score.after,
                "gain": score.gain,
                "split_info": score.split_info,
                "gain_ratio": score.ratio,
                "gini": self.assessed[feature, "gini"].value,
            }

        features = {feature.name: described(feature) for feature in self.data.features}
        answer = {"entropy": entropy, "gains": tuple(scores["gain"] for scores in features.values())}
        answer |= {f"by_{criterion}": name for criterion, name in chosen.items()}
        return Outcome("done", {"entropy": entropy, "gini": gini, "features": features, "chosen": chosen}, answer)


def criteria_disagree(replay: SelectionReplay) -> bool:
    gain, ratio, gini = (replay.ranked[criterion].tied for criterion in CRITERIA)
    return len(gain) == len(ratio) == len(gini) == 1 and gain != ratio


FRESH = Fresh(lambda random: (drafts.cases(random, 8, (2, 4)), {}), criteria_disagree, 11)
LESSON = Lesson(CASES, Settings, SelectionReplay, FRESH)
