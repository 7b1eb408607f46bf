"""Expected values: Li Hang, example 14.1, with the other linkages worked by hand; scipy; the definitions themselves."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from algorithms.arithmetic import Root
from algorithms.clustering import agglomerative
from algorithms.clustering.agglomerative import LINKAGES, Found, Updated
from inputs.errors import InputError
from tests.support import floats, fractions, result, run, said, steps

# The entry that is merged, then the new cluster's row. Centroid and Ward work on squares.
BOOK = {
    "single": ("1 2 4 5", "2 5 5|5 5|5"),
    "complete": ("1 3 4 9", "3 6 8|7 9|9"),
    "average": ("1 5/2 4 20/3", "5/2 11/2 13/2|6 22/3|20/3"),
    "centroid": ("1 25/4 16 370/9", "25/4 121/4 177/4|316/9 496/9|370/9"),
    "ward": ("1 25/3 16 296/3", "25/3 121/3 59|158/3 248/3|296/3"),
}


def clusters(played):
    return [cluster.tolist() for cluster in result(played)["clusters"]]


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in labels}


@pytest.mark.parametrize("method", BOOK)
def test_the_books_merges(method):
    entries, rows = BOOK[method]
    played = run("agglomerative", "agglomerative-14.1", linkage=method)
    merges = result(played)["merges"]
    assert [(*merge["merge"], merge["new"]) for merge in merges] == [(3, 5, 6), (1, 6, 7), (2, 4, 8), (7, 8, 9)]
    assert [step.entry for step in steps(played, Found)] == fractions(entries)
    assert [list(step.to_new) for step in steps(played, Updated)] == [*map(fractions, rows.split("|"))]
    power = 2 if method in ("centroid", "ward") else 1
    assert floats(result(played)["heights"]) ** power == pytest.approx(floats(fractions(entries)))
    assert clusters(played) == [[1, 3, 5], [2, 4]]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"k": 3}, [[1, 3, 5], [2], [4]]),
        ({"k": 5}, [[1], [2], [3], [4], [5]]),
        ({"height": 0}, [[1], [2], [3], [4], [5]]),
        ({"height": 1.99}, [[1], [2], [3, 5], [4]]),
        ({"height": 2, "k": 1}, [[1, 3, 5], [2], [4]]),
        ({"height": 100}, [[1, 2, 3, 4, 5]]),
    ],
)
def test_cuts(settings, expected):
    assert clusters(run("agglomerative", **settings)) == expected


def test_the_four_definitions():
    first, second = steps(run("agglomerative", threshold=2, ceiling=3), agglomerative.Tested)
    assert (list(first.measures), first.holds) == (fractions("3 2 5/2 2"), (False, True, False, True))
    assert (list(second.measures), second.holds) == ([4] * 4, (False,) * 4)
    assert not steps(run("agglomerative", threshold=2, ceiling=2.5), agglomerative.Tested)[0].holds[3]


def test_four_linkages_give_four_answers():
    played = [run("agglomerative", "linkages", linkage=method) for method in ("single", "complete", "average", "ward")]
    assert len({str(clusters(one)) for one in played}) == 4
    assert not any(step.tied for one in played for step in steps(one, Found))


def test_irrational_heights_stay_exact():
    assert result(run("agglomerative", "x,y\n0,0\n1,1\n3,2\n9,9"))["heights"][:2] == [
        Root(Fraction(2)),
        Root(Fraction(5)),
    ]


def test_an_inversion_is_explained_and_cut_as_a_whole():
    played = run("agglomerative", "inversion", height=7.5)
    assert result(played)["heights"] == [8, 7]
    assert "lower" in said(played, 5)
    assert clusters(played) == [[1], [2], [3]]


@pytest.mark.parametrize("rows", [4, 40])
def test_ties_go_to_the_lowest_numbers_whatever_the_rounding(rows):
    played = run("agglomerative", [["x"], *([i / 10] for i in range(rows))])
    assert [merge["merge"] for merge in result(played)["merges"][: rows // 2]] == [
        [i, i + 1] for i in range(1, rows, 2)
    ]
    assert "tie" in said(played, 1)


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("rows", [2, 4, 40])
def test_equal_points_merge_at_zero(method, rows):
    assert result(run("agglomerative", [["x"], *[[0.1]] * rows], linkage=method))["heights"] == [0] * (rows - 1)


@pytest.mark.parametrize(
    ("source", "settings", "key"),
    [
        ("x,y\n1,2\n", {}, "nothing_to_cluster"),
        (None, {"k": 6}, "more_than_rows"),
        ("x,y\n0,0\n1,2\n5,1", {"metric": "cosine"}, "cannot_cluster_by_cosine"),
        ("x,y\n3,3\n1,2\n5,1", {"metric": "correlation"}, "cannot_cluster_by_correlation"),
    ],
)
def test_impossible_problems_are_named(source, settings, key):
    with pytest.raises(InputError) as raised:
        run("agglomerative", source, **settings)
    assert raised.value.key == key


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("rows", [9, 45, 300])
def test_agrees_with_scipy(method, rows):
    X = np.random.default_rng(rows).normal(size=(rows, 3)).round(4)
    theirs = linkage(X, method)
    height = round(theirs[-4:-2, 2].mean(), 6)
    ours = result(run("agglomerative", X, linkage=method, height=height))
    assert [merge["merge"] for merge in ours["merges"]] == (np.sort(theirs[:, :2]) + 1).tolist()
    assert floats(ours["heights"]) == pytest.approx(theirs[:, 2])
    assert partition(ours["labels"]) == partition(fcluster(theirs, height, "distance"))


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "minkowski", "mahalanobis", "correlation", "cosine"])
@pytest.mark.parametrize("rows", [8, 50])
def test_every_metric_and_its_matrix_agree_with_scipy(metric, rows):
    X = np.random.default_rng(rows).normal(size=(rows, 4)).round(4)
    D = pdist(X, metric.replace("manhattan", "cityblock"), **{"p": 3} if metric == "minkowski" else {})
    for played in (
        run("agglomerative", X, linkage="average", metric=metric),
        run("agglomerative", squareform(D), linkage="average"),
    ):
        assert floats(result(played)["heights"]) == pytest.approx(linkage(D, "average")[:, 2])


@pytest.mark.parametrize(("method", "combine"), [("single", np.min), ("complete", np.max), ("average", np.mean)])
def test_many_ties_follow_the_definition(method, combine):
    X = np.random.default_rng(0).integers(0, 6, (35, 2))
    D, left = squareform(pdist(X, "cityblock")), {i + 1: [i] for i in range(35)}
    for merge in result(run("agglomerative", X, linkage=method, metric="manhattan"))["merges"]:
        p, q = min(combinations(left, 2), key=lambda pair: combine(D[left[pair[0]]][:, left[pair[1]]]))
        assert merge["merge"] == [p, q]
        left[merge["new"]] = left.pop(p) + left.pop(q)


@pytest.mark.parametrize("method", LINKAGES)
def test_only_single_linkage_follows_the_moons(method):
    moons = [list(range(1, 201, 2)), list(range(2, 201, 2))]  # The generated rows alternate between them.
    assert (clusters(run("agglomerative", "moons", linkage=method)) == moons) == (method == "single")


def test_the_definitions_on_a_large_cluster():
    X = np.random.default_rng(1).normal(size=(150, 2)).round(4)
    (tested,), D = steps(run("agglomerative", X, k=1), agglomerative.Tested), squareform(pdist(X))
    expected = [D.max(), np.sort(D)[:, 1].max(), D.sum(axis=1).max() / 149, pdist(X).mean()]
    assert list(tested.measures) == pytest.approx(expected)


def test_a_large_dendrogram_leaves_out_what_is_too_narrow_to_see():
    X = np.random.default_rng(1).normal(size=(1000, 2)).round(4)
    (whole,), theirs = run("agglomerative", X, linkage="ward").replay.dendrogram.backdrop.marks, linkage(X, "ward")
    assert np.sort(whole.xy[1::5, 1]) == pytest.approx(theirs[theirs[:, 3] > 5, 2])
