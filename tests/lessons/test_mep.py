"""Expected values: the m-estimate worked independently on Bratko's and the watermelon tree; brute force."""

from fractions import Fraction

import pytest
from scipy.stats import dirichlet

from algorithms.pruning.mep import AtLeaf, Compared, Decided
from tests.pruning import BENT, DARK, FIVE_WAYS, HOLLOW, ROOT, SHALLOW, leaves_left, named, prunings, random_counts
from tests.support import fractions, result, run, said, steps, windows


def test_bratkos_tree():
    played = run("mep", "mep-bratko")
    leaves = {named(played, step.node): step.as_leaf for step in steps(played, AtLeaf)}
    assert leaves == dict(zip("efghi", fractions("3/7 1/3 1/2 1/3 1/3"), strict=True))
    decided = steps(played, Decided)
    assert [named(played, step.node) for step in decided] == list("bdca")
    assert [step.as_leaf for step in decided] == fractions("3/8 2/5 1/2 5/12")
    assert [step.as_subtree for step in decided] == fractions("26/63 4/9 23/60 227/600")
    assert leaves_left(played) == list("bdi")


@pytest.mark.parametrize(
    ("m", "static", "backed_up", "left"),
    [
        ("0.1", [0.334426, 0.341935, 0.497561, 0.4], [0.339394, 0.348341, 0.265543, 0.306873], "bdi"),
        ("2", [0.35, 0.44, 0.466667, 0.4], [0.377778, 0.433333, 0.391667, 0.366667], "bghi"),
        ("20", [0.384615, 0.434783, 0.416667, 0.4], [0.396825, 0.415584, 0.406926, 0.39354], "bghi"),
    ],
)
def test_the_m_estimate(m, static, backed_up, left):
    played = run("mep", "mep-m-estimate", m=m)
    assert [step.as_leaf for step in steps(played, Decided)] == pytest.approx(static, abs=1e-6)
    assert [step.as_subtree for step in steps(played, Decided)] == pytest.approx(backed_up, abs=1e-6)
    assert leaves_left(played) == list(left)


def test_the_watermelon_tree_survives():
    played = run("mep", FIVE_WAYS)
    decided = steps(played, Decided)
    assert [named(played, step.node) for step in decided] == [HOLLOW, DARK, BENT, SHALLOW, ROOT]
    assert [step.as_leaf for step in decided] == fractions("1/3 1/2 2/5 1/2 1/2")
    assert [step.as_subtree for step in decided] == fractions("7/24 1/3 1/3 1/3 3/10")
    assert (result(played)["pruned"], result(played)["occupied_leaves"]) == ([], 8)


def test_a_strong_prior_outvotes_a_small_leaf():
    played = run("mep", "mep-m-estimate", m=20)
    h = next(step for step in steps(played, AtLeaf) if named(played, step.node) == "h")
    assert (h.node.label, h.as_leaf) == (0, Fraction(9, 21))
    assert "not the majority" in said(played, played.replay.trace.steps.index(h))


def test_m_of_zero_gives_the_training_errors():
    played = run("mep", FIVE_WAYS, m=0)
    assert result(played)["expected_error"] == 0
    assert windows(played)


@pytest.mark.parametrize("seed", range(15))
def test_no_pruning_has_a_smaller_expected_error(seed):
    K, m = 2 + seed % 3, [1, 3, 10][seed // 5]
    played = run("mep", random_counts(seed, classes=K), m=m, prior="training")
    root = played.data.root
    N = root.counts.sum()
    cost = {n.id: n.counts.sum() / N * (1 - dirichlet.mean(n.counts + m * root.counts / N).max()) for n in root.walk()}
    least = min(sum(cost[leaf.id] for leaf in tree) for tree in prunings(root))
    assert float(result(played)["expected_error"]) == pytest.approx(least)
    assert sum(cost[leaf.id] for leaf in played.replay.final[1]) == pytest.approx(least)


def test_each_other_m_is_what_a_run_with_it_gives():
    rows = random_counts(3, splits=10)
    played = run("mep", rows, prior="training")
    for trial in steps(played, Compared)[0].trials:
        alone = result(run("mep", rows, prior="training", m=trial.m))
        assert trial.leaves == alone["occupied_leaves"]
        assert trial.validation_errors == (1 - alone["accuracy"]) * played.replay.subject.validation_size
