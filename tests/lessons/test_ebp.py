"""Expected values: Quinlan 1993, chapter 4; Witten and Frank; those worked independently; scipy; brute force."""

import numpy as np
import pytest
from scipy.stats import beta

from algorithms.pruning.confidence import binomial, c45
from algorithms.pruning.ebp import AsBranch, AtLeaf, Decided
from algorithms.trees.tree import route
from tests.pruning import (
    BENT,
    DARK,
    FIVE_WAYS,
    HOLLOW,
    ROOT,
    SHALLOW,
    leaves_left,
    named,
    noisy_cases,
    noisy_points,
    prunings,
    random_counts,
)
from tests.support import documents, result, run, steps, windows


@pytest.mark.parametrize(
    ("example", "bound", "leaves", "U", "as_leaf", "as_subtree"),
    [
        ("ebp-quinlan-1993", "c45", [0.206299, 0.142756, 0.75], 0.156681, 2.506894, 3.272601),
        ("ebp-quinlan-1993", "exact", [0.206299, 0.142756, 0.75], 0.159611, 2.553771, 3.272601),
        ("ebp-quinlan-1993", "wilson", [0.073516, 0.050242, 0.322539], 0.118188, 1.891014, 1.215818),
        ("ebp-health-plan", "wilson", [0.473988, 0.719248, 0.473988], 0.448865, 6.284103, 7.126355),
        ("ebp-health-plan", "c45", [0.557098, 0.898121, 0.557098], 0.485357, 6.794993, 8.481416),
        ("ebp-health-plan", "exact", [0.553198, 0.866025, 0.553198], 0.483513, 6.769184, 8.37043),
    ],
)
def test_the_published_subtrees(example, bound, leaves, U, as_leaf, as_subtree):
    played = run("ebp", example, bound=bound)
    assert [step.charge.U for step in steps(played, AtLeaf)] == pytest.approx(leaves, abs=1e-6)
    (step,) = steps(played, Decided)
    assert (step.charge.U, step.as_leaf, step.as_subtree) == pytest.approx((U, as_leaf, as_subtree), abs=1e-6)
    assert step.prune == (as_leaf < as_subtree)


@pytest.mark.parametrize("raising", ["on", "off"])
def test_the_watermelon_tree(raising):
    played = run("ebp", FIVE_WAYS, raising=raising)
    assert [
        (named(played, s.node), round(s.as_leaf, 6), round(s.as_subtree, 6), s.decision) for s in steps(played, Decided)
    ] == [
        (HOLLOW, 2.189388, 2.5, "prune"),
        (DARK, 1.796241, 1.5, "keep"),
        (BENT, 2.056864, 2.25, "prune"),
        (SHALLOW, 3.082334, 2.806864, "keep"),
        (ROOT, 6.541596, 5.996252, "keep"),
    ]
    assert leaves_left(played) == [HOLLOW, f"{SHALLOW}/stem = curled", BENT, "navel = flat"]


@pytest.mark.parametrize("cf", [0.0001, 0.05, 0.25, 0.9])
def test_the_exact_limit_is_a_beta_quantile(cf):
    for e, n in [(0, 1), (1, 2), (5, 14), (0.3, 1.7), (0.1, 0.3), (400, 2000), (1, 10**6), (3 * 10**8, 10**9)]:
        assert binomial(e, n, cf) == pytest.approx(beta.ppf(1 - cf, e + 1, n - e), rel=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_no_pruning_predicts_fewer_errors(seed):
    played = run("ebp", random_counts(seed, classes=2 + seed % 2), bound="exact")
    root = played.data.root
    cost = {
        n.id: n.counts.sum() * beta.ppf(0.75, n.counts.sum() - n.counts.max() + 1, n.counts.max()) for n in root.walk()
    }
    least = min(sum(cost[leaf.id] for leaf in tree) for tree in prunings(root))
    assert result(played)["predicted_errors"] == pytest.approx(least)


def test_a_needless_test_is_replaced_by_its_branch():
    played = run("ebp", "raising")
    # Counted in the table: 4 rows with rain, 8 dry and windy of which 2 are picnics, and 6 fine ones.
    tried = next(step for step in steps(played, AsBranch) if not step.node.parent)
    assert [(charge.n, charge.e) for charge in tried.charges] == [(4, 0), (8, 2), (6, 0)]
    assert [rule["if"] for rule in result(played)["rules"]] == [
        ["rain = yes"],
        ["rain = no", "windy = yes"],
        ["rain = no", "windy = no"],
    ]
    assert result(run("ebp", "raising", raising="off"))["tree"][0]["feature"].name == "weekend"


def test_slack_favours_the_leaf():
    # With Witten and Frank's bound the leaf is worse by 1.891 − 1.216.
    kept, pruned = (result(run("ebp", "ebp-quinlan-1993", bound="wilson", slack=slack)) for slack in (0.67, 0.68))
    assert (kept["leaves"], pruned["leaves"]) == (3, 1)


def test_raised_trees_count_their_rows_rightly():
    raised = 0
    for seed in (0, 1, 4, 11, 12):
        rows = noisy_cases(seed, 150) if seed % 2 else noisy_points(seed, 300)
        played = run("ebp", rows, branches="present", validation="thirds", cf=0.4)
        tree, leaves, _ = played.replay.final
        y, held_out = played.data.y, np.arange(len(played.data.y)) % 3 == 2
        training, validating = (route(tree.root, np.flatnonzero(part)) for part in (~held_out, held_out))
        counts = [np.bincount(y[training[leaf.id]], minlength=2) for leaf in leaves]
        assert sum(c.sum() for c in counts) == np.sum(~held_out)
        assert [leaf.counts.tolist() for leaf in leaves] == [c.tolist() for c in counts]
        predicted = sum(c.sum() * c45(c.min(), c.sum(), 0.4) for c in counts if c.any())
        assert result(played)["predicted_errors"] == pytest.approx(predicted)
        right = sum(np.sum(y[validating[leaf.id]] == leaf.label) for leaf in leaves)
        assert float(result(played)["accuracy"]) == pytest.approx(right / held_out.sum())
        raised += len(result(played)["raised"])
    assert raised >= 4


@pytest.mark.parametrize("bound", ["c45", "exact"])
def test_missing_values_keep_their_whole_weight(bound):
    played = run("ebp", noisy_cases(2, 30, gaps=0.15), grower="c45", bound=bound)
    assert sum(leaf.counts.sum() for leaf in played.replay.final[1]) == pytest.approx(30)
    assert any(step.charge.n % 1 for step in steps(played, AtLeaf))
    assert windows(played) and documents(played)
