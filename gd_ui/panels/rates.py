"""The list of rates that race, their ruler and their table."""

from dataclasses import replace

import streamlit as st

from gd_core import InputError, Outcome
from gd_core.arrays import Indices
from gd_core.formatting import show, show_exactly
from gd_core.lab.experiment import MAX_RACERS, Experiment
from gd_core.rates import rate_zones, telling_rates
from gd_core.reading import parse_number, split_numbers
from gd_core.settings import positive_rate
from gd_ui import gestures, session, stage, widgets
from gd_ui.charts.palette import Style
from gd_ui.charts.ruler import ZONE_COLOURS, ruler_figure
from gd_ui.charts.runners import Runner
from gd_ui.panels import race
from gd_ui.text import Html, action, join, legend


def rate_list(experiment: Experiment) -> None:
    shown = "; ".join(map(show_exactly, experiment.view.rates))
    widgets.text(f"Rates to compare (up to {MAX_RACERS})", "rates", shown, _take_rates)


def _take_rates(text: str) -> None:
    """A bad entry is named, and the rest still run."""
    rates, complaints = [], []
    for entry in split_numbers(text)[: 4 * MAX_RACERS] if text.strip() else []:
        try:
            rates.append(positive_rate(parse_number(entry)))
        except InputError as error:
            complaints.append(f"Left out “{entry[:30]}”. {error}")
    rates = list(dict.fromkeys(rates))
    if len(rates) > MAX_RACERS:
        complaints.append(f"Only the first {MAX_RACERS} rates race.")
    session.change_view(rates=tuple(rates[:MAX_RACERS]) or telling_rates(session.current().bowl))
    if complaints:
        raise InputError(" ".join(complaints))


def runners(experiment: Experiment, frames: Indices) -> list[Runner]:
    """The listed rates, and the experiment's own if there is room."""
    rates = list(dict.fromkeys([*experiment.view.rates, experiment.rate]))[:MAX_RACERS]
    settings = [replace(experiment.settings, learning_rate=rate) for rate in rates]
    names = [f"α = {show(rate)}" + " (in use)" * (rate == experiment.rate) for rate in rates]
    return race.runners_of([(*pair, frames) for pair in zip(names, settings, strict=True)])


def table(racers: list[Runner]) -> None:
    rates = [runner.track.learning_rate for runner in racers]

    def use(rate: float) -> None:
        session.change_settings(learning_rate=rate)
        session.notify(f"Every page now uses rate {show(rate)}.")

    def remove(unwanted: float) -> None:
        listed = session.current().view.rates
        session.change_view(rates=tuple(rate for rate in listed if rate != unwanted))

    def buttons(place: int) -> Html:
        if rates[place] == session.current().rate:
            return Html()
        name = racers[place].name
        return join(
            [action("Use this rate", "use", place, name), action("Remove", "remove", place, name)]
        )

    gestures.on_action("use", rates, use)
    gestures.on_action("remove", rates, remove)
    st.html(race.outcomes(racers, "rate", buttons))


def ruler(experiment: Experiment, racers: list[Runner]) -> None:
    bowl = experiment.bowl
    stage.draw(
        session.remember(
            ("ruler", race.identity(racers)), lambda: [ruler_figure(bowl, racers).chart()]
        ),
        240,
        "ruler",
    )
    zones = [
        (
            Style(ZONE_COLOURS[name], 4),
            f"{name}{' but converging' * (name == 'overshooting')}: "
            + (f"above {show(low)}" if name == "diverging" else f"up to {show(high)}"),
        )
        for name, low, high in rate_zones(bowl)
    ]
    note = "A triangle is a rate that does not converge."
    if bowl.rate_limit is None:
        note = (
            "These settings have no exact limit, so this shows the cost that each rate reached. "
            "A triangle is off the top."
        )
    st.html(legend(zones, note))


def one_to_explain(racers: list[Runner]) -> Runner:
    """The gentlest diverging run, whose hops are easiest to follow; or else the boldest."""
    by_rate = sorted(racers, key=lambda runner: runner.track.learning_rate)
    diverging = [runner for runner in by_rate if runner.track.outcome == Outcome.DIVERGING]
    own = [runner for runner in diverging if runner.track.learning_rate == session.current().rate]
    return (own or diverging or by_rate[::-1])[0]
