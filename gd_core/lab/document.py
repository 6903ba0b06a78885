"""The versioned format that links and saved files share. See docs/links-and-files.md.

Every field is written out and every field is required, so no default can change a document's
meaning. To add a field to `Settings` or `View`: raise VERSION, and fill it in by a migration.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from gd_core.arrays import one_of
from gd_core.errors import InputError
from gd_core.lab.examples import example_sheet
from gd_core.lab.experiment import PAGES, Experiment, View
from gd_core.lab.generator import Recipe
from gd_core.lab.sheet import Sheet, generated
from gd_core.optimizers import RULES, Optimizer
from gd_core.settings import Settings

FORMAT = "gradient-descent-lab"
VERSION = 1

Json = dict[str, Any]
MIGRATIONS: dict[int, Callable[[Json], Json]] = {}  # from that version to the next


class Opened(NamedTuple):
    experiment: Experiment
    page: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Column:
    name: str
    unit: str
    values: list[Any]


@dataclass(frozen=True)
class _Table:
    title: str
    columns: tuple[_Column, ...]
    x: tuple[int, ...]
    y: int


def write_setup(experiment: Experiment, page: str) -> Json:
    """The document without its data, which can be large and seldom changes."""
    settings, view = _write(experiment.settings), _write(experiment.view)
    return {"format": FORMAT, "version": VERSION, "page": page, "settings": settings, "view": view}


def write_data(sheet: Sheet) -> Json:
    if isinstance(sheet.origin, str):
        return {"example": sheet.origin}
    if sheet.origin:
        return {"generator": _write(sheet.origin)}
    columns = (
        _Column(name, unit, [None if math.isnan(value) else value for value in cells.tolist()])
        for name, unit, cells in zip(sheet.names, sheet.units, sheet.cells.T, strict=True)
    )
    return {"table": _write(_Table(sheet.title, tuple(columns), sheet.features, sheet.target))}


def write_document(experiment: Experiment, page: str) -> Json:
    return {**write_setup(experiment, page), "data": write_data(experiment.sheet)}


def read_document(document: object) -> Opened:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a saved Gradient Descent Lab experiment.")
    version = _read(int, document.get("version"), "version")
    if version > VERSION:
        raise InputError(
            f"This experiment was saved by a newer release (format {version}; this one reads up "
            f"to {VERSION}). Update Gradient Descent Lab to open it."
        )
    if version < 1:
        raise _damaged("version")
    for older in range(version, VERSION):
        document = MIGRATIONS[older](document)

    one_of(document.get("page"), "The page", PAGES)
    settings = _read(Settings, document.get("settings"), "settings")
    view = _read(View, document.get("view"), "view")
    return Opened(Experiment(_read_data(document.get("data")), settings, view), document["page"])


def _read_data(data: object) -> Sheet:
    match data:
        case {"example": str(name)}:
            return example_sheet(name)
        case {"generator": recipe}:
            return generated(_read(Recipe, recipe, "generator"))
        case {"table": raw}:
            table: _Table = _read(_Table, raw, "table")
        case _:
            raise _damaged("data")
    values = [column.values for column in table.columns]
    kinds = {type(value) for column in values for value in column}
    if len(set(map(len, values))) != 1 or not kinds <= {int, float, NoneType}:
        raise _damaged("table.columns.values")
    cells = np.array(values, dtype=float).T
    if np.isinf(cells).any():
        raise _damaged("table.columns.values")
    names, units = zip(*((column.name, column.unit) for column in table.columns), strict=True)
    return Sheet(table.title, names, units, cells, table.x, table.y)


def _write(value: Any) -> Any:
    if is_dataclass(value):
        named = {"name": value.name} if isinstance(value, Optimizer) else {}
        return named | {field.name: _write(getattr(value, field.name)) for field in fields(value)}
    return [_write(entry) for entry in value] if isinstance(value, tuple) else value


def _read(kind: Any, raw: Any, where: str) -> Any:
    """`raw` as the annotated type `kind`. Nothing is guessed or left to a default."""
    if isinstance(kind, UnionType):
        first, second = get_args(kind)
        takes_second = raw is None if second is NoneType else isinstance(raw, list)
        return _read(second if takes_second else first, raw, where)
    if get_origin(kind) in (tuple, Sequence) and isinstance(raw, list):
        return tuple(_read(get_args(kind)[0], entry, where) for entry in raw)
    if is_dataclass(kind) and isinstance(raw, dict):
        return _read_record(kind, raw, where)
    if kind is float and type(raw) is int:
        return float(raw)
    if type(raw) is not (get_origin(kind) or kind):
        raise _damaged(where)
    if isinstance(raw, str):
        raw.encode()  # JSON can spell half a character, which no page could show
    return raw


def _read_record(kind: Any, raw: Json, where: str) -> Any:
    if kind is Optimizer:
        one_of(raw.get("name"), "The optimizer", tuple(RULES))
        kind = RULES[raw["name"]]
    kinds, values = get_type_hints(kind), {}
    for field in fields(kind):
        if field.name not in raw:
            raise _damaged(f"{where}.{field.name}")
        values[field.name] = _read(kinds[field.name], raw[field.name], f"{where}.{field.name}")
    return kind(**values)


def _damaged(where: str) -> InputError:
    return InputError(f"The experiment is damaged: “{where}” is missing or of the wrong kind.")
