"""Expected values: ML Wiki's example 1; the others worked independently; scikit-learn; brute force."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from algorithms.pruning.ccp import Cut, Tried, Validated, Weakest
from inputs.errors import InputError
from tests.pruning import BENT, FIVE_WAYS, HOLLOW, ROOT, SHALLOW, leaves_left, named, prunings, random_counts
from tests.support import fractions, result, run, said, steps, windows

# Each round's g values in preorder, the nodes cut, and the cost after it.
WORKED = {
    ("ccp-16-cases", "error"): [("1/6 1/8 1/8", ["t2", "t3"], "1/4"), ("1/4", ["t1"], "1/2")],
    ("ccp-80-cases", "error"): [
        ("1/20 7/240 1/80 1/20 3/80", ["t4"], "3/40"),
        ("19/320 3/80 1/20 3/80", ["t2", "t3"], "3/16"),
        ("1/8", ["t1"], "5/16"),
    ],
    ("ccp-80-cases", "gini"): [
        ("9559/144000 277/5400 169/4500 3/50 121/2400", ["t4"], "203/1500"),
        ("14129/192000 349/6000 3/50 121/2400", ["t3"], "743/4000"),
        ("1301/16000 349/6000 3/50", ["t2"], "29/96"),
        ("49/384", ["t1"], "55/128"),
    ],
    (FIVE_WAYS, "error"): [
        ("1/14 1/20 1/15 1/20 1/10", [HOLLOW, BENT], "1/5"),
        ("1/10 1/10", [ROOT, SHALLOW], "1/2"),
    ],
}


@pytest.mark.parametrize(("example", "cost"), WORKED)
def test_every_round(example, cost):
    played = run("ccp", example, cost=cost)
    rounds = zip(steps(played, Weakest), steps(played, Cut), WORKED[example, cost], strict=True)
    for weakest, cut, (values, nodes, after) in rounds:
        assert [link.g for link in sorted(weakest.links, key=lambda link: link.node.id)] == fractions(values)
        assert [named(played, node) for node in weakest.weakest] == nodes
        assert (cut.tree.alpha, cut.tree.cost) == (min(fractions(values)), Fraction(after))


def test_validation_chooses_the_middle_watermelon_tree():
    played = run("ccp", FIVE_WAYS)
    assert [7 - step.errors for step in steps(played, Validated)] == [3, 5, 3]
    assert leaves_left(played) == [HOLLOW, f"{SHALLOW}/stem = curled", BENT, "navel = flat"]
    decisions = filter(None, map(played.replay.decision, played.replay.trace.steps))
    assert [getattr(choice, "key", choice) for _, choice in decisions] == [
        *["pruning_cut"] * 3,
        *["pruning_keep"] * 2,
        4,
    ]


def test_the_five_methods_disagree_on_one_tree():
    runs = [run(lesson, FIVE_WAYS) for lesson in ("rep", "pep", "mep", "ebp", "ccp")]
    assert len({played.replay.tree.summary() for played in runs}) == 1
    answers = [played.replay.outcome().answer for played in runs]
    assert [answer["leaves_left"] for answer in answers] == [3, 1, 8, 4, 4]
    assert all({"pruned_nodes", "validation_accuracy"} <= set(answer) for answer in answers)


@pytest.mark.parametrize(
    ("alpha", "losses", "leaves", "best"),
    [
        (1, [(3, 10.264663)], 3, 3),
        (8, [(24, 24.264663)], 3, 1),
        (9, [(27, 26.264663), (26.264663, 23.564259)], 1, 1),
    ],
)
def test_algorithm_5_4_on_the_loan_tree(alpha, losses, leaves, best):
    played = run("ccp", "loan-entropy-loss-pruning", alpha=alpha)
    assert [(round(s.loss_before, 6), round(s.loss_after, 6)) for s in steps(played, Tried)] == losses
    assert (result(played)["leaves"], result(played)["true_minimum"]["leaves"]) == (leaves, best)
    assert ("not the best tree" in said(played)) == (leaves != best)


def test_the_weakest_link_is_not_stuck():
    played = run("ccp", "stuck", method="weakest-link")
    assert [link.g for link in steps(played, Weakest)[0].links] == pytest.approx([8.264663, 7.282129], abs=1e-6)
    assert result(played)["leaves"] == 1


@pytest.mark.parametrize("seed", range(12))
def test_the_chosen_tree_is_the_smallest_with_the_least_loss(seed):
    rows = random_counts(seed, classes=2 + seed % 2, splits=5)
    played = run("ccp", rows)
    root, alphas = played.data.root, result(played)["alphas"]
    N = int(root.counts.sum())
    trees = {(Fraction(N - sum(int(n.counts.max()) for n in tree), N), len(tree)) for tree in prunings(root)}
    for alpha in [*alphas, *(alpha + Fraction(1, 1000) for alpha in alphas)]:
        _, leaves = min((cost + alpha * leaves, leaves) for cost, leaves in trees)
        assert result(run("ccp", rows, alpha=alpha))["leaves"] == leaves


def line_of_points(seed):
    """One feature, so that scikit-learn's random choice among tied features cannot matter."""
    random = np.random.default_rng(seed)
    x = random.permutation(120) + random.integers(0, 64, 120) / 128
    y = ((x > 40) & (x < 90)) ^ (random.random(120) < 0.2)
    return x[:, None], y, [["x", "y"], *([a, "ab"[int(b)]] for a, b in zip(x.tolist(), y, strict=True))]


