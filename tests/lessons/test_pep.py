"""Expected values: Quinlan's rule worked independently on each example; scipy's binomial distribution."""

import pytest
from scipy.stats import binom

from algorithms.pruning.pep import Decided
from tests.pruning import FIVE_WAYS, ROOT, leaves_left, named, random_counts
from tests.support import result, run, said, steps, windows

# The node, its rows and leaves, both corrected counts, the standard error and the decision.
WORKED = {
    "pep-80-cases": [
        ("t1", 80, 6, 25.5, 8, 2.683282, False),
        ("t2", 60, 4, 10.5, 5, 2.140872, False),
        ("t4", 50, 2, 4.5, 4, 1.918333, True),
        ("t5", 10, 2, 4.5, 1, 0.948683, False),
        ("t3", 20, 2, 5.5, 3, 1.596872, False),
    ],
    "rare-case": [("t1", 2018, 4, 1.5, 2, 1.413513, True)],
    FIVE_WAYS: [(ROOT, 10, 8, 5.5, 4, 1.549193, True)],
}
LEFT = {"pep-80-cases": ["t4", "t10", "t11", "t6", "t7"], "rare-case": ["t1"], FIVE_WAYS: [ROOT]}


@pytest.mark.parametrize("example", WORKED)
def test_the_worked_examples(example):
    played = run("pep", example)
    assert [
        (named(played, s.node), s.n, s.leaves, s.as_leaf, s.as_subtree, round(s.se, 6), s.prune)
        for s in steps(played, Decided)
    ] == WORKED[example]
    assert leaves_left(played) == LEFT[example]


def test_empty_leaves_are_charged_on_request():
    assert steps(run("pep", FIVE_WAYS, empty="count"), Decided)[0].as_subtree == 5.5


def test_without_a_margin_the_better_subtree_stays():
    assert result(run("pep", "pep-80-cases", z=0))["pruned"] == []


def test_equality_prunes():
    # As a subtree 1 + 2/2 = 2 with SE = √(2 × 2 / 4) = 1, and as a leaf 2.5 = 2 + SE/2.
    played = run("pep", "node,parent,a,b\nr,,,\nx,r,2,1\ny,r,0,1\n", z="1/2")
    assert steps(played, Decided)[0].prune
    assert "exactly at the limit" in said(played, -2)


def test_more_charges_than_rows():
    played = run("pep", "node,parent,a,b\nr,,,\nw,r,1,0\nx,r,0,0\ny,r,0,0\nz,r,0,0\n", empty="count")
    assert [(step.se, step.prune) for step in steps(played, Decided)] == [(0, True)]
    assert windows(played)


@pytest.mark.parametrize("seed", range(20))
def test_against_the_rule_written_with_scipy(seed):
    played = run("pep", random_counts(seed, classes=2 + seed % 3, splits=8))

    def left(node):
        n = node.counts.sum()
        charged = sum(leaf.counts.sum() - leaf.counts.max() + 0.5 for leaf in node.leaves())
        if n - node.counts.max() + 0.5 <= charged + binom.std(n, charged / n):
            return [played.data.names[node.id]]
        return [name for child in node.children for name in left(child)]

    assert leaves_left(played) == left(played.data.root)


def test_a_typed_trees_columns_may_come_in_any_order():
    played = run("pep", "b,a,remark,parent,node\n,,top,,r\n4,16,ok,r,x\n14,6,ok,r,y\n", features="a, b")
    assert played.data.root.counts.tolist() == [22, 18]
