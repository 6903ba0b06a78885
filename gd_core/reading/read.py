"""Read a file or pasted text as a table."""

import os
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from gd_core.errors import InputError
from gd_core.reading.cells import cells_at, is_word
from gd_core.reading.columns import Column, convert, first_look
from gd_core.reading.delimited import read_delimited
from gd_core.reading.grammar import Mark, is_number
from gd_core.reading.grid import Grid
from gd_core.reading.header import unique_names
from gd_core.reading.layout import NoNumbers
from gd_core.reading.limits import check_size
from gd_core.reading.lists import read_lists
from gd_core.reading.rows import keep_data_rows
from gd_core.reading.scan import has_text
from gd_core.reading.source import decode, load
from gd_core.reading.wording import quote, quote_some
from gd_core.reading.workbook import Workbook, is_workbook


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame  # numbers as float64 with NaN for gaps, the rest as text
    notes: tuple[str, ...] = ()  # sentences on what was understood or skipped
    units: dict[str, str] = field(default_factory=dict)  # by column name
    sheets: tuple[str, ...] = ()  # empty for text
    sheet: str | None = None
    has_header: bool = True
    decimal_guessed: bool = False  # the point was only the likelier mark: the notes say where


def read_table(
    source: bytes | str | os.PathLike[str],
    *,
    sheet: str | None = None,
    decimal: Mark | None = None,
    header: bool | None = None,
) -> Table:
    """Read bytes, or the file at a path. Anything unreadable raises `InputError`.

    `decimal` settles numbers such as "1,250" that read two ways, and `header` overrides
    the judgement of whether the first row holds names.

    >>> read_table(b"x;y\\n30;31,5\\n46;80").frame["y"].tolist()
    [31.5, 80.0]
    """
    raw = load(source)
    if is_workbook(raw):
        return _read_workbook(Workbook(raw), sheet, decimal, header)
    text = decode(raw)
    grid = read_lists(text) or read_delimited(text, header)
    del raw, text
    return _table(grid, decimal, header)


def _read_workbook(
    book: Workbook, sheet: str | None, decimal: Mark | None, header: bool | None
) -> Table:
    def read(name: str) -> Table:
        table = _table(book.grid(name, header), decimal, header)
        note = [f"Read the sheet {quote(name)}."] if len(book.sheets) > 1 else []
        return replace(table, notes=(*note, *table.notes), sheets=book.sheets, sheet=name)

    if sheet is not None:
        if sheet not in book.sheets:
            raise InputError(f"The workbook has no sheet named {quote(sheet)}.")
        return read(sheet)

    # A cover sheet may hold a stray number or two, so it serves only if no other sheet does.
    fallback, problem = None, NoNumbers("No sheet of the workbook has a column of numbers.")
    for name in sorted(book.sheets, key=book.hidden.__contains__):
        try:
            table = read(name)
        except NoNumbers as error:
            problem = error if len(book.sheets) == 1 else problem
            continue
        if min(table.frame.select_dtypes("number").shape) >= 2:
            return table
        fallback = fallback or table
    if fallback is None:
        raise problem
    return fallback


def _table(grid: Grid, decimal: Mark | None, header: bool | None) -> Table:
    keep_data_rows(grid)
    check_size(len(grid.columns[0]), len(grid.columns))
    if header is None:
        _turn_if_sideways(grid)

    everywhere = range(len(grid.columns))
    typed, row_units = cells_at(grid.names or [], everywhere), cells_at(grid.units, everywhere)
    used = [p for p in everywhere if typed[p] or has_text(grid.columns[p])]
    names = unique_names([typed[place] for place in used])
    columns = []
    for name, place in zip(names, used, strict=True):
        cells, grid.columns[place] = grid.columns[place], None  # let go of it once it is read
        columns.append(first_look(name, cells, grid.origin))
    convert(columns, grid.origin, decimal)

    column_notes = [note for column in columns for note in column.notes]
    if not any(c.values is not None and not np.isnan(c.values).all() for c in columns):
        raise NoNumbers(" ".join(["No column of numbers was found.", *column_notes[:1]]))
    notes = grid.notes + column_notes + _general_notes(columns)
    repeated = [typed[place] for place in used if typed[place] and typed.count(typed[place]) > 1]
    if repeated:
        notes.append(
            f"Numbered the columns that share a name: {quote_some(sorted(set(repeated)))}."
        )
    units = {c.name: c.unit or row_units[place] for c, place in zip(columns, used, strict=True)}
    return Table(
        frame=pd.DataFrame({column.name: column.series() for column in columns}, copy=False),
        notes=tuple(notes),
        units={name: unit for name, unit in units.items() if unit},
        has_header=grid.names is not None,
        decimal_guessed=any(column.guessed for column in columns),
    )


def _turn_if_sideways(grid: Grid) -> None:
    """Textbooks print x along one row and y along the next, each after its name."""
    height, width = len(grid.columns[0]), len(grid.columns)
    if grid.names is not None or height != 2 or width < 4:
        return
    rows = [grid.row(index) for index in range(height)]
    if all(is_word(row[0]) and all(map(is_number, row[1:])) for row in rows):
        grid.names = [row[0].rstrip(":") for row in rows]
        grid.columns = [pa.array(row[1:]) for row in rows]
        grid.notes = [note for note in grid.notes if not note.startswith("No header")]
        grid.notes.append("The table runs sideways, so each row was read as a column.")


def _general_notes(columns: list[Column]) -> list[str]:
    notes = []
    if {mark for column in columns for mark in column.marks} == {","}:
        notes.append("Read the comma as the decimal mark.")
    numbers = [column.values for column in columns if column.values is not None]
    if len(numbers) > 1 and all(map(_ends_with_its_sum, numbers)):
        notes.append("The last row equals the sum of the others. If it is a total, delete it.")
    return notes


def _ends_with_its_sum(values: NDArray[np.float64]) -> bool:
    with np.errstate(all="ignore"):
        return len(values) > 3 and bool(np.isclose(np.nansum(values[:-1]), values[-1], 1e-9, 0))
