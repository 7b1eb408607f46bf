"""Expected values: Li Hang, example 2.2; scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from algorithms.perceptron.dual import Mistaken, Multiplied, Updated
from render.typeset import Typesetter
from tests.support import floats, result, run, said, status, steps

# Margins before the update, the point, then α and b after it.
BOOK = [
    ([0, 0, 0], 1, [1, 0, 0], 1),
    ([19, 22, -7], 3, [1, 0, 1], 0),
    ([12, 14, -4], 3, [1, 0, 2], -1),
    ([5, 6, -1], 3, [1, 0, 3], -2),
    ([-2, -2, 2], 1, [2, 0, 3], -1),
    ([17, 20, -5], 3, [2, 0, 4], -2),
    ([10, 12, -2], 3, [2, 0, 5], -3),
]


def test_the_books_gram_matrix_and_updates():
    played = run("perceptron-dual")
    assert [step.product for step in steps(played, Multiplied)] == [18, 21, 6, 25, 7, 2]
    pairs = zip(steps(played, Mistaken), steps(played, Updated), strict=True)
    assert [(list(found.margins), made.i + 1, list(made.alpha), made.b) for found, made in pairs] == BOOK
    answer = result(played)
    assert answer["gram"].tolist() == [[18, 21, 6], [21, 25, 7], [6, 7, 2]]
    assert (list(answer["alpha"]), list(answer["w"]), answer["b"]) == ([2, 0, 5], [1, 1], -3)


def test_alpha_is_eta_times_the_number_of_corrections():
    answer = result(run("perceptron-dual", "other-order", eta="1/2"))
    assert (list(2 * answer["alpha"]), list(2 * answer["w"]), 2 * answer["b"]) == ([2, 1, 8], [2, 1], -5)


@pytest.mark.parametrize("example", ["three-points", "other-order", "iris"])
def test_both_forms_make_the_same_run_of_the_same_example(example):
    primal, dual = (result(run(lesson, example)) for lesson in ("perceptron", "perceptron-dual"))
    assert dual["updates"] == primal["updates"]
    assert floats([*dual["w"], dual["b"]]) == pytest.approx(floats([*primal["w"], primal["b"]]))


def test_both_forms_word_their_decisions_alike():
    def decisions(lesson):
        played = run(lesson, "other-order")
        text = Typesetter("en", played.problem.entry.words).text
        return [[*map(text, made)] for made in map(played.replay.decision, played.replay.trace.steps) if made]

    assert decisions("perceptron") == decisions("perceptron-dual")
    assert decisions("perceptron")[-1] == ["k = 11", "x₃: w = (2, 1), b = −5"]


def test_no_line_is_drawn_for_a_zero_w():
    played = run("perceptron-dual")
    index = 15  # The fourth update.
    marks = {mark.id: mark for mark in played.replay.frame_at(index).columns[0][0].marks}
    assert len(marks["boundary"].xy) == 0
    assert "no line" in said(played, index)


def test_xor_is_inseparable_and_the_lesson_says_why():
    played = run("perceptron-dual", "xor")
    assert status(played) == "no-solution"
    assert list(result(played)["shared_point"]) == [Fraction(1, 2)] * 2
    assert "weighted mean" in said(played)


def test_a_slow_run_is_not_called_inseparable():
    assert result(run("perceptron-dual", [[30, 1], [31, -1]]))["updates"] > 1000


def test_rounding_never_decides_a_zero_margin():
    rows = [[0.1, 0.3, 1], [-0.7, -3.1, 1], [-3, -2, -1]]  # After one update, the second margin is exactly 0.
    in_fractions, in_floats = result(run("perceptron-dual", rows)), result(run("perceptron-dual", rows * 11))
    assert in_floats["alpha"][:3] == pytest.approx(floats(in_fractions["alpha"]))


@pytest.mark.parametrize("seed", range(8))
def test_cyclic_order_agrees_with_scikit_learn(seed):
    X = np.random.default_rng(seed).integers(-9, 10, (12 + 40 * (seed % 2), 3))
    y = np.where(X @ [2, -1, 1] + 1.5 > 0, 1, -1)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=2000).fit(X, y)
    ours = result(run("perceptron-dual", np.column_stack([X, y]), order="cyclic"))
    assert floats([*ours["w"], ours["b"]]) == pytest.approx([*theirs.coef_[0], *theirs.intercept_])
    assert floats(ours["margins"]) == pytest.approx(y * theirs.decision_function(X))
