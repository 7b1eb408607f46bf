"""The text classification lesson."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.bayes.text import (
    Absent,
    Counted,
    Decided,
    Listed,
    Model,
    Multiplied,
    Queried,
    Split,
    Step,
    Tested,
    Vectorised,
    Weighed,
    every_nth,
    hold_out,
    text_bayes,
)
from inputs import drafts
from inputs.errors import InputError, quoted
from inputs.kinds.texts import MESSAGES, Messages
from inputs.segmentation import words_of
from inputs.settings import Amount, Choice, Whole, setting, words
from tracers.bayes import verdicts
from tracers.bayes.text_panels import Evidence, Panels, lead
from tracers.kit.frame import Columns, Frame, Row, Table
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, joined, total
from tracers.kit.questions import Fill, Question
from tracers.kit.recording import record


@dataclass(frozen=True)
class Settings:
    query: str | None = setting(words)
    model: str = setting(Choice("multinomial", "bernoulli"), "multinomial")
    lambda_: Fraction = setting(Amount(0, 1000), "1")
    holdout: int = setting(Whole(2, 100), "4")


def some(listed: Sequence[str], most: int = 8) -> list[str]:
    return [*listed[:most], *["…"] * (len(listed) > most)]


class TextBayesReplay(Replay):
    widths = (1, 1)

    def __init__(self, data: Messages, settings: Settings) -> None:
        self.data, self.classes, self.kind = data, data.classes, settings.model
        self.rows = np.arange(len(data.y)) if data.held_out is None else np.flatnonzero(~data.held_out)
        if untrained := set(range(len(data.classes))) - set(data.y[self.rows].tolist()):
            raise InputError("class_not_trained", text=data.classes[min(untrained)])
        if not any(data.words[i] for i in self.rows):
            raise InputError("no_words")
        self.message = settings.query or data.texts[self.rows[0]]
        self.query = words_of(self.message, data.segment)
        self.lam = settings.lambda_ if data.hand_sized else float(settings.lambda_)
        self.holdout = settings.holdout
        steps = list(self.run())
        closing = Counted | Queried | Absent | Multiplied | Decided | Tested
        self.trace = record(steps, len(steps) <= 60, 4000, Weighed, closing)
        self.model: Model = self.trace.steps[0].model
        self.verdict = self.trace.last(Decided).verdict
        self.pair = sorted(np.argsort(np.negative(self.verdict.log_joint), kind="stable")[:2].tolist())
        self.evidence = [step for step in steps if isinstance(step, Evidence)]
        self.panels = Panels(data, self.rows, self.model, self.evidence, self.pair)
        self.names = dict(zip("ab", (self.classes[k] for k in self.pair), strict=True))
        self.header = [("", 3), *((name, 2) for name in self.names.values()), (Say("log_ratio"), 2)]
        slots = {"n": len(self.rows), "model": Say(self.kind), "lam": self.lam, "message": quoted(self.message)}
        self.problem = Say("problem" if settings.query else "problem_first_row", **slots)

    def run(self) -> Iterator[Step]:
        data, bernoulli = self.data, self.kind == "bernoulli"
        yield from text_bayes([data.words[i] for i in self.rows], data.y[self.rows], self.query, bernoulli, self.lam)
        held = every_nth(data.y, self.holdout) if data.held_out is None else data.held_out
        if held.any():
            yield hold_out(data.words, data.y, held, bernoulli, float(self.lam))

    def frame(self, step: Step) -> Frame:
        panels, model, classes = self.panels, self.model, self.classes
        V = len(model.bags.vocabulary)
        match step:
            case Split():
                columns = [[panels.messages(first=True, split=False)], [panels.messages(first=True)]]
                return Frame(Say("split", count=len(step.words)), "split", columns)
            case Listed():
                columns = [[panels.messages()], [panels.vocabulary()]]
                return Frame(Say("listed", all=step.words_in_all, V=Lit(V)), "vocabulary", columns)
            case Vectorised():
                x = tuple(step.vector.get(word, 0) for word in panels.words)
                said = Say(f"vector_{self.kind}", x=x, row=int(self.rows[0]) + 1, V=V)
                return Frame(said, "count", [[panels.messages(first=True)], [panels.vectors(0, first=True)]])
            case Counted(k=k):
                slots = {"label": classes[k], "count": step.messages, "n": len(self.rows), "total": step.total}
                lengths = total(len(self.data.words[i]) for i in self.rows[self.data.y[self.rows] == k])
                said = Say(f"counted_{self.kind}", p=Lit(step.prior), lengths=lengths, **slots)
                return Frame(said, "count", [[panels.messages(k)], [panels.vectors(k + 1)]])
            case Queried():
                p, q = model.prior[self.pair]
                said = Say("queried_start", p=p, q=q, s=Lit(lead(step.log_scores, self.pair)), **self.names)
                asides = [Say("unknown", words=some(step.unknown))] * bool(step.unknown)
                asides += [Say("nothing_known")] * (not step.vector) + [Say("two_of_many")] * (len(classes) > 2)
                return Frame(said, "start", self.weighing(0), asides)
            case Weighed():
                return self.weighed(step)
            case Absent():
                lacking = np.delete(model.P, [panels.position[s.word] for s in panels.weighed], axis=1)
                terms = [total((Tex(r"\ln @p", p=1 - p) for p in lacking[k, :5]), 9) for k in self.pair]
                more = Tex(r" + \cdots" if step.words > 5 else "")
                u, v = (step.logs[k] for k in self.pair)
                said = Say(
                    "absent_words", count=step.words, us=terms[0], vs=terms[1], more=more, u=u, v=v, **self.names
                )
                return Frame(said, "absent", self.weighing(len(self.evidence) - 1), self.moved(step))
            case Multiplied():
                asides = [self.product(k) for k in self.pair]
                key = "underflowed" if step.underflowed else "multiplied"
                return Frame(Say(key, count=step.factors), "decide", self.ending(False), asides)
            case Decided(verdict=verdict):
                if verdict.posterior is None:
                    return Frame(Say("all_zero"), "decide", self.ending(True))
                k = verdict.best[0]
                gaps = (Tex("e^{@gap}", gap=score - verdict.log_joint[k]) for score in np.delete(verdict.log_joint, k))
                said = Say("decided", label=classes[k], others=total(gaps, 5), p=Lit(verdict.posterior[k]))
                return Frame(said, "decide", self.ending(True), verdicts.tie_note(classes, verdict))
            case Tested():
                how = Say("by_rule", nth=self.holdout) if self.data.held_out is None else Say("by_marks")
                slots = {"right": step.right, "n": len(step.rows), "trained": step.trained_on, "base": step.baseline}
                said = Say("tested", how=how, accuracy=Lit(self.accuracy(step)), **slots)
                return Frame(said, "test", [[panels.tested(step)], [panels.telling(), panels.confusion(step)]])
            case _:
                assert_never(step)

    def accuracy(self, step: Tested) -> Value:
        return Fraction(step.right, len(step.rows)) if self.data.hand_sized else step.right / len(step.rows)

    def weighed(self, step: Weighed) -> Frame:
        model, ratio = self.model, self.panels.ratio(step.word)
        template = r"\frac{@count + @lam}{@total + @outcomes \times @lam}" if self.lam else r"\frac{@count}{@total}"
        first, second = (
            Tex(template, count=step.counts[k], total=model.totals[k], outcomes=model.outcomes, lam=self.lam)
            for k in self.pair
        )
        p, q = step.probabilities[self.pair]
        m, n = step.counts[self.pair]
        said = Say(f"weighed_{self.kind}", word=step.word, m=m, n=n, first=first, second=second, p=p, q=q, **self.names)
        k = self.panels.favoured(ratio)
        asides = [Say("neutral") if k is None else Say("speaks_for", label=self.classes[k])]
        asides += [Say("repeated", times=step.times)] * (step.times > 1) + self.moved(step)
        return Frame(said, "weigh", self.weighing(self.place(step), step.word), asides)

    def place(self, step: Evidence) -> int:
        return next(at for at, other in enumerate(self.evidence) if other is step)

    def moved(self, step: Weighed | Absent) -> list[Say]:
        before, after = (lead(s.log_scores, self.pair) for s in (self.evidence[self.place(step) - 1], step))
        if before is None or after is None or math.isinf(after):
            return [Say("vetoed", classes=[self.classes[k] for k in self.pair if math.isinf(step.log_scores[k])])]
        slots = {"before": before, "change": Factor(lead(step.logs, self.pair)), "after": Lit(after)}
        if isinstance(step, Absent):
            return [Say("moved_absent", **slots)]
        p, q = step.probabilities[self.pair]
        return [Say("moved", times=Tex("") if step.times == 1 else step.times, ratio=p / q, **slots, **self.names)]

    def product(self, k: int) -> Say:
        factors: list[Value] = [self.model.prior[k]]
        for step in self.evidence[1:]:
            if isinstance(step, Weighed):
                p = step.probabilities[k]
                factors.append(p if step.times == 1 else Tex("@p^{@n}", p=Factor(p, base=True), n=step.times))
            elif isinstance(step, Absent):
                factors.append(Tex("e^{@power}", power=step.logs[k]))
        terms, score = joined(r" \times ", factors, 7), verdicts.joint_of(self.verdict, k)
        return Say("product", label=self.classes[k], terms=terms, score=score)

    def scores(self, logs: Sequence[float], final: bool = False) -> Table:
        verdict = self.verdict if final else None
        return verdicts.score_table(self.classes, Tex(r"\ln P(x, c)"), logs, verdict, verdict.best if verdict else ())

    def weighing(self, done: int, current: str | None = None) -> Columns:
        panels = self.panels
        right = [panels.counts(done, current), self.scores(self.evidence[done].log_scores)]
        return [[panels.query(self.query, done, current), panels.running(done + 1)], right]

    def ending(self, final: bool) -> Columns:
        left, right = self.weighing(len(self.evidence) - 1)
        if final:
            return [left, [right[0], self.scores(self.verdict.log_joint, final)]]
        floats = self.trace.last(Multiplied).float_product
        rows = [
            Row([*verdicts.class_cells(self.classes, [k]), log, floats[k]], "bad" if floats[k] == 0 else "")
            for k, log in enumerate(self.verdict.log_joint)
        ]
        return [left, [right[0], Table(Say("two_ways"), [Tex("c"), Say("sum_of_logs"), Say("float_product")], rows)]]

    def question(self, step: Step) -> Question | None:
        small = self.data.hand_sized
        match step:
            case Listed() if small and step.size <= 30:
                slips = [(Say("slip_all_words"), [step.words_in_all])]
                return Fill(Say("ask_vocabulary"), [(Tex("V"), step.size)], slips)
            case Counted(k=k) if small:
                blanks = [(Tex("P(@label)", label=self.classes[k]), step.prior), (Tex("N_c"), step.total)]
                ask = Say(f"ask_counted_{self.kind}", label=self.classes[k])
                distinct = [(Say("slip_distinct"), [None, np.count_nonzero(self.model.counts[k])])]
                return Fill(ask, blanks[:1]) if self.model.bernoulli else Fill(ask, blanks, distinct)
            case Weighed():
                events = (Tex(r"P(@word \mid @label)", word=step.word, label=name) for name in self.names.values())
                blanks = list(zip(events, step.probabilities[self.pair], strict=True))
                columns = self.weighing(self.place(step) - 1, step.word)
                ask = Say(f"ask_word_{self.kind}", word=step.word, lam=self.lam)
                return Fill(ask, blanks, self.smoothing_slips(step), columns=columns)
            case Decided():
                return verdicts.which_class(self.classes, step.verdict, Say("ask_class"))
        return None

    def smoothing_slips(self, step: Weighed) -> list[tuple[Say, Sequence[Value]]]:
        model, lam = self.model, float(self.lam)
        counts, totals = step.counts[self.pair], model.totals[self.pair]
        if not lam or not totals.all():
            return []
        other = len(model.bags.vocabulary) if model.bernoulli else 2
        return [
            (Say("bayes_slip_unsmoothed"), list(counts / totals)),
            (Say("bayes_slip_denominator"), list((counts + lam) / totals)),
            (Say("bayes_slip_one_lambda"), list((counts + lam) / (totals + lam))),
            (Say(f"slip_other_model_{self.kind}"), list((counts + lam) / (totals + other * lam))),
        ]

    def line(self, step: Step) -> Row | None:
        def row(name: Value, values: Sequence[Value], logs: Sequence[float]) -> Row:
            ratio = lead(logs, self.pair)
            return Row([name, *(values[k] for k in self.pair), "—" if ratio is None else ratio])

        match step:
            case Listed():
                return Row([Say("vocabulary_line", V=step.size)])
            case Counted():
                return Row([Say(f"counted_line_{self.kind}", label=self.classes[step.k], total=step.total)])
            case Queried():
                return row(Say("queried"), list(self.model.prior), step.log_scores)
            case Weighed():
                name = step.word if step.times == 1 else Say("times", word=step.word, times=step.times)
                return row(name, list(step.probabilities), step.logs)
            case Absent():
                return row(Say("absent"), [Tex("e^{@power}", power=round(log, 2)) for log in step.logs], step.logs)
            case Multiplied():
                return row(Tex(r"\ln P(x, c)"), self.verdict.log_joint, self.verdict.log_joint)
            case Decided():
                return verdicts.verdict_line(self.classes, step.verdict)
            case Tested():
                return Row([Say("tested_line", right=step.right, n=len(step.rows))])
        return None

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        if isinstance(step, Weighed):
            k = self.panels.favoured(self.panels.ratio(step.word))
            return step.word, "—" if k is None else Say("favours", label=self.classes[k])
        return verdicts.decision(self.classes, step.verdict) if isinstance(step, Decided) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Split | Listed | Vectorised | Counted):
            return Say("phase_learn")
        return Say("phase_weigh" if isinstance(step, Evidence) else "phase_end")

    def finish(self) -> Outcome:
        model, tested = self.model, self.trace.last(Tested)
        accuracy = {"accuracy": self.accuracy(tested)} if tested else {}
        result = {
            "words": self.query,
            "unknown": self.trace.last(Queried).unknown,
            "vocabulary": self.panels.words,
            "prior": dict(zip(self.classes, model.prior, strict=True)),
            "word_probabilities": dict(zip(self.classes, model.P, strict=True)),
            "accuracy": accuracy.get("accuracy"),
        }
        return verdicts.outcome_of(self.classes, self.verdict, result, accuracy)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    pool = random.sample(("free", "win", "cash", "gift"), 2) + random.sample(("now", "call", "today"), 1)
    pool += random.sample(("class", "lunch", "book", "home"), 2)
    labels = ["spam", "ham", "spam", "ham", random.choice(("spam", "ham"))]
    leanings = {"spam": (4, 4, 3, 1, 1), "ham": (1, 1, 3, 4, 4)}
    rows = [[" ".join(random.choices(pool, leanings[label], k=random.randint(2, 4))), label] for label in labels]
    return [["text", "label"], *rows], {"query": " ".join(random.choices(pool, k=4)), "holdout": "9"}


def worthwhile(replay: TextBayesReplay) -> bool:
    """A word is repeated, one needs the smoothing, the words disagree, and one class wins outright."""
    weighed = replay.panels.weighed
    sides = {replay.panels.favoured(replay.panels.ratio(step.word)) for step in weighed}
    needs_smoothing = any(0 in step.counts for step in weighed)
    repeats = any(step.times > 1 for step in weighed)
    return len(weighed) == 3 and repeats and needs_smoothing and sides >= {0, 1} and len(replay.verdict.best) == 1


LESSON = Lesson(MESSAGES, Settings, TextBayesReplay, Fresh(draft, worthwhile, 14))
