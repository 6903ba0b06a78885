"""One pass over the rows that keeps all that a full-batch step will ever need.

A residual splits into a part about the column means and the residual at the means, so

    Σe² = ‖R·(w, −1)‖² + m·(x̄·w + b − ȳ)²

where R is the small triangle from a QR factorisation of the centred columns [X y]. Expanding the
squares through XᵀX instead would lose half the digits, and all of them with years as x.
"""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats, require_squarable
from gd_core.dataset import Dataset
from gd_core.features import power_names, powers

_BLOCK_CELLS = 8192  # a block of this size is factorised inside the processor's cache


@dataclass(frozen=True, eq=False)
class Summary:
    """Each array has one entry, or column, per feature and a last one for y."""

    rows: int
    mean: Floats
    lowest: Floats
    highest: Floats
    triangle: Floats

    @property
    def spread(self) -> Floats:
        """√Σ(value − mean)² for each column."""
        return np.asarray(np.linalg.norm(self.triangle, axis=0))


def summarize(data: Dataset, degree: int) -> Summary:
    if degree not in data.summaries:
        data.summaries[degree] = _read_rows(data, degree)
    return data.summaries[degree]


def _read_rows(data: Dataset, degree: int) -> Summary:
    lowest, highest = data.lowest, data.highest
    if degree > 1:
        with np.errstate(over="ignore"):
            ranges = np.array([_power_range(x, degree) for x in data.x.T])
        lowest = np.append(ranges[:, 0], lowest[-1])
        highest = np.append(ranges[:, 1], highest[-1])
        require_squarable(np.maximum(-lowest, highest)[:-1], power_names(data, degree))

    width = len(lowest)
    size = max(_BLOCK_CELLS // width, 8 * width)
    blocks = [slice(start, start + size) for start in range(0, len(data), size)]
    if degree == 1:
        totals = data.x.sum(axis=0)
    else:
        totals = sum(powers(data.x[rows], degree).sum(axis=0) for rows in blocks)
    # A constant column must centre to exactly zero, whatever the rounding of its sum.
    mean = np.clip(np.append(totals, data.y.sum()) / len(data), lowest, highest)

    def factorise(rows: slice) -> Floats:
        block = np.vstack([powers(data.x[rows], degree).T, data.y[rows]]) - mean[:, None]
        return _triangle(block.T)

    triangles = [factorise(rows) for rows in blocks]
    triangle = triangles[0] if len(blocks) == 1 else _triangle(np.vstack(triangles))
    return Summary(len(data), mean, lowest, highest, triangle)


def _triangle(table: Floats) -> Floats:
    return np.asarray(np.linalg.qr(table, mode="r"))


def _power_range(x: Floats, degree: int) -> Floats:
    """Lowest and highest of each power. They occur at an end of x, or nearest to zero."""
    candidates = powers(np.array([[x.min()], [x.max()], [x[np.abs(x).argmin()]]]), degree)
    return np.array([candidates.min(axis=0), candidates.max(axis=0)])
