"""Every lesson, given input that it was not written around, shows a run or a message."""

import html
import re

import pytest

from inputs.errors import InputError
from inputs.generate import Recipe, generate
from inputs.numbers import is_number
from inputs.settings import Choice
from render.typeset import Typesetter
from tests.support import HOSTILE, documents, run, windows
from tracers.assets import LANGUAGES
from tracers.catalog import catalog


def shown(lesson, source, **settings):
    """All the markup of a run and its printed solution, or else its message twice."""
    try:
        played = run(lesson, source, **settings)
    except InputError as error:
        messages = [Typesetter(language).message(error) for language in LANGUAGES]
        assert all(messages)
        return html.escape(messages[1]), messages[1]
    head, loaded = windows(played)
    return " ".join([head["shell"], *(str(part) for window in loaded for part in window.values())]), documents(played)[
        0
    ]


@pytest.mark.parametrize("lesson", catalog())
def test_generated_input(lesson):
    kind = catalog()[lesson].lesson.kind
    for shape, rows in zip(kind.shapes * 3, (4, 7, 40), strict=False):
        markup, _ = shown(lesson, generate(shape, Recipe(rows, 1, lesson), kind.labelled))
        assert not re.search(r"\bnan\b|<merror", markup)


@pytest.mark.parametrize("lesson", catalog())
def test_odd_settings(lesson):
    for name, declared in catalog()[lesson].settings.items():
        choices = declared.parse.options if isinstance(declared.parse, Choice) else ("0", "-1", "1e999999999")
        for text in (*choices, HOSTILE):
            markup, _ = shown(lesson, None, **{name: text})
            assert not re.search(r"\bnan\b|<merror|<b>a_b", markup), (name, text)


@pytest.mark.parametrize("lesson", catalog())
def test_the_learners_text_stays_text(lesson):
    grid = run(lesson).problem.grid
    words = [cell for row in grid[:2] for cell in row if cell and not is_number(cell)]
    for word in dict.fromkeys([*words[1:2], *words[len(grid[0]) - 1 :: 3][:2]] if words else ()):
        markup, text = shown(lesson, [[HOSTILE if cell == word else cell for cell in row] for row in grid])
        assert "<b>a_b" not in markup
        assert text.count("a_b") == text.count(HOSTILE)
