"""Measure a workbook before opening it: a small file can unpack to gigabytes."""

import io
import re
import zipfile
from collections.abc import Iterator

from gd_core.errors import InputError
from gd_core.reading.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE
from gd_core.reading.source import WHAT_IS_READ

# The address of each cell that has content, or b"" where the address is left implied.
_CELL = re.compile(
    rb"""<(?:\w++:)?c(?=[\s>])(?>(?:[^<>]*?\sr\s*=\s*["']([^"'<>]*))?)[^<>]*+(?<!/)>"""
)
_ANY_CELL = re.compile(rb"<(?:\w++:)?c[\s/>]")
_ROW = re.compile(rb"""<(?:\w++:)?row\b(?:[^<>]*?\sr\s*=\s*["'](\d+))?""")
_SHARED_TEXT = re.compile(rb"<(?:\w++:)?si\b")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]{0,200}+>\s*+<(?:\w++:)?v>(\d{1,9})""")
_TOO_LARGE = (
    f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB, which is the limit. "
    "Save the sheet that you need as CSV."
)


def check_workbook_size(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        parts = archive.infolist()
        names = [part.filename.lower() for part in parts]
        other_format = "content.xml" in names or "xl/workbook.bin" in names
        if other_format or not any(name.endswith("workbook.xml") for name in names):
            raise InputError(
                f"This is an archive or document, not an XLSX workbook. {WHAT_IS_READ}"
            )
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError(_TOO_LARGE)

        lengths: list[int] = []
        for part in parts:
            if part.filename.lower().endswith("sharedstrings.xml"):
                lengths = _shared_text_lengths(_unpack(archive, part))
        for part in parts:
            xml = _unpack(archive, part)
            if b"sheetData" in xml:
                _check_area(xml)
                _check_shared_text(xml, lengths)


def _unpack(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytearray:
    """In pieces, so that a part larger than it claims fails its checksum before it fills memory."""
    xml = bytearray()
    with archive.open(part) as file:
        while piece := file.read(MEGABYTE):
            xml += piece
    return xml


def _check_area(xml: bytearray) -> None:
    """One far-away cell makes a sheet as costly as if every cell before it were filled."""
    height = width = cells = 0
    implied = False
    for start, stop in _windows(xml):
        addresses = _CELL.findall(xml, start, stop)
        cells += len(addresses)
        implied = implied or b"" in addresses
        joined = b" ".join(addresses).upper()
        height = max([height, *map(int, set(re.sub(rb"[^\d ]", b"", joined).split()))])
        width = max(
            [width, *map(_column_number, set(joined.translate(None, b"0123456789").split()))]
        )
        _check_cells(height, width, cells)
    if implied:  # such a cell follows the one before it, and such a row the row before it
        row = previous = longest = 0
        for found in _ROW.finditer(xml):
            row = int(found[1]) if found[1] else row + 1
            height = max(height, row)
            longest = max(longest, len(_ANY_CELL.findall(xml, previous, found.start())))
            previous = found.start()
        _check_cells(height, width + max(longest, len(_ANY_CELL.findall(xml, previous))), cells)


def _check_cells(height: int, width: int, cells: int) -> None:
    if max(height * width, cells) > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches row {height:,} and column {width:,}, and the limit for a workbook "
            f"is {MAX_SHEET_CELLS:,} cells. Delete any far-away cells, or save the table as CSV."
        )


def _windows(xml: bytearray) -> Iterator[tuple[int, int]]:
    """Stretches of about a megabyte that never cut through a tag."""
    start = 0
    while start < len(xml):
        stop = xml.find(b"<", start + MEGABYTE)
        stop = len(xml) if stop < 0 else stop
        yield start, stop
        start = stop


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8]:
        number = 26 * number + max(letter - ord("A") + 1, 1)
    return number


def _shared_text_lengths(xml: bytearray) -> list[int]:
    starts = [found.start() for found in _SHARED_TEXT.finditer(xml)]
    claimed = re.search(rb"""uniqueCount\s*=\s*["'](\d+)""", xml)
    if max(len(starts), int(claimed[1]) if claimed else 0) > MAX_SHEET_CELLS:
        raise InputError(_TOO_LARGE)
    return [stop - start for start, stop in zip(starts, [*starts[1:], len(xml)], strict=False)]


def _check_shared_text(xml: bytearray, lengths: list[int]) -> None:
    """A text is stored once, but unpacked again for every cell that uses it."""
    uses = (int(found[1]) for found in _SHARED_TEXT_USE.finditer(xml))
    if sum(lengths[index] for index in uses if index < len(lengths)) > MAX_UNPACKED_BYTES // 2:
        raise InputError(_TOO_LARGE)
