"""A table whose header is known but whose cells are still strings."""

from dataclasses import dataclass, field
from typing import Literal

import pyarrow as pa

# Who wrote the numbers, which is the last resort in choosing a decimal mark.
Origin = Literal["program", "person", "semicolons", "workbook"]


@dataclass
class Grid:
    columns: list[pa.Array]  # trimmed strings, never null
    origin: Origin
    names: list[str] | None  # None without a header
    units: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Rows whose cells could not be matched to the columns. They are empty here, yet not blank.
    broken_rows: list[int] = field(default_factory=list)

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]
