"""Data and settings put together: the cost J(θ), its gradient, and where the descent starts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import EPSILON, Floats, Indices, Mask, finite_array
from gd_core.costs import COSTS
from gd_core.dataset import Dataset
from gd_core.errors import InputError
from gd_core.features import Features, fit_features
from gd_core.formatting import counted, subscript
from gd_core.limits import most_steps, require_few_features
from gd_core.settings import Settings
from gd_core.summary import Summary, summarize


@dataclass(frozen=True, eq=False)
class Problem:
    """For θ = (w₁, …, wₙ, b), Σe² = ‖matrix·θ − target‖².

    The matrix has at most n + 2 rows however many the data has (see `summary`); its last row is
    the residual at the column means. Methods take one θ, or a stack with one θ per row.
    """

    data: Dataset
    settings: Settings
    summary: Summary
    features: Features
    matrix: Floats
    target: Floats
    start: Floats
    free: Mask

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> Self:
        if not isinstance(data, Dataset) or not isinstance(settings, Settings):
            raise InputError("Pass a Dataset and then Settings.")
        require_few_features(data.x.shape[1], settings.degree)
        summary = summarize(data, settings.degree)
        features = fit_features(data, summary, settings.degree, settings.scaling)

        n, root_m = len(features.names), np.sqrt(len(data))
        matrix = np.zeros((len(summary.triangle) + 1, n + 1))
        matrix[:-1, :-1] = summary.triangle[:, :-1] / features.scale
        matrix[-1, :-1] = root_m * (summary.mean[:-1] - features.offset) / features.scale
        matrix[-1, -1] = root_m
        target = np.append(summary.triangle[:, -1], root_m * summary.mean[-1])

        if np.size(settings.start_w) not in (1, n):
            raise InputError(
                f"The start of w has {counted(np.size(settings.start_w), 'number')}, but the "
                f"model has {counted(n, 'weight')}. Give one number, or one for each weight."
            )
        start = np.empty(n + 1)
        start[:-1], start[-1] = settings.start_w, settings.start_b
        free = np.array([settings.fixed != "w"] * n + [settings.fixed != "b"])

        problem = cls(data, settings, summary, features, matrix, target, start, free)
        cost, gradient = problem.evaluate(start[None])
        if not (np.isfinite(cost[0]) and np.isfinite(gradient).all()):
            raise InputError("The start is so far from the data that its cost overflows.")
        return problem

    @property
    def divisor(self) -> int:
        return COSTS[self.settings.cost].divisor(len(self.data))

    @property
    def batch_rows(self) -> int:
        return self.settings.batch_rows(len(self.data))

    @property
    def full_batch(self) -> bool:
        return self.batch_rows == len(self.data)

    @property
    def linear(self) -> bool:
        """Is every step the same linear map? Then theory can tell the whole future."""
        return self.settings.optimizer.linear and self.full_batch

    @property
    def symbols(self) -> tuple[str, ...]:
        n = len(self.start) - 1
        return ("w", "b") if n == 1 else (*(f"w{subscript(j + 1)}" for j in range(n)), "b")

    @property
    def longest_run(self) -> tuple[int, str]:
        rows = 1 if self.full_batch else self.batch_rows
        return most_steps(len(self.start), looped=not self.linear, batch_rows=rows)

    def require_steps_fit(self) -> None:
        most, reason = self.longest_run
        if self.settings.steps > most:
            raise InputError(
                f"{self.settings.steps:,} steps are too many with {reason}. "
                f"Up to {most:,} would fit."
            )

    def evaluate(self, thetas: Floats) -> tuple[Floats, Floats]:
        """The cost and the gradient at each row of `thetas`. Overflow gives inf, quietly."""
        with np.errstate(over="ignore", invalid="ignore"):
            errors = self.matrix @ thetas.T
            errors -= self.target[:, None]
            cost = np.einsum("ij,ij->j", errors, errors)
            cost /= self.divisor
            return cost, (self.matrix.T * (2 / self.divisor) @ errors).T

    def cost(self, theta: Floats) -> float:
        return float(self.evaluate(theta[None])[0][0])

    def gradient(self, theta: Floats) -> Floats:
        return np.asarray(self.evaluate(theta[None])[1][0])

    def rounding(self, thetas: Floats) -> tuple[Floats, Floats]:
        """The cost and gradient that rounding alone produces there: anything smaller is zero."""
        with np.errstate(over="ignore", invalid="ignore"):
            size = np.abs(self.matrix)
            errors = 4 * EPSILON * (np.abs(thetas) @ size.T + np.linalg.norm(self.target))
            return (errors**2).sum(axis=-1) / self.divisor, errors @ size * (2 / self.divisor)

    def without_rounding(self, gradient: Floats, thetas: Floats) -> Floats:
        """The gradient at `thetas`, with 0 for each entry that is only rounding error."""
        return np.where(np.abs(gradient) <= self.rounding(thetas)[1], 0.0, gradient)

    def starts_at_rest(self) -> bool:
        """With no slope at the start, a full-batch descent never moves, whatever its rate."""
        slopes = self.without_rounding(self.gradient(self.start), self.start)
        return self.full_batch and not slopes[self.free].any()

    def rows(self, which: Indices) -> Floats:
        """Those rows of the data as the model sees them."""
        return self.features.of(self.data.x[which])

    def predict(self, theta: Floats, x: ArrayLike) -> Floats:
        """ŷ for each row of x, given in the data's own units."""
        rows, n = finite_array(x, "x"), self.data.x.shape[1]
        if rows.ndim < 2:
            rows = rows.reshape(-1, 1) if n == 1 else rows.reshape(1, -1)
        if rows.ndim != 2 or rows.shape[1] != n:
            raise InputError(f"A prediction needs {counted(n, 'number')}, one for each x column.")
        with np.errstate(over="ignore", invalid="ignore"):
            return theta @ self.features.of(rows).T
