"""Cost against step."""

from collections.abc import Sequence

import numpy as np

from gd_core.arrays import Floats, Indices
from gd_core.outcome import Outcome
from gd_core.track import Track
from gd_ui.charts.axis import Axis
from gd_ui.charts.figure import Figure
from gd_ui.charts.palette import BEST_LINE, PATH, Style
from gd_ui.charts.runners import Runner

_ALT = "How the cost changes as the descent goes on."


def _cost_axis(title: str, values: Floats, log: bool | None) -> Axis:
    """With `log` left open, a log scale is used where a linear one would hide most of the run."""
    positive = values[values > 0]
    if log is None:
        log = bool(positive.size) and positive.max() / 200 > positive.min()
    return Axis.log_around(title, values) if log else Axis.around(title, values)


def cost_figure(runners: Sequence[Runner], frames: Indices, unit: str = "step") -> Figure:
    """A diverging run among others leaves by the top, so that it does not flatten them."""
    tracks = [runner.track for runner in runners]
    best, values = tracks[0].bowl.best_cost, np.concatenate([track.cost for track in tracks])
    if len(tracks) > 1 and any(track.outcome != Outcome.DIVERGING for track in tracks):
        ceiling = 3 * max(float(track.cost[0]) for track in tracks)
        values = np.append(values[values <= ceiling], [ceiling] * bool(values.max() > ceiling))
    y = _cost_axis("cost J", np.append(values, best), len(tracks) > 1 or None)

    x = Axis.of_steps(0, int(frames[-1]), unit)
    figure = Figure(f"Cost against {unit}", _ALT, x, y, frames)
    if best > 0 or not y.log:
        figure.line("best", [0, figure.x.high], best, BEST_LINE)
    for runner in runners:
        cost = runner.track.cost
        steps = frames[: len(cost)].astype(float)
        shown = figure.mark_exit(steps, cost, runner.style, f"{runner.name} leaves the chart")
        figure.line("cost", steps[:shown], cost[:shown], runner.style)
        if shown == len(cost) < len(frames):
            tip = f"{runner.name} overflows after step {runner.track.last_step:,}"
            figure.dots(
                "overflow", steps[-1], cost[-1], Style(runner.style.colour, 14), [tip], "triangle"
            )
        figure.moving_dots("now", steps, cost, Style(runner.style.colour, 11))
    return figure


def start_tail_and_gap(track: Track, *, log: bool) -> list[Figure]:
    early = track.steps <= max(min(track.last_step // 3, 50), 1)
    late = (
        track.steps >= track.steps[early][-1]
        if track.last_step < 500
        else track.steps >= track.last_step // 10
    )
    return [
        _curve("The start", "cost J", track.steps[early], track.cost[early], log),
        _curve("The tail", "cost J", track.steps[late], track.cost[late], log),
        _curve("What is left to gain", "cost − best cost", track.steps, track.excess, True),
    ]


def _curve(title: str, name: str, steps: Indices, values: Floats, log: bool) -> Figure:
    x = Axis.of_steps(int(steps[0]), int(steps[-1]))
    figure = Figure(title, _ALT, x, _cost_axis(name, values, log))
    figure.line("cost", steps, values, Style(PATH))
    if len(steps) <= 30:
        figure.dots("steps", steps, values, Style(PATH, 6))
    return figure
