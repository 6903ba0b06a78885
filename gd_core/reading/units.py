"""Units written beside numbers, or in a row of their own."""

import re
from collections import Counter
from collections.abc import Mapping

from gd_core.reading.grammar import CURRENCY, is_currency

# After these a number is not in the same scale as a bare one: 1.5k is not 1.5.
_MULTIPLIER = re.compile(
    rf"{CURRENCY}?(%|‰|(k|m|mn|mm|mio|mrd|b|bn|t|l|cr|tsd|thousand|[mb]illion|lakh|crore)s?\b.*)",
    re.IGNORECASE,
)
_COMMON_UNIT = re.compile(
    rf"[(\[].*[)\]]|.*({CURRENCY}|[%°²³℃℉]).*|in .+|\w{{1,4}}/[\w^]{{1,4}}|1,?000'?s"
    r"|[kcmµμnMG]?(m|g|s|l|L|N|J|W|Wh|V|A|Hz|Pa|B|Ω|mol|cal|bar)(\^?[23])?|K|C|F|h|d|t"
    r"|(?i:(sec|min|hr|yr|lb|pc|unit|hour|second|minute|mile|met(er|re)|gram|dollar|euro|pound"
    r"|degree|thousand|million|ton|point)s?|(day|week|month|year)s|in|inch(es)?|ft2?|feet|mi|oz"
    r"|sq\.? ?(ft|m)|mph|mpg|hp|rpm|ppm|psi|deg ?[cf]?|rad|ohms?|percent|usd|eur|kg)"
)


def looks_like_unit(cell: str) -> bool:
    return len(cell) <= 24 and _COMMON_UNIT.fullmatch(cell) is not None


def shared_unit(counts: Mapping[str, int]) -> tuple[str, set[str]] | None:
    """A column's unit and the spellings that count as it ("" is a bare number).

    Cells with any other unit become gaps. None means that the column mixes units.
    """
    written = Counter({unit: number for unit, number in counts.items() if unit})
    if not written:
        return "", {""}
    unit = written.most_common(1)[0][0]
    agree = len({_same_unit_key(spelling) for spelling in written}) == 1
    bare = counts.get("", 0)
    if agree and is_currency(unit):  # accountants put the sign on the first row only
        return unit, set(counts)
    if bare > written.total():  # the odd "3O" or "2M" among plain numbers
        return "", {""}
    if not agree or (bare and _MULTIPLIER.fullmatch(unit)):
        return None
    return unit, set(counts)


def _same_unit_key(unit: str) -> str:
    """Kg is kg and years is year, but mW is not MW."""
    key = unit if unit[0] in "mM" and len(unit) <= 3 else unit.lower().rstrip(".")
    return key.removesuffix("s") if len(key) > 2 else key
