"""Expected values: the staircase done by hand, and scipy."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import minimize

from algorithms.optimisation.iteration import Moved
from tests.lessons.functions import smooth_bowl
from tests.support import documents, fractions, result, run, said, status, steps

LESSON = "coordinate-descent"


def test_each_cycle_halves_the_error():
    moves = steps(run(LESSON), Moved)[:8]
    assert [move.x[0] for move in moves] == fractions("-1/4 -1/4 -5/8 -5/8 -13/16 -13/16 -29/32 -29/32")
    assert [move.x[1] for move in moves] == fractions("0 3/4 3/4 9/8 9/8 21/16 21/16 45/32")
    assert [move.f for move in moves] == fractions("-1/8 -11/16 -31/32 -71/64 -151/128 -311/256 -631/512 -1271/1024")


def test_the_slice_is_written_out_as_a_parabola():
    # With x1 = −1/4: −1/4 − t + 1/8 − t/2 + t².
    assert "t²−(3/2)t−1/8" in "".join(documents(run(LESSON))[0].split())


def test_either_coordinate_can_begin():
    assert list(steps(run(LESSON, first=2), Moved)[0].x) == fractions("0 1/2")


def test_a_coordinate_that_is_already_best_does_not_end_the_run():
    played = run(LESSON, start="-1/4, 0")
    assert "already level" in said(played, 2)
    assert list(result(played)["stationary_point"]) == fractions("-1 3/2")


def test_a_crease_is_not_called_a_minimum():
    played = run(LESSON, "crease")
    assert status(played) == "no-solution"
    assert result(played)["last_x"] == pytest.approx([-2, -2])
    assert "stuck on a crease" in said(played)


@pytest.mark.parametrize(("f", "ending"), [("x1^2 - x2^2", "diverged"), ("x1^2 + 3x1x2 + x2^2", "diverged")])
def test_functions_without_a_minimum(f, ending):
    assert status(run(LESSON, [], f=f, start="1, 1")) == ending


@pytest.mark.parametrize("seed", range(5))
def test_f_falls_to_scipys_minimum(seed):
    settings, f = smooth_bowl(seed)
    played = run(LESSON, [], **settings)
    assert result(played)["x"] == pytest.approx(minimize(f, np.zeros(2)).x, abs=1e-4)
    assert all(after.f <= before.f + 1e-10 for before, after in pairwise(steps(played, Moved)))
