"""The shared controls in the sidebar."""

import math
from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np
import streamlit as st

from gd_core.costs import COSTS
from gd_core.equations import in_words
from gd_core.features import SCALINGS
from gd_core.formatting import counted, show, show_exactly
from gd_core.lab import changes
from gd_core.lab.examples import EXAMPLES
from gd_core.lab.experiment import Experiment
from gd_core.lab.links import parse_weights
from gd_core.limits import MAX_DEGREE
from gd_core.optimizers import RULES, Optimizer, Plain
from gd_core.rates import equivalent_rate, rate_ladder
from gd_core.reading import parse_count
from gd_ui import session, widgets
from gd_ui.charts.contours import parameter_title
from gd_ui.panels import upload
from gd_ui.text import paragraph
from gd_ui.widgets import setting


def sidebar() -> None:
    experiment = session.current()
    settings = experiment.settings
    _data_choice(experiment)
    upload.uploader("Or upload your own", "sidebar")

    limit = experiment.bowl.rate_limit
    in_lesson = experiment.view.lesson is not None  # one of them has you find the limit
    known = limit is not None and limit < math.inf and not in_lesson
    label = "Learning rate α" + (f" (limit {show(limit or 0)})" if known else "")
    widgets.number(label, "rate", experiment.rate, setting("learning_rate"))
    rungs = rate_ladder(experiment.bowl)
    widgets.ladder(
        "Learning rate, on a log scale",
        "rate-slider",
        rungs,
        experiment.rate,
        setting("learning_rate"),
    )
    widgets.count("Steps", "steps", settings.steps, setting("steps"))
    st.html(paragraph(in_use(experiment), cls="gd-note"))

    for title, name, fill in (
        ("Start and cost", "start", _start_and_cost),
        ("Scaling, degree, optimizer", "model", _model),
    ):
        if (fold := widgets.fold(title, name)).open:
            with fold:
                fill(experiment)


def in_use(experiment: Experiment) -> str:
    """The settings that are folded away, in a few words."""
    settings, problem = experiment.settings, experiment.bowl.problem
    start = ", ".join(
        f"{s} = {show(value)}" for s, value in zip(problem.symbols, problem.start, strict=True)
    )
    if len(problem.start) > 3:
        start = "your own start" if problem.start.any() else "0"
    facts = {
        f"cost {COSTS[settings.cost].formula}": True,
        f"from {start}": True,
        f"{settings.fixed} held": settings.fixed,
        SCALINGS[settings.scaling].label.lower(): settings.scaling != "none",
        f"degree {settings.degree}": settings.degree > 1,
        settings.optimizer.name: not isinstance(settings.optimizer, Plain),
        f"{counted(problem.batch_rows, 'row')} per step": not problem.full_batch,
    }
    return " · ".join(fact for fact, applies in facts.items() if applies)


def _data_choice(experiment: Experiment) -> None:
    sheet = experiment.sheet
    chosen = sheet.origin if isinstance(sheet.origin, str) else f"Yours: {sheet.title}"
    choices = {name: example.title for name, example in EXAMPLES.items()}
    choices = choices if chosen in choices else {chosen: chosen, **choices}
    widgets.choice("Data", "example", choices, chosen, open_example)


def open_example(name: str) -> None:
    session.adopt_new_data(changes.open_example(name))


def _start_and_cost(experiment: Experiment) -> None:
    settings = experiment.settings
    units = ", in scaled units" if settings.scaling != "none" else ""

    def write(weights: object) -> str:
        return "; ".join(map(show_exactly, np.ravel(np.asarray(weights, dtype=float))))

    several = (
        "One number for all weights, or one for each." if len(experiment.bowl.best) > 2 else None
    )
    widgets.parsed(
        f"Start of w{units}",
        "start-w",
        settings.start_w,
        setting("start_w"),
        parse_weights,
        write,
        help=several,
    )
    widgets.number(f"Start of b{units}", "start-b", settings.start_b, setting("start_b"))
    held = {None: "Neither", "w": "w", "b": "b"}
    widgets.choice(
        "Hold fixed at its start", "fixed", held, settings.fixed, setting("fixed"), inline=True
    )
    costs = {name: f"{cost.formula}: {cost.label.lower()}" for name, cost in COSTS.items()}
    widgets.choice("Cost J", "cost", costs, settings.cost, _switch_cost)
    _offer_equivalent_rate(experiment)


