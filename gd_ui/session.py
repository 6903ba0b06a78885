"""The one owner of session state: a visitor's experiment, and every way in which it changes."""

import secrets
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from gd_core import InputError
from gd_core.lab import changes
from gd_core.lab.changes import Changed
from gd_core.lab.experiment import Experiment
from gd_core.lab.history import History
from gd_core.lab.links import DEFAULT_EXAMPLE
from gd_ui.memo import SHARED

Result = TypeVar("Result")


@dataclass(eq=False)
class Visit:
    experiment: Experiment
    original: Experiment  # the data as it arrived, for Reset
    own: Experiment | None = None  # set aside during a lesson
    history: History = field(default_factory=History)
    # In every widget key and message, so that none from before a server restart is believed.
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    page: str = "Home"
    go_to: str | None = None
    restored: bool = False  # has the tab said what it kept?
    jumps: int = 0  # how often Python, and not the player, has moved the step
    notes: list[str] = field(default_factory=list)
    problem: tuple[str, str] | None = None  # the control that was refused, and why
    scratch: dict[str, Any] = field(default_factory=dict)  # panels' own passing state


def visit() -> Visit:
    if "visit" not in st.session_state:
        first = changes.open_example(DEFAULT_EXAMPLE)
        st.session_state["visit"] = Visit(first, first)
    found: Visit = st.session_state["visit"]
    return found


def current() -> Experiment:
    return visit().experiment


def widget_value(key: str) -> Any:
    return st.session_state.get(key)


def remember(key: Hashable, make: Callable[[], Result]) -> Result:
    """`make()`, computed once for this key and this data."""
    here = visit()
    return SHARED.get(here.id, (here.experiment.sheet.digest, key), make)


@contextmanager
def attempt(control: str = "") -> Iterator[None]:
    """Bad input becomes a message at that control, or atop the page. The experiment stays."""
    here = visit()
    here.problem = None
    try:
        yield
    except InputError as error:
        here.problem = control, str(error)


def adopt(changed: Experiment | Changed, *, undoable: bool = False) -> None:
    here = visit()
    new, notes = changed if isinstance(changed, Changed) else (changed, ())
    old, here.experiment = here.experiment, new
    here.notes += notes
    here.jumps += new.view.step != old.view.step or new.sheet is not old.sheet
    if undoable:
        here.history.record(old)
    if new.sheet != old.sheet:
        SHARED.forget(here.id)  # its results would keep the old rows alive


def adopt_new_data(experiment: Experiment) -> None:
    """An example, upload, link or file. It ends a lesson, and what it replaces can be undone."""
    here = visit()
    if here.own is not None:
        here.experiment, here.own = here.own, None
    adopt(experiment, undoable=True)
    here.original = experiment
    here.jumps += 1
    for stale in ("upload", "plot_axes", "first_row", "answer"):
        here.scratch.pop(stale, None)


def change_settings(**settings: Any) -> None:
    adopt(changes.with_settings(current(), **settings))


def change_view(**view: Any) -> None:
    adopt(current().viewing(**view))


def follow_player(step: int) -> None:
    """The player is already there, so this is no jump."""
    visit().experiment = current().viewing(step=step)


def undo() -> None:
    adopt(visit().history.undo(current()))


def redo() -> None:
    adopt(visit().history.redo(current()))


def notify(*notes: str) -> None:
    visit().notes += notes
