"""The one way in which numbers become text."""

import math
from decimal import ROUND_DOWN, Context

ALL_DIGITS = 15
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def show(value: float, digits: int | None = None) -> str:
    """`value` to `digits` significant digits; by default six, or four decimals if that is more.

    >>> show(-15752.72718), show(1.155107), show(1e-5), show(6.3385640e74)
    ('−15752.7272', '1.15511', '1e-5', '6.33856e74')
    """
    size = abs(value)
    if digits is None and 1e-4 <= size < 999_999:  # by far the commonest case, so it goes first
        text = format(size, ".6g" if size < 100 else ".4f")
        text = text.rstrip("0").rstrip(".") if size >= 100 else text
    elif size == 0 or not size < math.inf:
        return "too large" if size else "0"
    elif 1e-4 <= size < 10.0 ** max(digits or 10, 6):
        text = f"{size:.{max(digits or 10, len(str(int(size))))}g}"
        if "e+" in text:  # rounding carried into another digit, as 999.9 does to three digits
            text = f"{float(text):.0f}"
    else:
        mantissa, exponent = f"{size:.{(digits or 6) - 1}e}".split("e")
        text = f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    return "−" + text if value < 0 else text


def show_operand(value: float, digits: int | None = None) -> str:
    """For after a sign, where a negative number needs brackets."""
    return f"({show(value, digits)})" if value < 0 else show(value, digits)


def show_exactly(value: float) -> str:
    """The shortest text that reads back as the same number, for a box that the user edits."""
    mantissa, _, exponent = repr(float(value) + 0.0).partition("e")
    return mantissa.removesuffix(".0") + (f"e{int(exponent)}" if exponent else "")


def show_count(count: float) -> str:
    """A number of steps or rows: 10,000, or 3.2e12 where the digits would mean nothing."""
    return f"{round(count):,}" if count < 1e9 else show(count, 3)


def roughly(count: float) -> float:
    return count if count < 1000 else round_to(count, 3)


def counted(count: float, noun: str) -> str:
    return f"{show_count(count)} {noun}{'' if count == 1 else 's'}"


def show_polynomial(terms: list[tuple[float, str]], digits: int | None = None) -> str:
    """Pairs of coefficient and symbol as a sum.

    >>> show_polynomial([(51590, "w"), (-67218, "")])
    '51590·w − 67218'
    """
    parts = [
        ("− " if value < 0 else "+ ") + show(abs(value), digits) + (f"·{symbol}" if symbol else "")
        for value, symbol in terms
        if value != 0
    ]
    text = " ".join(parts) or "0"
    return "−" + text[2:] if text[0] == "−" else text.removeprefix("+ ")


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def round_down(value: float) -> float:
    """The largest of …, 0.1, 0.2, 0.5, 1, 2, 5, … that does not pass `value`."""
    mantissa, exponent = f"{value:.12e}".split("e")
    return float(f"{max(d for d in (1, 2, 5) if d <= float(mantissa))}e{exponent}")


def round_to(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def cut_to(value: float, digits: int) -> float:
    """Rounded towards zero, for a rate that must not be pushed past the limit."""
    return float(Context(digits, ROUND_DOWN).create_decimal(value))
