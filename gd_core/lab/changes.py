"""How an experiment changes, and which other settings must follow so that it still makes sense."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gd_core.arrays import Floats
from gd_core.bowl import Bowl, analyze
from gd_core.forecast import steps_to_converge
from gd_core.formatting import round_down, show
from gd_core.lab.examples import EXAMPLES, example_sheet
from gd_core.lab.experiment import MAX_RACERS, Entrant, Experiment, View
from gd_core.lab.sheet import Sheet
from gd_core.limits import MAX_FEATURES
from gd_core.optimizers import RULES, Optimizer, Plain
from gd_core.problem import Problem
from gd_core.rates import suggest_rate, telling_rates
from gd_core.settings import Settings

# These move the rate's limit by orders of magnitude. The cost does not: its rate is only offered.
_RESHAPING = ("scaling", "degree", "optimizer", "batch_size", "fixed")


class Changed(NamedTuple):
    experiment: Experiment
    notes: tuple[str, ...] = ()  # what else had to change, in sentences


def begin(sheet: Sheet, settings: Settings | None = None) -> Experiment:
    """New data, with settings that suit it unless some are given."""
    bowl = analyze(sheet.data, settings)
    if settings is None:
        needed = steps_to_converge(bowl, suggest_rate(bowl))[0]
        settings = Settings(steps=int(round_down(np.clip(4 * needed, 20, 1000))))
    settings = replace(settings, learning_rate=settings.learning_rate or suggest_rate(bowl))
    view = View(rates=telling_rates(bowl), entrants=_line_up(bowl))
    return Experiment(sheet, settings, view)


def open_example(name: str) -> Experiment:
    return begin(example_sheet(name), EXAMPLES[name].settings)


def entrant_for(bowl: Bowl, optimizer: Optimizer, batch_size: int | None) -> Entrant:
    """That optimizer, at a rate that works on this data."""
    settings = replace(bowl.problem.settings, optimizer=optimizer, batch_size=batch_size)
    # The bowl's shape is the same for every optimizer.
    theirs = replace(bowl, problem=replace(bowl.problem, settings=settings))
    return Entrant(optimizer, suggest_rate(theirs), batch_size)


def _line_up(bowl: Bowl) -> tuple[Entrant, ...]:
    batch_size = bowl.problem.settings.batch_size
    return tuple(entrant_for(bowl, rule(), batch_size) for rule in RULES.values())[:MAX_RACERS]


def with_settings(old: Experiment, **changes: Any) -> Changed:
    """Change some settings. A rate that the user chose stays; one chosen for them follows."""
    settings, notes = replace(old.settings, **changes), []
    stale_weights = np.size(settings.start_w) > 1 and "start_w" not in changes
    if settings.degree != old.settings.degree and stale_weights:
        settings = replace(settings, start_w=0.0)
        notes.append("The number of weights changed, so they start at 0.")
    if settings.scaling != old.settings.scaling and settings.fixed and "fixed" not in changes:
        notes.append(f"Scaling changes what {settings.fixed} means, so it is no longer held.")
        settings = replace(settings, fixed=None)

    bowl = analyze(old.data, settings)
    reshaped = [
        name for name in _RESHAPING if getattr(settings, name) != getattr(old.settings, name)
    ]
    # Freeing a parameter is a lesson in itself, best seen at the same rate if that still works.
    keeps = reshaped == ["fixed"] and not _too_fast(bowl, old.rate)
    if reshaped and not keeps and "learning_rate" not in changes and _rate_was_given(old):
        settings = replace(settings, learning_rate=suggest_rate(bowl))
        if settings.learning_rate != old.rate:
            notes.append(f"The rate is now {show(suggest_rate(bowl))}, which suits this change.")
    if "steps" not in changes:
        settings = _shortened(settings, bowl.problem, notes)
    return Changed(Experiment(old.sheet, settings, _carried_view(old, bowl)), tuple(notes))


def with_edited_sheet(old: Experiment, sheet: Sheet) -> Changed:
    """The same data with some cells changed. The rate stays, unless the edit makes it explode."""
    bowl, settings, notes = analyze(sheet.data, old.settings), old.settings, []
    if _too_fast(bowl, old.rate) and not _too_fast(old.bowl, old.rate):
        settings = replace(settings, learning_rate=suggest_rate(bowl))
        notes.append(
            f"This edit put the rate past the limit, so it is now {show(suggest_rate(bowl))}."
        )
    settings = _shortened(settings, bowl.problem, notes)
    return Changed(Experiment(sheet, settings, _carried_view(old, bowl)), tuple(notes))


def with_columns(old: Experiment, features: tuple[int, ...], target: int) -> Experiment:
    """Other columns are other data: only the kind of model carries over."""
    sheet = old.sheet.edited(features=features, target=target)
    kind = Settings(
        cost=old.settings.cost,
        scaling=old.settings.scaling,
        degree=min(old.settings.degree, MAX_FEATURES // len(features)),
        steps=begin(sheet).settings.steps,
    )
    return begin(sheet, kind)


def starting_at(old: Experiment, theta: Floats) -> Changed:
    weights = theta[:-1].tolist()
    start_w = weights[0] if len(weights) == 1 else weights
    moved, notes = with_settings(old, start_w=start_w, start_b=float(theta[-1]))
    return Changed(moved.viewing(step=0), notes)


def condition_when_scaled(problem: Problem) -> float:
    settings = Settings(scaling="zscore", degree=problem.settings.degree)
    return analyze(problem.data, settings).condition_number


def scaled_to_finish(old: Experiment) -> Changed:
    """The cure for a thin valley: z-scores, a rate to match, and enough steps to see it end."""
    settings = replace(old.settings, scaling="zscore", fixed=None, start_w=0.0, start_b=0.0)
    bowl = analyze(old.data, settings)
    rate = suggest_rate(bowl)
    if bowl.condition_number < 2:  # in a round bowl that rate would land in a single step
        rate = round_down(rate / 2)
    needed = steps_to_converge(bowl, rate)[0]
    steps = (
        int(round_down(min(max(8 * needed, 50), bowl.problem.longest_run[0])))
        if needed < np.inf
        else 1000
    )
    changes = {**vars(settings), "learning_rate": rate, "steps": steps}
    scaled = with_settings(old, **changes).experiment.viewing(step=steps)
    note = f"x is now scaled to z-scores, with rate {show(rate)} for {steps:,} steps from 0."
    return Changed(scaled, (note,))


def plain_twins(experiment: Experiment) -> tuple[Settings, Settings]:
    """Plain full-batch descent on raw x and on scaled x, from the same line, with nothing held."""
    problem = experiment.bowl.problem
    start = problem.features.to_data_units(problem.start)
    raw = replace(
        experiment.settings,
        scaling="none",
        fixed=None,
        optimizer=Plain(),
        batch_size=None,
        start_w=start[:-1].tolist(),
        start_b=float(start[-1]),
    )
    chosen = experiment.settings.scaling
    scaled = replace(raw, scaling="zscore" if chosen == "none" else chosen)
    start = Problem.of(experiment.data, replace(scaled, start_w=0.0)).features.to_scaled_units(
        start
    )
    return raw, replace(scaled, start_w=start[:-1].tolist(), start_b=float(start[-1]))


def _too_fast(bowl: Bowl, rate: float) -> bool:
    return bowl.rate_limit is not None and rate >= bowl.rate_limit


def _rate_was_given(experiment: Experiment) -> bool:
    origin = experiment.sheet.origin
    from_source = EXAMPLES[origin].settings.learning_rate if isinstance(origin, str) else None
    suggested = suggest_rate(experiment.bowl)
    return experiment.rate in (suggested, from_source)


def _shortened(settings: Settings, problem: Problem, notes: list[str]) -> Settings:
    most, reason = problem.longest_run
    if settings.steps <= most:
        return settings
    notes.append(f"With {reason} the limit is {most:,} steps, so the run is now that long.")
    return replace(settings, steps=most)


def _carried_view(old: Experiment, bowl: Bowl) -> View:
    """Line-ups that were chosen for the old bowl are chosen afresh; the user's own are kept."""
    view, settings = old.view, bowl.problem.settings
    same_model = (settings.degree, settings.scaling) == (old.settings.degree, old.settings.scaling)
    return replace(
        view,
        step=settings.steps if view.step == old.settings.steps > 0 else view.step,
        rates=telling_rates(bowl) if view.rates == telling_rates(old.bowl) else view.rates,
        entrants=_line_up(bowl) if view.entrants == _line_up(old.bowl) else view.entrants,
        plane=view.plane if len(bowl.best) == len(old.bowl.best) else View.plane,
        hand=view.hand if same_model else None,
    )
