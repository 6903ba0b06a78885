"""Everything that decides a run, apart from the data."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gd_core.arrays import finite_number, one_of, whole_number
from gd_core.costs import COSTS
from gd_core.errors import InputError
from gd_core.features import SCALINGS
from gd_core.limits import MAX_DEGREE, MAX_STEPS
from gd_core.optimizers import Optimizer, Plain


@dataclass(frozen=True)
class Settings:
    learning_rate: float | None = None  # None: a round number at or below half this data's limit
    steps: int = 100
    cost: str = "half_mse"
    start_w: float | Sequence[float] = 0.0  # one number, or one per feature
    start_b: float = 0.0
    fixed: str | None = None  # "w" or "b" stays at its start value
    scaling: str = "none"
    degree: int = 1
    optimizer: Optimizer = field(default_factory=Plain)
    batch_size: int | None = None  # None: every row
    shuffle: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        one_of(self.cost, "The cost", tuple(COSTS))
        one_of(self.fixed, "The fixed parameter", (None, "w", "b"))
        one_of(self.scaling, "The scaling", tuple(SCALINGS))
        if not isinstance(self.optimizer, Optimizer):
            raise InputError("The optimizer must be one from gd_core.optimizers, such as Adam().")
        if not isinstance(self.shuffle, bool):
            raise InputError("shuffle must be true or false.")

        # Plain Python values, so that equal settings compare and hash equal.
        checked = {
            "steps": whole_number(self.steps, "The number of steps", 0, MAX_STEPS),
            "start_w": _start_weights(self.start_w),
            "start_b": finite_number(self.start_b, "The start of b"),
            "degree": whole_number(self.degree, "The degree", 1, MAX_DEGREE),
            "seed": whole_number(self.seed, "The seed", 0, 2**32 - 1),
        }
        if self.learning_rate is not None:
            checked["learning_rate"] = positive_rate(self.learning_rate)
        if self.batch_size is not None:
            checked["batch_size"] = whole_number(self.batch_size, "The batch size", 1, 10**9)
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def batch_rows(self, rows: int) -> int:
        """How many of `rows` one step looks at."""
        return min(self.batch_size or rows, rows)


def positive_rate(value: object) -> float:
    rate = finite_number(value, "The learning rate")
    if rate <= 0:
        why = "a negative rate walks uphill" if rate < 0 else "a rate of 0 never moves"
        raise InputError(f"The learning rate must be above zero: {why}.")
    return rate


def _start_weights(value: object) -> float | tuple[float, ...]:
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    if not isinstance(value, list | tuple):
        return finite_number(value, "The start of w")
    return tuple(finite_number(entry, "The start of w") for entry in value)
