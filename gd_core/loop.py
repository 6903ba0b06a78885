"""Descent as every textbook writes it: gradient, step, repeat."""

from collections.abc import Callable

import numpy as np

from gd_core.arrays import Floats
from gd_core.batches import rows_for_each_step
from gd_core.gradient import Gradient, true_gradient
from gd_core.optimizers import Named
from gd_core.problem import Problem

Progress = Callable[[float], None]  # told the share of the work that is done


def part_of(progress: Progress | None, index: int, count: int) -> Progress:
    """The progress of one of `count` equal jobs, which is reported as begun."""

    def report(done: float) -> None:
        if progress:
            progress((index + done) / count)

    report(0)
    return report


def step_by_step(
    problem: Problem,
    rate: float,
    steps: int,
    progress: Progress | None = None,
    gradient_of: Gradient = true_gradient,
    store: Callable[[Floats], Floats] | None = None,
) -> tuple[Floats, Floats, Floats]:
    """θ, the optimizer's memory and the gradient, at every row. Stops soon after an overflow.

    `gradient_of` and `store` are where `checking` plants a learner's mistake.
    """
    rule, batches = problem.settings.optimizer, rows_for_each_step(problem)
    moves = None if problem.free.all() else problem.free.astype(float)
    check_every = 256 if problem.full_batch else max(1, min(256, 50_000 // problem.batch_rows))

    theta = problem.start
    thetas, gradients = np.empty((steps + 1, len(theta))), np.empty((steps + 1, len(theta)))
    memory = np.zeros((len(rule.remembers), *thetas.shape))
    slots = list(zip(rule.remembers, memory, strict=True))
    worked: Named = {name: history[0] for name, history in slots}
    thetas[0] = theta
    gradients[0] = gradient = gradient_of(next(batches), theta, 1, worked)

    k = 0
    for k in range(1, steps + 1):
        worked = rule.update(gradient, rate, k, worked)
        theta = theta - (worked["step"] if moves is None else moves * worked["step"])
        thetas[k] = theta = store(theta) if store else theta
        gradients[k] = gradient = gradient_of(next(batches), theta, k + 1, worked)
        for name, history in slots:
            history[k] = worked[name]

        if k % check_every == 0:
            if not np.isfinite(theta).all():
                break
            if progress:
                progress(k / steps)
    return thetas[: k + 1], memory[:, : k + 1], gradients[: k + 1]
