"""The Streamlit glue: session state, controls, the player and the panels that pages share."""
