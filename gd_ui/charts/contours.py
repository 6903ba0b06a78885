"""The bowl from above: contours through two parameters, with paths or the gradient on them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gd_core.arrays import Floats, Indices
from gd_core.bowl import Bowl
from gd_core.formatting import show
from gd_core.problem import Problem
from gd_core.slices import Plane, grid_over, in_view, window_around, window_of
from gd_core.track import Track
from gd_ui.charts import encoding
from gd_ui.charts.axis import Axis
from gd_ui.charts.figure import Figure
from gd_ui.charts.palette import BEST_POINT, CONTOUR, GRADIENT, INK, PATH, Style
from gd_ui.charts.runners import Runner

BOWL_ALT = "The bowl of the cost, with its lowest point marked."


def parameter_title(problem: Problem, j: int) -> str:
    names, scaled = problem.features.names, problem.settings.scaling != "none"
    role = "intercept" if j == len(names) else "slope" if len(names) == 1 else names[j]
    return f"{problem.symbols[j]} ({role}{', scaled' if scaled else ''})"


def with_equal_spans(window: Floats) -> Floats:
    return window_of(window[0], window[1], least=float((window[1] - window[0]).max()), room=0)


def contour_figure(
    bowl: Bowl,
    plane: tuple[int, ...],
    window: Floats,
    frames: Indices | None = None,
    *,
    equal: bool = False,
    labelled: bool = False,
    click: str = "start",
    title: str = "The cost bowl from above",
) -> Figure:
    """With more than two parameters it is a slice: the others are held at their best values."""
    problem = bowl.problem
    window = with_equal_spans(window) if equal else window
    x, y = (Axis(parameter_title(problem, j), *window[:, i].tolist()) for i, j in enumerate(plane))
    if len(bowl.best) > 2:
        title = title.replace("The cost bowl from above", "The bowl") + ": a slice"
    figure = Figure(title, BOWL_ALT, x, y, frames, equal, (click, plane) if click else ())

    rings = Plane(problem, bowl.best, plane).contours(window)
    if rings:
        points = np.array([ring for _, ring in rings])
        figure.line("contours", points[..., 0], points[..., 1], CONTOUR)
    best = bowl.best[list(plane)]
    if labelled:
        _label_levels(figure, rings, best)
    figure.dots(
        "best", best[0], best[1], BEST_POINT, [f"lowest cost: {show(bowl.best_cost)}"], "cross"
    )
    return figure


def _label_levels(figure: Figure, rings: list[tuple[float, Floats]], best: Floats) -> None:
    """Each label goes on its ring, as far as it can be from the others and from the edges."""
    taken = [np.array([figure.x.place(best[0]), figure.y.place(best[1])])]
    for level, ring in reversed(rings):
        places = np.array([figure.x.place(ring[:, 0]), figure.y.place(ring[:, 1])])
        room = np.min([np.hypot(*(places - other[:, None])) for other in taken], axis=0)
        room = np.where(encoding.inside((places - 0.07) / 0.86), room, 0)
        if room.max() > 0.08:
            pick = int(np.abs(np.where(room > 0, room, 9) - min(room.max(), 0.2)).argmin())
            figure.label(
                ring[pick, 0], ring[pick, 1], show(level, 12 if 1e-4 < level < 1e6 else 6), dy=0
            )
            taken.append(places[:, pick])


def paths_window(tracks: Sequence[Track], plane: tuple[int, ...]) -> Floats:
    parts = [in_view(track, alone=len(tracks) == 1) for track in tracks]
    return window_around(tracks[0].bowl, parts, plane)


def add_moving_path(figure: Figure, runner: Runner, x: Floats, y: Floats, *, hops: bool) -> None:
    """The whole path faintly, the part so far in full, and a dot where the run is now."""
    shown = figure.mark_exit(x, y, runner.style, f"{runner.name} leaves the chart")
    style, x, y = runner.style, x[:shown], y[:shown]
    figure.line("path", x, y, replace(style, size=1.2, opacity=0.35))
    figure.trail("trail", x, y, style)
    if hops:
        figure.trail("hops", x, y, Style(style.colour, 5.5), dots=True)
    figure.moving_dots("now", x, y, Style(style.colour, 11))


def paths_figure(
    runners: Sequence[Runner],
    plane: tuple[int, ...],
    frames: Indices,
    *,
    equal: bool = False,
    click: str = "start",
    title: str = "The cost bowl from above",
) -> Figure:
    tracks = [runner.track for runner in runners]
    window = paths_window(tracks, plane)
    figure = contour_figure(
        tracks[0].bowl, plane, window, frames, equal=equal, click=click, title=title
    )
    for runner in runners:
        x, y = runner.track.theta[:, plane].T
        add_moving_path(figure, runner, x, y, hops=len(runners) == 1)
    return figure


def map_figure(track: Track, plane: tuple[int, ...], *, zoom: bool, equal: bool) -> Figure:
    """The labelled contour map, with the path as arrows."""
    window = _end_window(track, plane) if zoom else paths_window([track], plane)
    figure = contour_figure(track.bowl, plane, window, equal=equal, labelled=True)
    add_arrow_path(figure, track, plane)
    return figure


def _end_window(track: Track, plane: tuple[int, ...]) -> Floats:
    """Around the last third of the hops that still move."""
    path, whole = in_view(track)[:, plane], np.ptp(paths_window([track], plane), axis=0)
    moving = np.flatnonzero((np.abs(path - path[-1]) > 1e-7 * whole).any(axis=1))
    tail = path[2 * len(moving) // 3 :]
    low, high = tail.min(axis=0), tail.max(axis=0)
    share = float(((high - low) / whole).max()) or 0.01
    return window_of(low, high, least=0.6 * share * whole, room=0.35)


def add_arrow_path(figure: Figure, track: Track, plane: tuple[int, ...]) -> None:
    x, y = track.theta[:, plane].T
    shown = figure.mark_exit(x, y, Style(PATH), "The path leaves the chart")
    x, y = x[:shown], y[:shown]
    if shown > 1:
        hops = np.column_stack([x[:-1], x[1:]]), np.column_stack([y[:-1], y[1:]])
        figure.arrows("path", *hops, Style(PATH, 2), shortest=0.02)
    figure.dots("start", x[0], y[0], Style(INK, 8), ["start"])
    figure.label(x[0], y[0], "start", dy=14)
    figure.dots("end", x[-1], y[-1], Style(PATH, 8), [f"step {track.last_step:,}"])


def field_figure(track: Track, plane: tuple[int, ...], *, equal: bool) -> Figure:
    """Arrows along the negative gradient, with lengths in proportion to its size on the chart."""
    bowl, window = track.bowl, paths_window([track], plane)
    figure = contour_figure(bowl, plane, window, equal=equal, title="Which way is downhill?")
    low, high = np.array([[figure.x.low, figure.y.low], [figure.x.high, figure.y.high]])
    tails = grid_over(window_of(low, high, room=-0.045), 11).reshape(-1, 2)
    downhill = -Plane(bowl.problem, bowl.best, plane).slopes(tails)
    downhill /= np.abs(downhill).max() or 1.0
    heads = tails + downhill * 0.075 / (np.hypot(*(downhill / (high - low)).T).max() or 1.0)
    x, y = np.stack([tails, heads], axis=-1).transpose(1, 0, 2)
    figure.arrows("field", x, y, Style(GRADIENT, 1.3), shortest=0.002)
    add_arrow_path(figure, track, plane)
    return figure
