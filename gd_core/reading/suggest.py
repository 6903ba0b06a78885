"""A sensible first choice of x and y."""

import re

import numpy as np
import pandas as pd

from gd_core.errors import InputError
from gd_core.reading.wording import quote

_ID_NAME = re.compile(
    r"#|(row|serial|sl|sr|s)? ?(no|nr|num|number)|row ?(names?)?|obs(ervation)?|index|idx"
    r"|unnamed \d+|(.* )?id|id .*"
)
# Strongest hint first.
_Y_NAMES = (
    r"y( .*)?",
    r"(.* )?(target|label|output|response|outcome|dependent)( .*)?",
    r"(.* )?(price|preis|prix|precio|salary|sales|profit|revenue|score|marks|grade|charges"
    r"|mpg|medv)s?( .*)?",
)
_X_NAMES = (r"x ?\d*( .*)?", r"(.* )?(feature|input|predictor|independent)( .*)?")


def suggest_columns(frame: pd.DataFrame) -> tuple[str, str]:
    """The names of (x, y): by their names where those tell, or else the first and the last."""
    numbers = frame.select_dtypes("number")
    columns = {str(name): column.dropna() for name, column in numbers.items() if column.count()}
    if len(columns) < 2:
        found = f"only {quote(next(iter(columns)))} holds" if columns else "no column holds"
        raise InputError(
            f"Two columns of numbers are needed, one for x and one for y, but {found} numbers."
        )

    names = list(columns)
    # Set aside the least useful kinds first, for as long as two columns remain.
    labels = [name for name in names if _ID_NAME.fullmatch(_words(name))]
    labels += [name for name in names[:1] if _counts_rows(name, columns[name])]
    constants = [name for name in names if columns[name].min() == columns[name].max()]
    for name in labels + constants:
        if len(names) > 2 and name in names:
            names.remove(name)

    x = _by_name(names, _X_NAMES)
    others = [name for name in names if name != x]
    unnumbered = [name for name in others if name not in labels]
    candidates = unnumbered or others
    # A table that ends on a category code, such as 1, 2 or 3, has its target first.
    last = columns[candidates[-1]]
    coded = len(candidates) > 2 and len(last) > 30 and last.iloc[:1000].nunique() <= 3
    y = _by_name(others, _Y_NAMES) or candidates[0 if coded else -1]
    return x or next(name for name in names if name != y), y


def _words(name: str) -> str:
    """ "SalePrice" and "sale_price" both become "sale price"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return " ".join(re.findall(r"[^\W_]+|#", spaced))


def _by_name(names: list[str], hints: tuple[str, ...]) -> str | None:
    return next(
        (name for hint in hints for name in names if re.fullmatch(hint, _words(name))), None
    )


def _counts_rows(name: str, column: "pd.Series[float]") -> bool:
    """Whether it runs 1, 2, 3… or 0, 1, 2… without being named as x or y."""
    if _by_name([name], _X_NAMES + _Y_NAMES):
        return False
    values = column.to_numpy(dtype=float)
    if not re.fullmatch(r"Column \d+", name):
        return values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))
    # With no name it may be an index that filtering has thinned out.
    rising = bool(np.all(values[1:] > values[:-1]) and np.all(values == np.round(values)))
    return rising and values[0] >= 0 and values[-1] <= 1.5 * len(values)
