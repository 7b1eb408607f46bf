"""What the training lesson shows: the two expectations, the model, the likelihood and scaling's lower bound."""

from collections.abc import Callable, Sequence

import numpy as np

from algorithms.log_linear.scaling import Model, Scaled, State, lower_bound
from tracers.kit.frame import Backdrop, Cell, Plot, Row, Table, excerpt
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Symbol, Tex, Value
from tracers.log_linear.feature_functions import FeatureFunctions, Indicators

MOST_FEATURES, MOST_OUTCOMES, MOST_COLUMNS = 13, 8, 4
BOUND_AXES = Backdrop("bound", Box(0, 1, -0.6, 1.25), ("", ""))  # Each plot is scaled to it, so it is drawn once.
Shown = Callable[[Value], Value]


def known(value: Value) -> Value:
    return value


def unknown(value: Value) -> Value:
    return "?"


def barred(value: Value, top: float, shown: Shown) -> Cell:
    return Cell(shown(value), bar=None if shown is unknown else float(value / top))


def expectations_table(functions: FeatureFunctions, step: State, shown: Shown, lit: int | None = None) -> Table:
    model, rows = functions.model, []
    for i, name in enumerate(functions.names[:MOST_FEATURES]):
        target, mean = model.targets[i], step.expectations[i]
        top = max(model.t.max(), 0.5) if isinstance(functions, Indicators) else model.scale[i]
        label = (
            Symbol("f", i + 1) if name == f"f{i + 1}" else Cell(Say("named", f=Symbol("f", i + 1), name=name), "wrap")
        )
        means = barred(target, top, known), barred(mean, top, shown)
        rows.append(Row([label, *means, round(float(step.w[i]), 12)], "focus" if i == lit else ""))
    header = [None, Say("empirical"), Say("by_model"), Symbol("w", "i")]
    return Table(Say("expectations"), header, rows, excerpt(len(rows), len(functions.names)))


def model_table(functions: FeatureFunctions, step: State, shown: Shown, lit: bool = False) -> Table:
    model, outcomes = functions.model, functions.outcomes
    if isinstance(functions, Indicators):
        names, classes = functions.data.roles.row_names, range(len(outcomes))[:MOST_COLUMNS]
        rows = [
            Row([names[row], size, *(barred(P[k], 1, shown) for k in classes)], "focus" if lit and row == 0 else "")
            for row, size, P in zip(functions.rows, functions.sizes, step.P, strict=False)
        ]
        header = [Say("row"), Say("alike"), *(outcomes[k] for k in classes)]
        return Table(Say("conditional"), header, rows, excerpt(len(rows), len(functions.rows)))
    first = range(len(model.t))[:MOST_COLUMNS]
    rows = [
        Row([name, *(f[i] for i in first), f.sum(), barred(p, 1, shown)])
        for name, f, p in zip(outcomes[:MOST_OUTCOMES], model.F[0], step.P[0], strict=False)
    ]
    header = ["y", *(Symbol("f", i + 1) for i in first), Tex(r"f^{\#}"), Say("chance", P=Symbol("P", "w"))]
    return Table(Say("distribution"), header, rows, excerpt(len(rows), len(outcomes)))


def likelihood_plot(history: Sequence[State], k: int) -> Plot:
    xy = np.array([(step.k, step.log_likelihood) for step in history])
    low, high, last = xy[:, 1].min(), xy[:, 1].max(), max(xy[-1, 0], 4)
    pad = (high - low) / 10 or 0.1
    ground = Backdrop("likelihood", Box(-last / 30, 1.04 * last, low - pad, high + pad), (Say("round"), "L"))
    seen = xy[xy[:, 0] <= k]
    return Plot(Say("likelihood"), ground, [Stroke("L", seen, "model"), Dots("now", seen[-1], "focus", size=9)])


def bound_plot(model: Model, step: Scaled) -> Plot:
    """The true gain from moving one weight, and the bound that touches it at 0."""
    i, reach = step.feature, abs(step.delta) or 0.1
    deltas = np.linspace(-0.6, 3, 25) * (step.delta or reach)
    unit = np.eye(1, len(step.w), i)[0]
    gains = np.array([-model.value(step.w + delta * unit) - step.log_likelihood for delta in deltas])
    bounds = lower_bound(step.counts, step.masses[:, None], model.t[i : i + 1], np.append(deltas, step.delta))
    top = max(gains.max(), bounds[-1], 1e-14)
    across, up = (np.append(deltas, [step.delta, 0]) - deltas.min()) / np.ptp(deltas), np.maximum(bounds / top, -9)
    (*xs, best, zero), peak = across.round(3), up[-1]
    labels = ["0", Say("top", delta=step.delta)]
    marks: list[Mark] = [
        Stroke("axes", apart([[(0, 0), (1, 0)], [(zero, -1), (zero, 2)]]), "muted", 1),
        Stroke("gain", np.column_stack([xs, gains / top]), "model", name=Say("gain")),
        Stroke("bound", np.column_stack([xs, up[:-1]]), "focus", dashed=True, name=Say("bound")),
        Stroke("drop", [(best, peak), (best, 0)], "focus", 1),
        Dots("best", [best, peak], "focus", "star", 14, name=Say("promised", bound=bounds[-1])),
        Dots("places", [(zero + (0.03 if best < zero else -0.03), 0.07), (best, -0.09)], "ink", "none", labels=labels),
    ]
    return Plot(Say("bound_title", i=i + 1), BOUND_AXES, marks)
