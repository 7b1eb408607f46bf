"""Any input gives a problem or a message."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from inputs import stored
from inputs.errors import InputError
from inputs.files import grid_of, read_file, read_text
from inputs.numbers import as_fraction, literal
from inputs.settings import settle
from render.typeset import Typesetter
from tests.support import HOSTILE
from tracers.catalog import catalog

KINDS = list({id(entry.lesson.kind): entry.lesson.kind for entry in catalog().values()}.values())
AWKWARD = [
    "",
    "1",
    "2",
    "-1",
    "0",
    "1/0",
    "1,5",
    "1e400",
    "NA",
    "?",
    "yes",
    "No",
    "a",
    "ID",
    "parent",
    "from",
    "²",
    "٣",
]
CELLS = st.sampled_from([*AWKWARD, HOSTILE]) | st.integers(-3, 3).map(str) | st.text(max_size=4)
ROWS = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width - 1, max_size=width), max_size=6)
)


def problem_or_message(read):
    try:
        return read() is not None
    except InputError as error:
        return all(Typesetter(language).message(error) for language in ("zh", "en"))


@given(
    st.sampled_from([b"", b"PK\x03\x04", b"\xff\xfe", b"\xef\xbb\xbf", b"\x89PNG\r\n\x1a\n"]), st.binary(max_size=60)
)
def test_any_bytes(start, rest):
    for from_file in {kind.from_file for kind in KINDS}:
        assert problem_or_message(lambda from_file=from_file: from_file(start + rest, None))


@given(st.text(',;\t "\n，|1a.x^(', max_size=40) | st.text("[]()1,; a=→:&\\\n", max_size=20))
def test_any_pasted_text(text):
    for from_text in {kind.from_text for kind in KINDS}:
        assert problem_or_message(lambda from_text=from_text: from_text(text))


@given(ROWS)
def test_any_grid_as_any_kind(rows):
    for kind in KINDS:
        assert problem_or_message(lambda kind=kind: kind.read(grid_of(rows), settle(kind.reading, {})))


@given(CELLS | st.text("0123456789/.,;-e%() ", max_size=10))
def test_any_text_as_any_setting(text):
    for entry in catalog().values():
        for name in entry.settings:
            assert problem_or_message(lambda entry=entry, name=name: settle(entry.lesson.settings, {name: text}))


@given(st.fractions(-1000, 1000, max_denominator=1000), st.decimals(-1000, 1000, places=2))
def test_numbers_read_exactly(fraction, decimal):
    assert as_fraction(literal(str(fraction))) == fraction
    assert as_fraction(literal(str(decimal).replace(".", ","), ",")) == Fraction(decimal)


@given(
    st.lists(st.lists(st.integers(-999, 999), min_size=3, max_size=3), min_size=1, max_size=5), st.sampled_from(",;\t ")
)
def test_a_table_of_numbers_survives_any_separator(rows, separator):
    text = "\n".join(separator.join(map(str, row)) for row in rows)
    assert read_text(text) == read_file(text.encode()) == grid_of(rows)


@given(ROWS, st.dictionaries(st.text(max_size=3), st.text(max_size=3), max_size=2))
def test_links_and_saved_files_hold_the_whole_problem(rows, settings):
    grid = grid_of(rows)
    assert stored.from_link(stored.to_link(grid)) == grid
    assert stored.from_file(stored.to_file("svd", grid, settings)) == stored.Saved("svd", grid, settings)


@given(st.integers(0, 80), st.integers(0, 3), st.text(max_size=2))
def test_a_damaged_link_is_never_another_problem(at, cut, inserted):
    grid = grid_of([["x", "y"], [1, 2], [3, 4]])
    link = stored.to_link(grid)
    with suppress(InputError):
        assert stored.from_link(link[:at] + inserted + link[at + cut :]) == grid


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=1, max_size=5))
def test_a_table_of_numbers_survives_being_printed(rows):
    assert read_text(str(rows)) == read_text(repr(np.array(rows))) == read_text(str(np.array(rows))) == grid_of(rows)
