"""Why a rate explodes, told with one run's own numbers."""

import streamlit as st

from gd_core import Outcome, Run, Settings
from gd_core.explosion import HOPS, explosion_of
from gd_core.formatting import show
from gd_core.rates import suggest_rate
from gd_ui import session, stage, work
from gd_ui.charts.parabolas import climb_figure
from gd_ui.charts.spec import Chart
from gd_ui.panels.verdict import in_words
from gd_ui.text import Html, join, paragraph, strong, sums, table, tag


def panel(settings: Settings) -> None:
    with work.progress_bar() as progress:
        words, charts = session.remember(
            ("divergence", settings), lambda: _explain(work.run_of(settings, progress))
        )
    left, right = st.columns([3, 2])
    left.html(words)
    with right:
        stage.draw(charts, name="climb")


def _explain(run: Run) -> tuple[Html, list[Chart]]:
    rate, diverges = show(run.learning_rate), run.outcome == Outcome.DIVERGING
    title = tag(
        "h2", f"Why rate {rate} explodes" if diverges else f"Why rate {rate} does not explode"
    )
    rise = f" The cost first rises at step {run.first_rise:,}." if run.first_rise else ""
    cure = paragraph(
        strong("The cure"),
        f" is a smaller rate, such as {show(suggest_rate(run.bowl))}. Large x values make a steep "
        "bowl and a tiny limit, so scaling x helps too.",
    )
    ending = cure if diverges else paragraph("Add a larger rate to see one that does.")
    if not run.bowl.plain:
        return join([title, paragraph(" ".join(in_words(run)), rise), ending]), []

    explosion = explosion_of(run)
    factor, curvature = explosion.factor, show(explosion.curvature)
    effect = (
        "It is negative, so the error flips its sign: each step lands on the opposite wall. "
        * (factor < 0)
    )
    effect += f"Its size is {show(abs(factor))}, so the error "
    fates = {Outcome.DIVERGING: "grows: the hops climb.", Outcome.BOUNCING: "keeps its size."}
    effect += fates.get(run.outcome, "shrinks.")
    steps = range(min(HOPS, len(explosion.errors)))
    rows = [
        [run.problem.symbols[j], *(show(run.theta[k, j]) for k in steps)]
        for j in run.problem.free.nonzero()[0]
    ]
    rows += [
        ["error", *(show(explosion.errors[k]) for k in steps)],
        ["cost J", *(show(run.cost[k]) for k in steps)],
    ]
    words = [
        title,
        paragraph(
            f"In its steepest direction the bowl has curvature λ = {curvature}: the slope there "
            "is λ times the error, the distance from the bottom. So each step multiplies that "
            "error by"
        ),
        sums(f"1 − α·λ = 1 − {rate} × {curvature} = {show(factor)}"),
        paragraph(effect, rise),
        table("The first steps", ["step", *steps], rows),
        paragraph(
            "The error shrinks only while |1 − α·λ| is below 1. That is where the limit comes from:"
        ),
        sums(f"α < 2 / λ = 2 / {curvature} = {show(run.bowl.rate_limit or 0)}"),
        ending,
    ]
    return join(words), [climb_figure(explosion).chart()]
