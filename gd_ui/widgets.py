"""Widgets as views of the experiment.

Each takes the value to show and a function that applies a new one. When the value changes by any
other route, the widget gets a new key. Writing to its old key instead would let a message that is
still on its way from the browser put the old value back.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from gd_core.formatting import show_exactly
from gd_core.reading import parse_count, parse_number
from gd_ui import components, session
from gd_ui.text import as_markdown

Value = TypeVar("Value")
Apply = Callable[[Value], object]
_KEYS_EACH = 32  # reused in turn, since Streamlit keeps the callback of every key that it has seen


@dataclass
class Slot:
    """What one widget holds in the browser."""

    name: str
    value: object
    version: int = 0
    refused: bool = False  # it holds input that was turned down
    _handle: Callable[[Any], None] | None = None

    @property
    def key(self) -> str:
        return f"{self.name}-{session.visit().id}-{self.version % _KEYS_EACH}"

    def wired_to(self, handle: Callable[[Any], None]) -> dict[str, Any]:
        """The widget's `key` and `on_change`. Only the slot holds `handle`, and the data in it."""
        self._handle = handle
        return {"key": self.key, "on_change": self._changed, "args": (self.key,)}

    def _changed(self, key: str) -> None:
        if key == self.key and self._handle:
            self._handle(session.widget_value(key))


def slot_for(name: str, value: object) -> Slot:
    here = session.visit()
    slot: Slot = here.scratch.setdefault(f"widget {name}", Slot(name, value))
    # Refused text stays to be corrected for as long as its message does.
    abandoned = slot.refused and (here.problem is None or here.problem[0] != name)
    if slot.value != value or abandoned:
        slot.value, slot.version, slot.refused = value, slot.version + 1, False
    return slot


def show_problem(name: str) -> None:
    problem = session.visit().problem
    if problem and problem[0] == name:
        st.error(as_markdown(problem[1]))


def _draw(
    widget: Callable[..., object],
    name: str,
    value: Value,
    apply: Apply[Value],
    parse: Callable[[Any], Value] = lambda raw: raw,
    *,
    typed: bool = False,
) -> None:
    slot = slot_for(name, value)

    def changed(raw: Any) -> None:
        slot.refused = True
        with session.attempt(name):
            new = parse(raw)
            apply(new)
            slot.value, slot.refused = new, False
        if slot.refused and not typed:
            slot.version += 1

    widget(**slot.wired_to(changed))
    show_problem(name)


def parsed(
    label: str,
    name: str,
    value: Value,
    apply: Apply[Value],
    parse: Callable[[str], Value],
    write: Callable[[Value], str],
    **options: Any,
) -> None:
    """Numbers are always taken as text: Streamlit's number input turns 0,5 into 5."""
    box = partial(st.text_input, label, write(value), autocomplete="off", **options)
    _draw(box, name, value, apply, parse, typed=True)


def number(label: str, name: str, value: float, apply: Apply[float], **options: Any) -> None:
    parsed(label, name, value, apply, parse_number, show_exactly, **options)


def count(label: str, name: str, value: int, apply: Apply[int], **options: Any) -> None:
    parsed(label, name, value, apply, parse_count, str, **options)


def text(label: str, name: str, value: str, apply: Apply[str], **options: Any) -> None:
    parsed(label, name, value, apply, str, str, **options)


def lines(label: str, name: str, value: str, apply: Apply[str], **options: Any) -> None:
    _draw(partial(st.text_area, label, value, **options), name, value, apply, typed=True)


def choice(
    label: str,
    name: str,
    choices: Mapping[Value, str],
    value: Value,
    apply: Apply[Value],
    *,
    inline: bool = False,
    **options: Any,
) -> None:
    """`choices` maps each value to its label. Inline labels are Markdown: never a user's text."""
    by_label = {words: option for option, words in choices.items()}
    labels = list(by_label)
    if inline:
        widget = partial(
            st.segmented_control, label, labels, default=choices[value], required=True, **options
        )
    else:
        widget = partial(st.selectbox, label, labels, labels.index(choices[value]), **options)
    _draw(widget, name, value, apply, by_label.__getitem__)


def several(
    label: str,
    name: str,
    choices: Sequence[str],
    value: tuple[str, ...],
    apply: Apply[tuple[str, ...]],
) -> None:
    _draw(partial(st.multiselect, label, choices, value), name, value, apply, tuple)


def toggle(label: str, name: str, value: bool, apply: Apply[bool], **options: Any) -> None:
    _draw(partial(st.toggle, label, value, **options), name, value, apply)


def ladder(
    label: str, name: str, rungs: Sequence[float], value: float, apply: Apply[float]
) -> None:
    """A slider over these values. Streamlit's own is slow to take a value from elsewhere."""
    slot, rungs = slot_for(name, value), sorted({*rungs, value})

    def moved(report: dict[str, Any]) -> None:
        if report["version"] == slot.version:
            with session.attempt(name):
                apply(new := parse_number(report["text"]))
                slot.value = new

    texts = [show_exactly(rung) for rung in rungs]
    data = {"label": label, "texts": texts, "at": rungs.index(value), "version": slot.version}
    components.mount("ladder", data, moved, html=True, key=f"ladder-{name}")
    show_problem(name)


def button(label: str, name: str, act: Callable[[], object], **options: Any) -> None:
    def clicked() -> None:
        with session.attempt():
            act()

    st.button(label, key=name, on_click=clicked, **options)


def fold(label: str, name: str) -> Any:
    """An expander that is filled only while its `.open` is true."""
    key, scratch = f"fold-{name}", session.visit().scratch
    if scratch.get(key) and session.widget_value(key) is None:  # a page switch forgets it
        session.put_widget_value(key, True)
    drawn = st.expander(label, key=key, on_change="rerun")
    scratch[key] = drawn.open
    return drawn


def setting(field: str) -> Apply[Any]:
    return lambda value: session.change_settings(**{field: value})


def view(field: str) -> Apply[Any]:
    return lambda value: session.change_view(**{field: value})
