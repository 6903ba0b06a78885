"""A copy of the experiment in the visitor's own tab, for a reload or a restart of the server."""

from typing import Any
from weakref import WeakKeyDictionary

from gd_core import InputError
from gd_core.lab.document import write_data, write_setup
from gd_core.lab.experiment import Experiment
from gd_core.lab.lessons import moment_of
from gd_core.lab.saving import MAX_PACKED_CELLS, open_packed, pack, stored_cells
from gd_core.lab.sheet import Sheet
from gd_ui import components, session

LONGEST_KEPT = 200_000  # characters of packed data
_packed: WeakKeyDictionary[Sheet, str] = WeakKeyDictionary()


def packed_data(sheet: Sheet) -> str:
    """Empty if the data is too large to keep."""
    if stored_cells(sheet) > MAX_PACKED_CELLS:
        return ""
    if sheet not in _packed:
        packed = pack({"data": write_data(sheet)})
        _packed[sheet] = packed if len(packed) <= LONGEST_KEPT else ""
    return _packed[sheet]


def keep() -> None:
    here = session.visit()
    wanted = {"current": here.experiment, "own": here.own}
    items = {}
    for name, experiment in wanted.items():
        items[f"{name} setup"] = pack(write_setup(experiment, here.page)) if experiment else ""
        items[f"{name} data"] = packed_data(experiment.sheet) if experiment else ""
    # Data goes in an element of its own, which Streamlit does not send again while it is unchanged.
    for part in ("setup", "data"):
        share = {name: text for name, text in items.items() if name.endswith(part)}
        data = {"items": share, "restored": here.restored, "speaks": part == "setup"}
        components.mount("keeper", data, _restore, key=f"keeper-{part}")


def _restore(report: dict[str, Any]) -> None:
    here = session.visit()
    if here.restored:
        return
    here.restored = True
    with session.attempt():
        kept, own = (_open(report["items"], name) for name in ("current", "own"))
        if kept is None:
            return
        if here.history.past or here.own:  # a link came first; what the tab held can be undone to
            here.history.past[:1] = [own or kept]
            here.own = here.own and (own or kept)
            return
        session.adopt(kept)
        here.own, here.original = own, own or kept


def _open(items: dict[str, str], name: str) -> Experiment | None:
    setup, data = items.get(f"{name} setup"), items.get(f"{name} data")
    if setup and not data:
        session.notify("Your data was too large for this tab to keep. Please open it again.")
    if not setup or not data:
        return None
    try:
        experiment = open_packed(setup, data).experiment
        if experiment.view.lesson is not None:
            moment_of(experiment.view)
        return experiment
    except InputError as error:
        raise InputError(f"What this tab had kept could not be opened. {error}") from None
