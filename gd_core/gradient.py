"""The gradient of the cost on some rows."""

from collections.abc import Callable
from typing import NamedTuple

from gd_core.arrays import Floats
from gd_core.optimizers import Named


class Rows(NamedTuple):
    """A mini-batch, or the few rows of `Problem.matrix` that stand in for the whole dataset."""

    x: Floats  # features, then the column that multiplies b
    y: Floats
    factor: float  # 2 / (what Σe² is divided by)


# Also told the step's number and the optimizer's memory, which a faulty gradient may depend on.
Gradient = Callable[[Rows, Floats, int, Named], Floats]


def true_gradient(rows: Rows, theta: Floats, k: int, memory: Named) -> Floats:
    """∂J/∂θ = factor × Σ e·x, where e = ŷ − y."""
    x, y, factor = rows
    errors = theta.dot(x.T) - y
    gradient: Floats = errors.dot(x) * factor
    return gradient
