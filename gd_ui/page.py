"""What every page does first and last."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gd_core import InputError
from gd_core.lab.experiment import Experiment
from gd_ui import components, departures, frame, gestures, keeper, notice, session, turns, widgets
from gd_ui.navigation import follow_link, script_of, title_of
from gd_ui.panels import controls, lesson, sharing, upload
from gd_ui.text import as_markdown, join, paragraph, tag


@contextmanager
def page(name: str, lead: str) -> Iterator[Experiment]:
    """`lead` is the one sentence on what to notice."""
    heading = "Gradient Descent Lab" if name == "Home" else title_of(name)
    with turns.quick_rerun(), frame.kept_across_pages():
        here = _arrive_at(name)
        if here.scratch.get("titled") != name:
            st.set_page_config(heading, "📉", layout="wide")

        # What is quick goes first, so that the browser draws it while the run is being computed.
        st.html(f"<style>{components.asset('page.css')}</style>")
        with st.sidebar:
            controls.sidebar()
            finish_sharing = sharing.panel()
        _top(heading, lead if here.experiment.view.lesson is None else "")

        try:
            yield here.experiment
        except InputError as error:  # a page's own variant of the experiment can pass a limit
            st.error(as_markdown(str(error)))
        finish_sharing()
        here.scratch["titled"] = name


def _arrive_at(name: str) -> session.Visit:
    here = session.visit()
    if name != here.page:
        here.jumps += 1  # the player stays on the page, and has to stop
        notice.withdraw()
    here.page, here.scratch["charts"] = name, []
    departures.watch_for(here.id)
    follow_link()
    destination, here.go_to = here.go_to, None
    if destination not in (None, name):
        st.switch_page(script_of(destination))
    return here


def _top(heading: str, lead: str) -> None:
    title = [tag("h1", heading), lead and paragraph(lead, cls="gd-lead")]
    frame.lay_out(join([*title, notice.markup()]))
    with frame.above_charts():
        gestures.listen()
        keeper.keep()
        widgets.show_problem("")
        upload.ask_about_decimals()
        lesson.panel()
