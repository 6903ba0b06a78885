"""The numbers to learn from."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats, Indices, finite_array, require_squarable
from gd_core.errors import InputError
from gd_core.formatting import counted, subscript

if TYPE_CHECKING:
    import pandas as pd

    from gd_core.summary import Summary


class Dataset:
    """`m` rows of `n` features `x`, shaped (m, n), and a target `y`, shaped (m,). Read-only.

    >>> Dataset([1, 2], [300, 500]).x.shape
    (2, 1)
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        feature_names: Sequence[str] | None = None,
        target_name: str = "y",
    ) -> None:
        self.x, self.y = _as_table(finite_array(x, "x"), finite_array(y, "y"))
        self.x.flags.writeable = self.y.flags.writeable = False

        n = self.x.shape[1]
        numbered = ["x"] if n == 1 else [f"x{subscript(j + 1)}" for j in range(n)]
        self.feature_names = tuple(numbered if feature_names is None else feature_names)
        self.target_name = target_name
        if len(self.feature_names) != n:
            raise InputError(f"x has {counted(n, 'column')}, so it needs as many names.")

        # Per column, y last.
        self.lowest: Floats = np.append(self.x.min(axis=0), self.y.min())
        self.highest: Floats = np.append(self.x.max(axis=0), self.y.max())
        require_squarable(
            np.maximum(-self.lowest, self.highest), (*self.feature_names, target_name)
        )

        self.skipped_rows: Indices = np.empty(0, np.intp)  # positions in the frame it came from
        self.summaries: dict[int, Summary] = {}  # by degree, so that the rows are read only once

    @classmethod
    def from_frame(
        cls, frame: "pd.DataFrame", features: Sequence[Hashable], target: Hashable
    ) -> Self:
        """Take the named columns, leaving out the rows with a gap in any of them."""
        features = [features] if isinstance(features, str) else list(features)
        columns = [_number_column(frame, name) for name in (*features, target)]
        return cls.from_columns(columns, [str(name) for name in (*features, target)])

    @classmethod
    def from_columns(cls, columns: Sequence[Floats], names: Sequence[str]) -> Self:
        """As `from_frame`, for plain arrays with NaN in the gaps. The target comes last."""
        if len(columns) < 2:
            raise InputError("Choose at least one x column.")
        table = np.array(columns)
        gaps = np.isnan(table).any(axis=0)
        if gaps.size and gaps.all():
            raise InputError("No row has a number in every one of the chosen columns.")
        if gaps.any():
            table = table[:, ~gaps]
        data = cls(table[:-1].T, table[-1], feature_names=names[:-1], target_name=names[-1])
        data.skipped_rows = np.flatnonzero(gaps)
        return data

    @property
    def skipped(self) -> int:
        """How many rows `from_frame` left out."""
        return len(self.skipped_rows)

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self):,} rows, {self.feature_names} → {self.target_name!r}>"


def _as_table(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    if x.ndim not in (1, 2):
        raise InputError("x must be a list of numbers, or a table with one row per example.")
    if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
        raise InputError("y must be a single column of numbers.")
    if len(x) != len(y):
        raise InputError(f"x has {counted(len(x), 'row')} but y has {len(y):,}: they must match.")
    if len(x) == 0:
        raise InputError("The data has no rows.")
    if x.size == 0:
        raise InputError("x has no columns.")
    return (x[:, None] if x.ndim == 1 else x), y.ravel()


def _number_column(frame: "pd.DataFrame", name: Hashable) -> Floats:
    matches = sum(column == name for column in frame.columns)
    if matches != 1:
        raise InputError(f"The table has {'several columns' if matches else 'no column'} “{name}”.")
    column = frame[name]
    if column.dtype.kind not in "fiub":
        raise InputError(f"Column “{name}” holds text, not numbers.")
    return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))
