"""The arithmetic of impurities and scores, written out with a step's numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, is_exact
from algorithms.trees.scoring import Score
from algorithms.trees.tree import Test
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, joined, total
from tracers.kit.trees import answer

TERMS_ON_A_LINE, LISTED_SCORES = 5, 7


def formula(template: str, /, **slots: Value) -> Say:
    """A displayed line that has no words."""
    return Say("grow_formula", math=Tex(template, **slots))


def share(part: Number, whole: Number) -> Value:
    """Whole counts are not put in lowest terms, so that they can be seen."""
    if part % 1 or whole % 1:
        return part / whole
    return Tex(r"\frac{@part}{@whole}", part=int(part), whole=int(whole))


def contenders(values: Sequence[Value] | Vector, best: Value, most: int = LISTED_SCORES) -> Value:
    """Scores between braces. A long list is cut short, but never loses its winner."""
    if len(values) <= most:
        return joined(r",\ ", values)
    winner = next(place for place, value in enumerate(values) if value == best)
    places = sorted({0, 1, winner, len(values) - 1})
    terms = [values[0]]
    for before, place in pairwise(places):
        terms += [*[Tex(r"\cdots")] * (place > before + 1), values[place]]
    return joined(r",\ ", terms)


def entropy_terms(counts: Vector) -> Value:
    terms = (Tex(r"@p \log_2 @p", p=share(count, counts.sum())) for count in counts if count)
    return Tex("-@terms", terms=joined(" - ", terms, most=5))


def gini_terms(counts: Vector) -> Value:
    terms = (Tex(r"\left(@p\right)^2", p=share(count, counts.sum())) for count in counts if count)
    return Tex("1 - @terms", terms=joined(" - ", terms, most=5))


@dataclass(frozen=True)
class Measure:
    """One impurity, as it is written."""

    name: str  # Ends the keys of the words that speak of it.
    symbol: str
    terms: Callable[[Vector], Value]  # Its formula with a set's class counts in it.

    def of(self, what: str) -> Tex:
        return Tex(f"{self.symbol}({what})")

    def groups(self, counts: Matrix, impurities: Vector) -> list[Say]:
        """Each group's impurity from its counts, for as many groups as two lines hold."""
        lines: list[list[Tex]] = [[]]
        room = TERMS_ON_A_LINE
        for i, (group, impurity) in enumerate(zip(counts, impurities, strict=True), 1):
            terms, name = int(np.count_nonzero(group)), self.of(f"D_{{{i}}}")
            if terms > room and lines[-1]:
                lines, room = [*lines, []], TERMS_ON_A_LINE
            template = "@name = 0" if terms == 1 else "@name = @terms = @value"
            lines[-1].append(Tex(template, name=name, terms=self.terms(group), value=impurity))
            room -= terms
        return [formula("@line", line=joined(r", \qquad ", line)) for line in lines[:2]]


ENTROPY = Measure("entropy", "H", entropy_terms)
GINI = Measure("gini", r"\operatorname{Gini}", gini_terms)
SQUARED = Measure("squared", "S", lambda counts: None)


def filled(score: Score) -> Vector:
    """The branches that have rows. They are the groups D₁, D₂, …"""
    return np.flatnonzero(score.counts.sum(axis=1))


def weighted_sum(score: Score) -> Value:
    sizes = score.counts.sum(axis=1)
    terms = (Tex(r"@p \times @H", p=share(sizes[i], sizes.sum()), H=score.impurities[i]) for i in filled(score))
    return total(terms, most=5)


