"""The ways in, the list of lessons and the glossary."""

import streamlit as st

from gd_core.lab.lessons import lessons
from gd_ui import gestures, session, widgets
from gd_ui.navigation import open_moment
from gd_ui.text import action, join, paragraph, strong, table, tag

GLOSSARY = (
    ("w", "a, m, θ₁, weight", "The slope: how much the prediction rises when x grows by 1."),
    ("b", "c, θ₀, bias", "The intercept: the prediction at x = 0."),
    ("ŷ", "f(x), h(x)", "The prediction, w·x + b."),
    ("e", "error, r", "A residual: the prediction minus the true y."),
    ("m", "n, N", "The number of rows. Beware: some books use m for the slope."),
    ("J", "loss, L", "The cost: one number for how badly the line fits."),
    ("Σe²", "SSR, RSS, SSE", "The sum of squared residuals."),
    ("Σe² / m", "MSE", "The mean squared error. Andrew Ng's J is half of it."),
    (
        "∂J/∂w",
        "dj_dw, derivative",
        "How fast the cost rises as w grows. All such slopes together are the gradient.",
    ),
    ("α", "l, η, lr", "The learning rate: the step size is α times the slope."),
    (
        "step",
        "iteration, update",
        "One change of w and b. A pass, or epoch, is enough steps to use every row once.",
    ),
    ("λ", "eigenvalue", "The bowl's curvature: how fast its slope changes."),
)


def ways_in() -> None:
    def go_to(page: str) -> None:
        session.visit().go_to = page

    with st.container(horizontal=True):
        widgets.button(
            "Start the lessons",
            "way-lessons",
            lambda: open_moment(next(iter(lessons())), 0),
            type="primary",
        )
        widgets.button("Use my own data", "way-data", lambda: go_to("Dataset"))
        widgets.button("Check my work", "way-check", lambda: go_to("Check_my_work"))


def lesson_list() -> None:
    gestures.on_action("lesson", list(lessons()), lambda name: open_moment(name, 0))
    rows = [
        [
            action("Start", "lesson", place, lesson.title),
            f"{place + 1}. {lesson.title}",
            lesson.about,
        ]
        for place, lesson in enumerate(lessons().values())
    ]
    st.html(
        tag(
            "div",
            tag("h2", "Lessons"),
            table("Lessons", ["begin", "lesson", "what you will see"], rows),
            cls="gd-words",
        )
    )


def glossary() -> None:
    why = paragraph(
        strong("Why divide by m, or by 2m? "),
        "Dividing by m makes the cost an average, so that the same rate still works when you add "
        "rows. The extra 2 cancels the 2 that differentiating a square brings down. Neither moves "
        "the best line: they only scale the gradient, so a rate that suits one convention must be "
        "scaled to suit another.",
    )
    listed = table("Glossary", ["here", "elsewhere", "meaning"], GLOSSARY)
    st.html(tag("div", join([tag("h2", "Glossary"), listed, why]), cls="gd-words"))
