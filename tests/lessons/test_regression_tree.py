"""Expected values: Li Hang, exercise 5.2 and its published solution; hand working; scikit-learn."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from algorithms.trees.grow import Entered, Scored, Split
from inputs import limits
from inputs.errors import InputError
from tests.lessons.growing import blanks, check_every_split, grown, near, numeric_table
from tests.support import floats, fractions, result, run, said, status, steps, windows

LESSON = "regression-tree"
# At each node in preorder: its error, then the error of every cut.
EXERCISE = [
    (27.63236, [22.648, 17.702237, 12.193486, 7.3787, 3.35872, 5.073958, 10.052467, 15.1778, 21.328]),
    (1.0582, [0.6662, 0.42745, 0.1912, 0.3737]),
    (2.30052, [0.715675, 0.662517, 0.786267, 1.4518]),
    (0.36125, [0]),
    (0.301267, [0.045, 0.11045]),
]


def errors(played):
    cuts = steps(played, Scored)
    return [
        (float(entered.impurity), [float(cut.score.after) for cut in cuts if cut.node is entered.node])
        for entered in steps(played, Entered)
    ]


def test_every_cut_of_the_exercise():
    played = run(LESSON)
    assert errors(played) == [(near(error), near(cuts)) for error, cuts in EXERCISE]
    assert list(steps(played, Split)[0].chosen.means) == fractions("5.06 8.176")
    assert result(played)["thresholds"] == (3.5, 5.5, 6.5, 7.5, 8.5)
    assert list(result(played)["values"]) == fractions("4.72 5.57 7.05 7.9 8.23 8.85")


def test_the_exercise_to_depth_two():
    assert floats(result(run(LESSON, max_depth=2))["values"]) == near([4.72, 5.57, 7.475, 8.643333])


def test_the_peaches():
    played = run(LESSON, "peach-regression")
    assert errors(played) == [
        (near(11.54), near([3.09, 3.531667, 9.131667, 11.5275])),
        (near(3.09), near([1.326667, 2.93, 2.686667])),
    ]
    assert floats(result(played)["values"]) == near([5.5, 7.6, 9.133333])


def test_the_staircase_is_flat_beyond_the_data():
    assert result(run(LESSON, "no-trend"))["prediction"] == 15


def test_tied_cuts_take_the_lowest():
    played = run(LESSON, "x,y\n1,0\n2,1\n3,0", max_depth=1)
    assert result(played)["thresholds"] == (1.5,)
    assert "tie" in said(played, 3)


def test_a_constant_target_is_one_leaf():
    played = run(LESSON, [["x", "y"], *([x, 0.1] for x in range(50))])
    assert (result(played)["values"], result(played)["error"]) == ((0.1,), 0)
    assert windows(played)[0]["steps"] == 2


def test_a_large_offset_does_not_hide_the_step():
    played = run(LESSON, [["x", "y"], *([x, 10**12 + (x > 20)] for x in range(50))])
    assert result(played)["thresholds"] == (20.5,)


@pytest.mark.parametrize("size", [6, 60])
def test_a_category_is_cut_as_one_value_against_the_rest(size):
    played = run(LESSON, [["kind", "y"], *(["pqr"[n % 3], (1, 9, 2)[n % 3]] for n in range(size))], max_depth=1)
    assert result(played)["rules"] == [{"if": ["kind = q"], "then": 9}, {"if": ["kind ≠ q"], "then": 1.5}]
    assert windows(played)[0]["steps"] == len(played.replay.trace.steps)


def test_a_run_that_is_stopped_still_shows_its_steps(monkeypatch):
    monkeypatch.setattr(limits, "RUN_SECONDS", -1)
    played = run(LESSON, [["x", "y"], *([x, x * x % 97] for x in range(300))])
    assert status(played) == "stopped"
    assert windows(played)[0]["steps"] == len(played.replay.trace.steps)


def test_a_target_of_words_is_refused():
    with pytest.raises(InputError, match="target_not_number"):
        run(LESSON, "x,y\n1,low\n2,high")


def test_practice_asks_for_both_means_and_the_error():
    assert blanks(run(LESSON), "grow_ask_errors")[0] == near([5.06, 8.176, 3.35872])


@pytest.mark.parametrize("seed", range(4))
def test_splits_and_error_agree_with_scikit_learn(seed):
    X, _ = numeric_table(seed, (20, 300)[seed % 2])
    y = (np.sin(X[:, 0] / 9) + X[:, 1] / 50 + np.random.default_rng(seed).normal(0, 0.2, len(X))).round(3)
    played = grown(LESSON, X, y, max_depth=3)
    check_every_split(played, X, y, DecisionTreeRegressor(max_depth=1))
    theirs = DecisionTreeRegressor(max_depth=3).fit(X, y)
    assert float(result(played)["error"]) == pytest.approx(((theirs.predict(X) - y) ** 2).sum())


def test_features_that_are_scored_in_several_batches_agree_with_scikit_learn():
    X, _ = numeric_table(0, 6000)
    y = (np.sin(X[:, 2] / 9) + X[:, 1] / 50).round(3)
    check_every_split(grown(LESSON, X, y, max_depth=2), X, y, DecisionTreeRegressor(max_depth=1))


def test_the_wave_predicts_y_from_x():
    roles = run("regression-tree", "wave").data.roles
    assert ([column.name for column in roles.features], roles.label.name) == (["x"], "y")
