"""Expected values: Wikipedia's run on cos x = x³, iterations done by hand, and scipy."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize

from algorithms.arithmetic import WentToFloats
from algorithms.optimisation.iteration import Moved
from algorithms.optimisation.newton import Solved
from inputs.errors import InputError
from tests.lessons.functions import smooth_bowl
from tests.support import documents, floats, fractions, result, run, said, status, steps


def path(played):
    return [move.x[0] for move in steps(played, Moved)]


def test_the_root_of_two_in_fractions():
    played = run("newton", "newton-root-sqrt2")
    assert path(played) == fractions("3/2 17/12 577/408 665857/470832")
    assert [move.f for move in steps(played, Moved)] == fractions("1/4 1/144 1/166464 1/221682772224")


def test_the_published_digits_of_cos_x_equals_x_cubed():
    digits = [1.112141637097, 0.909672693737, 0.867263818209, 0.865477135298, 0.865474033111, 0.865474033102]
    assert path(run("newton", "newton-root-cos")) == pytest.approx(digits, abs=1e-12)


def test_a_cycle_is_named():
    played = run("newton", "newton-root-cycle")
    assert (path(played), status(played), result(played)["reason"]) == ([1, 0], "diverged", "cycle")
    assert floats(result(run("newton", "newton-root-cycle", start=-2))["x"]) == pytest.approx([-1.769292])


def test_the_quartic_leads_to_a_minimum_or_a_maximum():
    low, high = run("newton", "newton-min-quartic"), run("newton", "newton-min-quartic", start="1/4")
    assert path(low)[:2] == fractions("16/11 8192/7117")
    assert floats(path(low)[2:]) == pytest.approx([1.025326, 1.000908, 1.000001, 1], abs=1e-6)
    bends = [step.H[0, 0] for step in steps(low, Solved)]
    assert floats(bends) == pytest.approx([11, 5.347107, 2.974726, 2.15388, 2.005453, 2.000007], abs=1e-6)
    assert path(high)[:2] == fractions("-1/26 1/8749")
    assert [(status(p), result(p)["kind"]) for p in (low, high)] == [("done", "minimum"), ("no-solution", "maximum")]


def test_rosenbrock_rises_twice_on_the_way():
    played = run("newton", "newton-min-rosenbrock")
    first, moves = steps(played, Solved)[0], steps(played, Moved)
    assert (list(first.g), first.H.tolist()) == (fractions("-215.6 -88"), [[1330, 480], [480, 200]])
    points = [-1.175281, 1.380674, 0.763115, -3.175034, 0.76343, 0.582825, 0.999995, 0.944027, 0.999996, 0.999991, 1, 1]
    assert floats([move.x for move in moves]).ravel() == pytest.approx(points, abs=1e-6)
    assert floats([m.f for m in moves]) == pytest.approx([4.731884, 1411.845179, 0.055966, 0.313189, 0, 0], abs=1e-6)


def test_a_quadratic_takes_one_step():
    (move,) = steps(run("newton", "newton-min-quadratic"), Moved)
    assert [*move.p, *move.x, move.f] == fractions("-1 3/2 -1 3/2 -5/4")


@pytest.mark.parametrize(
    ("f", "start", "goal", "ending", "words"),
    [
        ("x^2 - 2", "0", "root", "no-solution", "tangent is level"),
        ("arctan(x)", "2", "root", "diverged", "diverges"),
        ("x^(1/3)", "1", "root", "diverged", "diverges"),
        ("ln(x)", "3", "root", "no-solution", "leaves the domain"),
        ("exp(x)", "0", "root", "no-solution", "no root was found"),
        ("x^2 + 1", "0.3", "root", "stopped", "not an answer"),
        ("(x - 1)^2", "3", "root", "done", "stops"),
        ("x^3 - 3x", "0", "minimum", "no-solution", "no vertex"),
        ("x1^2 - x2^2", "3, 1", "minimum", "no-solution", "saddle, not a minimum"),
        ("x^3", "1", "minimum", "no-solution", "saddle, not a minimum"),
        ("x^4", "1", "minimum", "done", "local minimum"),
        ("x1^2 + x2", "3, 1", "minimum", "no-solution", "singular"),
        ("(x1 + x2)^2", "3, 1", "minimum", "done", "local minimum"),
    ],
)
def test_a_run_says_how_it_ended(f, start, goal, ending, words):
    played = run("newton", [], f=f, start=start, goal=goal, iterations=200)
    assert status(played) == ending
    assert words in said(played)


def test_long_fractions_give_way_to_floats():
    played = run("newton", [], f="x1^12 + x1x2 + x2^10 + 1/(1 + x1^2)", start="7/3, 11/7")
    assert steps(played, WentToFloats)
    assert '"status": "done"' in documents(played)[2]


@pytest.mark.parametrize("settings", [{"f": "x1x2", "goal": "root"}, {"f": "ln(x)", "start": -1}, {"start": "1, 2"}])
def test_impossible_problems_are_refused(settings):
    with pytest.raises(InputError):
        run("newton", **settings)


@pytest.mark.parametrize("seed", range(5))
def test_minima_and_roots_agree_with_scipy(seed):
    settings, f = smooth_bowl(seed)
    assert result(run("newton", [], **settings))["x"] == pytest.approx(minimize(f, np.zeros(2)).x, abs=1e-4)
    root = brentq(lambda x: np.exp(x) + x - seed - 2, -9, 9)
    assert result(run("newton", [], f=f"exp(x) + x - {seed + 2}"))["x"] == pytest.approx([root])


def test_a_gradient_of_zero_is_drawn_below_the_tolerance():
    assert run("newton", "newton-min-quadratic").replay.measures[-1, 1] < -10
