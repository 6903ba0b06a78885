"""A chart's title, axis titles and tick labels, and the margins that they need."""

from typing import NamedTuple

import numpy as np

from gd_ui.charts.axis import Axis
from gd_ui.charts.encoding import SCALE

_LETTER = 6.2  # pixels, at the size of a tick label
_NARROWEST = 160  # pixels across a plot


class Label(NamedTuple):
    u: float
    v: float
    text: str
    align: str = "center"
    dx: float = 0
    dy: float = 0
    size: int = 11
    opacity: float = 1
    angle: int = 0
    needs: float = 0  # hidden while the plot is fewer pixels across than this


class Lettering(NamedTuple):
    labels: list[Label]
    left: float
    right: float


def lettering(title: str, x: Axis, y: Axis) -> Lettering:
    across, up = x.ticks.values(), y.ticks.values()
    left = round(28 + _LETTER * max(map(len, up), default=0))
    overhangs = (
        _LETTER * len(text) / 2 - (1 - place) * _NARROWEST
        for place, text in zip(x.tick_places.tolist(), across, strict=True)
    )
    labels = [
        Label(0, SCALE, title, "left", dx=4 - left, dy=-17, size=13),
        Label(SCALE / 2, 0, x.title, dy=30, size=12),
        Label(0, SCALE / 2, y.title, dy=11 - left, size=12, angle=270),
        *(
            Label(0, place * SCALE, text, "right", dx=-6, opacity=0.75)
            for place, text in zip(y.tick_places.tolist(), up, strict=True)
        ),
        *(
            Label(place * SCALE, 0, text, dy=12, opacity=0.75, needs=needs)
            for place, text, needs in zip(x.tick_places.tolist(), across, _room(x), strict=True)
        ),
    ]
    return Lettering(labels, left, round(max([8, *overhangs])))


def _room(axis: Axis) -> list[float]:
    """Where labels would touch, every second one goes; then every second one of the rest."""
    widest = _LETTER * max(map(len, axis.ticks.values()), default=0) + 5
    for_all = widest / np.diff(axis.tick_places).min(initial=1)
    return [i and for_all / (i & -i) for i in range(len(axis.ticks))]
