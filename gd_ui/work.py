"""Long computations: remembered, with a progress bar, and dropped when the user moves on."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from gd_core import Run, Settings, descend
from gd_core.arrays import Indices
from gd_core.loop import Progress, part_of
from gd_core.track import Track, thin
from gd_ui import frame, session, turns
from gd_ui.text import tag

Result = TypeVar("Result")
_PATIENCE = 0.4  # seconds before the bar appears
_TICK = 0.1
_QUICK = 0.06  # seconds of work before it starts giving way to other visitors


@contextmanager
def progress_bar(label: str = "Descending…") -> Iterator[Progress]:
    """Streamlit can stop a script only when it draws something, so the bar also lets it stop."""
    page, began = frame.current(), time.monotonic()
    due, shown = began + _PATIENCE, False

    def report(done: float) -> None:
        nonlocal due, shown
        if time.monotonic() > began + _QUICK:
            turns.give_way()
        if time.monotonic() > due:
            bar = tag("label", label, tag("progress", value=f"{min(done, 1.0):.3f}"))
            page.overlay(tag("div", bar, cls="gd-progress"))
            due, shown = time.monotonic() + _TICK, True

    try:
        yield report
    finally:
        if shown:
            page.overlay("")


def run_of(settings: Settings, progress: Progress | None = None) -> Run:
    data = session.current().data
    return session.remember(settings, lambda: descend(data, settings, progress=progress))


def current_run() -> Run:
    with progress_bar() as progress:
        return run_of(session.current().settings, progress)


def tracks_of(entries: list[tuple[Settings, Indices]], progress: Progress) -> list[Track]:
    """Each run is thinned at once, so that a race never holds eight whole histories."""

    def track(index: int, settings: Settings, frames: Indices) -> Track:
        report = part_of(progress, index, len(entries))
        return session.remember(
            (settings, frames.tobytes()), lambda: thin(run_of(settings, report), frames)
        )

    return [track(index, *entry) for index, entry in enumerate(entries)]


def for_these_settings(name: Hashable, make: Callable[[], Result]) -> Result:
    """Remember something that depends on `name`, the settings and the slice, but not the step."""
    experiment = session.current()
    return session.remember((name, experiment.settings, experiment.view.plane), make)
