"""The floor: the least that a Streamlit app can do to redraw a chart."""

from benchmarks.floor.minimal import minimal_page

minimal_page(charts=1, links=False)
