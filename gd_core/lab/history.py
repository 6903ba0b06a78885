"""Undo and redo for changes of data, within a budget of bytes."""

from dataclasses import dataclass, field

from gd_core.lab.experiment import Experiment

BUDGET = 12_000_000
_OVERHEAD = 20_000  # what an experiment holds beside its cells


@dataclass
class History:
    past: list[Experiment] = field(default_factory=list)
    future: list[Experiment] = field(default_factory=list)

    def record(self, replaced: Experiment) -> None:
        """The oldest entries go first. The latest stays whatever its size: no work is lost."""
        self.past.append(replaced)
        self.future.clear()
        while len(self.past) > 1 and self.nbytes > BUDGET:
            del self.past[0]

    def undo(self, current: Experiment) -> Experiment:
        return _swap(current, self.past, self.future)

    def redo(self, current: Experiment) -> Experiment:
        return _swap(current, self.future, self.past)

    @property
    def nbytes(self) -> int:
        return sum(entry.sheet.nbytes + _OVERHEAD for entry in (*self.past, *self.future))


def _swap(
    current: Experiment, source: list[Experiment], destination: list[Experiment]
) -> Experiment:
    if not source:
        return current
    destination.append(current)
    return source.pop()
