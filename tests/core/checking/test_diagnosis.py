"""Faulty programs, written as learners write them, against `diagnose`."""

import numpy as np
import pytest

from gd_core import Dataset, InputError, Settings, descend, diagnose
from gd_core.optimizers import RULES
from gd_core.tables import course_log
from tests import naive

HOUSES = Dataset([1, 2], [300, 500])


def learner(x, y, rate, steps, bug=""):
    """Half-MSE descent, or SSR for the one bug that needs it."""
    if bug == "skipped_first_row":
        x, y = x[1:], y[1:]
    if bug in ("scaled_units", "other_deviation"):
        x = (x - x.mean()) / x.std(ddof=bug == "other_deviation")
    m, theta = len(x), np.array([0, 0] if bug == "integer_parameters" else [0.0, 0.0])
    for _ in range(steps + {"off_by_one": 1, "off_by_one fewer": -1}.get(bug, 0)):
        w, b = theta
        error = w * x + b - y
        dw, db = np.mean(error * x), np.mean(error)
        if bug.startswith("broadcast"):
            error = w * x[:, None] + b - y
            dw = np.sum(error * (x if "row" in bug else x[:, None])) / m
            dw, db = np.array([dw, np.sum(error) / m]) / (m if "mean" in bug else 1)
        if bug == "sequential_update":
            db = np.mean((w - rate * dw) * x + b - y)
        if bug == "sequential_update b first":
            dw = np.mean((w * x + b - rate * db - y) * x)
        if bug == "missing_x":
            dw = db
        times = {
            "wrong_sign": -1,
            "missing_mean": m,
            "extra_mean": 2,
            "factor_two": 2,
            "factor_two half": 0.5,
        }.get(bug, 1)
        theta[0], theta[1] = w - rate * times * dw, b - rate * times * db
    return theta


def exercise(seed):
    random = np.random.default_rng(seed)
    x, y = naive.random_data(random)
    return x[:, 0], 300 * y, float(random.uniform(0.005, 0.02)), int(random.integers(2, 30))


BUGS = [
    "wrong_sign", "missing_mean", "extra_mean", "factor_two", "factor_two half",
    "sequential_update", "sequential_update b first", "off_by_one", "off_by_one fewer",
    "missing_x", "broadcast", "broadcast mean", "broadcast row", "broadcast row mean",
    "integer_parameters", "skipped_first_row", "scaled_units", "other_deviation",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("bug", BUGS)
def test_each_mistake_is_found_and_no_other(seed, bug):
    x, y, rate, steps = exercise(seed)
    cost, scaling = (
        "ssr" if bug == "extra_mean" else "half_mse",
        "zscore" if bug == "other_deviation" else "none",
    )
    w, b = learner(x, y, rate, steps, bug)
    found = diagnose(
        Dataset(x, y), Settings(rate, cost=cost, scaling=scaling), steps, f"{w:.6f}", f"{b:.6f}"
    )
    assert not found.correct
    assert found.mistakes == [bug.split()[0]]
    _, right, wrong = found.side_by_side(found.suspects[0])
    assert right != wrong


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("style", [".1f", ".4f", ".3e", ".17g"])
def test_a_right_answer_is_never_accused(seed, style):
    x, y, rate, steps = exercise(seed)
    w, b = learner(x, y, rate, 30 * steps)
    found = diagnose(Dataset(x, y), Settings(rate), 30 * steps, f"{w:{style}}", f"{b:{style}}")
    assert (found.correct, found.mistakes) == (True, [])


@pytest.mark.parametrize("rule", RULES)
def test_other_optimizers_and_many_weights_can_be_checked(rule):
    x, y = naive.random_data(np.random.default_rng(5), columns=3)
    settings = Settings(0.01, 40, optimizer=RULES[rule](), batch_size=2, shuffle=False)
    thetas = naive.descend(x, y, settings)[0]
    right, early = (
        diagnose(Dataset(x, y), settings, 40, str(theta[:-1]), f"{theta[-1]:.8f}")
        for theta in thetas[[40, 39]]
    )
    assert (right.correct, early.mistakes) == (True, ["off_by_one"])


@pytest.mark.parametrize("seed", range(10))
def test_random_numbers_match_nothing(seed):
    x, y, rate, steps = exercise(seed)
    w, b = np.random.default_rng(seed).normal(0, 100, 2)
    found = diagnose(Dataset(x, y), Settings(rate), steps, f"{w:.4f}", f"{b:.4f}")
    assert (found.correct, found.mistakes) == (False, [])


def test_two_rows_leave_two_suspects_and_a_dataset_that_parts_them():
    found = diagnose(HOUSES, Settings(0.01), 2, "25.110", "15.450")
    assert found.mistakes == ["missing_mean", "factor_two"]
    assert found.distinction.on_probe
    for bug, theta in found.distinction.values.items():
        probe = np.array([1.0, 2, 4, 5, 9]), np.array([30.0, 50, 40, 90, 110])
        assert theta == pytest.approx(learner(*probe, 0.01, found.distinction.step, bug))


@pytest.mark.parametrize("typed", ["nan", "-inf", "NaN"])
def test_an_overflow_past_the_limit_is_right(typed):
    assert diagnose(HOUSES, Settings(0.8), 5000, typed, typed).past_limit
    assert not diagnose(HOUSES, Settings(0.01), 5000, typed, typed).correct


def test_right_but_unfinished():
    assert diagnose(HOUSES, Settings(0.01), 1001, "1.949e+02", "108,2").unfinished


@pytest.mark.parametrize(
    "table",
    [
        "step,w,b\n1,6.5,4\n2,12.7775,7.8625\n3,99,99",
        "1\t6,5\t4\n2\t12,7775\t7,8625\n3\t99\t99",
        "| step | b | w |\n|---|---|---|\n| 1 | 4 | 6.5 |\n| 2 | 7.8625 | 12.7775 |\n| "
        "3 | 99 | 99 |",
        "Step 1: dj_dw: -650, w: 6.5, b: 4\nStep 2: w = 12.7775, b = 7.8625\nStep 3: w: 99, b: 99",
    ],
)
def test_a_table_shows_where_it_first_departs(table):
    assert diagnose(HOUSES, Settings(0.01), table=table).departs_at == 3


@pytest.mark.parametrize(
    "typed", [{}, {"w": "__import__('os')"}, {"table": "hello"}, {"table": "1"}]
)
def test_unreadable_claims_are_refused(typed):
    with pytest.raises(InputError):
        diagnose(HOUSES, Settings(0.01), **typed)


def test_a_log_that_counts_from_zero_is_right():
    log = "\n".join(course_log(descend(HOUSES, Settings(0.01, 10_000))))
    assert diagnose(HOUSES, Settings(0.01), table=log).correct
    assert diagnose(HOUSES, Settings(0.01), table="0, 0, 0\n1, 6.5, 4").correct
    assert diagnose(HOUSES, Settings(0.01), table="0, 6.5, 3.9025").mistakes == [
        "sequential_update"
    ]
