"""The page on which a teacher makes worksheets."""

import streamlit as st

from inputs.class_list import students_of
from inputs.errors import InputError
from inputs.files import read_text
from pages import chrome
from render.documents.worksheets import WRITERS, worksheets
from render.typeset import Typesetter
from tracers.catalog import catalog
from tracers.fresh import on_paper


def worksheets_page() -> None:
    language, lessons = chrome.language(), on_paper()
    typesetter = Typesetter(language)
    say = typesetter.word
    chrome.top_of_page(say("worksheets"))
    st.write(say("worksheets_help"))
    if "worksheet_lesson" not in st.session_state and st.query_params.get("lesson") in lessons:
        st.session_state.worksheet_lesson = st.query_params["lesson"]
    titles = {id: catalog()[id].words["title"][language] for id in lessons}
    with st.container(border=True, width=640):
        lesson = st.selectbox(say("worksheet_lesson"), lessons, format_func=titles.__getitem__, key="worksheet_lesson")
        seeds = st.text_area(say("worksheet_seeds"), "1", height=200, key="worksheet_seeds")
        formats = {".html": "HTML", ".md": "Markdown"}
        suffix = st.radio(
            say("worksheet_format"), WRITERS, format_func=formats.__getitem__, horizontal=True, key="worksheet_format"
        )
        if not st.button(say("worksheet_make"), type="primary", key="make"):
            return
        bar = st.empty()
        try:
            listed = students_of(read_text(seeds)) if seeds.strip() else []
            sheets, key = worksheets(catalog()[lesson], language, listed, lesson + suffix, bar.progress)
        except InputError as error:
            chrome.message(typesetter.message(error))
            return
        with st.container(horizontal=True):
            st.download_button(say("worksheet_sheet"), sheets, lesson + suffix, on_click="ignore")
            st.download_button(say("worksheet_key"), key, f"{lesson}-key{suffix}", on_click="ignore")
