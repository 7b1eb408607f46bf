"""The string kernel lesson."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number, Root, ties
from algorithms.support_vectors.string_kernel import (
    GRAM_STRINGS,
    Amount,
    Extended,
    Measured,
    Normalised,
    Ranked,
    Shared,
    Started,
    Step,
    Summed,
    Tabulated,
    Weighed,
    string_kernel,
)
from inputs import drafts, settings
from inputs.errors import InputError, quoted
from inputs.kinds.texts import STRINGS, Texts
from inputs.settings import Whole, setting, vector
from tracers.kit.frame import Columns, Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Tex, Value, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import record
from tracers.support_vectors.string_panels import Panels, in_powers, power, span, visible

MOST_CELLS = 600_000_000  # Of all the tables together: a few seconds' work.


@dataclass(frozen=True)
class Settings:
    n: int = setting(Whole(1, 10), "2")
    decay: Fraction = setting(settings.Amount(0.001, 1), "1/2")
    pair: tuple[Fraction, ...] = setting(vector, "1, 2")


def equated(amount: Amount) -> Value:
    """In powers of λ, where they are known, and then as a number."""
    if not amount.polynomial:
        return Lit(amount.value)
    return Tex("@powers = @value", powers=in_powers(amount, most=10), value=Lit(amount.value))


def legible(cosine: Number) -> Value:
    """A root is hard to compare with the decimals of the ranking."""
    return Lit(float(cosine) if isinstance(cosine, Root) else cosine)


def check_work(strings: Sequence[str], s: str, n: int) -> None:
    letters, squares = sum(map(len, strings)), sum(len(t) ** 2 for t in strings)
    if n * (squares + len(s) * letters + letters**2 / 2 * (len(strings) <= GRAM_STRINGS)) > MOST_CELLS:
        raise InputError("too_many_letters", limit=f"{MOST_CELLS:,}")


class StringKernelReplay(Replay):
    widths = (6, 5)

    def __init__(self, data: Texts, chosen: Settings) -> None:
        self.strings, self.n = data.texts, chosen.n
        if len(chosen.pair) != 2 or not set(chosen.pair) <= set(range(1, len(self.strings) + 1)):
            raise InputError("bad_pair", rows=len(self.strings))
        self.pair = int(chosen.pair[0]) - 1, int(chosen.pair[1]) - 1
        self.s, self.t = (self.strings[row] for row in self.pair)
        check_work(self.strings, self.s, self.n)
        self.exact = data.hand_sized and chosen.decay.denominator <= 10**6
        self.lam = chosen.decay if self.exact else float(chosen.decay)
        self.trace = record(string_kernel(self.strings, self.pair, self.n, self.lam), True, 1, (), Normalised | Ranked)
        self.start: Started = self.trace.steps[0]
        self.shared: list[Shared] = self.trace.all(Shared)
        self.panels = Panels(self.strings, self.pair, self.shared)
        self.problem = Say("problem", s=quoted(self.s), t=quoted(self.t), n=self.n, lam=self.lam)
        self.header = [(Say("quantity"), 3), *[(Say("in_powers"), 4)] * self.exact, (Say("value"), 3)]

    def frame(self, step: Step) -> Frame:
        panels, n, everything = self.panels, self.n, len(self.shared)
        match step:
            case Started():
                a, b = (count if count < 10**9 else float(count) for count in step.choices)
                said = Say("started", n=n, p=len(self.s), q=len(self.t), a=a, b=b)
                aside = Say("all_listed" if step.complete else "some_listed", count=everything)
                return Frame(said, "shared", [panels.letters(), [panels.features(0)]], [aside])
            case Shared():
                slots = {"a": self.added(step.in_s), "b": self.added(step.in_t), "product": equated(step.product)}
                factors = {"x": in_powers(step.in_s.phi, True), "y": in_powers(step.in_t.phi, True)}
                said = Say("shared", u=visible(step.u), p=step.in_s.count, q=step.in_t.count, **slots, **factors)
                return Frame(
                    said, "weigh", [panels.letters(step), [panels.features(self.shared.index(step) + 1, step)]]
                )
            case Summed():
                terms = total((in_powers(shared.product, True) for shared in self.shared), 6)
                said = Say("summed", terms=terms, total=equated(step.total)) if self.shared else Say("nothing_shared")
                return Frame(said, "sum", [panels.letters(), [panels.features(everything, total=step.total)]])
            case Extended():
                return self.extended(step)
            case Measured():
                name = Tex("s" if step is self.trace.all(Measured)[0] else "t")
                said = Say("measured", name=name, total=equated(step.itself))
                own = panels.own_features(name, step.row, n, self.exact)
                return Frame(said, "normalise", [[own] if own else panels.letters(), [self.kernels(step)]])
            case Normalised():
                k, (a, b) = self.between().value, (own.itself.value for own in self.trace.all(Measured))
                if step.cosine is None:
                    return Frame(Say("too_short", n=n), "normalise", [panels.letters(), [self.kernels(step)]])
                said = Say("normalised", k=k, a=a, b=b, cosine=legible(step.cosine))
                return Frame(said, "normalise", [[panels.angle(float(step.cosine))], [self.kernels(step)]])
            case Tabulated():
                return Frame(Say("tabulated"), "others", [[panels.gram(step.gram)], [panels.listing()]])
            case Ranked():
                best, ranking = step.order[0], panels.ranking(step)
                if not step.cosines[best]:
                    return Frame(Say("none_alike"), "others", [[ranking], [panels.listing()]])
                slots = {"k": step.kernels[best], "a": step.own[self.pair[0]], "b": step.own[best]}
                said = Say("ranked", best=quoted(self.strings[best]), cosine=legible(step.cosines[best]), **slots)
                loudest = max(step.order, key=lambda row: step.kernels[row])
                misled = step.kernels[loudest] > step.kernels[best] * 1.000001
                asides = [Say("tied", count=len(self.best(step)))] * (len(self.best(step)) > 1)
                asides += [Say("unnormalised", other=quoted(self.strings[loudest]))] * bool(misled)
                return Frame(said, "others", [[ranking], [panels.angle(float(step.cosines[best]), best)]], asides)
            case _:
                assert_never(step)

    def best(self, step: Ranked) -> list[int]:
        cosines = np.array([float(step.cosines[row]) for row in step.order])
        return [step.order[at] for at in np.flatnonzero(ties(cosines, cosines[0]))]

    def between(self) -> Amount:
        return self.trace.last(Extended).total

    def added(self, weighed: Weighed) -> Value:
        terms = [power(span(positions)) for positions in weighed.occurrences]
        terms += [Tex(r"\cdots")] * (weighed.count > len(terms))
        return Tex("@terms = @value", terms=total(terms), value=weighed.phi.value)

    def extended(self, step: Extended) -> Frame:
        # The worked entry is the last of the largest.
        i, j = divmod(step.E.size - 1 - int(np.argmax(step.E.ravel()[::-1])), step.E.shape[1])
        entry = Amount(step.E[i, j], step.polynomials[i][j] if step.polynomials else None)
        panels, m = self.panels, step.length
        if m == 1:
            columns: Columns = [[panels.table(step, (i, j))], [panels.features(len(self.shared))]]
            said = Say("first_table")
        else:
            before: Extended = self.trace.all(Extended)[m - 2]
            sources = [(a, b) for a, b in np.argwhere(before.E[:i, :j] > 0).tolist()]
            terms = [
                Tex(r"@gap \cdot @weight", gap=power(i - a + j - b), weight=in_powers(panels.entry(before, a, b), True))
                for a, b in (sources if len(sources) <= 5 else sources[:3] + sources[-3:])
            ]
            said = Say("next_table", m=m, before=m - 1, i=i + 1, j=j + 1, terms=total(terms, 5), entry=equated(entry))
            said = said if sources else Say("empty_table", m=m)
            lit = (i, j) if sources else None
            columns = [[panels.table(step, lit)], [panels.table(before, lit, sources)]]
        key = "same_total" if self.start.complete else "table_total"
        return Frame(said, "table", columns, [Say(key, total=equated(step.total))] * (m == self.n))

    def kernels(self, upto: Measured | Normalised) -> Value:
        first, second = self.trace.all(Measured)
        return self.panels.kernels(self.between(), first.itself, None if upto is first else second.itself)

    def question(self, step: Step) -> Question | None:
        panels, lam = self.panels, self.lam
        match step:
            case Shared():
                sides = step.in_s, step.in_t
                if any(side.count > len(side.occurrences) for side in sides):
                    return None
                spans = [[span(positions) for positions in side.occurrences] for side in sides]
                slips: list[tuple[Say, Sequence[Value]]] = [
                    (Say("slip_span"), [sum(lam ** (length - 1) for length in side) for side in spans]),
                    (Say("slip_first_only"), [lam ** side[0] for side in spans]),
                    (Say("slip_no_gaps"), [len(side) * lam**self.n for side in spans]),
                ]
                blanks = [(Tex(r"\phi_u(s)"), step.in_s.phi.value), (Tex(r"\phi_u(t)"), step.in_t.phi.value)]
                columns: Columns = [panels.letters(), [panels.features(self.shared.index(step), step)]]
                return Fill(Say("ask_weights", u=visible(step.u), lam=lam), blanks, slips, columns=columns)
            case Summed():
                return Fill(Say("ask_sum", lam=lam), [(Tex("k_n(s, t)"), step.total.value)])
            case Normalised() if step.cosine is not None:
                k, (a, b) = self.between().value, (own.itself.value for own in self.trace.all(Measured))
                slips = [(Say("slip_no_root"), [k / (a * b)]), (Say("slip_not_normalised"), [k])]
                return Fill(Say("ask_cosine"), [(Tex(r"\cos \theta"), step.cosine)], slips)
            case Ranked() if self.trace.last(Tabulated) and len(self.strings) <= 8 and step.cosines[step.order[0]]:
                rows, loudest = sorted(step.order), max(step.kernels[row] for row in step.order)
                options = [
                    Option(
                        quoted(self.strings[row]), slip=Say("slip_loudest") if step.kernels[row] == loudest else None
                    )
                    for row in rows
                ]
                return Pick(Say("ask_nearest", s=quoted(self.s)), options, [rows.index(row) for row in self.best(step)])
        return None

    def line(self, step: Step) -> Row | None:
        def row(name: Value, amount: Amount) -> Row:
            return Row([name, *[in_powers(amount, most=2)] * self.exact, amount.value])

        match step:
            case Shared():
                return row(visible(step.u), step.product)
            case Summed():
                return row(Tex("k_n(s, t)"), step.total)
            case Extended() if step.length == self.n:
                return row(Tex(r"\sum E_n(i, j)"), step.total)
            case Measured():
                return row(Tex("k_n(s, s)" if step is self.trace.all(Measured)[0] else "k_n(t, t)"), step.itself)
            case Normalised():
                return Row(
                    [Tex(r"\cos \theta"), *[""] * self.exact, "—" if step.cosine is None else step.cosine], "good"
                )
            case Ranked() if step.cosines[step.order[0]]:
                return Row([Say("nearest_line", best=quoted(self.strings[step.order[0]]))], "good")
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Shared | Summed):
            return Say("phase_shared")
        return Say("phase_table" if isinstance(step, Extended) else "phase_similarity")

    def finish(self) -> Outcome:
        between, (first, second) = self.between(), self.trace.all(Measured)
        cosine, tabulated, ranked = (
            self.trace.last(Normalised).cosine,
            self.trace.last(Tabulated),
            self.trace.last(Ranked),
        )
        result = {
            "kernel": between.value,
            "polynomial": between.polynomial,
            "k_ss": first.itself.value,
            "k_tt": second.itself.value,
            "normalised": cosine,
            "gram": tabulated and tabulated.gram,
            "similarities": ranked and ranked.cosines,
            "ranking": ranked and [row + 1 for row in ranked.order],
        }
        answer: dict[str, Value] = {"kernel": between.value, "cosine": "—" if cosine is None else cosine}
        if self.shared and self.exact:  # The book works out only the heaviest feature of s and t.
            heaviest = max(self.shared, key=lambda shared: (shared.in_s.phi.value, shared.in_t.count))
            weights = [in_powers(side.phi, most=2) for side in (heaviest.in_s, heaviest.in_t)]
            answer = {"feature": Say("feature_weights", u=visible(heaviest.u), weights=weights), **answer}
        return Outcome("done", result, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    strings = ["".join(random.choices("ACGT", k=length)) for length in random.sample((3, 4, 4), 2)]
    return [["string"], *([string] for string in strings)], {}


def worthwhile(replay: StringKernelReplay) -> bool:
    """Two or three subsequences are shared, one has a gap, and one occurs twice."""
    sides = [side for shared in replay.shared for side in (shared.in_s, shared.in_t)]
    has_gap = any(span(positions) > replay.n for side in sides for positions in side.occurrences)
    return len(replay.shared) in (2, 3) and has_gap and any(side.count > 1 for side in sides) and replay.s != replay.t


LESSON = Lesson(STRINGS, Settings, StringKernelReplay, Fresh(draft, worthwhile, 12))
