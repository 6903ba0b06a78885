"""Where the table begins, judged from the first rows of a file or sheet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from gd_core.errors import InputError
from gd_core.reading.cells import (
    Row,
    cells_at,
    filled_width,
    is_comment,
    is_gap,
    is_rule,
    is_word,
    number_places,
    weight,
)
from gd_core.reading.header import is_header, is_numeric_header, is_units_row
from gd_core.reading.wording import count, quote_row

# The first look is short, for speed. The second gets past a long preamble.
SAMPLE_SIZES = (120, 3000)
_CONVINCING_ROWS = 30


class NoNumbers(InputError):
    """There is no table of numbers here. Another sheet may have one."""

    def __init__(self, message: str = "No column of numbers was found.") -> None:
        super().__init__(message)


@dataclass(frozen=True)
class Layout:
    start: int  # the first row of data
    width: int  # how many cells a row of data usually has
    places: tuple[int, ...]  # where it usually has numbers
    names: list[str] | None
    units: list[str]
    notes: list[str]


def is_convincing(rows: Sequence[Row]) -> bool:
    """Whether these rows reach well into a table, so that no more need be looked at."""
    last = [row for row in rows if any(row)][-_CONVINCING_ROWS:]
    return sum(weight(number_places(row)) for row in last) > _CONVINCING_ROWS / 2


def find_layout(rows: Sequence[Row], header: bool | None, *, spaced: bool = False) -> Layout:
    """Find a typical row of data, walk up to the first one, then look above it for names.

    In `spaced` text every sentence splits into cells, so only rows of the right width count.
    """
    anchor, places, width = _typical_row(rows)
    above = [index for index in range(anchor) if any(rows[index]) and not is_rule(rows[index])]
    start = anchor
    while above and _is_data(rows[above[-1]], places, width, spaced):
        start = above.pop()

    name_row, unit_row = None, None
    candidate = rows[above[-1]] if above else None
    if header is not False:
        adjacent = bool(above) and all(any(row) for row in rows[above[-1] : start])
        if candidate and is_header(candidate, places, width, spaced=spaced, adjacent=adjacent):
            name_row = above.pop()
            if above and is_units_row(candidate, rows[above[-1]], places):
                name_row, unit_row = above.pop(), name_row
        elif header and candidate and not spaced and len(candidate) == width:
            name_row = above.pop()
        elif header or is_numeric_header(rows[start], rows[start + 1 : start + 6]):
            name_row, start = start, start + 1
        elif (named := _header_above_remarks(rows, above, places, width)) is not None:
            above.remove(name_row := named)
    elif candidate and is_header(candidate, places, width, spaced=spaced, adjacent=True):
        start = above.pop()

    if name_row is not None and start < anchor and set(rows[start]) <= {"", "-", "–"}:
        unit_row, start = unit_row or start, start + 1  # a units row that says "none"

    skipped = [rows[index] for index in above if not rows[index][0].startswith(("```", "~~~"))]
    notes = []
    if skipped:
        lines, first = count(len(skipped), "line"), quote_row(skipped[0])
        notes.append(f"Skipped {lines} above the table, starting with {first}.")
    if name_row is None:
        notes.append("No header was used, so the first row is data.")
    if unit_row is not None:
        notes.append(f"Read the row {quote_row(rows[unit_row])} as units.")
    return Layout(
        start=start,
        width=width,
        places=places,
        names=None if name_row is None else list(rows[name_row]),
        units=[] if unit_row is None else [_bare_unit(cell) for cell in rows[unit_row]],
        notes=notes,
    )


def _typical_row(rows: Sequence[Row]) -> tuple[int, tuple[int, ...], int]:
    """The first row with the commonest pattern of numbers, in the longest table."""
    patterns = [number_places(row) for row in rows]
    members: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, pattern in enumerate(patterns):
        if pattern:
            members[pattern].append(index)
    if not members:
        raise NoNumbers
    places = max(members, key=lambda p: (weight(p) * len(members[p]), len(p), members[p][0]))

    tables: list[list[int]] = [[]]
    headings = set()
    for index, row in enumerate(rows):
        if patterns[index] == places:
            tables[-1].append(index)
        elif all(map(is_word, cells_at(row, places))) and tuple(row) not in headings:
            headings.add(tuple(row))
            if tables[-1] and starts_new_table(rows[max(index - 2, 0) : index]):
                tables.append([])
    table = max(tables, key=len)
    widths = Counter(len(rows[index]) for index in table)
    return table[0], places, max(widths, key=lambda width: (widths[width], width))


def starts_new_table(rows_above: Sequence[Row]) -> bool:
    """Whether a row of words below these is a new header: a blank line, perhaps then a title."""
    filled = [sum(map(bool, row)) for row in rows_above]
    return filled[-1:] == [0] or filled[-2:] == [0, 1]


def _is_data(row: Row, places: Sequence[int], width: int, spaced: bool) -> bool:
    cells = cells_at(row, places)
    numbers, words = number_places(row), sum(map(is_word, cells))
    if is_comment(row):
        return False
    if spaced and len(row) != width:
        return len(numbers) * 2 > len(row)
    if not numbers:
        return all(map(is_gap, cells)) and (any(cells) or _is_label(row, width))
    if filled_width(row) > width:
        return len(numbers) >= len(places)
    # A tie is data: a stray word costs one gap, where a wrong header would lose the row.
    return words <= len(numbers)


def _is_label(row: Row, width: int) -> bool:
    """A row such as "Ann,," that has a name but no values, as opposed to a title."""
    return len(row) == width and max(len(cell.split()) for cell in row) == 1


def _header_above_remarks(
    rows: Sequence[Row], above: Sequence[int], places: Sequence[int], width: int
) -> int | None:
    """A full header that comments or a section title part from its data."""
    for index in reversed(above):
        row = rows[index]
        if not is_comment(row) and sum(map(bool, row)) > 1:
            full = len(row) == width and all(map(is_word, cells_at(row, places)))
            return index if full else None
    return None


def _bare_unit(cell: str) -> str:
    return "" if is_gap(cell.strip("()[]")) else cell.strip("()[]")
