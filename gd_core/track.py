"""A run thinned to the few hundred steps that a player shows."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import EPSILON, Floats, Indices
from gd_core.bowl import Bowl
from gd_core.descent import Run
from gd_core.outcome import Outcome

_EVERY_STEP_UP_TO = 200
_EARLY = 50
_PAIRS = 28
_BLOCK = 20


def choose_frames(steps: int, near: int = 0) -> Indices:
    """Every early step and those `near` the current one; the rest thinned, in consecutive pairs
    so that a zigzag stays visible."""
    if steps <= _EVERY_STEP_UP_TO:
        return np.arange(steps + 1)
    later = np.append(np.geomspace(_EARLY, steps, _PAIRS), np.linspace(_EARLY, steps, _PAIRS))
    ends = later.round().astype(np.intp)
    # In whole blocks, so that the frames stay the same for the next few steps.
    block = min(near, steps) // _BLOCK * _BLOCK
    around = np.arange(block - _BLOCK // 2, block + _BLOCK * 3 // 2).clip(0, steps)
    return np.unique(np.concatenate([np.arange(_EARLY), ends - 1, ends, around]))


@dataclass(frozen=True, eq=False)
class Track:
    """Arrays have one row per frame, and end early if the run overflowed."""

    bowl: Bowl
    learning_rate: float
    steps: Indices
    theta: Floats
    cost: Floats
    gradient: Floats
    outcome: Outcome
    steps_needed: int | None
    last_step: int
    last_theta: Floats
    last_cost: float

    @property
    def excess(self) -> Floats:
        """The cost above the best, worked out directly: subtracting would lose its digits."""
        problem = self.bowl.problem
        with np.errstate(over="ignore"):
            errors = (self.theta - self.bowl.best) @ problem.matrix.T
            excess = (errors**2).sum(axis=1) / problem.divisor
        return np.where(excess > problem.rounding(self.bowl.best)[0], excess, 0.0)


def state_at(run: Run, steps: Indices) -> tuple[Floats, Floats, Floats]:
    """θ, cost and gradient for showing: what is only rounding error becomes the 0 that it is."""
    theta, cost, gradient = run.theta[steps], run.cost[steps], run.gradient[steps]
    cost_noise = run.problem.rounding(theta)[0]
    came_from = np.abs(run.theta[np.maximum(steps - 1, 0)])
    return (
        np.where(np.abs(theta) > 8 * EPSILON * came_from, theta, 0.0),
        np.where(cost > cost_noise, cost, 0.0),
        run.problem.without_rounding(gradient, theta),
    )


def thin(run: Run, frames: Indices) -> Track:
    steps = frames[frames <= run.steps]
    theta, cost, gradient = state_at(run, np.append(steps, run.steps))
    return Track(
        run.bowl,
        run.learning_rate,
        steps,
        theta[:-1],
        cost[:-1],
        gradient[:-1],
        run.outcome,
        run.steps_needed,
        run.steps,
        theta[-1],
        float(cost[-1]),
    )
