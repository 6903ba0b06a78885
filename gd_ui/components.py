"""The files in `assets/`, and mounting a script from there."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from gd_ui import session


@cache
def asset(name: str) -> str:
    return (files("gd_ui") / "assets" / name).read_text(encoding="utf-8")


def mount(
    name: str,
    data: dict[str, Any],
    on_report: Callable[[Any], object],
    *,
    html: bool = False,
    key: str = "",
) -> None:
    """The script answers with setStateValue("report", {visit, …}), which reaches `on_report`."""
    here, key = session.visit(), f"gd-{key or name}"

    def reported() -> None:
        report = (session.widget_value(key) or {}).get("report")
        if isinstance(report, dict) and report.get("visit") == here.id:
            on_report(report)

    markup = asset(f"{name}.html") if html else None
    component = st.components.v2.component(
        name, html=markup, js=asset(f"{name}.js"), isolate_styles=False
    )
    component(key=key, data={**data, "visit": here.id}, on_report_change=reported)
