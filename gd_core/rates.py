"""Learning rates that suit the data."""

import math

import numpy as np

from gd_core.bowl import Bowl
from gd_core.costs import COSTS
from gd_core.formatting import round_down, round_to


def rate_scale(bowl: Bowl) -> float:
    """The rate around which things go wrong: the limit if there is one, else a rough stand-in."""
    problem, rule = bowl.problem, bowl.problem.settings.optimizer
    if not bowl.steepest:
        return 1.0
    scale = bowl.rate_limit or (
        2 / _batch_curvature(bowl) * (0.1 if rule.remembers else 0.5)
        if rule.linear
        else 2 * rule.stride * way_to_go(bowl) * float(bowl.reach[problem.free].min())
    )
    return min(max(scale, 1e-305), 1e140)


def suggest_rate(bowl: Bowl) -> float:
    """A round rate, at or below half the limit."""
    # Momentum at half its limit would still swing from wall to wall.
    swings = bowl.problem.linear and bowl.problem.settings.optimizer.remembers
    return round_down(rate_scale(bowl) / (4 if swings else 2))


def way_to_go(bowl: Bowl) -> float:
    """The length by which the residuals must change, or a stand-in if the start is the best."""
    problem = bowl.problem
    length = float(np.linalg.norm(problem.matrix @ (problem.start - bowl.best)))
    whole = float(np.linalg.norm(problem.target))
    return length if length > 1e-9 * whole else whole / 10 or 1.0


def _batch_curvature(bowl: Bowl) -> float:
    """A batch is steeper than the whole bowl: one row can be as steep as the most extreme row."""
    problem = bowl.problem
    summary, features, rows = problem.summary, problem.features, problem.batch_rows
    ends = (np.array([summary.lowest, summary.highest])[:, :-1] - features.offset) / features.scale
    extreme_row = np.append(np.abs(ends).max(axis=0), 1)[problem.free]
    average_row = bowl.steepest * problem.divisor / 2 / summary.rows
    total = (rows - 1) * average_row + float(extreme_row @ extreme_row)
    return 2 * total / COSTS[problem.settings.cost].divisor(rows)


def telling_rates(bowl: Bowl) -> tuple[float, ...]:
    """Four rates worth comparing. For plain descent: too slow, good, overshooting, diverging."""
    scale, good = rate_scale(bowl), suggest_rate(bowl)
    larger = (0.9, 1.1) if bowl.rate_limit else (2, 10)
    return (round_down(good / 20), good, *(round_to(scale * times, 2) for times in larger))


def racing_rate(bowl: Bowl) -> float:
    """Plain descent's fastest rate, kept 2% clear of the limit so that its zigzag dies down."""
    return min(bowl.fastest_rate or math.inf, 0.98 * rate_scale(bowl))


def rate_ladder(bowl: Bowl) -> list[float]:
    """Round rates on a log scale, from far too slow to well past trouble."""
    top = math.floor(math.log10(rate_scale(bowl)))
    rungs = (1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9)
    ladder = [float(f"{rung}e{power}") for power in range(top - 3, top + 2) for rung in rungs]
    return [rate for rate in ladder if rate <= 5 * rate_scale(bowl)]


def equivalent_rate(rate: float, old_cost: str, new_cost: str, rows: int) -> float:
    """The rate that takes the same plain or momentum steps under another cost convention."""
    return round_to(rate * COSTS[new_cost].divisor(rows) / COSTS[old_cost].divisor(rows), 15)


def rate_zones(bowl: Bowl) -> list[tuple[str, float, float]]:
    """What happens between which rates. Empty where theory has nothing exact to say."""
    limit, overshoot = bowl.rate_limit, bowl.overshoot_rate
    if limit is None or limit == math.inf:
        return []
    below = [("converging", 0.0, limit)]
    if overshoot is not None:
        below = [("smooth", 0.0, overshoot), ("overshooting", overshoot, limit)]
    return [*below, ("diverging", limit, math.inf)]
