"""A run as the charts know it: thinned, named and coloured."""

from dataclasses import dataclass

from gd_core.track import Track
from gd_ui.charts.palette import DASHES, PATH, RACERS, Style


@dataclass(frozen=True, eq=False)
class Runner:
    track: Track
    name: str = "This run"
    style: Style = Style(PATH)  # noqa: RUF009  (frozen, so sharing it is safe)


def racer_style(place: int) -> Style:
    dashes = [dash for dash in DASHES if dash != "dashed"]  # that one marks the best fit
    return Style(RACERS[place % len(RACERS)], dash=dashes[place // 3 % len(dashes)])
