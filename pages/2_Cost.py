import streamlit as st

from gd_ui import stage, widgets
from gd_ui.page import page
from gd_ui.panels import controls
from gd_ui.panels.cost_views import VIEWS

LEAD = (
    "Every line ŷ = w·x + b has a cost J. Together the costs form a bowl, and the best line is "
    "at its bottom."
)

with page("Cost", LEAD) as experiment:
    chosen = experiment.view.cost_view
    titles = {name: title for name, (title, _) in VIEWS.items()}
    widgets.choice(
        "View",
        "cost-view",
        titles,
        chosen,
        widgets.view("cost_view"),
        inline=True,
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = VIEWS[chosen][1](experiment)

    stage.draw(
        shown.charts,
        470 if len(shown.charts) == 1 else 360,
        "surface" if chosen == "3d" else "main",
    )
    st.html(shown.words)
    controls.slice_choice(experiment)
