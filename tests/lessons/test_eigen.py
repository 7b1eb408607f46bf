"""Expected values: worked by hand; the closed form for a chain of springs; scipy."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg

from algorithms.linear_algebra.eigen import Diagonalised, Expanded, Found, Lacking, Powered, Reduced, Rotating
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, steps, windows


def roots(played):
    return floats(result(played)["eigenvalues"]) + 1j * floats(result(played)["imaginary_parts"])


def test_a_symmetric_matrix_step_by_step():
    played = run("eigen", "symmetric")
    assert steps(played, Expanded)[0].coefficients == [1, -4, 3]
    assert [step.equations.tolist() for step in steps(played, Reduced)] == [[[1, -1]], [[1, 1]]]
    assert [(step.eigenvalue, list(step.direction)) for step in steps(played, Found)] == [(3, [1, 1]), (1, [1, -1])]
    (end,) = steps(played, Diagonalised)
    assert end.symmetric and end.diagonal.tolist() == [[3, 0], [0, 1]]
    # Aᵗ(1, 0) = (3ᵗ + 1, 3ᵗ − 1)/2
    assert [list(step.x) for step in steps(played, Powered)] == [[1, Fraction(3**t - 1, 3**t + 1)] for t in range(1, 6)]
    assert [step.estimate for step in steps(played, Powered)[:3]] == fractions("2 14/5 122/41")


def test_an_unsymmetric_matrix_needs_the_inverse():
    played = run("eigen", "slanted")
    (end,) = steps(played, Diagonalised)
    assert (end.Q.tolist(), (3 * end.inverse).tolist()) == ([[2, 1], [1, -1]], [[1, 1], [1, -2]])
    assert end.diagonal.tolist() == [[2, 0], [0, -1]]
    assert "transpose will not do" in said(played, played.replay.trace.steps.index(end))


@pytest.mark.parametrize(
    ("rows", "value", "times"), [([[1, 1], [0, 1]], 1, 2), ([[3, 1, -1], [-1, 1, 2], [0, 0, 2]], 2, 3)]
)
def test_a_repeated_root_with_one_eigenvector(rows, value, times):
    played = run("eigen", rows)
    assert steps(played, Lacking) == [Lacking(0, value, times, 1)]
    assert not result(played)["diagonalisable"]
    assert result(played)["power"]["verdict"] == "slow"


def test_a_large_matrix_short_of_eigenvectors():
    assert not result(run("eigen", np.eye(10) + np.eye(10, k=1)))["diagonalisable"]


def test_a_rotation_has_no_real_eigenvector():
    played = run("eigen", "rotation")
    (pair,) = steps(played, Rotating)
    assert (pair.real, pair.imaginary, pair.degrees) == pytest.approx((1, 1, 45))
    assert result(played)["eigenvectors"] == []
    assert "never settles" in said(played)


def test_a_double_root_of_a_symmetric_matrix_is_named_as_not_unique():
    played = run("eigen", "double-root")
    assert steps(played, Diagonalised)[0].diagonal.tolist() == [[4, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert "not unique" in documents(played)[0]


def test_the_springs_and_the_golden_ratio():
    assert roots(run("eigen", "springs")) == pytest.approx(2 + 2 * np.cos(np.arange(1, 11) * np.pi / 11))
    played = run("eigen", "fibonacci")
    assert roots(played) == pytest.approx([(1 + 5**0.5) / 2, (1 - 5**0.5) / 2])
    assert list(result(played)["power"]["x"]) == fractions("1 21/34")


@pytest.mark.parametrize(
    ("rows", "start", "verdict"),
    [
        ([[0, 1], [1, 0]], "1,0", "tied"),
        ([[2, 1], [1, 2]], "1,-1", "arrived_elsewhere"),
        ([[2, 1], [1, 2]], "1,1", "arrived"),
        ([[1, 1], [1, 1]], "1,-1", "vanished"),
        ([[0, 0], [0, 0]], "", "vanished"),
        ([[3, 0, 0], [0, 2, 0], [0, 0, 1]], "0,1,1", "missed"),
        ([[-3, 1], [1, 1]], "", "converging"),
    ],
)
def test_what_power_iteration_comes_to(rows, start, verdict):
    played = run("eigen", rows, start=start)
    assert result(played)["power"]["verdict"] == verdict
    windows(played)


@pytest.mark.parametrize("size", [1e-5, 3e-9, 1e17])
def test_a_rotation_in_extreme_units(size):
    played = run("eigen", [[size, -size], [size, size]])
    assert roots(played) / size == pytest.approx([1 + 1j, 1 - 1j])
    windows(played)


def test_many_rounds_reach_the_strongest_eigenvalue():
    played = run("eigen", [[-3.01, 1], [1, 2.2]], rounds=200)
    assert float(result(played)["power"]["estimate"]) == pytest.approx(scipy.linalg.eigvalsh([[-3.01, 1], [1, 2.2]])[0])


@pytest.mark.parametrize("seed", range(12))
def test_against_scipy(seed):
    n = (2, 3, 4, 6, 12, 40)[seed // 2]
    A = np.random.default_rng(seed).integers(-4, 5, (n, n))
    A = A + A.T if seed % 2 else A
    played = run("eigen", A)
    assert np.sort_complex(roots(played).round(8)) == pytest.approx(np.sort_complex(scipy.linalg.eigvals(A).round(8)))
    for pair in result(played)["eigenvectors"]:
        assert A @ pair["v"] == pytest.approx(float(pair["eigenvalue"]) * pair["v"], abs=1e-9)
    assert result(played)["diagonalisable"] == (not scipy.linalg.eigvals(A).imag.any())


@pytest.mark.parametrize(("rows", "start"), [([[1, 2, 3], [4, 5, 6]], ""), ([[5]], ""), (None, "0,0"), (None, "1,2,3")])
def test_unusable_input(rows, start):
    with pytest.raises(InputError, match="eigen_"):
        run("eigen", rows, start=start)
