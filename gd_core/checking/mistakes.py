"""The known mistakes, each as a descent that makes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Floats, Mask
from gd_core.costs import COSTS
from gd_core.dataset import Dataset
from gd_core.features import SCALINGS
from gd_core.gradient import Gradient, Rows, true_gradient
from gd_core.optimizers import Named
from gd_core.problem import Problem


class Mistake(NamedTuple):
    title: str
    fix: str


MISTAKES = {
    "wrong_sign": Mistake(
        "The gradient was added", "w = w - alpha * dj_dw  # with error = prediction - y"
    ),
    "missing_mean": Mistake("Summed where the cost averages", "dj_dw = dj_dw / m  # and dj_db"),
    "extra_mean": Mistake(
        "Averaged where the cost sums", "dj_dw = 2 * np.sum(error * x)  # no division by m"
    ),
    "factor_two": Mistake(
        "The gradient is off by a factor of two",
        "dj_dw = 2 * np.sum(error * x) / divisor  # the cost's own: 2 * m, m or 1",
    ),
    "sequential_update": Mistake(
        "The parameters were not updated together",
        "w, b = w - alpha * dj_dw, b - alpha * dj_db  # both gradients first",
    ),
    "off_by_one": Mistake(
        "One step more or fewer", "for step in range(1, steps + 1):  # step 0 is the start"
    ),
    "missing_x": Mistake("The slope's gradient lacks its x", "dj_dw += error * x[i]"),
    "broadcast": Mistake(
        "An (m, 1) array minus an (m,) array", "error = prediction.ravel() - y.ravel()"
    ),
    "integer_parameters": Mistake(
        "The parameters live in an integer array", "theta = np.array(theta, dtype=float)"
    ),
    "skipped_first_row": Mistake(
        "The first row was read as a header", "pd.read_csv(path, header=None)"
    ),
    "scaled_units": Mistake(
        "Scaled and raw coefficients were mixed up",
        "w_raw, b_raw = w / scale, b - np.sum(w * offset / scale)",
    ),
    "other_deviation": Mistake(
        "The other standard deviation", "x.std(ddof=0)  # divides by n; ddof=1 by n - 1"
    ),
}


@dataclass(frozen=True, eq=False)
class Variant:
    """One way to make a mistake. With no key, it is the right descent."""

    key: str
    how: str
    problem: Problem
    gradient: Gradient = true_gradient
    store: Callable[[Floats], Floats] | None = None  # what becomes of θ when it is stored
    shift: int = 0  # steps taken beyond those reported
    report: Callable[[Floats], Floats] | None = None  # what becomes of θ when it is read out


def variants(problem: Problem, rate: float) -> Iterator[Variant]:
    def with_gradient(key: str, how: str, gradient: Gradient) -> Variant:
        return Variant(key, how, problem, gradient)

    averages = COSTS[problem.settings.cost].averages
    yield with_gradient("wrong_sign", "Each step goes uphill.", _times(lambda m: -1))
    if averages:
        yield with_gradient("missing_mean", "The sums are not divided by m.", _times(lambda m: m))
    else:
        yield with_gradient("extra_mean", "The sums are divided by m.", _times(lambda m: 1 / m))
    yield with_gradient("factor_two", "The gradient is twice too large.", _times(lambda m: 2))
    yield with_gradient("factor_two", "The gradient is half its size.", _times(lambda m: 0.5))
    for how, groups in _orders(problem):
        yield with_gradient("sequential_update", how, _in_turn(problem, rate, groups))
    yield Variant(
        "off_by_one",
        "The loop takes one step too many, or calls its first update number 0.",
        problem,
        shift=1,
    )
    yield Variant("off_by_one", "The loop takes one step too few.", problem, shift=-1)
    yield with_gradient("missing_x", "w is given b's gradient: Σe, not Σe·x.", _without_x)
    for x_follows in ("prediction", "target"):
        for word, power in (("averaged", 0 if averages else -1), ("summed", 1)):
            how = f"Every prediction meets every y, and the m × m residuals are {word}."
            yield with_gradient("broadcast", how, _broadcast(x_follows, power))
        how = "Every prediction meets every y, and the m × m residuals are summed."
        yield with_gradient("broadcast", how, _broadcast(x_follows, 2 if averages else 0))
    for whose, cut in (("w and b lose their", slice(None)), ("w loses its", slice(-1))):
        yield Variant("integer_parameters", f"{whose} decimals.", problem, store=_truncate(cut))
    yield from _other_inputs(problem)


def _other_inputs(problem: Problem) -> Iterator[Variant]:
    data, settings = problem.data, problem.settings
    if len(data) > 1:
        shorter = Problem.of(Dataset(data.x[1:], data.y[1:]), settings)
        yield Variant("skipped_first_row", "The descent never sees the first row.", shorter)
    if settings.scaling.startswith("zscore"):
        other = "zscore_sample" if settings.scaling == "zscore" else "zscore"
        how = f"x is divided by the {SCALINGS[other].divides_by}, which is not the one chosen here."
        yield Variant("other_deviation", how, Problem.of(data, replace(settings, scaling=other)))
    if settings.scaling != "none":
        how = "These are in the data's own units, while this descent's w and b are scaled."
        yield Variant("scaled_units", how, problem, report=problem.features.to_data_units)
        return
    for scaling in list(SCALINGS)[1:]:
        scaled = Problem.of(data, replace(settings, scaling=scaling))
        how = f"These belong to x scaled by {SCALINGS[scaling].label.lower()}, not to raw x."
        yield Variant("scaled_units", how, scaled)
        yield Variant("scaled_units", how, problem, report=scaled.features.to_scaled_units)


def _count(rows: Rows) -> float:
    """m, for a batch and for the stand-in rows alike: the squared length of b's column."""
    return float(rows.x[:, -1] @ rows.x[:, -1])