def gain_working(score: Score) -> list[Say]:
    slots = {"sum": weighted_sum(score), "before": score.before, "after": score.after, "gain": Lit(score.gain)}
    if score.known != 1:
        terms, weight = entropy_terms(score.counts.sum(axis=0)), score.counts.sum()
        whole, rho = weight / score.known, score.known
        if weight % 1 or whole % 1 or not is_exact(rho):
            rho = Tex(r"@part \div @whole = @known", part=weight, whole=whole, known=score.known)
        else:
            rho = share(weight, whole)
        return [
            formula(
                r"\rho = |\tilde D| / |D| = @rho, \qquad H(\tilde D) = @terms = @before", rho=rho, terms=terms, **slots
            ),
            *ENTROPY.groups(score.counts[filled(score)], score.impurities[filled(score)])[:1],
            formula(r"H(\tilde D|A) = @sum = @after", **slots),
            formula(
                r"g(D, A) = \rho \, (H(\tilde D) - H(\tilde D|A)) = @known \times (@before - @after) = @gain",
                known=score.known,
                **slots,
            ),
        ]
    return [
        *ENTROPY.groups(score.counts[filled(score)], score.impurities[filled(score)]),
        formula(r"H(D|A) = \sum_i \frac{|D_i|}{|D|} H(D_i) = @sum = @after", **slots),
        formula("g(D, A) = H(D) - H(D|A) = @before - @after = @gain", **slots),
    ]


def gini_working(score: Score) -> list[Say]:
    return [
        *GINI.groups(score.counts[filled(score)], score.impurities[filled(score)]),
        formula(
            r"\operatorname{Gini}(D, A) = \sum_i \frac{|D_i|}{|D|} \operatorname{Gini}(D_i) = @sum = @after",
            sum=weighted_sum(score),
            after=Lit(score.after),
        ),
    ]


def ratio_working(score: Score, unknown: Number = 0) -> list[Say]:
    sizes = np.array([*score.counts.sum(axis=1), unknown])
    return [
        formula(
            r"H_A(D) = -\sum_i \frac{|D_i|}{|D|} \log_2 \frac{|D_i|}{|D|} = @terms = @own",
            terms=entropy_terms(sizes),
            own=score.split_info,
        ),
        formula(
            r"g_R(D, A) = \frac{g(D, A)}{H_A(D)} = \frac{@gain}{@own} = @ratio",
            gain=score.gain,
            own=score.split_info,
            ratio=Lit(score.ratio),
        ),
    ]


def mean_terms(y: Vector) -> Value:
    return Tex(r"\frac{@sum}{@n}", sum=total((Factor(value) for value in y.astype(float)), most=6), n=len(y))


def error_terms(y: Vector, mean: Number, most: int = 4) -> Value:
    shown = y[[0, -1]] if len(y) > most else y
    terms = [Tex("(@y - @c)^2", y=float(value), c=Factor(float(mean))) for value in shown]
    return total([terms[0], Tex(r"\cdots"), terms[1]] if len(y) > most else terms)


def error_working(score: Score, sides: Sequence[Vector]) -> list[Say]:
    """In decimals, as measurements are written: their exact fractions are unreadable."""
    assert score.means is not None
    means, errors = score.means.astype(float), score.impurities.astype(float)
    lines = [
        formula(
            r"c_@i = \frac{@sum}{@n} = @c, \qquad S(D_@i) = @terms = @error",
            i=side + 1,
            sum=float(y.sum()),
            n=len(y),
            c=means[side],
            terms=error_terms(y, means[side], most=3),
            error=errors[side],
        )
        for side, y in enumerate(sides)
    ]
    after = Lit(float(score.after))
    return [*lines, formula("S(D_1) + S(D_2) = @left + @right = @after", left=errors[0], right=errors[1], after=after)]


def new_means(score: Score) -> Say:
    assert score.means is not None
    left, right, before, after, gain = map(float, (*score.means, score.before, score.after, score.gain))
    return Say("grow_new_means", left=left, right=right, before=before, after=after, gain=Lit(gain))


def cut_name(test: Test) -> str:
    """A feature, with its cut if it has one."""
    whole = test.threshold is None and test.value is None
    return test.feature.name if whole else f"{test.feature.name} {answer(test, 0)}"


def tally(counts: Vector, classes: Sequence[str]) -> list[Value]:
    parts = [Say("grow_tally", count=count, label=classes[k]) for k, count in enumerate(counts) if count]
    return [*parts[:6], *["…"] * (len(parts) > 6)]
