"""Why plain descent diverges: the error along the bowl's steepest direction, hop by hop."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.descent import Run

HOPS = 5


@dataclass(frozen=True, eq=False)
class Explosion:
    curvature: float  # λ, in the steepest direction
    factor: float  # 1 − αλ: what each step multiplies that error by
    errors: Floats  # at the first few steps
    best_cost: float

    def wall(self, errors: Floats) -> Floats:
        """The cost at these errors, if every other direction were already at its best."""
        with np.errstate(over="ignore"):
            return self.best_cost + self.curvature / 2 * errors**2


def explosion_of(run: Run) -> Explosion:
    bowl = run.bowl
    steepest = bowl.axes[:, 0] * np.sign(bowl.axes[np.abs(bowl.axes[:, 0]).argmax(), 0])
    errors = steepest @ bowl.gaps(run.theta[: HOPS + 1])
    return Explosion(bowl.steepest, 1 - run.learning_rate * bowl.steepest, errors, bowl.best_cost)
