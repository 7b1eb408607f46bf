"""Expected values: worked by hand; scikit-learn; brute force in whole numbers."""

from collections import Counter

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

from algorithms.neighbours.knn import Admitted, Measured, nearest, winners
from inputs.errors import InputError
from tests.support import result, run, said, steps, windows


def test_the_nearest_point_is_outvoted():
    played = run("knn", "outvoted")
    assert [step.length.total for step in steps(played, Measured)] == [10, 8, 5, 1, 8, 18, 17, 4, 20]
    assert [(step.i + 1, list(step.votes)) for step in steps(played, Admitted)] == [
        (4, [0, 1]),
        (8, [1, 1]),
        (3, [2, 1]),
    ]
    assert (result(played)["class"], result(run("knn", "outvoted", k=1))["class"]) == ("A", "B")
    # Left out, the stray x₄ is wrong. So are x₃ and x₈ for k = 1, and x₅ for k = 3.
    assert list(9 * result(played)["error_by_k"][[0, 2]]) == pytest.approx([3, 2])


def test_ties_are_shown_and_their_rules_named():
    played = run("knn", "ties")
    assert (list(result(played)["rows"]), result(played)["tied_rows"], result(played)["class"]) == ([1, 2, 3], [4], "A")
    assert "tie at the edge" in said(played, -4)
    assert "vote is tied" in said(played, -3)


def test_rescaling_changes_the_answer():
    assert [result(run("knn", example))["class"] for example in ("units", "units-rescaled")] == ["no", "yes"]
    assert ["141 times" in said(run("knn", example), 0) for example in ("units", "units-rescaled")] == [True, False]


def test_rounding_never_decides_a_tie():
    rows = [[100000.1, "A"], [100000.5, "B"], *([[0, "B"]] * 40)]
    for table in (rows, [rows[1], rows[0], *rows[2:]]):
        found = result(run("knn", [["x", "y"], *table], query="100000.3", k=1))
        assert (list(found["rows"]), found["tied_rows"]) == ([1], [2])


@pytest.mark.parametrize("settings", [{"k": 10}, {"p": "0.5"}, {"query": "1,2,3"}])
def test_settings_that_do_not_fit_are_refused(settings):
    with pytest.raises(InputError):
        run("knn", **settings)


@pytest.mark.parametrize("p", ["1", "2.5", "100", "inf"])
def test_extreme_and_constant_features(p):
    rows = [[1e18, 7, "A"], [-1e18, 7, "B"], [1e-90, 7, "A"]]
    for scale in ("none", "range"):
        played = run("knn", [["a", "b", "y"], *rows], p=p, k=1, scale=scale)
        assert list(result(played)["rows"]) == [3]
        assert windows(played)


@pytest.mark.parametrize("seed", range(6))
def test_many_ties_agree_with_brute_force(seed):
    random = np.random.default_rng(seed)
    X, y, queries = random.integers(0, 4, (40, 2)), random.integers(0, 3, 40), random.integers(0, 4, (10, 2))
    for query, won in zip(queries, winners(y[nearest(X / 10, queries / 10, 9, 2)]), strict=True):
        labels = y[np.argsort(((X - query) ** 2).sum(axis=1), kind="stable")].tolist()
        assert won.tolist() == [Counter(labels[:k]).most_common(1)[0][0] for k in range(1, 10)]


@pytest.mark.parametrize(("p", "scale"), [(1, "none"), (2, "range"), (3, "none"), (np.inf, "none")])
def test_neighbours_votes_and_errors_agree_with_scikit_learn(p, scale):
    random = np.random.default_rng(5)
    X = random.normal(size=(45, 3)) * [1, 4, 2]
    y, query = (X[:, 0] + random.normal(size=45) > 0).astype(int), np.array([[0.2, -0.5, 1]])
    ours = result(run("knn", np.column_stack([X, y]), query="0.2,-0.5,1", k=5, p=p, scale=scale))
    if scale == "range":
        X, query = MinMaxScaler().fit_transform(X), MinMaxScaler().fit(X).transform(query)
    model = KNeighborsClassifier(5, p=p).fit(X, y)
    distances, rows = model.kneighbors(query)
    assert (list(ours["rows"] - 1), float(ours["class"])) == (list(rows[0]), model.predict(query)[0])
    assert ours["distances"] == pytest.approx(distances[0])
    assert ours["error_by_k"][4] == pytest.approx(1 - cross_val_score(model, X, y, cv=LeaveOneOut()).mean())


def test_among_many_points_the_neighbours_are_shown_close_up():
    played = run("knn", "moons")
    plot = played.replay.frame(steps(played, Admitted)[-1]).columns[0][0]
    box, drawn = plot.backdrop.box, np.vstack([dots.xy for dots in plot.backdrop.marks])
    neighbours = played.data.X[result(played)["rows"] - 1]
    assert max(box.size) < np.ptp(played.data.X, axis=0).min() / 2
    assert (np.abs(neighbours - box.centre) < box.size / 2).all()
    assert {*map(tuple, neighbours)} <= {*map(tuple, drawn)}
