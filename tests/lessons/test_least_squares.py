"""Expected values: two small fits worked separately in fractions; scikit-learn; scipy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.linalg import pinv
from scipy.stats import norm
from sklearn.linear_model import LinearRegression

from algorithms.linear_algebra.least_squares import Compared, Descended, Equated, Multiplied, Rounded, Solved
from tests.support import floats, fractions, result, run, said, steps, windows


def test_the_line_through_four_points():
    played = run("least-squares", "least-squares-line")
    end = result(played)
    assert steps(played, Multiplied)[0].XtX.tolist() == [[4, 10], [10, 30]]
    assert list(steps(played, Equated)[0].Xty) == [28, 77]
    assert [*end["theta"], *end["fitted"], *end["residuals"]] == fractions("7/2 7/5 4.9 6.3 7.7 9.1 1.1 -1.3 -.7 .9")
    assert [end[key] for key in ("sse", "J", "r_squared", "noise_variance")] == fractions("21/5 21/10 7/10 21/20")
    assert end["log_likelihood"] == pytest.approx(-5.773334)


def test_the_plane_through_five_houses():
    played = run("least-squares", "least-squares-two-variables")
    end = result(played)
    assert steps(played, Multiplied)[0].XtX.tolist() == [[5, 10520, 15], [10520, 23751872, 33144], [15, 33144, 47]]
    assert list(steps(played, Equated)[0].Xty) == [1871, 4203712, 5921]
    assert list(end["theta"]) == fractions("-999467/14190 2899/45408 17791/172")
    assert floats([end["sse"], end["r_squared"], end["log_likelihood"]]) == pytest.approx(
        [1444.144433, 0.971322, -21.259279]
    )


def test_three_rounds_of_gradient_descent():
    played = run("least-squares", "descent")
    assert [[*step.gradient, *step.theta, step.J] for step in steps(played, Descended)] == [
        fractions("-28 -77 14/25 77/50 38913/2500"),
        fractions("-259/25 -126/5 959/1250 511/250 8840937/1562500"),
        fractions("-2807/625 -1001/125 13391/15625 6888/3125 1102780287/244140625"),
    ]
    assert steps(played, Compared)[0].limit == pytest.approx(0.059878, abs=1e-6)


@pytest.mark.parametrize("eta", ["0.06", "1e6"])
def test_too_long_a_step_is_named_and_does_not_change_the_answer(eta):
    played = run("least-squares", eta=eta, rounds=50)
    assert "does not converge" in said(played)
    assert list(result(played)["theta"]) == fractions("7/2 7/5")
    windows(played)


@pytest.mark.parametrize("rows", [2, 6, 60])
@pytest.mark.parametrize("second", [lambda x: 1.8 * x + 32, lambda x: 0 * x + 0.1, lambda x: 0 * x])
def test_dependent_columns_give_the_shortest_solution_and_say_so(rows, second):
    x, y = np.random.default_rng(rows).integers(0, 99, (2, rows))
    X = np.column_stack([np.ones(rows), x, second(x).round(1)])
    played = run("least-squares", np.column_stack([X[:, 1:], y]))
    (solved,) = steps(played, Solved)
    assert floats(solved.theta) == pytest.approx(pinv(X, rtol=1e-10) @ y, abs=1e-8)
    assert X @ floats(solved.z) == pytest.approx(0, abs=1e-8)
    assert "not unique" in said(played, played.replay.trace.steps.index(solved))
    windows(played)


@pytest.mark.parametrize("copies", [1, 50])
def test_timestamps_keep_their_digits(copies):
    played = run("least-squares", [[1_700_000_001 + i, y] for i, y in enumerate((6, 5, 7, 10))] * copies)
    assert floats(result(played)["theta"]) == pytest.approx([3.5 - 1.4 * 1_700_000_000, 1.4], rel=1e-12)
    assert steps(played, Rounded)[0].digits < 3


def test_badly_scaled_columns_keep_their_digits():
    X = np.random.default_rng(0).integers(1, 99, (80, 3))
    rows = [[f"{a}e-9", b, f"{c}e9", 7 + 2 * a - 3 * b + 5 * c] for a, b, c in X]
    assert result(run("least-squares", rows))["theta"] == pytest.approx([7, 2e9, -3, 5e-9], rel=1e-10, abs=0)


@pytest.mark.parametrize("rows", [3, 40])
@pytest.mark.parametrize("slope", [0, 2])
def test_a_perfect_fit_has_no_finite_likelihood(rows, slope):
    played = run("least-squares", [["x", "y"], *([x * x / 10, slope * x * x + 1] for x in range(rows))])
    end = result(played)
    assert (end["sse"], end["log_likelihood"], end["r_squared"]) == (0, None, Fraction(1) if slope else None)
    windows(played)


@pytest.mark.parametrize("intercept", ["yes", "no"])
@pytest.mark.parametrize(("rows", "columns"), [(7, 1), (12, 3), (25, 8), (200, 2), (300, 20)])
def test_agrees_with_scikit_learn(rows, columns, intercept):
    table = np.random.default_rng(rows).normal(3, 2, (rows, columns + 1)).round(2)
    X, y, played = table[:, :-1], table[:, -1], run("least-squares", table, intercept=intercept)
    end, theirs = result(played), LinearRegression(fit_intercept=intercept == "yes").fit(X, y)
    assert floats(end["theta"]) == pytest.approx([*[theirs.intercept_] * (intercept == "yes"), *theirs.coef_])
    errors = y - theirs.predict(X)
    assert end["log_likelihood"] == pytest.approx(norm.logpdf(errors, 0, np.sqrt(np.mean(errors**2))).sum())
    assert intercept == "no" or float(end["r_squared"]) == pytest.approx(theirs.score(X, y))
    windows(played)


def test_the_shortest_solution_follows_from_the_eliminated_rows():
    (step,) = steps(run("least-squares", "collinear"), Solved)
    p, z = step.particular, step.z
    assert list(p) == fractions("7/10 11/25 0")
    assert list(p - p @ z / (z @ z) * z) == list(step.theta)


def test_timestamps_are_drawn_like_the_same_points_near_the_origin():
    near, far = (
        run("least-squares", name).replay.frame_at(-1).columns for name in ("least-squares-line", "timestamps")
    )
    assert far[0][0].backdrop.axes[0] == "seconds − 1700000000"
    assert [plot.backdrop.box for column in far for plot in column] == [p.backdrop.box for c in near for p in c]
