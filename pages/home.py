"""The home page."""

from collections.abc import Mapping

import streamlit as st

from pages import chrome
from render.home import home_bundle


def home_page(lessons: Mapping[str, st.Page]) -> None:
    chrome.top_of_page("ML Replay")
    language = chrome.language()
    chosen = chrome.mount("home", {"address": {"lang": language}}, home_bundle(language), on_open_change=chrome.ignore)
    if chosen.open in lessons:
        st.switch_page(lessons[chosen.open])
