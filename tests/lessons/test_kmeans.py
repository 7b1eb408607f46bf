"""Expected values: Li Hang, example 14.2; other starts on its points, worked by hand; scikit-learn."""

from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.cluster import KMeans

from algorithms.clustering.kmeans import Assigned, Moved, PointAssigned, Seeded
from inputs.errors import InputError
from tests.support import floats, fractions, result, run, said, status, steps

POINTS = ["0,2", "0,0", "1,0", "5,0", "5,2"]
# Each pass's squared distances, then the labels, the centres and the SSE.
BOOK = {
    "kmeans-14.2": (
        ["0 4  4 0  5 1  29 25  25 29", "25/4 8  41/4 4  25/4 1  41/4 9  25/4 13"],
        [1, 2, 2, 2, 1],
        "5/2 2  2 0",
        "53/2",
    ),
    "kmeans-14.2-other-starts": (
        ["0 25  4 29  5 20  29 4  25 0", "17/9 26  5/9 26  8/9 17  200/9 1  212/9 1"],
        [1, 1, 1, 2, 2],
        "1/3 2/3  5 1",
        "16/3",
    ),
}


@pytest.mark.parametrize("example", BOOK)
def test_the_books_passes(example):
    distances, labels, centres, sse = BOOK[example]
    played = run("kmeans", example)
    passes, (move,) = steps(played, Assigned), steps(played, Moved)
    assert [list(step.squared_distances.ravel()) for step in passes] == [*map(fractions, distances)]
    assert [list(step.labels + 1) for step in passes] == [labels] * 2
    assert [step.nearest[0] + 1 for step in steps(played, PointAssigned)] == labels * 2
    assert (list(move.centres.ravel()), move.sse) == (fractions(centres), Fraction(sse))
    assert (list(result(played)["labels"]), result(played)["sse"]) == (labels, Fraction(sse))


def test_every_pair_of_points_as_the_start():
    found = [result(run("kmeans", centres=";".join(start))) for start in combinations(POINTS, 2)]
    assert [end["passes"] for end in found] == [2, 4, 2, 2, 3, 2, 2, 2, 2, 2]
    assert [end["sse"] for end in found] == fractions("53/2 " + "16/3 " * 8 + "53/2")


def test_equal_points_end_with_an_empty_cluster():
    played = run("kmeans", "identical")
    assert (status(played), result(played)["centres"].tolist(), result(played)["sse"]) == ("done", [[5], [5]], 0)
    assert "tie" in said(played, 1)


def test_a_centre_without_points_stays_where_it_is():
    played = run("kmeans", centres="0,0; 50,50")
    assert list(result(played)["centres"].ravel()) == fractions("11/5 4/5 50 50")
    assert "empty cluster" in said(played, 7)


def test_rounding_does_not_decide_a_tie():
    played = run("kmeans", [["x"], *[[0.2]] * 40], centres="0.1; 0.3")
    assert steps(played, PointAssigned)[0].nearest == (0, 1)


def test_plus_plus_weighs_points_by_squared_distance():
    first, second = steps(run("kmeans", init="k-means++"), Seeded)
    X = np.array([point.split(",") for point in POINTS], dtype=int)
    assert list(second.weights) == list(((X - X[first.chosen[0]]) ** 2).sum(axis=1))
    assert second.chosen[0] != second.chosen[1]


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"k": 6}, "more_than_rows"),
        ({"k": 3, "centres": "0,0;1,1"}, "centres_and_k"),
        ({"centres": "1;2"}, "wrong_length"),
    ],
)
def test_impossible_settings_are_named(settings, key):
    with pytest.raises(InputError) as raised:
        run("kmeans", **settings)
    assert raised.value.key == key


@pytest.mark.parametrize("seed", range(9))
def test_agrees_with_scikit_learn(seed):
    k, X = 2 + seed // 3, np.random.default_rng(seed).normal(size=((20, 80, 500)[seed % 3], 3)).round(3)
    played, theirs = run("kmeans", X, k=k), KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    ours = result(played)
    assert list(ours["labels"] - 1) == list(theirs.labels_)
    assert floats(ours["centres"]) == pytest.approx(theirs.cluster_centers_)
    assert float(ours["sse"]) == pytest.approx(theirs.inertia_)
    assert all(a.sse >= b.sse - 1e-9 for a, b in pairwise(steps(played, Assigned | Moved)))
