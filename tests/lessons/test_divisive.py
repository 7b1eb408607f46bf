"""Expected values: the data of Li Hang's examples 14.1 and 14.2, split by hand; the rules applied by brute force."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from algorithms.clustering.divisive import Poles, Seceded, Weighed
from tests.support import floats, fractions, result, run, said, steps


def halves(played):
    return [[half.tolist() for half in split["halves"]] for split in result(played)["splits"]]


def poles(played):
    return [(np.array(step.pairs) + 1).tolist() for step in steps(played, Poles)]


def test_the_exercise():
    played = run("divisive", "divisive-exercise-14.1")
    assert poles(played) == [[[1, 4], [2, 5]], [[1, 3]], [[4, 5]], [[2, 3]]]
    assert halves(played) == [[[1, 2, 3], [4, 5]], [[1], [2, 3]], [[4], [5]], [[2], [3]]]
    assert floats(result(played)["heights"]) ** 2 == pytest.approx([29, 5, 4, 1])
    assert list(result(played)["labels"]) == [1, 1, 1, 2, 2]
    assert "tie" in said(played, 2)


def test_the_books_matrix_by_farthest_pairs():
    played = run("divisive", "divisive-14.1")
    assert poles(played) == [[[1, 4]], [[2, 4]], [[1, 5]], [[3, 5]]]
    assert halves(played) == [[[1, 3, 5], [2, 4]], [[2], [4]], [[1], [3, 5]], [[3], [5]]]
    assert result(played)["heights"] == [9, 4, 3, 1]


def test_the_books_matrix_by_diana():
    played = run("divisive", "diana")
    assert [(list(step.means), step.leaving[0] + 1) for step in steps(played, Seceded)] == [
        (fractions("21/4 11/2 4 13/2 15/4"), 4),
        ([4, 4], 2),
        (fractions("5/2 3/2 2"), 1),
        ([1, 1], 3),
    ]
    gains = [list(step.gains) for step in steps(played, Weighed)]
    assert gains == [fractions("-5 2 -16/3 -5/3"), fractions("-11/2 -5 -7/2"), [-1, -2]]
    assert halves(played) == [[[2, 4], [1, 3, 5]], [[2], [4]], [[1], [3, 5]], [[3], [5]]]


@pytest.mark.parametrize("method", ["farthest-pair", "diana"])
@pytest.mark.parametrize("rows", [2, 4, 90])
def test_equal_points_still_part(method, rows):
    found = result(run("divisive", [["x"], *[[0.1]] * rows], method=method, height=0))
    assert (found["heights"], len(found["clusters"])) == ([0] * (rows - 1), 1)


def test_rounding_does_not_decide_a_side():
    assert halves(run("divisive", [["x"], [0.1], [0.3], *[[0.2]] * 40]))[0][1] == [2]


def by_poles(D, members):
    a, b = max(combinations(members, 2), key=D.__getitem__)
    return [i for i in members if D[i, a] <= D[i, b] and i != b]


def by_diana(D, members):
    def gain(i):
        return D[i, rest].sum() / (len(rest) - 1) - (D[i, splinter].mean() if splinter else 0)

    rest, splinter = list(members), []
    while len(rest) > 1 and (gain(mover := max(rest, key=gain)) > 0 or not splinter):
        rest.remove(mover)
        splinter.append(mover)
    return sorted(splinter)


@pytest.mark.parametrize(("method", "rule"), [("farthest-pair", by_poles), ("diana", by_diana)])
@pytest.mark.parametrize(("rows", "spread"), [(8, 1000), (20, 4), (150, 1000), (150, 6)])
def test_agrees_with_brute_force(method, rule, rows, spread):
    X = np.random.default_rng(rows).integers(0, spread, (rows, 2))
    D, clusters = squareform(pdist(X, "cityblock")), [list(range(rows))]
    played = run("divisive", X, method=method, metric="manhattan", height=spread // 2)
    for found, height in zip(halves(played), result(played)["heights"], strict=True):
        widest = max((c for c in clusters if len(c) > 1), key=lambda c: D[c][:, c].max())
        first = rule(D, widest)
        clusters.remove(widest)
        clusters += [first, [i for i in widest if i not in first]]
        assert (found, height) == ([[i + 1 for i in part] for part in clusters[-2:]], D[widest][:, widest].max())
    assert all(D[np.ix_(c - 1, c - 1)].max() <= spread // 2 for c in result(played)["clusters"])


def test_a_long_splintering_shows_its_start_and_end_and_counts_the_rest():
    played = run("divisive", "iris", method="diana")
    trace, size = played.replay.trace, len(halves(played)[0][0])
    first = [step for step in steps(played, Weighed) if step.round == 1]
    assert [(len(step.splinter), step.moves) for step in first] == [(1, True), (2, True), (size, False)]
    assert [count for step, count in zip(trace.steps, trace.omitted, strict=True) if step is first[-1]] == [size - 3]
