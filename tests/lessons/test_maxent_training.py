"""Expected values: independent runs on example 6.1's constraints; the Datawhale solutions; scikit-learn; scipy."""

import numpy as np
import pytest
from scipy.optimize import brentq, linprog
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from algorithms.log_linear.scaling import Directed, Expected, Moved, Predicted, Scaled, Updated
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, status, steps, windows

METHODS = ["iis", "gis", "gradient", "dfp", "bfgs"]


def training(source=None, **settings):
    return run("maxent-training", source, **settings)


def near(expected):
    return pytest.approx(np.array(expected), abs=1.5e-6)


def test_one_feature_stays_in_fractions():
    played = training("iis-one-feature", tolerance=1e-9)
    assert [step.model[0] for step in steps(played, Expected)[:4]] == fractions("2/5 1/3 9/29 87/287")
    assert [step.factors[0] for step in steps(played, Moved)[:4]] == fractions("3/4 27/40 261/400 2583/4000")
    assert [step.first[0] for step in steps(played, Predicted)[1:5]] == fractions("1/6 9/58 87/574 861/5722")
    assert [step.w[0] for step in steps(played, Moved)[:4]] == near([-0.287682, -0.393043, -0.426944, -0.437343])
    assert result(played)["P"] == near([3 / 20] * 2 + [7 / 30] * 3)


@pytest.mark.parametrize(
    ("method", "weights", "likelihoods", "rounds"),
    [
        (
            "iis",
            [[-0.19495, 0.146964], [-0.314635, 0.253266], [-0.389266, 0.327746]],
            [-1.581221, -1.568913, -1.563489],
            32,
        ),
        (
            "gis",
            [[-0.143841, 0.111572], [-0.249224, 0.197234], [-0.32554, 0.263271]],
            [-1.58722, -1.574886, -1.568026],
            46,
        ),
    ],
)
def test_scaling_with_two_features(method, weights, likelihoods, rounds):
    moves = steps(training("iis-gis-two-features", method=method), Moved)
    assert np.array([step.w for step in moves[:3]]) == near(weights)
    assert [step.log_likelihood for step in moves[:3]] == near(likelihoods)
    assert len(moves) == rounds
    assert moves[-1].w == pytest.approx([-0.524869, 0.487528], abs=1e-5)


@pytest.mark.parametrize(
    ("method", "p", "lengths", "G"),
    [
        ("dfp", [-0.00517, -0.004684], [5.043259, 3.781911, 1.03062], [[4.875268, -0.705027], [-0.705027, 4.096064]]),
        ("bfgs", [-0.005183, -0.004695], [5.043259, 3.772707, 1.023426], [[4.87528, -0.705017], [-0.705017, 4.096074]]),
    ],
)
def test_the_quasi_newton_methods(method, p, lengths, G):
    played = training("maxent-dfp-bfgs", method=method)
    assert np.array([step.p for step in steps(played, Directed)[:2]]) == near([[-0.1, 0.1], p])
    assert [step.length for step in steps(played, Moved)[:3]] == near(lengths)
    assert near(G) == steps(played, Updated)[2].G


@pytest.mark.parametrize(
    ("updates", "first", "last", "likelihood", "p_yes"),
    [
        ("in-turn", [0.04558, -0.002832, 0.031104, -0.177202], [3.808364, 0.034868, 1.640022], -0.030705, 0.99999718),
        ("together", [0.04558, 0, 0.033383, -0.173287], [3.86858, 0.075121, 1.720246], -0.031143, 0.999996969),
    ],
)
def test_the_weather_table(updates, first, last, likelihood, p_yes):
    played = training("maxent-weather", updates=updates)
    answer = result(played)
    assert list(14 * answer["empirical"]) == [3, 2, 4, 2, 3, 4, 2, 3, 6, 3, 4, 3, 6, 2, 1, 1, 3, 2, 2]
    assert list(28 * steps(played, Expected)[0].model[:5]) == [5, 4, 7, 8, 6]
    assert steps(played, Moved)[0].w[:4] == near(first)
    assert (answer["iterations"], answer["class"]) == (665, "yes")
    assert [*answer["last_w"][:3], answer["log_likelihood"]] == near([*last, likelihood])
    assert answer["query"][0] == pytest.approx(p_yes, abs=1e-8)
    assert status(played) == "diverged"
    assert "weights diverge" in said(played, -2)


def random_cases(seed, classes):
    random = np.random.default_rng(seed)
    X = random.integers(0, 3, (200, 3))
    y = np.where(random.random(200) < 0.4, X[:, 0] % classes, random.integers(0, classes, 200))
    return X, [[*"ABC", "y"], *([*(f"v{v}" for v in x), f"c{k}"] for x, k in zip(X, y, strict=True))]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", [2, 3])
