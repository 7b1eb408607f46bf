"""Expected values: Li Hang, example and exercise 16.1, and Smith's tutorial, recomputed independently; scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.decomposition import PCA

from algorithms.linear_algebra.pca import Boxed, Chosen, Covaried, Projected, Solved, Standardised, Stored, Turned
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, steps, windows

R2 = 2**-0.5


def near(values, tolerance=1e-6):
    return pytest.approx(floats(values), abs=tolerance)


def got(played, name):
    return floats(result(played)[name])


def test_exercise_16_1_standardised():
    played = run("pca", "pca-exercise-16.1")
    assert list(result(played)["mean"]) == [4, 5]
    assert steps(played, Covaried)[-1].S.tolist() == [fractions("16/5 17/5"), fractions("17/5 4")]
    (scaled,) = steps(played, Standardised)
    assert near([[-1.118034, -0.559017, -0.559017, 0, 0.559017, 1.677051], [-1.5, -0.5, 0, 0, 0.5, 1.5]]) == scaled.Z.T
    assert scaled.R[0, 1] == near(0.950329)
    assert got(played, "eigenvalues") == near([1.950329, 0.049671])
    assert got(played, "variance_shares") == near([0.975164, 0.024836])
    assert got(played, "components") == near([[R2, R2], [R2, -R2]])
    assert (
        near(
            [
                [-1.85123, -0.748838, -0.395285, 0, 0.748838, 2.246514],
                [0.270091, -0.041731, -0.395285, 0, 0.041731, 0.125194],
            ]
        )
        == floats([step.y for step in steps(run("pca", "pca-exercise-16.1", k=2), Projected)]).T
    )


def test_the_published_scores_divide_by_n():
    played = run("pca", "pca-exercise-16.1", divisor="n")
    assert got(played, "scores")[:, 0] == near([-2.028, -0.82, -0.433, 0, 0.82, 2.461], 5e-4)


def test_exercise_16_1_centred_and_typed_as_in_the_book():
    played = run("pca", [[2, 3, 3, 4, 5, 7], [2, 4, 5, 5, 6, 8]], layout="columns")
    assert got(played, "eigenvalues") == near([7.023449, 0.176551])
    assert got(played, "components") == near([[0.664514, 0.747275], [0.747275, -0.664514]])
    assert got(played, "scores")[:, 0] == near([-3.570855, -1.41179, -0.664514, 0, 1.41179, 4.23537])
    windows(played)


def test_example_16_1_from_its_correlation_matrix():
    played = run("pca", "pca-16.1")
    assert got(played, "eigenvalues") == near([2.170165, 0.871005, 0.566179, 0.39265])
    assert steps(played, Chosen)[0].cumulative == near([0.542541, 0.760293, 0.901837, 1])
    assert result(played)["k"] == 2
    assert got(played, "components")[:2] == near(
        [[0.459908, 0.476312, 0.52875, 0.53107], [0.567909, 0.490907, -0.475571, -0.458609]]
    )
    assert got(played, "loadings") == near(
        [[0.677512, 0.701679, 0.778927, 0.782344], [0.530017, 0.458152, -0.443839, -0.428009]]
    )
    assert got(played, "communalities") == near([0.73994, 0.702256, 0.80372, 0.795254])


def test_smiths_points_are_denoised_compressed_and_boxed():
    played = run("pca", "pca-smith")
    assert result(played)["covariance"].ravel().tolist() == fractions("5549/9000 5539/9000 5539/9000 6449/9000")
    assert got(played, "eigenvalues") == near([1.284028, 0.049083])
    assert got(played, "scores")[:3, 0] == near([0.82797, -1.77758, 0.992197])
    assert got(played, "restored")[[0, 1, -1]] == near(
        [[2.371259, 2.518706], [0.605026, 0.603161], [0.980405, 1.010273]]
    )
    assert got(played, "squared_error") == near(0.441751)
    assert steps(played, Stored) == [Stored(20, 12, 14)]
    (box,) = steps(played, Boxed)
    assert floats([*box.low, *box.high, box.size, box.upright]) == near(
        [-1.77758, -0.384375, 1.675801, 0.349825, 2.535472, 5.98]
    )


def test_a_tidy_problem_stays_in_fractions():
    played = run("pca", "tidy")
    assert [step.variance for step in steps(played, Turned)] == fractions("3/2 5/2 3/2 1/2")
    assert steps(played, Solved)[0].coefficients == fractions("1 -3 5/4")
    assert result(played)["restored"][0].tolist() == fractions("1/2 3/2")
    assert (result(played)["squared_error"], result(played)["box"].size) == (2, 6)


def test_a_share_that_is_met_exactly_is_enough():
    assert result(run("pca", [[4, 0], [0, 1]]))["k"] == 1
    assert result(run("pca", [[4, 0], [0, 1]], keep=0.81))["k"] == 2
    assert result(run("pca", [[4, 0], [0, 1]], layout="rows"))["eigenvalues"] == [Fraction(17, 2), 0]


def test_a_covariance_matrix_is_standardised():
    assert result(run("pca", [[1, 4], [4, 100]], scale="yes"))["eigenvalues"] == fractions("7/5 3/5")


def test_the_oriented_box_can_be_the_larger():
    box = result(run("pca", "loose-box"))["box"]
    assert float(box.size) > box.upright == 24


def test_equal_eigenvalues_are_named_as_not_unique():
    played = run("pca", [[0, 0], [0, 2], [2, 0], [2, 2]], k=1)
    assert steps(played, Chosen)[0].tied
    assert "not unique" in documents(played)[0]
    windows(played)


@pytest.mark.parametrize("scale", ["no", "yes"])
@pytest.mark.parametrize("count", [5, 40])
def test_constant_and_collinear_columns(count, scale):
    x = np.arange(count) ** 2
    played = run("pca", np.column_stack([np.full(count, 0.1), x, 3 * x + 7]), scale=scale)
    assert got(played, "eigenvalues").tolist() == [pytest.approx(2 if scale == "yes" else 10 * x.var(ddof=1)), 0, 0]
    assert got(played, "restored") == near(played.data.X, 1e-9)
    assert got(played, "communalities") == near([0, 1, 1])
    assert "no variation" in documents(played)[0]
    windows(played)


@pytest.mark.parametrize("repeats", [1, 10])
def test_nearly_collinear_columns_keep_the_small_variance(repeats):
    """Along (1, 1) the points stand at ±√2, and across it at ±√2 × 2⁻³⁰."""
    rows = [[a + b * 2**-30, a - b * 2**-30] for a in (1, -1) for b in (1, -1)] * repeats
    played, n = run("pca", rows), 4 * repeats
    assert got(played, "eigenvalues") == pytest.approx(np.array([2, 2 * 2**-60]) * n / (n - 1), rel=1e-6, abs=0)


def test_a_huge_mean_costs_no_digits():
    X = np.random.default_rng(0).integers(-9, 10, (50, 3))
    assert got(run("pca", X + 10**15), "eigenvalues") == pytest.approx(PCA().fit(X).explained_variance_, rel=1e-12)


@pytest.mark.parametrize("scale", ["no", "yes"])
@pytest.mark.parametrize("shape", [(6, 2), (12, 3), (4, 7), (30, 8), (5, 20), (300, 5)])
def test_against_scikit_learn(shape, scale):
    X = np.random.default_rng(shape).integers(-20, 21, shape) * np.arange(1, shape[1] + 1)
    played, deviations = run("pca", X, k=2, scale=scale), X.std(axis=0, ddof=1) if scale == "yes" else 1
    model = PCA(2, svd_solver="full").fit(X / deviations)
    signs, scores = np.sign(np.sum(got(played, "components")[:2] * model.components_, axis=1)), got(played, "scores")
    assert got(played, "variance_shares")[:2] == near(model.explained_variance_ratio_, 1e-10)
    assert scores * signs == near(model.transform(X / deviations), 1e-9)
    assert got(played, "restored") == near(model.inverse_transform(scores * signs) * deviations, 1e-9)
    assert got(played, "squared_error") == near(np.sum(((X - got(played, "restored")) / deviations) ** 2))
    assert got(played, "loadings") == near(np.corrcoef(scores.T, X.T)[:2, 2:], 1e-9)
    windows(played)


@pytest.mark.parametrize(
    ("rows", "settings", "key"),
    [
        ([[1, 2]], {}, "too_small"),
        ([[1], [2]], {}, "too_small"),
        ([[1, 2], [1, 2], [1, 2]], {}, "no_variance"),
        ([[1, 2], [3, 4]], {"layout": "covariance"}, "not_symmetric"),
        ([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]], {}, "negative_variance"),
        (None, {"k": 3}, "k_too_large"),
    ],
)
def test_unusable_input(rows, settings, key):
    with pytest.raises(InputError, match=key):
        run("pca", rows, **settings)


def test_a_variable_that_swamps_the_others_is_named():
    assert "alone has" in documents(run("pca", "units"))[0]
    assert "alone has" not in documents(run("pca", "units", scale="yes"))[0]


def test_the_restored_waves_are_nearly_pure():
    """What is not a mixture of one period of sine and cosine is noise."""
    played, angles = run("pca", "denoising"), np.arange(16) * np.pi / 8
    waves = np.array([np.sin(angles), np.cos(angles)]) / 8**0.5
    before, after = (np.sum((X - X @ waves.T @ waves) ** 2) for X in (played.data.X, got(played, "restored")))
    assert after < before / 10
