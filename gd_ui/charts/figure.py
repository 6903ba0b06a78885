"""A chart under construction. Builders draw in the data's coordinates; `tables` is what is sent."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats, Indices
from gd_ui.charts import encoding
from gd_ui.charts.axis import Axis
from gd_ui.charts.lettering import Label, lettering
from gd_ui.charts.palette import GRID, Style
from gd_ui.charts.spec import COLUMNS, Chart, flat_spec, make_chart


@dataclass(frozen=True, eq=False)
class Drawn:
    """What was drawn, in the data's coordinates."""

    role: str
    x: Floats
    y: Floats


@dataclass(eq=False)
class Figure:
    title: str
    alt: str
    x: Axis
    y: Axis
    frames: Indices | None = None  # the player's steps, if anything moves
    square: bool = False  # one unit of `Axis.place` is as long across as it is up
    gesture: tuple[Any, ...] = ()  # what a click means; sent back with the click
    drawn: list[Drawn] = field(default_factory=list)
    _rows: dict[str, list[tuple[Any, ...]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._rows = {name: [] for name in COLUMNS}
        across = [(u, v) for v in self.y.tick_places.tolist() for u in (0, 1, np.nan)]
        up = [(u, v) for u in self.x.tick_places.tolist() for v in (0, 1, np.nan)]
        grid = np.array([(0, 1), (0, 0), (1, 0), (np.nan, 0), *across, *up]).T
        self._add("still", encoding.line_tokens(grid[:, None]), GRID)

    def line(self, role: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        """A still line. NaN lifts the pen, and so does each new row of 2-D coordinates."""
        self._add("still", self._one_frame(role, x, y), style)

    def loose_line(self, role: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        """A still line among the moving ones, so that changing it does not redraw a cloud."""
        self._add("moving", self._one_frame(role, x, y), style)

    def moving_line(self, role: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        """Shaped (frames, points) or (frames, strokes, points)."""
        self._move(encoding.line_tokens, _strokes(self._places(role, x, y)), style)

    def moving_curve(self, role: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        self._move(encoding.curve_tokens, self._places(role, x, y), style)

    def moving_dots(self, role: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        """Shaped (frames,) or (frames, dots)."""
        points = self._places(role, x, y)
        self._move(encoding.dot_tokens, points.reshape(2, points.shape[1], -1), style)

    def trail(
        self, role: str, x: ArrayLike, y: ArrayLike, style: Style, *, dots: bool = False
    ) -> None:
        """One point per frame, shown up to the current frame."""
        points = self._places(role, x, y)[:, None]
        tokens = encoding.dot_tokens(points) if dots else encoding.line_tokens(points)
        tokens = encoding.without_standing_still(tokens)
        ends = np.cumsum(encoding.counts(tokens)).tolist()
        self._add("moving", tokens, style, ",".join(map(str, ends if dots else [0, *ends])))

    def dots(
        self,
        role: str,
        x: ArrayLike,
        y: ArrayLike,
        style: Style,
        tips: Sequence[str] = (),
        shape: str = "circle",
    ) -> None:
        points = self._places(role, x, y).reshape(2, -1)
        self._add_dots(points, np.zeros_like(points), style, tips, shape)

    def cloud(self, role: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        """Many dots as one shape: far quicker to draw, but with no tooltips."""
        self._add("still", encoding.dot_tokens(self._places(role, x, y)[:, None]), style)

    def arrows(self, role: str, x: Floats, y: Floats, style: Style, shortest: float = 0) -> None:
        """Each row of x and y is a tail and a head."""
        self.line(role, x, y, style)
        points = np.array([self.x.place(x), self.y.place(y)])
        heading = points[..., 1] - points[..., 0]
        long = np.hypot(*heading) > shortest
        head = Style(style.colour, 4 + 2.5 * style.size, style.opacity)
        self._add_dots(points[:, long, 1], heading[:, long], head, (), "triangle")

    def mark_exit(self, x: Floats, y: Floats, style: Style, tip: str) -> int:
        """An arrowhead where a path leaves the chart for good. Returns how many points to draw."""
        points = np.array([self.x.place(x), self.y.place(y)])
        within = np.flatnonzero(encoding.inside(points))
        if not within.size or within[-1] == len(x) - 1:
            return len(x)
        last, gone = points[:, within[-1], None], points[:, within[-1] + 1, None]
        edge = encoding.cut_segments(last, gone)[1].clip(0, 1)
        self.drawn.append(Drawn("exit", x[within[-1:] + 1], y[within[-1:] + 1]))
        heading = (gone - last) / np.abs(gone - last).max()
        self._add_dots(edge, heading, Style(style.colour, 14), [tip], "triangle")
        return int(within[-1]) + 2

    def label(
        self, x: float, y: float, text: str, *, align: str = "center", dx: int = 0, dy: int = -10
    ) -> None:
        point = np.array([self.x.place(x), self.y.place(y)])
        if encoding.inside(point):
            u, v = (point * encoding.SCALE).tolist()
            self._rows["labels"].append(Label(u, v, text, align, dx, dy))

    def chart(self) -> Chart:
        labels, left, right = lettering(self.title, self.x, self.y)
        axes = [(axis.low, axis.high, axis.log) for axis in (self.x, self.y)]
        meta = (
            f"{self.title}. Across: {self.x.in_words()}. Up: {self.y.in_words()}.",
            left,
            right,
            "0" if self.frames is None else ",".join(map(str, self.frames.tolist())),
            self.square,
            json.dumps([*self.gesture, *axes]) if self.gesture else "",
        )
        rows = {**self._rows, "meta": [meta], "labels": labels + self._rows["labels"]}
        tables = {name: (columns, rows[name]) for name, columns in COLUMNS.items()}
        return make_chart(self.title, self.alt, flat_spec(), tables)

    def _places(self, role: str, x: ArrayLike, y: ArrayLike) -> Floats:
        x, y = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
        self.drawn.append(Drawn(role, x, y))
        return np.array([self.x.place(x), self.y.place(y)])

    def _one_frame(self, role: str, x: ArrayLike, y: ArrayLike) -> Floats:
        points = _strokes(self._places(role, x, y)[:, None])
        return encoding.without_standing_still(encoding.line_tokens(points))

    def _move(self, tokens_of: Callable[[Floats], Floats], points: Floats, style: Style) -> None:
        if self.frames is not None and points.shape[1] < len(self.frames):
            # The run overflowed. Its last frame is repeated, so make that an empty one.
            points = np.concatenate([points, np.full_like(points[:, :1], np.nan)], axis=1)
        self._add("moving", tokens_of(points), style)

    def _add(self, table: str, tokens: Floats, style: Style, ends: str = "") -> None:
        rows, (us, vs) = self._rows[table], map(encoding.as_text, tokens)
        rows.append((len(rows), us, vs, ends, style.paint, style.size, style.dash))

    def _add_dots(
        self, points: Floats, heading: Floats, style: Style, tips: Sequence[str], shape: str
    ) -> None:
        look = f"{style.colour} {style.size**2} {style.opacity} {shape}"
        for i in np.flatnonzero(encoding.inside(points)).tolist():
            u, v = points[0, i] * encoding.SCALE, points[1, i] * encoding.SCALE
            tip = tips[i] if tips else None
            self._rows["dots"].append((u, v, heading[0, i], heading[1, i], look, tip))


def _strokes(points: Floats) -> Floats:
    """(2, frames, strokes, points) as one line per frame, with the pen lifted between strokes."""
    if points.ndim < 4:
        return points
    lifts = np.full((*points.shape[:3], 1), np.nan)
    return np.concatenate([points, lifts], axis=3).reshape(2, points.shape[1], -1)
