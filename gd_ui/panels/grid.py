"""The editable table. Cells are text, so that the product's one number parser reads them."""

import time
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gd_core import InputError, parse_number
from gd_core.formatting import counted, show_exactly
from gd_core.lab import changes
from gd_core.lab.sheet import Sheet
from gd_ui import session, turns, widgets
from gd_ui.text import as_markdown

PAGE_ROWS = 200
_CHART_FIRST = 0.06  # seconds: a new grid keeps the browser busy, so let it paint the fit first


def panel(sheet: Sheet, height: int) -> None:
    """The editor reports all its edits since it was fed, so they are applied to that snapshot."""
    scratch = session.visit().scratch
    first = min(scratch.get("first_row", 0), len(sheet.cells) - 1)
    slot = widgets.slot_for("grid", (sheet.digest, first))
    key = slot.key
    if scratch.pop("point moved", False):
        turns.leave_the_line()
        time.sleep(_CHART_FIRST)
    if session.widget_value(key) is None or scratch["grid"][0] != key:
        scratch["grid"], scratch["unread"] = (key, sheet, _as_text(sheet, first)), []
    _, snapshot, frame = scratch["grid"]

    def changed(edits: dict[str, Any]) -> None:
        with session.attempt("grid"):
            edited, scratch["unread"] = _with_edits(snapshot, first, edits)
            session.adopt(changes.with_edited_sheet(session.current(), edited), undoable=True)
            slot.value = edited.digest, first

    roles = ["x"] * len(sheet.features) + ["y"]
    columns = {
        str(column): st.column_config.TextColumn(
            f"{role}: {sheet.label(column)}", alignment="right"
        )
        for column, role in zip(sheet.chosen, roles, strict=True)
    }
    st.data_editor(
        frame,
        **slot.wired_to(changed),
        num_rows="dynamic",
        column_config=columns,
        hide_index=True,
        height=height,
        placeholder="empty: row not used",
        alt="The data, one row per example",
    )
    widgets.show_problem("grid")
    if scratch["unread"]:
        st.error(as_markdown(" ".join(scratch["unread"][:3])))
    if sheet.data.skipped:
        st.caption(left_out(sheet))
    if len(sheet.cells) > PAGE_ROWS:
        label = f"The table shows {PAGE_ROWS} of {len(sheet.cells):,} rows at a time, from row"
        widgets.count(
            label, "first-row", first + 1, lambda row: scratch.update(first_row=max(row - 1, 0))
        )


def left_out(sheet: Sheet) -> str:
    rows = sheet.data.skipped_rows + 1
    listed = ", ".join(map(str, rows[:15])) + f" and {len(rows) - 15:,} more" * (len(rows) > 15)
    return (
        f"{counted(len(rows), 'row')} not yet used, for want of a number in x or y: row {listed}."
    )


def _as_text(sheet: Sheet, first: int) -> pd.DataFrame:
    """Columns are named by number: a user's own names never become fields."""
    page = sheet.cells[first : first + PAGE_ROWS]
    texts = {
        str(column): [
            None if np.isnan(value) else show_exactly(value) for value in page[:, column].tolist()
        ]
        for column in sheet.chosen
    }
    return pd.DataFrame(texts, dtype="str")


def _with_edits(snapshot: Sheet, first: int, edits: dict[str, Any]) -> tuple[Sheet, list[str]]:
    """A cell that is no number counts as a gap until it is corrected, and is named."""
    unread = []

    def numbers(cells: dict[str, Any]) -> dict[int, float]:
        row = {}
        for column, text in cells.items():
            if column.isdigit():
                try:
                    row[int(column)] = parse_number(text) if text and text.strip() else np.nan
                except InputError as error:
                    row[int(column)] = np.nan
                    unread.append(f"{error} Its row is not used until it is corrected.")
        return row

    changed = {first + int(row): numbers(cells) for row, cells in edits["edited_rows"].items()}
    added = [numbers(cells) for cells in edits["added_rows"]]
    return snapshot.with_rows(
        changed, added, [first + row for row in edits["deleted_rows"]]
    ), unread
