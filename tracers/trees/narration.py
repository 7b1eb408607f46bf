"""What each step of a growing tree says. The words are in assets/words/common/growing.toml."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from algorithms.trees import follow, grow
from algorithms.trees.follow import Blended, Classified, Followed
from algorithms.trees.grow import Closed, Entered, Grown, Rated, Scanned, Scored, Shared, Split
from algorithms.trees.scoring import Scan
from algorithms.trees.tree import Feature, Node, error_at
from inputs import limits
from inputs.kinds.cases import Cases
from inputs.roles import category_key
from tracers.kit.frame import Frame
from tracers.kit.phrases import Lit, Say, Tex, Value, joined, total
from tracers.kit.trees import TreeView, answer, tied_classes
from tracers.trees.plots import Cells
from tracers.trees.tables import cut_values, shown_value, used_up
from tracers.trees.workings import (
    GINI,
    SQUARED,
    Measure,
    contenders,
    cut_name,
    error_terms,
    error_working,
    filled,
    formula,
    gain_working,
    gini_working,
    mean_terms,
    new_means,
    ratio_working,
    share,
    tally,
)


@dataclass(frozen=True)
class Listed:
    """The finished tree, read as rules."""

    node: Node


Step = grow.Step | follow.Step | Listed


def when(condition: object, *says: Say) -> list[Say]:
    return list(says) if condition else []


def some(names: list[str], most: int = 6) -> list[str]:
    return [*names[:most], *["…"] * (len(names) > most)]


def best_cut(scan: Scan, measure: Measure) -> list[Say]:
    values, tied = cut_values(scan, measure), [cut_name(scan.test(cut)) for cut in scan.best[:4]]
    listed, best = contenders(values, values[scan.best[0]], most=5), Lit(values[scan.best[0]])
    result = Say(f"grow_best_{measure.name}", cut=tied[0], values=listed, best=best)
    return [result, *when(len(tied) > 1, Say("grow_cut_tie", cuts=some(tied, 3)))]


@dataclass(frozen=True)
class Narrator:
    data: Cases
    tree: TreeView
    measure: Measure
    rules: grow.Rules
    asked: Mapping[Feature, str]  # The query, as it was typed.

    def problem(self, size: int) -> Say:
        assert self.data.roles.label
        rules = self.rules
        stops = [
            *when(rules.max_depth != limits.TREE_DEPTH, Say("grow_stop_depth", depth=rules.max_depth)),
            *when(rules.epsilon, Say("grow_stop_epsilon", epsilon=rules.epsilon)),
            *when(rules.min_rows > 1, Say("grow_stop_rows", rows=rules.min_rows)),
            *when(rules.min_impurity, Say("grow_stop_error", error=rules.min_impurity)),
        ]
        stop = Say("grow_stops", stops=stops) if stops else None
        return Say("problem", label=self.data.roles.label.name, n=size, stops=stop)

    def frame(self, step: Step) -> Frame:
        """Without its panels."""
        match step:
            case Entered():
                return self.entered(step)
            case Scored():
                return self.scored(step)
            case Scanned():
                return self.scanned(step)
            case Rated():
                said = Say("grow_rated", feature=cut_name(step.score.test))
                gaps = when(step.scan.unknown, Say("grow_rated_gaps"))
                return Frame(said, "ratio", (), [*gaps, *ratio_working(step.score, step.scan.unknown)])
            case Split():
                return self.split(step)
            case Shared():
                return self.shared(step)
            case Closed():
                return self.closed(step)
            case Grown():
                return self.grown(step.node)
            case Listed():
                return Frame(Say("grow_as_rules"), "done", ())
            case Followed() | Classified() | Blended():
                return self.queried(step)
            case _:
                assert_never(step)

    def entered(self, step: Entered) -> Frame:
        node, measure = step.node, self.measure
        key = f"grow_{'entered' if node.parent else 'root'}_{measure.name}"
        if measure is SQUARED:
            y = self.data.y[node.rows]
            slots = {"mean": float(node.mean), "sum": mean_terms(y), "terms": error_terms(y, node.mean)}
            slots |= {"value": Lit(float(step.impurity))}
        else:
            slots = {"tally": tally(node.counts, self.data.classes), "terms": measure.terms(node.counts)}
            slots |= {"value": Lit(step.impurity)}
        spent = used_up(node)
        skipped = some([feature.name for feature in step.unusable if feature not in spent])
        why = "grow_skipped_ratio" if self.rules.criterion in ("ratio", "quinlan") else "grow_skipped"
        asides = [*when(node.weights is not None, Say("grow_weighted")), *when(skipped, Say(why, features=skipped))]
        return Frame(Say(key, where=self.tree.name(node), n=len(node.rows), **slots), "impurity", (), asides)

    def scored(self, step: Scored) -> Frame:
        score, name = step.score, cut_name(step.score.test)
        if self.measure is SQUARED:
            branches = score.test.branches(score.test.feature.column[step.node.rows])
            working = error_working(score, [self.data.y[step.node.rows[branches == side]] for side in (0, 1)])
        else:
            working = gini_working(score) if self.measure is GINI else gain_working(score)
        if score.known != 1:
            said = Say("grow_scored_gaps", feature=name)
        elif len(step.scan) > 1 and not self.rules.by_hand:
            said = Say("grow_scored_best", cut=name)
        elif score.test.threshold is not None:
            low, high = step.scan.cuts[step.cut]
            said = Say("grow_scored_threshold", cut=name, i=step.cut + 1, count=len(step.scan), low=low, high=high)
        elif score.test.value is not None:
            said = Say("grow_scored_value" if len(step.scan) > 1 else "grow_scored_pair", cut=name)
        else:
            said = Say("grow_scored", feature=name, count=len(filled(score)))
        return Frame(said, "score", (), working)

    def scanned(self, step: Scanned) -> Frame:
        key = "tried" if self.rules.by_hand else "thresholds" if step.feature.values is None else "values"
        said = Say(f"grow_scanned_{key}", feature=step.feature.name, count=len(step.scan))
        return Frame(said, "score", (), best_cut(step.scan, self.measure))

    def split(self, step: Split) -> Frame:
        chosen, ratios = step.chosen, step.chosen.ratio is not None
        running = [score for score in step.scores if score.gain >= (step.least_gain or 0) - 1e-12]
        best = shown_value(chosen, self.measure)
        said = Say(
            "grow_split_" + ("only" if len(step.scores) == 1 else "ratio" if ratios else self.measure.name),
            feature=cut_name(chosen.test),
            values=contenders([shown_value(score, self.measure) for score in running], best),
            best=Lit(best),
        )
        greedy = max(step.scores, key=lambda score: score.gain)
        gain = chosen.merit if self.data.classes else float(chosen.gain)
        asides = [
            *([] if chosen.means is None else [new_means(chosen)]),
            *when(len(step.tied) > 1, Say("grow_tie", features=some([feature.name for feature in step.tied]))),
            *when(step.least_gain is not None, Say("grow_shortlist", least=step.least_gain or 0)),
            *when(greedy.gain > chosen.gain + 1e-12 and ratios, Say("grow_id3_differs", other=cut_name(greedy.test))),
            *when(chosen.gain == 0, Say("grow_no_gain")),
            *when(self.rules.epsilon, Say("grow_enough", gain=gain, epsilon=self.rules.epsilon)),
        ]
        return Frame(said, "split", (), asides)

    def shared(self, step: Shared) -> Frame:
        assert step.node.test
        sizes = next(score for score in step.scores if score.test is step.node.test).counts.sum(axis=1)
        parts = joined(r",\ ", (share(size, sizes.sum()) for size in sizes if size), most=8)
        names = some([self.data.roles.row_names[row] for row in step.rows[:9]], 8)
        return Frame(Say("grow_shared", rows=names, feature=step.node.test.feature.name, parts=Lit(parts)), "split", ())

    def closed(self, step: Closed) -> Frame:
        node, rules = step.node, self.rules
        why = Say(
            "grow_closed_uniform" if step.reason == "pure" and not node.parent else f"grow_closed_{step.reason}",
            where=self.tree.name(node),
            n=node.counts.sum(),
            label=self.tree.prediction(node),
            depth=node.depth,
            least=rules.min_rows,
            best=float(step.best or 0),
            epsilon=rules.epsilon,
            error=float(step.impurity),
            enough=rules.min_impurity,
        )
        asides = []
        if step.reason not in ("pure", "empty"):
            asides = [self.leaf_value(node), *when(tied_classes(node.counts), Say("vote_tie"))]
        return Frame(why, "weak" if step.reason == "small_gain" else "leaf", (), asides)

    def leaf_value(self, node: Node) -> Say:
        if self.data.classes:
            return Say("grow_majority", label=self.tree.prediction(node), tally=tally(node.counts, self.data.classes))
        return Say("grow_mean", sum=mean_terms(self.data.y[node.rows]), mean=Lit(float(node.mean)))

    def evidence(self, leaf: Node) -> Say:
        if not self.data.classes:
            return self.leaf_value(leaf)
        held = tally(leaf.counts, self.data.classes)
        return Say("grow_evidence", tally=held) if held else Say("grow_no_evidence")

    def grown(self, root: Node) -> Frame:
        leaves, size = root.leaves(), len(root.rows)
        if not self.data.classes:
            first, *errors = (float(error_at(node, self.data.y)) for node in (root, *leaves))
            slots = {"errors": total(errors, most=8), "total": Lit(sum(errors)), "first": first}
            return Frame(Say("grow_grown", leaves=len(leaves), **slots), "done", ())
        right = sum(leaf.counts[leaf.label] for leaf in leaves)
        shared = any(leaf.weights is not None for leaf in leaves)
        said = Say("grow_grown", leaves=len(leaves), right=right, n=size)
        asides = [
            *when(shared, Say("grow_right_by_weight")),
            *when(not Cells.suit(self.data), Say("grow_as_rules")),
            *when(right == size and len(leaves) > max(size / 8, 6), Say("grow_overfit")),
        ]
        return Frame(said, "done", (), asides)

    def queried(self, step: Followed | Classified | Blended) -> Frame:
        node, test = step.node, step.node.test
        if test is None:
            said = Say("grow_classified", label=self.tree.prediction(node))
            return Frame(said, "done", (), [self.evidence(node), *when(tied_classes(node.counts), Say("vote_tie"))])
        feature, value = test.feature, self.asked[test.feature]
        slots: dict[str, Value] = {
            "query": some(list(self.asked.values()), 10),
            "feature": feature.name,
            "value": value,
        }
        if isinstance(step, Followed):
            unseen = feature.values is not None and category_key(value) not in map(category_key, feature.values)
            said = Say("grow_followed", branch=answer(test, step.child.branch), **slots)
            return Frame(said, "done", (), when(unseen, Say("grow_unseen_binary")))
        label = self.data.classes[step.label]
        if isinstance(step, Classified):
            said = Say("grow_unseen", label=label, **slots)
            return Frame(said, "done", (), when(tied_classes(node.counts), Say("vote_tie")))
        pairs = zip(step.weights, step.shares[:, step.label], strict=True)
        terms = total((Tex(r"@w \times @p", w=w, p=p) for w, p in pairs), most=6)
        working = formula(r"P(@label) = @terms = @p", label=label, terms=terms, p=Lit(step.chances[step.label]))
        ties = when(tied_classes(np.asarray(step.chances)), Say("vote_tie"))
        return Frame(Say("grow_blended", label=label, **slots), "done", (), [*ties, working])
