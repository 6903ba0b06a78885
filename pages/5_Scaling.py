import streamlit as st

from gd_core.track import choose_frames
from gd_ui import frame, player
from gd_ui.page import page
from gd_ui.panels import controls, race, scaling

LEAD = "Scaling x turns a thin valley into a round bowl, where downhill points at the bottom."

with page("Scaling", LEAD) as experiment:
    with frame.above_charts():
        scaling.choices(experiment)
    steps = experiment.settings.steps
    frames = choose_frames(steps, experiment.view.step)
    runners = scaling.runners(experiment, frames)

    race.play(runners, frames, figures=lambda: scaling.figures(experiment, runners, frames))
    st.html(scaling.comparison(runners))
    controls.slice_choice(experiment)
    st.html(scaling.conversion(runners[1], player.step_within(steps)))
    race.download_button(runners)
