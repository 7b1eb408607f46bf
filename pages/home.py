"""The home page."""

from collections.abc import Mapping

import streamlit as st

from pages import chrome
from pages.server import packed_home


def home_page(lessons: Mapping[str, st.Page]) -> None:
    chrome.top_of_page("ML Replay")
    language = chrome.language()
    chosen = chrome.mount("home", {"address": {"lang": language}}, packed_home(language), on_open_change=chrome.ignore)
    if chosen.open in lessons:
        st.switch_page(lessons[chosen.open])
