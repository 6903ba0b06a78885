"""Where data comes from: a file, pasted text, the gallery or the generator."""

import math
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from gd_core import InputError
from gd_core.formatting import counted, show
from gd_core.lab import changes
from gd_core.lab.examples import EXAMPLES
from gd_core.lab.generator import Recipe
from gd_core.lab.history import Upload
from gd_core.lab.sheet import Sheet, generated
from gd_core.reading import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from gd_ui import gestures, session, widgets
from gd_ui.panels import controls, editor, upload
from gd_ui.text import action, join, paragraph, table, tag

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 30
_RECIPE_LABELS = {"x_from": "x from", "x_to": "x to", "noise": "Noise (deviation)"}


def panel(sheet: Sheet) -> None:
    scratch = session.visit().scratch
    tabs = {
        "Upload or paste": _own,
        "Examples": _gallery,
        "Generate": _generator,
        "Names and units": editor.names_and_units,
    }
    tab = scratch.get("source", "Upload or paste")
    widgets.choice(
        "Change the data",
        "source",
        {name: name for name in tabs},
        tab,
        lambda name: scratch.update(source=name),
        inline=True,
        label_visibility="collapsed",
    )
    tabs[tab](sheet)


def _own(sheet: Sheet) -> None:
    def read_pasted() -> None:
        text = session.widget_value("pasted") or ""
        with session.attempt("paste"):
            if not text.strip():
                raise InputError("Paste some rows into the box first.")
            upload.take_in(Upload("Pasted data", text.encode(errors="replace")))

    left, right = st.columns(2)
    with left:
        upload.uploader("A CSV, TSV, TXT, DAT or XLSX file", "page")
        st.caption(f"Up to {MAX_BYTES // 10**6} MB, {MAX_ROWS:,} rows and {MAX_COLUMNS} columns.")
    with right:
        hint = "x = [1, 2]\ny = np.array([300, 500])"
        st.text_area(
            "Or paste cells, a Markdown table or two lists",
            key="pasted",
            placeholder=hint,
            persist_state="session",
        )
        st.button("Read the pasted text", on_click=read_pasted)
        widgets.show_problem("paste")


def understood(sheet: Sheet) -> None:
    """What was made of the upload, and the choices that could change it."""
    source = session.visit().desk.arrival.upload
    if source is None:
        return
    shown = range(min(len(sheet.names), PREVIEW_COLUMNS))
    rows = [
        [number, *("gap" if math.isnan(value) else show(value, 15) for value in row[: len(shown)])]
        for number, row in enumerate(sheet.cells[:PREVIEW_ROWS].tolist(), 1)
    ]
    size = (
        f"{counted(len(sheet.cells), 'row')} and {counted(len(sheet.names), 'column')} of numbers."
    )
    preview = table("The first rows", ["row", *map(sheet.label, shown)], rows)
    st.html(
        join(
            [
                tag("h2", f"What was read from {source.name}"),
                paragraph(size, " ", " ".join(source.notes)),
                preview,
            ]
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(source.sheets) > 1 and source.sheet is not None:
            names = {name: name for name in source.sheets}
            widgets.choice(
                "Sheet",
                "sheet",
                names,
                source.sheet,
                lambda name: upload.take_in(Upload(source.name, source.raw, name)),
                width=240,
            )
        widgets.toggle(
            "The first row holds names",
            "header",
            bool(source.header),
            lambda header: upload.take_in(replace(source, header=header)),
        )
        if source.decimal is not None:  # the file itself leaves it open
            widgets.toggle(
                "The comma marks decimals",
                "decimal",
                source.decimal == ",",
                lambda comma: upload.take_in(replace(source, decimal="," if comma else ".")),
            )


def _gallery(sheet: Sheet) -> None:
    gestures.on_action("example", list(EXAMPLES), controls.open_example)
    rows = [
        [
            action("Open", "example", place, example.title),
            example.title,
            example.shows,
            example.credit,
        ]
        for place, example in enumerate(EXAMPLES.values())
    ]
    st.html(
        tag(
            "div",
            table("Examples", ["choose", "example", "what it shows", "from"], rows),
            cls="gd-words",
        )
    )


def _generator(sheet: Sheet) -> None:
    scratch = session.visit().scratch
    recipe = sheet.origin if isinstance(sheet.origin, Recipe) else scratch.get("recipe", Recipe())

    def generate(**changed: Any) -> None:
        scratch["recipe"] = new = replace(recipe, **changed)
        session.adopt_new_data(changes.begin(generated(new)))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, value in asdict(recipe).items():
            field: Any = widgets.count if isinstance(value, int) else widgets.number
            label = _RECIPE_LABELS.get(name, name.title())
            field(
                label,
                f"recipe-{name}",
                value,
                lambda new, name=name: generate(**{name: new}),
                width=120,
            )
        widgets.button("Generate", "generate", generate, type="primary")
