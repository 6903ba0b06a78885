"""Whether a row names the columns or gives their units, and what the names are."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gd_core.reading.cells import Row, cells_at, is_comment, is_gap, is_word
from gd_core.reading.grammar import is_number
from gd_core.reading.units import looks_like_unit
from gd_core.reading.writing import unguard

_YEAR = re.compile(r"(19|20)\d\d")


def is_header(row: Row, places: Sequence[int], width: int, *, spaced: bool, adjacent: bool) -> bool:
    """Whether the row of words above the data names its columns or is only a title."""
    filled = [cell for cell in row if cell]
    if row[0].startswith(("```", "~~~")):
        return False
    if spaced:  # one short, it leaves out the row names, as R and pandas do
        return len(row) == width or (len(row) == width - 1 > 1 and not is_comment(row))
    if len(filled) > 1:
        if len(row) < width and (is_comment(row) or any(len(c.split()) > 4 for c in filled)):
            return False
        return any(cells_at(row, places)) and (adjacent or len(row) >= width - 1)
    if width == 1:
        return not is_comment(row)
    # A title starts at the left edge, and is seldom a single word right on top of the data.
    return len(row) == width and adjacent and (not row[0] or " " not in row[0])


def is_numeric_header(row: Row, below: Sequence[Row]) -> bool:
    """The two usual headers made of numbers: years, and the ",0,1" that pandas writes."""
    below = [other for other in below if any(other)]
    if not below:
        return False
    if len(row) > 2 and list(row) == ["", *map(str, range(len(row) - 1))]:
        return below[0][0] == "0"
    places = [place for place, cell in enumerate(row) if is_number(cell)]
    years = cells_at(row, places)
    return (
        all(_YEAR.fullmatch(year) for year in years)
        and {int(b) - int(a) for a, b in pairwise(years)} in ({1}, {2}, {5}, {10})
        and (len(years) > 2 or is_word(row[0]))
        and not any(_near_a_year(cell) for other in below for cell in cells_at(other, places))
    )


def _near_a_year(cell: str) -> bool:
    return re.fullmatch(r"[12]\d{3}", cell) is not None


def is_units_row(row: Row, names: Row, places: Sequence[int]) -> bool:
    """Whether `row` holds the units of the `names` above it, rather than the names themselves."""
    named = cells_at(names, places[1:] if not names[0] and places[0] == 0 else places)
    if not all(named) or is_comment(names) != is_comment(row) or len(names) > len(row) + 1:
        return False
    units = [cell for cell in cells_at(row, places) if not is_gap(cell)]
    return len(named) > 0 and 2 * sum(map(looks_like_unit, units)) >= max(len(units), 1)


def unique_names(typed: Sequence[str]) -> list[str]:
    """The names as typed. A missing one becomes "Column 2", and a repeated one "x (2)"."""
    typed = [unguard(name) for name in typed]
    names: list[str] = []
    for position, name in enumerate(typed, start=1):
        base = unique = name or f"Column {position}"
        copy = 1
        while unique in names or (unique != name and unique in typed):
            copy += 1
            unique = f"{base} ({copy})"
        names.append(unique)
    return names
