"""The one page that serves every lesson."""

import time
from collections.abc import Mapping
from concurrent.futures import wait

import streamlit as st

from inputs import limits
from inputs.errors import InputError
from pages import chrome
from pages.desk import OWN, Desk
from pages.editor import data_editor
from pages.runs import RUNS, Played
from pages.server import PREFIX
from pages.settings import setting_widgets
from render.typeset import Typesetter
from tracers.catalog import Entry, catalog
from tracers.gestures import apply_gesture


def lesson_page(entry: Entry, lessons: Mapping[str, st.Page]) -> None:
    desk = open_desk(entry)
    typesetter = Typesetter(desk.language, entry.words)
    editing = toolbar(desk, typesetter)
    # Both keep their place whether or not they are filled, so that the player below is never rebuilt.
    editor, status = st.container(key="editor"), st.empty()
    played, error = None, desk.complaint
    try:
        played = play(desk, typesetter, status)
    except InputError as refused:
        error = error or refused
    if error:
        with status:
            chrome.message(typesetter.message(error))
    if editing:
        with editor:
            data_editor(desk, played and played.bundle.run, typesetter)
    if played:
        player(desk, played)
    related_lessons(desk, lessons, typesetter)


def open_desk(entry: Entry) -> Desk:
    desk: Desk | None = st.session_state.get("desk")
    if desk is None or desk.entry != entry:
        desk = st.session_state.desk = Desk(entry, st.session_state.setdefault("shelf", {}), chrome.language())
        desk.open_link(st.query_params.to_dict())
    if desk.language != chrome.language():
        desk.language = chrome.language()
        desk.refresh()
    return desk


def toolbar(desk: Desk, typesetter: Typesetter) -> bool:
    """Returns whether the learner has the data editor open."""
    say, entry = typesetter.word, desk.entry
    titles = {id: typesetter.prose_text(example["title"][desk.language]) for id, example in entry.examples.items()}
    titles |= {OWN: say("own_data")} if desk.own else {}
    key = f"example-{desk.revision}"
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        chrome.heading(entry.words["title"][desk.language])
        st.selectbox(
            say("examples"),
            list(titles),
            list(titles).index(desk.example),
            format_func=titles.__getitem__,
            key=key,
            on_change=lambda: desk.choose(st.session_state[key]),
            label_visibility="collapsed",
            width=330,
        )
        with st.popover(say("settings"), key="settings"):
            setting_widgets(desk, entry.settings, entry.words["settings"], typesetter)
        editing = st.toggle(say("own_data"), key="editing")
        chrome.language_switch()
    return editing


def play(desk: Desk, typesetter: Typesetter, status: st.delta_generator.DeltaGenerator) -> Played:
    future, began = RUNS.start(desk.problem()), time.monotonic()
    while wait([future], timeout=0.25).not_done:
        if (waited := time.monotonic() - began) > 0.9:
            status.progress(
                min(waited / limits.RUN_SECONDS, 1.0), typesetter.word("working", seconds=limits.RUN_SECONDS)
            )
    status.empty()
    return future.result()


def player(desk: Desk, played: Played) -> None:
    def edit() -> None:
        if not (gesture := st.session_state.player.get("gesture")):
            return
        try:
            change = apply_gesture(played.bundle.run, gesture)
            if change.grid is not None:
                desk.edit(change.grid)
            if change.setting:
                desk.set(*change.setting, keep_place=True)
            desk.refresh()
        except InputError as error:
            desk.complaint = error

    options = {
        "frames": f"{PREFIX}/frames/{played.key}",
        "place": desk.place,
        "address": desk.address(),
        # The sidebar's link to this same page empties the address; changed options make the player restore it.
        "restore": None if st.query_params else time.monotonic(),
    }
    # A request for frames that have left the cache needs only the rerun, which plays the run again.
    chrome.mount("player", options, played.opening, on_gesture_change=edit, on_expired_change=lambda: None)


def related_lessons(desk: Desk, lessons: Mapping[str, st.Page], typesetter: Typesetter) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(typesetter.word("related"), width="content")
        for id in desk.entry.words["related"]:
            carries = desk.example == OWN and catalog()[id].lesson.kind.name == desk.entry.lesson.kind.name
            st.page_link(lessons[id], query_params={"example": OWN} if carries else None)
