"""The six views of the Cost page. Each draws its own controls, and returns the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gd_core import Bowl, analyze
from gd_core.arrays import Floats
from gd_core.formatting import round_down, round_to, show, show_polynomial
from gd_core.lab.experiment import Experiment
from gd_core.slices import Parabola, window_around
from gd_core.track import Track, choose_frames, thin
from gd_ui import session, stage, widgets, work
from gd_ui.charts import palette
from gd_ui.charts.contours import contour_figure, field_figure, map_figure
from gd_ui.charts.curves import start_tail_and_gap
from gd_ui.charts.fit import sampling_note, squares_figure
from gd_ui.charts.palette import Style
from gd_ui.charts.parabolas import slice_figure
from gd_ui.charts.spec import Chart
from gd_ui.charts.surface import surface_chart
from gd_ui.panels import verdict
from gd_ui.panels.board import Board
from gd_ui.text import Html, join, legend, paragraph, strong, sums, tag


class HandFit:
    """The line that the user moves. Nothing is held fixed here, whatever the descent holds."""

    def __init__(self, experiment: Experiment) -> None:
        self.bowl: Bowl = analyze(experiment.data, replace(experiment.settings, fixed=None))
        self.plane, start = list(experiment.view.plane), self.bowl.problem.start
        if not start.any():  # a level line through the data is a better first guess than ŷ = 0
            start = np.append(start[:-1], round_to(self.bowl.problem.summary.mean[-1], 2))
        self.theta: Floats = self.bowl.best.copy()
        self.theta[self.plane] = np.array(experiment.view.hand or start)[self.plane]
        self.window = window_around(self.bowl, [start, 2 * self.bowl.best - start], self.plane)

    def controls(self) -> None:
        for j, (low, high) in zip(self.plane, self.window.T, strict=True):

            def move(value: float, j: int = j) -> None:
                theta = HandFit(session.current()).theta
                theta[j] = value
                session.change_view(hand=tuple(theta.tolist()))

            name, gap, value = (
                self.bowl.problem.symbols[j],
                round_down((high - low) / 80),
                float(self.theta[j]),
            )
            rungs = [round_to(gap * i, 14) for i in range(int(low // gap), int(high // gap) + 1)]
            widgets.number(name, f"hand-{name}", value, move, width=110)
            widgets.ladder(f"Move {name}", f"hand-slider-{name}", rungs, value, move)


@dataclass(frozen=True)
class Shown:
    charts: list[Chart]
    words: Html


def by_hand(experiment: Experiment) -> Shown:
    hand = HandFit(experiment)
    hand.controls()
    bowl, theta, plane = hand.bowl, hand.theta, experiment.view.plane
    window = hand.window
    if ((theta[hand.plane] < window[0]) | (theta[hand.plane] > window[1])).any():
        window = window_around(bowl, [theta], plane)
    rings = contour_figure(bowl, plane, window, labelled=True, click="hand")
    rings.dots("yours", theta[plane[0]], theta[plane[1]], Style(palette.LINE, 13), ["your line"])

    keys = [
        (Style(palette.LINE), "your fit"),
        (palette.BEST_LINE, "best fit"),
        (Style(palette.GRADIENT), "squared residuals"),
    ]
    words = [
        legend(keys, f"Click the bowl to jump there. {sampling_note(experiment.data)}"),
        paragraph(
            strong(f"Your cost: {show(bowl.problem.cost(theta))}."),
            f" The best possible is {show(bowl.best_cost)}.",
        ),
        Board(bowl.problem, all_digits=experiment.view.all_digits).cost(theta),
    ]
    return Shown(stage.charts_of([squares_figure(bowl, theta), rings]), join(words))


def slices(experiment: Experiment) -> Shown:
    hand = HandFit(experiment)
    hand.controls()
    problem, figures, formulas = hand.bowl.problem, [], []
    for j, other, span in zip(
        hand.plane, hand.plane[::-1], np.ptp(hand.window, axis=0), strict=True
    ):
        parabola, name = Parabola(problem, hand.theta, (j,)), problem.symbols[j]
        held = f"{problem.symbols[other]} held at {show(hand.theta[other])}"
        figures.append(slice_figure(parabola, span / 2, f"J({name}), with {held}"))
        cost = show_polynomial(
            list(zip(parabola.coefficients, (f"{name}²", name, ""), strict=True))
        )
        slope = show_polynomial(list(zip(parabola.derivative, (name, ""), strict=True)))
        formulas.append(
            sums(
                f"J({name}) = {cost}",
                f"∂J/∂{name} = {slope}",
                f"The slope is zero at {name} = {show(parabola.bottom)}.",
            )
        )
    words = paragraph(
        "Hold one parameter, and the cost is a parabola in the other. The slope of its tangent is "
        "the derivative: negative left of the bottom and positive right of it, so stepping "
        "against it goes downhill."
    )
    return Shown(stage.charts_of(figures), join([tag("div", *formulas, cls="gd-columns"), words]))


def contours(experiment: Experiment) -> Shown:
    view = experiment.view
    _toggles(experiment, zoom_end="Zoom on the end of the path", equal_axes="Equal axis scales")
    track = _track()
    figure = map_figure(track, view.plane, zoom=view.zoom_end, equal=view.equal_axes)
    words = (
        "Every point on a ring has the cost written on it, and the green cross is the lowest. "
        "Click to start from there. "
    )
    return Shown([figure.chart()], paragraph(words, _about_angles(experiment), _about_shape(track)))


def field(experiment: Experiment) -> Shown:
    _toggles(experiment, equal_axes="Equal axis scales")
    figure = field_figure(_track(), experiment.view.plane, equal=experiment.view.equal_axes)
    words = (
        "The gradient points uphill. These pink arrows show its opposite, the way that a plain "
        "step would go from there. A longer arrow means a steeper slope and so a longer step. "
    )
    return Shown([figure.chart()], paragraph(words, _about_angles(experiment)))


def in_3d(experiment: Experiment) -> Shown:
    words = (
        "Height is the cost, the orange line is the descent's path and the green dot is the "
        "bottom. Drag the bowl, or use its sliders, to turn it."
    )
    return Shown([surface_chart(_track(), experiment.view.plane)], paragraph(words))


def curve(experiment: Experiment) -> Shown:
    _toggles(experiment, log_cost="Log scale")
    words = (
        "On the start's scale the tail would be unreadable, so each has its own. The third chart "
        "takes the best cost away, which shows what a flat curve hides: what is still to be gained."
    )
    figures = start_tail_and_gap(_track(), log=experiment.view.log_cost)
    return Shown(stage.charts_of(figures), paragraph(words))


VIEWS: dict[str, tuple[str, Callable[[Experiment], Shown]]] = {
    "hand": ("Fit by hand", by_hand),
    "slices": ("Slices", slices),
    "contours": ("Contours", contours),
    "field": ("Gradient field", field),
    "3d": ("3D", in_3d),
    "curve": ("Cost against step", curve),
}


def view_choice(experiment: Experiment) -> str:
    titles, chosen = {name: title for name, (title, _) in VIEWS.items()}, experiment.view.cost_view
    apply = widgets.view("cost_view")
    widgets.choice(
        "View", "cost-view", titles, chosen, apply, inline=True, label_visibility="collapsed"
    )
    return chosen


def _track() -> Track:
    run = work.current_run()
    return thin(run, choose_frames(run.steps))


def _toggles(experiment: Experiment, **labels: str) -> None:
    for name, label in labels.items():
        widgets.toggle(label, name, getattr(experiment.view, name), widgets.view(name))


def _about_angles(experiment: Experiment) -> str:
    if experiment.view.equal_axes:
        return (
            "With equal scales, a plain step on two free parameters leaves its ring at a "
            "right angle."
        )
    return (
        "The two axes have different scales, which bends angles: with equal scales, downhill is "
        "at right angles to the rings."
    )


def _about_shape(track: Track) -> str:
    held = track.bowl.problem.settings.fixed
    note = f" {held} is held fixed, so the path cannot move that way." if held else ""
    return note + verdict.not_unique(track.bowl)
