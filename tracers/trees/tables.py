"""The rows at a node, their groups under a candidate, and the candidates' scores."""

from collections.abc import Container, Sequence
from itertools import accumulate

import numpy as np

from algorithms.arithmetic import Number, Vector
from algorithms.trees.scoring import Scan, Score
from algorithms.trees.tree import MISSING, Feature, Node
from inputs import limits
from inputs.kinds.cases import Cases
from inputs.table import Column
from tracers.kit.frame import Cell, Row, State, Table, excerpt, nearby
from tracers.kit.phrases import Say, Symbol, Tex, Value
from tracers.kit.trees import answer, letters, members
from tracers.trees.workings import ENTROPY, Measure, cut_name, filled

PANEL_LETTERS = 48


def used_up(node: Node) -> set[Feature]:
    """The features that have had a branch for each value on the way to a node."""
    tests = (above.test for above in node.path()[:-1] if above.test)
    return {test.feature for test in tests if test.threshold is None and test.value is None}


def class_cell(data: Cases, label: int) -> Cell:
    return Cell(data.classes[label], role=label)


def data_cells(data: Cases, node: Node, place: int, features: Sequence[Feature], lit: Feature | None) -> list[Value]:
    """The row at this place among the node's rows."""
    assert data.roles.label
    row = node.rows[place]
    label = class_cell(data, int(data.y[row])) if data.classes else data.roles.label.cells[row]
    cells = [data.roles.row_names[row], label, *([] if node.weights is None else [node.weights[place]])]
    for feature in features:
        lacking = feature.has_gaps and feature.missing(feature.column[row])
        text = "?" if lacking else data.roles.features[data.features.index(feature)].cells[row]
        cells.append(Cell(text, "focus" if feature is lit else "", "bad" if lacking else None))
    return cells


def data_header(data: Cases, node: Node, features: Sequence[Feature]) -> list[Value]:
    assert data.roles.label
    weight = [] if node.weights is None else [Tex("w")]
    return ["", data.roles.label.name, *weight, *(feature.name for feature in features)]


def that_fit(data: Cases, features: list[Feature], rows: Vector, weighted: bool) -> list[Feature]:
    """As many of the features as a panel has room for beside the rows' names and labels. Headings wrap."""
    assert data.roles.label

    def width(column: Column) -> int:
        texts = [*column.name.split(), *(column.cells[row] for row in rows)]
        return 2 + max(map(letters, texts), default=0)

    columns = (data.roles.features[data.features.index(feature)] for feature in features)
    room = PANEL_LETTERS - width(data.roles.label) - 6 * weighted
    return features[: max(1, sum(used <= room for used in accumulate(map(width, columns))))]


def rows_at(data: Cases, node: Node, title: Say | None = None) -> Table:
    spent = used_up(node)
    left = [feature for feature in data.features if feature not in spent]
    shown = range(len(node.rows))[: limits.HAND_ROWS if data.hand_sized else 15]
    features = that_fit(data, left, node.rows[: len(shown)], node.weights is not None)
    rows = [Row(data_cells(data, node, place, features, None)) for place in shown]
    more = Say("grow_more_features") if len(features) < len(left) else None
    note = Say("grow_notes", rows=excerpt(len(rows), len(node.rows)), features=more) if rows else Say("grow_no_rows")
    return Table(title or Say("grow_rows_here"), data_header(data, node, features), rows, note)


def regrouped(data: Cases, node: Node, score: Score, measure: Measure, hide: bool = False) -> Table:
    """The node's rows, group by group, with the candidate's column lit. Beyond hand size, their counts."""
    if len(node.rows) > limits.HAND_ROWS:
        return groups(data, node, score, measure, hide)
    feature = score.test.feature
    column = feature.column[node.rows]
    branches, rows = score.test.branches(column), []
    for i, branch in [*enumerate(filled(score), 1), (0, MISSING)]:
        places = np.flatnonzero(branches == branch)
        for at, place in enumerate(places[np.argsort(column[places], kind="stable")]):
            opens = at == 0 and branch != MISSING
            impurity = "?" if hide else readable(data, score.impurities[branch])
            cells = data_cells(data, node, place, [feature], None if branch == MISSING else feature)
            state: State = "dim" if branch == MISSING else ""
            rows.append(Row([Symbol("D", i) if opens else None, *cells, impurity if opens else None], state))
    header = ["", *data_header(data, node, [feature]), measure.of("D_i")]
    return Table(Say("grow_regrouped", feature=cut_name(score.test)), header, rows)


