"""One step's arithmetic, row by row, as a teacher would put it on the board."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np

from gd_core.arrays import EPSILON, Floats, Indices
from gd_core.batches import batches_at
from gd_core.costs import COSTS
from gd_core.descent import Run
from gd_core.equations import equations
from gd_core.formatting import show
from gd_core.problem import Problem

ROWS_SHOWN = 8


@dataclass(frozen=True, eq=False)
class RowWork:
    """The first rows at one θ, and the sums over all `count` rows in use."""

    rows: Indices  # positions in the dataset
    count: int
    divisor: int  # of Σe², for this many rows
    x: Floats  # as the model sees it: powers made and scaled, then the 1 that multiplies b
    y: Floats
    prediction: Floats
    residual: Floats  # e = ŷ − y
    sum_of_squares: float
    sum_of_shares: Floats

    @property
    def shares(self) -> Floats:
        """Each row's share of the gradient, e·x, one column per parameter."""
        with np.errstate(over="ignore"):
            return self.residual[:, None] * self.x


def work_rows(problem: Problem, theta: Floats, batch: Indices | None = None) -> RowWork:
    count = len(problem.data) if batch is None else len(batch)
    # Hiding just one or two rows behind "the rest" would save nothing.
    shown = count if count <= ROWS_SHOWN + 2 else ROWS_SHOWN
    rows = np.arange(shown) if batch is None else batch
    x, y = problem.rows(rows), problem.data.y[rows]
    with np.errstate(over="ignore", invalid="ignore"):
        prediction = x @ theta
        residual = prediction - y
        residual[np.abs(residual) <= 8 * EPSILON * (np.abs(x) @ np.abs(theta))] = 0
        if len(rows) == count:
            squares, shares = float(residual @ residual), residual @ x
            shares[np.abs(shares) <= 8 * EPSILON * (np.abs(residual) @ np.abs(x))] = 0
        else:
            squares = problem.cost(theta) * problem.divisor
            gradient = problem.without_rounding(problem.gradient(theta), theta)
            shares = gradient * (problem.divisor / 2)
    divisor = COSTS[problem.settings.cost].divisor(count)
    first = (column[:shown] for column in (x, y, prediction, residual))
    x, y, prediction, residual = first
    return RowWork(rows[:shown], count, divisor, x, y, prediction, residual, squares, shares)


@dataclass(frozen=True, eq=False)
class StepWork:
    """The update that led to row `k`. Arrays have one entry per parameter."""

    run: Run
    k: int
    rows: RowWork  # at the old parameters
    values: Mapping[str, float | Floats]  # every name in the optimizer's equations

    @property
    def before(self) -> Floats:
        return np.asarray(self.run.theta[self.k - 1])

    def value(self, name: str, parameter: int) -> float:
        value = self.values[name]
        return float(value[parameter] if isinstance(value, np.ndarray) else value)

    def in_numbers(self, name: str, parameter: int, digits: int | None = None) -> str:
        """The right-hand side of one of the rule's equations, with this step's numbers in place."""
        term = equations(type(self.run.problem.settings.optimizer))[name]
        return term.write(lambda word: show(self.value(word, parameter), digits))


def work_step(run: Run, k: int) -> StepWork:
    """Work out step `k`, from 1 to `run.steps`.

    >>> from gd_core import Dataset, Settings, descend
    >>> run = descend(Dataset([1, 2], [300, 500]), Settings(learning_rate=0.01))
    >>> work_step(run, 1).in_numbers("step", parameter=0)
    '0.01 × (−650)'
    """
    problem = run.problem
    batch = None if problem.full_batch else next(batches_at(problem, [k]))
    inputs, results = replay_update(run, np.array(k))
    values = {**asdict(problem.settings.optimizer), **inputs, **results, "k": k}
    return StepWork(run, k, work_rows(problem, run.theta[k - 1], batch), values)


def replay_update(
    run: Run, k: Indices
) -> tuple[Mapping[str, Floats | float], Mapping[str, Floats]]:
    """What went into the optimizer at step (or steps) `k`, and what came out."""
    rule, rate = run.problem.settings.optimizer, run.learning_rate
    gradient = run.problem.without_rounding(run.gradient[k - 1], run.theta[k - 1])
    old = dict(zip(rule.remembers, run.memory[:, k - 1], strict=True))
    with np.errstate(all="ignore"):
        results = rule.update(gradient, rate, k[..., None], old)
    remembered = {f"old_{name}": value for name, value in old.items()}
    return {"gradient": gradient, "rate": rate, **remembered}, results
