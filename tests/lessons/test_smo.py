"""Expected values: Li Hang, example 7.2 and exercise 7.2, with SMO's rounds worked separately; scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

from algorithms.support_vectors import smo
from algorithms.support_vectors.smo import Settled, SolvedDirectly, Stalled, Updated
from inputs import limits
from inputs.errors import InputError
from tests.support import floats, fractions, result, run, said, status, steps, windows

# The errors before; the pair; L, H, η, unclipped and clipped; α after; b₁, b₂, b and W.
ROUNDS = {
    "smo-7.2": [("-1 -1 1", 1, 3, "0 1 8 1/4 1/4", "1/4 0 1/4", "-2 -2 -2 -1/4")],
    "smo-7.2-other-start": [
        ("-1 -1 1", 2, 3, "0 1 13 2/13 2/13", "0 2/13 2/13", "-23/13 -23/13 -23/13 -2/13"),
        ("-6/13 0 0", 1, 2, "0 2/13 1 -4/13 0", "2/13 0 2/13", "-11/13 -15/13 -11/13 -36/169"),
        ("0 4/13 10/13", 3, 1, "0 1 8 1/4 1/4", "1/4 0 1/4", "-2 -2 -2 -1/4"),
    ],
    "smo-7.2-small-C": [("-1 -1 1", 1, 3, "0 1/10 8 1/4 1/10", "1/10 0 1/10", "-1/5 -7/5 -4/5 -4/25")],
    "smo-exercise-7.2": [
        ("-1 -1 -1 1 1", 1, 4, "0 10 2 1 1", "1 0 0 1 0", "0 0 0 -1"),
        ("0 0 -1 0 0", 3, 1, "0 1 5 4/5 4/5", "4/5 0 1/5 1 0", "-4/5 -4/5 -4/5 -11/10"),
        ("0 3/5 0 1/5 4/5", 4, 5, "0 1 2 3/10 3/10", "4/5 0 1/5 7/10 3/10", "-1/10 -1/10 -1/10 -119/100"),
        ("-1/5 -1/5 -11/10 0 0", 3, 4, "1/2 10 5 23/25 23/25", "4/5 0 21/50 23/25 3/10", "-.98 -.98 -.98 -1.311"),
        ("1/50 17/25 0 0 33/50", 5, 3, "3/25 10 1 1.08 1.08", "4/5 0 1.08 .92 .96", "-2.96 -2.96 -2.96 -1.5288"),
    ],
}
GRAM = {
    "linear": lambda X: X @ X.T,
    "polynomial": lambda X: polynomial_kernel(X, degree=2, gamma=1, coef0=1),
    "gaussian": lambda X: rbf_kernel(X, gamma=0.5),
}


def overlapping(seed, rows, scales=(1, 1)):
    random = np.random.default_rng(seed)
    y = np.resize([1, -1], rows)
    return (random.normal(size=(rows, len(scales))) + y[:, None] / 2).round(1) * scales, y


def worst_violation(alpha, margins, C):
    return max(np.max(1 - margins[alpha < C], initial=0), np.max(margins[alpha > 0] - 1, initial=0))


@pytest.mark.parametrize("example", ROUNDS)
def test_the_rounds_worked_by_hand(example):
    rounds = steps(run("smo", example), Updated)
    assert len(rounds) == (60 if "exercise" in example else len(ROUNDS[example]))
    for step, (E, i, j, solving, alpha, after) in zip(rounds, ROUNDS[example], strict=False):
        move = step.move
        assert (list(step.before.E), move.i + 1, move.j + 1) == (fractions(E), i, j)
        assert [move.L, move.H, move.eta, move.unclipped, move.clipped] == fractions(solving)
        assert list(step.state.alpha) == fractions(alpha)
        assert [step.b1, step.b2, step.state.b, step.state.objective] == fractions(after)


def test_the_exercise_stops_within_the_tolerance_of_its_optimum():
    end = result(run("smo", "smo-exercise-7.2"))
    assert floats([*end["alpha"], end["b"]]) == pytest.approx([0.499764, 0, 1.999056, 0, 2.498819, -1.998583], abs=1e-6)


def test_a_small_C_gets_a_b_that_meets_kkt():
    played = run("smo", "smo-7.2-small-C")
    (settled,) = steps(played, Settled)
    assert list(steps(played, Updated)[-1].state.violation) == fractions("0 2/5 0")
    assert [*settled.interval, result(played)["b"]] == fractions("-2/5 -1/5 -3/10")
    assert list(result(played)["margins"]) == fractions("9/10 11/10 -1/10")


@pytest.mark.parametrize("kernel", GRAM)
def test_one_point_with_both_labels_ends(kernel):
    played = run("smo", "both-labels", kernel=kernel)
    assert steps(played, Updated)[0].move.eta == 0
    assert "cannot divide" in said(played, 4)
    assert status(played) == "done"
    assert list(result(played)["alpha"][:2]) == [1, 1]


def test_nothing_but_one_point_with_both_labels():
    end = result(run("smo", [[2, 2, 1], [2, 2, -1]], C="1/3"))
    assert [*end["alpha"], *end["w"], end["b"]] == fractions("1/3 1/3 0 0 0")


@pytest.mark.parametrize("kernel", GRAM)
@pytest.mark.parametrize(("rows", "C"), [(6, "1/20"), (7, "1"), (60, "1/100"), (60, "3")])
def test_every_step_is_feasible_and_current_and_the_end_agrees_with_scikit_learn(kernel, rows, C):
    X, y = overlapping(rows, rows)
    played, K, limit = run("smo", np.column_stack([X, y]), C=C, kernel=kernel), GRAM[kernel](X), float(Fraction(C))
    states = {id(step.state): step.state for step in played.replay.trace.steps if hasattr(step, "state")}
    for state in states.values():
        alpha = floats(state.alpha)
        assert alpha @ y == pytest.approx(0, abs=1e-10)
        assert 0 <= alpha.min() <= alpha.max() <= limit
        assert floats(state.E) == pytest.approx(K @ (alpha * y) + float(state.b) - y, abs=1e-7)
    assert (np.diff([float(state.objective) for state in states.values()]) < 1e-10).all()
    alpha, theirs = floats(result(played)["alpha"]), SVC(C=limit, kernel="precomputed", tol=1e-9).fit(K, y)
    assert worst_violation(alpha, y * (K @ (alpha * y) + float(result(played)["b"])), limit) <= 1.001e-3
    signed, among = theirs.dual_coef_[0], K[np.ix_(theirs.support_, theirs.support_)]
    best = signed @ among @ signed / 2 - np.abs(signed).sum()
    assert float(result(played)["objective"]) == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("scales", [(1, 1000), (1e5, 1e-2, 30), (1e9, 1e9)])
def test_unscaled_columns_end_with_no_duality_gap(scales):
    X, y = overlapping(1, 80, scales)
    played = run("smo", np.column_stack([X, y]), patience=50)
    end = result(played)
    margins = y * (X @ end["w"] + end["b"])
    assert "interior-point" in said(played, -2)
    assert worst_violation(end["alpha"], margins, 1) <= 1e-3
    assert np.abs(end["w"] - (end["alpha"] * y) @ X) / np.abs(X).sum(axis=0) == pytest.approx(0, abs=1e-8)
    assert end["w"] @ end["w"] / 2 + np.maximum(1 - margins, 0).sum() == pytest.approx(-end["objective"], rel=1e-6)


def test_a_run_that_cannot_meet_kkt_is_not_an_answer(monkeypatch):
    monkeypatch.setattr(smo, "solved_directly", lambda dual: None)
    X, y = overlapping(1, 40, (1e9, 1e9))
    played = run("smo", np.column_stack([X + 1e17, y]))
    assert steps(played, Stalled)
    assert (status(played), result(played)) == ("stopped", {})
    assert "not an answer" in said(played)
    windows(played)


def test_a_direct_finish_is_checked_like_any_other(monkeypatch):
    monkeypatch.setattr(smo, "solved_directly", lambda dual: dual.start())
    played = run("smo", "iris", patience=1)
    assert steps(played, SolvedDirectly)
    assert status(played) == "stopped"


def test_a_run_that_meets_the_time_limit_is_not_an_answer(monkeypatch):
    monkeypatch.setattr(limits, "RUN_SECONDS", 0)
    played = run("smo", "moons")
    assert (status(played), result(played)) == ("stopped", {})
    windows(played)


def test_an_unknown_first_point_is_refused():
    with pytest.raises(InputError):
        run("smo", first=9)


def test_a_small_run_in_floats_shows_every_step():
    rows = [[-1, 1, 1], [2, 6, -1], [8, -4, 1], [-3, 7, -1], [-2, 0, 1], [3, -5, 1], [1, -2, 1]]
    windows(run("smo", rows, kernel="gaussian"))


def test_practice_accepts_every_tied_point():
    played = run("smo", [[i, (-1) ** i] for i in range(14)], patience=1)
    assert list(played.replay.question_at(1).right) == list(range(14))
