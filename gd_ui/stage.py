"""Putting charts on the page."""

from collections.abc import Iterable, Sequence

import streamlit as st

from gd_ui import frame, session
from gd_ui.charts.figure import Figure
from gd_ui.charts.spec import Chart


def charts_of(figures: Iterable[Figure]) -> list[Chart]:
    return [figure.chart() for figure in figures]


def draw(charts: Sequence[Chart], height: int = 300, name: str = "main") -> None:
    """Side by side, or one above the other where it is narrow. The main ones go in the frame."""
    session.visit().scratch.setdefault("charts", []).extend(charts)  # for "save a picture"
    if session.current().view.lesson is not None:  # its card needs the room
        height = height * 5 // 6
    main = name == "main"
    row = frame.current().charts if main else st.container(horizontal=True, key=f"gd-charts-{name}")
    for chart in charts:
        row.vega_lite_chart({**chart.spec, "datasets": chart.tables}, height=height, alt=chart.alt)
