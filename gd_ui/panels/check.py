"""Check my work: the learner's numbers in, a diagnosis out."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from gd_core import Diagnosis, analyze, diagnose
from gd_core.checking.diagnosis import PROBE_RATE, PROBE_X, PROBE_Y
from gd_core.checking.mistakes import MISTAKES
from gd_core.formatting import counted, show
from gd_core.lab.experiment import Experiment
from gd_core.reading import parse_count
from gd_ui import widgets, work
from gd_ui.panels.controls import in_use
from gd_ui.panels.verdict import describe_fit
from gd_ui.text import Html, join, paragraph, strong, sums, table, tag


def assumptions(experiment: Experiment) -> Html:
    facts = (
        f"{counted(len(experiment.data), 'row')} · rate {show(experiment.rate)} · "
        f"{in_use(experiment)}"
    )
    advice = "If your exercise differs, change these in the sidebar first."
    return paragraph(
        "Your numbers are held against ", strong(experiment.sheet.title), f": {facts}. {advice}"
    )


def form(experiment: Experiment) -> None:
    view, weights = experiment.view, len(experiment.bowl.best) - 1

    tabled = bool(view.claim_table.strip())
    with st.container(horizontal=True):
        widgets.text(
            "After step",
            "claim-step",
            view.claim_step,
            widgets.view("claim_step"),
            placeholder=str(experiment.settings.steps),
            width=120,
            disabled=tabled,
        )
        widgets.text(
            "I got w" + f" ({weights} numbers)" * (weights > 1),
            "claim-w",
            view.claim_w,
            widgets.view("claim_w"),
            disabled=tabled,
        )
        widgets.text("and b", "claim-b", view.claim_b, widgets.view("claim_b"), disabled=tabled)
    widgets.lines(
        "Or paste a table of step, w, b, or your printed log (then Ctrl+Enter)",
        "claim-table",
        view.claim_table,
        widgets.view("claim_table"),
        height=80,
    )


def result(experiment: Experiment) -> Html:
    view = experiment.view
    typed = view.claim_step, view.claim_w, view.claim_b, view.claim_table
    if not "".join(typed[1:]).strip():
        return paragraph(
            "Type every digit that you have: more digits make a sharper diagnosis. Your "
            "code is never run.",
            cls="gd-note",
        )

    def check() -> Html:
        with work.progress_bar("Replaying known mistakes…") as progress:
            ask = partial(diagnose, experiment.data, experiment.settings, progress=progress)
            if view.claim_table.strip():
                return report(ask(table=view.claim_table))
            step = parse_count(view.claim_step) if view.claim_step.strip() else None
            return report(ask(step, view.claim_w, view.claim_b))

    return work.for_these_settings(("diagnosis", typed), check)


def report(found: Diagnosis) -> Html:
    if found.correct:
        return join([_verdict("converged", *_praise(found)), _comparison(found)])
    first = " first" * (len(found.claims.steps) > 1)
    headline = f"Not right: your numbers{first} depart at step {found.departs_at:,}."
    if found.close:
        headline = (
            f"Nearly: at step {found.departs_at:,} only the last digit or so is off, which "
            "rounding along the way can cause."
        )
    count = len(found.suspects)
    reason = {
        0: "None of the known mistakes gives these numbers.",
        1: "One known mistake gives exactly these numbers.",
    }.get(count, f"{count} known mistakes all give these numbers.")
    if found.is_exact_fit:
        reason += " They are the exact fit, which this descent has not reached at that step."
    parts = [
        _verdict("unfinished" if found.close else "diverging", headline, reason),
        _comparison(found),
        _telling_apart(found),
    ]
    for suspect in found.suspects:
        mistake, (step, right, wrong) = MISTAKES[suspect.key], found.side_by_side(suspect)
        sides = (
            tag("div", tag("h3", f"Step {step}, {words}"), sums(*lines))
            for words, lines in (("right", right), ("with this mistake", wrong))
        )
        parts += [
            tag("h2", mistake.title),
            paragraph(suspect.how),
            tag("div", *sides, cls="gd-columns"),
            paragraph("The fix: ", tag("code", mistake.fix)),
        ]
    if not found.suspects:
        advice = (
            "Check that the rate, the cost and the start match your exercise. Then compare your "
            "first step with this one:"
        )
        parts += [paragraph(advice), sums(*found.right_first_step())]
    return join(parts)


def _verdict(look: str, headline: str, reason: str) -> Html:
    return tag(
        "div", paragraph(strong(headline), " ", reason), cls=f"gd-verdict gd-{look}", role="status"
    )


def _praise(found: Diagnosis) -> tuple[str, str]:
    bowl = found.bowl
    if found.past_limit:
        limit = (
            f"past this data's limit of {show(bowl.rate_limit)}"
            if bowl.rate_limit
            else "too large for this data"
        )
        return (
            "Your work is right.",
            f"The rate {show(found.rate)} is {limit}, so any correct program explodes. "
            "Lower the rate.",
        )
    if found.unfinished:
        free = analyze(bowl.problem.data, replace(bowl.problem.settings, fixed=None))
        return "Right, but not finished.", (
            "Your numbers match, and the descent is still on its way. If scikit-learn disagrees "
            "with you, that is why: it jumps straight to the exact fit, "
            f"{describe_fit(free, free.best)}."
        )
    return "Right.", "Your numbers match, to every digit that you typed."


def _comparison(found: Diagnosis) -> Html:
    claims = found.claims
    row = (
        len(claims.steps) - 1
        if found.departs_at is None
        else int(np.searchsorted(claims.steps, found.departs_at))
    )
    rows = [
        [symbol, show(typed, 15) if np.isfinite(typed) else "overflow", show(right, 12)]
        for symbol, typed, right, given in zip(
            found.bowl.problem.symbols,
            claims.values[row],
            found.expected[row],
            claims.given[row],
            strict=True,
        )
        if given
    ]
    note = "Your table calls the first update 0, so its row 0 is step 1 here." * claims.renumbered
    header = [f"step {claims.steps[row]:,}", "yours", "correct"]
    return join([table("Yours and ours", header, rows), paragraph(note, cls="gd-note")])


def _telling_apart(found: Diagnosis) -> Html:
    distinction = found.distinction
    if distinction is None:
        return paragraph(
            "More digits, or an early step, would tell them apart." * (len(found.suspects) > 1)
        )
    where = "on this data"
    if distinction.on_probe:
        where = (
            f"on x = {list(PROBE_X)}, y = {list(PROBE_Y)}, with plain descent at rate "
            f"{PROBE_RATE} from w = b = 0,"
        )
    rows = [
        [MISTAKES[key].title, ", ".join(map(show, theta[:-1])), show(theta[-1])]
        for key, theta in distinction.values.items()
    ]
    words = paragraph(
        f"To tell them apart, run your code {where} and look at step {distinction.step}:"
    )
    return join(
        [words, table("What each mistake gives", ["if the mistake is", "you get w", "and b"], rows)]
    )
