"""Text with a row on each line, cut into a grid of strings."""

import csv
import io
import re
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gd_core.errors import InputError
from gd_core.reading.cells import Row, cells_at, filled_width, is_word, number_places
from gd_core.reading.grid import Grid, Origin
from gd_core.reading.layout import SAMPLE_SIZES, Layout, find_layout, is_convincing
from gd_core.reading.limits import MAX_COLUMNS, MAX_LINES, MEGABYTE, check_size
from gd_core.reading.separators import ONE_COLUMN, SPACES, Dialect, find_dialect, split_record
from gd_core.reading.wording import count, quote, quote_some

_SAMPLE_CHARACTERS = MEGABYTE // 4
_MAX_MISFITS = 5000
_ORIGINS: dict[str, Origin] = {",": "program", SPACES: "program", ";": "semicolons"}
# A line, carried on past any line break inside a quoted cell.
_RECORD = re.compile(r'(?:(?<![^,;\t|\n])"(?:[^"]|"")*+"(?=[,;\t|\n]|$)|[^\n])*+\n?')


def read_delimited(text: str, header: bool | None) -> Grid:
    text = re.sub(r'\A"?sep=.?"?[,;\t]*\n', "", text)  # a hint for Excel
    for size in SAMPLE_SIZES:
        records = _first_records(text, size)
        dialect = find_dialect(records)
        rows = [dialect.split(_tidy(record, dialect)) for record in records]
        if len(records) < size or is_convincing(rows):
            break

    spaced = dialect.separator == SPACES
    layout = find_layout(rows, header, spaced=spaced)
    if layout.start and not spaced:  # an open quote would pass the first row off as a title
        _refuse_open_quote(records[layout.start - 1], dialect.separator)
    names, units = _line_up_names(layout, rows, dialect)
    width = max(layout.width, filled_width(names or []))
    body = text[sum(len(record) + 1 for record in records[: layout.start]) :]
    del text
    line_ends = np.count_nonzero(np.frombuffer(body.encode(), dtype=np.uint8) == ord("\n"))
    check_size(int(line_ends), width, row_limit=MAX_LINES)

    grid = Grid([], _ORIGINS.get(dialect.separator, "person"), names, units, layout.notes)
    if spaced:
        body = _spaces_to_one_separator(body, dialect)
    data = _tidy(body, dialect).encode()
    del body
    _fill(grid, data, ONE_COLUMN if spaced else dialect.separator, width, layout, spaced)
    return grid


def _refuse_open_quote(record: str, separator: str) -> None:
    if record.count('"') % 2 and number_places(record.split(separator)):
        _check_quotes(record.encode(), separator)


def _first_records(text: str, size: int) -> list[str]:
    sample = text[:_SAMPLE_CHARACTERS]
    found = (match[0] for match in _RECORD.finditer(sample) if match[0])
    records = [record.removesuffix("\n") for record in islice(found, size)]
    if len(records) == 1 and len(sample) < len(text):
        raise InputError(
            f"The first line is too long for a table, which has at most {MAX_COLUMNS} columns."
        )
    return records


def _tidy(text: str, dialect: Dialect) -> str:
    """Take off a Markdown table's frame, and spaces that would hide a cell's opening quote."""
    separator = dialect.separator
    if separator == "|":
        text = re.sub(r"(?m)^[ \t]*\||\|[ \t]*$", "", text)
    if separator != SPACES and '"' in text and ' "' in text:
        text = re.sub(rf'{re.escape(separator)} +"', separator + '"', text)
    return text


def _spaces_to_one_separator(body: str, dialect: Dialect) -> str:
    rows = (dialect.split(line) for line in body.split("\n"))
    return "\n".join(ONE_COLUMN.join(row) for row in rows).replace('"', "")


