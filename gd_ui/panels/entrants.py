"""The line-up of the optimizers' race: who runs, for how long, and editing them."""

from dataclasses import replace

import streamlit as st

from gd_core.arrays import Indices
from gd_core.batches import steps_per_pass
from gd_core.formatting import counted, show
from gd_core.lab.changes import entrant_for
from gd_core.lab.experiment import MAX_RACERS, Entrant, Experiment
from gd_core.optimizers import Optimizer, Plain
from gd_core.problem import Problem
from gd_ui import frame, gestures, session, widgets
from gd_ui.charts.runners import Runner
from gd_ui.panels import controls, race
from gd_ui.text import action, as_markdown, join


def name_of(entrant: Entrant) -> str:
    return entrant.optimizer.name + (
        f", batch {entrant.batch_size:,}" if entrant.batch_size else ""
    )


def length_controls(experiment: Experiment) -> None:
    view = experiment.view
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.count(
            "Race for", "race-length", view.race_length, widgets.view("race_length"), width=110
        )
        units = {False: "steps", True: "passes over the data"}
        widgets.choice(
            "Measured in",
            "race-unit",
            units,
            view.by_passes,
            widgets.view("by_passes"),
            inline=True,
            label_visibility="collapsed",
        )


def runners(experiment: Experiment, frames: Indices) -> dict[int, Runner]:
    """By place in the line-up. One that would pass a limit is named, and the rest still run."""
    view, entries, refusals = experiment.view, {}, []
    names = list(map(name_of, view.entrants))
    for place, entrant in enumerate(view.entrants):
        settings = entrant.apply_to(experiment.settings)
        problem: Problem = replace(experiment.bowl.problem, settings=settings)
        stride, most = steps_per_pass(problem) if view.by_passes else 1, problem.longest_run[0]
        name = names[place] + f" ({place + 1})" * (names.count(names[place]) > 1)
        if stride * view.race_length <= most:
            entries[place] = (
                name,
                replace(settings, steps=stride * view.race_length),
                frames * stride,
            )
        else:
            fits = (
                f"A race of up to {most // stride:,} would fit."
                if most >= stride
                else "Larger batches would fit."
            )
            refusals.append(
                f"{name} sits out: it would take "
                f"{counted(stride * view.race_length, 'step')}, and its limit is {most:,}. {fits}"
            )
    if refusals:
        frame.above_charts().warning(as_markdown(" ".join(refusals)))
    return dict(zip(entries, race.runners_of(list(entries.values())), strict=True))


def table(experiment: Experiment, racers: dict[int, Runner]) -> None:
    def use(entrant: Entrant) -> None:
        session.change_settings(**vars(entrant))
        session.notify(f"Every page now uses {name_of(entrant)}. Step through works its rule out.")

    gestures.on_action("use", experiment.view.entrants, use)
    rated = [
        replace(r, name=f"{r.name}, α = {show(r.track.learning_rate)}") for r in racers.values()
    ]
    places = list(racers)
    st.html(
        race.outcomes(
            rated,
            "entrant",
            lambda row: join([action("Use this", "use", places[row], rated[row].name)]),
        )
    )


def editor(experiment: Experiment) -> None:
    if not (fold := widgets.fold("Change the entrants", "entrants")).open:
        return
    entrants, scratch = experiment.view.entrants, session.visit().scratch
    place = min(scratch.get("entrant", 0), len(entrants) - 1)

    def put(*new: Entrant) -> None:
        now = session.current().view.entrants
        session.change_view(entrants=(*now[:place], *new, *now[place + 1 :]))

    def refit(optimizer: Optimizer, batch_size: int | None) -> None:
        """Another rule needs another rate. The user's own rate outlives lesser changes."""
        old, bowl = session.current().view.entrants[place], session.current().bowl
        changed = replace(old, optimizer=optimizer, batch_size=batch_size)
        follows = optimizer.name != old.optimizer.name or old == entrant_for(
            bowl, old.optimizer, old.batch_size
        )
        put(entrant_for(bowl, optimizer, changed.batch_size) if follows else changed)

    def add() -> None:
        session.change_view(entrants=(*entrants, entrant_for(experiment.bowl, Plain(), 1)))
        scratch["entrant"] = len(entrants)

    with fold:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if entrants:
                names = {i: f"{i + 1}. {name_of(entrant)}" for i, entrant in enumerate(entrants)}
                widgets.choice(
                    "Entrant",
                    "entrant",
                    names,
                    place,
                    lambda i: scratch.update(entrant=i),
                    width=240,
                )
                widgets.button("Remove it", "entrant-remove", put, disabled=len(entrants) == 1)
            widgets.button("Add another", "entrant-add", add, disabled=len(entrants) >= MAX_RACERS)
        if not entrants:
            return
        entrant = entrants[place]
        with st.container(horizontal=True):
            controls.optimizer_fields(
                "entrant", entrant.optimizer, lambda rule: refit(rule, entrant.batch_size)
            )
            widgets.number(
                "Its rate α",
                "entrant-rate",
                entrant.learning_rate,
                lambda rate: put(replace(entrant, learning_rate=rate)),
            )
            controls.batch_field(
                "entrant", entrant.batch_size, lambda size: refit(entrant.optimizer, size)
            )
        st.caption(entrant.optimizer.idea)
