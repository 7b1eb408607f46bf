"""A widget for each declared setting."""

from collections.abc import Mapping
from typing import Protocol

import streamlit as st

from inputs.settings import Choice, Declared
from render.typeset import Typesetter
from tracers.assets import Words


class Holder(Protocol):
    @property
    def revision(self) -> int: ...

    def text(self, name: str) -> str: ...

    def set(self, name: str, text: str) -> None: ...


def setting_widgets(
    holder: Holder, settings: Mapping[str, Declared], labels: Words, typesetter: Typesetter, group: str = "setting"
) -> None:
    for name, declared in settings.items():
        setting_widget(holder, name, declared, labels[name], typesetter.language, f"{group}-{name}-{holder.revision}")


def setting_widget(holder: Holder, name: str, declared: Declared, words: Words, language: str, key: str) -> None:
    text, label = holder.text(name), f"{words[language]} `{name}`"

    def change() -> None:
        holder.set(name, st.session_state[key] or "")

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
