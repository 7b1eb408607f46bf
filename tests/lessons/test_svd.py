"""Expected values: Li Hang, examples 15.1 to 15.5; Wikipedia's 4 × 5 example; closed forms; scipy."""

import numpy as np
import pytest
import scipy.linalg

from algorithms.linear_algebra.svd import (
    Another,
    Expanded,
    LeftVector,
    Mapped,
    Multiplied,
    Product,
    RightVector,
    SingularValue,
)
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, steps, windows

R2, R5 = 2**-0.5, 5**-0.5
# AᵀA, its eigenvalues, then the uᵢ and vᵢ of the positive singular values.
BOOK = {
    "svd-15.5": ([[5, 5], [5, 5]], [10, 0], [[R5, 2 * R5, 0]], [[R2, R2]]),
    "svd-15.4": (
        [[13, 5], [5, 2]],
        [14.933034, 0.066966],
        [[0.817416, 0.576048], [-0.576048, 0.817416]],
        [[0.932722, 0.360597], [-0.360597, 0.932722]],
    ),
    "svd-15.1": (
        np.diag([5, 9, 0, 16]).tolist(),
        [16, 9, 5, 0],
        [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [R5, 0, 0, 0, 2 * R5]],
        [[0, 0, 0, 1], [0, 1, 0, 0], [1, 0, 0, 0]],
    ),
    "svd-slides-4x5": (
        [[1, 0, 0, 0, 2], [0, 16, 0, 0, 0], [0, 0, 9, 0, 0], [0, 0, 0, 0, 0], [2, 0, 0, 0, 4]],
        [16, 9, 5, 0, 0],
        [[0, 0, 0, 1], [0, 1, 0, 0], [1, 0, 0, 0]],
        [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [R5, 0, 0, 0, 2 * R5]],
    ),
}


def near(values, tolerance=1e-6):
    return pytest.approx(floats(values), abs=tolerance)


def check_factors(played, U, V):
    A, sigma = floats(played.data.A), floats(result(played)["singular_values"])
    assert near(np.eye(U.shape[1]), 1e-12) == U.T @ U
    assert near(np.eye(V.shape[1]), 1e-12) == V.T @ V
    assert (U[:, : len(sigma)] * sigma) @ V[:, : len(sigma)].T == near(A, 1e-12 * (sigma[0] or 1))


def check_both_decompositions(played):
    (other,) = steps(played, Another)
    U, V = result(played)["U"], result(played)["Vt"].T
    check_factors(played, U, V)
    check_factors(played, floats(other.U), floats(other.V))
    assert not (np.allclose(floats(other.U), U) and np.allclose(floats(other.V), V))


@pytest.mark.parametrize("example", BOOK)
def test_the_books_steps(example):
    played, (W, eigenvalues, u, v) = run("svd", example), BOOK[example]
    assert steps(played, Multiplied)[-1].W.tolist() == W
    assert floats(steps(played, Expanded)[0].eigenvalues) == near(eigenvalues)
    assert result(played)["rank"] == len(u)
    assert floats([step.v for step in steps(played, RightVector)[: len(v)]]) == near(v)
    assert floats([step.u for step in steps(played, LeftVector)[: len(u)]]) == near(u)
    check_both_decompositions(played)


def test_example_15_5_completes_u_without_dividing_by_zero():
    played = run("svd", "svd-15.5")
    assert steps(played, Expanded)[0].coefficients == [1, -10, 0]
    assert [list(step.direction) for step in steps(played, LeftVector)[1:]] == [[2, -1, 0], [0, 0, 1]]


def test_the_working_can_be_redone_on_paper():
    text = documents(run("svd", "tidy"))[0]
    assert "(λ − 25)(λ − 25) − (−20)²" in text
    assert [step.equations.tolist() for step in steps(run("svd", "tidy"), RightVector)] == [[[1, -1]], [[1, 1]]]
    completing = steps(run("svd", "svd-15.5"), LeftVector)[1:]
    assert [step.equations.tolist() for step in completing] == [[[1, 2, 0]], [[1, 0, 0], [0, 1, 0]]]


def test_the_second_decomposition_of_example_15_1_stays_in_roots():
    (other,) = steps(run("svd", "svd-15.1"), Another)
    assert [entry.square for entry in other.U[[0, 3, 4], 3]] == fractions("2/5 1/2 1/10")


