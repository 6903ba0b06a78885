"""Taking in a file or pasted text. It is read once, when it arrives."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gd_core import AmbiguousDecimal, read_table
from gd_core.formatting import counted, show
from gd_core.lab import changes
from gd_core.lab.document import FORMAT
from gd_core.lab.history import Upload
from gd_core.lab.saving import open_file
from gd_core.lab.sheet import Sheet
from gd_core.reading import MAX_BYTES
from gd_ui import session, widgets
from gd_ui.navigation import arrive
from gd_ui.text import as_markdown


def take_in(upload: Upload) -> None:
    scratch = session.visit().scratch
    scratch.pop("ambiguous", None)
    if f'"{FORMAT}"'.encode() in upload.raw[:200]:  # a saved experiment, and not a table
        arrive(open_file(upload.raw))
        return
    try:
        table = read_table(
            upload.raw, sheet=upload.sheet, decimal=upload.decimal, header=upload.header
        )
    except AmbiguousDecimal as question:
        scratch["ambiguous"] = upload, question.example, question.readings
        return
    sheet = Sheet.from_table(table, upload.name)
    notes = table.notes
    if texts := [f"“{name[:40]}”" for name in table.frame.columns if name not in sheet.names]:
        notes += (
            f"Columns of text are left out: {', '.join(texts[:6])}{', …' * (len(texts) > 6)}.",
        )
    understood = replace(
        upload,
        sheet=table.sheet,
        decimal="." if table.decimal_guessed else upload.decimal,
        header=table.has_header,
        sheets=table.sheets,
        notes=notes,
    )
    session.adopt_new_data(changes.begin(sheet), understood)
    data = sheet.data
    session.notify(
        f"Read {counted(len(data), 'row')}: x is “{data.feature_names[0]}”, y is "
        f"“{data.target_name}”."
        + f" {counted(data.skipped, 'row')} with gaps left out." * (data.skipped > 0)
        + "".join(f" {note}" for note in table.notes[:3])
        + " The Dataset page has more." * (session.visit().page != "Dataset")
    )


def file_box(label: str, name: str, take: Callable[[str, bytes], object], **options: Any) -> None:
    """An uploader that empties itself, so that the server does not hold on to the file."""
    slot = widgets.slot_for(name, None)

    def arrived(file: Any) -> None:
        context = get_script_run_ctx()
        if file is None:
            return
        slot.version += 1
        with session.attempt(name):
            take(file.name, file.getvalue())
        if context and (remove := getattr(context.uploaded_file_mgr, "remove_file", None)):
            remove(context.session_id, file.file_id)

    st.file_uploader(label, **slot.wired_to(arrived), **options)
    widgets.show_problem(name)


def uploader(label: str, place: str) -> None:
    # Any name is accepted: what a file holds decides whether it can be read.
    file_box(
        label,
        f"upload-{place}",
        lambda name, raw: take_in(Upload(name, raw)),
        max_upload_size=MAX_BYTES // 10**6,
    )


def ask_about_decimals() -> None:
    scratch = session.visit().scratch
    if "ambiguous" not in scratch:
        return
    upload, example, readings = scratch["ambiguous"]
    st.warning(
        as_markdown(
            f"In “{upload.name}”, “{example}” can be read in two ways, and nothing else in it "
            "shows whether a point or a comma marks the decimals. Which is it?"
        )
    )
    with st.container(horizontal=True):
        for mark, word in ((".", "point"), (",", "comma")):

            def choose(mark: Any = mark) -> None:
                take_in(replace(upload, decimal=mark))

            widgets.button(
                f"It is {show(readings[mark], 15)} (decimal {word})", f"decimal-{word}", choose
            )
        widgets.button(
            "Cancel", "decimal-cancel", lambda: scratch.pop("ambiguous", None), type="tertiary"
        )
