"""The regression tree lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

from algorithms.trees.follow import Classified, Followed
from algorithms.trees.grow import Grown, Rules, Scanned, Scored, Split
from algorithms.trees.scoring import Scan
from algorithms.trees.tree import Node, Test, error_at
from inputs import drafts, limits
from inputs.kinds.cases import MEASURED_CASES, Cases
from inputs.settings import Amount, setting
from tracers.kit.frame import Cell, Columns, Panel, Row, State, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.phrases import Say, Tex, Value
from tracers.trees.narration import Step
from tracers.trees.replay import AFTERWARDS, GrowthReplay, QuerySettings
from tracers.trees.staircase import Staircase
from tracers.trees.workings import cut_name

LINE_LETTERS = 50  # Across a table of the rows.


@dataclass(frozen=True)
class Settings(QuerySettings):
    min_error: Fraction = setting(Amount(0, limits.LARGEST), "0")


class RegressionReplay(GrowthReplay):
    widths = (9, 10)

    def __init__(self, data: Cases, settings: Settings) -> None:
        self.min_error = float(settings.min_error)
        super().__init__(data, settings, "squared")

    def adjusted(self, rules: Rules) -> Rules:
        return replace(rules, min_impurity=self.min_error)

    @cached_property
    def staircase(self) -> Staircase | None:
        query = self.query[self.data.features[0]] if self.query else None
        return Staircase(self.data, self.tree.root, query) if Staircase.suits(self.data) else None

    @cached_property
    def scans(self) -> dict[int, Scan]:
        return {step.node.id: step.scan for step in self.trace.all(Scored | Scanned)}

    def columns(self, step: Step, hide: bool = False) -> Columns:
        if self.staircase is None:
            return super().columns(step, hide)[::-1]  # The tree takes the wider column.
        decided = self.decided(step, hide)
        node = step.child if isinstance(step, Followed) and not hide else step.node
        fit = self.staircase.plot(
            lambda other: other.id < decided,
            None if isinstance(step, Grown) else node,
            None if hide else self.trial(step, hide),
            node if isinstance(step, Followed | Classified) else None,
        )
        return [[fit, self.below(step, hide)], [self.picture(step, hide)]]

    def below(self, step: Step, hide: bool) -> Panel:
        node, scan = step.node, self.scans.get(step.node.id)
        if isinstance(step, AFTERWARDS):
            return self.tree.rules(lit=node if isinstance(step, Classified) else None)
        if isinstance(step, Scored) and hide:
            return self.values_at(node, step.score.test)
        if isinstance(step, Scored):
            return self.cuts(step.scan, step.cut, step.cut + 1 if self.data.hand_sized else None)
        if scan and isinstance(step, Scanned | Split):
            return self.cuts(scan, -1 if hide else scan.best[0])
        return self.values_at(node)

    def values_at(self, node: Node, cut: Test | None = None) -> Table:
        """The node's rows from left to right, as the book prints them. Those on the left of a cut are lit."""
        assert self.data.roles.label
        x = self.data.features[0].column
        rows = node.rows[x[node.rows].argsort(kind="stable")]
        columns = self.data.roles.features[0], self.data.roles.label
        longest = max(len(column.cells[row]) for column in columns for row in rows[: limits.HAND_ROWS])
        across = max(LINE_LETTERS // (max(longest, 4) + 1), 1)
        rows = rows if len(rows) <= limits.HAND_ROWS else rows[:across]
        states: list[State] = ["focus" if cut and x[row] <= (cut.threshold or 0) else "" for row in rows]
        lines = [
            Row(
                [
                    column.name,
                    *(Cell(column.cells[row], states[at]) for at, row in enumerate(rows[start:][:across], start)),
                ]
            )
            for start in range(0, len(rows), across)
            for column in columns
        ]
        return Table(Say("grow_rows_here"), [], lines, excerpt(len(rows), len(node.rows)))

    def headings(self) -> Sequence[tuple[Value, float]]:
        return (Say("grow_cut"), 3.4), (Tex("c_1"), 2), (Tex("c_2"), 2), (Say("error"), 2.2)

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Scored) and step.score.means is not None:
            return Row([cut_name(step.score.test), *step.score.means.astype(float), float(step.score.after)])
        return super().line(step)

    def quality(self) -> dict[str, Value]:
        return {"error": sum(error_at(leaf, self.data.y) for leaf in self.tree.root.leaves())}

    def finish(self) -> Outcome:
        outcome, root = super().finish(), self.tree.root
        if not Staircase.suits(self.data):
            return outcome
        thresholds = tuple(sorted(node.test.threshold or 0.0 for node in root.walk() if node.test))
        values = tuple(leaf.mean for leaf in root.leaves())
        rest = {name: value for name, value in outcome.answer.items() if name not in ("tree", "cuts")}
        answer = {"thresholds": thresholds, "values": tuple(map(float, values))} | rest
        return Outcome("done", {**outcome.result, "thresholds": thresholds, "values": values}, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """Among five multiples of 3, every mean is a short decimal."""
    return [["x", "y"], *([x, 3 * random.randint(0, 8)] for x in range(1, 6))], {"max_depth": "2"}


def worthwhile(replay: RegressionReplay) -> bool:
    """Both sides of the first cut are cut again, and no cuts tie."""
    return len(replay.trace.all(Split)) == 3 and all(len(step.best) == 1 for step in replay.trace.all(Scanned))


LESSON = Lesson(MEASURED_CASES, Settings, RegressionReplay, Fresh(draft, worthwhile, 24))
