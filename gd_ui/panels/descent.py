"""The current run under the player: readout, charts and their key."""

from gd_core import Outcome, Run
from gd_core.track import choose_frames, thin
from gd_ui import player, session, stage, work
from gd_ui.charts import palette
from gd_ui.charts.curves import cost_figure
from gd_ui.charts.fit import BATCH, fit_figure, sampling_note
from gd_ui.charts.palette import Style
from gd_ui.charts.parabolas import bowl_figure
from gd_ui.charts.runners import Runner
from gd_ui.charts.spec import Chart
from gd_ui.text import Html, legend


def panel(run: Run, *, gradients: bool = True) -> None:
    view = session.current().view
    frames = choose_frames(run.steps, view.step)

    def build() -> tuple[list[player.Reading], list[Chart]]:
        runners = [Runner(thin(run, frames))]
        figures = (
            fit_figure(runners, frames),
            bowl_figure(runners, view.plane, frames),
            cost_figure(runners, frames),
        )
        return player.run_readings(run, runners[0].track, view.plane), stage.charts_of(figures)

    readings, charts = work.for_these_settings(("descent", frames.tobytes()), build)
    player.transport(frames, readings if gradients else readings[:-3])
    stage.draw(charts)


def key(run: Run) -> Html:
    problem = run.problem
    entries = [
        (Style(palette.LINE), "current fit"),
        (palette.BEST_LINE, "best fit"),
        (
            Style(palette.GRADIENT),
            "residuals and tangent" if problem.free.sum() == 1 else "residuals",
        ),
        (Style(palette.PATH), "path"),
    ]
    entries += [(BATCH, "this step's rows")] * (not problem.full_batch)
    if run.outcome == Outcome.DIVERGING:
        entries.append((Style(palette.LINE, dash="dotted"), "off the chart"))
    return legend(entries, f"Click the bowl to start from there. {sampling_note(problem.data)}")
