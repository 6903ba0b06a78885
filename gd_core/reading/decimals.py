"""Whether "1,250" is a little over one or over a thousand."""

import pyarrow as pa
import pyarrow.compute as pc

from gd_core.errors import InputError
from gd_core.reading.grammar import MARKS, Mark, style_of, value_of
from gd_core.reading.grid import Origin
from gd_core.reading.scan import Scan, proven_marks
from gd_core.reading.wording import quote


class AmbiguousDecimal(InputError):
    """A number that reads two ways. Show both, then call again with `decimal=`."""

    def __init__(self, message: str, example: str) -> None:
        super().__init__(message)
        self.example = example
        style = style_of(example)
        self.readings: dict[Mark, float] = (
            {mark: value_of(example, style, mark) for mark in MARKS} if style else {}
        )

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (str(self), self.example)


def evidence(scan: Scan, origin: Origin) -> set[Mark]:
    """The decimal marks that a column proves."""
    if origin != "workbook":
        return proven_marks(scan.styles)
    # A workbook's stored numbers reach us with points, whatever its author types.
    typed = [
        style
        for style, example in zip(scan.styles, scan.examples, strict=True)
        if style.unit or "," in example or example.count(".") > 1
    ]
    return proven_marks(typed)


def settle(
    name: str, cells: pa.Array, scan: Scan, in_file: set[Mark], origin: Origin
) -> tuple[Mark, str | None]:
    """The decimal mark for a column's ambiguous cells, and a note if it is only likely."""
    unsure = [place for place, style in enumerate(scan.styles) if style.ambiguous]
    if not unsure:
        return ".", None
    proven = evidence(scan, origin) or in_file
    if len(proven) == 1:
        return next(iter(proven)), None

    example = scan.examples[unsure[0]]
    separator = scan.styles[unsure[0]].separator
    agree = len({scan.styles[place].separator for place in unsure}) == 1
    plain_points = separator == "." and origin == "program" and not evidence(scan, origin)
    if agree and plain_points:
        return ".", None
    likely = agree and not proven and _point_is_likely(cells, scan, unsure[0], origin)
    as_point, as_comma = (value_of(example, scan.styles[unsure[0]], mark) for mark in MARKS)
    if likely:
        return (
            ".",
            f"Read {quote(example)} in {quote(name)} as {as_point:.15g}, not {as_comma:.15g}.",
        )
    cause = "the table uses both decimal marks" if proven else "no other number shows which"
    raise AmbiguousDecimal(
        f"{quote(example)} in the column {quote(name)} could be {as_point:.15g} or "
        f"{as_comma:.15g}, and {cause}. Choose the decimal mark: point or comma.",
        example,
    )


def _point_is_likely(cells: pa.Array, scan: Scan, place: int, origin: Origin) -> bool:
    """With no proof either way: do the file's origin and the numbers' habits favour the point?"""
    style = scan.styles[place]
    if origin == "semicolons":  # the separator of countries that write decimal commas
        return False
    # Thousands tend to be round, or to stand beside numbers that are just too small for a mark.
    unsure = cells.filter(pa.array(scan.where(style)))
    rounded = pc.all(pc.match_substring_regex(unsure, r"0\D*$")).as_py()
    hundreds = pc.any(pc.match_substring_regex(cells, r"^\D*\d{3}\D*$")).as_py()
    if style.separator == ".":
        return not (rounded or hundreds or style.unit)
    return origin == "program" or style.unit in ("$", "£", "US$") or bool(rounded and hundreds)
