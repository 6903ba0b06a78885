from gd_core.track import choose_frames
from gd_ui import frame
from gd_ui.page import page
from gd_ui.panels import controls, entrants, race

LEAD = (
    "Each optimizer turns the same slopes into steps in its own way. Watch who follows the valley."
)

with page("Optimizers", LEAD) as experiment:
    view = experiment.view
    with frame.above_charts():
        entrants.length_controls(experiment)
    frames = choose_frames(view.race_length, view.step)
    runners = entrants.runners(experiment, frames)

    if runners:
        race.play(list(runners.values()), frames, "pass" if view.by_passes else "step")
        entrants.table(experiment, runners)
    entrants.editor(experiment)
    controls.slice_choice(experiment)
    race.download_button(list(runners.values()))
