"""Expected values: Li Hang, exercises 3.2 and 3.3, worked by hand on the tree of example 3.2; brute force; scipy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial import KDTree

from algorithms.neighbours.kd_tree import Decided, Descended, Measured
from tests.support import fractions, result, run, said, steps

# The first descent; the points measured, with squared distances and whether each is kept; each cut's gap and decision.
SEARCHES = {
    "kd-search-exercise-3.2": ([6, 2, 4], [4, 2, 1, 6], "29/4 17/4 13/4 89/4", "+++-", [("1/2", True), ("4", False)]),
    "kd-search-k3-exercise-3.3": (
        [6, 2, 4],
        [4, 2, 1, 6],
        "29/4 17/4 13/4 89/4",
        "+++-",
        [("1/2", True), ("4", False)],
    ),
    "kd-search-2.1-3.1": ([6, 2, 1], [1, 2, 6], "1/50 461/50 1261/50", "+--", [("0.9", False), ("4.9", False)]),
    "kd-search-2-4.5": ([6, 2, 4], [4, 2, 1, 6], "41/4 37/4 9/4 125/4", "+++-", [("1/2", True), ("5", False)]),
}


@pytest.mark.parametrize("example", SEARCHES)
def test_the_search_step_by_step(example):
    descent, points, squares, kept, cuts = SEARCHES[example]
    played = run("kd-search", example)
    down, measured = steps(played, Descended)[1], steps(played, Measured)
    assert [i + 1 for i in (*down.path, down.child)] == descent
    assert [step.i + 1 for step in measured] == points
    assert [step.dist2 for step in measured] == fractions(squares)
    assert "".join("+" if step.accepted else "-" for step in measured) == kept
    assert [(step.gap, step.crosses) for step in steps(played, Decided)] == [(Fraction(gap), go) for gap, go in cuts]
    assert result(played)["nearest"].tolist() == ([[2, 3], [5, 4], [4, 7]] if "k3" in example else [[2, 3]])


def test_a_node_with_one_child():
    found = result(run("kd-search", [[2, 3], [5, 4], [9, 6], [4, 7], [8, 4], [7, 2]], query="7,4"))
    assert (found["nearest"].tolist(), found["distances"]) == ([[8, 4]], [1])


def test_a_tie_is_shown():
    assert "Just as far" in said(run("kd-search", "circle"))


@pytest.mark.parametrize("seed", range(40))
def test_duplicates_and_ties_agree_with_brute_force(seed):
    random = np.random.default_rng(seed)
    X, query = random.integers(0, 4, (random.integers(3, 45), 2)), random.integers(0, 4, 2)
    found = result(run("kd-search", X, query=f"{query[0]},{query[1]}", k=1 + seed % 3))
    assert list(found["squared_distances"]) == sorted(((X - query) ** 2).sum(axis=1))[: 1 + seed % 3]


@pytest.mark.parametrize("dimension", [1, 2, 5])
def test_many_points_agree_with_scipy(dimension):
    X = np.random.default_rng(dimension).normal(size=(500, dimension))
    distances, rows = KDTree(X).query([0.3] * dimension, 4)
    found = result(run("kd-search", X, query=",".join(["0.3"] * dimension), k=4))
    assert found["distances"] == pytest.approx(distances)
    assert list(found["rows"] - 1) == list(rows)


def test_small_cells_among_many_points_are_shown_close_up():
    played = run("kd-search", "scatter")
    first, last = (played.replay.frame_at(index).columns[0][0].backdrop for index in (0, -1))
    assert 2 * result(played)["distances"][-1] < last.box.size[0] < first.box.size[0] / 2


def test_few_rows_of_many_features():
    X = np.random.default_rng(0).integers(0, 9, (5, 10))
    found = result(run("kd-search", X, query=",".join("4" * 10)))
    assert found["squared_distances"][0] == ((X - 4) ** 2).sum(axis=1).min()


def test_several_neighbours_are_collected_and_then_displaced():
    played = run("kd-search", "x1,x2\n1,1\n2,9\n5,5\n6,4\n9,2\n", query="4.5, 4", k=2)
    told = [said(played, at) for at, step in enumerate(played.replay.trace.steps) if isinstance(step, Measured)]
    assert "fewer than 2" in told[0]
    assert "now sets the radius" in told[1]
    assert "takes the place of the farthest" in told[2]
