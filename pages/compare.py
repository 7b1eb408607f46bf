"""The page on which runs are stepped side by side."""

from collections.abc import Mapping

import streamlit as st

from inputs.errors import InputError
from pages import chrome
from pages.bench import Bench
from pages.playing import example_menu, mount_player, play, typed_input
from pages.settings import setting_widgets
from render.compared import TAGS
from render.typeset import Typesetter
from tracers.catalog import catalog
from tracers.comparison import presets, rivals


def compare_page() -> None:
    bench: Bench = chrome.kept("compare", lambda: open_bench(st.query_params.to_dict()))
    desk = bench.desk
    desk.speak(chrome.language())
    typesetter = Typesetter(desk.language, desk.entry.words)
    editing = toolbar(bench, typesetter)
    if played := play(desk, bench.comparison(), editing, typesetter):
        mount_player(desk, played, bench.address())


def open_bench(query: Mapping[str, str]) -> Bench:
    shelves = st.session_state.setdefault("shelves", {})
    try:
        return Bench.from_link(query, shelves, chrome.language())
    except InputError as error:
        bench = Bench.from_link({}, shelves, chrome.language())
        bench.desk.complaint = error
        return bench


def toolbar(bench: Bench, typesetter: Typesetter) -> bool:
    """Returns whether the learner has the data editor open."""
    say, desk = typesetter.word, bench.desk
    titles = {id: words["title"][desk.language] for id, words in presets().items()}
    key = f"preset-{desk.revision}"
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        chrome.heading(say("compare"))
        st.selectbox(
            say("compare"),
            list(titles),
            list(titles).index(bench.preset) if bench.preset else None,
            format_func=titles.__getitem__,
            key=key,
            on_change=lambda: chrome.keep(
                "compare", open_bench({"preset": st.session_state[key] or next(iter(titles))})
            ),
            placeholder=say("compare_own"),
            label_visibility="collapsed",
            width=270,
        )
        with st.popover(TAGS[0], key="run-1", help=say("compare_run", number=1)):
            example_menu(desk, typesetter, "stretch")
            typed_input(desk, typesetter)
            setting_widgets(desk, desk.entry.settings, desk.entry.labels, typesetter)
        for place in range(len(bench.others)):
            with st.popover(TAGS[place + 1], key=f"run-{place + 2}", help=say("compare_run", number=place + 2)):
                rival_settings(bench, place, typesetter)
        editing = st.toggle(say("own_data"), key="editing")
        chrome.language_switch()
    return editing


def rival_settings(bench: Bench, place: int, typesetter: Typesetter) -> None:
    rival, key = bench.others[place], f"rival-{place}-{bench.desk.revision}"
    titles = {entry.id: entry.words["title"][typesetter.language] for entry in rivals(bench.desk.entry)}
    st.selectbox(
        typesetter.word("compare_lesson"),
        list(titles),
        list(titles).index(rival.entry.id),
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: bench.replace(place, catalog()[st.session_state[key]]),
    )
    setting_widgets(rival, rival.entry.settings, rival.entry.labels, typesetter, key)
