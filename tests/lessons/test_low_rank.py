"""Expected values: Li Hang, example 15.6; scipy; scikit-learn."""

import json

import numpy as np
import pytest
import scipy.linalg
from sklearn.decomposition import TruncatedSVD

from algorithms.linear_algebra.low_rank import Added, Decomposed, Kept
from inputs.errors import InputError
from inputs.kinds.pictures import picture_or_table
from tests.inputs.test_pictures import file_of
from tests.support import documents, floats, result, run, said, steps, windows


def test_example_15_6_layer_by_layer():
    played = run("low-rank", "svd-15.6")
    entries = [{place: value for place, value in np.ndenumerate(step.layer) if value} for step in steps(played, Added)]
    assert entries == [{(1, 3): 4}, {(2, 1): 3}, {(0, 0): 1, (4, 0): 2}]
    assert steps(played, Decomposed)[0].squared_errors == [30, 14, 5, 0]
    assert result(played)["A_k"].tolist() == [[0, 0, 0, 0], [0, 0, 0, 4], [0, 3, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert result(played)["error"] == pytest.approx(2.236068)
    assert "nothing is saved" in said(played)


@pytest.mark.parametrize(("tolerance", "k"), [(1, 1), (0.6, 1), (0.59, 2), (0, 2)])
def test_k_is_the_first_within_the_tolerance(tolerance, k):
    assert result(run("low-rank", [[4, 0], [0, 3]], tolerance=tolerance))["k"] == k


def test_equal_singular_values_are_named_as_not_unique():
    assert "not unique" in said(run("low-rank", "diagonal"))
    assert not steps(run("low-rank", "diagonal", k=5), Kept)[0].tied


@pytest.mark.parametrize("shape", [(3, 3), (20, 15)])
def test_a_k_beyond_the_rank_keeps_every_layer(shape):
    played = run("low-rank", np.outer(*(np.arange(1, size + 1) for size in shape)), k=3)
    assert (result(played)["k"], result(played)["error"]) == (1, 0)
    assert "no more layers" in said(played)
    windows(played)


def test_a_tiny_error_keeps_its_digits():
    played = run("low-rank", [[1, 1], [1e-9, 0], [0, 2e-9]], k=1)
    assert result(played)["error"] == pytest.approx(2.5**0.5 * 1e-9, rel=1e-7, abs=0)
    windows(played)


@pytest.mark.parametrize(("shape", "k"), [((3, 2), 1), ((5, 8), 3), ((8, 8), 4), ((30, 40), 11), ((200, 6), 2)])
def test_against_scikit_learn(shape, k):
    A = np.random.default_rng(shape).integers(-9, 10, shape).astype(float)
    played, model = run("low-rank", A, k=k), TruncatedSVD(k, algorithm="arpack", random_state=0).fit(A)
    assert floats(result(played)["A_k"]) == pytest.approx(model.inverse_transform(model.transform(A)), abs=1e-8)
    for step in steps(played, Added):
        assert float(step.squared_error) == pytest.approx(np.sum(scipy.linalg.svdvals(A)[step.k :] ** 2), abs=1e-9)
    windows(played)


def test_a_colour_picture_is_rebuilt_from_what_is_stored():
    pixels = np.random.default_rng(0).integers(0, 256, (20, 30, 3), dtype=np.uint8)
    played = run("low-rank", picture_or_table(file_of(pixels)), k=6)
    A, answer = np.hstack(pixels.transpose(2, 0, 1)).astype(float), json.loads(documents(played)[2])["result"]
    U, sigma, Vt = (np.array(answer[name]) for name in ("U_k", "singular_values", "Vt_k"))
    assert sigma == pytest.approx(scipy.linalg.svdvals(A))
    assert answer["error"] == pytest.approx(np.linalg.norm(A - U * sigma[:6] @ Vt))
    assert (answer["stored"], answer["original"]) == (U.size + 6 + Vt.size, pixels.size)
    (_, original), (_, rebuilt) = played.replay.frame(steps(played, Kept)[0]).columns[0][0].images
    assert (original == pixels).all()
    assert np.hstack(rebuilt.transpose(2, 0, 1)) == pytest.approx((U * sigma[:6] @ Vt).clip(0, 255), abs=0.501)


@pytest.mark.parametrize("shape", [(1, 1), (1, 90, 3), (90, 1), (70, 70, 3)])
def test_plain_and_thin_pictures(shape):
    played = run("low-rank", picture_or_table(file_of(np.full(shape, 200, np.uint8))))
    assert (result(played)["rank"], result(played)["error"]) == (1, 0)
    windows(played)


@pytest.mark.parametrize(("rows", "k", "key"), [([[0, 0], [0, 0]], "", "no_layers"), (None, 5, "more_than_rank")])
def test_unusable_input(rows, k, key):
    with pytest.raises(InputError, match=key):
        run("low-rank", rows, k=k)
