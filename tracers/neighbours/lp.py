"""The L_p distance as a setting, as a formula and as a ball."""

import math

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.neighbours.lp import Length
from inputs.errors import InputError, quoted
from inputs.kinds.points import Points
from inputs.numbers import half_width, is_number
from inputs.settings import number
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, joined, total
from tracers.kit.questions import Fill

HIGHEST = 100
LOPSIDED = 30  # The ratio of two features' ranges that is worth a warning.


def power(name: str, text: str) -> Number:
    if half_width(text).lower() in ("inf", "infinity", "∞", "无穷", "无穷大"):
        return math.inf
    if not (is_number(text) and 1 <= number(name, text) <= HIGHEST):
        raise InputError("bad_power", name=name, text=quoted(text), most=HIGHEST)
    return number(name, text)


def definition(p: Number, a: str, b: str) -> Tex:
    """`a` and `b` are the points' symbols, in LaTeX."""
    gap = f"{a}^{{(l)}} - {b}^{{(l)}}"
    named = {1: rf"\textstyle\sum_l |{gap}|", 2: rf"\sqrt{{\textstyle\sum_l ({gap})^2}}", math.inf: rf"\max_l |{gap}|"}
    return Tex(named.get(p, rf"(\textstyle\sum_l |{gap}|^{{@p}})^{{1/@base}}"), p=p, base=Factor(p, True))


def working(a: Vector, b: Vector, p: Number, found: Length) -> Tex:
    """The distance with the points' numbers, then its value."""
    term = r"\left(@a - @b\right)^2" if p == 2 else r"\left|@a - @b\right|" + "^{@p}" * (p not in (1, math.inf))
    terms = [Tex(term, a=u, b=Factor(v), p=p) for u, v in zip(a, b, strict=True)]
    slots = {"terms": total(terms, 4), "total": found.total, "p": Factor(p, True), "d": Lit(found.distance)}
    if p == math.inf:
        return Tex(r"\max(@terms) = @d", terms=joined(", ", terms, 4), d=slots["d"])
    if p == 1:
        return Tex("@terms = @d", **slots)
    middle = "" if found.total is None else r" = \sqrt{@total}" if p == 2 else " = {@base}^{1/@p}"
    outer = r"\sqrt{@terms}" if p == 2 else "(@terms)^{1/@p}"
    return Tex(f"{outer}{middle} = @d", base=found.total is not None and Factor(found.total, True), **slots)


def ask_length(ask: Say, name: Value, p: Number, found: Length) -> Fill:
    slips = [(Say("slip_no_root" if p == 2 else "lp_slip_no_root"), [found.total])] * (found.total is not None)
    return Fill(ask, [(name, found.distance)], [*slips, (Say("lp_slip_sum"), [found.gaps.sum()])])


def lopsided(data: Points) -> list[Say]:
    """A warning, where one feature's units drown out another's."""
    ranges = np.ptp(data.X.astype(float), axis=0)
    wide, narrow = ranges.argmax(), np.where(ranges > 0, ranges, np.inf).argmin()
    if ranges[wide] <= LOPSIDED * ranges[narrow]:
        return []
    names = data.roles.features
    times = round(ranges[wide] / ranges[narrow], 0)
    return [Say("lopsided", wide=names[wide].name, narrow=names[narrow].name, times=times)]


def ball(centre: ArrayLike, radii: ArrayLike, p: Number) -> Matrix:
    """The points of the plane at one distance from the centre. `radii` may differ between the axes."""
    angles = np.linspace(0, math.tau, 57)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = rays / np.linalg.norm(rays, ord=float(p), axis=1, keepdims=True)
    return np.asarray(centre, dtype=float) + np.asarray(radii, dtype=float) * outline
