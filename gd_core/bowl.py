"""What can be known before the first step. A linear model's cost is an exact quadratic bowl."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats
from gd_core.dataset import Dataset
from gd_core.exact import ExactFit, solve
from gd_core.optimizers import Plain
from gd_core.problem import Problem
from gd_core.settings import Settings

CLOSE_ENOUGH = 1e-3  # converged: all but this share of each parameter's largest gap is closed


@dataclass(frozen=True, eq=False)
class Bowl:
    """The bowl over the free parameters. With scaling, w and b are in scaled units."""

    problem: Problem
    fit: ExactFit
    curvatures: Floats  # λ: the Hessian's non-zero eigenvalues, steepest first
    axes: Floats  # one column per curvature: its direction, over the free parameters

    @property
    def best(self) -> Floats:
        return self.fit.theta

    @property
    def best_w(self) -> Floats:
        return self.best[:-1]

    @property
    def best_b(self) -> float:
        return float(self.best[-1])

    @property
    def best_cost(self) -> float:
        return self.fit.cost

    @property
    def unique(self) -> bool:
        """False when a whole valley of fits is equally good."""
        return self.fit.flat.size == 0

    @property
    def steepest(self) -> float:
        return float(self.curvatures[0]) if self.curvatures.size else 0.0

    @property
    def condition_number(self) -> float:
        """How much steeper the steepest direction is than the gentlest that is not flat."""
        if not self.curvatures.size:
            return 1.0
        with np.errstate(over="ignore", divide="ignore"):
            return float(self.curvatures[0] / self.curvatures[-1])

    @property
    def rate_limit(self) -> float | None:
        """Above this rate the chosen optimizer diverges. None where theory gives no exact limit."""
        if not self.problem.linear:
            return None
        rule = self.problem.settings.optimizer
        return rule.rate_limit(self.steepest) if self.steepest else math.inf

    @property
    def plain(self) -> bool:
        """Is this plain full-batch descent on a bowl that slopes, where 1 − αλ tells all?"""
        rule = self.problem.settings.optimizer
        return isinstance(rule, Plain) and self.problem.full_batch and self.steepest > 0

    @property
    def overshoot_rate(self) -> float | None:
        """Above this rate plain descent jumps past the bottom. None for other rules."""
        return 1 / self.steepest if self.plain else None

    @property
    def fastest_rate(self) -> float | None:
        """The rate at which plain descent's slowest direction is quickest. None for other rules."""
        return 2 / (self.steepest + float(self.curvatures[-1])) if self.plain else None

    def predict(self, x: ArrayLike) -> Floats:
        """The exact fit's ŷ, for x in the data's own units."""
        return self.problem.predict(self.best, x)

    def gaps(self, thetas: Floats) -> Floats:
        """How far each free parameter (rows) is from its best value, for each θ (columns)."""
        free, flat = self.problem.free, self.fit.flat
        gaps = thetas.T[free]
        gaps -= self.best[free, None]
        if not self.unique:  # a move along the valley's floor is no gap
            gaps -= flat @ (flat.T @ gaps)
        return np.asarray(gaps)

    @cached_property
    def reach(self) -> Floats:
        """For each parameter, the change that alone would shift the residuals by a length of 1."""
        lengths = np.linalg.norm(self.problem.matrix, axis=0)
        return np.asarray(1 / np.where(lengths > 0, lengths, 1.0))

    @cached_property
    def resolution(self) -> Floats:
        """For each free parameter, a gap so small that it is only rounding."""
        size = (
            np.linalg.norm(self.problem.target)
            + (np.abs(self.problem.matrix) @ np.abs(self.best)).max()
        )
        return np.asarray(1e-13 * size * self.reach[self.problem.free])


def analyze(data: Dataset, settings: Settings | None = None) -> Bowl:
    """The exact fit and the shape of the bowl.

    >>> round(analyze(Dataset([1, 2], [300, 500])).rate_limit, 6)
    0.583592
    """
    return bowl_of(Problem.of(data, Settings() if settings is None else settings))


def bowl_of(problem: Problem) -> Bowl:
    with np.errstate(all="ignore"):
        fit = solve(problem)
        rank = int(problem.free.sum()) - fit.flat.shape[1]
        _, singular, axes = np.linalg.svd(problem.matrix[:, problem.free], full_matrices=False)
        singular = singular[:rank]
        if rank and singular[-1] < 1e-6 * singular[0]:
            # Small singular values drown in the rounding of large ones. The inverse has them large.
            from_inverse = 1 / np.linalg.svd(fit.inverse, compute_uv=False)[:rank][::-1]
            large = singular > np.sqrt(singular[0]) * np.sqrt(from_inverse[-1])
            singular = np.sort(np.where(large, singular, from_inverse))[::-1]
        curvatures = np.maximum(singular**2 * (2 / problem.divisor), 1e-305)
        return Bowl(problem, fit, curvatures, axes[:rank].T)
