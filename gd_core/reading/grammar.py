"""What a number looks like. Files and typed text both go through here."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mark = Literal[".", ","]
MARKS: tuple[Mark, Mark] = (".", ",")

# One character for one, so that a position in the result is a position in the original.
_LOOKALIKES = str.maketrans(
    "０１２３４５６７８９．，＋％−–—‐‑－’\u00a0\u202f\u2009\u2007",
    "0123456789.,+%------'    ",
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_LONGEST_NUMBER = 400

CURRENCY = (
    r"(?:[A-Z]{0,3}[$£¥]|[¢₠-₿￥฿]|USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK"
    r"|BRL|MXN|ZAR|RUB|KRW|Rs\.?|Rp|kr\.?|zł|Kč)"
)
_UNIT = rf"(?:[^\W\d_]|[%‰°℃℉㎀-㏟]|{CURRENCY})(?:[^\W\d_]|[%°/·^$€£. ]|(?<=[mtns^])[23]){{0,15}}"
_RAISED = "[⁰¹²³⁴-⁹]"
_TEN_TO_THE = rf"10(?:\^|\*\*|(?=[⁻⁺]?{_RAISED}))"
_NUMBER = re.compile(
    rf"""
    (?P<bracket>\(\ *)? (?P<sign>[-+]\ ?)?
    (?:(?P<currency>{CURRENCY})\ *)?
    (?P<late_bracket>\()? (?P<late_sign>[-+])?
    (?P<body>
        (?P<digits> (?!{_TEN_TO_THE}) [.,]?[0-9] (?:[0-9.,]|[\ '_][0-9])*+ )?
        (?:
            # After digits: 1e-5, Fortran's 1D-05, 1×10^-5. With no digits: 10^-5.
            (?P<power> (?(digits) (?:[eE]|[dD](?=[-+])|\ *[×x*·]\ *{_TEN_TO_THE}) | {_TEN_TO_THE}) )
            (?: [-+]?[0-9]+ | \([-+]?[0-9]+\) | [⁻⁺]?{_RAISED}+ )
        )?
    )
    (?P<end_sign>-)? (?P<early_close>\))?
    (?:\ *(?!{_RAISED}|[¼-¾⅐-⅞])(?P<unit>{_UNIT}))? (?P<close>\))?
    """,
    re.VERBOSE,
)
# "3 May", "5 pm" and "2nd" are dates, times and ranks, not amounts with a unit.
_NOT_A_UNIT = re.compile(
    r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
    r"(uary?|ruary?|ch|z|il|e|y|i|ust|t|tember|ober|ember)?\.?|[ap]\.?m\.?|st|nd|rd|th",
    re.IGNORECASE,
)
# The digits under each decimal mark: thousands come in threes (in India, twos and a three).
_DIGITS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(
        r"(\d*|[1-9]\d{0,2}(?P<group>[, '_])\d{3}((?P=group)\d{3})*"
        r"|[1-9]\d?,(\d\d,)+\d{3})(\.\d*)?"
    ),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?P<group>[. '_])\d{3}((?P=group)\d{3})*)(,\d+)?"),
}
_PLAIN = r"^\d*\.?\d*(e[-+]?\d+)?$"


@dataclass(frozen=True)
class Style:
    """How a number is written, apart from which digits it has."""

    before: int  # characters ahead of the digits: sign, currency, bracket
    after: int
    negative: bool
    unit: str
    marks: tuple[Mark, ...]  # the decimal marks it could have; none for "12", both for "1,250"
    written: str  # which of the point and the comma it holds
    respell: tuple[tuple[str, str], ...]  # replacements that lead to Python's spelling

    @property
    def ambiguous(self) -> bool:
        return len(self.marks) == 2

    @property
    def separator(self) -> str:
        """The one mark that an ambiguous number holds."""
        return self.written if self.ambiguous else ""


@lru_cache(maxsize=4096)
def _style_of_short(text: str) -> Style | None:
    found = _NUMBER.fullmatch(text.translate(_LOOKALIKES))
    if not found or not found["body"]:
        return None
    unit = (found["unit"] or "").strip()
    opened = [part for part in found.group("bracket", "late_bracket") if part]
    closed = [part for part in found.group("early_close", "close") if part]
    signs = [part.strip() for part in found.group("sign", "late_sign", "end_sign") if part]
    if len(opened) != len(closed) or len(opened + signs) > 1 or _NOT_A_UNIT.fullmatch(unit):
        return None

    digits, power = found["digits"] or "", found["power"]
    marks = tuple(mark for mark in MARKS if _DIGITS[mark].fullmatch(digits))
    if not marks:
        return None
    written = [mark for mark in MARKS if mark in digits]
    if not written:
        marks = ()
    elif power and len(marks) == 2:
        marks = (written[0],)  # nobody groups thousands in 1.250e3

    start, stop = found.span("body")
    unusual = sorted({character for character in text[start:stop] if not character.isascii()})
    respell = [(c, c.translate(_LOOKALIKES).translate(_SUPERSCRIPTS)) for c in unusual]
    if power:
        respell.append((power, "e" if digits else "1e"))
    respell += [(character, "") for character in " '_()" if character in found["body"]]
    return Style(
        before=start,
        after=len(text) - stop,
        negative=bool(opened) or signs == ["-"],
        unit=(found["currency"] or "") + unit,
        marks=marks,
        written="".join(written),
        respell=tuple((old, new) for old, new in respell if old != new),
    )


def style_of(text: str) -> Style | None:
    """The style of a trimmed cell, or None if it is not a number."""
    return _style_of_short(text) if len(text) <= _LONGEST_NUMBER else None


def is_number(text: str) -> bool:
    return style_of(text) is not None


def is_currency(unit: str) -> bool:
    return re.fullmatch(CURRENCY, unit) is not None


def respell(cells: pa.Array, style: Style, decimal: Mark) -> pa.Array:
    """Cells of one style as Python writes numbers, unsigned. `decimal` settles an ambiguity."""
    if style.before or style.after:
        cells = pc.utf8_slice_codeunits(cells, style.before, -style.after or _LONGEST_NUMBER)
    replacements = list(style.respell)
    if style.marks:
        mark = decimal if style.ambiguous else style.marks[0]
        replacements += [(",", "")] if mark == "." else [(".", ""), (",", ".")]
    for old, new in replacements:
        if old not in MARKS or old in style.written:
            cells = pc.replace_substring(cells, old, new)
    return cells


def values_of(cells: pa.Array, style: Style, decimal: Mark) -> NDArray[np.float64]:
    """Correctly rounded values of cells of one style. An overflow comes back as infinity."""
    plain = respell(cells, style, decimal)
    if style.respell:  # "2×12^3" has the shape of "2×10^3", but cannot be respelt
        plain = pc.if_else(pc.match_substring_regex(plain, _PLAIN), plain, None)
    values = np.asarray(pc.cast(plain, pa.float64()), dtype=np.float64)
    return -values if style.negative else values


def value_of(text: str, style: Style, decimal: Mark) -> float:
    return float(values_of(pa.array([text]), style, decimal)[0])
