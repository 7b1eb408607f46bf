"""The one page that serves every lesson."""

import secrets
from collections.abc import Mapping

import streamlit as st

from inputs import limits
from inputs.errors import InputError
from pages import chrome
from pages.desk import Desk
from pages.export import export_dialog
from pages.playing import example_menu, mount_player, play, typed_input
from pages.related import related_lessons
from pages.settings import setting_widgets
from render.typeset import Typesetter
from tracers.catalog import Entry
from tracers.gestures import apply_gesture
from tracers.solve import Run


def lesson_page(entry: Entry, pages: Mapping[str, st.Page]) -> None:
    desk: Desk = chrome.kept(entry.id, lambda: open_desk(entry))
    desk.speak(chrome.language())
    typesetter = Typesetter(desk.language, entry.words)
    editing = toolbar(desk, typesetter)
    if played := play(desk, desk.problem(), editing, typesetter):
        run = played.bundle.run
        events = {"gesture": lambda: edit(desk, run), "fresh": lambda: open_fresh(desk)}
        asked = mount_player(desk, played, desk.address(), **events, compare=chrome.ignore, export=chrome.ignore)
        if asked.compare:
            st.switch_page(pages["compare"], query_params={"lessons": f"{entry.id},{entry.id}"} | desk.address())
        if asked.export:
            export_dialog(run, asked.export, typesetter)
    related_lessons(desk, pages, typesetter)


def open_desk(entry: Entry) -> Desk:
    desk = Desk(entry, st.session_state.setdefault("shelves", {}), chrome.language())
    desk.open_link(st.query_params.to_dict())
    return desk


def toolbar(desk: Desk, typesetter: Typesetter) -> bool:
    """Returns whether the learner has the data editor open."""
    say, entry = typesetter.word, desk.entry
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        chrome.heading(entry.words["title"][desk.language])
        example_menu(desk, typesetter, 230 if entry.lesson.kind.typed else 330)
        typed_input(desk, typesetter)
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


def edit(desk: Desk, run: Run) -> None:
    if not (gesture := st.session_state.player.get("gesture")):
        return
    try:
        change = apply_gesture(run, gesture)
        if change.grid is not None:
            desk.edit(change.grid)
        if change.setting:
            desk.set(*change.setting, keep_place=True)
        desk.refresh()
    except InputError as error:
        desk.complaint = error
