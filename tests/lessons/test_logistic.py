"""Expected values: Wikipedia's hours of study, Datawhale's exercise 6.2, scikit-learn, and linear programming."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression

from algorithms.log_linear.logistic import Curved, Ended, Predicted, Separable, Sloped, Started, Updated
from algorithms.log_linear.separation import separated
from inputs.errors import InputError
from tests.support import documents, result, run, said, status, steps, windows
from tracers.gestures import apply_gesture


def table(X, y):
    return [
        [*(f"f{j}" for j in range(X.shape[1])), "y"],
        *([*map(repr, x), c] for x, c in zip(X.tolist(), y, strict=True)),
    ]


def noisy(seed, rows, features, classes):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    return X, np.argmax(X @ random.normal(size=(features, classes)) + random.gumbel(size=(rows, classes)), axis=1)


def probabilities(played):
    """With the classes in scikit-learn's order."""
    return result(played)["probabilities"][:, np.argsort(result(played)["classes"])]


def reference(X, y, C=np.inf):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)


def test_newton_on_the_hours_of_study():
    played = run("logistic", "logistic-hours")
    assert pytest.approx(-13.862944) == steps(played, Started)[0].L
    curved = [step for step in steps(played, Curved) if type(step) is Curved]
    slopes = [[10.125, 0], [2.477181, 0.131057], [0.612561, 0.054257], [0.062475, 0.006993], [0.000754, 0.000095]]
    assert np.allclose([step.gradient for step in curved[:5]], slopes, rtol=0, atol=1e-6)
    assert np.allclose(curved[0].negative_hessian, [[49.640625, 13.9375], [13.9375, 5]])
    assert np.allclose(curved[1].negative_hessian, [[30.911382, 9.461988], [9.461988, 3.496174]])
    path = [
        [0.938382, -2.615741, -8.560287],
        [1.338579, -3.661342, -8.067967],
        [1.487387, -4.035262, -8.030268],
        [1.504446, -4.077229, -8.029879],
        *[[1.504645, -4.077713, -8.029878]] * 2,
    ]
    assert np.allclose([[*step.w, step.L] for step in steps(played, Updated)], path, rtol=0, atol=1e-6)
    found = result(played)
    assert found["standard_errors"].ravel() == pytest.approx([0.628721, 1.760994], abs=1e-6)
    assert found["odds_ratios"][0] == pytest.approx([4.502557])
    assert expit(found["w"] * np.arange(1, 6) + found["b"]) == pytest.approx([0.07, 0.26, 0.61, 0.87, 0.97], abs=0.005)


def test_the_exercise_reproduces_the_published_weights_but_has_no_solution():
    played = run("logistic", "logistic-exercise-6.2")
    assert steps(played, Predicted)[1].p == pytest.approx(
        [0.945319, 0.952574, 0.817574, 0.721115, 0.46257, 0.524979], 1e-5
    )
    assert np.allclose(
        [s.gradient for s in steps(played, Sloped)[:2]], [[3.5, 4, 2, 0], [-0.589905, 0.81759, -1.084918, -1.424132]]
    )
    path = [
        [0.35, 0.4, 0.2, 0, -2.948544],
        [0.29101, 0.481759, 0.091508, -0.142413, -2.591971],
        [0.286536, 0.56168, 0.030122, -0.251172, -2.392192],
        [0.303676, 0.633048, -0.009589, -0.342439, -2.248932],
    ]
    early = steps(run("logistic", "logistic-exercise-6.2", iterations=4), Updated)
    assert np.allclose([[*step.w, step.L] for step in early], path, rtol=0, atol=1e-6)
    (end,) = steps(played, Ended)
    assert end.w == pytest.approx([2.96908597, 1.60115396, 5.04477438, -13.43744079])
    assert end.gradient == pytest.approx([0.00144779, 0.00046133, 0.00490279, -0.00999848], abs=1e-8)
    assert (end.k, status(played), "w" in result(played)) == (3232, "no-solution", False)


@pytest.mark.parametrize("method", ["newton", "gradient"])
@pytest.mark.parametrize(
    ("text", "complete"),
    [
        ("x,y\n1000,0\n2000,0\n3000,1\n4000,1", True),
        ("x,y\n1,0\n2,0\n2,1\n3,1", False),
        ("x,z,y\n1,0,0\n2,0,1\n3,0,0\n4,0,1\n2,1,1", False),
        ("x,y\n1,a\n2,b\n3,a\n4,b\n8,c\n9,c", False),
    ],
)
def test_separable_data_has_no_solution_until_it_is_penalised(text, complete, method):
    played = run("logistic", text, method=method)
    assert (status(played), steps(played, Separable)[0].complete) == ("no-solution", complete)
    assert "weights diverge" in said(played)
    assert windows(played) and documents(played)
    assert status(run("logistic", text, lambda_=1)) == "done"


