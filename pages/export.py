"""The dialog that saves a run as a file."""

import streamlit as st

from inputs.errors import InputError
from pages import chrome
from render.exports.formats import FORMATS, OF_ONE_STEP, OF_SOME_STEPS, USUAL_PAGES, export
from render.typeset import Typesetter
from tracers.solve import Run


def export_dialog(run: Run, step: int, typesetter: Typesetter) -> None:
    st.dialog(typesetter.word("export"), width="medium")(choices)(run, step, typesetter)


def choices(run: Run, step: int, typesetter: Typesetter) -> None:
    say, steps = typesetter.word, None
    form = st.radio(say("export_format"), FORMATS, format_func=lambda form: say(f"export_{form}"))
    if form in OF_ONE_STEP:
        steps = st.text_input(say("export_step"), str(step))
    elif form in OF_SOME_STEPS:
        steps = st.text_input(say("export_steps"), placeholder=say("export_usual", count=USUAL_PAGES))
    if not st.button(say("export_make"), type="primary"):
        return
    bar = st.empty()
    try:
        content = export(run, form, steps and steps.strip(), bar.progress)
    except InputError as error:
        chrome.message(typesetter.message(error))
        return
    bar.download_button(say("export_download"), content, f"{run.problem.lesson}.{form}", on_click="ignore")
