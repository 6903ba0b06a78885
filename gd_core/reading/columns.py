"""What the cells of each column mean: numbers, with their unit and gaps, or text."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gd_core.reading.decimals import evidence, settle
from gd_core.reading.grammar import Mark, style_of, values_of
from gd_core.reading.grid import Origin
from gd_core.reading.scan import (
    GAP,
    Scan,
    holds_a_point,
    is_clearly_text,
    plain_values,
    proven_marks,
    sample_of,
    scan,
)
from gd_core.reading.units import shared_unit
from gd_core.reading.wording import count, quote, quote_some
from gd_core.reading.writing import unguard


@dataclass
class Column:
    name: str
    cells: pa.Array
    values: NDArray[np.float64] | None = None  # stays None for text
    scan: Scan | None = None  # for numbers that are not all plain
    marks: set[Mark] = field(default_factory=set)  # the decimal marks that it proves
    unsure: bool = False  # plain, but its points could mark thousands
    guessed: bool = False  # its decimal mark is likely, but not proven
    unit: str = ""
    notes: list[str] = field(default_factory=list)

    def series(self) -> "pd.Series[float] | pd.Series[str]":
        if self.values is not None:
            return pd.Series(self.values, copy=False)
        text = pd.Series(pc.if_else(pc.equal(self.cells, ""), None, self.cells), dtype="str")
        if pc.any(pc.starts_with(self.cells, "'")).as_py():
            return text.map(unguard, na_action="ignore")
        return text


def first_look(name: str, cells: pa.Array, origin: Origin) -> Column:
    """Tell numbers from text, and gather the column's evidence about the decimal mark."""
    column = Column(name, cells)
    sample = sample_of(cells)
    if not sample or is_clearly_text(sample):
        return column
    if plain_values(pa.array(sample)) is not None:  # failing on a whole column is slow
        column.values = plain_values(cells)
    if column.values is None:
        _look_closely(column, origin)
        return column
    column.values[np.isinf(column.values)] = np.nan
    if origin != "workbook":
        column.marks = proven_marks([style for cell in sample if (style := style_of(cell))])
    column.unsure = not column.marks and holds_a_point(cells)
    if not column.unsure:
        column.cells = None  # frees the strings, which take as much memory as the numbers
    return column


def convert(columns: list[Column], origin: Origin, decimal: Mark | None) -> None:
    """Give every column of numbers its values, using the evidence of all of them."""
    commas = decimal == "," or any("," in column.marks for column in columns)
    if commas or (origin != "program" and decimal is None):
        for column in columns:
            if column.unsure:
                _look_closely(column, origin)
    in_file: set[Mark] = set().union(*(column.marks for column in columns))
    for column in columns:
        if column.scan:
            _convert(column, column.scan, in_file, origin, decimal)


def _look_closely(column: Column, origin: Origin) -> None:
    column.values = None
    column.scan = scan(column.cells)
    if column.scan:
        units = _unit_counts(column.scan)
        if shared_unit(units) is None:
            kinds = quote_some(
                list(
                    {
                        s.unit: e
                        for s, e in zip(column.scan.styles, column.scan.examples, strict=True)
                    }.values()
                )
            )
            column.notes.append(
                f"Kept {quote(column.name)} as text because it mixes units: {kinds}. "
                "Write all its numbers in one unit to use it."
            )
            column.scan = None
        else:
            column.marks = evidence(column.scan, origin)


def _unit_counts(found: Scan) -> Counter[str]:
    counts: Counter[str] = Counter()
    for style, number in zip(found.styles, np.bincount(found.codes[found.codes >= 0]), strict=True):
        counts[style.unit] += int(number)
    return counts


def _convert(
    column: Column, found: Scan, in_file: set[Mark], origin: Origin, decimal: Mark | None
) -> None:
    name, cells = quote(column.name), column.cells
    if decimal is None:
        decimal, note = settle(column.name, cells, found, in_file, origin)
        column.notes += filter(None, [note])
        column.guessed = note is not None
    column.unit, spellings = shared_unit(_unit_counts(found)) or ("", set())

    values = np.full(len(cells), np.nan)
    for style in found.styles:
        if style.unit in spellings:
            chosen = found.where(style)
            values[chosen] = values_of(cells.filter(pa.array(chosen)), style, decimal)
    values[np.isinf(values)] = np.nan

    if len(column.marks) == 2:
        column.notes.append(f"The column {name} has both decimal points and decimal commas.")
    if column.unit:
        column.notes.append(f"Read the numbers in {name} without their unit, {quote(column.unit)}.")
    strays = np.flatnonzero(np.isnan(values) & (found.codes != GAP))
    if len(strays):
        column.notes.append(
            f"Left {count(len(strays), 'gap')} in {name} for text that is not a plain number, "
            f"{'such as ' if len(strays) > 1 else ''}{quote(cells[strays[0]].as_py())} "
            f"in row {strays[0] + 1:,}."
        )
    column.values, column.cells, column.scan = values, None, None
