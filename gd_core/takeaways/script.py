"""A plain numpy program that repeats a run without this package."""

import json
import textwrap
from dataclasses import asdict

from gd_core.arrays import Floats
from gd_core.costs import COSTS
from gd_core.descent import Run
from gd_core.equations import equations
from gd_core.errors import InputError
from gd_core.features import SCALINGS
from gd_core.problem import Problem

MAX_SCRIPT_CELLS = 600_000
_INLINE_CELLS = 2_000  # Python is slow to compile longer lists, so more go in as one text
_STATISTICS = {
    "mean": "x.mean(axis=0)",
    "minimum": "x.min(axis=0)",
    "range": "np.ptp(x, axis=0)",
    "deviation": "x.std(axis=0)",
    "sample deviation": "x.std(axis=0, ddof=min(1, len(x) - 1))",
}


def require_scriptable(problem: Problem) -> None:
    if problem.data.x.size + len(problem.data) > MAX_SCRIPT_CELLS:
        raise InputError(
            f"A script holds up to {MAX_SCRIPT_CELLS:,} numbers, and this data has more."
        )


def python_script(run: Run) -> str:
    parts = (f"# {title}\n{code}" for title, code in _sections(run))
    return (
        '"""Gradient descent, as set up in Gradient Descent Lab."""\n\nimport numpy as np\n\n'
        + "\n\n".join(parts)
        + "\n"
    )


def notebook(run: Run) -> str:
    def cell(kind: str, source: str) -> dict[str, object]:
        unrun: dict[str, object] = (
            {"execution_count": None, "outputs": []} if kind == "code" else {}
        )
        return {
            "cell_type": kind,
            "metadata": {},
            "source": source.splitlines(keepends=True),
            **unrun,
        }

    cells = [
        cell("markdown", "# Gradient descent\nAs set up in Gradient Descent Lab."),
        cell("code", "import numpy as np"),
    ]
    for title, code in _sections(run):
        cells += [cell("markdown", f"## {title}"), cell("code", code)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4},
        indent=1,
    )


def _sections(run: Run) -> list[tuple[str, str]]:
    problem = run.problem
    require_scriptable(problem)
    return [
        ("The data", _data(problem)),
        ("What the model is fed", _features(problem)),
        ("The settings", _settings(run)),
        ("The descent", _descent(problem)),
        ("The result", _result(problem)),
    ]


def _data(problem: Problem) -> str:
    data = problem.data

    def literal(values: Floats) -> str:
        if data.x.size > _INLINE_CELLS:
            numbers = list(map(repr, values.ravel().tolist()))
            text = "\n".join(" ".join(numbers[i : i + 10]) for i in range(0, len(numbers), 10))
            return f'np.array("""\n{text}\n""".split(), dtype=float).reshape{values.shape}'
        lines = textwrap.wrap(repr(values.tolist()), 80, break_on_hyphens=False)
        return "np.array(" + "\n    ".join(lines) + ")"

    # Names go in as string literals only, where nothing in them can become code.
    names = f"x_names, y_name = {list(data.feature_names)!r}, {data.target_name!r}"
    return f"{names}\nx = {literal(data.x)}\ny = {literal(data.y)}"


def _features(problem: Problem) -> str:
    settings, lines = problem.settings, []
    if settings.degree > 1:
        lines.append(
            "x = np.column_stack([column**p for column in x.T for p in range(1, "
            f"{settings.degree + 1})])"
        )
    if settings.scaling != "none":
        scaling = SCALINGS[settings.scaling]
        lines += [
            f"offset, scale = {_STATISTICS[scaling.subtracts]}, {_STATISTICS[scaling.divides_by]}",
            "scale[np.ptp(x, axis=0) == 0] = 1  # a constant column has no spread",
            "x = (x - offset) / scale",
        ]
    return "\n".join(
        [*lines, "X = np.column_stack([x, np.ones(len(y))])  # the ones multiply b", "m = len(y)"]
    )


def _settings(run: Run) -> str:
    problem, rule = run.problem, run.problem.settings.optimizer
    lines = [
        f"rate = {run.learning_rate!r}",
        f"steps = {run.steps}" + "  # the next would overflow" * run.overflowed,
    ]
    lines += [f"{name} = {value!r}" for name, value in asdict(rule).items()]
    lines.append(f"start = {problem.start.tolist()}  # w, then b")
    if problem.settings.fixed:
        lines.append(
            f"free = np.array({problem.free.astype(int).tolist()})  # 0 holds a parameter fixed"
        )
    if not problem.full_batch:
        lines.append(f"batch_size = {problem.batch_rows}")
    return "\n".join(lines)


def _descent(problem: Problem) -> str:
    settings, cost = problem.settings, COSTS[problem.settings.cost]
    rule = settings.optimizer
    setup = ["theta = np.array(start)", *(f"old_{name} = 0" for name in rule.remembers)]
    loop, x, y, count = [], "X", "y", "m"
    if not problem.full_batch:
        x, y, count = "X[rows]", "y[rows]", "len(rows)"
        setup += [f"shuffler = np.random.RandomState({settings.seed})"] * settings.shuffle + [
            "waiting = []"
        ]
        loop += [
            "if len(waiting) == 0:  # begin another pass over the data",
            f"    waiting = {'shuffler.permutation(m)' if settings.shuffle else 'np.arange(m)'}",
            "rows, waiting = waiting[:batch_size], waiting[batch_size:]",
        ]
    loop += [
        f"error = {x} @ theta - {y}",
        f"gradient = {'2 * ' * (not cost.halves)}error @ {x}{f' / {count}' * cost.averages}",
        *(f"{name} = {term.write(python=True)}" for name, term in equations(type(rule)).items()),
        f"theta = theta - {'free * ' * bool(settings.fixed)}step",
        *(f"old_{name} = {name}" for name in rule.remembers),
    ]
    return "\n".join([*setup, "for k in range(1, steps + 1):", *(f"    {line}" for line in loop)])


def _result(problem: Problem) -> str:
    cost = COSTS[problem.settings.cost]
    divided = " / (2 * m)" if cost.halves else " / m" * cost.averages
    lines = [
        "w, b = theta[:-1], theta[-1]",
        f"cost = np.sum((X @ theta - y) ** 2){divided}",
        'print("w =", w, " b =", b, " cost =", cost)',
    ]
    if problem.settings.scaling != "none":
        lines += [
            "raw_w, raw_b = w / scale, b - np.sum(w * offset / scale)",
            'print("In the data\'s units: w =", raw_w, " b =", raw_b)',
        ]
    return "\n".join(lines)
