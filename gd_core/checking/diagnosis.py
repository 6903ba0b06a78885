"""`diagnose`: is it right, and if not, which mistake gives exactly those numbers?"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gd_core.arrays import Floats
from gd_core.bowl import Bowl
from gd_core.checking.claims import Claims, Typed, read_claims, split_table
from gd_core.checking.mistakes import Variant, variants
from gd_core.checking.replay import first_difference, replay, write_step
from gd_core.dataset import Dataset
from gd_core.descent import descend
from gd_core.errors import InputError
from gd_core.loop import Progress, part_of
from gd_core.outcome import Outcome
from gd_core.problem import Problem
from gd_core.settings import Settings

# Enough rows, and uneven enough, that no two mistakes agree on them.
PROBE_X, PROBE_Y, PROBE_RATE = (1, 2, 4, 5, 9), (30, 50, 40, 90, 110), 0.01


@dataclass(frozen=True)
class Distinction:
    """A step, on the learner's data or on the probe, at which the suspects give different θ."""

    step: int
    on_probe: bool
    values: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Diagnosis:
    bowl: Bowl
    rate: float
    claims: Claims
    expected: Floats  # the right θ at each claimed step; NaN once it has overflowed
    outcome: Outcome  # of the right run, at the last claimed step
    departs_at: int | None  # the first claimed step that is wrong
    close: bool  # wrong only in the last digit, as rounding along the way would make it
    suspects: tuple[Variant, ...]

    @property
    def correct(self) -> bool:
        return self.departs_at is None

    @property
    def mistakes(self) -> list[str]:
        return [suspect.key for suspect in self.suspects]

    @property
    def past_limit(self) -> bool:
        """The work is right, and the rate is what makes the numbers explode."""
        return self.correct and self.outcome == Outcome.DIVERGING

    @property
    def unfinished(self) -> bool:
        """The work is right, but has not reached the exact fit that a library would report."""
        return self.correct and self.outcome == Outcome.UNFINISHED

    @property
    def is_exact_fit(self) -> bool:
        """They typed the best fit itself, as a library would report it."""
        return bool(self.claims.matched_by(self.bowl.best[None], _rounding(self.bowl.best))[-1])

    @property
    def _right(self) -> Variant:
        return Variant("", "", self.bowl.problem)

    def right_first_step(self) -> list[str]:
        return write_step(self._right, self.rate, 1)

    def side_by_side(self, suspect: Variant) -> tuple[int, list[str], list[str]]:
        """The first step that this mistake changes, worked out right and worked out wrong."""
        step = first_difference(self.rate, self._right, suspect) or 1
        return step, write_step(self._right, self.rate, step), write_step(suspect, self.rate, step)

    @cached_property
    def distinction(self) -> Distinction | None:
        """How to tell the suspects apart, if there are several."""
        if len(self.suspects) < 2:
            return None
        settings = self.bowl.problem.settings
        kept = Settings(PROBE_RATE, cost=settings.cost, scaling=settings.scaling)
        probe = Problem.of(Dataset(PROBE_X, PROBE_Y), kept)
        twins = {(v.key, v.how): v for v in reversed(list(variants(probe, PROBE_RATE)))}
        on_probe = [twins[v.key, v.how] for v in self.suspects if (v.key, v.how) in twins]
        for rate, suspects in ((self.rate, self.suspects), (PROBE_RATE, on_probe)):
            step = first_difference(rate, *suspects) if len(suspects) > 1 else None
            if step is not None:
                values = {v.key: replay(v, rate, np.array([step]))[0] for v in suspects}
                return Distinction(step, suspects is on_probe, values)
        return None


def diagnose(
    data: Dataset,
    settings: Settings,
    step: int | None = None,
    w: Typed = None,
    b: Typed = None,
    *,
    table: str | None = None,
    progress: Progress | None = None,
) -> Diagnosis:
    """Check w and b after `step` (by default the last), or a pasted `table` of step, w, b.

    >>> data, settings = Dataset([1, 2, 4], [3, 5, 6]), Settings(learning_rate=0.1)
    >>> diagnose(data, settings, step=1, w="1.2333", b="0.1789").mistakes
    ['sequential_update']
    """
    start = Problem.of(data, settings).start
    weights = len(start) - 1
    if table is not None and (w is not None or b is not None):
        raise InputError("Give either w and b, or a table, but not both.")
    single = [(settings.steps if step is None else step, w, b)]
    claims = read_claims(single if table is None else split_table(table, weights), weights)
    # Many logs call the first update "iteration 0". That is only a way of counting.
    if table is not None and claims.steps[0] == 0 and not claims.matched_by(start[None], 0)[0]:
        claims = replace(claims, steps=claims.steps + 1, renumbered=True)

    run = descend(data, replace(settings, steps=int(claims.steps[-1])), progress=progress)
    bowl, rate, outcome = run.bowl, run.learning_rate, run.outcome
    right = Variant("", "", bowl.problem)
    expected = replay(right, rate, claims.steps) if run.overflowed else run.theta[claims.steps]
    slack = _rounding(expected, np.abs(run.theta).max(axis=0) * (outcome != Outcome.DIVERGING))
    del run  # a long history is large, and the replays make their own

    matched = claims.matched_by(expected, slack)
    if not matched.all() and not bowl.problem.linear:
        # A jittering rule can blow up the last bit, so that two right programs disagree.
        nudged = replay(right, rate * (1 + 1e-15), claims.steps, progress)
        with np.errstate(all="ignore"):
            matched = claims.matched_by(expected, slack + 3 * np.abs(nudged - expected))
    if matched.all():
        return Diagnosis(bowl, rate, claims, expected, outcome, None, False, ())

    close = bool(claims.matched_by(expected, 1e4 * slack, units=3).all())
    suspects = _suspects(bowl.problem, rate, claims, progress)
    departs_at = int(claims.steps[matched.argmin()])
    return Diagnosis(bowl, rate, claims, expected, outcome, departs_at, close, suspects)


def _rounding(thetas: Floats, passed_through: Floats | float = 0) -> Floats:
    """How far two right programs can differ by adding things up in another order."""
    return np.nan_to_num(1e-9 * np.abs(thetas) + 1e-12 * passed_through, posinf=0)


def _suspects(
    problem: Problem, rate: float, claims: Claims, progress: Progress | None
) -> tuple[Variant, ...]:
    found: dict[str, Variant] = {}
    candidates = list(variants(problem, rate))
    for index, variant in enumerate(candidates):
        report = part_of(progress, index, len(candidates))
        if variant.key not in found:
            thetas = replay(variant, rate, claims.steps, report)
            if claims.matched_by(thetas, _rounding(thetas)).all():
                found[variant.key] = variant
    return tuple(found.values())
