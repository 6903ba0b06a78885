"""Raw against scaled descent, and the way back to the data's own units."""

from dataclasses import replace

import streamlit as st

from gd_core import analyze
from gd_core.arrays import Indices
from gd_core.features import SCALINGS
from gd_core.formatting import show, show_operand, show_polynomial
from gd_core.lab.changes import plain_twins
from gd_core.lab.experiment import Experiment
from gd_core.rates import racing_rate
from gd_ui import session, widgets
from gd_ui.charts.contours import paths_figure
from gd_ui.charts.figure import Figure
from gd_ui.charts.fit import fit_figure
from gd_ui.charts.runners import Runner
from gd_ui.panels import controls, race
from gd_ui.panels.verdict import describe_fit, not_unique
from gd_ui.text import Html, join, paragraph, strong, sums, swatch, table, tag


def runners(experiment: Experiment, frames: Indices) -> list[Runner]:
    def at_best_rates() -> list[race.Entry]:
        return [
            (
                name,
                replace(settings, learning_rate=racing_rate(analyze(experiment.data, settings))),
                frames,
            )
            for name, settings in zip(("raw x", "scaled x"), plain_twins(experiment), strict=True)
        ]

    return race.runners_of(
        session.remember(("twins", experiment.settings, frames.tobytes()), at_best_rates)
    )


def choices(experiment: Experiment) -> None:
    scaling = plain_twins(experiment)[1].scaling
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=260):
            controls.scaling_choice(
                "twin-scaling", scaling, widgets.setting("scaling"), with_none=False
            )
        widgets.toggle(
            "Equal scales for the raw bowl too",
            "equal",
            experiment.view.equal_axes,
            widgets.view("equal_axes"),
        )
        if experiment.settings.scaling == "none":
            widgets.button(
                "Use scaling on every page",
                "use-scaling",
                lambda: session.change_settings(scaling=scaling),
            )


def figures(experiment: Experiment, racers: list[Runner], frames: Indices) -> list[Figure]:
    (raw, scaled), view = racers, experiment.view
    return [
        fit_figure(racers, frames),
        paths_figure([raw], view.plane, frames, equal=view.equal_axes, click="", title="Raw x"),
        paths_figure([scaled], view.plane, frames, equal=True, click="", title="Scaled x"),
    ]


def comparison(racers: list[Runner]) -> Html:
    rows = [
        [
            swatch(runner.style, runner.name),
            show(track.bowl.condition_number, 4),
            show(track.bowl.rate_limit or 0),
            show(track.learning_rate),
            race.steps_needed(track),
            tag("div", describe_fit(track.bowl, track.last_theta), cls="gd-wraps"),
        ]
        for runner in racers
        for track in [runner.track]
    ]
    header = [
        "plain descent on",
        "condition number",
        "rate limit",
        "its best rate",
        "steps to converge",
        "final fit, in the data's units",
    ]
    note = (
        "The condition number says how many times more curved the bowl is across than along: 1 is "
        "round. Both runs start from the same line, with w and b free. Each has its fastest rate, "
        "kept at least 2% under its limit so that the zigzag dies down."
    )
    return join(
        [
            race.key(racers),
            table("Raw against scaled", header, rows),
            paragraph(note, not_unique(racers[1].track.bowl), cls="gd-note"),
        ]
    )


def conversion(scaled: Runner, step: int) -> Html:
    """At the player's step. At step 0, where there is seldom anything to convert, at the last."""
    track = scaled.track
    problem, frame = (
        track.bowl.problem,
        int(track.steps.searchsorted(step, "right")) - 1 if step else -1,
    )
    features, scaling = problem.features, SCALINGS[problem.settings.scaling]
    theta, raw = track.theta[frame], features.to_data_units(track.theta[frame])

    columns = list(
        zip(
            problem.symbols,
            features.names,
            theta,
            raw,
            features.offset,
            features.scale,
            strict=False,
        )
    )
    fed = [
        f"scaled {name} = ({name} − {show_operand(offset)}) / {show(scale)}"
        for _, name, _, _, offset, scale in columns
    ]
    weights = [
        join(
            [
                f"raw {symbol} = scaled {symbol} / {scaling.divides_by} = {show(w)} / "
                f"{show(scale)} = ",
                strong(show(raw_w)),
            ]
        )
        for symbol, _, w, raw_w, _, scale in columns
    ]
    shifts = " − ".join(
        f"{show_operand(raw_w)} × {show_operand(offset)}" for _, _, _, raw_w, offset, _ in columns
    )
    each = "Σ " * (len(columns) > 1)
    intercept = join(
        [
            f"raw b = scaled b − {each}raw w × {scaling.subtracts} = {show(theta[-1])} "
            f"− {shifts} = ",
            strong(show(raw[-1])),
        ]
    )
    model = show_polynomial(list(zip(raw.tolist(), [*features.names, ""], strict=True)))
    return tag(
        "section",
        tag("h2", f"Back to the data's units, at step {track.steps[frame]:,}"),
        paragraph(f"The descent is fed (x − {scaling.subtracts}) / {scaling.divides_by}:"),
        sums(*fed),
        paragraph("So its w and b are in scaled units. To read them, undo the scaling:"),
        sums(*weights, intercept),
        paragraph("In the data's own units, ŷ = ", model, "."),
        cls="gd-follows-step",
    )
