"""The sheets of an XLSX workbook as grids of strings."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice

import pyarrow as pa

from gd_core.errors import InputError
from gd_core.reading.cells import filled_width
from gd_core.reading.grid import Grid
from gd_core.reading.layout import SAMPLE_SIZES, NoNumbers, find_layout, is_convincing
from gd_core.reading.limits import MAX_LINES, check_size
from gd_core.reading.workbook_size import check_workbook_size

_BATCH_CELLS = 50_000


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Workbook:
    def __init__(self, raw: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _damage_as_input_error():
            check_workbook_size(raw)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.hidden = {s.name for s in sheets if s.visible != SheetVisibleEnum.Visible}

    def grid(self, name: str, header: bool | None) -> Grid:
        with _damage_as_input_error():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            if not sheet.height:
                raise NoNumbers("The sheet is empty.")
            check_size(sheet.height, sheet.width, row_limit=MAX_LINES)
            rows = ([_text(cell) for cell in row] for row in sheet.iter_rows(preserve_errors=True))
            return _grid(rows, header)


def _grid(rows: Iterator[list[str]], header: bool | None) -> Grid:
    sample: list[list[str]] = []
    for size in SAMPLE_SIZES:
        sample += islice(rows, size - len(sample))
        if is_convincing(sample):
            break
    layout = find_layout(sample, header)

    chunks: list[list[pa.Array]] = [[] for _ in range(layout.width)]
    body = chain(sample[layout.start :], rows)
    while batch := list(islice(body, _BATCH_CELLS // layout.width + 1)):
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    columns = [pa.chunked_array(column, pa.string()).combine_chunks() for column in chunks]
    names = layout.names and layout.names[: filled_width(layout.names)]
    return Grid(columns, "workbook", names, layout.units, layout.notes)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal keeps a stored 1.234 from looking like a thousand and more.
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(getattr(cell, "value", cell)).strip()  # an error's value is "#DIV/0!" or the like


@contextmanager
def _damage_as_input_error() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine's Rust panics are not even an Exception
        raise InputError(
            "The workbook is damaged and cannot be opened. Save it again as XLSX or CSV."
        ) from error
