"""Expected values: Li Hang, examples 6.1 and 6.2; their closed forms; scipy."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import linprog, minimize

from algorithms.log_linear.max_entropy import Climbed, Continuous, Maximised, Settled
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, status, steps, windows


def test_example_6_1_one_constraint_at_a_time():
    free, first, both = steps(run("max-entropy", "maxent-6.1"), Settled)
    assert list(free.P) == [Fraction(1, 5)] * 5
    assert list(first.P) == fractions("3/20 3/20 7/30 7/30 7/30")
    A = (9 - math.sqrt(51)) / 10
    assert list(both.P) == pytest.approx([A, 0.3 - A, 0.5 - A, 0.1 + A / 2, 0.1 + A / 2], abs=1e-10)
    assert [step.entropy for step in (free, first, both)] == pytest.approx([1.609438, 1.587837, 1.559132], abs=1e-6)


def test_example_6_2_through_the_dual():
    played = run("max-entropy", "maxent-6.2")
    (top,) = steps(played, Maximised)
    assert (top.w[0], top.w0) == pytest.approx((math.log(14 / 9), math.log(30 / 7) - 1))
    assert result(played)["dual"] == pytest.approx(-1.587837, abs=1e-6)
    assert list(result(played)["P"]) == fractions("3/20 3/20 7/30 7/30 7/30")


def test_newtons_steps_can_be_redone_from_the_screen():
    climbs = steps(run("max-entropy", "bell"), Climbed)
    for step in climbs:
        assert step.w == pytest.approx(step.previous_w + step.length * np.linalg.solve(step.covariance, step.gradient))
    assert len(climbs) > 2
    assert (np.diff([step.dual for step in climbs]) > -1e-12).all()


def test_the_three_densities():
    (step,) = steps(run("max-entropy", "bell"), Continuous)
    densities = stats.norm(0, 2), stats.laplace(0, math.sqrt(2)), stats.uniform(0, math.sqrt(48))
    assert [density.var() for density in densities] == pytest.approx([step.variance] * 3)
    assert [step.normal, step.laplace, step.uniform] == pytest.approx([density.entropy() for density in densities])


@pytest.mark.parametrize(
    ("constraints", "P"),
    [
        ("A + B = 3/10; A + B + C = 3/10", "3/20 3/20 0 7/20 7/20"),
        ("a = 1", "1 0 0 0 0"),
        ("P(A) = 40%；２A＝0.8", "2/5 3/20 3/20 3/20 3/20"),
        ("A + B + C + D + E = 1", "1/5 1/5 1/5 1/5 1/5"),
        ("A = 2*P(B), 1/2 - A = B + 0.2", "1/5 1/10 7/30 7/30 7/30"),
    ],
)
def test_typed_constraints_on_the_edge_or_repeated(constraints, P):
    played = run("max-entropy", constraints=constraints)
    assert list(result(played)["P"]) == fractions(P)
    assert result(played)["dual"] == pytest.approx(-result(played)["entropy"])
    assert windows(played) and documents(played)


@pytest.mark.parametrize("constraints", ["A = 2", "A = 0.3; A = 0.4", "A + B = 0.3; A = 0.300001", "A = -1/10"])
def test_contradictions(constraints):
    played = run("max-entropy", constraints=constraints)
    assert status(played) == "no-solution"
    assert "No distribution exists" in said(played)
    assert windows(played)


@pytest.mark.parametrize(
    ("source", "constraints", "key"),
    [
        (None, "A + Z = 1", "unknown_outcome"),
        (None, "A + B", "not_a_constraint"),
        (None, "A - A = 0", "not_a_constraint"),
        ("y,f\nA,1\nB,0\n", "", "no_targets"),
        ("y,f\nA,1\na,0\ntarget,0.5\n", "", "repeated_name"),
        ("y,f\nA,1\ntarget,1\n", "", "one_outcome"),
    ],
)
def test_bad_input(source, constraints, key):
    with pytest.raises(InputError, match=key):
        run("max-entropy", source, constraints=constraints)


def test_a_bare_list_of_outcomes():
    assert windows(run("max-entropy", "side\nheads\ntails\n", header="yes"))
    assert list(result(run("max-entropy", "y\nheads\ntails\n", constraints="heads = 3 tails"))["P"]) == [0.75, 0.25]


@pytest.mark.parametrize("seed", range(40))
def test_against_scipy(seed):
    random = np.random.default_rng(seed)
    n, m = random.integers(3, 8), random.integers(1, 4)
    F = random.integers(0, 2 if seed % 2 else 6, (n, m))
    counts = random.integers(0, 3, n) + np.eye(n, dtype=int)[0]
    sums = counts @ F + (seed % 3 == 0) * random.integers(-3, 4, m)
    rows = [["y", *(f"g{i}" for i in range(m))], *([f"o{y}", *F[y]] for y in range(n))]
    played = run("max-entropy", [*rows, ["target", *(f"{total}/{counts.sum()}" for total in sums)]])
    A, b = np.vstack([np.ones(n), F.T]), np.append(1, sums / counts.sum())
    highest = [linprog(-row, A_eq=A, b_eq=b) for row in np.eye(n)]
    assert (status(played) == "done") == highest[0].success
    assert windows(played)
    if highest[0].success:
        P = floats(result(played)["P"])
        assert pytest.approx(b, abs=1e-9) == A @ P
        assert list(P > 0) == [-best.fun > 1e-9 for best in highest]
        gaps = (F - b[1:])[P > 0]
        least = minimize(lambda w: np.logaddexp.reduce(gaps @ w), np.zeros(m), tol=1e-10).fun
        assert stats.entropy(P) == pytest.approx(least, abs=1e-7)


def test_many_outcomes_on_a_large_scale():
    x = np.arange(2000)
    played = run("max-entropy", [["y", "x", "xx"], *([f"o{v}", v, v * v] for v in x), ["target", 700, 700**2 + 25]])
    assert result(played)["P"] == pytest.approx(stats.norm.pdf(x, 700, 5), abs=1e-8)
    assert windows(played)
