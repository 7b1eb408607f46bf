"""A widget for each declared setting."""

from collections.abc import Mapping

import streamlit as st

from inputs.settings import Choice, Declared
from pages.desk import Desk
from render.typeset import Typesetter
from tracers.assets import Words


def setting_widgets(desk: Desk, settings: Mapping[str, Declared], labels: Words, typesetter: Typesetter) -> None:
    for name, declared in settings.items():
        setting_widget(desk, name, declared, labels[name], typesetter)


def setting_widget(desk: Desk, name: str, declared: Declared, words: Words, typesetter: Typesetter) -> None:
    language, key, text = desk.language, f"setting-{name}-{desk.revision}", desk.text(name)
    label = f"{words[language]} `{name}`"

    def change() -> None:
        desk.set(name, st.session_state[key] or "")

    if isinstance(declared.parse, Choice):
        options = declared.parse.options
        st.selectbox(
            label,
            options,
            options.index(text.lower()) if text.lower() in options else None,
            format_func=lambda option: words["options"][option][language],
            key=key,
            on_change=change,
        )
    else:
        hint = words["hint"][language] if "hint" in words else declared.default
        st.text_input(label, text, key=key, on_change=change, placeholder=hint)
