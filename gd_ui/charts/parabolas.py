"""The bowl from the side: the cost along one parameter, or along its steepest direction."""

from collections.abc import Sequence

import numpy as np

from gd_core.arrays import Floats, Indices
from gd_core.explosion import Explosion
from gd_core.formatting import show
from gd_core.slices import Parabola
from gd_ui.charts.axis import Axis
from gd_ui.charts.contours import (
    BOWL_ALT,
    add_moving_path,
    parameter_title,
    paths_figure,
    paths_window,
)
from gd_ui.charts.figure import Figure
from gd_ui.charts.palette import BEST_POINT, CONTOUR, DATA, GRADIENT, LINE, PATH, Style
from gd_ui.charts.runners import Runner

_WALL = Style(DATA, 2)


def bowl_figure(runners: Sequence[Runner], plane: tuple[int, ...], frames: Indices) -> Figure:
    """A parabola if only one parameter is free, and contours otherwise."""
    bowl = runners[0].track.bowl
    free = np.flatnonzero(bowl.problem.free).tolist()
    if len(free) > 1:
        # Z-scores give every axis the same unit, and equal scales then show how round it is.
        equal = bowl.problem.settings.scaling.startswith("zscore")
        return paths_figure(runners, plane, frames, equal=equal)

    parabola = Parabola(bowl.problem, bowl.best, tuple(free))
    window = paths_window([runner.track for runner in runners], tuple(free))[:, 0]
    reach = np.abs(window - bowl.best[free]).max()
    low, high = bowl.best[free] + np.clip(
        [-reach, reach], *(window - bowl.best[free] + [-reach / 2, reach / 2])
    )
    figure = _parabola_figure(parabola, low, high, "The cost bowl", frames)
    figure.gesture = ("start", free)
    for runner in runners:
        add_moving_path(
            figure, runner, runner.track.theta[:, free[0]], runner.track.cost, hops=True
        )
    if len(runners) == 1:
        tangents = parabola.tangents(runners[0].track.theta[:, free[0]], (high - low) / 6)
        figure.moving_line("tangent", *tangents, Style(GRADIENT, 2.5))
    return figure


def slice_figure(parabola: Parabola, half_width: float, title: str) -> Figure:
    """Tangents and their slopes left of, at and right of the minimum."""
    bottom, here = parabola.bottom, float(parabola.base[parabola.varying[0]])
    half_width = max(half_width, 1.15 * abs(here - bottom), 1e-11 * abs(bottom))
    figure = _parabola_figure(parabola, bottom - half_width, bottom + half_width, title)
    at = bottom + half_width * np.array([-0.6, 0, 0.6])
    figure.line("tangents", *parabola.tangents(at, half_width / 4), Style(GRADIENT, 2.5))
    costs, slopes = parabola.cost(at), parabola.slopes(at)[:, 0] * [1, 0, 1]
    figure.dots("touching", at[::2], costs[::2], Style(GRADIENT, 8))
    sides = (("left", 8, -12), ("center", 0, 14), ("right", -8, 4))
    for t, cost, slope, (align, dx, dy) in zip(at, costs, slopes, sides, strict=True):
        figure.label(t, cost, f"slope {show(slope, 4)}", align=align, dx=dx, dy=dy)
    figure.dots("yours", here, parabola.cost(here), Style(LINE, 11), ["your line"])
    return figure


def _parabola_figure(
    parabola: Parabola, low: float, high: float, title: str, frames: Indices | None = None
) -> Figure:
    along = np.linspace(low, high, 81)
    costs, bottom = parabola.cost(along), parabola.bottom
    x = Axis(parameter_title(parabola.problem, parabola.varying[0]), float(low), float(high))
    figure = Figure(title, BOWL_ALT, x, Axis.around("cost J", costs, room=0.1), frames)
    figure.line("parabola", along, costs, _WALL)
    figure.dots("best", bottom, parabola.cost(bottom), BEST_POINT, ["lowest cost"], "cross")
    return figure


def climb_figure(explosion: Explosion) -> Figure:
    errors: Floats = explosion.errors
    reach = 1.15 * np.abs(errors[np.abs(errors) <= 20 * abs(errors[0])]).max() or 1.0
    along = np.linspace(-reach, reach, 81)
    x = Axis("error in the steepest direction", -float(reach), float(reach))
    alt = "The first hops cross the bowl from wall to wall."
    figure = Figure("The first hops", alt, x, Axis.around("cost J", explosion.wall(along)))
    figure.line("wall", along, explosion.wall(along), CONTOUR)
    heights = explosion.wall(errors)
    shown = figure.mark_exit(errors, heights, Style(PATH), "The next hop leaves the chart")
    hops = [np.column_stack([values[: shown - 1], values[1:shown]]) for values in (errors, heights)]
    if shown > 1:
        figure.arrows("hops", hops[0], hops[1], Style(PATH, 2))
    for k in range(shown if abs(explosion.factor) > 1.05 else 2):
        if k < len(errors):
            side = -1 if errors[k] < 0 else 1
            figure.label(errors[k], heights[k], str(k), dx=12 * side, dy=4)
    figure.dots("best", 0, explosion.best_cost, BEST_POINT, ["lowest cost"], "cross")
    return figure
