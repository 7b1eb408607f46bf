import json

import pytest

from algorithms.perceptron.steps import Updated
from inputs.errors import InputError
from pages.bench import Bench
from render.compared import ComparisonBundle
from tests.support import run, steps
from tracers.assets import LANGUAGES
from tracers.catalog import catalog
from tracers.comparison import Comparison, on_same_input, presets, ready_made


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("preset", presets())
def test_a_ready_made_comparison_shows_every_step_of_runs_on_one_input(preset, language):
    comparison = ready_made(preset, language)
    assert (
        Bench.from_link({"preset": preset}, {}, language).comparison().problems[0].grid == comparison.problems[0].grid
    )
    assert len({problem.grid for problem in comparison.problems}) == 1
    compared = ComparisonBundle(comparison)
    assert len(set(compared.labels)) == len(compared.runs)
    assert (compared.parting is None) == (preset == "perceptrons")
    for played, shown in zip(compared.runs, zip(*compared.joint, strict=True), strict=True):
        assert sorted(shown) == list(shown) and set(shown) == set(range(len(played.replay.trace.steps)))
    assert json.loads(compared.window(0))["frames"]


def test_two_learning_rates_part_at_the_first_update():
    first = run("perceptron")
    second = on_same_input(first.problem, catalog()["perceptron"], {"eta": "1/2"})
    compared = ComparisonBundle(Comparison((first.problem, second)))
    step, _ = compared.parting
    assert first.replay.trace.steps[compared.joint[step][0]] is steps(first, Updated)[0]


def test_another_lesson_gets_the_data_and_the_settings_that_it_knows():
    first = run("perceptron", [[0, 1, "a"], [2, 0, "b"]], eta="1/3", positive="b").problem
    assert dict(on_same_input(first, catalog()["smo"], {"C": "2"}).changes) == {"positive": "b", "C": "2"}
    assert on_same_input(first, catalog()["smo"], {}).grid == first.grid


def test_a_link_reopens_the_same_comparison():
    bench = Bench.from_link({"lessons": "kmeans,kmeans", "k": "3", "2.init": "random"}, {}, "en")
    assert Bench.from_link(bench.address(), {}, "en").comparison() == bench.comparison()


@pytest.mark.parametrize("lessons", ["kmeans", "kmeans,id3", "kmeans,", ",".join(["kmeans"] * 6)])
def test_runs_that_cannot_be_compared_are_refused(lessons):
    with pytest.raises(InputError):
        Bench.from_link({"lessons": lessons}, {}, "en")
