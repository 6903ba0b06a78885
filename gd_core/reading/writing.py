"""A table as CSV that a spreadsheet opens safely and that `read_table` reads back unchanged."""

import re

import pandas as pd

from gd_core.reading.cells import is_comment, is_rule, is_word

_FORMULA = re.compile(r"\s|[-=+@＝＋－＠']|sep=")


def write_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs, and every digit of every number."""
    columns = {}
    for position, (_, column) in enumerate(frame.items()):
        numeric = pd.api.types.is_numeric_dtype(column)
        columns[position] = column if numeric else column.map(_guard_cell, na_action="ignore")
    # Quoted, a name can hold any character that might be taken for a separator.
    names = [_guard_name(str(name)).replace('"', '""') for name in frame.columns]
    header = ",".join(f'"{name}"' if re.search(r"[^\w. ()]", name) else name for name in names)
    body = pd.DataFrame(columns).to_csv(index=False, header=False, lineterminator="\r\n")
    return f"{header}\r\n{body}".encode("utf-8-sig", errors="replace")


def unguard(text: str) -> str:
    """Take off the apostrophe that `write_csv` puts on."""
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text


def _guard_cell(value: object) -> object:
    # A leading apostrophe is how spreadsheets are told that a cell is text, not a formula.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _guard_name(name: str) -> str:
    return f"'{name}" if _needs_guard(name) else name


def _needs_guard(text: str) -> bool:
    """A formula to a spreadsheet, or not a name to the reader, like "2020" and "NA"."""
    return bool(text) and (
        bool(_FORMULA.match(text)) or not is_word(text) or is_comment([text]) or is_rule([text])
    )
