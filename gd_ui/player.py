"""The transport bar and its readout. Frames are sent once; the browser then steps on its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core import Run
from gd_core.arrays import Floats, Indices
from gd_core.formatting import show
from gd_core.track import Track
from gd_core.working import replay_update
from gd_ui import components, frame, session
from gd_ui.charts.runners import Runner


@dataclass(frozen=True)
class Reading:
    """One cell of the readout, with a text for each frame. The last one is repeated if need be."""

    label: str
    texts: list[str]
    colour: str = ""
    wide: bool = False


def step_within(last: int) -> int:
    return min(session.current().view.step, last)


def transport(frames: Indices, readings: Sequence[Reading], unit: str = "step") -> None:
    here, last = session.visit(), int(frames[-1])

    def stopped(report: dict[str, Any]) -> None:
        step = report.get("step")
        # A report from before Python last moved the step is out of date.
        if report.get("jumps") == here.jumps and isinstance(step, int) and 0 <= step <= last:
            session.follow_player(step)

    here.scratch["step shown"] = step_within(last)  # for "save a picture"
    data = {
        "frames": frames.tolist(),
        "step": step_within(last),
        "jumps": here.jumps,
        "unit": unit,
        "readings": [vars(reading) for reading in readings],
    }
    with frame.above_charts():
        components.mount("player", data, stopped, html=True)


def run_readings(run: Run, track: Track, plane: tuple[int, ...]) -> list[Reading]:
    """With many weights, the readout follows the two through which the bowl is sliced."""
    problem = run.problem
    free = np.flatnonzero(problem.free).tolist()
    moving = free if len(free) <= 2 else list(plane)
    units = " (scaled)" * (problem.settings.scaling != "none")
    derivatives = ", ".join(f"∂J/∂{problem.symbols[j]}" for j in moving)
    used, worked = replay_update(run, track.steps[1:])

    def joined(values: Floats | float, first: Sequence[str] = ()) -> list[str]:
        return [
            *first,
            *(", ".join(map(show, row)) for row in np.asarray(values)[:, moving].tolist()),
        ]

    def parameter(j: int) -> Reading:
        role = "intercept " if j == len(problem.free) - 1 else "slope " * (len(problem.free) == 2)
        label = role + problem.symbols[j] + units + " (held)" * (not problem.free[j])
        return Reading(label, [show(value) for value in track.theta[:, j].tolist()])

    wide = len(moving) > 1
    return [
        *map(parameter, sorted({*plane, len(problem.free) - 1})),
        Reading("cost J", [show(cost) for cost in track.cost.tolist()]),
        Reading(f"{derivatives} used", joined(used["gradient"], ["none yet"]), wide=wide),
        Reading("step size", joined(worked["step"], ["none yet"]), wide=wide),
        Reading(f"{derivatives} now", joined(track.gradient), wide=wide),
    ]


def race_readings(runners: Sequence[Runner]) -> list[Reading]:
    return [
        Reading(
            f"{runner.name}: cost",
            [*(show(cost, 6) for cost in runner.track.cost.tolist()), "overflowed"],
            runner.style.colour,
        )
        for runner in runners
    ]
