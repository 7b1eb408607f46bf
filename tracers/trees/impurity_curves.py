"""Entropy and the Gini index against a class's share, with a partition's groups on them."""

from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.trees.impurity import entropy, gini, shares
from algorithms.trees.scoring import Score
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Symbol, Tex
from tracers.trees.workings import filled

MOST_LABELS = 6


class ImpurityCurves:
    """With more than two classes the curves are upper bounds, reached when the other classes are equally common."""

    def __init__(self, classes: Sequence[str], counts: Vector) -> None:
        self.label = int(np.flatnonzero(counts)[0])
        self.share, others = shares(counts)[self.label], np.count_nonzero(counts) - 1
        p = (1 - np.cos(np.linspace(0, np.pi, 49))) / 2  # Closer together where entropy is steep.
        mixes = np.column_stack([p, *[(1 - p) / others] * others])
        curves = [
            Stroke("entropy", np.column_stack([p, entropy(mixes)]), "model", name=Say("entropy")),
            Stroke("gini", np.column_stack([p, gini(mixes)]), "muted", dashed=True, name=Say("gini")),
        ]
        top = float(np.log2(others + 1))
        axes = Say("share", label=classes[self.label]), Say("impurity")
        note = Say("upper_bounds") if others > 1 else None
        self.backdrop = Backdrop("curves", Box(-0.04, 1.09, -0.08 * top, 1.22 * top), axes, curves, note=note)

    def plot(self, before: Number = None, score: Score | None = None) -> Plot:
        """The groups' weighted mean lies straight below the whole set, and the gap between them is the gain."""
        whole = NOTHING if before is None else np.array([[self.share, float(before)]])
        groups = mean = NOTHING
        if score:
            present = filled(score)
            groups = np.column_stack([shares(score.counts[present])[:, self.label], score.impurities[present]])
            groups, mean = groups.astype(float), np.array([[self.share, float(score.after)]])
        places = [tuple(xy) for xy in groups.round(9).tolist()]
        names = [",".join(str(i) for i, other in enumerate(places, 1) if other == place) for place in places]
        labels = [Symbol("D", name) for name in names] if len(names) <= MOST_LABELS else []
        marks: list[Mark] = [
            Stroke("spokes", apart([group, *mean] for group in groups), "muted", 1),
            Stroke(
                "fall", np.vstack([whole, mean]) if score else NOTHING, "focus", 4, name=Say("fall") if score else None
            ),
            Dots("groups", groups, "ink", size=8, labels=labels),
            Dots("mean", mean, "focus", "box", 8),
            Dots("whole", whole, "focus", "ring", 13, name=Tex("D") if len(whole) else None),
        ]
        return Plot(Say("curves"), self.backdrop, marks)
