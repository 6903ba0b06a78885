"""The `gd-lab` command. Its arguments go to `streamlit run`."""

import os
import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    package = Path(__file__).parent
    site = package / "site" if (package / "site").is_dir() else package.parent  # wheel or checkout
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "localhost")
    cli.main(["run", str(site / "app.py"), *sys.argv[1:]], prog_name="gd-lab")
