"""The usual way to step an algorithm in Streamlit, and a bare Plotly slider: a Streamlit script of its own."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

STEPS = 40
AXES: dict[str, object] = {"xaxis": {"range": [-3, 3]}, "yaxis": {"range": [-3, 3]}}
rows = int(st.query_params.get("rows", 3))
points = np.random.default_rng(0).normal(size=(rows, 2))


def traces(step: int) -> list[go.Scatter]:
    line = go.Scatter(x=[-3, 3], y=[-step / 20, step / 20], mode="lines")
    return [go.Scatter(x=points[:, 0], y=points[:, 1], mode="markers"), line]


@st.fragment
def stepper() -> None:
    step = st.session_state.step = st.session_state.get("step", 0) + st.button("Next")
    st.plotly_chart(go.Figure(traces(step), AXES), key="plot")
    st.table({"k": range(step, step + 8), "w": np.arange(step, step + 8) / 20})
    st.latex(rf"w \leftarrow w + \eta y_i x_i = \frac{{{step}}}{{20}}")


def slider() -> None:
    at_once = {"mode": "immediate", "frame": {"duration": 0, "redraw": False}, "transition": {"duration": 0}}
    stops = [{"method": "animate", "label": str(step), "args": [[str(step)], at_once]} for step in range(STEPS)]
    frames = [go.Frame(data=traces(step)[1:], traces=[1], name=str(step)) for step in range(STEPS)]
    st.plotly_chart(go.Figure(traces(0), AXES | {"sliders": [{"steps": stops}]}, frames))


if "slider" in st.query_params:
    slider()
else:
    stepper()
