"""The bowl in 3D: a mesh that the browser projects, so that turning it needs no server."""

from functools import cache
from typing import Any

import altair as alt
import numpy as np

from gd_core.arrays import Floats
from gd_core.formatting import show
from gd_core.slices import Plane, grid_over, in_view, window_around
from gd_core.track import Track
from gd_ui.charts.axis import Axis
from gd_ui.charts.palette import BEST, DATA, INK, PATH
from gd_ui.charts.spec import Chart, Spec, as_given, make_chart

_MESH_LINES = 13
_DRAG = "[pointerdown, window:pointerup] > window:pointermove"
_PARAMS = [
    {
        "name": name,
        "value": value,
        "bind": {"input": "range", "min": low, "max": high, "step": 1, "name": f"{name.title()} "},
        "on": [{"events": _DRAG, "update": f"round(clamp({name} + {moved}, {low}, {high}))"}],
    }
    for name, value, low, high, moved in (
        ("turn", -25, -180, 180, "event.movementX"),
        ("tilt", 22, 0, 90, "event.movementY"),
    )
] + [
    {"name": "across", "expr": "min(width / 1.6, height * 1.1)"},
    {"name": "up", "expr": "height / 1.4"},
    *(
        {"name": f"{f}_{a}", "expr": f"{f}({a} * PI / 180)"}
        for f in ("sin", "cos")
        for a in ("turn", "tilt")
    ),
]


@cache
def surface_spec() -> Spec:
    def projected(table: str) -> alt.Chart:
        depth = "(datum.a * sin_turn + datum.b * cos_turn)"
        chart: alt.Chart = (
            alt.Chart(alt.NamedData(table))
            .transform_calculate(
                x="width / 2 + across * (datum.a * cos_turn - datum.b * sin_turn)",
                y=f"height * 0.48 - up * (datum.z * cos_tilt + {depth} * sin_tilt)",
            )
            .encode(
                x=as_given(alt.X, "x:Q").axis(None),
                y=as_given(alt.Y, "y:Q").axis(None),
                color=as_given(alt.Color, "colour:N"),
            )
        )
        return chart

    look: dict[str, Any] = {"clip": True, "aria": False, "tooltip": None}
    lines = projected("mesh").mark_line(order=False, **look)
    lines = lines.encode(detail="id:N", strokeWidth=as_given(alt.StrokeWidth, "width:Q"))
    labels = projected("labels").mark_text(fontSize=12, **look).encode(text="text:N")
    spec = alt.layer(lines, labels).to_dict()
    del spec["config"]
    return {**spec, "params": _PARAMS, "background": "transparent"}


def surface_chart(track: Track, plane: tuple[int, ...]) -> Chart:
    bowl, shown = track.bowl, in_view(track)
    window = window_around(bowl, [shown, 2 * bowl.best - shown], plane)  # the bottom in the middle
    cut = Plane(bowl.problem, bowl.best, plane)
    grid = grid_over(window, _MESH_LINES)
    heights = Axis.around("cost J", np.append(cut.cost(grid), bowl.best_cost), room=0)

    def in_box(points: Floats) -> Floats:
        """Rows of (a, b, z), each from −½ to ½."""
        flat = (points - window[0]) / (window[1] - window[0])
        return np.column_stack([flat - 0.5, heights.place(cut.cost(points)).clip(0, 1) * 0.8 - 0.4])

    path = track.theta[:, plane]
    outside = ((path < window[0]) | (path > window[1])).any(axis=1)
    path = path[: int(outside.argmax()) if outside.any() else len(path)]
    # Back and forth, so that each family of mesh lines is a single stroke along the surface.
    weaves = [
        np.concatenate([row[:: (-1) ** i] for i, row in enumerate(g)])
        for g in (grid, grid.swapaxes(0, 1))
    ]
    floor = [
        (-1, -1, 0.8),
        (-1, -1, -0.8),
        (1, -1, -0.8),
        (1, 1, -0.8),
        (-1, 1, -0.8),
        (-1, -1, -0.8),
    ]
    shapes = [
        (np.array(floor) / 2, DATA, 1.5),
        *((in_box(weave), DATA, 0.7) for weave in weaves),
        (in_box(bowl.best[None, plane]), BEST, 12.0),
        (in_box(path), PATH, 2.5),
        (in_box(path[-1:]), PATH, 9.0),
    ]
    mesh = [
        (i, *point, colour, width)
        for i, (points, colour, width) in enumerate(shapes)
        for point in points.tolist()
    ]

    first, second = (
        f"{bowl.problem.symbols[j]}: {show(low, 3)} to {show(high, 3)}"
        for j, (low, high) in zip(plane, window.T, strict=True)
    )
    labels = [
        (0.0, -0.62, -0.5, INK, first),
        (0.62, 0.0, -0.5, INK, second),
        (-0.5, -0.5, 0.46, INK, f"cost J = {show(heights.high, 3)}"),
    ]
    tables: dict[str, Any] = {
        "mesh": (("id", "a", "b", "z", "colour", "width"), mesh),
        "labels": (("a", "b", "z", "colour", "text"), labels),
    }
    alt_text = "The cost as a bowl in three dimensions, with the descent's path on it."
    return make_chart("The bowl in 3D", alt_text, surface_spec(), tables)
