"""The naive Bayes lesson."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

from algorithms.arithmetic import Number, is_exact
from algorithms.bayes.naive import (
    Conditional,
    Decided,
    Fitted,
    Frequencies,
    LeftOut,
    Multiplied,
    Normalised,
    Normals,
    Prior,
    Started,
    Step,
    known,
    naive_bayes,
)
from algorithms.trees.tree import Feature
from inputs import drafts
from inputs.kinds.cases import CASES_WITH_GAPS, Cases
from inputs.settings import Amount, Choice, setting, words
from inputs.table import UNKNOWN
from tracers.bayes import verdicts
from tracers.bayes.naive_input import as_modelled, check_known, split_query, value_of
from tracers.bayes.naive_panels import EVERYTHING, NOTHING_YET, Panels
from tracers.kit.frame import Columns, Frame, Panel, Row, Table
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Tex, Value, joined, total
from tracers.kit.questions import Fill, Question
from tracers.kit.recording import record

HALF_TABLE = 6  # Rows that fit above the scores.


@dataclass(frozen=True)
class Settings:
    query: str | None = setting(words)
    lambda_: Fraction = setting(Amount(0, 1000), "1")
    numbers: str = setting(Choice("auto", "categories", "normal"), "auto")
    variance: str = setting(Choice("n", "n-1"), "n")


class NaiveBayesReplay(Replay):
    widths = (5, 6)
    header = ((Say("quantity"), 3), (Say("estimate"), 2))

    def __init__(self, data: Cases, settings: Settings) -> None:
        self.data, self.classes = data, data.classes
        label = data.roles.label
        assert label
        check_known(data)
        # The event that a row has each class. P(flu) reads well, but P(1) does not.
        self.is_class = [Tex("@Y = @c", Y=label.name, c=c) if label.mostly_numbers else c for c in data.classes]
        self.features = features = [
            as_modelled(feature, source, settings.numbers)
            for feature, source in zip(data.features, data.roles.features, strict=True)
        ]
        if settings.query:
            self.asked = split_query(settings.query, features)
            # Spellings that differ only in case are two values only if the reader was told to keep them apart.
            self.x = [
                value_of(text, feature, text in (feature.values or ()))
                for text, feature in zip(self.asked, features, strict=True)
            ]
        else:
            self.x = [feature.column[0].item() if known(feature)[0] else None for feature in features]
            cells = (column.cells[0] for column in data.roles.features)
            self.asked = ["?" if value is None else cell for value, cell in zip(self.x, cells, strict=True)]
        self.lam = settings.lambda_ if data.hand_sized else float(settings.lambda_)
        steps = naive_bayes(features, data.y, self.x, self.lam, settings.variance == "n-1")
        short = len(features) * len(self.classes) <= 60
        closing = LeftOut | Multiplied | Normalised | Decided
        self.trace = record(steps, short, 1000, Conditional | Fitted, closing)
        self.model, self.verdict = self.trace.steps[0].model, self.trace.last(Decided).verdict
        self.panels = Panels(data, features, self.model, self.x, self.lam)
        key = "problem" if settings.query else "problem_first_row"
        self.problem = Say(key, n=len(data.y), x=tuple(self.asked), lam=self.lam)

    def fraction(self, count: int, among: int, outcomes: int, probability: Number) -> Value:
        """The estimate with its numbers, unreduced as the book leaves it, and then reduced."""
        above, below = count + self.lam, among + outcomes * self.lam
        template = r"\frac{@count + @lam}{@among + @outcomes \times @lam}"
        smoothed = [Tex(template, count=count, among=among, outcomes=outcomes, lam=self.lam)] * bool(self.lam)
        lowest = is_exact(probability) and probability.denominator == below
        plain = [Tex(r"\frac{@a}{@b}", a=above, b=below)] * (not lowest)
        worked = smoothed + plain or [Tex(r"@a \div @b", a=above, b=below)]
        return joined(" = ", [*worked, Lit(probability)])

    def event(self, step: Conditional) -> Tex:
        feature = self.features[step.j]
        assert feature.values
        slots = {"name": feature.name, "value": feature.values[step.value], "label": self.is_class[step.k]}
        return Tex(r"P(@name = @value \mid @label)", **slots)

    def frame(self, step: Step) -> Frame:
        panels, classes, N = self.panels, self.classes, len(self.data.y)
        smoothing = "smoothed" if self.lam else "plain"
        match step:
            case Started():
                return Frame(
                    Say("started"),
                    "prior",
                    [[panels.rows()], [panels.probabilities(NOTHING_YET), self.scores(0)]],
                    self.opening_asides(step),
                )
            case Prior(k=k):
                worked = self.fraction(step.count, N, len(classes), step.probability)
                slots = {"label": classes[k], "count": step.count, "n": N, "K": len(classes), "worked": worked}
                right = [panels.probabilities((-1, k, 0), (-1, k, 0)), panels.class_tally(k)]
                said = Say(f"prior_{smoothing}", c=self.is_class[k], **slots)
                return Frame(said, "prior", [[panels.rows(k=k)], right])
            case Conditional(j=j, k=k, value=value):
                values = self.features[j].values or ()
                said = Say(
                    f"conditional_{smoothing}",
                    name=self.features[j].name,
                    value=values[value],
                    label=classes[k],
                    count=step.count,
                    among=step.class_count,
                    S=len(values),
                    event=self.event(step),
                    worked=self.fraction(step.count, step.class_count, len(values), step.probability),
                )
                whole = step.every_value is not None
                asides = [Say(f"zero_{smoothing}")] * (step.count == 0) + [Say("same_way")] * whole
                asides += self.lacking(k, step.class_count)
                table = panels.probabilities((j, k, len(values) if whole else value), (j, k, value))
                return Frame(
                    said, "conditional", [[panels.rows(j, k, value)], [table, panels.value_tally(step)]], asides
                )
            case Fitted():
                return self.fitted(step)
            case LeftOut(j=j):
                key = "unknown_value" if self.asked[j] in UNKNOWN else "unseen_value"
                right = [panels.probabilities(EVERYTHING, (j, 0, -1)), self.scores(0)]
                said = Say(key, name=self.features[j].name, value=self.asked[j])
                return Frame(said, "multiply", [[panels.rows(j)], right])
            case Multiplied(k=k):
                terms = joined(r" \times ", step.factors, 9 if is_exact(step.joint) else 6)  # Decimals are wider.
                score = verdicts.joint_of(self.verdict, k)
                slots = {"label": classes[k], "c": self.is_class[k], "x": tuple(self.asked)}
                said = Say("multiplied", terms=terms, joint=Lit(score), **slots)
                asides = [Say("vetoed")] * math.isinf(step.log_joint) + [Say("in_logs")] * (step.joint is None)
                return Frame(said, "multiply", self.scoring(k, k + 1), asides)
            case Normalised():
                k, scores = self.verdict.best[0], [verdicts.joint_of(self.verdict, k) for k in range(len(classes))]
                slots = {"c": self.is_class[k], "joint": scores[k], "terms": total(scores, 5)}
                return Frame(Say("normalised", p=Lit(step.posterior[k]), **slots), "normalise", self.ending([]))
            case Decided(verdict=verdict):
                if verdict.posterior is None:
                    return Frame(Say("all_zero"), "decide", self.ending([]))
                k = verdict.best[0]
                said = Say("decided", label=classes[k], chosen=Lit(classes[k]), risk=1 - verdict.posterior[k])
                return Frame(said, "decide", self.ending(verdict.best), verdicts.tie_note(classes, verdict))
            case _:
                assert_never(step)

    def lacking(self, k: int, counted: int) -> list[Say]:
        return [Say("lacking", count=self.model.sizes[k] - counted)] * bool(counted < self.model.sizes[k])

    def opening_asides(self, step: Started) -> list[Say]:
        pairs = list(zip(self.data.features, self.features, strict=True))
        coded = [given.name for given, used in pairs if used.values and not given.values]
        normal = [used.name for _, used in pairs if not used.values]
        S = [len(feature.values) for feature in self.features if feature.values]
        full = step.full_table if step.full_table < 10**10 else float(step.full_table)
        sizes = {"product": joined(r" \times ", S, 8), "sum": total(S, 8), "full": full, "naive": step.naive_table}
        return [
            *[Say("table_sizes", K=len(self.classes), **sizes)] * (len(S) > 1),
            *[Say("coded", names=coded[:6] + ["…"] * (len(coded) > 6))] * bool(coded),
            *[Say("continuous", names=normal[:6] + ["…"] * (len(normal) > 6))] * bool(normal),
            *[Say("parts_ignored")] * (self.data.held_out is not None),
        ]

    def fitted(self, step: Fitted) -> Frame:
        j, k, panels = step.j, step.k, self.panels
        table: Normals = self.model.tables[j]
        said = Say(
            "fitted",
            name=self.features[j].name,
            label=self.classes[k],
            n=table.sizes[k],
            sum=table.sums[k],
            mean=step.mean,
            squares=0 if step.widened else table.squares[k],
            divisor=table.divisor[k],
            variance=0 if step.widened else step.variance,
        )
        asides = [Say("widened", variance=step.variance)] * step.widened + self.lacking(k, table.sizes[k])
        if step.density is not None:
            asides.append(Say("height", x=self.x[j], density=Lit(step.density)))
        right: list[Panel] = [panels.probabilities((j, k, 0), (j, k, 0)), panels.curves(step)]
        return Frame(said, "conditional", [[panels.rows(j, k)], right], asides)

    def scores(self, known: int, focus: Sequence[int] = (), final: bool = False) -> Table:
        scores = [verdicts.joint_of(self.verdict, k) for k in range(known)]
        heading = Tex(r"P(c) \prod P(x^{(j)} \mid c)")
        return verdicts.score_table(self.classes, heading, scores, self.verdict if final else None, focus)

    def scoring(self, k: int, known: int) -> Columns:
        panels = self.panels
        return [
            [panels.probabilities(EVERYTHING, using=k)],
            [panels.probabilities(EVERYTHING), self.scores(known, [k])],
        ]

    def ending(self, focus: Sequence[int]) -> Columns:
        normalised, panels = self.trace.last(Normalised), self.panels
        leader = self.verdict.best[0] if normalised else 0
        scores = self.scores(len(self.classes), focus, True)
        if normalised and len(normalised.beliefs) > HALF_TABLE:
            return [[panels.beliefs(normalised, leader)], [panels.probabilities(EVERYTHING), scores]]
        above = panels.beliefs(normalised, leader) if normalised else panels.probabilities(EVERYTHING)
        return [[panels.probabilities(EVERYTHING, using=leader)], [above, scores]]

    def question(self, step: Step) -> Question | None:
        panels, classes, lam = self.panels, self.classes, self.lam
        match step:
            case Prior(k=k):
                N = len(self.data.y)
                columns: Columns = [[panels.rows()], [panels.probabilities((-1, k, -1)), self.scores(0)]]
                key = "ask_prior" if self.data.hand_sized else "ask_prior_counted"
                ask = Say(key, label=classes[k], lam=lam, count=step.count, n=N)
                blank = Tex("P(@c)", c=self.is_class[k]), step.probability
                return Fill(ask, [blank], self.smoothing_slips(step.count, N), columns=columns)
            case Conditional(j=j, k=k, value=value) if value == self.x[j] and self.data.hand_sized:
                table: Frequencies = self.model.tables[j]
                upto = (j, k, value - 1 if step.every_value is None else -1)
                columns = [[panels.rows(j)], [panels.probabilities(upto, (j, k, value)), self.scores(0)]]
                reverse = (step.count + lam) / (int(table.counts[:, value].sum()) + len(classes) * lam)
                slips = [
                    *self.smoothing_slips(step.count, step.class_count),
                    (Say("slip_outcomes"), [(step.count + lam) / (step.class_count + len(classes) * lam)]),
                    (Say("slip_all_rows"), [(step.count + lam) / (len(self.data.y) + table.P.shape[1] * lam)]),
                    (Say("slip_reversed"), [reverse]),
                ]
                ask = Say("ask_conditional", event=self.event(step), lam=lam)
                return Fill(ask, [(self.event(step), step.probability)], slips, columns=columns)
            case Multiplied(k=k) if step.joint is not None and len(step.factors) <= 9:
                columns = self.scoring(k, k)
                slips = [(Say("slip_no_prior"), [step.joint / step.factors[0]])]
                return Fill(Say("ask_joint", label=classes[k]), [(Say("score"), step.joint)], slips, columns=columns)
            case Normalised() if self.verdict.joint is not None:
                k = self.verdict.best[0]
                slips = [(Say("slip_not_normalised"), [self.verdict.joint[k]])]
                blank = Tex(r"P(@c \mid x)", c=self.is_class[k]), step.posterior[k]
                return Fill(Say("ask_posterior", label=classes[k]), [blank], slips)
            case Decided():
                return verdicts.which_class(classes, step.verdict, Say("ask_class"))
        return None

    def smoothing_slips(self, count: int, among: int) -> list[tuple[Say, Sequence[Value]]]:
        slips: list[tuple[Say, Sequence[Value]]] = [
            (Say("bayes_slip_unsmoothed"), [Fraction(count, among)]),
            (Say("bayes_slip_denominator"), [(count + self.lam) / among]),
            (Say("bayes_slip_one_lambda"), [(count + self.lam) / (among + self.lam)]),
        ]
        return slips if self.lam else []

    def line(self, step: Step) -> Row | None:
        match step:
            case Prior():
                return Row([Tex("P(@c)", c=self.is_class[step.k]), step.probability])
            case Conditional():
                return Row([self.event(step), step.probability])
            case Fitted():
                name = Say("normal_line", name=self.features[step.j].name, label=self.classes[step.k])
                return Row([name, (step.mean, math.sqrt(step.variance))])
            case LeftOut():
                return Row([Say("left_out_line", name=self.features[step.j].name)])
            case Multiplied(k=k):
                return Row([Say("score_of", label=self.classes[k]), verdicts.joint_of(self.verdict, k)])
            case Normalised():
                k = self.verdict.best[0]
                return Row([Tex(r"P(@c \mid x)", c=self.is_class[k]), step.posterior[k]])
            case Decided():
                return verdicts.verdict_line(self.classes, step.verdict)
        return None

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return verdicts.decision(self.classes, step.verdict) if isinstance(step, Decided) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Conditional | Fitted):
            return Say("phase_feature", name=self.features[step.j].name)
        return Say("phase_prior" if isinstance(step, Started | Prior) else "phase_classify")

    def finish(self) -> Outcome:
        classes, model = self.classes, self.model

        def estimates(feature: Feature, table: Frequencies | Normals, k: int) -> dict[str, Value]:
            if isinstance(table, Normals):
                return {"mean": table.mean[k], "variance": table.variance[k]}
            return dict(zip(feature.values or (), table.P[k], strict=True))

        pairs = list(zip(self.features, model.tables, strict=True))
        result = {
            "query": list(self.asked),
            "left_out": [self.features[step.j].name for step in self.trace.all(LeftOut)],
            "prior": dict(zip(classes, model.prior, strict=True)),
            "conditional": {
                label: {feature.name: estimates(feature, table, k) for feature, table in pairs}
                for k, label in enumerate(classes)
            },
        }
        joint = [verdicts.joint_of(self.verdict, k) for k in range(len(classes))]
        return verdicts.outcome_of(classes, self.verdict, result, {"prior": list(model.prior), "joint": joint})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    rows = drafts.cases(random, random.randint(8, 11), (2, 3))
    for row in random.sample(rows[1:], 2):  # Some noise, or each class would keep to values of its own.
        row[-1] = "yes" if row[-1] == "no" else "no"
    return rows, {"query": f"a{random.randint(1, 2)}, b{random.randint(1, 3)}"}


def worthwhile(replay: NaiveBayesReplay) -> bool:
    """The features disagree about the class, and one class wins outright."""
    if None in replay.x or replay.model.sizes.min() < 3 or len(replay.verdict.best) != 1:
        return False
    first, second = (step.factors for step in replay.trace.all(Multiplied))
    return (first[1] - second[1]) * (first[2] - second[2]) < 0


LESSON = Lesson(CASES_WITH_GAPS, Settings, NaiveBayesReplay, Fresh(draft, worthwhile, 20))
