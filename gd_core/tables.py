"""A run as a table, and as the log that a course's lab prints."""

import math

import numpy as np
import pandas as pd

from gd_core.arrays import Floats, Indices
from gd_core.descent import Run
from gd_core.formatting import show


def history_frame(run: Run, first: int = 0, count: int | None = None) -> pd.DataFrame:
    """Rows of the history at full precision. With scaling, the data's own units follow."""
    rows = slice(first, None if count is None else first + count)
    problem, theta = run.problem, run.theta[rows]
    n = theta.shape[1] - 1
    names = ["w", "b"] if n == 1 else [*(f"w{j + 1}" for j in range(n)), "b"]
    scaled = problem.settings.scaling != "none"
    columns: dict[str, Floats | Indices] = {"step": np.arange(len(run.cost))[rows]}
    columns |= {f"scaled_{name}" if scaled else name: theta[:, j] for j, name in enumerate(names)}
    columns["cost"] = run.cost[rows]
    columns |= {f"dj_d{name}": run.gradient[rows, j] for j, name in enumerate(names)}
    if scaled:
        with np.errstate(over="ignore", invalid="ignore"):
            raw = problem.features.to_data_units(theta)
        columns |= {f"raw_{name}": raw[:, j] for j, name in enumerate(names)}
    return pd.DataFrame(columns)


def listed_steps(last: int, current: int) -> Indices:
    """A short run in full; of a long one the start, each tenth, and the steps around `current`."""
    if last <= 30:
        return np.arange(last + 1)
    tenths = np.linspace(0, last, 11).round().astype(np.intp)
    return np.unique(np.r_[0:6, tenths, current - 2 : current + 3].clip(0, last))


def course_log(run: Run) -> list[str]:
    """Ten lines in the layout of Coursera's lab. Its "Iteration i" is our step i + 1, printed
    beside the gradient that this step used."""

    def joined(values: Floats) -> str:
        return " ".join(f"{value: 0.3e}" for value in values)

    def final(value: float) -> str:
        return f"{value:8.4f}" if value == 0 or 1e-3 <= abs(value) < 1e10 else show(value)

    lines = [
        f"Iteration {i:4}: Cost {run.cost[i + 1]:0.2e}  "
        f"dj_dw: {joined(run.dj_dw[i])}, dj_db: {run.dj_db[i]: 0.3e}   "
        f"w: {joined(run.w[i + 1])}, b:{run.b[i + 1]: 0.5e}"
        for i in range(0, run.steps, max(1, math.ceil(run.steps / 10)))
    ]
    return [*lines, f"(w,b) found by gradient descent: ({','.join(map(final, run.theta[-1]))})"]
