"""Distances and similarities."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from algorithms.neighbours.distances import METRICS, pairwise, undefined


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
