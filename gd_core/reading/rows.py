"""Rows inside and below the table that are not data: blanks, comments, totals and footers."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gd_core.reading.cells import (
    COMMENT,
    RULE,
    TOTAL,
    Row,
    cells_at,
    is_comment,
    is_rule,
    is_word,
    number_places,
)
from gd_core.reading.grammar import is_number
from gd_core.reading.grid import Grid
from gd_core.reading.layout import starts_new_table
from gd_core.reading.scan import has_text, starts_with_digit
from gd_core.reading.wording import count, quote_row, quote_some

_LONGEST_FOOTER = 50
# Max is also a name, so these count only beside other signs of a summary.
_STATISTIC = re.compile(r"(?i)(min|max)(imum)?:?|(count|median|n|sd|std\.? ?(dev)?|variance):?")


@dataclass
class _Sorting:
    """What is known of the rows so far."""

    keep: NDArray[np.bool_]
    filled: NDArray[np.int16]  # how many cells of each row hold something
    places: list[int]  # the columns of numbers
    skipped: dict[int, str] = field(default_factory=dict)  # the dropped rows that are worth a note

    def skip(self, index: int, row: Row) -> None:
        self.keep[index], self.skipped[index] = False, " ".join(row)


def keep_data_rows(grid: Grid) -> None:
    """Drop every other row from the grid, and note what was dropped."""
    filled = np.zeros(len(grid.columns[0]), dtype=np.int16)
    for column in grid.columns:
        filled += np.asarray(pc.binary_length(column)) > 0
    keep = filled > 0
    if keep.any():
        sorting = _Sorting(keep, filled, _number_columns(grid, np.flatnonzero(keep)))
        _drop_remarks(grid, sorting)
        _drop_footer(grid, sorting)
        if texts := [text for _, text in sorted(sorting.skipped.items())]:
            grid.notes.append(
                f"Skipped {count(len(texts), 'row')} of text or totals: {quote_some(texts)}."
            )
    keep[grid.broken_rows] = True
    if not keep.all():
        for place, column in enumerate(grid.columns):
            grid.columns[place] = column.filter(pa.array(keep))


def _number_columns(grid: Grid, rows: NDArray[np.intp]) -> list[int]:
    sample = [column.take(rows[:20]).to_pylist() for column in grid.columns]
    numbers = [sum(map(is_number, cells)) for cells in sample]
    return [
        place
        for place, cells in enumerate(sample)
        if numbers[place] and numbers[place] >= sum(map(is_word, cells))
    ]


def _drop_remarks(grid: Grid, sorting: _Sorting) -> None:
    """Comments, rules, subtotals, section titles, repeated headers and any second table."""
    keep, filled, places = sorting.keep, sorting.filled, sorting.places
    first = next(column for column in grid.columns if has_text(column))
    suspect = ~starts_with_digit(first)
    suspect[suspect] = _matches(first.filter(suspect), f"{COMMENT}|{RULE}|{TOTAL}")
    wordy = np.flatnonzero(keep) if places else np.array([], dtype=np.intp)
    for place in places:
        cells = grid.columns[place]
        if len(wordy):
            wordy = wordy[~starts_with_digit(cells)[wordy]]
            wordy = wordy[~_matches(cells.take(wordy), r"^[^\pL#]*\pN")]
    suspect[wordy] = True

    indices = np.flatnonzero(suspect)
    for start in range(0, len(indices), 1000):
        batch = indices[start : start + 1000]
        rows = zip(*(column.take(batch).to_pylist() for column in grid.columns), strict=True)
        for index, row in zip(batch.tolist(), rows, strict=True):
            is_header = list(row[: len(grid.names or [])]) == grid.names
            if is_rule(row) or is_header or row[0].startswith(("```", "~~~")):
                keep[index] = False
            elif (
                _is_new_header(row, places)
                and keep[:index].any()
                and starts_new_table([[" "] * cells for cells in filled[max(index - 2, 0) : index]])
            ):
                keep[index:] = False
                grid.broken_rows = [broken for broken in grid.broken_rows if broken < index]
                grid.notes.append(
                    f"Left out everything from {quote_row(row)} on, as another table."
                )
                return
            elif _is_remark(row, places) or _is_total(row):
                sorting.skip(index, row)


def _drop_footer(grid: Grid, sorting: _Sorting) -> None:
    """Walk up from the last row until one is data."""
    keep, filled, places = sorting.keep, sorting.filled, sorting.places
    rows = np.flatnonzero(keep)[1:]
    tail = rows[-_LONGEST_FOOTER:].tolist()
    for index in reversed(tail):
        row = grid.row(index)
        set_apart = not keep[index - 1]
        label = next((cell for cell in row if is_word(cell)), "")
        displaced = any(map(is_word, cells_at(row, places)))
        after_skipped = index - 1 in sorting.skipped
        summary = _STATISTIC.fullmatch(label) and (displaced or set_apart or after_skipped)
        footnote = displaced and (label.endswith(":") or (set_apart and is_word(row[0])))
        aside = set_apart and label and not number_places(row) and filled[index] == 1
        if not (_is_total(row) or summary or footnote or aside):
            return
        sorting.skip(index, row)


def _is_new_header(row: Row, places: list[int]) -> bool:
    return len(places) > 1 and all(map(is_word, cells_at(row, places))) and not is_comment(row)


def _is_remark(row: Row, places: list[int]) -> bool:
    if is_comment(row):  # "# 12" may be a label, but not where a number belongs
        return 0 in places or not any(map(is_number, cells_at(row, places)))
    if number_places(row):
        return False
    first = next(place for place, cell in enumerate(row) if cell)
    alone = sum(map(bool, row)) == 1
    sentence = ": " in row[first] or (alone and len(row[first].split()) > 3)
    return sentence or (alone and first == 0 and first in places and is_word(row[first]))


def _is_total(row: Row) -> bool:
    label = next((cell for cell in row if cell), "")
    return re.match(TOTAL, label) is not None


def _matches(cells: pa.Array, pattern: str) -> NDArray[np.bool_]:
    if not len(cells):  # Arrow would still spend a millisecond compiling the pattern
        return np.zeros(0, dtype=np.bool_)
    return np.array(pc.match_substring_regex(cells, pattern), dtype=np.bool_)
