"""Links, saved files and take-aways. A file is made only when its button is pressed."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gd_core import InputError, Run, descend
from gd_core.lab.experiment import PAGES, Experiment
from gd_core.lab.links import LONGEST_LINK, make_link
from gd_core.lab.saving import open_file, require_savable, save_file
from gd_core.reading import write_csv
from gd_core.tables import history_frame
from gd_core.takeaways.script import notebook, python_script, require_scriptable
from gd_ui import keeper, session, widgets
from gd_ui.charts.pictures import FORMATS, picture
from gd_ui.navigation import arrive
from gd_ui.panels import upload
from gd_ui.text import as_markdown
from gd_ui.worksheet import worksheet

CSV_CELLS = 700_000  # a longer history comes in parts of this size


def download(label: str, name: str, make: Callable[[], str | bytes], mime: str) -> None:
    st.download_button(label, make, name, mime, key=f"download-{name}-{label}", on_click="ignore")


def panel() -> Callable[[], None]:
    """Returns what adds the pictures, to be called once the page has drawn its charts."""
    here = session.visit()
    experiment = here.experiment
    if (fold := widgets.fold("Share and save", "share")).open:
        with fold:
            _link(experiment, here.page)
            _save_button(experiment, "Save the experiment")
            upload.file_box(
                "Open a saved experiment", "open-saved", lambda _, raw: arrive(open_file(raw))
            )
            _take_aways(experiment)
    if not keeper.packed_data(experiment.sheet):
        st.caption("This data is too large for the tab to keep, so a reload would lose it.")
        _save_button(experiment, "Save it as a file")

    def finish() -> None:
        if fold.open:
            with fold:
                _pictures()

    return finish


def _link(experiment: Experiment, page: str) -> None:
    address = (st.context.url or "http://localhost:8501").rstrip("/")
    # Straight after a page switch the browser may still report the page before.
    base = next(
        (address.removesuffix(f"/{name}") for name in PAGES if address.endswith(f"/{name}")),
        address,
    )
    link = make_link(base, experiment, page)
    if link is None:
        st.caption(
            f"A link to this data would pass {LONGEST_LINK:,} characters. Share the file instead."
        )
        return
    st.caption("This link contains your data and settings. Nothing is stored on the server.")
    st.code(link, language=None)


def _save_button(experiment: Experiment, label: str) -> None:
    try:
        require_savable(experiment.sheet)
    except InputError as error:
        st.caption(as_markdown(str(error)))
        return
    download(
        label,
        "experiment.json",
        partial(save_file, experiment, session.visit().page),
        "application/json",
    )


def _take_aways(experiment: Experiment) -> None:
    def run() -> Run:
        return descend(experiment.data, experiment.settings)

    rows, first = experiment.settings.steps + 1, 0
    each = CSV_CELLS // (2 * len(experiment.bowl.best) + 2)
    if rows > each:
        parts = {f"{k:,} to {min(k + each, rows) - 1:,}": k for k in range(0, rows, each)}
        first = parts[st.selectbox("Steps in the CSV", list(parts))]
    with st.container(horizontal=True):
        download(
            "Steps (CSV)",
            "steps.csv",
            lambda: write_csv(history_frame(run(), first, each)),
            "text/csv",
        )
        download(
            "Worksheet",
            "worksheet.html",
            lambda: worksheet(run(), experiment.sheet.title),
            "text/html",
        )
        try:
            require_scriptable(experiment.bowl.problem)
        except InputError as error:
            st.caption(as_markdown(str(error)))
            return
        download("Script", "descent.py", lambda: python_script(run()), "text/x-python")
        download("Notebook", "descent.ipynb", lambda: notebook(run()), "application/x-ipynb+json")


def _pictures() -> None:
    scratch = session.visit().scratch
    charts = {chart.title: chart for chart in scratch["charts"]}
    if not charts:
        return
    chart = charts[st.selectbox("A chart, at the current step", list(charts))]
    with st.container(horizontal=True):
        for kind, mime in FORMATS.items():
            download(
                kind,
                f"chart.{kind.lower()}",
                partial(picture, chart, scratch.get("step shown", 0), kind),
                mime,
            )