def _times(factor: Callable[[float], float]) -> Gradient:
    def gradient(rows: Rows, theta: Floats, k: int, memory: Named) -> Floats:
        return factor(_count(rows)) * true_gradient(rows, theta, k, memory)

    return gradient


def _without_x(rows: Rows, theta: Floats, k: int, memory: Named) -> Floats:
    return true_gradient(rows, theta, k, memory)[..., -1:] * np.ones_like(theta)


def _broadcast(x_follows: str, power: int) -> Gradient:
    """Summing ŷᵢ − yⱼ over the index that x does not follow leaves m times that side's mean."""

    def gradient(rows: Rows, theta: Floats, k: int, memory: Named) -> Floats:
        ones, m = rows.x[:, -1], _count(rows)
        prediction, y = theta @ rows.x.T, rows.y
        if x_follows == "prediction":
            y = (y @ ones / m)[..., None] * ones
        else:
            prediction = (prediction @ ones / m)[..., None] * ones
        return np.asarray((prediction - y) @ rows.x * rows.factor * m**power)

    return gradient


def _orders(problem: Problem) -> Iterator[tuple[str, list[Mask]]]:
    each = list(np.eye(len(problem.start), dtype=bool))
    yield "b's gradient uses the new w.", [~each[-1], each[-1]]
    yield "w's gradient uses the new b.", [each[-1], ~each[-1]]
    if len(each) > 2:
        yield "Each gradient uses the weights already updated, b last.", each
        yield "Each gradient uses the parameters already updated, b first.", [each[-1], *each[:-1]]


def _in_turn(problem: Problem, rate: float, groups: list[Mask]) -> Gradient:
    def gradient(rows: Rows, theta: Floats, k: int, memory: Named) -> Floats:
        used = np.zeros_like(theta)
        for group in groups:
            used = np.where(group, true_gradient(rows, theta, k, memory), used)
            step = problem.settings.optimizer.update(used, rate, k, memory)["step"]
            theta = np.where(group & problem.free, theta - step, theta)
        return used

    return gradient


def _truncate(which: slice) -> Callable[[Floats], Floats]:
    def store(theta: Floats) -> Floats:
        theta[which] = np.trunc(theta[which])
        return theta

    return store
