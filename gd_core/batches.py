"""Which rows each mini-batch step looks at."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

import numpy as np

from gd_core.arrays import Indices
from gd_core.costs import COSTS
from gd_core.gradient import Rows
from gd_core.problem import Problem


def _passes(problem: Problem) -> Iterator[Indices]:
    # RandomState's stream is frozen across numpy versions, so a saved seed keeps its meaning.
    shuffler, m = np.random.RandomState(problem.settings.seed), len(problem.data)
    in_order = np.arange(m)
    while True:
        yield shuffler.permutation(m) if problem.settings.shuffle else in_order


def steps_per_pass(problem: Problem) -> int:
    return -(-len(problem.data) // problem.batch_rows)


def rows_for_each_step(problem: Problem) -> Iterator[Rows]:
    """What step after step looks at, for ever."""
    if problem.full_batch:
        return repeat(Rows(problem.matrix, problem.target, 2 / problem.divisor))
    return _mini_batches(problem)


def _mini_batches(problem: Problem) -> Iterator[Rows]:
    """A pass over the data may end on a short batch."""
    size, divisor = problem.batch_rows, COSTS[problem.settings.cost].divisor
    batches = (
        order[first : first + size]
        for order in _passes(problem)
        for first in range(0, len(order), size)
    )
    while True:
        # Preparing many batches at once spreads numpy's overhead.
        group = list(islice(batches, max(1, min(128, 8192 // size))))
        rows = np.concatenate(group)
        x, y, first = problem.rows(rows), problem.data.y[rows], 0
        for batch in group:
            last = first + len(batch)
            yield Rows(x[first:last], y[first:last], 2 / divisor(len(batch)))
            first = last


def batches_at(problem: Problem, steps: Iterable[int]) -> Iterator[Indices]:
    """The rows used by each of these rising step numbers. Step 0 uses none."""
    size, passes = problem.batch_rows, _passes(problem)
    order, current = next(passes), 0
    for step in steps:
        if step == 0:
            yield order[:0]
            continue
        wanted, place = divmod(step - 1, steps_per_pass(problem))
        order, current = next(islice(chain([order], passes), wanted - current, None)), wanted
        yield order[place * size : (place + 1) * size]
