"""The replay of a growing tree, which ID3, C4.5, CART and the regression tree share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from math import nan
from typing import ClassVar

import numpy as np

from algorithms.trees import grow
from algorithms.trees.follow import Blended, Classified, Followed, follow
from algorithms.trees.grow import Closed, Entered, Grown, Rated, Scanned, Scored, Shared, Split
from algorithms.trees.scoring import RATIOS, Criterion, Scan, Score
from algorithms.trees.tree import MISSING, Feature
from inputs import limits
from inputs.errors import InputError
from inputs.kinds.cases import Cases
from inputs.roles import category_key
from inputs.settings import names, number, setting
from inputs.table import UNKNOWN, Column
from tracers.kit.frame import Backdrop, Cell, Columns, Frame, Graph, Panel, Row, State, Table, excerpt
from tracers.kit.lesson import Outcome, Replay
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.questions import Question
from tracers.kit.recording import record
from tracers.kit.trees import TreeView, answer
from tracers.trees import tables
from tracers.trees.growing import TreeLimits, rules_for
from tracers.trees.narration import Listed, Narrator, Step
from tracers.trees.plots import Cells, curve, shared_axes
from tracers.trees.questions import question_for
from tracers.trees.trial import with_trial
from tracers.trees.workings import ENTROPY, GINI, SQUARED, cut_name, filled

SHORT_RUN = 200  # Up to this many steps are all shown, however many rows there are.
LONGEST_SUMMARY = 130
AFTERWARDS = Grown | Listed | Followed | Classified | Blended


@dataclass(frozen=True)
class QuerySettings(TreeLimits):
    query: tuple[str, ...] | None = setting(names)


def read_query(features: Sequence[Feature], values: Sequence[str], gaps: bool) -> dict[Feature, float]:
    if len(values) != len(features):
        columns = [feature.name for feature in features]
        raise InputError("wrong_length", name="query", given=len(values), needed=len(features), columns=columns)

    def code(feature: Feature, text: str) -> float:
        if gaps and text in UNKNOWN:
            return nan if feature.values is None else MISSING
        if feature.values is None:
            return float(number("query", text))
        if text in feature.values:
            return feature.values.index(text)
        return [*map(category_key, feature.values), category_key(text)].index(category_key(text))

    return {feature: code(feature, text) for feature, text in zip(features, values, strict=True)}


class GrowthReplay(Replay):
    widths: ClassVar[Sequence[float]] = (10, 8)

    def __init__(
        self, data: Cases, settings: QuerySettings, criterion: Criterion, branches: str = "all", gaps: bool = False
    ) -> None:
        """With `gaps`, a query may lack values."""
        self.data, self.settings, self.ratios = data, settings, criterion in RATIOS
        self.measure = {"gini": GINI, "squared": SQUARED}.get(criterion, ENTROPY)
        self.rows = data.training
        self.rules = self.adjusted(rules_for(data, settings, criterion, branches, data.hand_sized))
        self.query = read_query(data.features, settings.query, gaps) if settings.query else None
        steps = self.steps()
        opening = [] if data.hand_sized else list(islice(steps, SHORT_RUN))
        self.trace = record(chain(opening, steps), len(opening) < SHORT_RUN, len(data.features), Split, AFTERWARDS)
        self.tree = TreeView(self.trace.steps[0].node, data.classes)
        asked = dict(zip(data.features, settings.query or (), strict=False))
        self.narrator = Narrator(data, self.tree, self.measure, self.rules, asked)
        self.header = self.headings()
        self.problem = self.narrator.problem(len(self.rows))
        if self.query and Cells.suit(data) and not np.isnan(point := list(self.query.values())).any():
            self.handles = {"query": np.array([point])}

    def adjusted(self, rules: grow.Rules) -> grow.Rules:
        return rules

    def steps(self) -> Iterator[Step]:
        for step in grow.grow(self.data.features, self.data.y, self.rows, self.rules):
            yield step
        if Cells.suit(self.data):  # A plot has had the rules' place.
            yield Listed(step.node)
        if self.query:
            yield from follow(step.node, self.query, self.data.hand_sized)

    @cached_property
    def cells(self) -> Cells | None:
        return Cells(self.data, self.tree.root, self.query if self.handles else None) if Cells.suit(self.data) else None

    def plotted(self) -> list[Column]:
        """The features along the plot on which rows are edited."""
        axes = self.cells.axes if self.cells else self.data.features
        return [self.data.roles.features[self.data.features.index(feature)] for feature in axes]

    def frame(self, step: Step) -> Frame:
        return replace(self.narrator.frame(step), columns=self.columns(step))

    def columns(self, step: Step, hide: bool = False) -> Columns:
        """With `hide`, as they stand while the step is being asked for."""
        return [[self.picture(step, hide)], self.beside(step, hide)]

    @staticmethod
    def decided(step: Step, hide: bool = False) -> int:
        """Nodes are grown in the order of their ids, and those from this one on are still open."""
        if isinstance(step, AFTERWARDS):
            return limits.ROWS**2
        return step.node.id + (isinstance(step, Split | Shared | Closed) and not hide)

    def picture(self, step: Step, hide: bool = False) -> Graph:
        node = step.child if isinstance(step, Followed) and not hide else step.node
        lit = [] if isinstance(step, Grown | Listed) else node.path() if isinstance(step, AFTERWARDS) else [node]
        lit += [passed for end in step.ends for passed in end.path()] if isinstance(step, Blended) else []
        states: dict[int, State] = {passed.id: "focus" for passed in lit}
        decided = self.decided(step, hide)
        graph = self.tree.graph(Say("grow_tree"), node, states, undecided=lambda other: other.id >= decided)
        if isinstance(step, Split) and step.chosen.known != 1 and not hide:  # The rows with gaps have yet to join.
            return with_trial(self.picture(step, hide=True), node, step.chosen, [], Say("grow_known_only"))
        trial = self.trial(step, hide)
        return with_trial(graph, node, trial, self.data.features, Say("grow_trying")) if trial else graph

    @staticmethod
    def trial(step: Step, hide: bool) -> Score | None:
        """The candidate that the step is about."""
        if isinstance(step, Scanned):
            return None if hide else step.scan.score(step.best[0])
        return step.score if isinstance(step, Scored | Rated) else None

    def plane(self, step: Step, hide: bool = False) -> Panel | None:
        if self.cells is None:
            return None
        decided, trial = self.decided(step, hide), step.score.test if isinstance(step, Scored) else None
        focus = (
            None if isinstance(step, Grown) else step.child if isinstance(step, Followed) and not hide else step.node
        )
        return self.cells.plot(lambda node: node.id < decided, focus, trial)

    def beside(self, step: Step, hide: bool) -> list[Panel]:
        data, node, measure = self.data, step.node, self.measure
        match step:
            case Scanned():
                lit = () if hide else [step.feature]
                cuts = self.cuts(step.scan, -1 if hide else step.best[0])
                settled = [
                    score for score in step.scores if score.test.feature is not step.feature or self.is_final(hide)
                ]
                return [cuts, *[tables.score_table(settled, measure, lit)] * bool(settled)]
            case Scored():
                plane = self.cells and step.scan.feature in self.cells.axes and self.plane(step)
                if plane or len(node.rows) <= limits.HAND_ROWS:
                    return [plane or tables.regrouped(data, node, step.score, measure, hide)]
                counted = tables.groups(data, node, step.score, measure, hide)
                scores = () if self.ratios else step.scores[:-1] if hide else step.scores
                return [counted, *[tables.score_table(scores, measure, [step.scan.feature])] * bool(scores)]
            case Rated():
                scores = step.scores[:-1] if hide else step.scores
                sizes = tables.groups(data, node, step.score, None)
                return [sizes, *[tables.score_table(scores, measure, [step.scan.feature])] * bool(scores)]
            case Split() if hide or not self.cells:
                return [tables.score_table(step.scores, measure, () if hide else step.tied, step.least_gain)]
            case Shared():
                return [self.sharing(step, hide)]
            case Closed(reason="small_gain") if not self.cells:
                return [tables.score_table(step.scores, measure)]
            case Blended():
                return [self.blend(step)]
            case Listed():
                return [self.tree.rules()]
        if plane := self.plane(step, hide):
            return [plane]
        if isinstance(step, AFTERWARDS):
            return [self.tree.rules(lit=node if isinstance(step, Classified) else None)]
        return [tables.rows_at(data, node)]

    def is_final(self, hide: bool) -> bool:
        """Whether a feature's best cut completes its score, and may be shown."""
        return not (hide or self.ratios)

    def cuts(self, scan: Scan, cut: int, upto: int | None = None) -> Panel:
        if scan.feature.values is not None:
            return tables.cut_table(scan, self.measure, [cut], upto)

        return curve(self.cut_axes[scan], scan, self.measure, cut, upto)

    @cached_property
    def cut_axes(self) -> dict[Scan, Backdrop]:
        scans = dict.fromkeys(step.scan for step in self.trace.all(Scanned | Scored))
        return shared_axes([scan for scan in scans if scan.feature.values is None], self.measure)

    def sharing(self, step: Shared, hide: bool) -> Table:
        test = step.node.test
        assert test
        score = next(score for score in step.scores if score.test is test)
        branches, names = filled(score)[: limits.HAND_COLUMNS], self.data.roles.row_names
        rows = [
            Row([Say("grow_known_weight"), score.counts.sum(), *score.counts.sum(axis=1)[branches]]),
            *(
                Row([names[row], weight, *(Cell("?" if hide else weight * step.shares[b], "focus") for b in branches)])
                for row, weight in zip(step.rows[:15], step.weights, strict=False)
            ),
        ]
        header = ["", Tex("w"), *(answer(test, branch) for branch in branches)]
        title = Say("grow_sharing", feature=test.feature.name)
        return Table(title, header, rows, excerpt(len(rows) - 1, len(step.rows)))

    def blend(self, step: Blended) -> Table:
        rows = [
            Row([Cell(self.tree.name(end, 2), "wrap"), weight, *shares])
            for end, weight, shares in zip(step.ends[:20], step.weights, step.shares, strict=False)
        ]
        header = [Say("leaf"), Tex("w"), *map(self.tree.label, range(len(self.data.classes)))]
        totals = Row([Say("grow_blend_total"), 1, *step.chances], "focus")
        return Table(Say("grow_blend"), header, [*rows, totals], excerpt(len(rows), len(step.ends)))

    def question(self, step: Step) -> Question | None:
        question = question_for(step, self.narrator)
        return question and replace(question, columns=self.columns(step, hide=True))

    def headings(self) -> Sequence[tuple[Value, float]]:
        if self.measure is GINI:
            return (Say("grow_cut"), 3), (Tex(r"\operatorname{Gini}(D, A)"), 2)
        if self.ratios:
            return (Say("grow_feature"), 3.4), (Tex("g"), 2), (Tex("H_A"), 1.7), (Tex("g_R"), 2)
        return (Say("grow_feature"), 3.4), (Tex("H(D|A)"), 2), (Tex("g(D, A)"), 2)

    def line(self, step: Step) -> Row | None:
        where, label = self.tree.name(step.node, 2), self.tree.prediction(step.node)
        match step:
            case Entered():
                impurity = tables.readable(self.data, step.impurity)
                return Row([Say("grow_entered_line", where=where, name=self.measure.of("D"), value=impurity)])
            case Scored() | Rated():
                return self.score_line(step)
            case Scanned() if self.data.hand_sized and not self.ratios and len(self.data.features) > 1:
                return Row([Say("grow_best_line", cut=cut_name(step.scores[-1].test))])
            case Split():
                return Row([Say("grow_split_line", where=where, feature=cut_name(step.chosen.test))], "good")
            case Shared():
                return Row([Say("grow_shared_line", count=len(step.rows), shares=step.shares[step.shares > 0])])
            case Closed():
                return Row([Say("grow_closed_line", where=where, label=label)], "good")
            case Classified() | Blended():
                return Row([Say("grow_closed_line", where=Say("grow_query"), label=self.predicted(step))])
        return None

    def score_line(self, step: Scored | Rated) -> Row | None:
        score, name = step.score, cut_name(step.score.test)
        if isinstance(step, Rated):
            return Row([name, score.gain, score.split_info, score.ratio])
        if self.ratios:
            return Row([name, score.gain, None, None], "dim") if self.data.hand_sized and len(step.scan) > 1 else None
        if score.known != 1:  # Or the gain would not follow from the entropy beside it.
            return Row([Say("grow_gaps_line", feature=name, known=score.known), score.after, score.gain])
        return Row([name, score.after, *[score.gain] * (self.measure is ENTROPY)])

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        where = self.tree.name(step.node)
        if isinstance(step, Split):
            return where, cut_name(step.chosen.test)
        if isinstance(step, Closed):
            return where, Say("grow_as_leaf", label=self.tree.prediction(step.node))
        if isinstance(step, Classified | Blended):
            return Say("grow_query"), self.predicted(step)
        return None

    def predicted(self, end: Classified | Blended) -> str:
        return self.data.classes[end.label] if isinstance(end, Blended) else self.tree.prediction(end.node)

    def phase(self, step: Step) -> Say:
        if isinstance(step, AFTERWARDS):
            return Say("rules" if isinstance(step, Grown | Listed) else "grow_query")
        return Say("grow_phase", where=self.tree.name(step.node.path()[:2][-1]))

    def quality(self) -> dict[str, Value]:
        root = self.tree.root
        right = sum(leaf.counts[leaf.label] for leaf in root.leaves())
        whole = isinstance(right, np.integer)
        return {"accuracy": Fraction(int(right), len(self.rows)) if whole else right / len(self.rows)}

    def finish(self) -> Outcome:
        common, end = self.quality(), self.trace.last(Classified | Blended)
        if end:
            common["prediction"] = self.data.classes[end.label] if self.data.classes else end.mean
        chances = {"chances": end.chances} if isinstance(end, Blended) else {}
        opening = next((step for step in self.trace.all(Split) if step.node is self.tree.root), None)
        values = tuple(tables.shown_value(score, self.measure) for score in opening.scores) if opening else ()
        first = {"ratios" if self.ratios else "gains" if self.measure is ENTROPY else "cuts": values} if values else {}
        readable = {name: tables.readable(self.data, value) for name, value in common.items()}
        answer = first | {"tree": self.tree.summary(longest=LONGEST_SUMMARY)} | readable
        return Outcome("done", self.tree.facts() | common | chances, answer)
