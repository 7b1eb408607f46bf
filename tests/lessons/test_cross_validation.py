"""Expected values: an independent fit of Bishop's ten points; worked by hand; numpy and scikit-learn."""

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale

from algorithms.basics.cross_validation import HeldOut
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, steps, windows

FIVE_FOLDS = [
    [0.016409, 0.764317, 0.541776, 0.589601, 0.004312],
    [0.258721, 0.451058, 0.208601, 0.256012, 0.582059],
    [1.323999, 0.483395, 0.214356, 0.385202, 1.4983],
    [0.072981, 0.115281, 0.069936, 0.047379, 0.065454],
    [0.594058, 0.115957, 0.091327, 0.05691, 0.128454],
    [0.752395, 0.276895, 0.094158, 0.078932, 0.580327],
    [22.651521, 0.23623, 0.1249, 0.281985, 33.078044],
    [2.575733, 4.620211, 2.724711, 12.778081, 228.77218],
]
LEFT_OUT = [0.465888, 0.363175, 0.698117, 0.073267, 0.104303, 0.351209, 1.427755, 29.929597, 2787.129146]
WAYS = [
    {"method": "s-fold", "split": "random", "folds": 4},
    {"method": "s-fold", "split": "blocks", "folds": 3},
    {"method": "holdout"},
    {"method": "leave-one-out"},
]


def rounds(found, n):
    return [(np.setdiff1d(np.arange(n), held - 1), held - 1) for held in found["folds"]]


def test_five_folds_on_ten_points():
    played = run("cross-validation", "polynomial-cross-validation")
    assert [list(fold) for fold in result(played)["folds"]] == [[1, 6], [2, 7], [3, 8], [4, 9], [5, 10]]
    assert [step.error for step in steps(played, HeldOut)] == pytest.approx(np.ravel(FIVE_FOLDS), abs=1e-6)
    assert (result(played)["degree"], result(played)["mean_error"]) == (3, pytest.approx(0.074206, abs=1e-6))
    assert result(played)["w"].round(2).tolist() == [0.31, 7.99, -25.43, 17.37]


def test_leave_one_out_on_ten_points():
    found = result(run("cross-validation", "leave-one-out"))
    assert [score["mean"] for score in found["scores"]] == pytest.approx(LEFT_OUT, abs=1e-6)
    assert found["degree"] == 3


def test_a_small_problem_is_exact():
    played = run("cross-validation", "by-hand")
    assert [list(step.w) for step in steps(played, HeldOut)[3:]] == [fractions(w) for w in ("3 1.2", "3 1", "3 1.5")]
    assert [list(score["errors"]) for score in result(played)["scores"]] == [fractions("1 4 4"), fractions("1/25 1 1")]


def test_sorted_classes_defeat_blocks_but_not_dealing():
    assert result(run("cross-validation", "sorted-blocks"))["accuracy"] == 0
    assert result(run("cross-validation", "sorted-blocks", split="interleaved"))["accuracy"] > 0.9


def test_alternating_classes_are_shared_between_the_folds():
    found = result(run("cross-validation", [[i % 2 + i / 100, i % 2] for i in range(20)], folds=2, k=1))
    assert found["accuracy"] == 1


def test_a_tie_goes_to_the_largest_k_and_is_shown():
    played = run("cross-validation", [[i % 2 * 50 + i, "ab"[i % 2]] for i in range(20)], k=5)
    assert (result(played)["k"], result(played)["tied"]) == (5, (5, 3, 1))
    assert "simplest" in said(played, -6)


def test_a_class_that_is_never_predicted_has_no_precision():
    played = run("cross-validation", [["x", "y"], *([i, "yes" if i == 4 else "no"] for i in range(12))])
    assert [result(played)[name] for name in ("precision", "recall", "f1")] == [None, 0, 0]
    assert "undefined" in said(played, -3)


