"""Every lesson's questions and fresh problems. The marking of replies is tested in the browser."""

import pytest

from inputs.class_list import Student
from render.documents.worksheets import worksheets
from tests.support import run, status, windows
from tracers.catalog import catalog
from tracers.fresh import fresh_run, on_paper
from tracers.kit.questions import Pick


def questions(played):
    return list(filter(None, map(played.replay.question_at, range(len(played.replay.trace.steps)))))


@pytest.mark.parametrize("lesson", catalog())
def test_every_example_asks_something(lesson):
    assert len(questions(run(lesson))) >= 2
    for example in catalog()[lesson].examples:
        asked = questions(run(lesson, example))
        assert asked, example
        for pick in (question for question in asked if isinstance(question, Pick)):
            assert len(pick.options) >= 2
            assert pick.right
            assert set(pick.right) <= set(range(len(pick.options)))


@pytest.mark.parametrize("lesson", on_paper())
def test_a_hundred_seeds_give_solvable_problems_within_the_budget(lesson):
    entry = catalog()[lesson]
    runs = [fresh_run(entry, "en", f"2027{number:03}") for number in range(100)]
    assert {status(played) for played in runs} == {"done"}
    assert max(len(played.replay.trace.steps) for played in runs) <= entry.lesson.fresh.most_steps <= 45
    assert all(played.data.hand_sized and questions(played) for played in runs)
    assert len({played.problem for played in runs}) >= 97
    for played in runs[:3]:
        windows(played)


@pytest.mark.parametrize("lesson", on_paper())
def test_a_seed_is_one_problem_in_both_languages(lesson):
    entry = catalog()[lesson]
    english, again, chinese = (
        fresh_run(entry, *args) for args in [("en", "张三 A1"), ("en", " 张三 ａ1"), ("zh", "张三 A1")]
    )
    assert english.problem == again.problem
    assert [*map(type, english.replay.trace.steps)] == [*map(type, chinese.replay.trace.steps)]


@pytest.mark.parametrize("lesson", on_paper())
@pytest.mark.parametrize(("language", "name", "heading"), [("zh", "a.html", "<h1>"), ("en", "a.md", "\n# ")])
def test_sheets_and_keys(lesson, language, name, heading):
    sheets, key = worksheets(
        catalog()[lesson], language, [Student("1"), Student("<i>2", "<i>2")], name, lambda share: None
    )
    assert f"\n{sheets}".count(heading) == f"\n{key}".count(heading) == 2
    assert "<i>2" not in sheets + key
    assert len(key) > len(sheets)