def _line_up_names(
    layout: Layout, rows: list[list[str]], dialect: Dialect
) -> tuple[list[str] | None, list[str]]:
    """Match a header to rows that have more cells than it has names."""
    data = [row for row in rows[layout.start :] if len(row) == layout.width and any(row)]
    missing = max(map(filled_width, data), default=0) - len(layout.names or [])
    if layout.names is None or missing <= 0:
        return layout.names, layout.units
    numbers = [cell for row in data for cell in cells_at(row, layout.places)]
    named_rows = 0 not in layout.places and len(layout.names) not in layout.places[:-1]
    if dialect.separator == "," and not any("." in cell for cell in numbers) and not named_rows:
        raise InputError(
            f"The header has {count(len(layout.names), 'name')}, but the row "
            f"{quote(','.join(data[0]))} has {len(data[0])} cells. If commas are part of the "
            "numbers, put the numbers in quotes or part the columns with semicolons."
        )
    labels = [row[0] for row in data]
    if missing == 1 and len(set(labels)) == len(labels):
        counted = all(label.isdigit() for label in labels) and (
            dialect.separator == SPACES or labels == [str(i + 1) for i in range(len(labels))]
        )
        if counted or 0 not in layout.places:
            layout.notes.append("The first column has no name and was read as row names.")
            return ["", *layout.names], ["", *layout.units]
    layout.notes.append("The header has too few names. They were given to the first columns.")
    return layout.names, layout.units


def _fill(
    grid: Grid, data: bytes, separator: str, width: int, layout: Layout, spaced: bool
) -> None:
    """Let Arrow cut the regular rows, and put the few others back in their places."""
    table, odd = _cut(data, separator, width)
    if b'"' in data and table.num_rows + len(odd) < data.rstrip(b"\n").count(b"\n") + 1:
        _check_quotes(data, separator)
    if odd:
        mended = io.StringIO()
        writer = csv.writer(mended, delimiter=separator, lineterminator="\n")
        broken: list[str] = []
        remarks: list[str] = []
        for index, record in odd.items():
            cells = split_record(record, separator)
            if not _fits(cells, width, layout, spaced):
                record = record.replace(ONE_COLUMN, " ")
                if 2 * len(number_places(cells)) >= min(len(cells), 2 * len(layout.places)):
                    broken.append(record)
                    grid.broken_rows.append(index)
                else:
                    remarks.append(record)
                if len(broken) + len(remarks) > _MAX_MISFITS:
                    raise InputError(
                        f"Thousands of rows, such as {quote(record)}, do not have the "
                        f"{count(width, 'cell')} that the first rows have."
                    )
                cells = []
            writer.writerow(cells[:width] + [""] * (width - len(cells)))
        is_odd = np.zeros(table.num_rows + len(odd), dtype=bool)
        is_odd[list(odd)] = True
        order = np.argsort(np.argsort(is_odd, kind="stable"))
        table = pa.concat_tables([table, _cut(mended.getvalue().encode(), separator, width)[0]])
        table = table.take(order)
        if broken:
            grid.notes.append(
                f"Left {count(len(broken), 'row')} empty for not having {count(width, 'cell')}: "
                f"{quote_some(broken)}."
            )
        if remarks:
            grid.notes.append(
                f"Skipped {count(len(remarks), 'line')} of text: {quote_some(remarks)}."
            )
    columns = table.columns
    del table
    padded = not data.isascii() or any(space in data for space in (b" ", b"\t", b'"'))
    while columns:  # one at a time, so that the table is never in memory twice
        column = columns.pop(0).combine_chunks()
        grid.columns.append(pc.utf8_trim_whitespace(column) if padded else column)


def _fits(cells: Row, width: int, layout: Layout, spaced: bool) -> bool:
    """Whether a row of another length still has its cells under the right columns."""
    if filled_width(cells) == 0:
        return True
    if filled_width(cells) <= width:
        return not spaced  # between spaces, there is no telling which cell is missing
    beyond = [cell for cell in cells[width:] if cell]
    numbers = set(number_places(cells[:width]))
    return is_word(beyond[0]) and numbers == set(layout.places)  # a remark beside the row


def _cut(data: bytes, separator: str, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows that have `width` cells, and the text of each other row by its position."""
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data or b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid as error:
        _check_quotes(data, separator)
        raise InputError("A row is over a megabyte long, so this is not a table.") from error
    return table, odd


def _check_quotes(data: bytes, separator: str) -> None:
    """A quote that is never closed would silently swallow the rows after it."""
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
    reader = csv.reader(lines, delimiter=separator, strict=True)
    done = 0
    try:
        for _ in reader:
            done = reader.line_num
    except csv.Error as error:
        line = data.split(b"\n", done + 1)[done].decode()
        if '"' in line:
            raise InputError(f"A quotation mark in the row {quote(line)} is not closed.") from error
