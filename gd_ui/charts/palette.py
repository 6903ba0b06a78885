"""One colour per idea. From Okabe and Ito's colour-blind-safe set, at lightnesses that show on
both a white and a near-black page."""

from dataclasses import dataclass

INK = "currentColor"  # the theme's text colour
DATA = "#8a8f98"
LINE = "#2b8fd6"
BEST = "#009e73"
GRADIENT = "#c865a0"
PATH = "#e0700b"

# Racers differ by dash as well as by colour, and never take the best fit's green.
RACERS = ("#2b8fd6", "#e0700b", "#c865a0", "#a89a00", "#8064e0", "#d43d3d", "#3fb6c6", "#9c6b43")
DASHES: dict[str, list[int]] = {"solid": [], "dashed": [6, 5], "long": [11, 4], "dotted": [2, 4]}


@dataclass(frozen=True)
class Style:
    colour: str
    size: float = 2  # a line's width, or a dot's diameter, in pixels
    opacity: float = 1
    dash: str = "solid"

    @property
    def paint(self) -> str:
        """The colour with its opacity, as #rrggbbaa."""
        return self.colour + f"{round(self.opacity * 255):02x}" * (self.opacity < 1)


GRID = Style(DATA, 1, 0.16)
CONTOUR = Style(DATA, 1.2, 0.75)
BEST_LINE = Style(BEST, 2, dash="dashed")
BEST_POINT = Style(BEST, 11)