def _switch_cost(cost: str) -> None:
    before, scratch = session.current(), session.visit().scratch
    rate, chosen_for, data = scratch.get("rate was for", (None, None, None))
    if (rate, data) != (before.rate, before.sheet.digest):
        chosen_for = before.settings.cost
    scratch["rate was for"] = before.rate, chosen_for, before.sheet.digest
    session.change_settings(cost=cost)


def _offer_equivalent_rate(experiment: Experiment) -> None:
    rate, old_cost, data = session.visit().scratch.get("rate was for", (None, None, None))
    settings = experiment.settings
    # An adaptive rule divides the cost's factor out again, so its rate needs no change.
    if (rate, data) != (experiment.rate, experiment.sheet.digest) or not settings.optimizer.linear:
        return
    same = equivalent_rate(rate, old_cost, settings.cost, experiment.bowl.problem.batch_rows)
    if same != rate:
        label = f"Take the same steps: rate {show(same)}"
        widgets.button(
            label, "equivalent", lambda: session.change_settings(learning_rate=same), type="primary"
        )


def _model(experiment: Experiment) -> None:
    settings = experiment.settings
    scaling_choice("scaling", settings.scaling, setting("scaling"))
    degrees = {degree: str(degree) for degree in range(1, MAX_DEGREE + 1)}
    widgets.choice("Polynomial degree", "degree", degrees, settings.degree, setting("degree"))
    optimizer_fields("shared", settings.optimizer, setting("optimizer"))
    batch_field("shared", settings.batch_size, setting("batch_size"))
    if settings.batch_size is not None:
        widgets.toggle(
            "Shuffle the rows for each pass", "shuffle", settings.shuffle, setting("shuffle")
        )
        widgets.count(
            "Shuffle seed", "seed", settings.seed, setting("seed"), disabled=not settings.shuffle
        )


def scaling_choice(
    name: str, value: str, apply: Callable[[str], object], *, with_none: bool = True
) -> None:
    choices = {
        key: scaling.label for key, scaling in SCALINGS.items() if with_none or key != "none"
    }
    widgets.choice("Scaling of x", name, choices, value, apply)


def optimizer_fields(name: str, optimizer: Optimizer, apply: Callable[[Optimizer], object]) -> None:
    """Drawn from the class's own fields, so a new optimizer needs nothing here."""
    rules = {rule: rule for rule in RULES}
    widgets.choice(
        "Optimizer", f"{name}-optimizer", rules, optimizer.name, lambda rule: apply(RULES[rule]())
    )
    for option, value in asdict(optimizer).items():

        def change(new: float, option: str = option) -> None:
            apply(replace(optimizer, **{option: new}))

        symbol = in_words(option)
        widgets.number(
            option if symbol == option else f"{symbol} ({option})",
            f"{name}-{option}",
            value,
            change,
        )


def batch_field(name: str, size: int | None, apply: Callable[[int | None], object]) -> None:
    def parse(text: str) -> int | None:
        return None if text.strip().lower() in ("", "all") else parse_count(text)

    hint = "all rows; 1 is one at a time"
    widgets.parsed(
        "Rows per step",
        f"{name}-batch",
        size,
        apply,
        parse,
        lambda n: str(n or ""),
        placeholder=hint,
    )


def slice_choice(experiment: Experiment) -> None:
    """With more than two parameters, the bowl can only be shown through two of them."""
    problem, plane = experiment.bowl.problem, experiment.view.plane
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(problem.start) <= 2:
            return
        titles = {j: parameter_title(problem, j) for j in range(len(problem.start))}
        for side, label in enumerate(("Slice: across", "Slice: up")):

            def choose(j: int, side: int = side) -> None:
                other = plane[side] if j == plane[1 - side] else plane[1 - side]
                session.change_view(plane=(other, j) if side else (j, other), hand=None)

            widgets.choice(label, f"plane-{side}", titles, plane[side], choose, width=220)
        st.caption(
            "The bowl is a slice through these two, with the other parameters at their best. "
            "The path is its shadow on that slice."
        )
