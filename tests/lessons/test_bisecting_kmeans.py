"""Expected values: the points of Li Hang's example 14.2, split by hand; scipy and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from algorithms.clustering.bisecting import Kept, Opened, Started, Tried
from tests.support import floats, fractions, result, run, said, status, steps, windows


def test_five_points():
    played = run("bisecting-kmeans")
    assert steps(played, Started)[0].sse == Fraction(158, 5)
    assert [[row + 1 for row in step.pairs[0]] for step in steps(played, Opened)] == [[1, 4], [1, 3], [4, 5]]
    trials, found = steps(played, Tried), result(played)
    halves = [[list(half.members + 1) for half in step.halves] for step in trials]
    assert halves == [[[1, 2, 3], [4, 5]], [[1], [2, 3]], [[4], [5]]]
    assert [step.total for step in trials] == fractions("16/3 5/2 10/3")
    assert [*map(list, found["clusters"])] == [[1], [4, 5], [2, 3]]
    assert [*found["centres"].ravel(), found["sse"]] == fractions("0 2  5 1  1/2 0  5/2")


def test_it_escapes_the_textbooks_local_optimum():
    played = run("bisecting-kmeans", "escapes")
    assert [result(played)["sse"], result(played)["kmeans_sse"]] == fractions("16/3 53/2")
    assert "worse" in said(played, -2)


def test_the_best_split_need_not_be_the_worst_clusters():
    played = run("bisecting-kmeans", "not-the-worst")
    kept = steps(played, Kept)[-1]
    assert ([cluster.sse for cluster in kept.trials[0].clusters], kept.best, kept.sse) == ([41, 32], (1,), 41)
    assert "gain less" in said(played, -4)


def test_a_greedy_split_can_be_improved_on():
    found = result(run("bisecting-kmeans", "torn"))
    assert [found["sse"], found["polished_sse"]] == fractions("29/2 3")


@pytest.mark.parametrize("rows", [4, 40])
def test_equal_points_stop_it_early(rows):
    played = run("bisecting-kmeans", [["x"], *[[0.1]] * rows, [5]], k=3)
    assert (status(played), len(result(played)["clusters"]), result(played)["sse"]) == ("done", 2, 0)
    assert "early" in said(played, -3)


def test_tied_trials_are_shown():
    played = run("bisecting-kmeans", [["x"], [0], [1], [10], [11]], k=3)
    assert steps(played, Kept)[-1].best == (0, 1)
    assert "tie" in said(played, -4)


@pytest.mark.parametrize(("rows", "k"), [(12, 4), (25, 6), (100, 5), (600, 7)])
def test_agrees_with_scikit_learns_two_means(rows, k):
    def trial(members):
        points = X[members]
        poles = np.unravel_index(cdist(points, points).argmax(), (len(points),) * 2)
        model = KMeans(2, init=points[list(poles)], n_init=1, tol=0).fit(points)
        return points.var(axis=0).sum() * len(points) - model.inertia_, [members[model.labels_ == j] for j in (0, 1)]

    X, clusters = np.random.default_rng(rows).normal(size=(rows, 3)).round(3), [np.arange(rows)]
    while len(clusters) < k:
        trials = {place: trial(members) for place, members in enumerate(clusters) if len(members) > 1}
        place = max(trials, key=lambda place: trials[place][0])
        clusters[place], second = trials[place][1]
        clusters.append(second)
    ours = result(run("bisecting-kmeans", X, k=k))
    assert [list(cluster - 1) for cluster in ours["clusters"]] == [*map(list, clusters)]
    assert floats(ours["centres"]) == pytest.approx(np.array([X[members].mean(axis=0) for members in clusters]))
    assert float(ours["kmeans_sse"]) == pytest.approx(KMeans(k, init=X[:k], n_init=1, tol=0).fit(X).inertia_)


def test_the_plain_run_may_leave_a_cluster_empty():
    played = run("bisecting-kmeans", "x\n0\n0\n0\n5\n9", k=3)
    assert result(played)["sse"] == 0
    assert windows(played)[0]["steps"] == len(played.replay.trace.steps)


def test_sets_have_commas_in_chinese():
    assert "{x₂, x₅}" in said(run("bisecting-kmeans", language="zh"), 1)
