"""The one frozen value that every page shows."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from gd_core.arrays import finite_number, one_of, whole_number
from gd_core.bowl import Bowl, analyze
from gd_core.dataset import Dataset
from gd_core.errors import InputError
from gd_core.lab.sheet import Sheet
from gd_core.limits import MAX_LOOP_STEPS, MAX_STEPS
from gd_core.optimizers import Optimizer
from gd_core.settings import Settings, positive_rate

PAGES = (
    "Home",
    "Dataset",
    "Cost",
    "Step_through",
    "Learning_rate",
    "Scaling",
    "Optimizers",
    "Check_my_work",
)
COST_VIEWS = ("hand", "slices", "contours", "field", "3d", "curve")
TABLE_LAYOUTS = ("steps", "log")
MAX_RACERS = 8
LONGEST_TEXT = 100_000


@dataclass(frozen=True)
class Entrant:
    """One runner in the race of optimizers."""

    optimizer: Optimizer
    learning_rate: float
    batch_size: int | None = None

    def __post_init__(self) -> None:
        self.apply_to(Settings())

    def apply_to(self, settings: Settings) -> Settings:
        return replace(settings, **vars(self))


@dataclass(frozen=True)
class View:
    """What the pages are showing, beyond the data and the settings."""

    step: int = 0
    plane: tuple[int, ...] = (0, 1)  # the two parameters through which the bowl is sliced
    predict_at: str = ""  # as typed
    all_digits: bool = False
    table_layout: str = "steps"
    cost_view: str = "hand"
    hand: tuple[float, ...] | None = None  # θ fitted by hand; None until it leaves the start
    zoom_end: bool = False
    equal_axes: bool = False
    log_cost: bool = False
    rates: tuple[float, ...] = ()
    entrants: tuple[Entrant, ...] = ()
    race_length: int = 200
    by_passes: bool = False
    claim_step: str = ""  # these four as typed, since the digits matter
    claim_w: str = ""
    claim_b: str = ""
    claim_table: str = ""
    lesson: str | None = None
    moment: int = 0

    def __post_init__(self) -> None:
        whole_number(self.step, "The step", 0, MAX_STEPS)
        whole_number(self.race_length, "The length of the race", 1, MAX_LOOP_STEPS)
        one_of(self.cost_view, "The view of the cost", COST_VIEWS)
        one_of(self.table_layout, "The table's layout", TABLE_LAYOUTS)
        if max(len(self.rates), len(self.entrants)) > MAX_RACERS:
            raise InputError(f"At most {MAX_RACERS} can race at once. Remove one first.")
        for rate in self.rates:
            positive_rate(rate)
        for value in self.hand or ():
            finite_number(value, "A parameter")
        typed = (self.predict_at, self.claim_step, self.claim_w, self.claim_b, self.claim_table)
        if sum(map(len, typed)) > LONGEST_TEXT:
            raise InputError(f"The limit for typed text is {LONGEST_TEXT:,} characters.")


@dataclass(frozen=True)
class Experiment:
    """Making one checks that it can run, so a bad change never replaces a good experiment."""

    sheet: Sheet
    settings: Settings
    view: View
    bowl: Bowl = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        bowl = analyze(self.data, self.settings)
        bowl.problem.require_steps_fit()
        positive_rate(self.settings.learning_rate)
        count, plane = len(bowl.best), self.view.plane
        if len(set(plane)) != 2 or len(plane) != 2 or not all(0 <= j < count for j in plane):
            raise InputError("A slice of the bowl needs two different parameters.")
        if self.view.hand is not None:
            if len(self.view.hand) != count:
                raise InputError("The line fitted by hand has the wrong number of parameters.")
            *w, b = self.view.hand
            analyze(self.data, replace(self.settings, start_w=w, start_b=b))
        object.__setattr__(self, "bowl", bowl)

    @property
    def data(self) -> Dataset:
        return self.sheet.data

    @property
    def rate(self) -> float:
        return positive_rate(self.settings.learning_rate)

    def viewing(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))
