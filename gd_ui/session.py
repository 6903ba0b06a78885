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
from gd_core.lab.history import Arrival, Desk, Upload
from gd_core.lab.links import DEFAULT_EXAMPLE
from gd_ui.memo import SHARED

Result = TypeVar("Result")


@dataclass(eq=False)
class Visit:
    desk: Desk
    own: Desk | None = None  # set aside during a lesson
    # In every widget key and message, so that none from before a server restart is believed.
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    page: str = "Home"
    go_to: str | None = None
    restored: bool = False  # has the tab said what it kept?
    jumps: int = 0  # how often Python, and not the player, has moved the step
    notes: list[str] = field(default_factory=list)
    problem: tuple[str, str] | None = None  # the control that was refused, and why
    scratch: dict[str, Any] = field(default_factory=dict)  # panels' own passing state

    @property
    def experiment(self) -> Experiment:
        return self.desk.experiment


def visit() -> Visit:
    if "visit" not in st.session_state:
        first = changes.open_example(DEFAULT_EXAMPLE)
        st.session_state["visit"] = Visit(Desk.holding(first))
    found: Visit = st.session_state["visit"]
    return found


def current() -> Experiment:
    return visit().experiment


def widget_value(key: str) -> Any:
    return st.session_state.get(key)


def put_widget_value(key: str, value: object) -> None:
    st.session_state[key] = value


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
    if undoable:
        here.desk.record()
    _note_change(here.experiment, new)
    here.desk.experiment = new
    here.notes += notes


def _note_change(old: Experiment, new: Experiment) -> None:
    here = visit()
    here.jumps += new.view.step != old.view.step or new.sheet is not old.sheet
    if new.sheet != old.sheet:
        SHARED.forget(here.id)  # its results would keep the old rows alive


def adopt_new_data(experiment: Experiment, upload: Upload | None = None) -> None:
    """An example, upload, link or file. It ends a lesson, and what it replaces can be undone."""
    here = visit()
    leave_lesson()
    adopt(experiment, undoable=True)
    here.desk.arrival = Arrival(experiment, upload)
    here.scratch.pop("first_row", None)


def enter_lesson(experiment: Experiment) -> None:
    here = visit()
    here.own = here.own or here.desk
    use_desk(Desk.holding(experiment))
    here.scratch.pop("answer", None)


def leave_lesson() -> None:
    here = visit()
    if here.own is not None:
        use_desk(here.own)
        here.own = None


def use_desk(desk: Desk) -> None:
    here = visit()
    _note_change(here.experiment, desk.experiment)
    here.desk = desk
    here.jumps += 1


def change_settings(**settings: Any) -> None:
    adopt(changes.with_settings(current(), **settings))


def change_view(**view: Any) -> None:
    adopt(current().viewing(**view))


def follow_player(step: int) -> None:
    """The player is already there, so this is no jump."""
    visit().desk.experiment = current().viewing(step=step)


def notify(*notes: str) -> None:
    visit().notes += notes
