import streamlit as st

from gd_ui import frame, work
from gd_ui.page import page
from gd_ui.panels import descent, home

LEAD = (
    "Watch a computer fit a line to data by walking downhill, see every digit of its arithmetic, "
    "and learn why it sometimes crawls or explodes."
)

with page("Home", LEAD):
    with frame.above_charts():
        home.ways_in()
    run = work.current_run()
    descent.panel(run, gradients=False)
    st.html(descent.key(run))
    st.page_link("pages/3_Step_through.py", label="See each of these steps worked out →")
    home.lesson_list()
    home.glossary()
