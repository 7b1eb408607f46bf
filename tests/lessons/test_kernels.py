"""Expected values: Li Hang, example 7.3, at x = (1, 2) and z = (3, 4); scikit-learn; scipy."""

import math

import numpy as np
import pytest
from scipy.linalg import eigvalsh
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from algorithms.support_vectors.kernel_trick import (
    ByKernel,
    ByMap,
    Lifted,
    Mapped,
    OtherMap,
    Refuted,
    Tabulated,
    Trained,
)
from inputs.errors import InputError
from tests.support import floats, result, run, said, status, steps, windows
from tracers.support_vectors.pictures import scores

KERNELS = [
    ({"kernel": "linear"}, {"kernel": "linear"}),
    ({}, {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
    ({"degree": 3, "constant": "1/2"}, {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 0.5}),
    ({"degree": 3, "constant": 0}, {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 0}),
    ({"kernel": "gaussian", "sigma": 2}, {"kernel": "rbf", "gamma": 1 / 8}),
]


def test_the_three_maps_of_example_7_3():
    played = run("kernels", "kernel-7.3")
    (x, z), (second, third) = steps(played, Mapped), steps(played, OtherMap)
    assert floats([*x.phi, *z.phi]) == pytest.approx([1, 2.828427, 4, 9, 16.970563, 16])
    assert floats([*second.phi_x, *second.phi_z]) == pytest.approx(
        [-2.12132, 2.828427, 3.535534, -4.949747, 16.970563, 17.67767]
    )
    assert [*third.phi_x, *third.phi_z] == [1, 2, 2, 4, 9, 12, 12, 16]
    assert [step.total for step in steps(played, ByMap | OtherMap)] == [121] * 3
    assert steps(played, ByKernel) == [ByKernel(11, 121)]


def test_xor_is_lifted_by_the_product_and_separated():
    played = run("kernels", "xor")
    assert "No line or plane separates" in said(played, 0)
    assert 4 in steps(played, Lifted)[0].coordinates
    assert list(result(played)["scores"]) == [-1, 1, 1, -1]


def test_the_squared_distance_is_refuted():
    played = run("kernels", "not-a-kernel")
    assert status(played) == "no-solution"
    assert result(played)["eigenvalues"] == pytest.approx(eigvalsh([[0, 1, 8], [1, 0, 13], [8, 13, 0]])[::-1])
    assert steps(played, Refuted) == [Refuted((0, 2), 8, -16)]


def test_a_huge_feature_space_is_never_listed():
    X = np.random.default_rng(0).normal(size=(40, 50)).round(2) / 5
    played = run("kernels", np.column_stack([X, np.resize([1, -1], 40)]), degree=6)
    assert result(played)["dimension"] == math.comb(56, 6)
    assert "only part" in said(played, 6)


@pytest.mark.parametrize(("source", "settings"), [(None, {"pair": "1,9"}), ([[1, 1], [1, -1]], {"kernel": "distance"})])
def test_bad_input_is_refused(source, settings):
    with pytest.raises(InputError):
        run("kernels", source, **settings)


@pytest.mark.parametrize(("ours", "theirs"), KERNELS)
@pytest.mark.parametrize(("rows", "columns"), [(6, 1), (6, 2), (90, 3)])
def test_agrees_with_scikit_learn(ours, theirs, rows, columns):
    X = np.random.default_rng(rows).normal(size=(rows, columns)).round(2)
    y = np.resize([1, -1], rows)
    played = run("kernels", np.column_stack([X, y]), C=2, **ours)
    K = pairwise_kernels(X, metric=theirs["kernel"], filter_params=True, **theirs)
    end, machine = result(played), SVC(C=2, tol=1e-9, **theirs).fit(X, y)
    assert floats([steps(played, ByMap)[0].total, end["K"]]) == pytest.approx([K[0, 1]] * 2)
    assert floats(steps(played, Tabulated)[0].row) == pytest.approx(K[0, :8])
    assert end["eigenvalues"] == pytest.approx(eigvalsh(K)[::-1], abs=1e-8)
    assert floats(end["scores"]) == pytest.approx(machine.decision_function(X), abs=5e-3)
    windows(played)


def test_only_too_narrow_a_gaussian_is_said_to_memorise():
    assert "memorised" in said(run("kernels", "too-narrow"), -4)
    assert "memorised" not in said(run("kernels", "moons"), -4)


@pytest.mark.parametrize("repeated", [0, 50])
def test_a_gaussian_on_many_columns_agrees_with_scikit_learn(repeated):
    """The long tail of SMO is cut short. Repeated rows make that system singular."""
    y = np.resize([1, -1], 500)
    X = (np.random.default_rng(0).normal(size=(500, 12)) + 1e6 + y[:, None] / 6).round(3)
    X[500 - repeated :] = X[:repeated]
    played = run("kernels", np.column_stack([X, y]), kernel="gaussian", sigma=3)
    machine, alpha = SVC(C=10, gamma=1 / 18, tol=1e-9).fit(X - 1e6, y), result(played)["alpha"]
    assert result(played)["scores"] == pytest.approx(machine.decision_function(X - 1e6), abs=1e-3)
    assert alpha.min() >= 0 and alpha.max() <= 10 and abs(alpha @ y) < 1e-8

    panels, grid = played.replay.panels, 1e6 + np.array([[a, b] for a in (1, -1, 0) for b in (2, 0)])
    heights = scores(panels.plane, played.data, panels.kernel, steps(played, Trained)[0].state, grid)
    assert heights == pytest.approx(machine.decision_function(panels.plane.lift(grid) - 1e6), abs=1e-3)
