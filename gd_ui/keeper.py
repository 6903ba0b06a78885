"""A copy of the experiment in the visitor's own tab, for a reload or a restart of the server."""

from typing import Any
from weakref import WeakKeyDictionary

from gd_core import InputError
from gd_core.lab.document import write_data, write_setup
from gd_core.lab.experiment import Experiment
from gd_core.lab.history import Arrival, Desk, Snapshot
from gd_core.lab.lessons import moment_of
from gd_core.lab.saving import MAX_PACKED_CELLS, open_packed, pack, stored_cells
from gd_core.lab.sheet import Sheet
from gd_ui import components, session

LONGEST_KEPT = 200_000  # characters of packed data
_KEPT = ("current", "own", "earlier")  # on show; set aside for a lesson; what Undo would bring back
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
    earlier = (here.own or here.desk).displaced_work()
    wanted = {"current": here.experiment, "own": here.own and here.own.experiment}
    if earlier and 0 < len(packed_data(earlier.sheet)) < LONGEST_KEPT // 4:
        wanted["earlier"] = earlier
    items = {}
    for name in _KEPT:
        experiment = wanted.get(name)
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
    try:
        current, own, earlier = (_open(report["items"], name) for name in _KEPT)
    except InputError as error:
        session.notify(f"What this tab had kept could not be opened. {error}")
        return
    if current is None:
        return

    kept = Desk.holding(own or current)
    kept.past = [Snapshot(earlier, Arrival(earlier))] if earlier else []
    if kept.experiment.view.lesson is not None:  # their own data was too large to keep
        kept = here.own or here.desk
    if here.own is not None:  # a link to a lesson came first
        here.own = kept
    elif here.desk.past:  # another link did: what the tab held can be undone to
        here.desk.past[:1] = [Snapshot(kept.experiment, kept.arrival)]
    else:
        session.use_desk(kept)
        if current.view.lesson is not None:
            session.enter_lesson(current)


def _open(items: dict[str, str], name: str) -> Experiment | None:
    setup, data = items.get(f"{name} setup"), items.get(f"{name} data")
    if setup and not data:
        session.notify("Your data was too large for this tab to keep. Please open it again.")
    if not setup or not data:
        return None
    experiment = open_packed(setup, data).experiment
    if experiment.view.lesson is not None:
        moment_of(experiment.view)  # refuses a lesson that this copy no longer has
    return experiment
