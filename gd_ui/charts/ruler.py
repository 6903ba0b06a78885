"""The ruler of learning rates: this data's zones, and the steps that each rate needs."""

from collections.abc import Sequence

import numpy as np

from gd_core.bowl import Bowl
from gd_core.forecast import steps_to_converge
from gd_core.formatting import counted, cut_to, show
from gd_core.rates import rate_scale, rate_zones
from gd_ui.charts.axis import Axis
from gd_ui.charts.figure import Figure
from gd_ui.charts.palette import BEST, BEST_LINE, DATA, INK, RACERS, Style
from gd_ui.charts.runners import Runner

_TITLE = "Click the ruler to add a rate"
ZONE_COLOURS = {
    "smooth": BEST,
    "converging": BEST,
    "overshooting": RACERS[3],
    "diverging": RACERS[5],
}


def ruler_figure(bowl: Bowl, runners: Sequence[Runner]) -> Figure:
    scale, rates = rate_scale(bowl), [runner.track.learning_rate for runner in runners]
    low = max(min(scale / 100, *(rate / 1.5 for rate in rates)), scale * 1e-6, 1e-307)
    high = min(max(scale * 3, *(rate * 1.5 for rate in rates)), scale * 1e3)
    x = Axis("learning rate α, log scale", low, high, log=True)
    if bowl.rate_limit is None:
        return _final_costs(x, runners)
    # The count shoots up just under the limit, so look closely there.
    probes = np.append(np.geomspace(low, scale / 2, 14), scale * (1 - np.geomspace(0.5, 1e-3, 14)))
    probes = np.unique([*probes, min(bowl.fastest_rate or low, probes[-1])])
    needed = np.maximum(steps_to_converge(bowl, probes), 1)
    counts = [max(runner.track.steps_needed or 0, 1.0) for runner in runners]
    known = np.append(needed[np.isfinite(needed)], counts)

    fewest = float(needed.min()) if np.isfinite(needed.min()) else 1.0
    most = min(max(float(known.max()), 100 * fewest), 1e300)
    y = Axis(
        "steps to converge",
        fewest / (most / fewest) ** 0.2,
        most * (most / fewest) ** 0.3,
        log=True,
    )
    alt = "Steps needed to converge against the learning rate, with the zones and the limit."
    figure = Figure(_TITLE, alt, x, y, gesture=("rate", ()))

    for name, first, last in rate_zones(bowl):
        figure.line("zone", [max(first, low), min(last, high)], y.low, Style(ZONE_COLOURS[name], 7))
    figure.line("needed", probes, np.where(np.isfinite(needed), needed, np.nan), Style(DATA, 2))
    if bowl.rate_limit and bowl.rate_limit < high:
        figure.line("limit", bowl.rate_limit, [y.low, y.high], Style(INK, 1.2))
        figure.label(
            bowl.rate_limit, y.high, f"limit {show(bowl.rate_limit)}", align="right", dx=-5, dy=8
        )
    if bowl.fastest_rate:
        top = y.value_at(0.78)
        figure.line("fastest", bowl.fastest_rate, [y.low, top], BEST_LINE)
        figure.label(
            bowl.fastest_rate,
            top,
            f"fastest {show(cut_to(bowl.fastest_rate, 6))}",
            align="right",
            dx=-5,
            dy=0,
        )

    for runner, rate in zip(runners, rates, strict=True):
        steps, style = runner.track.steps_needed, Style(runner.style.colour, 12)
        if steps is None:
            tip = f"{runner.name}: {runner.track.outcome}"
            figure.dots(
                "racer", np.clip(rate, low, high), y.value_at(0.9), style, [tip], "triangle"
            )
        else:
            tip = f"{runner.name}: {counted(steps, 'step')}"
            figure.dots(
                "racer",
                np.clip(rate, low, high),
                np.clip(float(max(steps, 1)), y.low, y.high),
                style,
                [tip],
            )
    return figure


def _final_costs(x: Axis, runners: Sequence[Runner]) -> Figure:
    """With no formula for the steps needed, show what each rate really reached."""
    runners = sorted(runners, key=lambda runner: runner.track.learning_rate)
    rates = np.clip([runner.track.learning_rate for runner in runners], x.low, x.high)
    ceiling = 10 * float(runners[0].track.cost[0])
    costs = np.minimum([runner.track.last_cost for runner in runners], ceiling)
    best = runners[0].track.bowl.best_cost
    y = Axis.log_around("final cost J", np.append(costs, best))
    figure = Figure(_TITLE, "The final cost against the learning rate.", x, y, gesture=("rate", ()))
    figure.line("best", [x.low, x.high], best, BEST_LINE)
    figure.line("costs", rates, costs, Style(DATA, 2))
    for runner, rate, cost in zip(runners, rates, costs, strict=True):
        tip, shape = (
            f"{runner.name}: {runner.track.outcome}",
            "triangle" if cost == ceiling else "circle",
        )
        figure.dots("racer", rate, cost, Style(runner.style.colour, 12), [tip], shape)
    return figure