@pytest.mark.parametrize("seed", range(4))
def test_separation_agrees_with_linear_programming(seed):
    random, verdicts = np.random.default_rng(seed), set()
    for _ in range(40):
        classes = int(random.integers(2, 4))
        X, y = random.integers(0, 3, (9, 2)).astype(float), random.permutation(9) % classes
        unit = np.eye(classes)
        Z = np.array(
            [np.outer(unit[c] - unit[k], [*x, 1]).ravel() for x, c in zip(X, y, strict=True) for k in range(classes)]
        )
        lead = -linprog(-Z.sum(axis=0), -Z, np.zeros(len(Z)), bounds=(-1, 1)).fun
        assert separated(X * [1000, 0.01], y, classes).any() == (lead > 1e-7)
        verdicts.add(lead > 1e-7)
    assert verdicts == {True, False}


@pytest.mark.parametrize("method", ["newton", "gradient"])
@pytest.mark.parametrize(("seed", "features", "classes"), [(0, 1, 2), (1, 4, 2), (2, 2, 3), (3, 1, 4)])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (15, 50), (2e4, 5e4), (1e-6, 0), (10, 1.7e9)])
def test_the_defaults_reach_scikit_learns_maximum_in_any_units(method, seed, features, classes, unit, offset):
    X, y = noisy(seed, 120, features, classes)
    expected = reference(X, y).predict_proba(X)
    X[:, 0] = X[:, 0] * unit + offset
    played = run("logistic", table(X, y), method=method)
    assert probabilities(played) == pytest.approx(expected, abs=1e-4)
    if classes == 2:
        assert expit(X @ result(played)["w"] + result(played)["b"]) == pytest.approx(expected[:, 1], abs=1e-4)


def test_real_unscaled_measurements():
    X, y = load_breast_cancer(return_X_y=True)
    assert result(run("logistic", table(X[:, :10], y)))["w"] == pytest.approx(reference(X[:, :10], y).coef_[0], 1e-5)
    assert status(run("logistic", table(X, y))) == "no-solution"
    assert result(run("logistic", table(X, y), lambda_=2))["w"] == pytest.approx(reference(X, y, 0.5).coef_[0], 1e-4)


@pytest.mark.parametrize("outlier", [1e6, 1e9, 1e14])
def test_a_far_outlier_on_its_own_side_changes_nothing(outlier):
    X, y = noisy(7, 80, 2, 2)
    expected = reference(X, y).coef_[0]
    played = run("logistic", table(np.vstack([X, [outlier, 0]]), [*y, int(expected[0] > 0)]))
    assert result(played)["w"] == pytest.approx(expected, 1e-6)


def test_collinear_and_constant_columns_are_named():
    X, y = noisy(5, 60, 2, 2)
    played = run("logistic", table(np.column_stack([X, X @ [2, -1], np.full(60, 0.1)]), y))
    assert probabilities(played) == pytest.approx(reference(X, y).predict_proba(X), abs=1e-7)
    assert "not unique" in said(played)


def test_a_fixed_step_on_unscaled_data_does_not_overflow_or_pass_for_an_answer():
    X, y = noisy(6, 40, 2, 2)
    played = run("logistic", table(X * 5000, y), method="gradient", eta=1, iterations=200)
    assert status(played) in ("stopped", "diverged")
    assert "is too large" in said(played)
    assert windows(played) and documents(played)


def test_too_many_weights_are_refused():
    with pytest.raises(InputError):
        run("logistic", table(np.random.default_rng(0).normal(size=(40, 20)), np.arange(40) % 10))


def test_an_odds_ratio_too_large_for_a_float_still_prints():
    played = run("logistic", [["x", "y"], *([x / 10_000, y] for x, y in enumerate([0, 1, 0, 1, 1]))])
    assert result(played)["w"][0] > 710 and all(documents(played))


def test_a_row_is_dragged_from_where_the_one_feature_plot_draws_it():
    played = run("logistic", "x,y\n1,0\n2,0\n2,1\n3,1")
    moved = apply_gesture(played, {"tool": "move", "from": [2, 1], "to": [0.5, 0.8], "pixel": [0.01, 0.004]})
    assert moved.grid[1:] == (("1", "0"), ("2", "0"), ("0.5", "1"), ("3", "1"))
