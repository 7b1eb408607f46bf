"""Expected values: Li Hang, example 3.1; the points of his example 14.2, worked by hand; scipy."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from algorithms.neighbours.distances import METRICS, pairwise, undefined
from algorithms.neighbours.measures import Angled, Centred, Compared, Measured, Nearest, Weighed
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, steps, windows


def by_scipy(X, metric, p):
    options = {"p": p} if metric == "minkowski" else {}
    return squareform(pdist(X, "cityblock" if metric == "manhattan" else metric, **options))


@pytest.mark.parametrize("metric", METRICS)
def test_the_matrix_agrees_with_scipy(metric):
    X = np.random.default_rng(1).normal(size=(230, 4)) * [1, 1000, 0.01, 5] + 3
    D = pairwise(X, metric, 3)
    assert np.allclose(D, by_scipy(X, metric, 3), rtol=1e-7, atol=1e-12)
    assert (D == D.T).all() and not D.diagonal().any()


def test_a_high_power_neither_overflows_nor_vanishes():
    assert pairwise(np.array([[0, 0], [1e18, 5e17], [1e-90, 0]]), "minkowski", 100)[0].tolist() == [0, 1e18, 1e-90]


def test_constant_and_collinear_columns_leave_mahalanobis_unchanged():
    X = np.random.default_rng(2).normal(size=(12, 2))
    padded = np.column_stack([X, np.full(12, 0.1), 1e6 * X[:, 0] - X[:, 1]])
    assert np.allclose(pairwise(padded, "mahalanobis"), by_scipy(X, "mahalanobis", 2))


def test_rows_without_a_direction_are_named():
    X = np.array([[0, 0, 0], [0.1, 0.1, 0.1], [1, 2, 3]])
    assert [undefined(X, metric) for metric in ("cosine", "correlation", "euclidean")] == [[0], [0, 1], []]


def test_the_nearest_point_changes_with_p():
    played = run("distances", "lp-distance-3.1")
    found = floats([step.length.distance for step in steps(played, Measured)])
    assert found == pytest.approx([4, 6, 4, 4.242641, 4, 3.779763, 4, 3.567621, 4, 3])
    assert [end["nearest"] for end in result(played)["by_p"]] == [[2], [2], [3], [3], [3]]
    assert [step.crossover for step in steps(played, Nearest)] == [None, None, pytest.approx(2.409421), None, None]


def test_mahalanobis_on_five_points_is_exact():
    played = run("distances", "distances-five-points")
    assert list(steps(played, Centred)[0].mean) == fractions("11/5 4/5")
    assert list(result(played)["covariance"].ravel()) == fractions("67/10 3/10 3/10 6/5")
    assert list(result(played)["inverse"].ravel()) == fractions("8/53 -2/53 -2/53 134/159")
    assert [step.square for step in steps(played, Weighed)] == fractions("536/159 584/159 1256/159 200/53")
    assert result(played)["matrix"][2] == pytest.approx([1.916496, 0.388514, 0, 1.554057, 2.276486], abs=1e-6)


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("manhattan", [10, 40, 8, 4]),
        ("euclidean", [5.477226, 20, 4.472136, 2]),
        ("chebyshev", [4, 10, 3, 1]),
        ("cosine", [1, 0.945611, 0.666667, 0.933333]),
        ("correlation", [1, 1, -1, 0.6]),
    ],
)
def test_scaled_shifted_reversed_and_shuffled(metric, expected):
    played = run("distances", "similarity-scale-shift", metric=metric)
    shown = [step.similarity for step in steps(played, Angled)] or [s.length.distance for s in steps(played, Measured)]
    assert [*map(float, shown)] == pytest.approx(expected, abs=1e-6)
    assert result(played)["matrix"][0][1:] == pytest.approx(expected, abs=1e-6)


def test_a_zero_vector_has_no_cosine_and_a_tie_is_shown():
    played = run("distances", "zero-vector")
    assert result(played)["similarities"] == pytest.approx([0.371391, None, 0.928477, 0.928477, 1], abs=1e-6)
    assert "undefined" in said(played, 2)
    assert result(played)["nearest"] == [3, 4]
    assert "tie" in said(played, 5)
    assert result(run("distances", "zero-vector", from_=2))["nearest"] == []


def test_the_euclidean_nearest_are_the_mahalanobis_farthest():
    played = run("distances", "along-the-grain")
    distances = np.array(result(played)["distances"])
    assert steps(played, Compared)[0].nearest["euclidean"].rows == (2, 4)
    assert np.flatnonzero(np.isclose(distances, distances.max())).tolist() == [2, 4]


@pytest.mark.parametrize("rows", [9, 50])
def test_a_singular_covariance_is_named_and_changes_no_distance(rows):
    X = np.random.default_rng(3).integers(0, 20, (rows, 2))
    played = run("distances", np.column_stack([np.full(rows, 7), X, X @ [1000, -1]]), metric="mahalanobis")
    expected = by_scipy(X, "mahalanobis", 2)[0]
    assert (result(played)["rank"], result(played)["distances"]) == (2, pytest.approx(expected))
    for step in steps(played, Weighed):
        assert float(step.difference @ step.weighted) == pytest.approx(expected[step.j] ** 2)
    assert "no inverse" in said(played, 5)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("rows", [7, 60])
def test_every_step_agrees_with_scipy(metric, rows):
    X = np.random.default_rng(rows).normal(size=(rows, 3)).round(2)
    played, expected = run("distances", X, metric=metric, p=2.5, from_=3), by_scipy(X, metric, 2.5)[2]
    assert result(played)["nearest"] == [np.argsort(expected)[1] + 1]
    shown = {step.j: 1 - float(step.similarity) for step in steps(played, Angled)}
    shown |= {step.j: step.distance for step in steps(played, Weighed)}
    shown |= {step.j: float(step.length.distance) for step in steps(played, Measured)}
    assert len(shown) >= 3
    assert list(shown.values()) == pytest.approx(expected[list(shown)])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("rows", [[[5], [5]], [[0, 0]] * 40, [[1e18, 1e-90], [-1e18, 0], [3, 1e-99]]])
def test_degenerate_points_still_make_a_lesson(metric, rows):
    played = run("distances", rows, metric=metric, p="7")
    assert windows(played) and documents(played)


def test_one_point_is_refused():
    with pytest.raises(InputError, match="one_point"):
        run("distances", [[1, 2]])
