"""`descend`, and the `Run` that it returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats
from gd_core.bowl import Bowl, analyze
from gd_core.dataset import Dataset
from gd_core.doubling import by_doubling
from gd_core.forecast import steps_to_converge
from gd_core.loop import Progress, step_by_step
from gd_core.outcome import Outcome, Verdict, judge
from gd_core.problem import Problem
from gd_core.rates import suggest_rate
from gd_core.settings import Settings


@dataclass(frozen=True, eq=False)
class Run:
    """Row k is the state after k updates, with the cost and gradient there. Row 0 is the start.

    With scaling, w and b are in scaled units; `raw_w` and `raw_b` are in the data's own. With
    mini-batches, row k's gradient is that of the batch which step k + 1 uses, and the cost is the
    whole dataset's.
    """

    bowl: Bowl
    learning_rate: float
    theta: Floats  # (rows, n + 1): the weights, then b
    gradient: Floats  # likewise; a fixed parameter has a derivative too, which is not used
    cost: Floats
    memory: Floats  # (what the optimizer remembers, rows, n + 1)

    @property
    def problem(self) -> Problem:
        return self.bowl.problem

    @property
    def w(self) -> Floats:
        return self.theta[:, :-1]

    @property
    def b(self) -> Floats:
        return self.theta[:, -1]

    @property
    def dj_dw(self) -> Floats:
        return self.gradient[:, :-1]

    @property
    def dj_db(self) -> Floats:
        return self.gradient[:, -1]

    @property
    def raw_w(self) -> Floats:
        return self.problem.features.to_data_units(self.theta)[:, :-1]

    @property
    def raw_b(self) -> Floats:
        return self.problem.features.to_data_units(self.theta)[:, -1]

    @property
    def steps(self) -> int:
        """Steps taken: fewer than were asked for if the next one would have overflowed."""
        return len(self.cost) - 1

    @property
    def overflowed(self) -> bool:
        return self.steps < self.problem.settings.steps

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.bowl, self.learning_rate, self.theta, self.cost)

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome

    @cached_property
    def steps_needed(self) -> int | None:
        """Steps from the start to convergence. None if it never comes, or no formula tells."""
        if self.outcome != Outcome.UNFINISHED:
            return self.verdict.converged_at
        forecast = steps_to_converge(self.bowl, self.learning_rate)[0]
        return max(int(forecast), self.steps + 1) if np.isfinite(forecast) else None

    @property
    def steps_remaining(self) -> int | None:
        return None if self.steps_needed is None else max(self.steps_needed - self.steps, 0)

    @property
    def first_rise(self) -> int | None:
        """The first step at which the cost goes up by more than rounding."""
        noise = self.problem.rounding(self.problem.start)[0] * 1e6
        rises = np.diff(self.cost) > 1e-12 * self.cost[:-1] + noise
        return int(rises.argmax()) + 1 if rises.any() else None

    def predict(self, x: ArrayLike, step: int = -1) -> Floats:
        """ŷ for each row of x, given in the data's own units."""
        return self.problem.predict(self.theta[step], x)


def descend(
    data: Dataset, settings: Settings | None = None, *, progress: Progress | None = None
) -> Run:
    """Run gradient descent and keep every step. Divergence is a result, not an error.

    >>> run = descend(Dataset([1, 2], [300, 500]), Settings(learning_rate=0.01, steps=10_000))
    >>> print(run.outcome, run.w[-1].round(4), run.b[-1].round(4))
    converged [199.9929] 100.0116
    """
    bowl = analyze(data, settings)
    problem = bowl.problem
    problem.require_steps_fit()
    rate, steps = problem.settings.learning_rate or suggest_rate(bowl), problem.settings.steps

    gradient = None
    with np.errstate(all="ignore"):
        if problem.starts_at_rest():
            theta = np.tile(problem.start, (steps + 1, 1))
            memory = np.zeros((len(problem.settings.optimizer.remembers), *theta.shape))
        elif problem.linear:
            theta, memory = by_doubling(problem, rate, steps)
        else:
            theta, memory, gradient = step_by_step(problem, rate, steps, progress)
    cost, gradient = _along(problem, theta, gradient)

    finite = np.isfinite(cost)
    if not (np.isfinite(gradient).all() and np.isfinite(memory).all()):
        finite &= np.isfinite(gradient).all(axis=1) & np.isfinite(memory).all(axis=(0, 2))
    rows = len(cost) if finite.all() else max(int(finite.argmin()), 1)
    return Run(bowl, rate, theta[:rows], gradient[:rows], cost[:rows], memory[:, :rows])


def _along(problem: Problem, theta: Floats, known: Floats | None) -> tuple[Floats, Floats]:
    """The cost at every row, and the gradient unless it is known. In blocks, to save memory."""
    cost, size = np.empty(len(theta)), 40_000 // theta.shape[1]
    gradient = np.empty_like(theta) if known is None else known
    for first in range(0, len(theta), size):
        rows = slice(first, first + size)
        cost[rows], slopes = problem.evaluate(theta[rows])
        if known is None:
            gradient[rows] = slopes
    return cost, gradient
