"""A classifier's confusion matrix, and the four rates that are read from it."""

from collections.abc import Sequence

import numpy as np

from algorithms.arithmetic import Matrix
from algorithms.basics.cross_validation import MEASURES, Confused, Rated, counts, rates
from tracers.kit.frame import Cell, Row, Table, excerpt
from tracers.kit.phrases import Lit, Say, Value
from tracers.kit.questions import Fill

SHOWN = 5  # Classes that fit across the confusion matrix.


def confusion(step: Confused, classes: Sequence[str]) -> Table:
    """The cells that a rate uses are lit."""
    measure, shown = getattr(step, "measure", None), range(min(len(classes), SHOWN))

    def cell(true: int, predicted: int) -> Cell:
        uses = {
            "accuracy": true == predicted,
            "precision": predicted == 0,
            "recall": true == 0,
            "f1": 0 in (true, predicted),
        }
        count: Value = step.matrix[true, predicted]
        if len(classes) == 2:
            count = Say("named_count", name=(("TP", "FN"), ("FP", "TN"))[true][predicted], count=count)
        return Cell(count, "focus" if uses.get(measure or "") else "")

    rows = [Row([Cell(classes[true], role=true), *(cell(true, predicted) for predicted in shown)]) for true in shown]
    return Table(
        Say("confusion"), [Say("true_and_predicted"), *classes[:SHOWN]], rows, excerpt(len(shown), len(classes))
    )


def by_class(step: Confused, classes: Sequence[str]) -> Table:
    """It fills in a column at a time."""
    known = MEASURES.index(step.measure) if isinstance(step, Rated) else 0
    rows = []
    for c, name in enumerate(classes):
        values = ["–" if value is None else value for value in rates(step.matrix, c).values()]
        rows.append(Row([Cell(name, role=c), *values[1 : known + 1], *[None] * (3 - known)]))
    return Table(Say("by_class"), ["", *map(Say, MEASURES[1:])], rows)


def explained(step: Rated, classes: Sequence[str]) -> Say:
    tp, fp, fn = counts(step.matrix, 0)
    if step.value is None:
        return Say(f"undefined_{step.measure}", positive=classes[0])
    totals = {"right": step.matrix.trace(), "n": step.matrix.sum()}
    return Say(f"rated_{step.measure}", positive=classes[0], tp=tp, fp=fp, fn=fn, value=Lit(step.value), **totals)


def ask(step: Rated, classes: Sequence[str]) -> Fill | None:
    if step.value is None:
        return None
    _, precision, recall, _ = rates(step.matrix, 0).values()
    slips = {
        "accuracy": (Say("slip_error_rate"), 1 - step.value),
        "precision": (Say("slip_recall"), recall),
        "recall": (Say("slip_precision"), precision),
        "f1": (Say("slip_plain_mean"), ((precision or 0) + (recall or 0)) / 2),
    }
    slip, value = slips[step.measure]
    known = [] if value is None else [(slip, [value])]
    return Fill(Say(f"ask_{step.measure}", positive=classes[0]), [(Say(step.measure), step.value)], known)


def described(matrix: Matrix, classes: Sequence[str]) -> dict[str, Value]:
    each = [{"class": name, **rates(matrix, c)} for c, name in enumerate(classes)]
    for entry in each:
        del entry["accuracy"]
    return {"classes": classes, "confusion": np.asarray(matrix), **rates(matrix, 0), "by_class": each}
