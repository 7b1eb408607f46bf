"""The sidebar: home, then the lessons by chapter."""

from functools import partial

import streamlit as st

from pages import chrome
from pages.home import home_page
from pages.lesson import lesson_page
from render.typeset import Typesetter
from tracers.catalog import ASSETS, catalog, read_words


def main() -> None:
    language = chrome.language()
    st.set_page_config(page_icon=(ASSETS / "icon.svg").read_text(), layout="wide", initial_sidebar_state=200)
    lessons: dict[str, st.Page] = {}
    chapters = {"": [st.Page(partial(home_page, lessons), title=Typesetter(language).word("home"), default=True)]}
    for entry in catalog().values():
        title, chapter = entry.words["title"][language], read_words("words/course")["chapters"][entry.words["chapter"]]
        lessons[entry.id] = st.Page(partial(lesson_page, entry, lessons), title=title, url_path=entry.id)
        chapters.setdefault(chapter[language], []).append(lessons[entry.id])
    page = st.navigation(chapters, expanded=True)
    st.html(chrome.page_style())
    page.run()
