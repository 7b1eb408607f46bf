"""The one page that serves every lesson."""

import secrets
import time
from collections.abc import Mapping
from concurrent.futures import wait

import streamlit as st

from inputs import limits
from inputs.errors import InputError
from pages import chrome
from pages.desk import OWN, Desk
from pages.editor import data_editor
from pages.related import related_lessons
from pages.runs import RUNS, Played
from pages.server import PREFIX
from pages.settings import setting_widget, setting_widgets
from render.typeset import Typesetter
from tracers.assets import input_words
from tracers.catalog import Entry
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
            data_editor(desk, played.bundle.run if played else None, typesetter)
    if played:
        player(desk, played)
    related_lessons(desk, lessons, typesetter)


def open_desk(entry: Entry) -> Desk:
    desk: Desk | None = st.session_state.get("desk")
    if desk is None or desk.entry != entry:
        desk = st.session_state.desk = Desk(entry, st.session_state.setdefault("shelves", {}), chrome.language())
        desk.open_link(st.query_params.to_dict())
    if desk.language != chrome.language():
        desk.language = chrome.language()
        desk.refresh()
    return desk


def toolbar(desk: Desk, typesetter: Typesetter) -> bool:
    """Returns whether the learner has the data editor open."""
    say, entry = typesetter.word, desk.entry
    titles: dict[str, str] = {
        id: typesetter.prose_text(example["title"][desk.language]) for id, example in entry.examples.items()
    }
    shelf = {f"{OWN}-{own.number}": own for own in sorted(desk.shelf, key=lambda own: own.number)}
    for id, own in shelf.items():
        titles[id] = say("own_numbered", number=own.number) if own.seed is None else say("fresh_title", seed=own.seed)
    current = desk.source if isinstance(desk.source, str) else f"{OWN}-{desk.source.number}"
    key = f"example-{desk.revision}"
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        chrome.heading(entry.words["title"][desk.language])
        st.selectbox(
            say("examples"),
            list(titles),
            list(titles).index(current),
            format_func=titles.__getitem__,
            key=key,
            on_change=lambda: desk.choose(shelf.get(st.session_state[key], st.session_state[key])),
            label_visibility="collapsed",
            width=230 if entry.lesson.kind.typed else 330,
        )
        for name in entry.lesson.kind.typed:
            with st.container(width=280, key=f"typed-{name}"):
                setting_widget(desk, name, entry.reading[name], input_words("reading")[name], typesetter)
        with st.popover(say("settings"), key="settings"):
            setting_widgets(desk, entry.settings, entry.labels, typesetter)
            if entry.lesson.fresh:
                fresh_problem(desk, typesetter)
        editing = st.toggle(say("own_data"), key="editing")
        chrome.language_switch()
    return editing


def fresh_problem(desk: Desk, typesetter: Typesetter) -> None:
    with st.form("fresh"):
        st.text_input(typesetter.word("fresh_seed"), key="seed", max_chars=limits.CELL_CHARACTERS)
        st.form_submit_button(
            typesetter.word("practice_fresh"), on_click=lambda: open_fresh(desk, st.session_state.seed)
        )


def open_fresh(desk: Desk, seed: str = "") -> None:
    desk.load_fresh(seed.strip() or str(secrets.randbelow(100_000)))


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
        "problem": str(hash((played.bundle.run.problem.source, played.bundle.run.problem.changes))),
        "address": desk.address(),
        # The sidebar's link to this same page empties the address; changed options make the player restore it.
        "restore": None if st.query_params else time.monotonic(),
    }
    # A request for frames that have left the cache needs only the rerun, which plays the run again.
    events = {"on_gesture_change": edit, "on_fresh_change": lambda: open_fresh(desk), "on_expired_change": lambda: None}
    chrome.mount("player", options, played.opening, **events)
