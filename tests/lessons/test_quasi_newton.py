"""Expected values: the updates done by hand, and scipy."""

import numpy as np
import pytest
from scipy.optimize import minimize

from algorithms.optimisation.iteration import Moved
from algorithms.optimisation.secant import Checked, Corrected
from tests.lessons.functions import smooth_bowl
from tests.support import fractions, result, run, said, status, steps

LESSON = "quasi-newton"


@pytest.mark.parametrize(
    ("method", "corner", "direction", "length"),
    [("dfp", "3/2", "1", "1/2"), ("bfgs", "5/2", "2", "1/4"), ("broyden", "2", "3/2", "1/3")],
)
def test_two_moves_find_the_minimum_and_the_inverse_hessian(method, corner, direction, length):
    played = run(LESSON, f"{method}-quadratic")
    moves = [[*move.p, move.length, *move.x, move.f] for move in steps(played, Moved)]
    assert moves == [fractions("-1 1 1 -1 1 -1"), fractions(f"0 {direction} {length} -1 3/2 -5/4")]
    first, second = ([*step.delta, *step.y, *step.G.ravel()] for step in steps(played, Corrected))
    assert first == fractions(f"-1 1 -2 0 1/2 -1/2 -1/2 {corner}")
    assert second == fractions("0 1/2 1 1 1/2 -1/2 -1/2 1")


def test_bfgs_keeps_the_books_matrix():
    matrices = [list(step.B.ravel()) for step in steps(run(LESSON, "bfgs-quadratic"), Corrected)]
    assert matrices == [fractions("5/2 1/2 1/2 1/2"), [4, 2, 2, 2]]


def test_a_start_at_the_optimum_makes_no_move():
    played = run(LESSON, start="-1, 3/2")
    assert (status(played), result(played)["iterations"]) == ("done", 0)
    assert "start already passes" in said(played, 1)


def test_a_saddle_is_not_called_a_minimum():
    played = run(LESSON, "saddle")
    assert (status(played), result(played)["kind"]) == ("no-solution", "saddle")
    assert np.abs(result(run(LESSON, "saddle", start="2, 0.1"))["x"]) == pytest.approx([0, 1], abs=1e-6)


@pytest.mark.parametrize("method", ["dfp", "bfgs", "broyden"])
def test_rosenbrock_from_its_usual_start(method):
    played = run(LESSON, [], f="100(x2 - x1^2)^2 + (1 - x1)^2", start="-1.2, 1", method=method)
    assert result(played)["x"] == pytest.approx([1, 1], abs=1e-5)


@pytest.mark.parametrize("method", ["dfp", "bfgs", "broyden"])
@pytest.mark.parametrize("seed", range(3))
def test_every_update_meets_the_secant_condition_on_the_way_to_scipys_minimum(method, seed):
    settings, f = smooth_bowl(seed)
    played = run(LESSON, [], method=method, **settings)
    assert result(played)["x"] == pytest.approx(minimize(f, np.zeros(2)).x, abs=1e-4)
    assert len(steps(played, Checked)) >= 2
    for step in steps(played, Checked):
        assert step.product == pytest.approx(step.y if method == "bfgs" else step.delta, abs=1e-12)
        assert np.linalg.eigvalsh(step.G).min() > 0
