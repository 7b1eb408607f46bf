"""Links to other lessons, which take the learner's data or tree along."""

from collections.abc import Mapping

import streamlit as st

from pages.desk import OWN, Desk
from render.typeset import Typesetter
from tracers.catalog import Entry


def related_lessons(desk: Desk, lessons: Mapping[str, st.Page], typesetter: Typesetter) -> None:
    related = [entry for group in desk.entry.links.values() for entry in group]
    with st.container(horizontal=True, vertical_alignment="center", key="related"):
        for name, group in desk.entry.links.items():
            st.caption(typesetter.word(name), width="content")
            for entry in group:
                keeps_data = not isinstance(desk.source, str) and same_kind(entry, desk.entry)
                st.page_link(lessons[entry.id], query_params={"example": OWN} if keeps_data else None)
    carried = desk.entry.words.get("carries", {})
    takers = [entry for entry in related if carried and set(carried) <= set(entry.settings)]
    if not takers:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="carry"):
        st.caption(typesetter.word("carry"), width="content")
        for entry in takers:
            if st.button(entry.words["title"][desk.language], key=f"carry-{entry.id}"):
                problem = desk.problem()
                if isinstance(desk.source, str):
                    desk.load(problem.grid, problem.texts())
                shared = {name: desk.text(name) for name in desk.entry.settings if name in entry.settings}
                settings = {name: text for name, text in shared.items() if text} | carried
                st.switch_page(lessons[entry.id], query_params={"example": OWN, **settings})


def same_kind(one: Entry, other: Entry) -> bool:
    return one.lesson.kind.name == other.lesson.kind.name