def groups(data: Cases, node: Node, score: Score, measure: Measure | None, hide: bool = False) -> Table:
    """Each group's rows by class, named where they are few and whole, then its impurity (with no measure, its size)."""
    if measure and score.means is not None:
        return sides(score, measure, hide)
    branches, present = score.test.branches(score.test.feature.column[node.rows]), filled(score)
    labels, named = np.flatnonzero(node.counts).tolist(), data.hand_sized and node.weights is None

    def cell(branch: int, label: int) -> Value:
        rows = node.rows[branches == branch]
        return Cell(members(data, rows, label), "wrap") if named else score.counts[branch, label]

    rows = [
        Row(
            [
                Say("grow_group", i=i, value=answer(score.test, branch)),
                *(cell(branch, label) for label in labels),
                Cell(score.counts[branch].sum(), "focus") if not measure else "?" if hide else score.impurities[branch],
            ]
        )
        for i, branch in enumerate(present[:30], 1)
    ]
    title = Say("grow_named" if named else "grow_counted", feature=score.test.feature.name)
    header = ["", *(class_cell(data, label) for label in labels), measure.of("D_i") if measure else Tex("|D_i|")]
    return Table(title, header, rows, excerpt(len(rows), len(present)))


def sides(score: Score, measure: Measure, hide: bool) -> Table:
    """The two groups of a regression tree's cut."""
    assert score.means is not None
    rows = [
        Row(
            [
                Say("grow_group", i=side + 1, value=answer(score.test, side)),
                score.counts[side, 0],
                *("?" if hide else float(values[side]) for values in (score.means, score.impurities)),
            ]
        )
        for side in (0, 1)
    ]
    header = ["", Tex("|D_i|"), Tex("c_i"), measure.of("D_i")]
    return Table(Say("grow_counted", feature=score.test.feature.name), header, rows)


def readable(data: Cases, value: Number) -> Number:
    """Measurements are written as decimals, and the exact fractions of their errors are unreadable."""
    return value if data.classes else float(value)


def shown_value(score: Score, measure: Measure) -> Value:
    """What the books compare: the gain or its ratio, or else what is left."""
    return score.merit if measure is ENTROPY else score.after if score.means is None else float(score.after)


def score_table(
    scores: Sequence[Score], measure: Measure, lit: Container[Feature] = (), least_gain: float | None = None
) -> Table:
    ratios = bool(scores) and scores[0].ratio is not None
    top = max((float(shown_value(score, measure)) for score in scores), default=0) or 1

    def row(score: Score) -> Row:
        value, passed_over = shown_value(score, measure), least_gain is not None and score.gain < least_gain - 1e-12
        cells = [cut_name(score.test), *[score.gain, score.split_info] * ratios, Cell(value, bar=float(value) / top)]
        return Row(cells, "focus" if score.test.feature in lit else "dim" if passed_over else "")

    at = next((place for place, score in enumerate(scores) if score.test.feature in lit), 0)
    rows = [row(scores[place]) for place in nearby(len(scores), at)]
    header = ["", Tex("g"), Tex("H_A"), Tex("g_R")] if ratios else []
    title = Say("grow_scores_ratio" if ratios else f"grow_scores_{measure.name}")
    return Table(title, header, rows, excerpt(len(rows), len(scores)))


def cut_values(scan: Scan, measure: Measure) -> Vector:
    return scan.gains if measure is ENTROPY else scan.after if scan.sample.mean is None else scan.after.astype(float)


def cut_table(scan: Scan, measure: Measure, lit: Container[int] = (), upto: int | None = None) -> Table:
    values = cut_values(scan, measure)
    top, shown = float(values.max()) or 1, nearby(len(values[:upto]), scan.best[0] if upto is None else upto - 1)
    rows = [
        Row([cut_name(scan.test(cut)), Cell(values[cut], bar=float(values[cut]) / top)], "focus" if cut in lit else "")
        for cut in shown
    ]
    return Table(Say("grow_cuts", feature=scan.feature.name), [], rows, excerpt(len(rows), len(values[:upto])))
