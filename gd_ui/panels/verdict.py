"""How the run ended, in plain words, with the cure if it needs one."""

import numpy as np
import streamlit as st

from gd_core import Bowl, Outcome, Run
from gd_core.arrays import Floats
from gd_core.formatting import ALL_DIGITS, counted, roughly, round_down, round_to, show, show_count
from gd_core.lab import changes
from gd_core.rates import suggest_rate
from gd_core.track import state_at
from gd_ui import session, widgets
from gd_ui.panels import lesson
from gd_ui.text import Html, join, paragraph, strong, tag

THIN_VALLEY = 30  # the condition number from which the shape, not the rate, is the trouble


def panel(run: Run, above: Html | str = "") -> None:
    quiet = lesson.awaits_answer()
    headline, reason = in_words(run)
    words = paragraph(strong(headline), " ", reason), paragraph(_ending(run), cls="gd-note")
    st.html(join([above, "" if quiet else tag("div", *words, cls=f"gd-verdict gd-{run.outcome}")]))
    if not quiet and run.outcome != Outcome.CONVERGED:
        with st.container(horizontal=True):
            _cures(run)


def in_words(run: Run) -> tuple[str, str]:
    limit, rate = run.bowl.rate_limit, show(run.learning_rate)
    rule = run.problem.settings.optimizer
    whose = "this data's limit" + (f" for {rule.name}" if rule.remembers else "")
    match run.outcome:
        case Outcome.CONVERGED if run.steps_needed == 0:
            return "Converged at step 0.", "The start is already the best fit."
        case Outcome.CONVERGED:
            return (
                f"Converged at step {run.steps_needed:,}.",
                "From there on, less than 0.1% of the way to the best fit is left.",
            )
        case Outcome.DIVERGING:
            reason = (
                "The steps overshoot by more and more. This optimizer and batch size have no "
                "exact limit."
            )
            if limit is not None and run.learning_rate > limit:
                digits = ALL_DIGITS if rate == show(limit) else None
                reason = (
                    f"The rate {rate} is above {whose} of {show(limit, digits)}, so the overshoot "
                    "grows with every step."
                )
                reason += " The cost has not risen yet, but it will." * (
                    run.steps > 0 and run.first_rise is None
                )
            if run.overflowed:
                reason += f" After step {run.steps:,} the numbers are too large for a computer."
            return "Diverging.", reason
        case Outcome.BOUNCING if limit is not None:
            return (
                "Bouncing.",
                f"The rate is exactly {whose} of {show(limit)}: it neither closes in nor escapes.",
            )
        case Outcome.BOUNCING:
            cause = (
                "The steps do not shrink near the bottom"
                if run.problem.full_batch
                else "Each batch pulls its own way"
            )
            return (
                "Bouncing.",
                f"{cause}, so it jitters instead of settling. A smaller rate jitters less.",
            )
    return _unfinished(run)


def _unfinished(run: Run) -> tuple[str, str]:
    remaining = run.steps_remaining
    headline = "Unfinished."
    if remaining is not None:
        headline = f"Unfinished: about {counted(roughly(remaining), 'more step')} to go."
    if _hugs_the_limit(run):
        return headline, (
            f"The rate is only just under the limit of {show(run.bowl.rate_limit or 0)}, so it "
            "hops from wall to wall and the hops shrink very slowly."
        )
    if blames_shape(run):
        times = show_count(roughly(run.bowl.condition_number))
        cure = "Scaling x makes it rounder."
        if not scaling_helps(run):
            cure = "Its columns rise and fall together, which scaling cannot cure. Momentum helps."
        return headline, (
            f"The bowl is a thin valley, {times} times more curved across than along, so a rate "
            f"that is safe across it crawls along it. {cure}"
        )
    return headline, "It has not reached the best fit yet. Take more steps, or try another rate."


def _hugs_the_limit(run: Run) -> bool:
    limit, rate = run.bowl.rate_limit, run.learning_rate
    if run.outcome != Outcome.UNFINISHED or limit is None:
        return False
    return rate > min(max(run.bowl.fastest_rate or limit, 0.9 * limit), 0.999 * limit)


def blames_shape(run: Run) -> bool:
    thin = run.bowl.condition_number > THIN_VALLEY
    return run.outcome == Outcome.UNFINISHED and thin and not _hugs_the_limit(run)


def scaling_helps(run: Run) -> bool:
    return changes.condition_when_scaled(run.problem) < run.bowl.condition_number / 2


def _ending(run: Run) -> str:
    theta, cost, _ = state_at(run, np.array([run.steps]))
    bowl, scaled = run.bowl, run.problem.settings.scaling != "none"
    text = (
        f"After step {run.steps:,}: "
        f"{describe_fit(bowl, theta[0])}{' in the data’s units' * scaled}, cost {show(cost[0])}."
    )
    text += f" Best: {describe_fit(bowl, bowl.best)}, cost {show(bowl.best_cost)}."
    return text + not_unique(bowl)


def describe_fit(bowl: Bowl, theta: Floats) -> str:
    """w and b, in the data's own units."""
    with np.errstate(all="ignore"):
        raw = bowl.problem.features.to_data_units(theta)
    *w, b = (show(value, 6 if len(raw) > 2 else None) for value in raw)
    listed = w[0] if len(w) == 1 else f"({', '.join(w[:5])}{', …' * (len(w) > 5)})"
    return f"w = {listed}, b = {b}"


def not_unique(bowl: Bowl) -> str:
    if bowl.unique:
        return ""
    problem = bowl.problem
    cause = "some columns are combinations of the others, at least to a computer's precision"
    if problem.free.sum() > len(problem.data):
        cause = "there are more parameters than rows"
    elif (problem.summary.spread[:-1] == 0).any():
        cause = "an x column never changes"
    return (
        f" Many fits are equally good, because {cause}. This is the one that plain descent "
        "reaches from this start."
    )


def _cures(run: Run) -> None:
    def offer(label: str, name: str, **settings: float) -> None:
        widgets.button(label, name, lambda: session.change_settings(**settings))

    if run.outcome in (Outcome.DIVERGING, Outcome.BOUNCING) or _hugs_the_limit(run):
        rate = min(suggest_rate(run.bowl), round_down(max(run.learning_rate / 2, 1e-300)))
        offer(f"Use rate {show(rate)}", "cure-rate", learning_rate=rate)
    if blames_shape(run) and scaling_helps(run):
        widgets.button(
            "Scale x",
            "cure-scale",
            lambda: session.adopt(changes.scaled_to_finish(session.current())),
            type="primary",
        )
    if run.steps_remaining and run.steps_needed:
        steps = int(round_to(run.steps_needed * 1.1 + 1, 2))
        if steps <= run.problem.longest_run[0]:
            offer(f"Take {steps:,} steps", "cure-steps", steps=steps)
