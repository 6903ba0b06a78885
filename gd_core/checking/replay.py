"""Run a descent, right or faulty, and write out the step at which the two part."""

import numpy as np

from gd_core.arrays import Floats, Indices
from gd_core.checking.mistakes import Variant
from gd_core.doubling import by_doubling
from gd_core.formatting import show
from gd_core.loop import Progress, step_by_step

SEARCHED_STEPS = 50


def replay(
    variant: Variant, rate: float, steps: Indices, progress: Progress | None = None
) -> Floats:
    """The θ that this variant reports at each step. NaN after an overflow, or before the start."""
    wanted = steps + variant.shift
    problem, taken = variant.problem, max(int(wanted.max()), 0)
    with np.errstate(all="ignore"):
        if problem.linear and variant.store is None:
            thetas = by_doubling(problem, rate, taken, variant.gradient)[0]
        else:
            thetas = step_by_step(problem, rate, taken, progress, variant.gradient, variant.store)[
                0
            ]
        known = (wanted >= 0) & (wanted < len(thetas))
        values = np.where(known[:, None], thetas[np.clip(wanted, 0, len(thetas) - 1)], np.nan)
        return variant.report(values) if variant.report else values


def first_difference(rate: float, *variants: Variant) -> int | None:
    """The first step at which every one of these is visibly different from every other."""
    steps = np.arange(1, SEARCHED_STEPS + 1)
    runs = [replay(variant, rate, steps) for variant in variants]
    apart = np.ones(len(steps), dtype=bool)
    with np.errstate(all="ignore"):
        for index, one in enumerate(runs):
            for other in runs[:index]:
                apart &= (np.abs(one - other) > 1e-4 * np.abs(one)).any(axis=1)
    return int(steps[apart.argmax()]) if apart.any() else None


def write_step(variant: Variant, rate: float, step: int, digits: int | None = None) -> list[str]:
    """The arithmetic by which this variant comes to what it reports for `step`, line by line."""
    k, rule = max(step + variant.shift, 0), variant.problem.settings.optimizer
    problem = variant.problem
    if k == 0:
        return ["No step is taken, so the start is reported."]
    with np.errstate(all="ignore"):
        thetas, memory, gradients = step_by_step(
            problem, rate, k, None, variant.gradient, variant.store
        )
        if len(thetas) <= k:
            return ["The numbers overflow before this step."]
        old = dict(zip(rule.remembers, memory[:, k - 1], strict=True))
        sizes = rule.update(gradients[k - 1], rate, k, old)["step"]
        reported = variant.report(thetas[k]) if variant.report else thetas[k]

    lines = [f"Update number {k}, on {len(problem.data):,} rows"]
    for j in np.flatnonzero(problem.free):
        symbol, before, size = problem.symbols[j], thetas[k - 1, j], sizes[j]
        lines.append(f"∂J/∂{symbol} = {show(gradients[k - 1, j], digits)}")
        lines.append(f"{symbol} = {show(before, digits)} − ({show(size, digits)}) = ")
        lines[-1] += show(before - size, digits)
        if reported[j] != before - size:
            verb = "stored" if variant.store else "converted and read"
            lines[-1] += f", {verb} as {show(reported[j], digits)}"
    return lines
