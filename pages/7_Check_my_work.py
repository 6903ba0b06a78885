import streamlit as st

from gd_ui.page import page
from gd_ui.panels import check

LEAD = (
    "Type what your code or your hand calculation got. If it is wrong, we look for the mistake "
    "that gives exactly those numbers."
)

with page("Check_my_work", LEAD) as experiment:
    st.html(check.assumptions(experiment))
    check.form(experiment)
    st.html(check.result(experiment))
