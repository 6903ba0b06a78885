"""What else had to change, in a corner for a while. `st.toast` would hold up the charts."""

import time

from gd_ui import session
from gd_ui.text import Html, paragraph, tag

_SECONDS = 10  # page.css hides it after as long, should no rerun come


def withdraw() -> None:
    """Only the browser knows whether it was closed, and a new header would open it again."""
    session.visit().scratch.pop("notice", None)


def markup() -> Html:
    here = session.visit()
    if here.notes:
        here.scratch["notice"] = " ".join(here.notes), time.monotonic() + _SECONDS
        here.notes.clear()
    text, until = here.scratch.get("notice", ("", 0))
    if time.monotonic() > until:
        return Html()
    close = tag("summary", "×", aria_label="Close the note")
    # With the time in it, the same words said twice are shown twice.
    note = tag("details", close, paragraph(text), open="", data_until=until)
    return tag("div", note, cls="gd-notice", role="alert")
