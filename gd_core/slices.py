"""Cuts through the bowl: along one parameter a parabola, through two a plane of ellipses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Floats
from gd_core.bowl import Bowl
from gd_core.formatting import round_to
from gd_core.problem import Problem
from gd_core.rates import way_to_go
from gd_core.track import Track


@dataclass(frozen=True, eq=False)
class Slice:
    """The cost as some parameters vary and the others stay as in `base`."""

    problem: Problem
    base: Floats
    varying: tuple[int, ...]

    def thetas(self, points: ArrayLike) -> Floats:
        points = np.reshape(points, (-1, len(self.varying)))
        thetas = np.tile(self.base, (len(points), 1))
        thetas[:, self.varying] = points
        return thetas

    def cost(self, points: ArrayLike) -> Floats:
        return self.problem.evaluate(self.thetas(points))[0]

    def slopes(self, points: ArrayLike) -> Floats:
        thetas = self.thetas(points)
        gradient = self.problem.evaluate(thetas)[1]
        return self.problem.without_rounding(gradient, thetas)[:, self.varying]

    def lowest(self, near: Floats, spans: Floats) -> Floats:
        """The lowest point; in a flat valley, the one nearest `near` on axes of these spans."""
        errors = self.problem.matrix @ self.thetas(near)[0] - self.problem.target
        columns = self.problem.matrix[:, self.varying] * spans
        return np.asarray(near - np.linalg.lstsq(columns, errors, rcond=1e-13)[0] * spans)


class Parabola(Slice):
    @property
    def coefficients(self) -> tuple[float, float, float]:
        """a, b, c of J(t) = a·t² + b·t + c."""
        column = self.problem.matrix[:, self.varying[0]]
        a = float(column @ column) / self.problem.divisor
        return a, float(self.slopes(0.0)[0, 0]), float(self.cost(0.0)[0])

    @property
    def derivative(self) -> tuple[float, float]:
        """p, q of J′(t) = p·t + q."""
        a, b, _ = self.coefficients
        return 2 * a, b

    @property
    def bottom(self) -> float:
        return float(self.lowest(self.base[list(self.varying)], np.ones(1))[0])

    def tangents(self, at: Floats, half_width: float) -> tuple[Floats, Floats]:
        """The two ends of the tangent at each point: t, then J."""
        ends = np.array([-half_width, half_width])
        with np.errstate(over="ignore", invalid="ignore"):
            return at[:, None] + ends, self.cost(at)[:, None] + self.slopes(at) * ends


class Plane(Slice):
    def contours(self, window: Floats, count: int = 7) -> list[tuple[float, Floats]]:
        """Levels and their exact ellipses, sampled where they can cross the window.

        `window` is [[lowest, lowest], [highest, highest]]. A flat valley gives parallel lines.
        """
        spans, middle = window[1] - window[0], window.mean(axis=0)
        centre = self.lowest(middle, spans)
        floor = float(self.cost(centre)[0])
        columns = self.problem.matrix[:, self.varying] * spans / np.sqrt(self.problem.divisor)
        _, (steep, gentle), (across, along) = np.linalg.svd(columns)
        if steep == 0:
            return []

        grid = grid_over(window, 9).reshape(-1, 2)
        heights = np.linalg.norm((grid - centre) / spans @ columns.T, axis=1)
        if (
            (window[0] <= centre) & (centre <= window[1])
        ).all() or heights.min() < heights.max() / 4:
            radii = 0.75 * heights.max() * 0.56 ** np.arange(count)
        else:
            radii = np.linspace(heights.min(), heights.max(), count + 2)[1:-1]

        offset = float((middle - centre) / spans @ along)
        spacing = (1 - np.cos(np.linspace(0, np.pi, 41))) / 2  # denser at an ellipse's tips
        rings = []
        for radius in radii:
            level = _round_level(floor, radius**2)
            radius = np.sqrt(level - floor) if level > floor else radius
            tip = radius / gentle if gentle > 1e-12 * steep else np.inf
            first, last = max(-tip, offset - 0.75), min(tip, offset + 0.75)
            if first < last:
                t = first + (last - first) * spacing
                s = np.sqrt(np.maximum(radius**2 - (gentle * t) ** 2, 0)) / steep
                ring = np.outer(np.r_[t, t[::-1]], along) + np.outer(np.r_[s, -s[::-1]], across)
                rings.append((level, centre + ring * spans))
        return rings


def grid_over(window: Floats, count: int) -> Floats:
    """Evenly spaced points, shaped (count, count, 2)."""
    return np.stack(np.meshgrid(*np.linspace(window[0], window[1], count).T), axis=-1)


def _round_level(floor: float, excess: float) -> float:
    """The shortest number that is about `excess` above `floor`."""
    rounded = (round_to(floor + excess, digits) for digits in range(1, 16))
    return next((r for r in rounded if abs(r - floor - excess) < 0.15 * excess), floor + excess)


def in_view(track: Track, *, alone: bool = True) -> Floats:
    """The part of a run that a chart should frame: a diverging one would flatten everything.

    On its own it stays in view until its excess cost has grown 40 times; among others, 3 times.
    """
    excess = track.excess
    return np.asarray(track.theta[excess / (40 if alone else 3) <= excess[0]])


def window_around(bowl: Bowl, thetas: Sequence[Floats], which: Sequence[int]) -> Floats:
    """Ranges of the parameters `which` that hold these θ and the best, with some room."""
    points = np.vstack([bowl.best, *thetas])[:, which]
    low, high, reach = points.min(axis=0), points.max(axis=0), bowl.reach[list(which)]
    # No axis so short, for its parameter's effect on the cost, that the rings turn to stripes.
    widest = max(float(((high - low) / reach).max()), way_to_go(bowl))
    return window_of(low, high, least=0.4 * widest * reach)


def window_of(low: Floats, high: Floats, least: Floats | float = 0.0, room: float = 0.2) -> Floats:
    middle = (low + high) / 2
    spans = np.maximum(np.maximum(high - low, least), 1e-12 * np.abs(middle))
    half = np.where(spans > 0, spans, 1.0) * (0.5 + room)
    return np.array([middle - half, middle + half])