def test_the_positive_class_can_be_chosen():
    usual, other = (result(run("cross-validation", "classifier", positive=name)) for name in ("yes", "no"))
    assert other["confusion"].tolist() == usual["confusion"][::-1, ::-1].tolist()


def test_blocks_are_those_of_scikit_learn():
    found = result(run("cross-validation", split="blocks", folds=4))
    assert [list(fold - 1) for fold in found["folds"]] == [list(held) for _, held in KFold(4).split(range(10))]


@pytest.mark.parametrize("settings", WAYS)
@pytest.mark.parametrize("n", [8, 43])
def test_polynomials_agree_with_numpy(settings, n):
    random = np.random.default_rng(n)
    x, y = random.permutation(n) - 3, random.normal(size=n).round(2)
    found = result(run("cross-validation", np.column_stack([x, y]), degree=3, **settings))
    for score in found["scores"]:
        fits = [(np.polyfit(x[rest], y[rest], score["degree"]), held) for rest, held in rounds(found, n)]
        assert floats(score["errors"]) == pytest.approx([((np.polyval(w, x[i]) - y[i]) ** 2).mean() for w, i in fits])


@pytest.mark.parametrize("settings", WAYS)
def test_a_classifier_agrees_with_scikit_learn(settings):
    random = np.random.default_rng(7)
    X = random.normal(size=(41, 3))
    y = (X[:, 0] + random.normal(size=41) > 0).astype(int)
    found = result(run("cross-validation", np.column_stack([X, y]), k=5, **settings))
    splits = rounds(found, 41)
    votes = {k: [KNeighborsClassifier(k).fit(X[a], y[a]).predict(X[b]) for a, b in splits] for k in (1, 3, 5)}
    for score in found["scores"]:
        expected = [(vote != y[held]).mean() for vote, (_, held) in zip(votes[score["k"]], splits, strict=True)]
        assert score["errors"] == pytest.approx(expected)
    truth, predicted = y[np.concatenate(found["folds"]) - 1], np.concatenate(votes[found["k"]])
    assert found["confusion"].tolist() == confusion_matrix(truth, predicted, labels=[1, 0]).tolist()
    theirs = precision_recall_fscore_support(truth, predicted, average="binary", zero_division=np.nan)[:3]
    assert floats([found[name] for name in ("precision", "recall", "f1")]) == pytest.approx(theirs, nan_ok=True)


@pytest.mark.parametrize("method", ["holdout", "s-fold", "leave-one-out"])
@pytest.mark.parametrize(
    "rows", [[[1, 2.5], [1, 3]], [[1, 0], [1, 1]], [[0, 0]] * 40, [[i, i, i % 7] for i in range(35)]]
)
def test_degenerate_data_still_makes_a_lesson(rows, method):
    played = run("cross-validation", rows, method=method)
    assert windows(played) and documents(played)


@pytest.mark.parametrize(
    ("example", "settings", "key"),
    [
        (None, {"degree": 8}, "degree_too_high"),
        (None, {"folds": 11}, "more_than_rows"),
        (None, {"method": "holdout", "share": 1}, "nothing_to_fit"),
        ("classifier", {"k": 9}, "k_too_large"),
        ("classifier", {"positive": "maybe"}, "setting_not_choice"),
    ],
)
def test_settings_that_do_not_fit_are_refused(example, settings, key):
    with pytest.raises(InputError, match=key):
        run("cross-validation", example, **settings)


def test_rescaled_wines_agree_with_scikit_learn():
    X, y = load_wine(return_X_y=True)
    assert "scale" in said(run("cross-validation", np.column_stack([X, y])), 0)
    ours = result(run("cross-validation", np.column_stack([X, y]), scale="range", k=1))
    folds = [(np.setdiff1d(range(len(X)), held - 1), held - 1) for held in ours["folds"]]
    theirs = cross_val_score(KNeighborsClassifier(1), minmax_scale(X), y, cv=folds)
    assert ours["mean_error"] == pytest.approx(1 - theirs.mean())
