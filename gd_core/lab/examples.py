"""Small published datasets, with the settings that their sources use.

Links store an example's name, so a name and its numbers must never change.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gd_core.errors import InputError
from gd_core.lab.sheet import Sheet
from gd_core.settings import Settings

Column = tuple[str, str, Sequence[float]]  # name, unit, values


@dataclass(frozen=True)
class Example:
    title: str
    shows: str
    credit: str
    x: Column
    y: Column
    settings: Settings


_AMSTERDAM = Example(
    "Amsterdam from a = 0",
    "Six flats and one free parameter: fifteen steps that you can follow by hand.",
    "The Machine Learning Simplified book, supplement on gradient descent",
    ("area", "m²", (30, 46, 60, 65, 77, 95)),
    ("price", "€10,000", (31, 30, 80, 49, 70, 118)),
    Settings(1e-5, 15, "ssr", start_b=-18, fixed="b"),
)


def _anscombe(numeral: str, shows: str, y: Sequence[float], x: Sequence[float] = ()) -> Example:
    return Example(
        f"Anscombe {numeral}",
        shows,
        "F. J. Anscombe, Graphs in Statistical Analysis (1973)",
        ("x", "", x or (10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5)),
        ("y", "", y),
        Settings(0.02, 5000),
    )


# fmt: off
EXAMPLES = {
    "amsterdam": _AMSTERDAM,
    "amsterdam_2.23": replace(
        _AMSTERDAM,
        title="Amsterdam from a = 2.23",
        shows="The same flats from the other side of the bowl, to the same place.",
        settings=replace(_AMSTERDAM.settings, start_w=2.23),
    ),
    "two_houses": Example(
        "Two houses",
        "Two parameters move together, and progress slows although the rate is fixed.",
        "Coursera's Machine Learning Specialization, gradient descent lab",
        ("size", "1000 sqft", (1, 2)),
        ("price", "$1000s", (300, 500)),
        Settings(0.01, 10_000),
    ),
    "heights": Example(
        "Three heights",
        "The slope is held and only the intercept moves: seven steps.",
        "The StatQuest Illustrated Guide to Machine Learning",
        ("weight", "", (0.5, 2.3, 2.9)),
        ("height", "", (1.4, 1.9, 3.2)),
        Settings(0.1, 7, "ssr", start_w=0.64, fixed="w"),
    ),
    "cars": Example(
        "Seven cars",
        "The cost drops at once, but the line first tilts the wrong way.",
        "Google's Machine Learning Crash Course, gradient descent",
        ("weight", "1000 lb", (3.5, 3.69, 3.44, 3.43, 4.34, 4.42, 2.37)),
        ("fuel economy", "mpg", (18, 15, 18, 16, 15, 14, 24)),
        Settings(0.01, 200, "mse"),
    ),
    "one_row_at_a_time": Example(
        "One row at a time",
        "Stochastic descent: every step looks at a single row.",
        "Machine Learning Mastery, linear regression with gradient descent",
        ("x", "", (1, 2, 4, 3, 5)),
        ("y", "", (1, 3, 3, 2, 5)),
        Settings(0.01, 20, batch_size=1, shuffle=False),
    ),
    "just_past_the_limit": Example(
        "Just past the limit",
        "A rate of 0.0005 looks tiny, yet it explodes.",
        "Cross Validated, question 432707",
        ("x", "", (20, 43, 63, 26, 53, 31, 58, 46, 58, 70, 46, 53, 60, 20, 63, 43, 26, 19, 31, 23)),
        ("y", "", (120, 128, 141, 126, 134, 128, 136, 132, 140, 144,
                   128, 136, 146, 124, 143, 130, 124, 121, 126, 123)),
        Settings(0.0005, 100, "mse"),
    ),
    "slow_intercept": Example(
        "The slow intercept",
        "A perfect line whose intercept is still not there after 200,000 steps.",
        "42-AI's machine learning bootcamp, issue 119",
        ("x", "", range(1, 101)),
        ("y", "", [0.75 * x + 5 for x in range(1, 101)]),
        Settings(0.0001, 200_000, start_w=1, start_b=1),
    ),
    "narrow_bowl": Example(
        "A narrow bowl",
        "The bowl 0.1·w² + 2·b², written as two points. Try momentum on it.",
        "Dive into Deep Learning, optimization chapter",
        ("x", "", (-0.22360679774997896, 0.22360679774997896)),
        ("y", "", (0, 0)),
        Settings(0.4, 20, "ssr", start_w=-5, start_b=-2),
    ),
    "anscombe_1": _anscombe(
        "I", "Ordinary scatter. All four Anscombe sets have nearly the same best line.",
        (8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68),
    ),
    "anscombe_2": _anscombe(
        "II", "A curve: the best line is a poor model. Try degree 2.",
        (9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74),
    ),
    "anscombe_3": _anscombe(
        "III", "One outlier tilts the line away from all the other points.",
        (7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73),
    ),
    "anscombe_4": _anscombe(
        "IV", "One far point decides the slope by itself.",
        (6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89),
        x=(8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8),
    ),
}
# fmt: on


def example_sheet(name: str) -> Sheet:
    if name not in EXAMPLES:
        raise InputError(f"There is no example “{name[:40]}”. Try {', '.join(EXAMPLES)}.")
    title, x, y = EXAMPLES[name].title, EXAMPLES[name].x, EXAMPLES[name].y
    cells = np.array([x[2], y[2]], dtype=float).T
    return Sheet(title, (x[0], y[0]), (x[1], y[1]), cells, (0,), 1, name)