def test_each_factor_maps_into_its_own_space():
    stages = steps(run("svd", "svd-15.1"), Mapped)
    assert [step.images[:, 0].tolist() for step in stages] == [[1, 0, 0, 0], [4, 0, 0, 0, 0], [0, 4, 0, 0, 0]]


def test_the_step_shows_what_rounding_would_have_cost():
    small = steps(run("svd", "nearly-singular"), SingularValue)[1]
    assert (small.eigenvalue, small.naive) == pytest.approx((2.5e-18, 0), abs=1e-24)


def test_a_large_matrix_shows_its_first_values_and_where_its_rank_ends():
    random = np.random.default_rng(0)
    played = run("svd", random.integers(-5, 6, (40, 12)) @ random.integers(-5, 6, (12, 30)))
    assert [step.i for step in steps(played, SingularValue)] == [0, 1, 2, 3, 11, 12]
    assert len(result(played)["singular_values"]) == 30


def test_examples_15_2_and_15_3_compact_and_truncated():
    played = run("svd", "svd-15.1")
    _, compact, truncated = steps(played, Product)
    assert (compact.k, compact.product.tolist()) == (3, played.data.A.tolist())
    assert truncated.product.tolist() == [[0, 0, 0, 0], [0, 0, 0, 4], [0, 3, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert truncated.squared_error == 5


def test_example_15_4_rotates_stretches_and_rotates():
    played = run("svd", "svd-15.4")
    assert floats([step.images.T for step in steps(played, Mapped)]) == near(
        [[[0.932722, -0.360597], [0.360597, 0.932722]], [[3.604344, -0.093314], [1.393464, 0.241367]], [[3, 2], [1, 1]]]
    )
    assert "rotation by −21.1368°" in said(played, -4)
    assert "rotation by 35.1731°" in said(played, -2)


def test_repeated_singular_values_are_named_as_not_unique():
    played = run("svd", "repeated")
    assert steps(played, Another)[0].change == "repeated"
    assert "not unique" in documents(played)[0]
    check_both_decompositions(played)


@pytest.mark.parametrize(
    ("rows", "smallest"),
    [
        ([[1, 1], [1e-9, 0], [0, 2e-9]], 2.5**0.5 * 1e-9),
        ([[1, 1], [1, "1.00000000000000000001"]], 5e-21),  # σ₁σ₂ = |det A|, and σ₁ = 2.
        ([[1e12, 1], [1e12, 2]], R2),
    ],
)
def test_a_tiny_singular_value_keeps_its_digits(rows, smallest):
    played = run("svd", rows)
    assert result(played)["rank"] == 2
    assert float(result(played)["singular_values"][1]) == pytest.approx(smallest, rel=1e-7, abs=0)


def test_columns_in_very_different_units():
    """In the limit, each singular value is the length of what its column adds to the larger ones."""
    B, units = np.random.default_rng(1).normal(size=(50, 3)), np.array([1e-9, 1e12, 1])
    lengths = np.abs(scipy.linalg.qr(B[:, [1, 2, 0]])[1].diagonal()) * [1e12, 1, 1e-9]
    assert result(run("svd", B * units))["singular_values"] == pytest.approx(lengths, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("A", "rank"),
    [
        (np.zeros((2, 3)), 0),
        ([[-2]], 1),
        ([[1, 2, 2]], 1),
        ([[3], [4]], 1),
        (np.ones((15, 3)), 1),
        (np.zeros((9, 2)), 0),
        (np.eye(9), 9),
        (np.eye(15, 1), 1),
    ],
)
def test_degenerate_shapes(A, rank):
    played = run("svd", A)
    assert result(played)["rank"] == rank
    check_both_decompositions(played)
    windows(played)


@pytest.mark.parametrize("shape", [(2, 2), (3, 2), (3, 5), (8, 8), (10, 14), (200, 6)])
def test_against_scipy(shape):
    A = np.random.default_rng(shape).integers(-9, 10, shape)
    played, sigma = run("svd", A, k=1), scipy.linalg.svdvals(A)
    assert floats(result(played)["singular_values"]) == near(sigma, 1e-10)
    assert result(played)["error"] == pytest.approx(np.linalg.norm(A - floats(result(played)["A_k"])))
    assert result(played)["error"] == pytest.approx(np.linalg.norm(sigma[1:]))
    check_both_decompositions(played)


def test_k_beyond_the_singular_values():
    with pytest.raises(InputError, match="more_than_rank"):
        run("svd", k=3)
