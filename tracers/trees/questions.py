"""What practice asks while a tree grows."""

import numpy as np

from algorithms.arithmetic import Number, Vector, largest
from algorithms.trees.follow import Followed
from algorithms.trees.grow import Closed, Entered, Rated, Scanned, Scored, Shared, Split
from algorithms.trees.impurity import shares
from algorithms.trees.scoring import Scan, Score
from tracers.kit.frame import nearby
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question, other_logarithms
from tracers.kit.trees import answer
from tracers.trees.narration import Narrator, Step
from tracers.trees.workings import ENTROPY, GINI, SQUARED, Measure, cut_name, filled, tally

MOST_OPTIONS = 10


def ask_impurity(measure: Measure, counts: Vector, value: Number, where: Value, classes: list[str]) -> Fill:
    ask = Say(f"grow_ask_{measure.name}", where=where, tally=tally(counts, classes))
    slips = other_logarithms(value) if measure is ENTROPY else [(Say("grow_slip_purity"), [1 - value])]
    return Fill(ask, [(measure.of("D"), value)], slips)


def ask_gain(score: Score) -> Fill:
    plain = score.before - score.impurities[filled(score)].mean()
    slips = [
        *other_logarithms(score.gain),
        (Say("grow_slip_rho"), [score.before - score.after]),
        (Say("slip_unweighted"), [plain * float(score.known)]),
        (Say("grow_slip_conditional"), [score.after]),
    ]
    ask = Say(
        "grow_ask_gain" if score.known == 1 else "grow_ask_gain_gaps", feature=cut_name(score.test), H=score.before
    )
    return Fill(ask, [(Tex("g(D, A)"), score.gain)], slips)


def ask_split_gini(score: Score) -> Fill:
    impurities = score.impurities[filled(score)]
    slips = [
        (Say("slip_unweighted"), [impurities.mean()]),
        (Say("grow_slip_drop"), [score.gain]),
        (Say("grow_slip_purity"), [1 - score.after]),
    ]
    ask = Say("grow_ask_split_gini", feature=cut_name(score.test))
    return Fill(ask, [(Tex(r"\operatorname{Gini}(D, A)"), score.after)], slips)


def ask_ratio(score: Score) -> Fill:
    slips = [
        (Say("grow_slip_class_entropy"), [score.before, None]),
        (Say("grow_slip_class_entropy"), [None, score.gain / (score.before or 1)]),
        *((slip, [*wrong, None]) for slip, wrong in other_logarithms(score.split_info or 0)),
    ]
    ask = Say("grow_ask_ratio", feature=cut_name(score.test), gain=score.gain)
    return Fill(ask, [(Tex("H_A(D)"), score.split_info), (Tex("g_R(D, A)"), score.ratio)], slips)


def ask_errors(score: Score) -> Fill:
    assert score.means is not None
    sizes = score.counts[:, 0]
    slips = [
        (Say("grow_slip_variance"), [None, None, float((score.impurities / sizes).sum())]),
        (Say("grow_slip_variance"), [None, None, float(score.after / sizes.sum())]),
    ]
    names, values = ("c_1", "c_2", "S(D_1) + S(D_2)"), (*score.means, score.after)
    blanks = [(Tex(name), float(value)) for name, value in zip(names, values, strict=True)]
    return Fill(Say("grow_ask_errors", cut=cut_name(score.test)), blanks, slips)


def ask_cut(scan: Scan, measure: Measure) -> Pick:
    """Of many cuts, a few are offered that can be told apart on their curve."""
    count, best = len(scan), scan.best[0]
    stride = 1 if count <= MOST_OPTIONS else -(-count // 6)
    cuts = range(best % stride, count, stride)
    options = [Option(answer(scan.test(cut), 0)) for cut in cuts]
    ask = Say("grow_ask_cut", feature=scan.feature.name, rule=Say(f"grow_rule_{measure.name}"))
    return Pick(ask, options, [cuts.index(cut) for cut in scan.best if cut in cuts])


def ask_split(step: Split, measure: Measure) -> Pick | None:
    best = next(place for place, score in enumerate(step.scores) if score is step.chosen)
    scores = [step.scores[place] for place in nearby(len(step.scores), best)]
    greediest = max(scores, key=lambda score: score.gain)

    def slip(score: Score) -> Say | None:
        if score.ratio is not None and score is greediest:
            return Say("grow_slip_gain")
        if step.least_gain is not None and score.gain < step.least_gain:
            return Say("grow_slip_shortlist")
        worst = measure is not ENTROPY and score.after == max(other.after for other in scores)
        return Say("grow_slip_largest") if worst else None

    features = [score.test.feature for score in scores]
    options = [Option(cut_name(score.test), slip=slip(score)) for score in scores]
    right = [features.index(feature) for feature in step.tied if feature in features]
    key = "ratio" if step.chosen.ratio is not None else measure.name
    return Pick(Say("grow_ask_split", rule=Say(f"grow_rule_{key}")), options, right) if len(scores) > 1 else None


def question_for(step: Step, narrator: Narrator) -> Question | None:
    node, data, measure = step.node, narrator.data, narrator.measure
    where = narrator.tree.name(node)
    match step:
        case Entered() if measure is not SQUARED:
            return ask_impurity(measure, node.counts, step.impurity, where, data.classes)
        case Scored(score=score) if len(step.scan) <= 3 or step.cut == len(step.scan) // 2 or not data.hand_sized:
            # One of a long row of thresholds is practice enough.
            if measure is SQUARED:
                return ask_errors(score) if data.hand_sized else None
            return ask_split_gini(score) if measure is GINI else ask_gain(score)
        case Scanned():
            return ask_cut(step.scan, measure)
        case Rated():
            return ask_ratio(step.score)
        case Split():
            return ask_split(step, measure)
        case Shared() if len(parts := step.shares[step.shares > 0]) <= LONGEST_ANSWER:
            ask = Say("grow_ask_shares", row=data.roles.row_names[step.rows[0]], w=step.weights[0])
            even = [(Say("grow_slip_even"), [step.weights[0] * shares(np.ones(len(parts)))])]
            return Fill(ask, [(Tex("w"), step.weights[0] * parts)], even)
        case Closed() if step.reason != "pure" and measure is SQUARED:
            return Fill(Say("grow_ask_mean", where=where), [(Tex("c"), float(node.mean))]) if data.hand_sized else None
        case Closed() if step.reason != "pure":
            votes = node.parent.counts if node.parent and step.reason == "empty" else node.counts
            right = dict.fromkeys([node.label, *largest(votes)])
            return Pick(Say("grow_ask_leaf", where=where), [Option(name) for name in data.classes], list(right))
        case Followed() if node.test and len(node.children) <= MOST_OPTIONS:
            options = [Option(answer(node.test, child.branch), vertex=child.id) for child in node.children]
            case = [f"{feature.name} = {value}" for feature, value in narrator.asked.items()]
            ask = Say("grow_ask_branch", query=case if len(case) <= 8 else case[data.features.index(node.test.feature)])
            return Pick(ask, options, [node.children.index(step.child)])
    return None
