"""The table of steps, and predictions."""

import numpy as np
import streamlit as st

from gd_core import InputError, Run
from gd_core.arrays import Floats
from gd_core.formatting import ALL_DIGITS, counted, round_to, show
from gd_core.lab.links import parse_numbers
from gd_core.tables import course_log, listed_steps
from gd_core.track import state_at
from gd_core.working import replay_update
from gd_ui import session, widgets
from gd_ui.text import Html, join, paragraph, scrolling, table, tag

MOST_PREDICTIONS = 20
MOST_IN_FULL = 6  # free parameters; with more, the table is too wide to read


def table_of_steps(run: Run, step: int) -> None:
    view = session.current().view
    layouts = {"steps": "Table of steps", "log": "As the course's log"}
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.choice(
            "Layout",
            "layout",
            layouts,
            view.table_layout,
            widgets.view("table_layout"),
            inline=True,
            label_visibility="collapsed",
        )
        widgets.toggle("Show all digits", "digits", view.all_digits, widgets.view("all_digits"))
    st.html(
        _log(run)
        if view.table_layout == "log"
        else _table(run, step, view.plane, ALL_DIGITS if view.all_digits else None)
    )


def _log(run: Run) -> Html:
    note = (
        "“Iteration 0” is step 1 here. Each line has the gradient that was used, then the "
        "new w and b."
    )
    return join(
        [
            scrolling(tag("pre", "\n".join(course_log(run))), "The log"),
            paragraph(note, cls="gd-note"),
        ]
    )


def _table(run: Run, current: int, plane: tuple[int, ...], digits: int | None) -> Html:
    problem, steps = run.problem, listed_steps(run.steps, current)
    narrowed = problem.free.sum() > MOST_IN_FULL
    free = [j for j in np.flatnonzero(problem.free) if j in plane or not narrowed]
    theta, cost, _ = state_at(run, steps)
    used, worked = replay_update(run, steps[1:])
    how = np.hstack([np.asarray(used["gradient"])[:, free], worked["step"][:, free]])
    result = np.column_stack([theta, cost])

    def cells(values: Floats) -> list[str]:
        return [show(value, digits) for value in values.tolist()]

    hows = [[""] * how.shape[1], *map(cells, how)]
    rows = [[f"{k:,}", *hows[i], *cells(result[i])] for i, k in enumerate(steps)]
    units = " (scaled)" * (problem.settings.scaling != "none")
    header = [
        "step",
        *(f"∂J/∂{problem.symbols[j]} used" for j in free),
        *(f"step size of {problem.symbols[j]}" for j in free),
        *(symbol + units for symbol in problem.symbols),
        "cost J",
    ]
    note = "Gradients and step sizes are listed for the slice's parameters. " if narrowed else ""
    note += "Some steps only. “Share and save” has every step as CSV." * (len(steps) <= run.steps)
    listed = table("The table of steps", header, rows, marked=int(np.searchsorted(steps, current)))
    return join([listed, paragraph(note, cls="gd-note")])


def predictions(run: Run, step: int) -> None:
    data, typed = run.problem.data, session.current().view.predict_at
    width = data.x.shape[1]

    def apply(text: str) -> None:
        _inputs(text, width)
        session.change_view(predict_at=text)

    middle = [round_to(value, 3) for value in (data.lowest + data.highest)[:-1] / 2]
    label = "Predict for x" if width == 1 else f"Predict for these {width} x values, in order"
    widgets.text(
        f"{label} (in the data's own units)",
        "predict",
        typed,
        apply,
        placeholder="; ".join(map(show, middle)),
        width=420,
    )
    try:
        x = _inputs(typed, width) if typed.strip() else np.array([middle])
    except InputError as error:  # it came from a link
        st.html(paragraph(str(error)))
        return

    columns = {f"ŷ at step {k:,}": run.predict(x, k) for k in sorted({step, run.steps})}
    columns["exact fit"] = run.bowl.predict(x)
    rows = [list(map(show, row)) for row in np.column_stack([x, *columns.values()]).tolist()]
    st.html(
        tag(
            "div",
            table("Predictions", [*data.feature_names, *columns], rows),
            cls="gd-follows-step",
        )
    )


def _inputs(text: str, width: int) -> Floats:
    numbers = parse_numbers(text) if text.strip() else ()
    if len(numbers) % width:
        raise InputError(
            f"Each prediction needs {counted(width, 'number')}, one for each x column."
        )
    if len(numbers) > MOST_PREDICTIONS * width:
        raise InputError(f"Ask for up to {MOST_PREDICTIONS} predictions at a time.")
    return np.reshape(numbers, (-1, width))
