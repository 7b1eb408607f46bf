"""Expected values: the published quartic run, iterations done by hand, and scipy."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import minimize

from algorithms.optimisation.gradient import Directed
from algorithms.optimisation.iteration import Moved
from tests.lessons.functions import smooth_bowl
from tests.support import floats, fractions, result, run, said, status, steps

LESSON = "gradient-descent"


def test_the_quartic_takes_the_published_seventy_updates():
    played, expected = run(LESSON, "gradient-descent-quartic"), [6.0]
    for _ in range(70):
        expected.append(expected[-1] - 0.01 * (4 * expected[-1] ** 3 - 9 * expected[-1] ** 2))
    assert expected[:5] == pytest.approx([6, 0.6, 0.62376, 0.649069, 0.676048], abs=1e-6)
    assert [float(step.x[0]) for step in steps(played, Moved)] == pytest.approx(expected[1:])
    assert result(played)["x"] == pytest.approx([2.2499646074278457], abs=1e-12)
    assert result(played)["stationary_point"] == pytest.approx([9 / 4])


@pytest.mark.parametrize(
    ("eta", "ending", "points", "heights"),
    [
        ("1/5", "converged", "12/5 2/5 36/25 2/25 108/125 2/125", "152/25 1304/625 11672/15625"),
        ("1/2", "cycle", "0 -2 0 2 0 -2", "8 8 8"),
        ("3/5", "diverged", "-4/5 -14/5 4/25 98/25 -4/125 -686/125", "408/25 19224/625 941208/15625"),
    ],
)
def test_a_fixed_step_converges_only_below_one_half(eta, ending, points, heights):
    played = run(LESSON, "gradient-descent-quadratic", eta=eta)
    moves = steps(played, Moved)[:3]
    assert [value for move in moves for value in move.x] == fractions(points)
    assert [move.f for move in moves] == fractions(heights)
    assert (result(played)["reason"], status(played)) == (ending, "done" if eta == "1/5" else "diverged")


def test_exact_search_turns_through_right_angles():
    played = run(LESSON, "steepest-descent-quadratic")
    moves = steps(played, Moved)[:6]
    assert [move.length for move in moves] == fractions("1 1/5") * 3
    assert [move.x[0] for move in moves] == fractions("-1 -4/5 -1 -24/25 -1 -124/125")
    assert [move.x[1] for move in moves] == fractions("1 6/5 7/5 36/25 37/25 186/125")
    assert [move.f for move in moves] == fractions("-1 -6/5 -31/25 -156/125 -781/625 -3906/3125")
    assert {a.g @ b.g for a, b in pairwise(steps(played, Directed))} == {0}
    assert list(result(played)["stationary_point"]) == fractions("-1 3/2")


@pytest.mark.parametrize(
    ("f", "start", "eta", "ending", "words"),
    [
        ("x1^2 - x2^2", "1, 0", "", "no-solution", "saddle, not a minimum"),
        ("x^3", "0", "", "no-solution", "saddle, not a minimum"),
        ("x1 + x2^2", "0, 0", "", "diverged", "no lowest point"),
        ("x - ln(x)", "3", "10", "no-solution", "leaves the domain"),
        ("exp(-x)", "0", "", "no-solution", "no minimum was found"),
        ("x^4", "5", "1", "diverged", "diverges"),
        ("x^2", "5", "1e-9", "stopped", "not an answer"),
        ("abs(x - 1/3)", "2", "", "done", "local minimum"),
    ],
)
def test_a_run_says_how_it_ended(f, start, eta, ending, words):
    played = run(LESSON, [], f=f, start=start, eta=eta, iterations=200)
    assert status(played) == ending
    assert words in said(played)
    assert ("x" in result(played)) == (ending == "done")


@pytest.mark.parametrize("seed", range(5))
def test_the_defaults_agree_with_scipy(seed):
    settings, f = smooth_bowl(seed)
    assert floats(result(run(LESSON, [], **settings))["x"]) == pytest.approx(minimize(f, np.zeros(2)).x, abs=1e-4)


def test_a_thinned_run_keeps_the_moves_at_which_runs_are_compared():
    replay = run(LESSON, "valley").replay
    *values, _ = filter(None, map(replay.decision, replay.trace.steps))
    assert any(replay.trace.omitted)
    assert [matter.slots["k"] for matter, _ in values] == [1, 2, 3, 4, 5, 10, 20, 50, 100, 200]


def test_a_path_that_runs_off_the_plot_is_drawn_only_where_it_went():
    replay = run(LESSON, "too-long").replay
    path = next(mark.xy for mark in replay.picture(replay.end).marks if mark.id == "path")
    # From the fourth point on, |x₁| ≤ 4 × (1/5)³.
    assert np.nanmax(np.abs(path[3:-1, 0] + path[4:, 0])) / 2 < 0.25


def test_a_zero_gradient_is_not_said_to_point_uphill():
    played = run(LESSON, f="x^2", start=1, eta="1/2", stop="move")
    assert "no way leads down" in said(played, 4)
