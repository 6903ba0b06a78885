"""The model on the data: a line, a curve, or with several x columns predicted against actual."""

from collections.abc import Sequence

import numpy as np

from gd_core.arrays import Floats, Indices, spread_evenly
from gd_core.batches import batches_at
from gd_core.bowl import Bowl
from gd_core.dataset import Dataset
from gd_core.formatting import show
from gd_core.outcome import Outcome
from gd_core.problem import Problem
from gd_core.slices import in_view
from gd_ui.charts.axis import Axis
from gd_ui.charts.figure import Figure
from gd_ui.charts.palette import BEST, BEST_LINE, DATA, GRADIENT, LINE, Style
from gd_ui.charts.runners import Runner

_ALT = "The data, and how closely the model fits it."
MOST_POINTS = 1000
MOST_RESIDUALS = 24
BATCH = Style(GRADIENT, 17, 0.45)


def drawn_rows(data: Dataset, most: int = MOST_POINTS) -> Indices:
    """Rows to draw. A smaller sample is part of a larger one, so residuals end on drawn points."""
    rows = spread_evenly(len(data), MOST_POINTS)
    return rows[spread_evenly(len(rows), most)]


def sampling_note(data: Dataset, *, residuals: bool = True) -> str:
    parts = [f"{MOST_POINTS:,} points"] * (len(data) > MOST_POINTS and data.x.shape[1] == 1)
    parts += [f"{MOST_RESIDUALS} residuals"] * (residuals and len(data) > MOST_RESIDUALS)
    if not parts:
        return ""
    return f"Drawn: a sample of {' and '.join(parts)}. Computed: all {len(data):,} rows."


def data_figure(
    bowl: Bowl,
    title: str,
    frames: Indices | None = None,
    axes: tuple[Axis, Axis] | None = None,
    *,
    square: bool = False,
    also: Floats | None = None,
) -> Figure:
    """The points and the best fit, with room for the fits in `also`, one θ per row."""
    problem, data = bowl.problem, bowl.problem.data
    rows, several = drawn_rows(data), data.x.shape[1] > 1
    heights = [data.lowest[-1], data.highest[-1]]
    if also is not None:  # unless one is so far off that the data would be squeezed flat
        fits = problem.predict(also, data.x[drawn_rows(data, MOST_RESIDUALS)])
        near = fits[np.abs(fits - np.mean(heights)) < 8 * (np.ptp(heights) or np.inf)]
        heights += [near.min(), near.max()] if near.size else []

    if several:
        x = Axis.around(f"actual {data.target_name}", heights[:2])
        y = Axis.around(f"predicted {data.target_name}", heights)
    else:
        x = Axis.around(data.feature_names[0], [data.lowest[0], data.highest[0]], room=0.08)
        y = Axis.around(data.target_name, heights)
    figure = Figure(
        "Predicted against actual" if several else title, _ALT, *(axes or (x, y)), frames, square
    )

    size = 9 if len(rows) <= 50 else 6 if len(rows) <= 300 else 4
    if several:
        ends = [figure.x.low, figure.x.high]
        figure.line("perfect", ends, ends, Style(DATA, 1.5))
        rows = drawn_rows(data, 300)
        figure.cloud(
            "best", data.y[rows], bowl.predict(data.x[rows]), Style(BEST, min(size, 6), 0.6)
        )
    else:
        xs, ys, style = data.x[rows, 0], data.y[rows], Style(DATA, size, 0.9 if size > 4 else 0.6)
        if len(rows) <= 100:
            figure.dots(
                "data",
                xs,
                ys,
                style,
                [f"({show(a)}, {show(b)})" for a, b in zip(xs, ys, strict=True)],
            )
        else:
            figure.cloud("data", xs, ys, style)
        along = _along(figure, problem, 120)
        figure.loose_line("best", along, bowl.predict(along), BEST_LINE)
    return figure


