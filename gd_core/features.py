"""From the data's own x to what the model is fed: powers first, then scaling."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gd_core.arrays import Floats
from gd_core.dataset import Dataset
from gd_core.formatting import superscript

if TYPE_CHECKING:
    from gd_core.summary import Summary


@dataclass(frozen=True)
class Scaling:
    """A way to scale, in words: scaled x = (x − `subtracts`) / `divides_by`."""

    label: str
    subtracts: str
    divides_by: str


SCALINGS = {
    "none": Scaling("None", "zero", "one"),
    "zscore": Scaling("Z-score (population, n)", "mean", "deviation"),
    "zscore_sample": Scaling("Z-score (sample, n − 1)", "mean", "sample deviation"),
    "minmax": Scaling("Min-max", "minimum", "range"),
    "mean": Scaling("Mean normalisation", "mean", "range"),
}


def powers(x: Floats, degree: int) -> Floats:
    """Columns a, b become a, a², …, b, b², …"""
    if degree == 1:
        return x
    table = np.empty((x.shape[1], degree, len(x)))
    table[:, 0] = x.T
    for power in range(1, degree):
        table[:, power] = table[:, power - 1] * x.T
    return table.reshape(x.shape[1] * degree, len(x)).T


def power_names(data: Dataset, degree: int) -> tuple[str, ...]:
    return tuple(
        name + (superscript(power) if power > 1 else "")
        for name in data.feature_names
        for power in range(1, degree + 1)
    )


@dataclass(frozen=True, eq=False)
class Features:
    """Feeds the model (powers of x − offset) / scale.

    Parameters are kept as one vector θ = (w₁, …, wₙ, b), or as a stack of such vectors.
    """

    names: tuple[str, ...]
    degree: int
    offset: Floats
    scale: Floats

    def of(self, x: Floats) -> Floats:
        """One row per row of x: its features, then the 1 that multiplies b."""
        rows = np.ones((len(x), len(self.names) + 1))
        rows[:, :-1] = (powers(x, self.degree) - self.offset) / self.scale
        return rows

    def to_data_units(self, theta: Floats) -> Floats:
        """The same model, written for unscaled x."""
        w = theta[..., :-1] / self.scale
        return np.concatenate([w, theta[..., -1:] - w @ self.offset[:, None]], axis=-1)

    def to_scaled_units(self, theta: Floats) -> Floats:
        w = theta[..., :-1]
        return np.concatenate([w * self.scale, theta[..., -1:] + w @ self.offset[:, None]], axis=-1)


def fit_features(data: Dataset, summary: "Summary", degree: int, scaling: str) -> Features:
    names, m = power_names(data, degree), summary.rows
    if scaling == "none":
        return Features(names, degree, np.zeros(len(names)), np.ones(len(names)))
    statistics = {
        "mean": summary.mean,
        "minimum": summary.lowest,
        "range": summary.highest - summary.lowest,
        "deviation": summary.spread / np.sqrt(m),
        "sample deviation": summary.spread / np.sqrt(max(m - 1, 1)),
    }
    offset = statistics[SCALINGS[scaling].subtracts][:-1]
    scale = statistics[SCALINGS[scaling].divides_by][:-1]
    # A constant column has no spread to divide by: it just becomes zero.
    return Features(names, degree, offset, np.where(scale > 0, scale, 1.0))
