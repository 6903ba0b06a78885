"""The three ways in which courses write the cost. They differ only by a constant factor."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    label: str
    formula: str
    averages: bool
    halves: bool

    def divisor(self, rows: int) -> int:
        """What Σe² is divided by."""
        return (rows if self.averages else 1) * (2 if self.halves else 1)


COSTS = {
    "half_mse": Cost("Half the mean squared error", "Σe² / 2m", averages=True, halves=True),
    "mse": Cost("Mean squared error", "Σe² / m", averages=True, halves=False),
    "ssr": Cost("Sum of squared residuals", "Σe²", averages=False, halves=False),
}
