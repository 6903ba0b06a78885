"""How a run ended. A flat or falling cost proves nothing, so this looks at the parameters."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gd_core.arrays import Floats
from gd_core.batches import steps_per_pass
from gd_core.bowl import CLOSE_ENOUGH, Bowl
from gd_core.forecast import AT_THE_LIMIT, steps_to_converge


class Outcome(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    BOUNCING = "bouncing"
    DIVERGING = "diverging"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    converged_at: int | None = None  # the step from which the run stays converged


def judge(bowl: Bowl, rate: float, thetas: Floats, costs: Floats) -> Verdict:
    problem, limit, last = bowl.problem, bowl.rate_limit, len(costs) - 1
    if limit is not None and rate >= limit * (1 - AT_THE_LIMIT):
        if problem.starts_at_rest():
            return Verdict(Outcome.CONVERGED, 0)
        if rate > limit * (1 + AT_THE_LIMIT):
            return Verdict(Outcome.DIVERGING)
    if last < problem.settings.steps:
        return Verdict(Outcome.DIVERGING)

    sizes = bowl.gaps(thetas)
    np.abs(sizes, out=sizes)
    allowed = np.maximum(CLOSE_ENOUGH * sizes.max(axis=1), bowl.resolution)
    outside = sizes > allowed[:, None]
    away = outside.any(axis=0)
    arrived = len(away) - int(away[::-1].argmax()) if away.any() else 0
    if arrived <= last and _will_stay(bowl, rate, arrived, last):
        return Verdict(Outcome.CONVERGED, arrived)
    if limit is not None:
        return Verdict(
            Outcome.BOUNCING if rate >= limit * (1 - AT_THE_LIMIT) else Outcome.UNFINISHED
        )
    unsettled = outside[:, -(last // 4) - 1 :].any(axis=1)
    del sizes, outside
    return Verdict(_judge_from_the_run(bowl, bowl.gaps(thetas[last // 2 :])[unsettled], costs))


def _will_stay(bowl: Bowl, rate: float, arrived: int, last: int) -> bool:
    """A swinging or noisy run can pass through the best values without having settled there."""
    problem = bowl.problem
    if arrived == 0 or (problem.linear and not problem.settings.optimizer.remembers):
        return True
    if last - arrived >= max(2, min(steps_per_pass(problem), 50), arrived // 20):
        return True
    return bool(steps_to_converge(bowl, rate)[0] <= last)


def _judge_from_the_run(bowl: Bowl, gaps: Floats, costs: Floats) -> Outcome:
    """Without a theory, compare the last quarter of the run with the quarter before it."""
    quarter = max(1, len(costs) // 4)
    if len(costs) < 2:
        return Outcome.UNFINISHED
    before, after = slice(-2 * quarter, -quarter), slice(-quarter, None)
    with np.errstate(all="ignore"):
        # An adaptive rule's steps are no longer than a few times its rate: it cannot explode.
        if bowl.problem.settings.optimizer.linear:
            earlier, later = np.median(costs[before]), np.median(costs[after])
            start = costs[0] + bowl.problem.rounding(bowl.best)[0]
            if later > 1e6 * start or (later > 10 * start and later > 2 * earlier):
                return Outcome.DIVERGING
        if quarter < 3 or not gaps.size or (np.diff(costs[before.start :]) < 0).all():
            return Outcome.UNFINISHED
        drift = np.abs(gaps[:, after].mean(axis=1) - gaps[:, before].mean(axis=1))
        travelling = drift > 2 * gaps[:, after].std(axis=1)
        settling = np.abs(gaps[:, after]).max(axis=1) < 0.6 * np.abs(gaps[:, before]).max(axis=1)
    return Outcome.UNFINISHED if travelling.any() or settling.all() else Outcome.BOUNCING
