"""A chart as a PNG or SVG file, at one step, in dark ink on white."""

import json

from gd_ui.charts.palette import INK
from gd_ui.charts.spec import Chart

FORMATS = {"PNG": "image/png", "SVG": "image/svg+xml"}


def picture(chart: Chart, step: int, kind: str) -> bytes:
    import vl_convert  # starts a JavaScript engine, so only when a picture is asked for

    params = [
        {"name": "step", "value": step} if param["name"] == "step" else param
        for param in chart.spec["params"]
    ]
    tables = {
        name: [
            {key: "#222" if value == INK else value for key, value in row.items()}
            for row in chart.rows(name)
        ]
        for name in chart.tables
    }
    spec = json.loads(json.dumps({**chart.spec, "params": params}).replace(INK, "#222"))
    spec |= {"datasets": tables, "width": 620, "height": 470, "background": "white", "padding": 12}
    rounded = {"strokeCap": "round", "strokeJoin": "round"}
    spec["config"] = {"view": {"stroke": None}, "line": rounded}
    if kind == "SVG":
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
    return vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])
