"""Made-up data from a seeded recipe.

Links store the recipe and not the numbers, so what a recipe makes must never change.
"""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats, finite_number, whole_number
from gd_core.errors import InputError
from gd_core.reading import MAX_ROWS


@dataclass(frozen=True)
class Recipe:
    """y = slope·x + intercept + curvature·(x − middle)² + noise, with some rows thrown far off."""

    rows: int = 40
    slope: float = 2.0
    intercept: float = 5.0
    noise: float = 1.5  # the standard deviation
    x_from: float = 0.0
    x_to: float = 10.0
    outliers: int = 0
    curvature: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        whole_number(self.rows, "The number of rows", 1, MAX_ROWS)
        whole_number(self.outliers, "The number of outliers", 0, self.rows)
        whole_number(self.seed, "The seed", 0, 2**32 - 1)
        for name in ("slope", "intercept", "noise", "x_from", "x_to", "curvature"):
            if abs(finite_number(getattr(self, name), name)) > 1e30:
                raise InputError(f"The generator's {name} must be no larger than 1e30.")
        if self.noise < 0:
            raise InputError("The noise cannot be negative.")
        if self.x_to < self.x_from:
            raise InputError("The x range must end at or after its start.")

    def make(self) -> Floats:
        """Two columns: x and y."""
        random = np.random.RandomState(self.seed)
        x = _tidy(self.x_from + (self.x_to - self.x_from) * np.sort(random.rand(self.rows)))
        bend = self.curvature * (x - (self.x_from + self.x_to) / 2) ** 2
        y = self.slope * x + self.intercept + bend
        if self.noise:
            y = _tidy(y + self.noise * random.randn(self.rows))
        thrown = random.permutation(self.rows)[: self.outliers]
        if self.outliers:
            sides = random.choice([-1.0, 1.0], self.outliers)
            y[thrown] += sides * (np.ptp(y) or 1.0) * (0.7 + random.rand(self.outliers))
            y = _tidy(y)
        return np.column_stack([x, y])


def _tidy(values: Floats) -> Floats:
    """Few enough decimals to work with by hand."""
    spread = max(float(np.ptp(values)) or float(np.abs(values).max()) or 1.0, 1e-100)
    return np.round(values, max(0, 3 - int(np.floor(np.log10(spread)))))
