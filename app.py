"""ML Replay. Start it with `mlreplay`, or with `streamlit run app.py`."""

import streamlit as st

from pages.navigation import main
from pages.server import MIDDLEWARE, lifespan, routes

app = st.App(main, routes=routes(), middleware=MIDDLEWARE, lifespan=lifespan)
