"""Expected values: Li Hang, examples 7.1 and 7.2 and exercise 7.2; scipy; scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog, nnls
from sklearn.svm import SVC

from algorithms.support_vectors.hard_margin import Chosen, Cornered, Levelled, OnEdge, Reduced, Tried
from algorithms.support_vectors.lagrange import Balanced, Constrained, Multiplied
from tests.support import floats, fractions, result, run, said, status, steps, windows

METHODS = ("dual", "primal")


def test_example_7_1():
    played = run("hard-margin", "svm-7.1")
    end = result(played)
    assert [list(step.coefficients) for step in steps(played, Constrained)] == [[3, 3, 1], [4, 3, 1], [-1, -1, -1]]
    assert steps(played, Tried)[0].broken is None
    assert [*end["w"], end["b"], *end["margins"], end["objective"]] == fractions("1/2 1/2 -2 1 3/2 1 1/4")
    assert float(end["margin_width"]) == pytest.approx(2.828427)


def test_example_7_2():
    played = run("hard-margin", "svm-7.2")
    (reduced,), (levelled,), end = steps(played, Reduced), steps(played, Levelled), result(played)
    assert [list(step.products) for step in steps(played, Multiplied)] == [[18, 21, 6], [21, 25, 7], [6, 7, 2]]
    assert [reduced.H[0, 0] / 2, reduced.H[1, 1] / 2, reduced.H[0, 1]] == fractions("4 13/2 10")
    assert (list(levelled.stationary.point), levelled.feasible) == (fractions("3/2 -1"), False)
    edges = [[*step.lowest.point, step.lowest.value] for step in steps(played, OnEdge)]
    assert edges == [fractions("0 2/13 -2/13"), fractions("1/4 0 -1/4")]
    assert [*end["alpha"], *end["w"], end["b"]] == fractions("1/4 0 1/4 1/2 1/2 -2")
    assert list(end["support_vectors"]) == [1, 3]


@pytest.mark.parametrize("method", METHODS)
def test_exercise_7_2(method):
    played = run("hard-margin", "svm-exercise-7.2", method=method)
    end = result(played)
    assert [*end["alpha"], *end["w"], end["b"], end["objective"]] == fractions("1/2 0 2 0 5/2 -1 2 -2 5/2")
    assert list(end["margins"]) == [1, 2, 1, 2, 1]
    assert steps(played, Levelled)[0].feasible if method == "dual" else steps(played, Cornered)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("example", ["xor", [[2, 2, 1], [2, 2, -1]]])
def test_inseparable_points_have_no_solution(example, method):
    played = run("hard-margin", example, method=method)
    assert status(played) == "no-solution"
    assert "no solution" in said(played)


def test_points_in_line_have_no_stationary_point():
    played = run("hard-margin", [[3, 1], [5, 1], [1, -1]])
    assert steps(played, Levelled)[0].stationary is None
    assert [*result(played)["w"], result(played)["b"]] == [1, -2]
    windows(played)


def test_a_repeated_point_ties_the_edges():
    played = run("hard-margin", [[3, 3, 1], [3, 3, 1], [1, 1, -1]])
    assert steps(played, Chosen)[0].tie
    assert list(result(played)["w"]) == [Fraction(1, 2)] * 2


def test_four_support_vectors_solve_a_linear_system():
    played = run("hard-margin", [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, -1]])
    (system,) = steps(played, Balanced)
    assert list(system.matrix @ [*system.alpha, -1]) == list(system.right)
    assert list(result(played)["alpha"]) == [2, 2, 2, 6]


@pytest.mark.parametrize("seed", range(40))
def test_small_problems_agree_with_linear_programming_and_meet_kkt_exactly(seed):
    random, rows = np.random.default_rng(seed), 2 + seed % 5
    X, y = random.integers(-3, 4, (rows, 1 + seed % 3)), np.array([1, -1, *random.choice([1, -1], rows - 2)])
    Z = y[:, None] * np.column_stack([X, np.ones(rows)])
    separable = linprog(np.zeros(len(Z.T)), -Z, -np.ones(rows), bounds=(None, None)).success
    played = run("hard-margin", np.column_stack([X, y]), method=METHODS[seed % 4 == 0])
    windows(played)
    assert status(played) == ("done" if separable else "no-solution")
    if separable:
        alpha, w, b = (result(played)[key] for key in ("alpha", "w", "b"))
        margins = y * (X @ w + b)
        assert (list((alpha * y) @ X), alpha @ y, alpha @ (margins - 1), margins.min()) == (list(w), 0, 0, 1)
        assert alpha.min() >= 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("rows", "columns"), [(25, 3), (200, 2), (400, 6)])
def test_agrees_with_scikit_learn(rows, columns, method):
    X = np.random.default_rng(rows).normal(size=(rows, columns)).round(2)
    X = X[np.abs(X.sum(axis=1) - 0.3) > 0.2]
    y = np.where(X.sum(axis=1) > 0.3, 1, -1)
    ours = result(run("hard-margin", np.column_stack([X, y]), method=method))
    theirs = SVC(C=1e6, kernel="linear", tol=1e-8).fit(X, y)
    assert floats([*ours["w"], ours["b"]]) == pytest.approx([*theirs.coef_[0], *theirs.intercept_], rel=1e-3)


@pytest.mark.parametrize("scales", [(1, 1e4), (1e-5, 1e-5), (1e6, 1e6)])
def test_unscaled_columns_meet_kkt(scales):
    X = np.random.default_rng(0).normal(size=(100, 2))
    y = np.where(X.sum(axis=1) > 0, 1, -1)
    end = result(run("hard-margin", np.column_stack([(X + 50) * scales, y])))
    margins = y * ((X + 50) * scales @ end["w"] + end["b"])
    assert margins.min() == pytest.approx(1, abs=1e-6)
    tight = (y[:, None] * np.column_stack([X, np.ones(100)]))[margins < 1 + 1e-6]
    wanted = np.append(end["w"] / scales, 0)
    assert nnls(tight.T, wanted / np.abs(wanted).max())[1] < 1e-6


@pytest.mark.parametrize("example", ["svm-7.2", "svm-exercise-7.2", "iris"])
def test_the_opening_band_is_empty_but_not_the_widest(example):
    played = run("hard-margin", example)
    upper, along, _, lower = played.replay.opening()[0].xy
    normal = (along - upper)[::-1] * [1, -1] / np.linalg.norm(along - upper)
    width, X, y = (upper - lower) @ normal, floats(played.replay.data.X), floats(played.replay.data.y)
    assert (y * ((X - (upper + lower) / 2) @ normal) / width).min() == pytest.approx(0.5)
    assert abs(width) < float(result(played)["margin_width"])


def test_seven_support_vectors_out_of_seven():
    """A simplex's corners: none can be set aside, and their equations are too many to show."""
    played = run("hard-margin", np.column_stack([np.eye(7, dtype=int), [1, 1, 1, 1, -1, -1, -1]]))
    everything = " ".join(said(played, i) for i in range(len(played.replay.trace.steps)))
    assert "none can be set aside" in everything and "8 linear equations" in everything
    assert list(result(played)["alpha"]) == fractions("6/7 6/7 6/7 6/7 8/7 8/7 8/7")
