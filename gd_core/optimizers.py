"""The rules that turn a gradient into a step. Equations and defaults follow `torch.optim`.

Every rule is a frozen dataclass whose fields are its options. `update` returns what it worked out,
by name and in order, ending with the "step" to subtract from the parameters. The pages, the worked
arithmetic and the exported scripts are all made from that one method.

>>> Momentum(beta=0.5).update(gradient=4.0, rate=0.5, k=2, old={"velocity": 2.0})
{'velocity': 5.0, 'step': 2.5}
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from gd_core.arrays import finite_number
from gd_core.errors import InputError

# One number, an array with one entry per parameter, or a term that is being written out.
Value = Any
Named = Mapping[str, Value]

RULES: dict[str, type["Optimizer"]] = {}


@dataclass(frozen=True)
class Optimizer(ABC):
    idea: ClassVar[str]  # one sentence for a beginner
    remembers: ClassVar[tuple[str, ...]] = ()  # results handed to the next step; they start at 0
    # Is the step a fixed weighted sum of gradient and memory? Then long runs take the fast path.
    linear: ClassVar[bool] = False
    # Other rules move by about the rate, however steep the slope: a good rate is this share of
    # the way to go.
    stride: ClassVar[float] = 0.1

    def __init_subclass__(cls) -> None:
        RULES[cls.__name__] = cls

    def __post_init__(self) -> None:
        for option in fields(self):
            value = finite_number(getattr(self, option.name), option.name)
            if not 0 <= value < 1 or (option.name == "epsilon" and value == 0):
                lowest = "above 0" if option.name == "epsilon" else "at least 0"
                raise InputError(f"{option.name} must be {lowest} and below 1, not {value:g}.")
            object.__setattr__(self, option.name, value)

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def update(self, gradient: Value, rate: Value, k: Value, old: Named) -> Named:
        """Work out step number `k` (from 1), given what the last step remembered."""

    def rate_limit(self, curvature: float) -> float | None:
        """The rate above which full batches diverge on this curvature, if there is such a rate."""
        return None


@dataclass(frozen=True)
class Plain(Optimizer):
    """step = α·g"""

    idea = "Steps straight downhill, by the rate times the slope."
    linear = True

    def update(self, gradient: Value, rate: Value, k: Value, old: Named) -> Named:
        return {"step": rate * gradient}

    def rate_limit(self, curvature: float) -> float:
        return 2 / curvature


@dataclass(frozen=True)
class Momentum(Optimizer):
    """v ← β·v + g;  step = α·v"""

    beta: float = 0.9

    idea = "Keeps a velocity, so it gathers speed along a valley and zigzags cancel."
    remembers = ("velocity",)
    linear = True

    def update(self, gradient: Value, rate: Value, k: Value, old: Named) -> Named:
        velocity = self.beta * old["velocity"] + gradient
        return {"velocity": velocity, "step": rate * velocity}

    def rate_limit(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / curvature


@dataclass(frozen=True)
class Nesterov(Optimizer):
    """v ← β·v + g;  step = α·(g + β·v)"""

    beta: float = 0.9

    idea = "Momentum that looks one step ahead, so it brakes sooner."
    remembers = ("velocity",)
    linear = True

    def update(self, gradient: Value, rate: Value, k: Value, old: Named) -> Named:
        velocity = self.beta * old["velocity"] + gradient
        return {"velocity": velocity, "step": rate * (gradient + self.beta * velocity)}

    def rate_limit(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / (1 + 2 * self.beta) / curvature


@dataclass(frozen=True)
class AdaGrad(Optimizer):
    """s ← s + g²;  step = α·g / (√s + ε)"""

    epsilon: float = 1e-10

    idea = "Divides each slope by the size of all its slopes so far, so steps keep shrinking."
    remembers = ("sum_of_squares",)
    stride = 1.0

    def update(self, gradient: Value, rate: Value, k: Value, old: Named) -> Named:
        squares = old["sum_of_squares"] + gradient**2
        return {"sum_of_squares": squares, "step": rate * gradient / (squares**0.5 + self.epsilon)}


@dataclass(frozen=True)
class RMSProp(Optimizer):
    """s ← ρ·s + (1 − ρ)·g²;  step = α·g / (√s + ε)"""

    decay: float = 0.99
    epsilon: float = 1e-8

    idea = "Divides each slope by the size of its recent slopes, so steep and flat move alike."
    remembers = ("mean_square",)
    stride = 0.02

    def update(self, gradient: Value, rate: Value, k: Value, old: Named) -> Named:
        squares = self.decay * old["mean_square"] + (1 - self.decay) * gradient**2
        return {"mean_square": squares, "step": rate * gradient / (squares**0.5 + self.epsilon)}


@dataclass(frozen=True)
class Adam(Optimizer):
    """m ← β₁·m + (1 − β₁)·g;  s ← β₂·s + (1 − β₂)·g²;  step = α·m̂ / (√ŝ + ε)"""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    idea = "Momentum and RMSProp together, with a bias correction because both averages start at 0."
    remembers = ("mean_gradient", "mean_square")
    stride = 1.0

    def update(self, gradient: Value, rate: Value, k: Value, old: Named) -> Named:
        mean = self.beta1 * old["mean_gradient"] + (1 - self.beta1) * gradient
        squares = self.beta2 * old["mean_square"] + (1 - self.beta2) * gradient**2
        corrected_mean = mean / (1 - self.beta1**k)
        corrected_squares = squares / (1 - self.beta2**k)
        return {
            "mean_gradient": mean,
            "mean_square": squares,
            "corrected_gradient": corrected_mean,
            "corrected_square": corrected_squares,
            "step": rate * corrected_mean / (corrected_squares**0.5 + self.epsilon),
        }