def test_it_is_logistic_regression_on_indicators(method, classes):
    X, rows = random_cases(classes, classes)
    played = training(rows, method=method, tolerance=1e-7)
    encoded = OneHotEncoder().fit_transform(X)
    reference = LogisticRegression(C=1e12, tol=1e-10, max_iter=2000).fit(encoded, played.data.y)
    assert status(played) == "done"
    assert result(played)["P"] == pytest.approx(reference.predict_proba(encoded), abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_iis_solves_its_equation_and_keeps_its_promise(seed):
    random = np.random.default_rng(seed)
    F, P = random.integers(-2, 4, (6, 2)), random.dirichlet(np.full(6, 5))
    rows = [["y", "g", "h"], *([f"o{y}", *f] for y, f in enumerate(F)), ["target", *(P @ F).round(3)]]
    played = training(rows, iterations=20)
    shift = -np.minimum(F.min(axis=0), 0)
    for step in steps(played, Scaled):
        f, target, now = (F + shift)[:, step.feature], float(step.empirical), floats(step.P[0])
        root = brentq(
            lambda d, f=f, now=now, target=target: now * f @ np.exp(d * (F + shift).sum(axis=1)) - target, -5, 5
        )
        assert step.delta == pytest.approx(root, abs=1e-9)
    for step in steps(played, Moved):
        assert step.log_likelihood - step.previous.log_likelihood + 1e-14 >= step.bound >= -1e-14


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y,f\nA,1\nB,0\ntarget,2\n", "no-solution"),
        ("y,f\nA,1\nB,0\nC,0\ntarget,0\n", "diverged"),
        ("y,f\nA,1\nB,0\nC,0\ntarget,1\n", "diverged"),
        ("y,f\nA,1\nB,0\ntarget,1/2\n", "done"),
        ("y,f,g\nA,1,0\nB,0,0\ntarget,1/3,0\n", "done"),
        ("y,f\nA,0\nB,0\ntarget,0\n", "done"),
        ("a,b,y\np,p,yes\np,q,yes\nq,p,no\nq,q,no\n", "diverged"),
    ],
)
def test_every_ending(method, text, expected):
    played = training(text, method=method, iterations=60)
    assert status(played) == expected
    assert windows(played) and documents(played)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize("method", ["iis", "bfgs"])
def test_a_features_unit_does_not_end_the_run_early(scale, method):
    played = training([["y", "f"], ["A", scale], ["B", 0], ["C", 0], ["target", 0.8 * scale]], method=method)
    assert result(played)["P"] == pytest.approx([0.8, 0.1, 0.1], abs=1e-4)


def test_too_few_rounds_give_no_answer():
    played = training("iis-gis-two-features", iterations=3)
    assert status(played) == "stopped"
    assert "w" not in result(played)


def test_queries():
    played = training("maxent-weather", query="foggy, freezing, soaked, gale", iterations=5)
    assert result(played)["query"] == near([0.5, 0.5])
    assert "never has" in said(played)
    assert "tied" in said(played)
    with pytest.raises(InputError, match="query_for_features"):
        training("maxent-weather", query="sunny")
    points = training("noisy")
    first = ", ".join(points.problem.grid[1][:2])
    assert result(training("noisy", query=first))["query"] == near(result(points)["P"][0])


@pytest.mark.parametrize("method", METHODS)
def test_weights_are_no_answer_on_a_partly_separable_table(method):
    """Every value occurs with both classes, and no weights get every row right. Yet (p, p) and (q, q) are certain."""
    played = training("a,b,y\np,p,yes\nq,q,no\np,q,yes\np,q,no\nq,p,yes\nq,p,no\n", method=method, iterations=60)
    assert status(played) == "diverged"
    assert "w" not in result(played)
    assert "none is best" in documents(played)[0]


def test_a_maximum_exists_just_when_a_linear_programme_finds_no_way_up():
    verdicts = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        X, y = random.integers(0, 2, (18, 4)), random.permutation(np.arange(18) % (2 + seed % 2))
        played = training([[*"ABCD", "y"], *([*x, f"c{k}"] for x, k in zip(X, y, strict=True))], iterations=1)
        encoded, unit = OneHotEncoder().fit_transform(X).toarray(), np.eye(y.max() + 1)
        leads = np.array([np.kron(unit[k] - other, x) for x, k in zip(encoded, y, strict=True) for other in unit])
        rises = linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun < -1e-6
        assert (status(played) == "diverged") == rises
        verdicts.append(rises)
    assert 5 < sum(verdicts) < 35


def test_an_early_stop_says_how_far_the_limit_is():
    _, rows = random_cases(2, 2)
    rough, fine = training(rows, tolerance=0.01), training(rows, tolerance=1e-8)
    gap = np.abs(result(rough)["P"] - result(fine)["P"]).max()
    assert f"about {gap:.1g} from its limit" in said(rough)
    assert "from its limit" not in said(fine)
