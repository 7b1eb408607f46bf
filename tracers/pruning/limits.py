"""A leaf's upper confidence limit: its working, and the binomial tail that defines it."""

import math

import numpy as np

from algorithms.pruning.confidence import c45, c45_case, chance, deviate, tail, without_errors
from algorithms.pruning.ebp import Charge
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Mark, Stroke
from tracers.kit.phrases import Lit, Say

MOST_BARS, FEW = 40, 10


def case_of(charge: Charge, bound: str) -> str:
    if bound == "c45":
        return c45_case(charge.e, charge.n)
    return "no_errors" if bound == "exact" and charge.e == 0 else bound


def z_for(bound: str, cf: float) -> float:
    return round(deviate(cf), 2) if bound == "wilson" else deviate(cf)


def working(charge: Charge, bound: str, cf: float) -> Say:
    n, e = charge.n, charge.e
    return Say(
        f"limit_{case_of(charge, bound)}",
        n=n,
        e=e,
        c=e + 0.5,
        cf=cf,
        z=z_for(bound, cf),
        none=without_errors(n, cf),
        one=c45(1, n, cf),
        U=charge.U,
        predicted=Lit(charge.predicted),
    )


def tail_plot(charge: Charge, hide: bool) -> Plot:
    """The errors that n rows would show if the true rate were U. Those up to e are the tail.

    To `hide` U, it tries a round rate that is clearly higher.
    """
    rate = min(math.ceil(10 * charge.U + 1) / 10, 0.99) if hide else charge.U
    n, e, p = charge.n, charge.e, min(max(rate, 1e-12), 1 - 1e-12)
    reach = 3.5 * math.sqrt(n * p * (1 - p)) + 1
    stride = math.ceil(2 * reach / MOST_BARS)
    below, above = min(e, reach) // stride, min(n - e, n * p - e + reach) // stride
    ks = e + stride * np.arange(-below, above + 1)
    heights = [chance(k, n, p) for k in ks.tolist()]
    if n * p + 0.75 * reach < FEW + 1:  # Most nodes have so few errors, and can share their axes.
        box = Box(-0.7, FEW + 0.7, 0, 0.5 if max(heights) <= 0.5 else 1)
    else:
        box = Box(ks[0] - 0.7 * stride, ks[-1] + 0.7 * stride, 0, 1.08 * max(heights))
    bars = [((k, 0), (k, height)) for k, height in zip(ks.tolist(), heights, strict=True)]
    width, count = min(130 * stride / box.size[0], 16), int(below) + 1
    marks: list[Mark] = [
        Stroke("tail", apart(bars[:count]), "focus", width, name=Say("tail", e=e, area=round(tail(e, n, p), 3))),
        Stroke("rest", apart(bars[count:]), "muted", width),
    ]
    ground = Backdrop(f"tail-{box.left}-{box.right}-{box.top}", box, (Say("errors_seen"), "P"))
    return Plot(Say("tail_hidden" if hide else "tail_title", n=n, U=rate), ground, marks)
