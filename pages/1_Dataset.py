import streamlit as st

from gd_ui.page import page
from gd_ui.panels import editor, grid, sources

LEAD = "Bring your own numbers, or drag one point far away and watch the best line follow it."
HEIGHT = 300

with page("Dataset", LEAD) as experiment:
    editor.toolbar(experiment)
    table_side, plot_side = st.columns([2, 3])
    with plot_side:
        editor.plot(experiment, HEIGHT)
    editor.summary(experiment)
    editor.column_choice(experiment.sheet)
    sources.panel(experiment.sheet)
    sources.understood(experiment.sheet)
    with table_side:
        grid.panel(experiment.sheet, HEIGHT)
