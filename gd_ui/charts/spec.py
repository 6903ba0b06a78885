"""The one Vega-Lite spec behind every flat chart.

It holds no data, not even a title, so it is built once and the browser compiles it once: a rerun
only replaces the tables. Coordinates arrive as places in the plot (see `axis` and `encoding`).
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import altair as alt
import pyarrow as pa

from gd_ui.charts.encoding import SCALE
from gd_ui.charts.palette import DASHES, INK

Spec = dict[str, Any]

_SHAPE = ("id", "us", "vs", "ends", "colour", "width", "opacity", "dash")
_AXES = ("x_title", "x_at", "x_labels", "y_title", "y_at", "y_labels")
COLUMNS = {
    "meta": ("title", *_AXES, "steps", "square", "gesture"),
    "still": _SHAPE,
    "dots": ("u", "v", "du", "dv", "look", "tip"),
    "moving": _SHAPE,
    "labels": ("u", "v", "text", "colour", "align", "dx", "dy"),
}

# Altair's schema has no `on`, but Vega-Lite hands it through to Vega. The player sends `gdstep`.
_PARAMS = [
    {"name": "meta", "expr": "data('meta')[0]"},
    {"name": "step", "value": 0, "on": [{"events": "window:gdstep", "update": "event.detail"}]},
    {"name": "found", "expr": "indexof(split(meta.steps, ','), '' + step)"},
    {"name": "frame", "value": 0, "expr": "found < 0 ? frame : found"},
    {"name": "across", "expr": "meta.square ? min(width, height) : width"},
    {"name": "up", "expr": "meta.square ? min(width, height) : height"},
]


@dataclass(frozen=True, eq=False)
class Chart:
    """Ready to send: a shared spec, and its named tables in Arrow's format."""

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


def _axis(name: str, length: str, **placement: Any) -> alt.Axis:
    at, labels = f"split(meta.{name}_at, ',')", f"split(meta.{name}_labels, '|')"
    return alt.Axis(
        title=f"{name} title",
        titleLimit=_expr(length),
        titleFontSize=12,
        titlePadding=6,
        titleColor=INK,
        labelColor=INK,
        labelOpacity=0.75,
        labelFontSize=11,
        labelPadding=4,
        values=_expr(at),
        labelExpr=f"{labels}[indexof({at}, '' + datum.value)]",
        labelOverlap=True,
        labelSeparation=6 if name == "x" else 0,
        grid=False,
        aria=False,
        **placement,
    )


def _lines(table: str, us: str, vs: str) -> alt.Chart:
    dashes = alt.Scale(domain=list(DASHES), range=list(DASHES.values()))
    lines: alt.Chart = (
        alt.Chart(alt.NamedData(table))
        .transform_calculate(u=us, v=vs)
        .transform_flatten(["u", "v"])
        .mark_line(strokeCap="round", strokeJoin="round", order=False, aria=False, tooltip=None)
        .encode(
            x="u:Q",
            y="v:Q",
            detail="id:N",
            color=as_given(alt.Color, "colour:N"),
            strokeWidth=as_given(alt.StrokeWidth, "width:Q"),
            opacity=as_given(alt.Opacity, "opacity:Q"),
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
    x = alt.Scale(domain=[0, SCALE], range=[0, _expr("across")], nice=False)
    y = alt.Scale(domain=[0, SCALE], range=[_expr("height"), _expr("height - up")], nice=False)
    plot = (
        alt.Chart(alt.NamedData("meta"), name="plot")
        .mark_rect(
            fill="transparent",
            aria=False,
            tooltip=None,
            cursor=_expr("meta.gesture ? 'crosshair' : 'default'"),
        )
        .encode(
            x=alt.XDatum(
                0,
                type="quantitative",
                scale=x,
                axis=_axis("x", "across", titleX=_expr("across / 2")),
            ),
            y=alt.YDatum(
                0,
                type="quantitative",
                scale=y,
                axis=_axis("y", "up", titleY=_expr("height - up / 2")),
            ),
            x2=alt.X2Datum(SCALE),
            y2=alt.Y2Datum(SCALE),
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
            fontSize=11,
            aria=False,
            tooltip=None,
            **{name: _expr(f"datum.{name}") for name in ("align", "dx", "dy")},
        )
        .encode(x="u:Q", y="v:Q", text="text:N", color=as_given(alt.Color, "colour:N"))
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

    title = alt.Title(_expr("meta.title"), fontSize=13, offset=8, limit=_expr("width + 30"))
    chart = alt.layer(plot, still, dots, moving, labels, title=title)
    text = json.dumps(chart.to_dict())
    for name in "xy":  # Vega-Lite accepts an expression as an axis title; its schema does not
        text = text.replace(f'"{name} title"', json.dumps({"signal": f"meta.{name}_title"}))
    spec: Spec = json.loads(text)
    del spec["config"]
    padding = {"left": 4, "right": 8, "top": 4, "bottom": 4}
    return {**spec, "params": _PARAMS, "padding": padding, "background": "transparent"}
