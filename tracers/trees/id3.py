"""The ID3 lesson."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

import numpy as np

from algorithms.arithmetic import largest
from algorithms.trees.grow import (
    Classified,
    Closed,
    Entered,
    Followed,
    Grown,
    Rules,
    Scanned,
    Scored,
    Split,
    Step,
    follow,
    grow,
)
from algorithms.trees.scoring import Score
from algorithms.trees.tree import Feature, Node
from inputs import drafts
from inputs.errors import InputError
from inputs.kinds.cases import CASES, Cases
from inputs.roles import category_key
from inputs.settings import Amount, Choice, names, number, setting, words
from tracers.kit.frame import Cell, Frame, Graph, Panel, Row, State, Table, excerpt, nearby
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Spoiler, Tex, Value, joined, total
from tracers.kit.questions import Fill, Option, Pick, Question, other_logarithms
from tracers.kit.recording import record
from tracers.kit.trees import TreeView, answer, by_priority, members, threshold_text, tied_classes, within_depth


@dataclass(frozen=True)
class Settings:
    epsilon: Fraction = setting(Amount(0, 10), "0")
    priority: str | None = setting(words)
    query: tuple[str, ...] | None = setting(names)
    branches: str = setting(Choice("all", "present"), "all")


def read_query(features: Sequence[Feature], values: Sequence[str]) -> dict[Feature, float]:
    if len(values) != len(features):
        columns = [feature.name for feature in features]
        raise InputError("wrong_length", name="query", given=len(values), needed=len(features), columns=columns)

    def code(feature: Feature, text: str) -> float:
        if feature.values is None:
            return float(number("query", text))
        keys = [category_key(value) for value in feature.values]
        if text in feature.values:
            return feature.values.index(text)
        return keys.index(category_key(text)) if category_key(text) in keys else len(keys)

    return {feature: code(feature, text) for feature, text in zip(features, values, strict=True)}


def share(part: int, whole: int) -> Tex:
    """Not in lowest terms, so that the counts can be seen."""
    return Tex(r"\frac{@part}{@whole}", part=part, whole=whole)


def entropy_terms(counts: np.ndarray) -> Value:
    terms = (Tex(r"@p \log_2 @p", p=share(count, counts.sum())) for count in counts if count)
    return Tex("-@terms", terms=joined(" - ", terms, most=6))


class Id3Replay(Replay):
    widths = (11, 8)
    header = ((Say("feature"), 3), (Tex("H(D|A)"), 2), (Tex("g(D, A)"), 2))

    def __init__(self, data: Cases, settings: Settings) -> None:
        self.data, self.settings = data, settings
        self.rows = np.arange(len(data.y)) if data.held_out is None else np.flatnonzero(~data.held_out)
        rules = Rules(by_priority(data, settings.priority), float(settings.epsilon), settings.branches == "all")
        query = settings.query and read_query(data.features, settings.query)
        self.asked = dict(zip(data.features, settings.query or (), strict=False))

        def steps() -> Iterator[Step]:
            for step in within_depth(grow(data.features, data.y, self.rows, rules)):
                yield step
            if query:
                yield from follow(step.node, query)

        self.trace = record(steps(), data.hand_sized, len(data.features), Split, Grown | Followed | Classified)
        self.tree = TreeView(self.trace.steps[0].node, data.classes)
        assert data.roles.label
        self.problem = Say("problem", label=data.roles.label.name, n=len(self.rows), epsilon=settings.epsilon)

    def frame(self, step: Step) -> Frame:
        node, classes = step.node, self.data.classes
        where = self.tree.name(node)
        match step:
            case Entered():
                key = "entered" if node.parent else "entered_root"
                said = Say(
                    key,
                    where=where,
                    n=len(node.rows),
                    tally=self.tally(node),
                    terms=entropy_terms(node.counts),
                    H=Lit(step.impurity),
                )
                return Frame(said, "entropy", self.panels(step, self.rows_at(node)))
            case Scanned():
                cut = step.best[0]
                said = Say(
                    "scanned",
                    feature=step.feature.name,
                    count=len(step.gains),
                    threshold=threshold_text(step.scan.test(cut).threshold or 0),
                )
                tie = [Say("threshold_tie", count=len(step.best))] if len(step.best) > 1 else []
                return Frame(
                    said,
                    "score",
                    self.panels(step, self.thresholds(step), self.scores(step.scores)),
                    tie,
                    [Say("best_gain", gain=Lit(step.gains[cut]))],
                )
            case Scored(score=score):
                groups = [(counts, H) for counts, H in zip(score.counts, score.impurities, strict=True) if counts.any()]
                shown = max(range(len(groups)), key=lambda group: groups[group][1] > 0)
                said = Say(
                    "scored",
                    feature=score.test.feature.name,
                    count=len(groups),
                    i=shown + 1,
                    terms=entropy_terms(groups[shown][0]),
                    Hi=groups[shown][1],
                    mean=total(
                        (Tex(r"@p \times @H", p=share(c.sum(), len(node.rows)), H=H) for c, H in groups), most=6
                    ),
                    conditional=score.after,
                    H=score.before,
                    gain=Lit(score.gain),
                )
                return Frame(
                    said, "score", self.panels(step, self.partition(node, score), self.scores(step.scores, [score]))
                )
            case Split():
                best = [score for feature in step.tied for score in step.scores if score.test.feature is feature]
                gains = joined(r",\ ", (score.gain for score in step.scores))
                said = Say(
                    "split",
                    feature=step.tied[0].name,
                    where=where,
                    gains=gains,
                    gain=Lit(best[0].gain),
                    epsilon=self.settings.epsilon,
                )
                asides = [Say("gain_tie", features=[feature.name for feature in step.tied[:8]])] * (len(best) > 1)
                asides += [Say("no_gain")] * bool(best[0].gain == 0)
                return Frame(
                    said,
                    "split",
                    self.panels(step, self.partition(node, best[0]), self.scores(step.scores, best)),
                    asides,
                )
            case Closed():
                gain = max((score.gain for score in step.scores), default=0)
                said = Say(
                    f"closed_{step.reason}",
                    where=where,
                    n=len(node.rows),
                    label=classes[node.label],
                    gain=gain,
                    epsilon=self.settings.epsilon,
                )
                at = "weak" if step.reason == "small_gain" else "leaf"
                return Frame(
                    said, at, self.panels(step, self.rows_at(node)), [Say("vote_tie")] * tied_classes(node.counts)
                )
            case Grown():
                said = Say("grown", leaves=len(node.leaves()), right=self.right(), n=len(self.rows))
                return Frame(said, "done", self.panels(step, self.tree.rules()))
            case Followed():
                assert node.test
                feature = node.test.feature
                said = Say(
                    "followed",
                    query=list(self.asked.values())[:12],
                    feature=feature.name,
                    value=self.asked[feature],
                    branch=answer(node.test, step.child.branch),
                )
                return Frame(said, "done", self.panels(step, self.tree.rules()))
            case Classified():
                said = Say("classified", label=classes[step.label])
                if node.test:
                    said = Say(
                        "unseen",
                        feature=node.test.feature.name,
                        value=self.asked[node.test.feature],
                        label=classes[step.label],
                    )
                return Frame(
                    said,
                    "done",
                    self.panels(step, self.tree.rules(lit=node)),
                    [Say("vote_tie")] * tied_classes(node.counts),
                )
            case _:
                assert_never(step)

    def right(self) -> int:
        return int(sum(leaf.counts[leaf.label] for leaf in self.tree.root.leaves()))

    def panels(self, step: Step, *tables: Panel) -> list[Sequence[Panel]]:
        return [[self.picture(step)], tables]

    def picture(self, step: Step) -> Graph:
        node = step.child if isinstance(step, Followed) else step.node
        if isinstance(step, Grown | Followed | Classified):
            route: dict[int, State] = {} if isinstance(step, Grown) else {passed.id: "focus" for passed in node.path()}
            return self.tree.graph(Say("tree"), node, route)
        decided = node.id + isinstance(step, Split | Closed)
        return self.tree.graph(Say("tree"), node, {node.id: "focus"}, undecided=lambda other: other.id >= decided)

    def rows_at(self, node: Node) -> Table:
        data = self.data
        used = {above.test.feature for above in node.path()[:-1] if above.test and above.test.threshold is None}
        columns = [c for c, feature in zip(data.roles.features, data.features, strict=True) if feature not in used][:8]
        shown = node.rows[: 30 if data.hand_sized else 12]
        rows = [
            Row(
                [
                    data.roles.row_names[row],
                    self.tree.label(int(data.y[row])),
                    *(column.cells[row] for column in columns),
                ]
            )
            for row in shown
        ]
        header = ["", data.roles.label and data.roles.label.name, *(column.name for column in columns)]
        return Table(Say("rows_here"), header, rows, excerpt(len(shown), len(node.rows)))

    def partition(self, node: Node, score: Score, hide: bool = False) -> Table:
        branches = score.test.branches(score.test.feature.column[node.rows])
        labels = np.flatnonzero(node.counts).tolist()
        present = np.flatnonzero(score.counts.any(axis=1))
        rows = [
            Row(
                [
                    Say("group", i=group, value=answer(score.test, branch)),
                    *(Cell(members(self.data, node.rows[branches == branch], label), "wrap") for label in labels),
                    Spoiler(score.impurities[branch]) if hide else score.impurities[branch],
                ]
            )
            for group, branch in enumerate(present[:30], 1)
        ]
        title = Say("regrouped" if self.data.hand_sized else "counted", feature=score.test.feature.name)
        return Table(title, ["", *map(self.tree.label, labels), Tex("H(D_i)")], rows, excerpt(len(rows), len(present)))

    def thresholds(self, step: Scanned) -> Table:
        shown, top = nearby(len(step.gains), step.best[0]), step.gains.max() or 1
        rows = [
            Row(
                [
                    threshold_text(step.scan.test(t).threshold or 0),
                    Cell(Spoiler(step.gains[t]), bar=step.gains[t] / top),
                ],
                "focus" if t == step.best[0] else "",
            )
            for t in shown
        ]
        return Table(
            Say("thresholds", feature=step.feature.name),
            [Tex("t"), Tex("g(D, A, t)")],
            rows,
            excerpt(len(rows), len(step.gains)),
        )

    def scores(self, scores: Sequence[Score], lit: Sequence[Score] = ()) -> Table:
        rows = [
            Row(
                [score_name(score), Cell(score.gain, bar=score.gain / (score.gain + score.after))],
                "focus" if any(score is other for other in lit) else "",
            )
            for score in scores
        ]
        return Table(Say("gains"), [], rows)

    def question(self, step: Step) -> Question | None:
        node = step.node
        match step:
            case Entered():
                ask = Say("ask_entropy", where=self.tree.name(node), tally=self.tally(node))
                columns = self.panels(step, self.rows_at(node))
                return Fill(ask, [(Tex("H(D)"), step.impurity)], other_logarithms(step.impurity), columns=columns)
            case Scored(score=score):
                slips = [
                    *other_logarithms(score.gain),
                    (Say("slip_unweighted"), [score.before - score.impurities[score.counts.any(axis=1)].mean()]),
                    (Say("slip_conditional"), [score.after]),
                ]
                columns = self.panels(step, self.partition(node, score, hide=True), self.scores(step.scores[:-1]))
                ask = Say("ask_gain", feature=score_name(score), H=score.before)
                return Fill(ask, [(Tex("g(D, A)"), score.gain)], slips, columns=columns)
            case Split() if len(step.scores) > 1:
                features = [score.test.feature for score in step.scores]
                options = [Option(feature.name) for feature in features]
                return Pick(Say("ask_split"), options, [*map(features.index, step.tied)])
            case Closed(reason="empty" | "no_feature" | "small_gain"):
                votes = node.parent.counts if node.parent and step.reason == "empty" else node.counts
                right = dict.fromkeys([node.label, *largest(votes)])
                ask = Say("ask_leaf", where=self.tree.name(node))
                return Pick(ask, [Option(name) for name in self.data.classes], list(right))
        return None

    def tally(self, node: Node) -> list[Say]:
        return [Say("tally", count=n, label=self.data.classes[c]) for c, n in enumerate(node.counts) if n][:6]

    def line(self, step: Step) -> Row | None:
        where, label = self.tree.name(step.node, 2), self.data.classes[step.node.label]
        match step:
            case Entered():
                return Row([Say("entered_line", where=where, H=step.impurity)])
            case Scored(score=score):
                return Row([score_name(score), score.after, score.gain])
            case Split():
                return Row([Say("split_line", where=where, feature=step.tied[0].name)], "good")
            case Closed():
                return Row([Say("closed_line", where=where, label=label)], "good")
            case Classified():
                return Row([Say("closed_line", where=Say("phase_query"), label=label)])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Grown | Followed | Classified):
            return Say("rules" if isinstance(step, Grown) else "phase_query")
        return Say("phase_branch", where=self.tree.name(step.node.path()[:2][-1]))

    def finish(self) -> Outcome:
        accuracy, end = Fraction(self.right(), len(self.rows)), self.trace.last(Classified)
        common = {"accuracy": accuracy} | ({"prediction": self.data.classes[end.label]} if end else {})
        root = self.trace.steps[0].node
        opening = next((step for step in self.trace.steps if isinstance(step, Split) and step.node is root), None)
        gains = {"gains": tuple(score.gain for score in opening.scores)} if opening else {}
        return Outcome("done", self.tree.facts() | common, gains | {"tree": self.tree.summary()} | common)


def score_name(score: Score) -> str:
    test = score.test
    return test.feature.name if test.threshold is None else f"{test.feature.name} {answer(test, 0)}"


def worthwhile(replay: Id3Replay) -> bool:
    """Two levels of questions, and no tie to break."""
    splits = replay.trace.all(Split)
    return len(splits) == 2 and len(splits[0].scores) == 3 and all(len(split.tied) == 1 for split in splits)


LESSON = Lesson(
    CASES, Settings, Id3Replay, Fresh(lambda random: (drafts.cases(random, 8), {}), worthwhile, 16), most_rows=5_000
)
