"""What the learner says that they got. The digits that they typed set the tolerance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats, Indices, Mask, whole_number
from gd_core.errors import InputError
from gd_core.formatting import counted
from gd_core.limits import MAX_STEPS
from gd_core.reading import parse_count, parse_number, printed_tolerance, split_numbers

MAX_CLAIMS = 2_000
Typed = str | float | Sequence[str | float] | None

_OVERFLOW = re.compile(r"[-+−]?(nan|inf|infinity|∞)", re.IGNORECASE)
_HUGE = 1e30  # past this, 32-bit arithmetic is about to print inf or nan
_LABELLED = re.compile(r"(?<![\w/∂])([wb])\s*[:=]\s*(\[[^\]]*\]|[^\s;]+)")
_LOG_STEP = re.compile(r"(?:step|iter\w*|epoch)\W*(\d+)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Claims:
    """One row per step, one column per parameter."""

    steps: Indices
    values: Floats  # inf where they typed nan or inf
    tolerance: Floats
    given: Mask
    renumbered: bool = False  # their step 0 was the first update

    def matched_by(self, thetas: Floats, slack: Floats | float, *, units: float = 1) -> Mask:
        """For each step, do these values round to what was typed?"""
        with np.errstate(all="ignore"):
            near = np.abs(thetas - self.values) <= self.tolerance * units * 1.000001 + slack
            near &= np.isfinite(thetas)
            overflowed = ~(np.abs(thetas) < _HUGE).all(axis=1, keepdims=True)
        agrees = np.where(np.isinf(self.values), overflowed, near)
        return np.asarray((agrees | ~self.given).all(axis=1))


def read_claims(rows: Sequence[tuple[int, Typed, Typed]], weights: int) -> Claims:
    """Rows of (step, w, b). Either w or b may be left out."""
    if not 0 < len(rows) <= MAX_CLAIMS:
        raise InputError(f"Give between 1 and {MAX_CLAIMS:,} steps to check.")
    steps = np.array([whole_number(row[0], "The step", 0, MAX_STEPS) for row in rows])
    typed = [[*_entries(w, weights, "w"), *_entries(b, 1, "b")] for _, w, b in rows]
    given = np.array([[bool(text) for text in row] for row in typed])
    if not given.any(axis=1).all():
        raise InputError("Type the w or the b that you got.")
    numbers = np.array([[_number(text) for text in row] for row in typed])
    order = np.argsort(steps, kind="stable")
    return Claims(steps[order], numbers[order, :, 0], numbers[order, :, 1], given[order])


def _entries(typed: Typed, count: int, name: str) -> list[str]:
    if typed is None or (isinstance(typed, str) and not typed.strip()):
        return [""] * count
    if isinstance(typed, str):
        entries = [typed.strip(" []()")] if count == 1 else split_numbers(typed)
    else:
        entries = [str(entry) for entry in np.ravel(np.array(typed, dtype=object))]
    if len(entries) != count:
        raise InputError(f"{name} needs {counted(count, 'number')}, and you gave {len(entries)}.")
    return entries


def _number(text: str) -> tuple[float, float]:
    if not text:
        return 0.0, 0.0
    if _OVERFLOW.fullmatch(text.strip()):
        return np.inf, 0.0
    return parse_number(text), printed_tolerance(text)


def split_table(text: str, weights: int) -> list[tuple[int, Typed, Typed]]:
    """Rows of a pasted table (step, w, b) or of a printed log ("Iteration 3: … w: 1.2, b: 3").

    `read_table` will not do here, since the digits as typed matter.
    """
    rows: list[tuple[int, Typed, Typed]] = []
    places = list(range(1, weights + 2))  # of the weights and b, unless a header says otherwise
    for number, line in enumerate(text.splitlines(), 1):
        step, labelled = _LOG_STEP.search(line), dict(_LABELLED.findall(line))
        if step and labelled:
            w, b = (labelled.get(name, "").rstrip(",") for name in "wb")
            rows.append((int(step[1][:12]), w, b))
            continue
        if not re.match(r"[\s|]*\d", line):
            names = re.findall(r"[^\s,;|]+", line.lower())
            if weights == 1 and "w" in names and "b" in names and not rows:
                places = [names.index("w"), names.index("b")]
            continue
        cells = split_numbers(re.sub(r"[|\[\]]", " ", line))
        if len(cells) == 1:  # such as 1,520,320: in a table those commas separate
            cells = cells[0].split(",")
        if len(cells) < max(places):
            raise InputError(
                f"Line {number} has {counted(len(cells), 'number')}, but a line needs the step, "
                f"{counted(weights, 'weight')} and b."
            )
        *ws, b = (cells[place] if place < len(cells) else "" for place in places)
        rows.append((parse_count(cells[0]), ws, b))
    if not rows:
        raise InputError("No line of the table starts with a step number. Write: step, w, b.")
    return rows
