"""Expected values: the data of Li Hang's exercise 7.2 and example 7.2, solved separately; scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.svm import SVC

from algorithms.support_vectors.lagrange import Balanced
from algorithms.support_vectors.soft_margin import Bracketed, Classified, Slackened, Sorted, Varied
from inputs.errors import InputError
from tests.support import floats, fractions, result, run, said, steps, windows


def test_the_points_of_exercise_7_2():
    played = run("soft-margin")
    end, (system,) = result(played), steps(played, Balanced)
    assert steps(played, Sorted) == [Sorted((1,), (0, 2, 3), (4,))]
    assert list(system.matrix @ fractions("5/9 8/9 4/9 -1")) == list(system.right)
    assert [*end["alpha"], *end["w"], end["b"], end["objective"]] == fractions("5/9 0 8/9 4/9 1 -2/3 4/3 -1 16/9")
    assert [*end["margins"], *end["slack"]] == fractions("1 5/3 1 1 1/3 0 0 0 0 2/3")
    assert steps(played, Slackened) == [Slackened(4, Fraction(1, 3), Fraction(2, 3))]
    assert steps(played, Classified) == [Classified((1,), (0, 2, 3), (4,), (), ())]
    assert float(end["margin_width"]) == pytest.approx(1.341641)


def test_from_five_halves_on_it_is_the_hard_margin():
    below, *hard = steps(run("soft-margin", others="2.4, 5/2, 1000"), Varied)
    assert below.total_slack > 0
    assert [[*fit.w, fit.b, fit.total_slack] for fit in hard] == [[-1, 2, -2, 0]] * 2


def test_without_a_free_multiplier_b_is_the_middle_of_an_interval():
    played = run("soft-margin", "small-C")
    (step,) = steps(played, Bracketed)
    assert [*step.interval, step.b, *result(played)["slack"]] == fractions("-2/5 -1/5 -3/10 1/10 0 11/10")


@pytest.mark.parametrize("copies", [1, 10])
def test_xor_gives_no_line(copies):
    played = run("soft-margin", [[0, 0, -1], [0, 1, 1], [1, 0, 1], [1, 1, -1]] * copies)
    assert (list(result(played)["w"]), result(played)["margin_width"]) == ([0, 0], None)
    assert "no line" in said(played, -2)
    windows(played)


@pytest.mark.parametrize("others", ["0", "1,-1", "1,2,3,4,5,6,7,8,9"])
def test_bad_penalties_are_refused(others):
    with pytest.raises(InputError):
        run("soft-margin", others=others)


@pytest.mark.parametrize("seed", range(25))
def test_small_problems_have_no_duality_gap(seed):
    random, rows, C = np.random.default_rng(seed), 2 + seed % 9, Fraction(3, 10) ** (seed % 3 - 1)
    X, y = random.integers(-2, 3, (rows, 1 + seed % 2)), np.array([1, -1, *random.choice([1, -1], rows - 2)])
    played = run("soft-margin", np.column_stack([X, y]), C=C)
    alpha, w, b = (result(played)[key] for key in ("alpha", "w", "b"))
    assert (list((alpha * y) @ X), alpha @ y) == (list(w), 0)
    assert 0 <= alpha.min() <= alpha.max() <= C
    assert w @ w + C * np.maximum(1 - y * (X @ w + b), 0).sum() == alpha.sum()
    windows(played)


@pytest.mark.parametrize(("rows", "columns"), [(20, 2), (200, 2), (300, 7)])
def test_every_C_agrees_with_scikit_learn(rows, columns):
    y = np.resize([1, -1], rows)
    X = (np.random.default_rng(rows).normal(size=(rows, columns)) + y[:, None] / 2).round(2)
    for fit in steps(run("soft-margin", np.column_stack([X, y]), others="0.05, 2, 10"), Varied):
        theirs = SVC(C=float(fit.C), kernel="linear", tol=1e-9).fit(X, y)
        assert floats([*fit.w, fit.b]) == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=2e-3)
