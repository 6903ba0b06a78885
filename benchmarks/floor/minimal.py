"""A page with one text box and some 200-point charts, built as cheaply as Streamlit allows."""

import numpy as np
import pandas as pd
import streamlit as st

MOST_CHARTS = 5
_LINE = {
    "mark": "line",
    "encoding": {name: {"field": name, "type": "quantitative"} for name in "xy"},
}


def minimal_page(charts: int, *, links: bool = True) -> None:
    st.html(f"<h1>{charts} charts</h1>")
    for count in range(MOST_CHARTS + 1) if links else ():
        st.sidebar.page_link(f"pages/{count}_charts{count}.py", label=f"charts {count}")
    rate = float(st.text_input("Rate", "1"))
    x = np.arange(200)
    with st.container(horizontal=True):
        for _ in range(charts):
            st.vega_lite_chart(pd.DataFrame({"x": x, "y": np.exp(-rate * x / 100)}), _LINE)
