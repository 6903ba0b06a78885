"""The plot of the data, its columns, and undo."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gd_core import InputError
from gd_core.formatting import counted, show
from gd_core.lab import changes
from gd_core.lab.experiment import Experiment
from gd_core.lab.history import Desk
from gd_core.lab.sheet import Sheet
from gd_core.reading import write_csv
from gd_ui import session, stage, widgets
from gd_ui.charts.axis import Axis
from gd_ui.charts.fit import data_figure, sampling_note
from gd_ui.panels.sharing import download
from gd_ui.panels.verdict import describe_fit, not_unique
from gd_ui.text import join, paragraph, strong


def toolbar(experiment: Experiment) -> None:
    desk = session.visit().desk
    edited = experiment.sheet != desk.arrival.experiment.sheet

    def apply(move: Callable[[Desk], changes.Changed]) -> None:
        session.adopt(move(session.visit().desk))

    with st.container(horizontal=True):
        for label, move, possible in (
            ("Undo", Desk.undo, desk.past),
            ("Redo", Desk.redo, desk.future),
            ("Reset", Desk.reset, edited),
        ):
            widgets.button(label, label.lower(), partial(apply, move), disabled=not possible)
        download(
            "Download as CSV", "data.csv", lambda: write_csv(experiment.sheet.frame()), "text/csv"
        )
        if held := experiment.settings.fixed:
            widgets.button(
                f"{held} is held fixed: free it",
                "free",
                lambda: session.change_settings(fixed=None),
                type="tertiary",
            )


def plot(experiment: Experiment, height: int) -> None:
    single = len(experiment.sheet.features) == 1
    title = "Drag a point · click to add · double-click to remove"
    figure = data_figure(experiment.bowl, title, axes=_steady_axes(experiment) if single else None)
    figure.gesture = ("points", ()) if single else ()
    stage.draw([figure.chart()], height, "editor")


def _steady_axes(experiment: Experiment) -> tuple[Axis, Axis]:
    """They hold still while points are dragged, for as long as the data still suits them."""
    data, scratch = experiment.data, session.visit().scratch
    if scratch.get("plot_of") != id(session.visit().desk.arrival):
        scratch["plot_of"], scratch["plot_axes"] = id(session.visit().desk.arrival), (None, None)
    titles, axes = (data.feature_names[0], data.target_name), []
    for title, low, high, old in zip(
        titles, data.lowest, data.highest, scratch["plot_axes"], strict=True
    ):
        fresh = Axis.around(title, [low, high], room=0.18)
        fits = old and old.title == title and old.low <= low and high <= old.high
        axes.append(old if fits and old.high - old.low < 4 * (fresh.high - fresh.low) else fresh)
    scratch["plot_axes"] = axes
    return axes[0], axes[1]


def summary(experiment: Experiment) -> None:
    bowl, data = experiment.bowl, experiment.data
    held = f", with {experiment.settings.fixed} held" * bool(experiment.settings.fixed)
    parts = [
        f"Best fit to {counted(len(data), 'row')}{held}: ",
        strong(describe_fit(bowl, bowl.best)),
        ". Its cost: ",
        strong(show(bowl.best_cost)),
        ".",
    ]
    if bowl.rate_limit is not None and bowl.steepest:
        parts += [" Learning-rate limit: ", strong(show(bowl.rate_limit)), "."]
    notes = paragraph(sampling_note(data, residuals=False), not_unique(bowl), cls="gd-note")
    st.html(join([paragraph(*parts), notes]))


def column_choice(sheet: Sheet) -> None:
    def choose(features: tuple[int, ...], target: int) -> None:
        if not features:
            raise InputError(
                "Keep at least one x column: add the new one first, then remove the old."
            )
        session.adopt(changes.with_columns(session.current(), features, target), undoable=True)

    def choose_y(target: int) -> None:  # picking an x as y swaps the two
        choose(
            tuple(sheet.target if column == target else column for column in sheet.features), target
        )

    others = [name for column, name in enumerate(sheet.names) if column != sheet.target]
    chosen = tuple(sheet.names[column] for column in sheet.features)
    with st.container(horizontal=True):
        widgets.several(
            "x: what we know (one column or several)",
            "x-columns",
            others,
            chosen,
            lambda names: choose(tuple(map(sheet.names.index, names)), sheet.target),
        )
        widgets.choice(
            "y: what to predict", "y-column", dict(enumerate(sheet.names)), sheet.target, choose_y
        )


def names_and_units(sheet: Sheet) -> None:
    def rename(field: str, column: int, text: str) -> None:
        now = session.current()
        values = list(getattr(now.sheet, field))
        values[column] = text.strip()
        session.adopt(
            changes.with_edited_sheet(now, now.sheet.edited(**{field: tuple(values)})),
            undoable=True,
        )

    for column in sheet.chosen:
        role = "y" if column == sheet.target else "x"
        if role == "x" and len(sheet.features) > 1:
            role = f"x {sheet.features.index(column) + 1}"
        with st.container(horizontal=True):
            widgets.text(
                f"Name of {role}",
                f"name-{column}",
                sheet.names[column],
                partial(rename, "names", column),
            )
            widgets.text(
                f"Unit of {role}",
                f"unit-{column}",
                sheet.units[column],
                partial(rename, "units", column),
            )
