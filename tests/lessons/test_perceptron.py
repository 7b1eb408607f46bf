"""Expected values: Li Hang, example 2.1 and the remark after it; theorem 2.1 worked by hand; scikit-learn; scipy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

from algorithms.perceptron.primal import Bounded
from algorithms.perceptron.steps import Mistaken, Updated
from inputs.errors import InputError
from tests.support import floats, result, run, said, status, steps

OPENING = [
    ([0, 0, 0], 1, [3, 3], 1),
    ([19, 22, -7], 3, [2, 2], 0),
    ([12, 14, -4], 3, [1, 1], -1),
    ([5, 6, -1], 3, [0, 0], -2),
]
# Margins before the update, the point, then w and b after it.
BOOK = {
    "three-points": [
        ([-2, -2, 2], 1, [3, 3], -1),
        ([17, 20, -5], 3, [2, 2], -2),
        ([10, 12, -2], 3, [1, 1], -3),
    ],
    "other-order": [
        ([-2, -2, 2], 2, [4, 3], -1),
        ([20, 24, -6], 3, [3, 2], -2),
        ([13, 16, -3], 3, [2, 1], -3),
        ([6, 8, 0], 3, [1, 0], -4),
        ([-1, 0, 3], 1, [4, 3], -3),
        ([18, 22, -4], 3, [3, 2], -4),
        ([11, 14, -1], 3, [2, 1], -5),
    ],
}


@pytest.mark.parametrize("example", BOOK)
def test_the_books_updates(example):
    played = run("perceptron", example)
    pairs = zip(steps(played, Mistaken), steps(played, Updated), strict=True)
    assert [(list(found.margins), made.i + 1, list(made.w), made.b) for found, made in pairs] == OPENING + BOOK[example]


def test_novikoffs_bound():
    (end,) = steps(run("perceptron"), Bounded)
    bound = end.novikoff
    assert (list(2 * bound.direction), bound.R2, bound.gamma2, bound.bound) == ([1, 1, -4], 26, Fraction(2, 9), 117)
    assert (end.k, list(end.margins)) == (7, [3, 4, 1])


def test_no_line_is_drawn_for_a_zero_w():
    played = run("perceptron")
    marks = {mark.id: mark for mark in played.replay.frame_at(8).columns[0][0].marks}
    assert len(marks["boundary"].xy) == 0
    assert "no line" in said(played, 8)


def test_xor_is_inseparable_and_the_lesson_says_why():
    played = run("perceptron", "xor")
    assert status(played) == "no-solution"
    assert list(result(played)["shared_point"]) == [Fraction(1, 2)] * 2
    assert "weighted mean" in said(played)


def test_a_slow_run_is_not_called_inseparable():
    played = run("perceptron", [[30, 1], [31, -1]])
    assert status(played) == "done"
    assert result(played)["updates"] > 1000


@pytest.mark.parametrize("seed", range(8))
def test_cyclic_order_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    X = random.integers(-9, 10, (20 + 30 * (seed % 2), 3))
    y = np.where(X @ [2, -1, 1] + 1.5 > 0, 1, -1)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=2000).fit(X, y)
    ours = result(run("perceptron", np.column_stack([X, y]), order="cyclic"))
    assert floats([*ours["w"], ours["b"]]) == pytest.approx([*theirs.coef_[0], *theirs.intercept_])


@pytest.mark.parametrize("seed", range(30))
def test_separability_agrees_with_linear_programming(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(-4, 5, (5, 2)), np.array([1, -1, *random.choice([1, -1], 3)])
    feasible = linprog([0, 0, 0], -y[:, None] * np.column_stack([X, np.ones(5)]), -np.ones(5), bounds=(None, None))
    assert status(run("perceptron", np.column_stack([X, y]))) == ("done" if feasible.success else "no-solution")


def test_novikoffs_two_inequalities_hold_at_every_update():
    states = [np.append(step.w, step.b) for step in steps(run("perceptron"), Updated)]
    assert [state @ state for state in states] == [19, 8, 3, 4, 19, 12, 11]
    assert [state @ [1, 1, -4] for state in states] == [2 * k for k in range(1, 8)]


def test_an_update_names_the_points_that_it_upsets():
    assert "puts x₁, x₂ on the wrong side" in said(run("perceptron"), 8)


@pytest.mark.parametrize("lesson", ["perceptron", "perceptron-dual"])
@pytest.mark.parametrize("copies", [1, 10])
def test_years_stop_early_with_the_cure_and_the_cure_works(lesson, copies):
    rows = [[2015, 3, 1], [2016, 4, 1], [2019, 3, -1], [2020, 5, -1]] * copies
    X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
    played = run(lesson, rows)
    end = played.replay.trace.steps[-1]
    assert (status(played), end.k) == ("stopped", 2000)
    assert "can be separated" in said(played)
    assert "Set scale" in said(played)
    assert (y * (X @ end.prospect.separator[:2] + end.prospect.separator[2]) > 0).all()
    cured = result(run(lesson, rows, scale="range"))
    assert cured["updates"] <= end.prospect.rescaled_bound
    assert (y * (X @ cured["unscaled_w"] + cured["unscaled_b"]) > 0).all()


def test_a_limit_on_updates_stops_only_a_run_that_needs_more():
    assert [status(run("perceptron", updates=most)) for most in (6, 7)] == ["stopped", "done"]


def test_another_start_agrees_with_scikit_learn():
    X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    theirs = Perceptron(shuffle=False, tol=None).fit(X, y, coef_init=[[1.0, -2.0]], intercept_init=[1.0])
    played = run("perceptron", order="cyclic", start="1, -2, 1")
    assert [*result(played)["w"], result(played)["b"]] == [*theirs.coef_[0], *theirs.intercept_]
    assert not steps(played, Bounded)
    with pytest.raises(InputError, match="bad_perceptron_start"):
        run("perceptron", start="1, 2")