@pytest.mark.parametrize("seed", [0, 2, 3])  # With seed 1, the two growers choose different cuts in one fold.
def test_the_path_and_cross_validation_agree_with_scikit_learn(seed):
    X, y, rows = line_of_points(seed)
    played = run("ccp", rows, grower="cart", cost="gini", max_depth=4)
    alphas = result(played)["alphas"]
    path = DecisionTreeClassifier(max_depth=4).cost_complexity_pruning_path(X, y).ccp_alphas
    assert np.unique(np.round(alphas, 10)) == pytest.approx(np.unique(path.round(10)))
    labels = played.data.y  # In our order of classes, so that tied votes fall alike.
    for step in steps(played, Validated)[1:]:
        tree = DecisionTreeClassifier(max_depth=4, ccp_alpha=min(step.beta, 1))
        assert step.errors == np.sum(
            cross_val_predict(tree, X, labels, cv=PredefinedSplit(np.arange(120) % 5)) != labels
        )


def test_one_standard_error_takes_a_smaller_tree():
    # The subtree gets 8 of 40 wrong, so SE = 2.53; the root alone gets 10.
    text = "node,parent,a,b,validation a,validation b\nr,,,,,\nx,r,9,1,28,6\ny,r,1,4,2,4\n"
    assert [result(run("ccp", text, choose=rule))["chosen"] for rule in ("fewest", "one-se")] == [0, 1]


def test_useless_splits_go_at_no_price():
    played = run("ccp", "node,parent,a,b\nr,,,\nx,r,,\ny,r,0,3\nu,x,,\nv,u,4,1\nw,u,2,0\n")
    assert result(played)["alphas"] == [0, 0, Fraction(3, 10)]
    assert windows(played)


def test_retracting_needs_an_alpha():
    with pytest.raises(InputError, match="retract_needs_alpha"):
        run("ccp", "ccp-16-cases", method="retract")


def test_the_finished_sequence_marks_each_split_with_the_price_that_cuts_it():
    played = run("ccp", "ccp-16-cases")
    tree = played.replay.frame_at(len(played.replay.trace.steps) - 1).columns[0][0]
    prices = {vertex.lines[0]: vertex.lines[-1].slots["alpha"] for vertex in tree.vertices if vertex.lines[-1]}
    assert prices == dict(zip(("t1", "t2", "t3"), fractions("1/4 1/8 1/8"), strict=True))
