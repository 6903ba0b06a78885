"""Putting charts on the page."""

from collections.abc import Iterable, Sequence

import streamlit as st

from gd_ui import session
from gd_ui.charts.figure import Figure
from gd_ui.charts.spec import Chart


def charts_of(figures: Iterable[Figure]) -> list[Chart]:
    return [figure.chart() for figure in figures]


def draw(charts: Sequence[Chart], height: int = 330, name: str = "main") -> None:
    """Side by side, or one above the other where the page is narrow."""
    session.visit().scratch.setdefault("charts", []).extend(charts)  # for "save a picture"
    if session.current().view.lesson is not None:  # its card needs the room
        height = height * 5 // 6
    with st.container(horizontal=True, key=f"gd-charts-{name}"):
        for index, chart in enumerate(charts):
            spec = {**chart.spec, "datasets": chart.tables}
            st.vega_lite_chart(spec, height=height, alt=chart.alt, key=f"chart-{name}-{index}")
