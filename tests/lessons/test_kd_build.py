"""Expected values: Li Hang, example 3.2; the properties that define a balanced kd-tree."""

from fractions import Fraction

import numpy as np
import pytest

from algorithms.neighbours.kd_building import Cut, Sorted
from tests.support import result, run, said, steps, windows


def test_the_books_sorts_and_cuts():
    played = run("kd-build")
    X = played.data.X
    assert [(step.depth, step.axis, X[list(step.rows)].tolist()) for step in steps(played, Sorted)] == [
        (0, 0, [[2, 3], [4, 7], [5, 4], [7, 2], [8, 1], [9, 6]]),
        (1, 1, [[2, 3], [5, 4], [4, 7]]),
        (1, 1, [[8, 1], [9, 6]]),
    ]
    assert [list(X[step.i]) for step in steps(played, Cut)] == [[7, 2], [5, 4], [9, 6]]
    assert [(list(node["point"]), node["axis"], node["left"], node["right"]) for node in result(played)["tree"]] == [
        ([7, 2], 1, 2, 3),
        ([5, 4], 2, 1, 4),
        ([2, 3], 1, None, None),
        ([4, 7], 1, None, None),
        ([9, 6], 2, 5, None),
        ([8, 1], 1, None, None),
    ]


def test_the_lower_median_gives_another_root():
    assert list(result(run("kd-build", "lower-median"))["tree"][0]["point"]) == [5, 4]


def test_the_widest_axis_is_chosen_from_exact_variances():
    first, *rest = steps(run("kd-build", "thin-strip", axis="variance"), Sorted)
    assert list(first.variances) == [Fraction(36), Fraction(1)]
    assert [step.axis for step in rest] == [0, 0]


def test_points_on_the_cut_are_named_and_all_accepted():
    played = run("kd-build", "ties")
    assert "Also on the cut" in said(played, 2)
    assert len(played.replay.question_at(2).right) == 5


@pytest.mark.parametrize("rows", [[[1, 2]], [[5], [5], [5], [5]], [[1, 1]] * 40])
def test_one_point_or_one_place(rows):
    played = run("kd-build", rows, axis="variance")
    assert len(result(played)["tree"]) == len(rows)
    assert windows(played)


@pytest.mark.parametrize("seed", range(16))
def test_random_trees_are_ordered_and_balanced(seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, 12, (random.integers(2, 30 if seed < 8 else 400), 1 + seed % 3))
    by_variance = seed % 4 > 1
    built = result(run("kd-build", X, median=("upper", "lower")[seed % 2], axis=("cycle", "variance")[by_variance]))
    nodes = {node["row"]: node for node in built["tree"]}

    def rows_under(row, depth):
        if row is None:
            return []
        node, axis = nodes[row], nodes[row]["axis"] - 1
        left, right = rows_under(node["left"], depth + 1), rows_under(node["right"], depth + 1)
        assert (X[left, axis] <= X[row - 1, axis]).all() and (X[right, axis] >= X[row - 1, axis]).all()
        assert abs(len(left) - len(right)) <= 1
        spread = X[[*left, row - 1, *right]].var(axis=0)
        assert spread[axis] == pytest.approx(spread.max()) if by_variance else axis == depth % X.shape[1]
        return [*left, row - 1, *right]

    assert sorted(rows_under(built["root"], 0)) == list(range(len(X)))
    assert built["height"] == len(X).bit_length()
