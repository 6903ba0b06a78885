"""The values that a lesson can name, such as "w 3" (w at step 3) or "rate_limit"."""

from collections.abc import Callable

import numpy as np

from gd_core.descent import Run
from gd_core.errors import InputError
from gd_core.formatting import roughly, show_count
from gd_core.working import work_rows, work_step

# Each takes the run, then the numbers that follow the name.
QUANTITIES: dict[str, Callable[..., float | str | None]] = {
    "w": lambda run, k: run.w[int(k), 0],
    "b": lambda run, k: run.b[int(k)],
    "raw_w": lambda run, k: run.raw_w[int(k), 0],
    "raw_b": lambda run, k: run.raw_b[int(k)],
    "cost": lambda run, k: run.cost[int(k)],
    "dj_dw": lambda run, k: run.dj_dw[int(k), 0],
    "dj_db": lambda run, k: run.dj_db[int(k)],
    "step_size": lambda run, k: work_step(run, int(k)).value("step", 0),
    "velocity": lambda run, k: work_step(run, int(k)).value("velocity", 0),
    "predict": lambda run, x: run.predict([x])[0],
    "line": lambda run, w, b, x: run.problem.predict(np.array([w, b]), [x])[0],
    "square": lambda run, w, b, row: (
        work_rows(run.problem, np.array([w, b])).residual[int(row) - 1] ** 2
    ),
    "cost_of": lambda run, w, b: run.problem.cost(np.array([w, b])),
    "best_w": lambda run: run.bowl.best_w[0],
    "best_b": lambda run: run.bowl.best_b,
    "best_cost": lambda run: run.bowl.best_cost,
    "rate_limit": lambda run: run.bowl.rate_limit,
    "scale": lambda run: run.problem.features.scale[0],
    "curvature": lambda run: run.bowl.steepest,
    "factor": lambda run, rate: 1 - rate * run.bowl.steepest,
    "condition_number": lambda run: show_count(roughly(run.bowl.condition_number)),
    "steps_needed": lambda run: show_count(roughly(run.steps_needed)),
    "outcome": lambda run: run.outcome,
    "w_moves": lambda run, k: "up" if run.w[int(k), 0] > run.w[int(k) - 1, 0] else "down",
}


def quantity(run: Run, text: str) -> float | str:
    name, *arguments = text.split()
    try:
        value = QUANTITIES[name](run, *map(float, arguments))
    except (KeyError, TypeError, IndexError, ValueError):
        value = None
    if value is None:
        raise InputError(f"The lesson asks for “{text}”, which this run does not have.")
    return value if isinstance(value, str) else float(value)
