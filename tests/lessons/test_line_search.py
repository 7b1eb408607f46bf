"""Expected values: φ(λ) = 48λ² − 32λ + 6 worked by hand, and scipy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize_scalar

from algorithms.optimisation.line_search import Advanced, Sectioned, Shrunk, Tried
from inputs.errors import InputError
from tests.lessons.functions import smooth_bowl
from tests.support import fractions, result, run, said, status, steps, windows

LESSON = "line-search"


def trials(played):
    return [(step.probe.length, step.probe.value, step.verdict) for step in steps(played, Tried)]


def test_golden_section_reuses_a_point_and_keeps_the_minimum():
    played = run(LESSON, "golden")
    assert [step.probe.value for step in steps(played, Advanced)] == pytest.approx([3.28, 0.72, 7.12])
    first, second = steps(played, Sectioned)[:2]
    assert [first.a, first.left.length, first.right.length, first.b] == pytest.approx(
        [0.1, 0.32918, 0.47082, 0.7], 1e-5
    )
    assert second.right == first.left
    for step in steps(played, Shrunk):
        assert step.a < 1 / 3 < step.b
        assert step.b - step.a == pytest.approx(0.6 * 0.6180339887**step.k)
    assert result(played)["length"] == pytest.approx(1 / 3, abs=5e-4)


def test_armijo_refuses_a_step_that_falls_too_little():
    expected = [(1, 22, "long"), (Fraction(1, 2), 2, "long"), (Fraction(1, 4), 1, "accepted")]
    assert trials(run(LESSON, "armijo")) == expected


def test_a_step_exactly_on_armijos_line_passes():
    assert result(run(LESSON, "armijo", c1="1/4"))["length"] == Fraction(1, 2)


def test_wolfe_lengthens_a_timid_step():
    played = run(LESSON, "wolfe")
    assert [verdict for *_, verdict in trials(played)] == ["short", "short", "accepted"]
    assert [step.probe.slope for step in steps(played, Tried)] == fractions("-26 -20 -8")


def test_two_valleys_mislead_golden_section():
    played = run(LESSON, "two-valleys")
    assert result(played)["x"] == pytest.approx([np.roots([4, 0, -8, 1]).max()], abs=0.005)
    assert steps(played, Shrunk)[0].a == pytest.approx(-2 + 4.5 * 0.381966, abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "ending", "index", "words"),
    [
        ({"f": "x^2", "bracket": "-1, 1"}, "done", 2, "tie"),
        ({"f": "x^2", "bracket": "1, 2"}, "done", -1, "lower still outside"),
        ({"f": "x - ln(x)", "bracket": "0, 3"}, "done", -1, "narrow enough"),
        ({"f": "x - ln(x)", "start": 3, "length": 8, "method": "armijo"}, "done", 1, "undefined"),
        ({"f": "-x"}, "diverged", -1, "no lowest point"),
        ({"f": "-x", "method": "wolfe"}, "diverged", -1, "no lowest point"),
    ],
)
def test_awkward_lines(settings, ending, index, words):
    played = run(LESSON, [], **settings)
    assert status(played) == ending
    assert words in said(played, index)
    assert windows(played)


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"direction": "-1, -1"}, "not_downhill"),
        ({"start": "2, 1"}, "no_direction"),
        ({"bracket": "2, 1"}, "bad_bracket"),
        ({"f": "ln(x)", "bracket": "-2, -1"}, "bracket_outside"),
        ({"method": "wolfe", "c1": "0.6"}, "wolfe_constants"),
    ],
)
def test_impossible_searches_are_refused(settings, key):
    with pytest.raises(InputError) as refused:
        run(LESSON, **settings)
    assert refused.value.key == key


@pytest.mark.parametrize("seed", range(5))
def test_every_method_meets_its_definition(seed):
    settings, f = smooth_bowl(seed)
    x = np.array(settings["start"].split(","), dtype=float)
    p = -approx_fprime(x, f)
    best = minimize_scalar(lambda length: f(x + length * p), (0, 0.1)).x
    assert result(run(LESSON, [], **settings))["length"] == pytest.approx(best, abs=5e-4)
    for method, first in ("armijo", 3), ("wolfe", 0.001):
        length = result(run(LESSON, [], method=method, length=first, **settings))["length"]
        assert f(x + length * p) <= f(x) - length * (p @ p) / 10
        assert method == "armijo" or approx_fprime(x + length * p, f) @ p >= -(p @ p) / 2


@pytest.mark.parametrize(
    ("example", "opening"), [("armijo", "Shorten"), ("wolfe", "Double"), ("rosenbrock", "Shorten")]
)
def test_a_trial_says_where_it_comes_from(example, opening):
    assert said(run(LESSON, example), 2).startswith(opening)
