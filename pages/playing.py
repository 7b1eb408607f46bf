"""What a lesson and a comparison share: choosing the input, running it, and the player."""

import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, Literal

import streamlit as st

from inputs import limits
from inputs.errors import InputError
from pages import chrome
from pages.desk import OWN, Desk
from pages.downloads import player_options
from pages.editor import data_editor
from pages.runs import RUNS, Played
from pages.settings import setting_widgets
from render.typeset import Typesetter
from tracers.assets import input_words
from tracers.comparison import Comparison
from tracers.solve import Problem


def example_menu(desk: Desk, typesetter: Typesetter, width: int | Literal["stretch"]) -> None:
    say, examples = typesetter.word, desk.entry.examples
    titles = {id: typesetter.prose_text(example["title"][desk.language]) for id, example in examples.items()}
    shelf = {f"{OWN}-{own.number}": own for own in sorted(desk.shelf, key=lambda own: own.number)}
    for id, own in shelf.items():
        titles[id] = say("own_numbered", number=own.number) if own.seed is None else say("fresh_title", seed=own.seed)
    current = desk.source if isinstance(desk.source, str) else f"{OWN}-{desk.source.number}"
    key = f"example-{desk.revision}"
    st.selectbox(
        say("examples"),
        list(titles),
        list(titles).index(current),
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: desk.choose(shelf.get(st.session_state[key], st.session_state[key])),
        label_visibility="collapsed",
        width=width,
    )


def typed_input(desk: Desk, typesetter: Typesetter) -> None:
    for name in desk.entry.lesson.kind.typed:
        with st.container(width=280, key=f"typed-{name}"):
            setting_widgets(desk, {name: desk.entry.reading[name]}, input_words("reading"), typesetter)


def play(desk: Desk, wanted: Problem | Comparison, editing: bool, typesetter: Typesetter) -> Played | None:
    """Runs it, and shows the data editor and any error."""
    # Both keep their place whether or not they are filled, so that the player below is never rebuilt.
    editor, status = st.container(key="editor"), st.empty()
    played, error = None, desk.complaint
    future, began = RUNS.start(wanted), time.monotonic()
    while wait([future], timeout=0.25).not_done:
        if (waited := time.monotonic() - began) > 0.9:
            working = typesetter.word("working", seconds=limits.RUN_SECONDS)
            status.progress(min(waited / limits.RUN_SECONDS, 1.0), working)
    status.empty()
    try:
        played = future.result()
    except InputError as refused:
        error = error or refused
    if error:
        with status:
            chrome.message(typesetter.message(error))
    if editing:
        with editor:
            data_editor(desk, played.bundle.run if played else None, typesetter)
    return played


def mount_player(desk: Desk, played: Played, address: dict[str, str], **events: Callable[[], None]) -> Any:
    options = player_options(played, address, "gesture" in events) | {"place": desk.place}
    # A request for frames that have left the cache needs only the rerun, which plays the run again.
    callbacks = {f"on_{name}_change": callback for name, callback in (events | {"expired": chrome.ignore}).items()}
    return chrome.mount("player", options, played.opening, **callbacks)
