"""The learner's own data: the ways in, an editable sheet, and how it was read."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from inputs import stored
from inputs.errors import InputError
from inputs.files import Grid, grid_of, sheet_names
from inputs.generate import Recipe, generate
from inputs.settings import Declared, declared, settle
from pages import chrome
from pages.desk import Desk
from pages.settings import setting_widgets
from render.typeset import Typesetter
from tracers.assets import input_words
from tracers.solve import Run


def data_editor(desk: Desk, run: Run | None, typesetter: Typesetter) -> None:
    say, kind = typesetter.word, desk.entry.lesson.kind
    reading = {name: declared for name, declared in desk.entry.reading.items() if name not in kind.typed}
    offered: dict[str, tuple[object, Callable[[], None]]] = {
        "upload": (True, partial(upload_file, desk, typesetter)),
        "paste": (True, partial(paste_box, desk, typesetter)),
        "generate": (kind.shapes, partial(generator, desk, typesetter)),
        "reading": (reading, partial(reading_options, desk, reading, typesetter)),
        "keep": (True, partial(keeping, desk, typesetter)),
    }
    tabs = {say(key): show for key, (wanted, show) in offered.items() if wanted}
    ways, sheet = st.container(border=True).columns([5, 6])
    for tab, show in zip(ways.tabs(list(tabs)), tabs.values(), strict=True):
        with tab:
            show()
    with sheet:
        has_cells = kind.has_cells(desk.problem().grid) if callable(kind.has_cells) else kind.has_cells
        if has_cells:
            editable_sheet(desk)
        notes = " ".join(map(typesetter.message, run.data.table.notes)) if run else ""
        chrome.message(notes or say("sheet_help") * has_cells, "note")


def paste_box(desk: Desk, typesetter: Typesetter) -> None:
    def read() -> tuple[Grid, dict[str, str]]:
        return desk.entry.lesson.kind.from_text(st.session_state.pasted), {}

    with st.form("paste", border=False):
        st.text_area(typesetter.word("paste_help"), key="pasted", height=150)
        st.form_submit_button(typesetter.word("use"), on_click=attempt, args=(desk, read))


def reading_options(desk: Desk, reading: Mapping[str, Declared], typesetter: Typesetter) -> None:
    with st.container(horizontal=True, key="reading"):
        setting_widgets(desk, reading, input_words("reading"), typesetter)


def attempt(desk: Desk, read: Callable[[], tuple[Grid, Mapping[str, str]]]) -> None:
    """Input that cannot even be read as a grid leaves the current problem alone."""
    try:
        desk.load(*read())
    except InputError as error:
        desk.complaint = error


def upload_file(desk: Desk, typesetter: Typesetter) -> None:
    say, key = typesetter.word, f"upload-{desk.entry.id}"

    def read(sheet_key: str | None) -> tuple[Grid, dict[str, str]]:
        return desk.entry.open_file(st.session_state[key].getvalue(), sheet_key and st.session_state[sheet_key])

    def load(sheet_key: str | None = None) -> None:
        if st.session_state[key]:
            attempt(desk, partial(read, sheet_key))

    file = st.file_uploader(
        say("upload_help", megabytes=desk.entry.lesson.kind.file_bytes // 10**6), key=key, on_change=load
    )
    sheets: list[str] = []
    with suppress(InputError):  # Already reported when the file was read.
        sheets = sheet_names(file.getvalue()) if file else []
    if file and len(sheets) > 1:
        sheet_key = f"sheet-{file.file_id}"
        st.selectbox(say("sheet"), sheets, None, key=sheet_key, on_change=load, args=(sheet_key,), placeholder="")
    chrome.message(say(f"format_{desk.entry.lesson.kind.name}"), "note")


def generator(desk: Desk, typesetter: Typesetter) -> None:
    say, kind = typesetter.word, desk.entry.lesson.kind

    def make() -> tuple[Grid, dict[str, str]]:
        recipe = settle(Recipe, {name: st.session_state[f"recipe-{name}"] for name in declared(Recipe)})
        return generate(st.session_state[f"shape-{kind.name}"], recipe, kind.labelled), {}

    with st.form("generate", border=False):
        st.selectbox(
            say("shape"), kind.shapes, format_func=lambda shape: say(f"shape_{shape}"), key=f"shape-{kind.name}"
        )
        with st.container(horizontal=True):
            for name, entry in declared(Recipe).items():
                st.text_input(say(f"recipe_{name}"), entry.default, key=f"recipe-{name}")
        st.form_submit_button(say("use"), on_click=attempt, args=(desk, make))


def keeping(desk: Desk, typesetter: Typesetter) -> None:
    problem = desk.problem()
    chrome.message(
        typesetter.word("link_too_small" if desk.address().get("example") == "own" else "link_holds"), "note"
    )
    st.download_button(
        typesetter.word("save"),
        partial(stored.to_file, problem.lesson, problem.grid, problem.texts()),
        f"{problem.lesson}.mlreplay.json",
        "application/json",
        on_click="ignore",
    )


def editable_sheet(desk: Desk) -> None:
    """The grid as a spreadsheet shows it, header included, with a spare column and spare rows to type in."""
    import pandas as pd  # Only learners who open the editor pay for it.

    # The widget reports all changes since it was given its cells, so those must stay as they were.
    revision, grid = st.session_state.get("sheet_start", (None, ()))
    key = f"sheet-{desk.revision}"
    if revision != desk.revision or key not in st.session_state:
        grid = desk.problem().grid
        st.session_state.sheet_start = desk.revision, grid
    letters = [column_letters(place) for place in range(max(map(len, grid), default=1) + 1)]
    rows = [[*row, *[""] * (len(letters) - len(row))] for row in (*grid, *[()] * 20)]

    def change() -> None:
        try:
            desk.edit(edited(rows, letters, st.session_state[key]["edited_rows"]))
        except InputError as error:
            desk.complaint = error

    frame = pd.DataFrame(rows, range(1, len(rows) + 1), letters)
    st.data_editor(frame, height=230, row_height=26, key=key, on_change=change, disabled=["_index"], placeholder="")


def edited(rows: list[list[str]], letters: list[str], changes: Mapping[int, Mapping[str, Any]]) -> Grid:
    return grid_of(
        [changes.get(line, {}).get(letter, cell) for letter, cell in zip(letters, row, strict=True)]
        for line, row in enumerate(rows)
    )


def column_letters(place: int) -> str:
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
