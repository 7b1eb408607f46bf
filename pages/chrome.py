"""What all pages share: the heading with its language switch, messages, and the browser-side component."""

import html
import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.downloads import static_folder
from pages.first_paint import title_html
from tracers.assets import LANGUAGE_NAMES, LANGUAGES, nearest_language


def language() -> str:
    """The link's at first, or else the browser's; after that, the learner's choice."""
    if "language" not in st.session_state:
        st.session_state.language = nearest_language(st.query_params.get("lang") or st.context.locale or "")
    return st.session_state.language


def language_switch() -> None:
    def switch() -> None:
        st.session_state.language = st.session_state.language_switch or language()

    st.session_state.language_switch = language()
    st.segmented_control(
        "中文 / English",
        LANGUAGES,
        format_func=LANGUAGE_NAMES.__getitem__,
        key="language_switch",
        on_change=switch,
        label_visibility="collapsed",
    )


def heading(title: str) -> None:
    st.html(title_html(title), width="stretch")


def keep(page: str, state: Any) -> None:
    st.session_state.page = page, state


def kept(page: str, make: Callable[[], Any]) -> Any:
    """A page's state lasts until the learner goes to another page, so that each visit starts from its link."""
    if st.session_state.get("page", (None,))[0] != page:
        keep(page, make())
    return st.session_state.page[1]


def ignore() -> None:
    """The component reports only those events that have a callback."""


def top_of_page(title: str) -> None:
    """For pages without a player."""
    keep(title, None)
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        heading(title)
        language_switch()


def message(text: str, style: str = "error") -> None:
    """Not st.error or st.caption, which would read the learner's text as Markdown."""
    role = ' role="alert"' * (style == "error")
    st.html(f'<div class="mlr-{style}"{role}>{html.escape(text)}</div>')


def mount(module: str, options: dict[str, Any], bundle: bytes, **callbacks: Callable[[], None]) -> Any:
    """Show one of the modules in assets/player. Its data is a line of options, then the gzipped bundle."""
    loader = f"""export default async (component) => {{
        const {{ mount }} = await import(new URL("{static_folder()}/streamlit.js", location.href));
        return mount(component);
    }}"""
    component = st.components.v2.component("mlreplay", js=loader, isolate_styles=False)
    return component(key=module, data=json.dumps(options | {"module": module}).encode() + b"\n" + bundle, **callbacks)  # type: ignore[arg-type]
