"""Expected values: Li Hang, example 5.4; hand working; scikit-learn."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from algorithms.trees.grow import Entered, Scanned, Scored, Split
from tests.lessons.growing import blanks, check_every_split, grown, numeric_table, rules
from tests.support import fractions, result, run, said, steps
from tracers.trees.workings import cut_name

CUTS = [
    "年龄 = 青年",
    "年龄 = 中年",
    "年龄 = 老年",
    "有工作 = 是",
    "信贷情况 = 一般",
    "信贷情况 = 好",
    "信贷情况 = 非常好",
]


def tried(played, depth):
    return {cut_name(step.score.test): step.score.after for step in steps(played, Scored) if step.node.depth == depth}


def test_every_cut_of_the_loan_example():
    played = run("cart", language="zh")
    assert [step.impurity for step in steps(played, Entered)] == fractions("12/25 4/9")
    root = dict(zip(CUTS, fractions("11/25 12/25 11/25 8/25 8/25 64/135 4/11"), strict=True))
    assert tried(played, 0) == root | {"有自己的房子 = 是": Fraction(4, 15)}
    assert tried(played, 1) == dict(zip(CUTS, fractions("13/30 8/21 1/3 0 4/15 2/5 1/3"), strict=True))
    assert rules(played) == {
        "有自己的房子 = 是": "是",
        "有自己的房子 ≠ 是 & 有工作 = 是": "是",
        "有自己的房子 ≠ 是 & 有工作 ≠ 是": "否",
    }


def test_tied_cuts_are_named():
    played = run("cart")
    assert steps(played, Scanned)[0].best == (0, 2)
    assert "tie between age = young, age = old" in said(played, 4)


def test_the_peaches():
    sweetness, firmness = steps(run("cart", "peach-gini"), Split)[0].scores
    assert (sweetness.test.threshold, list(sweetness.impurities)) == (0.2, fractions("0 5/18"))
    assert [sweetness.after, firmness.after] == fractions("1/6 12/25")


def test_an_unseen_value_answers_no():
    played = run("cart", query="old, yes, rents, fair")
    assert result(played)["prediction"] == "yes"
    assert "No training row had that value" in said(played, -3)


def test_a_query_on_the_threshold_goes_left():
    assert result(run("cart", "x,y\n0.1,low\n0.2,high", query="0.15"))["prediction"] == "low"


def test_the_diagonal_is_missed():
    outcome = result(run("cart", "diagonal"))
    assert outcome["prediction"] == "no"  # Though the query lies above the line, with the class "yes".
    assert outcome["leaves"] == 5


def test_the_cells_show_their_class_shares():
    marks = run("cart", "iris", max_depth=1, query="").replay.frame_at(-2).columns[-1][0].marks
    assert sorted(next(mark for mark in marks if mark.id == "shares").labels) == ["100%", "50%"]


def test_practice_knows_the_unweighted_mean():
    answers, slips = blanks(run("cart"), "grow_ask_split_gini")
    assert answers == [Fraction(11, 25)]
    assert slips["slip_unweighted"] == [(Fraction(12, 25) + Fraction(21, 50)) / 2]


@pytest.mark.parametrize("seed", range(4))
def test_splits_agree_with_scikit_learn(seed):
    X, y = numeric_table(seed, (24, 150)[seed % 2])
    played = grown("cart", X, y, max_depth=4, min_rows=3)
    check_every_split(played, X, y, DecisionTreeClassifier(max_depth=1))
    for leaf in played.replay.tree.root.leaves():
        assert leaf.depth == 4 or len(leaf.rows) < 3 or len(set(y[leaf.rows])) == 1
    assert result(played)["depth"] <= 4


@pytest.mark.parametrize("seed", range(4))
def test_categories_agree_with_scikit_learn_on_indicator_columns(seed):
    table = np.random.default_rng(seed).choice(list("pqrs"), (60, 4))
    indicators = (table[:, :3, None] == np.array(list("pqrs"))).reshape(60, -1)
    played = grown("cart", table[:, :3], table[:, 3])
    check_every_split(played, indicators, table[:, 3], DecisionTreeClassifier(max_depth=1))


@pytest.mark.parametrize(("depth", "folded"), [(3, False), (4, True)])
def test_a_tree_too_wide_to_read_is_folded(depth, folded):
    # Parity of all the features, so that every node is split down to the last.
    rows = [[*"ABCD"[:depth], "y"], *([*bits, f"c{bits.count('p') % 2}"] for bits in product("pq", repeat=depth))]
    played = run("cart", rows)
    drawn = played.replay.frame_at(len(played.replay.trace.steps) - 1).columns[0][0].vertices
    assert (len(drawn) < 2 ** (depth + 1) - 1) == folded
