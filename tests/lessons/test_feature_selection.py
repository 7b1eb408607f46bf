"""Expected values: Li Hang, example 5.2; Zhou Zhihua, sections 4.2.1 and 4.2.2; hand working; scipy; scikit-learn."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from algorithms.trees.selection import Assessed, Constant, Ranked
from inputs.errors import InputError
from tests.lessons.growing import grown, near, numeric_table
from tests.support import fractions, result, run, said, steps, windows

LESSON = "feature-selection"


def scores(played, name):
    return [feature[name] for feature in result(played)["features"].values()]


def test_the_loan_example():
    played = run(LESSON, language="zh")
    assert (result(played)["entropy"], result(played)["gini"]) == (near(0.970951), Fraction(12, 25))
    age = steps(played, Assessed)[0].score
    assert (age.counts.tolist(), age.impurities) == ([[2, 3], [3, 2], [4, 1]], near([0.970951, 0.970951, 0.721928]))
    assert scores(played, "conditional_entropy") == near([0.887943, 0.6473, 0.550978, 0.607961])
    assert scores(played, "gain") == near([0.083007, 0.32365, 0.419973, 0.36299])
    assert scores(played, "gain_ratio") == near([0.052372, 0.352447, 0.432538, 0.231854])
    assert scores(played, "gini") == fractions("32/75 8/25 4/15 64/225")
    assert set(result(played)["chosen"].values()) == {"有自己的房子"}


def test_the_peaches():
    played = run(LESSON, "peach-gini")
    indices = [list(step.score.impurities) for step in steps(played, Assessed) if step.criterion == "gini"]
    assert indices == [fractions("0 5/18"), fractions("12/25 12/25")]
    assert (scores(played, "gini"), scores(played, "threshold")) == (fractions("1/6 12/25"), [0.2, None])


def test_the_watermelons_own_entropies():
    own = scores(run(LESSON, "watermelon2"), "split_info")
    assert own == near([1.579863, 1.402081, 1.33282, 1.446648, 1.548565, 0.873981])


def test_a_constant_feature_has_no_ratio_and_a_tie_is_named():
    played = run(LESSON, "clear-texture")
    assert result(played)["features"]["texture"]["gain_ratio"] is None
    assert "0/0" in said(played, played.replay.trace.steps.index(steps(played, Constant)[0]))
    assert [feature.name for feature in steps(played, Ranked)[0].tied] == ["stem", "navel", "touch"]
    assert "tie" in said(played, -3)
    assert result(played)["chosen"]["ratio"] == "touch"


def test_only_the_ratio_resists_the_seat_number():
    assert result(run(LESSON, "seats"))["chosen"] == {"gain": "seat", "ratio": "revised", "gini": "seat"}


def test_nothing_is_chosen_among_constant_features():
    played = run(LESSON, "a,y\nu,yes\nu,no")
    assert result(played)["chosen"] == {}
    assert windows(played)[0]["steps"] == 6


@pytest.mark.parametrize(("rows", "error"), [("1, 2", "too_few_rows_chosen"), ("1, 99", "unknown_row")])
def test_unusable_rows_are_refused(rows, error):
    with pytest.raises(InputError, match=error):
        run(LESSON, rows=rows)


def test_the_gap_in_the_picture_is_the_gain():
    marks = run(LESSON).replay.frame_at(2).columns[0][0].marks
    assert next(mark.xy for mark in marks if mark.id == "fall") == near(np.array([[0.6, 0.970951], [0.6, 0.887943]]))


@pytest.mark.parametrize("seed", range(6))
def test_categories_agree_with_scipy_and_with_counting_pairs(seed):
    table = np.random.default_rng(seed).choice(list("pqr"), (20 + 80 * (seed % 2), 4))
    played, y = grown(LESSON, table[:, :3], table[:, 3]), table[:, 3]
    for ours, column in zip(result(played)["features"].values(), table.T, strict=False):
        values, sizes = np.unique(column, return_counts=True)
        differing = [np.mean(y[column == value] != y[column == value, None]) for value in values]
        assert ours["gain"] == pytest.approx(mutual_info_score(column, y) / math.log(2))
        assert ours["split_info"] == pytest.approx(entropy(sizes, base=2))
        assert float(ours["gini"]) == pytest.approx(np.average(differing, weights=sizes))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("cut_by", "score"), [("gain", "conditional_entropy"), ("gini", "gini")])
def test_thresholds_agree_with_scikit_learn(seed, cut_by, score):
    X, y = numeric_table(seed, 90)
    learner = DecisionTreeClassifier(criterion="gini" if cut_by == "gini" else "entropy", max_depth=1)
    stumps = [learner.fit(column[:, None], y).tree_ for column in X.T]
    theirs = [stump.impurity[1:] @ stump.n_node_samples[1:] / len(y) for stump in stumps]
    assert scores(grown(LESSON, X, y, cut_by=cut_by), score) == pytest.approx(theirs)
