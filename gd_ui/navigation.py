"""Pages' names and files, and arriving by a link."""

import streamlit as st

from gd_core.lab.document import Opened
from gd_core.lab.experiment import PAGES
from gd_core.lab.lessons import at_moment, moment_of
from gd_core.lab.links import PARAMETERS, open_link
from gd_core.reading import parse_count
from gd_ui import session


def title_of(page: str) -> str:
    return page.replace("_", " ")


def script_of(page: str) -> str:
    return "app.py" if page == "Home" else f"pages/{PAGES.index(page)}_{page}.py"


def arrive(opened: Opened) -> None:
    """Show an experiment from a link or a file. If it is in a lesson, the visitor's own waits."""
    here = session.visit()
    if opened.experiment.view.lesson is None:
        session.adopt_new_data(opened.experiment)
    else:
        moment_of(opened.experiment.view)  # refuses a lesson that this copy does not have
        session.enter_lesson(opened.experiment)
    session.notify(*opened.notes)
    here.go_to = opened.page


def open_moment(lesson: str, moment: int) -> None:
    experiment = at_moment(lesson, moment)
    arrive(Opened(experiment, moment_of(experiment.view).page))


def follow_link() -> None:
    query = st.query_params.to_dict()
    if not query.keys() & {*PARAMETERS, "lesson"}:
        return
    with session.attempt():
        if "lesson" in query:
            open_moment(query["lesson"], parse_count(query.get("moment", "1")) - 1)
        else:
            arrive(open_link(query))
    # Left there, it would undo the visitor's changes at each reload, and show their data.
    st.query_params.clear()
