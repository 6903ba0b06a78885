"""Gradient descent for linear models, with every step kept and every outcome explained.

Start reading at `loop.py` (the textbook descent), `optimizers.py` (the rules) and `bowl.py` (what
is known before the first step).
"""

from gd_core import optimizers
from gd_core.bowl import Bowl, analyze
from gd_core.checking.diagnosis import Diagnosis, diagnose
from gd_core.dataset import Dataset
from gd_core.descent import Run, descend
from gd_core.errors import InputError
from gd_core.outcome import Outcome
from gd_core.reading import AmbiguousDecimal, Table, parse_number, read_table
from gd_core.settings import Settings

__all__ = [
    "AmbiguousDecimal",
    "Bowl",
    "Dataset",
    "Diagnosis",
    "InputError",
    "Outcome",
    "Run",
    "Settings",
    "Table",
    "analyze",
    "descend",
    "diagnose",
    "optimizers",
    "parse_number",
    "read_table",
]
