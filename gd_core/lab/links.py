"""Links: a packed document in `e`, or a few settings written by hand."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from gd_core.errors import InputError
from gd_core.lab.changes import begin, open_example, with_settings
from gd_core.lab.document import Opened, write_document
from gd_core.lab.experiment import Experiment
from gd_core.lab.saving import MAX_PACKED_CELLS, open_packed, pack, stored_cells
from gd_core.lab.sheet import Sheet
from gd_core.optimizers import RULES, Optimizer
from gd_core.reading import parse_count, parse_number, split_numbers

LONGEST_LINK = 4_000
DEFAULT_EXAMPLE = "amsterdam"


def parse_numbers(text: str) -> tuple[float, ...]:
    return tuple(parse_number(entry) for entry in split_numbers(text))


def parse_weights(text: str) -> float | tuple[float, ...]:
    numbers = parse_numbers(text)
    return numbers[0] if len(numbers) == 1 else numbers


def _listed(text: str) -> tuple[float, ...]:
    """In an address, a comma always separates."""
    return parse_numbers(text.replace(",", " "))


def _optimizer(name: str) -> Optimizer:
    for known, rule in RULES.items():
        if known.lower() == name.lower():
            return rule()
    raise InputError(f"There is no optimizer “{name[:40]}”. Try {', '.join(RULES).lower()}.")


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise InputError(f"Write true or false, not “{text[:40]}”.")
    return text.lower() == "true"


_Reader = tuple[str, Callable[[str], Any]]  # the field that a parameter sets, and how it is read
_SETTINGS: dict[str, _Reader] = {
    "rate": ("learning_rate", parse_number),
    "steps": ("steps", parse_count),
    "cost": ("cost", str),
    "w": ("start_w", lambda text: parse_weights(text.replace(",", " "))),
    "b": ("start_b", parse_number),
    "fixed": ("fixed", lambda text: None if text == "none" else text),
    "scaling": ("scaling", str),
    "degree": ("degree", parse_count),
    "optimizer": ("optimizer", _optimizer),
    "batch": ("batch_size", parse_count),
    "shuffle": ("shuffle", _yes_or_no),
    "seed": ("seed", parse_count),
}
_VIEW: dict[str, _Reader] = {
    "step": ("step", parse_count),
    "rates": ("rates", _listed),
    "view": ("cost_view", str),
    "hand": ("hand", _listed),
    "layout": ("table_layout", str),
    "predict": ("predict_at", lambda text: text.replace(",", " ")),
}
PARAMETERS = ("e", "example", "x", "y", *_SETTINGS, *_VIEW)


def make_link(base: str, experiment: Experiment, page: str) -> str | None:
    """An address that holds the whole experiment, or None if it would be too long to pass on."""
    if stored_cells(experiment.sheet) > MAX_PACKED_CELLS:
        return None
    path = "" if page == "Home" else page
    link = f"{base.rstrip('/')}/{path}?e={pack(write_document(experiment, page))}"
    return link if len(link) <= LONGEST_LINK else None


def open_link(query: Mapping[str, str]) -> Opened:
    """The experiment that these query parameters describe.

    >>> open_link({"example": "two_houses", "rate": "0.8", "step": "3"}).experiment.rate
    0.8
    """
    if "e" in query:
        return open_packed(query["e"])

    def read(readers: dict[str, _Reader]) -> dict[str, Any]:
        return {
            field: _named(name, parse, query)
            for name, (field, parse) in readers.items()
            if name in query
        }

    experiment = with_settings(_data_of(query), **read(_SETTINGS)).experiment
    unknown = [name for name in query if name not in PARAMETERS and not name.startswith("utm_")]
    notes = tuple(
        f"The link's “{name[:40]}” is not a setting, and was left out." for name in unknown[:3]
    )
    return Opened(replace(experiment, view=replace(experiment.view, **read(_VIEW))), None, notes)


def _named(name: str, parse: Callable[[str], Any], query: Mapping[str, str]) -> Any:
    try:
        return parse(query.get(name, ""))
    except InputError as error:
        raise InputError(f"In the link's {name}: {error}") from None


def _data_of(query: Mapping[str, str]) -> Experiment:
    if "x" not in query and "y" not in query:
        return open_example(query.get("example", DEFAULT_EXAMPLE))
    x, y = _named("x", _listed, query), _named("y", _listed, query)
    if len(x) != len(y):
        raise InputError(f"The link lists {len(x)} x values but {len(y)} y values.")
    return begin(Sheet("Data from a link", ("x", "y"), ("", ""), np.array([x, y]).T, (0,), 1))
