"""The one Vega-Lite spec behind every flat chart.

It holds no data, not even a title, so it is built once and the browser compiles it once: a rerun
only replaces the tables. Coordinates arrive as places in the plot (see `axis` and `encoding`).
Axes are drawn as labels (see `lettering`), since Vega's own are slow to compile and to lay out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import altair as alt
import pyarrow as pa

from gd_ui.charts.encoding import SCALE
from gd_ui.charts.lettering import Label
from gd_ui.charts.palette import DASHES, INK

Spec = dict[str, Any]

TOP, BOTTOM = 30, 42  # pixels for the title, and for the x axis

_SHAPE = ("id", "us", "vs", "ends", "colour", "width", "dash")
COLUMNS = {
    "meta": ("about", "left", "right", "steps", "square", "gesture"),
    "still": _SHAPE,
    "dots": ("u", "v", "du", "dv", "look", "tip"),
    "moving": _SHAPE,
    "labels": Label._fields,
}

# Altair's schema has no `on`, but Vega-Lite hands it through to Vega. The player sends `gdstep`.
_PARAMS = [
    {"name": "meta", "expr": "data('meta')[0]"},
    {"name": "step", "value": 0, "on": [{"events": "window:gdstep", "update": "event.detail"}]},
    {"name": "found", "expr": "indexof(split(meta.steps, ','), '' + step)"},
    {"name": "frame", "value": 0, "expr": "found < 0 ? frame : found"},
    {"name": "left", "expr": "meta.left"},
    {"name": "wide", "expr": "width - left - meta.right"},
    {"name": "high", "expr": f"height - {TOP + BOTTOM}"},
    {"name": "across", "expr": "meta.square ? min(wide, high) : wide"},
    {"name": "up", "expr": "meta.square ? min(wide, high) : high"},
]


@dataclass(frozen=True, eq=False)
class Chart:
    """Ready to send: a shared spec, and its named tables in Arrow's format.

    The browser compiles the spec anew when `alt` changes, so that names only the kind of chart.
    The names and ranges of its axes are read out from within.
    """

    title: str
    alt: str
    spec: Spec
    tables: dict[str, bytes]

    @property
    def nbytes(self) -> int:
        return sum(map(len, self.tables.values()))

    def rows(self, table: str) -> list[dict[str, Any]]:
        return list(pa.ipc.open_stream(self.tables[table]).read_all().to_pylist())


def make_chart(
    title: str,
    alt_text: str,
    spec: Spec,
    tables: Mapping[str, tuple[Sequence[str], Sequence[Sequence[Any]]]],
) -> Chart:
    """Each table is its column names and its rows."""
    return Chart(title, alt_text, spec, {name: _arrow(*table) for name, table in tables.items()})


def _arrow(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> bytes:
    columns = [pa.array(column) for column in zip(*rows, strict=True)]
    batch = pa.record_batch(columns or [pa.array([], pa.float64())] * len(names), list(names))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue())


def as_given(channel: Any, field: str) -> Any:
    """A channel whose field already holds the colour, width or shape itself."""
    return channel(field).scale(None)


def _expr(text: str) -> Any:
    return alt.ExprRef(expr=text)


def _lines(table: str, us: str, vs: str) -> alt.Chart:
    """Each channel costs time at every point, so opacity is in the colour and caps are CSS."""
    dashes = alt.Scale(domain=list(DASHES), range=list(DASHES.values()))
    lines: alt.Chart = (
        alt.Chart(alt.NamedData(table))
        .transform_calculate(u=us, v=vs)
        .transform_flatten(["u", "v"])
        .mark_line(order=False, aria=False, tooltip=False)
        .encode(
            x="u:Q",
            y="v:Q",
            detail="id:N",
            color=as_given(alt.Color, "colour:N"),
            strokeWidth=as_given(alt.StrokeWidth, "width:Q"),
            strokeDash=alt.StrokeDash("dash:N", scale=dashes, legend=None),
        )
    )
    return lines


def _in_this_frame(field: str) -> str:
    """A moving shape picks its frame's coordinates; a trail keeps those up to its frame."""
    frames, ends = f"datum.{field}_frames", "datum.end_list"
    points = f"split({frames}[min(frame, length({frames}) - 1)], ',')"
    return f"datum.ends ? slice({points}, 0, +{ends}[min(frame, length({ends}) - 1)]) : {points}"


@cache
def flat_spec() -> Spec:
    x = alt.Scale(domain=[0, SCALE], range=[_expr("left"), _expr("left + across")], nice=False)
    y = alt.Scale(domain=[0, SCALE], range=[_expr(f"{TOP} + up"), TOP], nice=False)
    plot = (
        alt.Chart(alt.NamedData("meta"), name="plot")
        .mark_rect(
            fill="transparent",
            tooltip=False,
            cursor=_expr("meta.gesture ? 'crosshair' : 'default'"),
        )
        .encode(
            x=alt.XDatum(0, type="quantitative", scale=x, axis=None),
            y=alt.YDatum(0, type="quantitative", scale=y, axis=None),
            x2=alt.X2Datum(SCALE),
            y2=alt.Y2Datum(SCALE),
            description="about:N",
        )
    )
    dots = (
        alt.Chart(alt.NamedData("dots"), name="dots")
        .transform_calculate(style="split(datum.look, ' ')")
        .mark_point(
            filled=True,
            aria=False,
            color=_expr("datum.style[0]"),
            size=_expr("+datum.style[1]"),
            opacity=_expr("+datum.style[2]"),
            shape=_expr("datum.style[3]"),
            angle=_expr("atan2(datum.du * across, datum.dv * up) * 180 / PI"),
            tooltip=_expr("datum.tip"),
        )
        .encode(x="u:Q", y="v:Q")
    )
    labels = (
        alt.Chart(alt.NamedData("labels"), name="labels")
        .mark_text(
            color=INK,
            aria=False,
            tooltip=False,
            text=_expr("across < datum.needs ? '' : datum.text"),
            limit=_expr("datum.angle ? up + 40 : datum.align == 'center' ? across : width - 8"),
            fontSize=_expr("datum.size"),
            fontWeight=_expr("datum.size > 12 ? 600 : 400"),
            **{name: _expr(f"datum.{name}") for name in ("align", "dx", "dy", "angle", "opacity")},
        )
        .encode(x="u:Q", y="v:Q")
    )
    still = _lines("still", "split(datum.us, ',')", "split(datum.vs, ',')")
    moving = _lines("moving", _in_this_frame("us"), _in_this_frame("vs"))
    # Listed first, these do not depend on the frame and so are not redone for each one.
    once = {
        "us_frames": "split(datum.us, '|')",
        "vs_frames": "split(datum.vs, '|')",
        "end_list": "split(datum.ends, ',')",
    }
    moving.transform = [*alt.Chart().transform_calculate(**once).transform, *moving.transform]

    spec: Spec = alt.layer(plot, still, dots, moving, labels).to_dict()
    del spec["config"]
    frame = {"autosize": {"type": "none"}, "padding": {"bottom": 0}, "background": "transparent"}
    return {**spec, "params": _PARAMS, **frame}
