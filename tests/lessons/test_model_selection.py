"""Expected values: Bishop's table 1.1 and an independent fit of his data; worked by hand; numpy and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_score

from algorithms.arithmetic import exact
from algorithms.basics.selection import Posed
from algorithms.linear_algebra.elimination import least_squares
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, steps, windows

TRAIN = [0.614304, 0.462227, 0.458704, 0.186989, 0.186822, 0.185038, 0.181683, 0.179736, 0.168183, 0]
TEST = [0.727844, 0.516672, 0.515177, 0.224278, 0.222513, 0.212467, 0.206063, 0.212331, 0.230168, 1.25905]
NINTH = [0.35, 232.37, -5321.83, 48568.31, -231639.3, 640042.26, -1061800.52, 1042400.18, -557682.99, 125201.43]


def column(played, name):
    return [fit[name] for fit in result(played)["fits"]]


def table(x, y):
    return [["x", "y"], *zip(x, y, strict=True)]


def test_bishops_ten_points_degree_by_degree():
    played = run("model-selection", "polynomial-fit-1.1")
    assert column(played, "train_rms") == pytest.approx(TRAIN, abs=1e-6)
    assert column(played, "test_rms") == pytest.approx(TEST, abs=1e-6)
    w = column(played, "w")
    assert [w[M].round(2).tolist() for M in (0, 1, 3)] == [[0.19], [0.82, -1.27], [0.31, 7.99, -25.43, 17.37]]
    assert w[9] == pytest.approx(NINTH, rel=1e-6, abs=0.005)
    assert result(played)["degree"] == 6


def test_bishops_ten_points_penalty_by_penalty():
    played = run("model-selection", "polynomial-ridge", lambda_="e^-18, exp(-10), e^(-5), e^0")
    assert column(played, "train_rms") == pytest.approx([0.177826, 0.18607, 0.255544, 0.464709], abs=1e-6)
    assert column(played, "test_rms") == pytest.approx([0.210357, 0.215788, 0.298641, 0.546968], abs=1e-6)
    w = column(played, "w")
    assert w[0][[0, 1, 8, 9]] == pytest.approx([0.348951, 5.76839, -273.181278, 162.196783], rel=1e-5)
    assert w[3][:3] == pytest.approx([0.45966, -0.344899, -0.365528], abs=1e-6)


def test_a_small_problem_is_exact():
    played = run("model-selection", "by-hand")
    posed = steps(played, Posed)[2]
    assert (posed.A.tolist(), list(posed.b)) == ([[5, 0, 10], [0, 10, 0], [10, 0, 34]], [15, 14, 36])
    assert [list(w) for w in column(played, "w")[:3]] == [[3], fractions("3 7/5"), fractions("15/7 7/5 3/7")]
    assert column(played, "train_mse")[:2] == fractions("24/5 22/25")
    assert (result(played)["degree"], result(played)["test_mse"]) == (1, Fraction(1, 25))


@pytest.mark.parametrize("rows", [6, 50])
def test_of_exact_fits_the_simplest_is_chosen(rows):
    x = np.arange(rows)
    played = run("model-selection", table(x / 10, (3 * x + 7) / 10))
    assert (result(played)["degree"], floats(result(played)["w"])) == (1, pytest.approx([0.7, 3]))
    assert "simplest" in said(played)


@pytest.mark.parametrize("penalty", [0, 1])
def test_years_at_degree_nine_agree_with_exact_arithmetic(penalty):
    x, y = np.arange(1980, 2020), np.random.default_rng(0).integers(0, 50, 40)
    X = np.vstack([exact([[year**j for j in range(10)] for year in x.tolist()]), penalty * exact(np.eye(10))])
    w = least_squares(X, exact([*y.tolist(), *[0] * 10]))
    fit = result(run("model-selection", table(x, y), lambda_=penalty))["fits"][9]
    assert fit["w"] == pytest.approx(floats(w), rel=1e-7, abs=0)
    assert fit["train_mse"] == pytest.approx(float(((X[:40] @ w - y) ** 2).mean()))


@pytest.mark.parametrize(("rows", "penalty"), [(7, 0), (7, 0.5), (40, 0), (40, 2)])
def test_fits_and_left_out_errors_agree_with_scikit_learn(rows, penalty):
    random = np.random.default_rng(rows)
    x, y = random.permutation(rows) / 10 - 1, random.normal(size=rows).round(2)
    for fit in result(run("model-selection", table(x.round(1), y), degree=3, lambda_=penalty))["fits"]:
        X, model = np.vander(x, fit["degree"] + 1, increasing=True), Ridge(penalty, fit_intercept=False, solver="svd")
        assert floats(fit["w"]) == pytest.approx(model.fit(X, y).coef_)
        scores = cross_val_score(model, X, y, cv=LeaveOneOut(), scoring="neg_mean_squared_error")
        assert float(fit["test_mse"]) == pytest.approx(-scores.mean())


def test_a_curve_through_every_point_cannot_be_tested_by_leaving_one_out():
    played = run("model-selection", "polynomial-fit-1.1", truth="")
    assert column(played, "test_mse")[8:] == [pytest.approx(2787.129146), None]
    assert result(played)["degree"] == 3


@pytest.mark.parametrize(
    "rows", [[[1, 2], [1, 3]], [[0, 0]] * 40, [[1e18, 1e18], [0, 0], [1, -1e18]], [[1, 2, 3], [2, 1, 5]]]
)
@pytest.mark.parametrize("penalty", ["0", "0, e^-60, 1e18"])
def test_degenerate_data_still_makes_a_lesson(rows, penalty):
    played = run("model-selection", rows, lambda_=penalty)
    assert windows(played) and documents(played)


@pytest.mark.parametrize(
    ("source", "settings", "key"),
    [
        (None, {"degree": 10}, "degree_too_high"),
        (None, {"test": "100%"}, "nothing_to_fit"),
        (None, {"test": "11"}, "unknown_row"),
        (None, {"truth": "ln(x)"}, "truth_undefined"),
        (None, {"truth": "x1 + x2"}, "truth_not_in_x"),
        ([[1, 2]], {}, "one_sample"),
        ([[f"{i}e-90", i % 3] for i in range(40)], {}, "powers_overflow"),
    ],
)
def test_what_cannot_be_fitted_is_refused(source, settings, key):
    with pytest.raises(InputError, match=key):
        run("model-selection", source, **settings)
