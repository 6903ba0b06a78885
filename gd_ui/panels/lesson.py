"""The lesson's card, above whichever page the moment is on."""

from functools import partial

import streamlit as st

from gd_core import InputError, Run
from gd_core.lab.experiment import View
from gd_core.lab.lessons import (
    Moment,
    at_moment,
    filled_in,
    is_right,
    lessons,
    moment_of,
    run_at,
    written,
)
from gd_core.lab.quantities import quantity
from gd_ui import session, widgets
from gd_ui.navigation import open_moment
from gd_ui.text import Html, join, paragraph, strong, table, tag

SKIPPED = "skipped"


def awaits_answer() -> bool:
    """While a question is open, the page keeps quiet about what would give it away."""
    here = session.visit()
    view = here.experiment.view
    return view.lesson is not None and bool(moment_of(view).ask) and "answer" not in here.scratch


def panel() -> None:
    view = session.current().view
    if view.lesson is None:
        return
    name, lesson, moment = view.lesson, lessons()[view.lesson], moment_of(view)
    run, number = run_at(name, view.moment), list(lessons()).index(name) + 1
    with st.container(border=True, key="gd-lesson"):
        heading = strong(
            f"Lesson {number}: {lesson.title} ({view.moment + 1} of {len(lesson.moments)}). "
        )
        words = [paragraph(heading, filled_in(moment.say, run))]
        if moment.ask and not awaits_answer():
            words.append(_reveal(moment, run))
        if moment.printed and not awaits_answer():
            sides = tag("div", *words), _beside_the_source(moment, run, lesson.source)
            words = [tag("div", *sides, cls="gd-columns")]
        st.html(join(words))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if awaits_answer():
                _question(moment, run, f"{name}-{view.moment}")
            _navigation(name, view, moment)


def _question(moment: Moment, run: Run, place: str) -> None:
    def answer(typed: str) -> None:
        if not typed.strip():
            raise InputError("Type a number, or press “Show me”.")
        right = typed != SKIPPED and is_right(moment, run, typed)
        session.visit().scratch["answer"] = typed, right
        if moment.then_step is not None:
            session.change_view(step=moment.then_step)

    if moment.choices:
        st.html(strong(moment.ask), width="content")
        for word in moment.choices:
            widgets.button(word.title(), f"choice-{word}", partial(answer, word))
    else:
        widgets.text(
            f"**{moment.ask}**",
            f"answer-{place}",
            "",
            answer,
            placeholder="Type a number and press Enter",
            width=440,
        )
    widgets.button("Show me", "lesson-show", lambda: answer(SKIPPED), type="tertiary")
    st.space("stretch")


def _reveal(moment: Moment, run: Run) -> Html:
    typed, right = session.visit().scratch["answer"]
    truth = written(quantity(run, moment.answer))
    verdict = (
        f"The answer is {truth}."
        if typed == SKIPPED
        else f"Not quite: you said {typed}, and it is {truth}."
    )
    return paragraph(
        f"{moment.ask} ",
        strong("Right." if right else verdict),
        " ",
        filled_in(moment.reveal, run),
    )


def _beside_the_source(moment: Moment, run: Run, source: str) -> Html:
    labels, printed, names = zip(*moment.printed, strict=True)
    rows = [
        ["as printed", *printed],
        ["computed here", *(written(quantity(run, name)) for name in names)],
    ]
    listed = table("Beside the source", ["value", *labels], rows)
    return tag("div", listed, paragraph(f"Source: {source}."), cls="gd-note")


def _navigation(name: str, view: View, moment: Moment) -> None:
    here, names = session.visit(), list(lessons())
    widgets.button(
        "Back", "lesson-back", lambda: open_moment(name, view.moment - 1), disabled=view.moment == 0
    )
    if view.moment + 1 < len(lessons()[name].moments):
        kind = "secondary" if awaits_answer() else "primary"
        widgets.button("Next", "lesson-next", lambda: open_moment(name, view.moment + 1), type=kind)
    elif name != names[-1]:
        widgets.button(
            "Next lesson",
            "lesson-next",
            lambda: open_moment(names[names.index(name) + 1], 0),
            type="primary",
        )
    else:
        widgets.button("Finish", "lesson-next", _finish, type="primary")
    widgets.button("Leave the lesson", "lesson-leave", session.leave_lesson, type="tertiary")
    if (
        here.page != moment.page
        or here.experiment.settings != at_moment(name, view.moment).settings
    ):
        widgets.button(
            "Put this moment back",
            "lesson-reset",
            lambda: open_moment(name, view.moment),
            type="tertiary",
        )


def _finish() -> None:
    session.leave_lesson()
    session.visit().go_to = "Home"
