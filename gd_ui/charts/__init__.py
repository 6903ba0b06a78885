"""Numbers in, Vega-Lite out. No Streamlit."""
