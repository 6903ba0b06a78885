"""Array types, and the checks that turn a caller's values into them."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPSILON = float(np.finfo(float).eps)

# Between these sizes, a column's sum of squares neither overflows nor vanishes.
LARGEST = 1e150
SMALLEST = 1e-150


def finite_array(values: ArrayLike, name: str) -> Floats:
    """A float64 copy of `values`, stored column by column."""
    try:
        if np.iscomplexobj(values):
            raise TypeError
        array = np.array(values, dtype=np.float64, order="F")
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{name} must hold only numbers, and the same count of them in every row."
        ) from None
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0][0] + 1
        raise InputError(f"{name} has a missing (NaN) or infinite value in row {row}.")
    return array


def require_squarable(sizes: Floats, names: tuple[str, ...]) -> None:
    """Refuse a column, given its largest absolute value, if a computer cannot square it."""
    for size, name in zip(sizes.tolist(), names, strict=True):
        if not size <= LARGEST:
            raise InputError(
                f"“{name}” has values above 1e150, whose squares overflow. Use larger units."
            )
        if 0 < size < SMALLEST:
            raise InputError(
                f"“{name}” has only values below 1e-150, whose squares vanish. Use smaller units."
            )


def finite_number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not “{str(value)[:40]}”.")
    if not abs(value) <= LARGEST:  # type: ignore[operator]
        raise InputError(f"{name} must be a finite number no larger than 1e150.")
    return float(value)


def whole_number(value: object, name: str, lowest: int, highest: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        number = finite_number(value, name)
        if not number.is_integer():
            raise InputError(f"{name} must be a whole number, not {number:g}.")
        value = int(number)
    if not lowest <= int(value) <= highest:
        raise InputError(f"{name} must be between {lowest:,} and {highest:,}.")
    return int(value)


def one_of(value: object, name: str, choices: tuple[object, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        listed = ", ".join(f"“{choice}”" for choice in choices if choice is not None)
        raise InputError(f"{name} must be one of {listed}, not “{str(value)[:40]}”.")


def spread_evenly(count: int, most: int) -> Indices:
    """At most `most` of the positions 0 … count − 1, first and last included."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
