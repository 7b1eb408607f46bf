"""Expected values: Li Hang, examples 4.1 and 4.2; small cases worked by hand; scikit-learn; scipy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from algorithms.bayes.naive import Conditional, Fitted, LeftOut, Multiplied, Prior, Started
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, status, steps, windows

# Priors; conditionals by feature, class (1, then −1) and value; scores; posteriors.
BOOK = {
    "naive-bayes-mle-4.1": ("9/15 6/15", "2/9 3/9 4/9 3/6 2/6 1/6 1/9 4/9 4/9 3/6 2/6 1/6", "1/45 1/15", "1/4 3/4"),
    "naive-bayes-laplace-4.2": (
        "10/17 7/17",
        "3/12 4/12 5/12 4/9 3/9 2/9 2/12 5/12 5/12 4/9 3/9 2/9",
        "5/153 28/459",
        "15/43 28/43",
    ),
}


@pytest.mark.parametrize("example", BOOK)
def test_the_books_steps(example):
    played, (priors, conditionals, scores, posteriors) = run("naive-bayes", example), map(fractions, BOOK[example])
    assert [step.probability for step in steps(played, Prior)] == priors
    assert [step.probability for step in steps(played, Conditional)] == conditionals
    assert [step.joint for step in steps(played, Multiplied)] == scores
    assert result(played)["posterior"] == dict(zip(["1", "-1"], posteriors, strict=True))
    assert result(played)["prediction"] == "-1"
    assert [(step.full_table, step.naive_table) for step in steps(played, Started)] == [(18, 12)]


@pytest.mark.parametrize("query", ["2,S", "(2, s)", "2 S", "（２，Ｓ）", "2.0;S"])
def test_the_books_table_as_own_data_is_smoothed_by_default(query):
    played = run("naive-bayes", run("naive-bayes").problem.grid, query=query)
    assert result(played)["joint"] == {"1": Fraction(5, 153), "-1": Fraction(28, 459)}


def test_nobody_wins_when_every_class_scores_zero():
    played = run("naive-bayes", "all-zero")
    assert (status(played), result(played)["prediction"], result(played)["posterior"]) == ("no-solution", None, None)
    assert "Every class scores 0" in said(played)
    assert '"log_joint": [null, null]' in documents(played)[2]
    smoothed = result(run("naive-bayes", "all-zero", lambda_=1))["joint"]
    assert smoothed == {"flu": Fraction(5 * 4 * 1, 11 * 7 * 7), "cold": Fraction(6 * 1 * 5, 11 * 8 * 8)}


@pytest.mark.parametrize(("query", "words"), [("high, bleeding", "No training row"), ("high, ?", "unknown")])
def test_a_value_never_seen_is_left_out_and_the_lesson_says_so(query, words):
    played = run("naive-bayes", "unseen-value", query=query)
    assert result(played)["joint"] == {"flu": Fraction(5 * 4, 11 * 7), "cold": Fraction(6 * 1, 11 * 8)}
    assert words in said(played, played.replay.trace.steps.index(LeftOut(1)))


@pytest.mark.parametrize("copies", [1, 7])
def test_a_tie_is_named_in_fractions_and_in_floats(copies):
    header, *rows = (row[1:] for row in run("naive-bayes", "two-switches").problem.grid)
    played = run("naive-bayes", [header, *rows * copies], query="up, down", lambda_="0.1")
    assert result(played)["tied"] == ["on", "off"]
    assert "tie" in said(played)
    assert list(played.replay.question_at(len(played.replay.trace.steps) - 1).right) == [0, 1]


def test_a_query_of_the_wrong_length_is_refused():
    with pytest.raises(InputError, match="wrong_length"):
        run("naive-bayes", query="2")


def test_measurements_among_categories():
    fitted = steps(run("naive-bayes", "watermelon3"), Fitted)[0]
    ripe = [0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437]
    assert fitted.density == pytest.approx(norm.pdf(0.697, np.mean(ripe), np.std(ripe, ddof=1)))


def test_constant_columns_and_classes_without_spread():
    rows = [["a", "b", "y"], [7.5, 1.5, "p"], [7.5, 1.5, "p"], [7.5, 20.5, "q"], [7.5, 31.5, "q"], [7.5, 99, "r"]]
    played = run("naive-bayes", rows, query="7.5, 25")
    assert result(played)["prediction"] == "q"
    assert [step.widened for step in steps(played, Fitted)] == [True, False, True]
    windows(played), documents(played)


@pytest.mark.parametrize("seed", range(8))
def test_categories_agree_with_scikit_learn(seed):
    random, N = np.random.default_rng(seed), (24, 200)[seed % 2]
    X, y = random.integers(0, 3, (N, 4)), np.arange(N) ** 2 % 5 % 3
    prior = (np.bincount(y) + 0.5) / (N + 0.5 * len(set(y)))
    theirs = CategoricalNB(alpha=0.5, class_prior=prior).fit(X, y).predict_proba(X[:1])[0]
    ours = result(run("naive-bayes", np.column_stack([X, y]), lambda_="1/2"))["posterior"]
    assert floats([ours[name] for name in sorted(ours)]) == pytest.approx(theirs)


@pytest.mark.parametrize(("seed", "features"), [(0, 1), (1, 3), (2, 100)])
def test_densities_agree_with_scikit_learn_where_products_underflow(seed, features):
    random, y = np.random.default_rng(seed), np.arange(60) % 3
    X = (random.normal(size=(60, features)) + y[:, None] / 9) * 10.0 ** random.integers(0, 12, features)
    theirs = GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X[:1])[0]
    played = run("naive-bayes", [[*row, label] for row, label in zip(X, y, strict=True)], lambda_=0)
    assert floats(list(result(played)["posterior"].values())) == pytest.approx(theirs)
    assert (result(played)["joint"] is None) == (features == 100)
    documents(played)


GAPS = "vote,age,code,party\n?,31.5,1,d\ny,,2,d\ny,40.5,?,d\nn,52,1,d\nn,60,2,r\n,71.5,2,r\nn,NA,1,r\n"


def test_a_missing_value_is_left_out_of_its_own_feature_only():
    played = run("naive-bayes", GAPS)
    end = result(played)
    assert end["prior"] == {"d": Fraction(5, 9), "r": Fraction(4, 9)}
    assert end["conditional"]["d"]["vote"] == {"y": Fraction(3, 5), "n": Fraction(2, 5)}
    assert end["conditional"]["d"]["code"] == {"1": Fraction(3, 5), "2": Fraction(2, 5)}
    assert end["conditional"]["r"]["age"] == pytest.approx({"mean": 65.75, "variance": np.var([60, 71.5])})
    assert end["left_out"] == ["vote"]
    assert "missing" in said(played, 3)
    windows(played)


@pytest.mark.parametrize("cells", [("y", "n"), ("1.5", "20")])
def test_a_class_that_lacks_a_whole_column_is_refused(cells):
    with pytest.raises(InputError, match="class_without_values"):
        run("naive-bayes", [["a", "b", "class"], [cells[0], "u", "p"], [cells[1], "v", "p"], ["?", "u", "q"]])
