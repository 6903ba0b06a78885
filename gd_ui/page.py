"""What every page does first and last."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gd_core import InputError
from gd_core.lab.experiment import PAGES, Experiment
from gd_ui import components, departures, gestures, keeper, session, turns, widgets
from gd_ui.navigation import follow_link, script_of, title_of
from gd_ui.panels import controls, lesson, sharing, upload
from gd_ui.text import as_markdown, join, paragraph, tag


@contextmanager
def page(name: str, lead: str) -> Iterator[Experiment]:
    """`lead` is the one sentence on what to notice."""
    heading = "Gradient Descent Lab" if name == "Home" else title_of(name)
    with turns.quick_rerun():
        st.set_page_config(heading, "📉", layout="wide")
        here = _arrive_at(name)

        # What is quick goes first, so that the browser draws it while the run is being computed.
        st.html(f"<style>{components.asset('page.css')}</style>")
        with st.sidebar:
            with st.container(key="gd-nav"):
                for other in PAGES:
                    st.page_link(script_of(other), label=title_of(other))
            controls.sidebar()
            finish_sharing = sharing.panel()
        _top(heading, lead if here.experiment.view.lesson is None else "")

        try:
            yield here.experiment
        except InputError as error:  # a page's own variant of the experiment can pass a limit
            st.error(as_markdown(str(error)))

        finish_sharing()
        if here.notes:
            st.toast(as_markdown(" ".join(here.notes)), duration="long")
            here.notes.clear()


def _arrive_at(name: str) -> session.Visit:
    here = session.visit()
    here.page, here.scratch["charts"] = name, []
    departures.watch_for(here.id)
    follow_link()
    destination, here.go_to = here.go_to, None
    if destination not in (None, name):
        st.switch_page(script_of(destination))
    return here


def _top(heading: str, lead: str) -> None:
    """Whatever comes and goes shares one container, so that the charts below keep their place."""
    with st.container():
        st.html(join([tag("h1", heading), lead and paragraph(lead, cls="gd-lead")]))
        gestures.listen()
        keeper.keep()
        widgets.show_problem("")
        upload.ask_about_decimals()
        lesson.panel()
