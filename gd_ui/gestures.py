"""What clicks and drags on charts, and buttons in tables, do to the experiment."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from gd_core import InputError
from gd_core.lab import changes
from gd_ui import components, session
from gd_ui.charts.axis import Axis
from gd_ui.charts.fit import drawn_rows

Gesture = dict[str, Any]
Row = TypeVar("Row")


def listen() -> None:
    """Gestures are numbered and re-sent until acknowledged, so a quick run is not lost."""
    scratch = session.visit().scratch

    def heard(report: dict[str, Any]) -> None:
        for gesture in report["gestures"]:
            if gesture["number"] > scratch.get("gestures done", 0):
                scratch["gestures done"] = gesture["number"]
                with session.attempt():
                    _apply(gesture)

    components.mount(
        "gestures", {"done": scratch.get("gestures done", 0), "page": session.visit().page}, heard
    )


def on_action(name: str, rows: Sequence[Row], act: Callable[[Row], object]) -> None:
    """Say what the buttons made by `text.action` do with their row."""
    session.visit().scratch[f"action {name}"] = rows, act


def _apply(gesture: Gesture) -> None:
    if "action" in gesture:
        rows, act = session.visit().scratch[f"action {gesture['action']}"]
        if gesture["index"] < len(rows):  # the table may have shrunk since the click
            act(rows[gesture["index"]])
        return
    # The chart's axes come back with the click, as they were when it was made.
    kind, parameters, *ranges = json.loads(gesture["chart"])
    axes = [Axis("", *limits) for limits in ranges]
    values = [axis.value_at(place) for axis, place in zip(axes, gesture["at"], strict=True)]
    experiment = session.current()
    if kind == "points":
        _edit_points(gesture, axes, values)
    elif kind == "rate":
        session.change_view(rates=tuple(sorted({*experiment.view.rates, values[0]})))
    elif max(parameters) < len(experiment.bowl.best):
        theta = (experiment.bowl.problem.start if kind == "start" else experiment.bowl.best).copy()
        theta[parameters] = values[: len(parameters)]
        if kind == "start":
            session.adopt(changes.starting_at(experiment, theta))
        else:
            session.change_view(hand=tuple(theta.tolist()))


def _edit_points(gesture: Gesture, axes: list[Axis], values: list[float]) -> None:
    sheet = session.current().sheet
    point = dict(zip(sheet.chosen, values, strict=False))
    if "held" not in gesture:
        edited = sheet.with_rows(added=[point])
    else:
        # Found by its place, since row numbers shift when a quick gesture before it removes one.
        rows = np.delete(np.arange(len(sheet.cells)), sheet.data.skipped_rows)[
            drawn_rows(sheet.data)
        ]
        columns = zip(axes, sheet.chosen, gesture["held"], strict=False)
        distance = np.hypot(*(axis.place(sheet.cells[rows, c]) - at for axis, c, at in columns))
        row = int(rows[distance.argmin()])
        if distance.min() > 0.01:
            raise InputError("That point had already moved. Please try again.")
        edited = (
            sheet.with_rows(removed=[row])
            if gesture.get("remove")
            else sheet.with_rows({row: point})
        )
    session.adopt(changes.with_edited_sheet(session.current(), edited), undoable=True)
    session.visit().scratch["point moved"] = True