def fit_figure(runners: Sequence[Runner], frames: Indices) -> Figure:
    """Each run's model at the current frame. A run on its own also shows its residuals."""
    first, alone = runners[0].track, len(runners) == 1
    data = first.bowl.problem.data
    title = "The fit on the data" if alone else "The fits"
    framed = first.theta[:1]
    if not alone:  # leave room for an overshoot
        framed = np.vstack([framed, 2 * first.bowl.best - framed])
    elif first.outcome == Outcome.DIVERGING:
        framed = in_view(first)
    figure = data_figure(first.bowl, title, frames, also=framed)
    if alone:
        _add_residuals(figure, first.bowl.problem, first.theta, first.steps)
    for runner in runners:
        problem, thetas = runner.track.bowl.problem, runner.track.theta
        style = Style(LINE, 2.5) if alone else runner.style
        if data.x.shape[1] > 1:
            rows = drawn_rows(data, MOST_RESIDUALS if len(runners) <= 3 else MOST_RESIDUALS // 2)
            guesses = problem.predict(thetas, data.x[rows])
            figure.moving_dots("fit", data.y[rows], guesses, Style(style.colour, 7))
        else:
            along = _along(
                figure, problem, min(12 * problem.settings.degree, 64, 200 // len(runners))
            )
            draw = figure.moving_line if len(along) == 2 else figure.moving_curve
            guesses = problem.predict(thetas, along)
            draw("fit", along, guesses, style)
        _mark_when_gone(figure, guesses, style)
    return figure


def squares_figure(bowl: Bowl, theta: Floats) -> Figure:
    """A fit by hand, with each residual as the side of a square."""
    problem, data = bowl.problem, bowl.problem.data
    figure = data_figure(
        bowl,
        f"Residuals as squares: cost {show(problem.cost(theta))}",
        square=True,
        also=problem.start[None],
    )
    rows = drawn_rows(data, MOST_RESIDUALS)
    x, y, guess = _across(data, rows), data.y[rows], problem.predict(theta, data.x[rows])
    with np.errstate(all="ignore"):
        side = np.abs(guess - y) / (figure.y.high - figure.y.low) * (figure.x.high - figure.x.low)
        far = x + np.where(figure.x.place(x) < 0.5, side, -side)
    corners = np.array([x, x, far, far, x]).T, np.array([y, guess, guess, y, y]).T
    figure.loose_line("squares", *corners, Style(GRADIENT, 1.3, 0.9 if len(rows) <= 10 else 0.5))
    if data.x.shape[1] > 1:
        figure.moving_dots("fit", x, guess[None], Style(LINE, 7))
    else:
        along = _along(figure, problem, 120)
        figure.loose_line("fit", along, problem.predict(theta, along), Style(LINE, 2.5))
    return figure


def _mark_when_gone(figure: Figure, guesses: Floats, style: Style) -> None:
    """A fit that is wholly off the chart leaves a dotted line along the edge that it went over."""
    above, below = (guesses > figure.y.high).all(axis=1), (guesses < figure.y.low).all(axis=1)
    if (above | below).any():
        edge = np.select([above, below], [figure.y.high, figure.y.low], np.nan)[:, None]
        dotted = Style(style.colour, 3, dash="dotted")
        figure.moving_line("gone", [figure.x.low, figure.x.high], edge, dotted)


def _across(data: Dataset, rows: Indices) -> Floats:
    return data.y[rows] if data.x.shape[1] > 1 else data.x[rows, 0]


def _along(figure: Figure, problem: Problem, samples: int) -> Floats:
    return np.linspace(figure.x.low, figure.x.high, 2 if problem.settings.degree == 1 else samples)


def _add_residuals(figure: Figure, problem: Problem, thetas: Floats, steps: Indices) -> None:
    data = problem.data
    rows = drawn_rows(data, MOST_RESIDUALS)
    ends = np.broadcast_arrays(data.y[rows], problem.predict(thetas, data.x[rows]))
    x = _across(data, rows)[:, None]
    figure.moving_line("residuals", x, np.stack(ends, axis=-1), Style(GRADIENT, 1.3, 0.9))
    if problem.full_batch:
        return
    marked = np.full((2, len(steps), min(problem.batch_rows, MOST_RESIDUALS)), np.nan)
    for frame, batch in enumerate(batches_at(problem, steps.tolist())):
        batch = batch[:MOST_RESIDUALS]
        marked[:, frame, : len(batch)] = _across(data, batch), data.y[batch]
    figure.moving_dots("batch", marked[0], marked[1], BATCH)
