"""Several runs under one transport bar, and the table of how they ended."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
import pandas as pd

from gd_core import Outcome, Settings
from gd_core.arrays import Indices
from gd_core.formatting import roughly, show, show_count
from gd_core.reading import write_csv
from gd_core.track import Track
from gd_ui import player, session, stage, work
from gd_ui.charts.curves import cost_figure
from gd_ui.charts.figure import Figure
from gd_ui.charts.fit import fit_figure, sampling_note
from gd_ui.charts.palette import BEST_LINE
from gd_ui.charts.parabolas import bowl_figure
from gd_ui.charts.runners import Runner, racer_style
from gd_ui.panels.sharing import download
from gd_ui.panels.verdict import describe_fit
from gd_ui.text import Html, join, legend, swatch, table, tag

Entry = tuple[str, Settings, Indices]  # a name, its settings, and its step at each frame


def runners_of(entries: Sequence[Entry]) -> list[Runner]:
    with work.progress_bar() as progress:
        tracks = work.tracks_of([entry[1:] for entry in entries], progress)
    return [
        Runner(track, entry[0], racer_style(place))
        for place, (entry, track) in enumerate(zip(entries, tracks, strict=True))
    ]


def identity(runners: Sequence[Runner]) -> Hashable:
    return tuple((r.name, r.track.bowl.problem.settings, r.track.steps.tobytes()) for r in runners)


def play(
    runners: Sequence[Runner],
    frames: Indices,
    unit: str = "step",
    figures: Callable[[], Sequence[Figure]] | None = None,
) -> None:
    plane = session.current().view.plane

    def usual() -> Sequence[Figure]:
        return (
            fit_figure(runners, frames),
            bowl_figure(runners, plane, frames),
            cost_figure(runners, frames, unit),
        )

    readings, charts = session.remember(
        ("race", identity(runners), unit, plane, session.current().view.equal_axes),
        lambda: (player.race_readings(runners), stage.charts_of((figures or usual)())),
    )
    player.transport(frames, readings, unit)
    stage.draw(charts)


def key(runners: Sequence[Runner]) -> Html:
    data = runners[0].track.bowl.problem.data
    note = (
        "Arrowheads and dotted edges mark runs that leave a chart. "
        f"{sampling_note(data, residuals=False)}"
    )
    return legend([*((runner.style, runner.name) for runner in runners), (BEST_LINE, "best")], note)


def steps_needed(track: Track) -> str:
    if track.steps_needed is None:
        return "no formula" if track.outcome == Outcome.UNFINISHED else "never"
    if track.outcome == Outcome.UNFINISHED:
        return f"about {show_count(roughly(track.steps_needed))}"
    return show_count(track.steps_needed)


def outcomes(runners: Sequence[Runner], first_column: str, buttons: Callable[[int], Html]) -> Html:
    rows = [
        [
            swatch(runner.style, runner.name),
            runner.track.outcome,
            steps_needed(runner.track),
            show(runner.track.last_cost),
            tag("div", describe_fit(runner.track.bowl, runner.track.last_theta), cls="gd-wraps"),
            buttons(place),
        ]
        for place, runner in enumerate(runners)
    ]
    header = [
        first_column,
        "outcome",
        "steps to converge",
        "final cost",
        "final fit, in the data's units",
        "actions",
    ]
    return join([key(runners), table("How each run ended", header, rows)])


def download_button(runners: Sequence[Runner]) -> None:
    def row(track: Track) -> dict[str, object]:
        problem, settings = track.bowl.problem, track.bowl.problem.settings
        with np.errstate(all="ignore"):
            raw = problem.features.to_data_units(track.last_theta)
        return {
            "optimizer": repr(settings.optimizer),
            "scaling": settings.scaling,
            "learning_rate": track.learning_rate,
            "rows_per_step": problem.batch_rows,
            "steps": track.last_step,
            "outcome": str(track.outcome),
            "steps_to_converge": np.nan
            if track.steps_needed is None
            else float(track.steps_needed),
            "cost": track.last_cost,
            **dict(zip(problem.symbols, raw, strict=True)),
        }

    download(
        "Table as CSV",
        "comparison.csv",
        lambda: write_csv(pd.DataFrame([row(r.track) for r in runners])),
        "text/csv",
    )
