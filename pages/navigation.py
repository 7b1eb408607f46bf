"""The sidebar: home, then the lessons by chapter."""

from functools import partial

import streamlit as st

from pages import chrome
from pages.compare import compare_page
from pages.home import home_page
from pages.lesson import lesson_page
from pages.worksheets import worksheets_page
from render.typeset import Typesetter
from tracers.assets import ASSETS, read_words
from tracers.catalog import catalog


def main() -> None:
    language = chrome.language()
    st.set_page_config(page_icon=(ASSETS / "icon.svg").read_text(), layout="wide", initial_sidebar_state=200)
    pages: dict[str, st.Page] = {}
    say = Typesetter(language).word
    home = st.Page(partial(home_page, pages), title=say("home"), default=True)
    pages["compare"] = st.Page(compare_page, title=say("compare"), url_path="compare")
    chapters = {"": [home, pages["compare"], st.Page(worksheets_page, title=say("worksheets"), url_path="worksheets")]}
    for entry in catalog().values():
        title, chapter = entry.words["title"][language], read_words("words/course")["chapters"][entry.words["chapter"]]
        pages[entry.id] = st.Page(partial(lesson_page, entry, pages), title=title, url_path=entry.id)
        chapters.setdefault(chapter[language], []).append(pages[entry.id])
    page = st.navigation(chapters, expanded=True)
    st.html(chrome.page_style())
    page.run()
