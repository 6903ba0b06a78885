"""Text for a page. Whatever a user typed passes through here, so that it stays text."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from gd_ui.charts.palette import Style


class Html(str):
    """Markup that is already safe. Any other string is escaped when it is put inside a tag."""


def join(parts: Iterable[object], between: str = "") -> Html:
    return Html(
        between.join(part if isinstance(part, Html) else escape(str(part)) for part in parts)
    )


def tag(name: str, *children: object, cls: str = "", **attributes: object) -> Html:
    pairs = {"class": cls, **attributes} if cls else attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in pairs.items()
    )
    return Html(f"<{name}{written}>{join(children)}</{name}>")


def paragraph(*children: object, cls: str = "") -> Html:
    return tag("p", *children, cls=cls)


def strong(text: object) -> Html:
    return tag("strong", text)


def sums(*lines: object) -> Html:
    """Lines of arithmetic."""
    return tag("div", *(tag("div", line) for line in lines), cls="gd-sums")


def scrolling(content: Html, label: str) -> Html:
    return tag("div", content, cls="gd-scroll", tabindex=0, role="group", aria_label=label)


def table(
    label: str,
    header: Sequence[object],
    rows: Iterable[Sequence[object]],
    marked: int | None = None,
) -> Html:
    def line(index: int, row: Sequence[object]) -> Html:
        cells = Html(f"<td>{join(row[1:], '</td><td>')}</td>")
        name = tag("th", row[0], scope="row")
        return tag("tr", name, cells, cls="gd-marked" if index == marked else "")

    head = tag("thead", tag("tr", *(tag("th", name, scope="col") for name in header)))
    body = tag("tbody", *(line(index, row) for index, row in enumerate(rows)))
    return scrolling(tag("table", head, body, cls="gd-table"), label)


def swatch(style: Style, name: str) -> Html:
    dot = style.size > 4
    look = f"background:{style.colour}" if dot else f"border-top-color:{style.colour}"
    return tag("span", tag("i", cls="gd-dot" if dot else f"gd-{style.dash}", style=look), name)


def legend(entries: Iterable[tuple[Style, str]], note: str = "") -> Html:
    swatches = (swatch(style, name) for style, name in entries)
    return tag("div", *swatches, tag("span", note), cls="gd-legend")


def action(label: str, name: str, index: int, about: str) -> Html:
    """A button in a table. `gestures.js` reports the click."""
    return tag("button", label, data_action=name, data_index=index, aria_label=f"{label}: {about}")


def code_span(text: str) -> str:
    """A user's text inside Markdown. Backslashes would not stop links, emoji or $maths$."""
    return f"`{' '.join(text.replace('`', chr(39)).split()) or ' '}`"


def as_markdown(message: str) -> str:
    """A plain sentence from the core, in which users' text stands in “quotes”."""
    parts = re.split(r"“([^”]*)”", message)
    return "".join(
        code_span(part) if index % 2 else re.sub(r"([\\`*_\[\]<>$~#|:&@!])", r"\\\1", part)
        for index, part in enumerate(parts)
    )
