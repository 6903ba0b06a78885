"""Where the data came from, and undo and redo for its changes, within a budget of bytes."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gd_core.lab.changes import Changed, with_edited_sheet
from gd_core.lab.experiment import Experiment

BUDGET = 12_000_000
_OVERHEAD = 20_000  # what an experiment holds beside its cells


@dataclass(frozen=True)
class Upload:
    """Kept so that another sheet, first row or decimal mark can be chosen."""

    name: str
    raw: bytes
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Arrival:
    """The data as it was before any edit."""

    experiment: Experiment
    upload: Upload | None = None


class Snapshot(NamedTuple):
    experiment: Experiment
    arrival: Arrival


@dataclass(eq=False)
class Desk:
    """An experiment with its past. A lesson gets a desk of its own."""

    experiment: Experiment
    arrival: Arrival
    past: list[Snapshot] = field(default_factory=list)
    future: list[Snapshot] = field(default_factory=list)

    @classmethod
    def holding(cls, experiment: Experiment) -> "Desk":
        return cls(experiment, Arrival(experiment))

    def record(self) -> None:
        """Call before a change. The oldest entries go first; the latest stays whatever its size."""
        self.past.append(Snapshot(self.experiment, self.arrival))
        self.future.clear()
        while len(self.past) > 1 and self.nbytes > BUDGET:
            del self.past[0]

    def undo(self) -> Changed:
        return self._move(self.past, self.future)

    def redo(self) -> Changed:
        return self._move(self.future, self.past)

    def reset(self) -> Changed:
        self.record()
        return self._return_to(Snapshot(self.arrival.experiment, self.arrival))

    def _move(self, source: list[Snapshot], destination: list[Snapshot]) -> Changed:
        if not source:
            return Changed(self.experiment)
        destination.append(Snapshot(self.experiment, self.arrival))
        return self._return_to(source.pop())

    def _return_to(self, snapshot: Snapshot) -> Changed:
        """Taking back an edit leaves the settings alone. Other data brings its own settings."""
        now, then = self.experiment, snapshot.experiment
        same_data = snapshot.arrival is self.arrival and then.sheet.chosen == now.sheet.chosen
        self.arrival = snapshot.arrival
        return with_edited_sheet(now, then.sheet) if same_data else Changed(then)

    @property
    def nbytes(self) -> int:
        """Of the history alone."""
        entries = (*self.past, *self.future)
        arrivals = {entry.arrival for entry in entries} - {self.arrival}
        experiments = [entry.experiment for entry in entries] + [a.experiment for a in arrivals]
        files = sum(len(arrival.upload.raw) for arrival in arrivals if arrival.upload)
        return files + sum(experiment.sheet.nbytes + _OVERHEAD for experiment in experiments)

    def displaced_work(self) -> Experiment | None:
        """The user's own data that was last replaced by other data."""
        others = (entry for entry in reversed(self.past) if entry.arrival is not self.arrival)
        return next((e.experiment for e in others if e.experiment.sheet.origin is None), None)
