"""The styles of number in a column, found without parsing every cell.

"$1,250.00" and "$7,399.95" have the same shape, "$1,100.10". A column of any length has few
shapes, so the grammar reads one cell of each, and Arrow converts the rest in bulk.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gd_core.reading.cells import is_gap, is_word
from gd_core.reading.grammar import Mark, Style, is_number, style_of

_SAMPLE = 100


@dataclass(frozen=True)
class Scan:
    """A column's cells, grouped by style."""

    styles: list[Style]
    examples: list[str]  # a cell of each style
    codes: NDArray[np.int16]  # for each cell, its place in `styles`, or GAP, or WORD

    def where(self, style: Style) -> NDArray[np.bool_]:
        return np.equal(self.codes, self.styles.index(style))


GAP, WORD = -1, -2
_MAX_STYLES = 500  # more, and these are labels such as "12 Oak Road"


def proven_marks(styles: list[Style]) -> set[Mark]:
    """The decimal marks shown by numbers that can be read only one way."""
    return {style.marks[0] for style in styles if len(style.marks) == 1}


def sample_of(cells: pa.Array) -> list[str]:
    """Some filled cells, from all along the column."""
    filled = np.flatnonzero(np.asarray(pc.binary_length(cells)) > 0)
    return list(cells.take(filled[:: len(filled) // _SAMPLE + 1]).to_pylist())


def is_clearly_text(sample: list[str]) -> bool:
    return sum(map(is_word, sample)) > 4 * sum(map(is_number, sample))


def plain_values(cells: pa.Array) -> NDArray[np.float64] | None:
    """The column's values if all are written as Python writes them, which is the usual case."""
    if not pc.min(pc.binary_length(cells)).as_py():
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
    try:
        values = pc.cast(cells, pa.float64())
    except pa.ArrowInvalid:
        return None
    return np.array(values, dtype=np.float64)


def scan(cells: pa.Array) -> Scan | None:
    """Group the cells by style. None means that this is a column of text."""
    shapes = pc.dictionary_encode(_shapes(cells))
    shape_of_cell = np.asarray(shapes.indices)
    first_cell = np.empty(len(shapes.dictionary), dtype=np.intp)
    first_cell[shape_of_cell[::-1]] = np.arange(len(cells))[::-1]

    places: dict[Style, int] = {}
    examples: list[str] = []
    code_of_shape = []
    for example in cells.take(first_cell).to_pylist():
        style = style_of(example)
        if style is None:
            code_of_shape.append(GAP if is_gap(example) else WORD)
            continue
        if style not in places:
            places[style] = len(examples)
            examples.append(example)
        code_of_shape.append(places[style])
        if len(places) > _MAX_STYLES:
            return None
    codes = np.array(code_of_shape, dtype=np.int16)[shape_of_cell]
    if np.count_nonzero(codes >= 0) < max(1, int(np.count_nonzero(codes == WORD))):
        return None
    return Scan(list(places), examples, codes)


def has_text(cells: pa.Array) -> bool:
    offsets = _bytes_of(cells)[1]
    return bool(offsets[-1] > offsets[0])


def holds_a_point(cells: pa.Array) -> bool:
    text, offsets = _bytes_of(cells)
    return bool(np.any(text[offsets[0] : offsets[-1]] == ord(".")))


def starts_with_digit(cells: pa.Array) -> NDArray[np.bool_]:
    """A far quicker test than a pattern, and enough to pass most rows as data."""
    text, offsets = _bytes_of(cells)
    filled = offsets[1:] > offsets[:-1]
    return filled & _is_digit(text.take(offsets[:-1], mode="clip")) if len(text) else filled


def _bytes_of(cells: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Arrow keeps a column as one run of bytes, and the offsets at which its cells begin."""
    _, offset_buffer, text_buffer = cells.buffers()
    offsets = np.frombuffer(offset_buffer, dtype=np.int32)[cells.offset :][: len(cells) + 1]
    return np.frombuffer(text_buffer or b"", dtype=np.uint8), offsets


def _shapes(cells: pa.Array) -> pa.Array:
    """Each run of digits turned into 1000…, or 0000… if it starts with a zero."""
    text, offsets = _bytes_of(cells)
    previous = np.zeros(len(text) + 1, dtype=np.uint8)
    previous[1:] = text
    previous[offsets] = 0
    previous = previous[:-1]

    digit = _is_digit(text) & (previous != ord("m"))  # m2 and m3 are different units
    leading = ~_is_digit(previous) & (text != ord("0"))
    shapes = text * ~digit + (leading.view(np.uint8) + np.uint8(ord("0"))) * digit
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(shapes))


def _is_digit(text: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (text >= ord("0")) & (text <= ord("9"))
