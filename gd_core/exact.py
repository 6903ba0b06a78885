"""The exact least-squares fit, which descent only ever approaches."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import EPSILON, Floats
from gd_core.problem import Problem


@dataclass(frozen=True, eq=False)
class ExactFit:
    theta: Floats
    cost: float
    flat: Floats  # orthonormal columns: directions, over the free parameters, that change nothing
    inverse: Floats  # the pseudo-inverse of the free columns of the problem's matrix


def solve(problem: Problem) -> ExactFit:
    """Where many fits are equally good, the one nearest the start: plain descent reaches it."""
    free = problem.free
    inverse, flat = _invert(problem)
    theta = np.where(free, 0.0, problem.start)
    theta[free] = inverse @ (problem.target - problem.matrix @ theta)
    cost = problem.cost(theta)

    if flat.size:
        flat = np.linalg.qr(flat)[0]
        inverse = inverse - flat @ (flat.T @ inverse)
        nearest = theta.copy()
        nearest[free] += flat @ (flat.T @ (problem.start - theta)[free])
        # A direction that is flat only to rounding, as with high powers of years, is not flat
        # for ever.
        if problem.cost(nearest) <= cost + 1e-9 * (cost + 1e-9 * problem.cost(problem.start)):
            theta = nearest
    # An intercept of 4e-15 is a zero with rounding on it.
    effects = np.abs(theta) * np.linalg.norm(problem.matrix, axis=0)
    theta[free & (effects > 0) & (effects < 8 * EPSILON * np.linalg.norm(problem.target))] = 0
    return ExactFit(theta, cost if cost > problem.rounding(theta)[0] else 0.0, flat, inverse)


def _invert(problem: Problem) -> tuple[Floats, Floats]:
    """A matrix that solves for the free parameters, and the directions that it cannot see."""
    matrix, summary = problem.matrix, problem.summary
    root_m, means = matrix[-1, -1], matrix[-1, :-1] / matrix[-1, -1]
    # b's job is to make the last row, the residual at the means, zero.
    solve_b = np.eye(len(matrix))[-1:] / root_m
    if problem.settings.fixed == "w":
        return solve_b, np.empty((1, 0))

    columns = matrix[:, :-1].copy()
    if problem.settings.fixed is None:
        columns[-1] = 0
    # Rounding is relative to each column's size as typed, so judge the rank in those terms.
    sizes = np.hypot(summary.spread, root_m * summary.mean)[:-1] / problem.features.scale
    sizes[sizes == 0] = 1
    left, singular, right = np.linalg.svd(columns / sizes)
    rank = int((singular > 4 * EPSILON * (len(sizes) + 1)).sum())
    directions = right.T / sizes[:, None]
    inverse = directions[:, :rank] / singular[:rank] @ left[:, :rank].T
    flat = directions[:, rank:]
    if problem.settings.fixed == "b":
        return inverse, flat
    return np.vstack([inverse, solve_b - means @ inverse]), np.vstack([flat, -means @ flat])
