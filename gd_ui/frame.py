"""The places that every page has: a header, the controls above the charts, and the charts.

Streamlit knows an element by its position. With the charts in the same place on every page and in
every state, the browser hands them new tables instead of building them anew.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gd_ui import session
from gd_ui.text import Html, join


@dataclass(frozen=True)
class Frame:
    words: Html
    header: DeltaGenerator
    above: DeltaGenerator
    charts: DeltaGenerator

    def overlay(self, markup: Html | str) -> None:
        """Something that floats over the page. It rides in the header, and so moves nothing."""
        self.header.html(join([self.words, markup]))


def lay_out(words: Html) -> None:
    header, above = st.html(words), st.container()
    charts = st.container(horizontal=True, key="gd-charts-main")
    session.visit().scratch["frame"] = Frame(words, header, above, charts)


def current() -> Frame:
    frame: Frame = session.visit().scratch["frame"]
    return frame


def above_charts() -> DeltaGenerator:
    """Whatever a page draws elsewhere goes below them."""
    return current().above


def kept_across_pages() -> AbstractContextManager[None]:
    """On a page switch Streamlit keeps what the entry script drew, so draw in that script's name.

    `st.navigation` does this itself, but cannot be used beside a `pages/` folder.
    """
    context: Any = get_script_run_ctx()
    try:
        kept: AbstractContextManager[None] = context.run_with_active_hash(
            context.pages_manager.main_script_hash
        )
    except AttributeError:  # not public, and a switch without it is only slower
        return nullcontext()
    return kept
