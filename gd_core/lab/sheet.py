"""The user's table as they see it: named columns with gaps, and a choice of x and y."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.dataset import Dataset
from gd_core.errors import InputError
from gd_core.lab.generator import Recipe
from gd_core.limits import require_few_features
from gd_core.reading import MAX_COLUMNS, MAX_ROWS, Table, suggest_columns

LONGEST_NAME = 200


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    names: tuple[str, ...]
    units: tuple[str, ...]
    cells: Floats  # NaN in the gaps
    features: tuple[int, ...]
    target: int
    origin: str | Recipe | None = None  # an example's name or a recipe, until it is edited
    data: Dataset = field(init=False)  # the complete rows of the chosen columns

    def __post_init__(self) -> None:
        self._check()
        self.cells.flags.writeable = False
        columns = [self.cells[:, column] for column in self.chosen]
        labels = [self.label(column) for column in self.chosen]
        object.__setattr__(self, "data", Dataset.from_columns(columns, labels))

    def _check(self) -> None:
        rows, columns = self.cells.shape
        if rows > MAX_ROWS or columns > MAX_COLUMNS:
            raise InputError(f"The limit is {MAX_ROWS:,} rows and {MAX_COLUMNS} columns.")
        if not all(name.strip() for name in self.names) or len(set(self.names)) != columns:
            raise InputError("Every column needs a name of its own.")
        if max(map(len, (self.title, *self.names, *self.units))) > LONGEST_NAME:
            raise InputError(f"A name or a unit can be at most {LONGEST_NAME} characters long.")
        if not all(0 <= column < columns for column in self.chosen):
            raise InputError("The chosen x or y is not one of the table's columns.")
        if len(set(self.chosen)) < len(self.chosen):
            raise InputError("A column cannot be both an x and the y.")
        require_few_features(len(self.features), 1)

    @classmethod
    def from_table(cls, table: Table, title: str) -> Self:
        """The number columns of a table that was read, with a sensible x and y chosen."""
        numbers = table.frame.select_dtypes("number")
        names = list(numbers.columns)
        x, y = suggest_columns(table.frame)
        return cls(
            title[:LONGEST_NAME],
            tuple(name[:LONGEST_NAME] for name in names),
            tuple(table.units.get(name, "")[:LONGEST_NAME] for name in names),
            numbers.to_numpy(dtype=float),
            (names.index(x),),
            names.index(y),
        )

    @property
    def chosen(self) -> tuple[int, ...]:
        return (*self.features, self.target)

    def label(self, column: int) -> str:
        name, unit = self.names[column], self.units[column]
        return f"{name} ({unit})" if unit and f"({unit})" not in name else name

    def frame(self) -> pd.DataFrame:
        labels = [self.label(column) for column in range(len(self.names))]
        return pd.DataFrame(self.cells, columns=labels)

    @property
    def nbytes(self) -> int:
        return self.cells.nbytes + self.data.x.nbytes + self.data.y.nbytes

    def edited(self, **changes: object) -> Self:
        """A changed copy. It is no longer the example or recipe that it came from."""
        title = f"{self.title}, edited" if self.origin else self.title
        return replace(self, **{"title": title, "origin": None, **changes})  # type: ignore[arg-type]

    def with_rows(
        self,
        changed: Mapping[int, Mapping[int, float]] | None = None,
        added: Sequence[Mapping[int, float]] = (),
        removed: Sequence[int] = (),
    ) -> Self:
        """Rows are numbered as they are now. Each change or new row maps columns to values."""
        cells = np.vstack([self.cells, np.full((len(added), len(self.names)), np.nan)])
        for row, values in (*(changed or {}).items(), *enumerate(added, len(self.cells))):
            cells[row, list(values)] = list(values.values())
        return self.edited(cells=np.delete(cells, list(removed), axis=0) if removed else cells)

    @cached_property
    def digest(self) -> str:
        """Of every cell: Streamlit's own hashing looks at only a sample of a large table."""
        about = (self.title, self.names, self.units, self.features, self.target, self.origin)
        digest = hashlib.sha256(ascii(about).encode())
        for column in self.cells.T:
            digest.update(np.where(np.isnan(column), np.nan, column + 0.0).tobytes())
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Sheet) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)


def generated(recipe: Recipe) -> Sheet:
    return Sheet("Generated data", ("x", "y"), ("", ""), recipe.make(), (0,), 1, recipe)
