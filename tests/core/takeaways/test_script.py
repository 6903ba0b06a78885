import json
import subprocess
import sys

import numpy as np
import pytest

from gd_core import Dataset, Settings, descend, read_table
from gd_core.costs import COSTS
from gd_core.features import SCALINGS
from gd_core.optimizers import RULES
from gd_core.reading import write_csv
from gd_core.tables import history_frame
from gd_core.takeaways.script import notebook, python_script
from tests import naive

DATA = Dataset(*naive.random_data(np.random.default_rng(0), rows=9, columns=2))


def assert_reproduces(run):
    cells = [
        "".join(c["source"]) for c in json.loads(notebook(run))["cells"] if c["cell_type"] == "code"
    ]
    for program in ([python_script(run)], cells):
        names = {}
        for code in program:
            exec(code, names)
        assert names["theta"] == pytest.approx(run.theta[-1], rel=1e-7)
        assert names["cost"] == pytest.approx(run.cost[-1], rel=1e-7)
        assert names.get("raw_b", names["b"]) == pytest.approx(run.raw_b[-1], rel=1e-7)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("cost", COSTS)
def test_script_and_notebook_reproduce_the_run(rule, scaling, cost):
    settings = Settings(steps=25, cost=cost, scaling=scaling, optimizer=RULES[rule](), start_w=0.3)
    assert_reproduces(descend(DATA, settings))


@pytest.mark.parametrize(
    "options",
    [
        {"batch_size": 4, "seed": 7},
        {"batch_size": 1, "shuffle": False},
        {"degree": 3},
        {"fixed": "b", "start_b": 2},
        {"steps": 0},
    ],
)
def test_they_reproduce_the_other_settings(options):
    assert_reproduces(descend(DATA, Settings(**options)))


def test_they_hold_large_data():
    assert_reproduces(descend(Dataset(*naive.random_data(np.random.default_rng(1), rows=3000))))


def test_a_script_runs_alone_and_names_stay_text(tmp_path):
    name = '"""\nraise SystemExit(3)\n# \' \\'
    script = python_script(
        descend(Dataset([1, 2], [300, 500], target_name=name), Settings(0.01, 10_000))
    )
    (tmp_path / "descent.py").write_text(script, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "descent.py"], cwd=tmp_path, text=True)
    assert "199.99285" in printed


def test_the_table_of_steps_keeps_full_precision():
    run = descend(DATA, Settings(scaling="zscore"))
    frame = read_table(write_csv(history_frame(run))).frame
    assert (frame[["scaled_w1", "scaled_w2", "scaled_b"]].to_numpy() == run.theta).all()
    assert (frame["cost"] == run.cost).all()
    assert frame["raw_b"].to_numpy() == pytest.approx(run.raw_b)
