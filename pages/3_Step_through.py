import streamlit as st

from gd_ui import player, work
from gd_ui.page import page
from gd_ui.panels import controls, descent, lesson, steps, verdict
from gd_ui.panels.board import Board

LEAD = (
    "Each step moves the line ŷ = w·x + b downhill on the cost J, which measures how badly it "
    "fits. Press Play, or → for one step."
)

with page("Step_through", LEAD) as experiment:
    run = work.current_run()
    step = player.step_within(run.steps)

    descent.panel(run)
    verdict.panel(run, above=descent.key(run))
    controls.slice_choice(experiment)
    st.html(Board(run.problem, all_digits=experiment.view.all_digits).step(run, step))
    if not lesson.awaits_answer():
        steps.predictions(run, step)
        steps.table_of_steps(run, step)
