"""Expected values: three small systems worked separately in fractions; scipy."""

import numpy as np
import pytest
from scipy.linalg import pinv

from algorithms.linear_algebra.pseudo_inverse import Penrose, Shortest
from inputs.errors import InputError
from tests.support import floats, fractions, result, run, said, steps, windows

# The rank; A⁺, AA⁺ and A⁺A row by row; whether those two are the identity; x and the residual; their squared lengths.
WORKED = {
    "pseudo-inverse-4x5": (
        3,
        "1/5 0 0 0  0 0 0 1/4  0 1/3 0 0  0 0 0 0  2/5 0 0 0",
        "1 0 0 0  0 1 0 0  0 0 0 0  0 0 0 1",
        "1/5 0 0 0 2/5  0 1 0 0 0  0 0 1 0 0  0 0 0 0 0  2/5 0 0 0 4/5",
        [False, False],
        "1 2 1 0 2  0 0 1 0  10 1",
    ),
    "pseudo-inverse-rank-one": (
        1,
        ".1 .2 0  .1 .2 0",
        ".2 .4 0  .4 .8 0  0 0 0",
        ".5 .5  .5 .5",
        [False, False],
        ".3 .3  .4 -.2 1  9/50 6/5",
    ),
    "pseudo-inverse-line": (
        2,
        "1 .5 0 -.5  -.3 -.1 .1 .3",
        ".7 .4 .1 -.2  .4 .3 .2 .1  .1 .2 .3 .4  -.2 .1 .4 .7",
        "1 0  0 1",
        [False, True],
        "3.5 1.4  1.1 -1.3 -.7 .9  14.21 4.2",
    ),
}


@pytest.mark.parametrize("example", WORKED)
def test_the_worked_systems(example):
    rank, X, AX, XA, identities, solution = WORKED[example]
    played = run("pseudo-inverse", example)
    end, checks = result(played), steps(played, Penrose)
    assert (end["rank"], list(end["pseudo_inverse"].flat)) == (rank, fractions(X))
    assert [list(check.product.flat) for check in checks[2:]] == [fractions(AX), fractions(XA)]
    assert [check.is_identity for check in checks[2:]] == identities
    assert [check.error for check in checks] == [0] * 4
    assert [*end["x"], *end["residual"], end["squared_norm"], end["squared_residual"]] == fractions(solution)


def test_an_unsolvable_system_is_not_called_solved():
    assert "does not solve" in said(run("pseudo-inverse"), -2)
    assert "exactly" in said(run("pseudo-inverse", "many-solutions"), -2)


def test_a_nearly_singular_matrix_is_flagged_and_jumps():
    played = run("pseudo-inverse", "fragile")
    assert list(result(played)["x"]) == [-98, 100]
    assert "Take care" in said(played, 2)
    assert list(result(run("pseudo-inverse", [[1, 1], [1, 1]], b="2, 2.1"))["x"]) == fractions("1.025 1.025")


def test_badly_scaled_columns_keep_their_digits():
    rows = [[f"{a}e-9", f"{b}e9", 2 * a + 3 * b] for a, b in np.random.default_rng(0).integers(1, 99, (40, 2))]
    assert result(run("pseudo-inverse", rows, b="last"))["x"] == pytest.approx([2e9, 3e-9], rel=1e-9, abs=0)


@pytest.mark.parametrize(("source", "b"), [(None, "1, 2"), (None, "1, x, 2"), ([[1], [2]], "last")])
def test_a_bad_right_side_is_refused(source, b):
    with pytest.raises(InputError):
        run("pseudo-inverse", source, b=b)


@pytest.mark.parametrize(
    ("m", "n", "rank"),
    [
        (2, 2, 0),
        (2, 2, 2),
        (4, 1, 1),
        (2, 5, 2),
        (6, 4, 2),
        (8, 8, 5),
        (20, 3, 0),
        (5, 30, 3),
        (300, 12, 7),
        (15, 15, 15),
    ],
)
def test_agrees_with_scipy(m, n, rank):
    random = np.random.default_rng(m + n)
    A, b = random.integers(-4, 5, (m, rank)) @ random.choice([-3, -1, 1, 2, 4], (rank, n)), random.integers(-9, 10, m)
    played = run("pseudo-inverse", A, b=",".join(map(str, b)))
    end, (last,) = result(played), steps(played, Shortest)
    assert floats(end["pseudo_inverse"]) == pytest.approx(pinv(A), abs=1e-10)
    assert floats(end["residual"]) == pytest.approx(b - A @ pinv(A) @ b, abs=1e-9)
    assert (end["rank"], last.freedom) == (rank, n - rank)
    assert last.z is None or floats([*(A @ last.z), last.z @ end["x"]]) == pytest.approx(0, abs=1e-9)
    windows(played)
