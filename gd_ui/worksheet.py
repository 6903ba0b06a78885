"""A page to print: the data, blank steps to fill in, and an answer key."""

import numpy as np

from gd_core import Run
from gd_core.batches import batches_at
from gd_core.costs import COSTS
from gd_core.equations import equations, in_words
from gd_core.features import SCALINGS
from gd_core.formatting import counted, show
from gd_core.problem import Problem
from gd_ui.components import asset
from gd_ui.panels.board import Board
from gd_ui.text import Html, join, paragraph, sums, table, tag

STEPS = 3
MOST_ROWS = 30
_PRINT = """
body { font: 15px/1.4 sans-serif; max-width: 60rem; margin: 1.5rem auto; padding: 0 1rem; }
.blank td { min-width: 5rem; height: 1.7rem; border: 1px solid #999; }
.blank, .gd-follows-step { break-inside: avoid; }
.key { break-before: page; }
@media print { .gd-scroll { overflow: visible; } }
"""


def worksheet(run: Run, title: str) -> str:
    problem, steps = run.problem, range(1, min(STEPS, run.steps) + 1)
    board = Board(problem)
    body = [
        tag("h1", f"Gradient descent by hand: {title}"),
        paragraph("Name: ______________________________"),
        _data(problem),
        _task(run),
        *(_blank_step(run, k) for k in steps),
        tag("div", tag("h1", "Answer key"), *(board.step(run, k) for k in (0, *steps)), cls="key"),
    ]
    head = join(
        [
            Html('<meta charset="utf-8">'),
            tag("title", "Worksheet"),
            tag("style", Html(asset("page.css") + _PRINT)),
        ]
    )
    return "<!doctype html>" + tag(
        "html", tag("head", head), tag("body", *body, cls="stHtml"), lang="en"
    )


def _data(problem: Problem) -> Html:
    data = problem.data
    values = np.column_stack([data.x[:MOST_ROWS], data.y[:MOST_ROWS]]).tolist()
    rows = [[row, *(show(value, 15) for value in line)] for row, line in enumerate(values, 1)]
    note = f"The first {MOST_ROWS} of {len(data):,} rows." * (len(data) > MOST_ROWS)
    return join(
        [table("The data", ["row", *data.feature_names, data.target_name], rows), paragraph(note)]
    )


def _task(run: Run) -> Html:
    problem, settings = run.problem, run.problem.settings
    start = ", ".join(
        f"{name} = {show(value, 15)}"
        for name, value in zip(problem.symbols, problem.start, strict=True)
    )
    given = {"rate": run.learning_rate, **vars(settings.optimizer)}
    lines = [
        f"Start: {start}" + f", with {settings.fixed} held fixed" * bool(settings.fixed),
        f"Cost: J = {COSTS[settings.cost].formula}, where e = ŷ − y and m is the number "
        "of rows in use",
        ", ".join(f"{in_words(name)} = {show(value, 15)}" for name, value in given.items()),
        *(
            f"{in_words(name)} = {term.write(in_words)}"
            for name, term in equations(type(settings.optimizer)).items()
        ),
        "new parameter = parameter − step size",
    ]
    if settings.degree > 1:
        lines.append(f"Features: {', '.join(problem.features.names)}")
    if settings.scaling != "none":
        scaling = SCALINGS[settings.scaling]
        lines.append(f"Scale first: (x − {scaling.subtracts}) / {scaling.divides_by}")
    return join([paragraph(f"Work out {counted(min(STEPS, run.steps), 'step')}."), sums(*lines)])


def _blank_step(run: Run, k: int) -> Html:
    problem = run.problem
    batch = None if problem.full_batch else next(batches_at(problem, [k]))
    used = np.arange(len(problem.data)) if batch is None else batch
    free = [symbol for symbol, moves in zip(problem.symbols, problem.free, strict=True) if moves]
    header = ["row", "ŷ", "e = ŷ − y", *(f"share of ∂J/∂{symbol}" for symbol in free)]
    labels = [*(used[:MOST_ROWS] + 1).tolist(), *["the rest"] * (len(used) > MOST_ROWS), "sum Σ"]
    results = ["gradient", *map(in_words, equations(type(problem.settings.optimizer))), "new value"]
    return tag(
        "section",
        tag("h2", f"Step {k}"),
        table("Rows", header, [[label, *[""] * (len(header) - 1)] for label in labels]),
        table("Update", ["for", *results], [[symbol, *[""] * len(results)] for symbol in free]),
        cls="blank",
    )
