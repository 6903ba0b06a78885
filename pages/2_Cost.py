import streamlit as st

from gd_ui import frame, stage
from gd_ui.page import page
from gd_ui.panels import controls, cost_views

LEAD = (
    "Every line ŷ = w·x + b has a cost J. Together the costs form a bowl, and the best line is "
    "at its bottom."
)

with page("Cost", LEAD) as experiment:
    with frame.above_charts():
        chosen = cost_views.view_choice(experiment)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            shown = cost_views.VIEWS[chosen][1](experiment)

    height = 470 if len(shown.charts) == 1 else 360
    stage.draw(shown.charts, height, "surface" if chosen == "3d" else "main")
    st.html(shown.words)
    controls.slice_choice(experiment)
