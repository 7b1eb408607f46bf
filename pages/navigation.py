"""The pages, and the sidebar that lists them by chapter."""

from functools import cache, partial
from itertools import groupby

import streamlit as st

from pages import chrome
from pages.compare import compare_page
from pages.first_paint import page_style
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
    pages[""] = st.Page(partial(home_page, pages), title=say("home"), default=True)
    for id, show in (("compare", compare_page), ("worksheets", worksheets_page)):
        pages[id] = st.Page(show, title=say(id), url_path=id)
    for entry in catalog().values():
        title = entry.words["title"][language]
        pages[entry.id] = st.Page(partial(lesson_page, entry, pages), title=title, url_path=entry.id)
    # Streamlit's own list of fifty links adds a quarter to the time that a page takes to open.
    page = st.navigation(list(pages.values()), position="hidden")
    st.html(page_style())
    with st.sidebar:
        options = {"links": links(language), "current": page.url_path, "label": say("home")}
        chosen = chrome.mount("menu", options, b"", on_open_change=chrome.ignore).open
    if chosen in pages and chosen != page.url_path:
        st.switch_page(pages[chosen])
    page.run()


@cache
def links(language: str) -> str:
    def link(id: str, title: str) -> str:
        return f'<a href="./{id}?lang={language}" data-lesson="{id}">{title}</a>'

    say, chapters = Typesetter(language).word, read_words("words/course")["chapters"]
    parts = [f"<button>{say('skip_menu')}</button>"]
    parts += [link(id, say(id or "home")) for id in ("", "compare", "worksheets")]
    for chapter, entries in groupby(catalog().values(), lambda entry: entry.words["chapter"]):
        parts.append(f"<b>{chapters[chapter][language]}</b>")
        parts += [link(entry.id, entry.words["title"][language]) for entry in entries]
    return "".join(parts)
