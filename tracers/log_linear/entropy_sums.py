"""The maximum-entropy derivation, written with one problem's own numbers."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.log_linear.max_entropy import Solution
from inputs.kinds.constraints import Constraints
from tracers.kit.phrases import Factor, Tex, Value, joined, product, total

MOST_TERMS = 5


def signed(terms: Iterable[tuple[Number, Value]], lead: bool = True) -> Value:
    """Σ coefficient × thing, without zeros or coefficients of 1. Without `lead`, the first sign is written too."""
    kept = [term for term in terms if term[0]]
    parts: list[Value] = []
    for place, (weight, thing) in enumerate(kept):
        if len(kept) > MOST_TERMS + 1 and 3 <= place < len(kept) - 1:
            parts += [Tex(r"+ \cdots")] * (place == 3)
            continue
        sign = "-" if weight < 0 else "" if lead and not place else "+"
        parts.append(Tex(f"{sign} @x" if abs(weight) == 1 else rf"{sign} @c \, @x", c=abs(weight), x=thing))
    return joined(" ", parts) if parts else 0 if lead else Tex("")


class Sums:
    def __init__(self, data: Constraints, best: Solution) -> None:
        self.data, self.best = data, best

    def P(self, y: int) -> Tex:
        return Tex("P(@y)", y=self.data.outcomes[y])

    def expectation(self, i: int) -> Value:
        f = self.data.F[:, i]
        return signed((f[y], self.P(y)) for y in ends(np.flatnonzero(f)))

    def constraint(self, i: int) -> Tex:
        short = np.count_nonzero(self.data.F[:, i]) <= MOST_TERMS + 1
        left = self.expectation(i) if short else Tex("E_P(f_{@i})", i=i + 1)
        return Tex("@left = @target", left=left, target=self.data.targets[i])

    def mean(self, i: int, P: Vector) -> Value:
        f = self.data.F[:, i]
        return total((P[y] if f[y] == 1 else product(f[y], P[y]) for y in ends(np.flatnonzero(f))), MOST_TERMS + 1)

    def entropy(self, P: Vector) -> Value:
        counts = Counter(P[P > 0].tolist())
        if len(counts) > MOST_TERMS:
            counts = Counter({p: counts[p] for p in ends(np.array(list(counts), dtype=object))})

        def term(p: Number, k: int) -> Tex:
            inside = Factor(p, base=isinstance(p, float))  # In brackets, if it has a power of ten.
            return Tex(r"@k \times " * (k > 1) + r"@p \ln @inside", k=k, p=p, inside=inside)

        return total((term(p, k) for p, k in counts.items()), MOST_TERMS + 1)

    def shares(self, best: Solution) -> Value:
        """How each group's total is divided."""

        def share(group: Vector) -> Tex:
            p, form = best.P[group[0]], r"@name = @total \div @k = @p" if len(group) > 1 else "@name = @p"
            return Tex(form, name=self.P(group[0]), total=p * len(group), k=len(group), p=p)

        return joined(r",\quad ", map(share, best.groups or []), 4)

    def w(self, i: int) -> Tex:
        return Tex("w_{@i}", i=i + 1)

    def penalties(self) -> Value:
        """The Lagrangian's terms for the constraints."""

        def penalty(i: int) -> Tex:
            short = len(self.best.active) < 3 and np.count_nonzero(self.data.F[:, i]) < 4
            left = self.expectation(i) if short else Tex("E_P(f_{@i})", i=i + 1)
            return Tex(r"@w \left(@left - @target\right)", w=self.w(i), left=left, target=Factor(self.data.targets[i]))

        return total(map(penalty, self.best.active), 4)

    def pulls(self) -> Value:
        """−Σ wᵢtᵢ, with its first sign."""
        return signed(((-self.data.targets[i], self.w(i)) for i in self.best.active), lead=False)

    @cached_property
    def groups(self) -> list[list[int]]:
        """The possible outcomes, with those of equal features together."""
        members: dict[tuple[Number, ...], list[int]] = {}
        for y, features in zip(
            self.best.support.tolist(), self.data.F[self.best.support][:, self.best.active].tolist(), strict=True
        ):
            members.setdefault(tuple(features), []).append(y)
        groups = list(members.values())
        return groups if len(groups) <= MOST_TERMS + 2 else [*groups[: MOST_TERMS + 1], groups[-1]]

    def exponential(self, y: int, shifted: bool) -> Value:
        terms = [(-self.data.F[y, i], self.w(i)) for i in self.best.active]
        if not shifted and not any(weight for weight, _ in terms):
            return None
        return Tex("e^{-1 - w_0 @rest}" if shifted else "e^{@rest}", rest=signed(terms, lead=not shifted))

    def exponentials(self, shifted: bool = False) -> Value:
        """Their sum over the outcomes: Z, or with `shifted` the total probability."""

        def term(group: list[int]) -> Value:
            power = self.exponential(group[0], shifted)
            return (
                len(group)
                if power is None
                else Tex("@k @power" if len(group) > 1 else "@power", k=len(group), power=power)
            )

        return total(map(term, self.groups), 4)

    def forms(self, P: Vector | None = None) -> Value:
        """One outcome of each group as an exponential, and given P, its value."""
        form = "@name = @power" if P is None else "@power = @p"
        parts = (
            Tex(form, name=self.P(y), power=self.exponential(y, True), p=None if P is None else P[y])
            for y, *_ in self.groups
        )
        return joined(r",\quad ", parts, 4)

    def Z(self, log_Z: float) -> Value:
        return math.exp(log_Z) if abs(log_Z) < 20 else Tex("e^{@power}", power=log_Z)


def ends(values: Vector) -> list[Value]:
    """Enough of a long list to write its sum with an ellipsis."""
    return values.tolist() if len(values) <= 8 else [*values[:7].tolist(), values[-1]]


def bare(vector: Vector) -> Value:
    """A single number needs no brackets."""
    return vector[0] if len(vector) == 1 else vector
