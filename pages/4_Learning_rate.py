from gd_core.track import choose_frames
from gd_ui import frame
from gd_ui.page import page
from gd_ui.panels import controls, divergence, race, rates

LEAD = "Too small a rate crawls, a larger one overshoots, and past a certain size it never settles."

with page("Learning_rate", LEAD) as experiment:
    with frame.above_charts():
        rates.rate_list(experiment)
    frames = choose_frames(experiment.settings.steps, experiment.view.step)
    runners = rates.runners(experiment, frames)

    race.play(runners, frames)
    rates.table(runners)
    controls.slice_choice(experiment)
    rates.ruler(experiment, runners)
    divergence.panel(rates.one_to_explain(runners).track.bowl.problem.settings)
    race.download_button(runners)
