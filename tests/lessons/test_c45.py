"""Expected values: Li Hang, exercise 5.1; Zhou Zhihua, sections 4.2.2 and 4.4.2; scipy; scikit-learn; hand working."""

import json
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from algorithms.trees.grow import Entered, Rated, Shared, Split
from inputs.errors import InputError
from tests.lessons.growing import blanks, grown, near, numeric_table, rules, splits
from tests.support import documents, floats, fractions, result, run, said, steps, windows

# "rare" splits off one row: gain 0.138, ratio 0.254. "even" has gain 0.5 and ratio 0.25.
LOPSIDED = "rare,even,y\nu,a,yes\nv,a,yes\nv,b,yes\nv,b,no\nv,c,yes\nv,c,no\nv,d,no\nv,d,no"


def root_feature(played):
    return result(played)["tree"][0]["feature"].name


def test_the_loan_exercise():
    played = run("c45", language="zh")
    assert [own for _, own, _ in splits(played, "split_info")] == [
        near([1.584963, 0.918296, 0.970951, 1.565596]),
        near([1.530493, 0.918296, 1.392147]),
    ]
    assert [step[1:] for step in splits(played, "ratio")] == [
        (near([0.052372, 0.352447, 0.432538, 0.231854]), ["有自己的房子"]),
        (near([0.164411, 1, 0.340374]), ["有工作"]),
    ]


@pytest.mark.parametrize("criterion", ["ratio", "quinlan"])
def test_the_watermelon_tree(criterion):
    played = run("c45", "watermelon2-c45", "zh", criterion=criterion)
    assert splits(played, "ratio") == [
        (list(range(1, 18)), near([0.06844, 0.101759, 0.105627, 0.263085, 0.186727, 0.006918]), ["纹理"]),
        ([1, 2, 3, 4, 5, 6, 8, 10, 15], near([0.030937, 0.338925, 0.27022, 0.338925, 0.498865]), ["触感"]),
        ([6, 10, 15], near([0.274018] * 4), ["色泽", "根蒂", "敲声", "脐部"]),
        ([6, 10], near([1] * 3), ["根蒂", "敲声", "脐部"]),
        ([7, 9, 13, 14, 17], near([0.211526, 0.100987, 0.33156, 0.176065, 1]), ["触感"]),
    ]
    assert rules(played)["纹理 = 清晰 & 触感 = 软粘 & 色泽 = 浅白"] == "否"


def test_the_watermelons_with_missing_values():
    played = run("c45", "watermelon2-alpha-missing", "zh")
    assert splits(played, "gain") == [
        (list(range(1, 18)), near([0.251966, 0.171178, 0.144803, 0.42356, 0.288825, 0.005713]), ["纹理"]),
        ([1, 2, 3, 4, 5, 6, 8, 10, 15], near([0.007088, 0.387776, 0.218632, 0.297223, 0.347732]), ["根蒂"]),
        ([6, 8, 15], near([0.437467, 0.163214]), ["色泽"]),
        ([8, 15], near([0.902393]), ["触感"]),
        ([7, 8, 9, 10, 13, 14, 17], near([0.305123, 0.04075, 0.381444, 0.215979, 0.297051]), ["敲声"]),
        ([7, 8, 13], near([0.985228, 0.521641]), ["脐部"]),
        ([8, 10, 11, 12, 16], near([0.322757, 0.322757, 0.062686, 0.322757, 0.062686]), ["色泽", "根蒂", "脐部"]),
    ]
    shared = steps(played, Shared)[0]
    assert (list(shared.rows + 1), list(shared.shares)) == ([8, 10], fractions("7/15 1/3 1/5"))
    counts = ["8 9", "97/15 22/15", "22/15 1", "7/15 1", "4/3 13/3", "4/3 1", "1/5 16/5"]
    assert [list(step.counts) for step in steps(played, Entered)] == [*map(fractions, counts)]


def test_a_query_with_a_gap_blends_the_leaves():
    played = run("c45", "a,y\nu,yes\nu,yes\nu,no\nv,no\nv,no", query="?")
    assert list(result(played)["chances"]) == [Fraction(2, 5), Fraction(3, 5)]
    assert result(played)["prediction"] == "no"


def test_id3_refuses_the_gaps_that_c45_takes():
    with pytest.raises(InputError):
        run("id3", run("c45", "watermelon2-alpha-missing").problem.grid)


def test_the_three_growers_disagree_on_one_example():
    played = [run(lesson, "three-ways") for lesson in ("id3", "c45", "cart")]
    assert [*map(root_feature, played)] == ["route", "roadworks", "weather"]
    assert {result(each)["accuracy"] for each in played} == {1}
    assert {result(each)["prediction"] for each in played} == {"yes", "no"}


def test_quinlans_rule_passes_over_a_small_gain():
    assert root_feature(run("c45", LOPSIDED)) == "rare"
    assert root_feature(run("c45", LOPSIDED, criterion="quinlan")) == "even"


def test_a_feature_with_no_entropy_of_its_own_is_not_divided_by():
    played = run("c45", "same,a,y\nk,u,yes\nk,v,no\nk,v,no")
    assert [step.score.test.feature.name for step in steps(played, Rated)] == ["a"]
    assert "no gain ratio" in said(played, 0)


def test_practice_knows_the_wrong_denominator():
    answers, slips = blanks(run("c45"), "grow_ask_ratio")
    assert answers == near([1.584963, 0.052372])
    assert slips["grow_slip_class_entropy"][1] == pytest.approx(0.083007 / 0.970951, abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_ratios_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    table = random.choice(list("pqr"), (20 + 60 * (seed % 2), 4))
    for split in steps(grown("c45", table[:, :3], table[:, 3]), Split):
        here = table[split.node.rows]
        columns = [here[:, "abc".index(score.test.feature.name)] for score in split.scores]
        theirs = [mutual_info_score(column, here[:, 3]) / entropy([*Counter(column).values()]) for column in columns]
        assert [score.ratio for score in split.scores] == pytest.approx(theirs, abs=1e-12)
        assert split.chosen.ratio == pytest.approx(max(theirs), abs=1e-12)


@pytest.mark.parametrize(("seed", "size"), [(0, 8), (1, 36)])
def test_numeric_gaps_lose_no_weight(seed, size):
    X, y = numeric_table(seed, size)
    lacking = np.random.default_rng(seed).random(X.shape) < 0.2
    played = grown("c45", np.where(lacking, "?", X.astype(str)), y)
    leaves = played.replay.tree.root.leaves()
    assert floats(sum(leaf.counts for leaf in leaves)) == pytest.approx(floats(played.replay.tree.root.counts))
    for score, column, known in zip(steps(played, Split)[0].scores, X.T, ~lacking.T, strict=True):
        best = max(mutual_info_score(column[known] <= cut, y[known]) for cut in column[known])
        assert score.gain == pytest.approx(known.mean() * best / math.log(2))
    assert windows(played)[0]["steps"] == len(played.replay.trace.steps)


def test_a_blend_of_whole_counts_can_be_printed_as_data():
    played = run("c45", "a,b,y\nq,6,u\n?,-6,v\nr,23,w", query="q, ?")
    assert json.loads(documents(played)[2])["result"]["chances"] == ["2/3", "1/3", 0]
