"""The current step, worked out as on a board."""

import numpy as np

from gd_core import Run
from gd_core.arrays import Floats
from gd_core.batches import steps_per_pass
from gd_core.costs import COSTS
from gd_core.equations import equations, in_words
from gd_core.formatting import ALL_DIGITS, counted, show, show_operand, show_polynomial
from gd_core.problem import Problem
from gd_core.slices import Parabola
from gd_core.track import state_at
from gd_core.working import RowWork, StepWork, work_rows, work_step
from gd_ui.text import Html, join, paragraph, strong, sums, table, tag


class Board:
    def __init__(self, problem: Problem, *, all_digits: bool = False) -> None:
        self.problem, self.symbols = problem, problem.symbols
        self.digits = ALL_DIGITS if all_digits else None
        self.free: list[int] = np.flatnonzero(problem.free).tolist()
        self.inputs = [symbol.replace("w", "x") for symbol in self.symbols[:-1]]

    def number(self, value: float) -> str:
        return show(value, self.digits)

    def operand(self, value: float) -> str:
        return show_operand(value, self.digits)

    def step(self, run: Run, k: int) -> Html:
        if k == 0:
            title, parts = "Step 0, worked out: the cost at the start", [self.cost(run.theta[0])]
        else:
            work = work_step(run, k)
            right = tag("div", self._step_size(work), self._update(work))
            title = f"Step {k:,}, worked out"
            parts = [
                self._residuals(work),
                tag("div", self._gradient(work), right, cls="gd-columns"),
            ]
        return tag(
            "section",
            tag("h2", title),
            *parts,
            self._new_point(run, k),
            cls="gd-follows-step",
            id="gd-board",
        )

    def cost(self, theta: Floats) -> Html:
        rows, cost = work_rows(self.problem, theta), COSTS[self.problem.settings.cost]
        total = self.number(rows.sum_of_squares)
        divided = f"{total} / {rows.divisor:,} = " * (rows.divisor != 1)
        line = join(
            [
                f"cost J = {cost.formula} = {divided}",
                strong(self.number(rows.sum_of_squares / rows.divisor)),
            ]
        )
        rows_note = f", where m = {rows.count:,} is the number of rows" * cost.averages
        note = paragraph(f"Σ means “add up over the rows”{rows_note}.", cls="gd-note")
        return join([self._model(theta), self._rows(rows, []), sums(line), note])

    def _model(self, theta: Floats) -> Html:
        terms = " + ".join(f"{w}·{x}" for w, x in zip(self.symbols, self.inputs, strict=False))
        numbers = show_polynomial(
            list(zip(theta.tolist(), [*self.inputs, ""], strict=True)), self.digits
        )
        names = ", ".join(
            f"{x} is {name}"
            for x, name in zip(self.inputs, self.problem.features.names, strict=True)
        )
        scaled = ", scaled" * (self.problem.settings.scaling != "none")
        return paragraph(
            f"The prediction is ŷ = {terms} + b = {numbers}, and the residual e = ŷ − y is how far "
            f"off it is. Here {names}{scaled}, and y is {self.problem.data.target_name}."
        )

    def _rows(self, work: RowWork, shares: list[int]) -> Html:
        with np.errstate(all="ignore"):
            summed = np.column_stack([work.residual**2, work.shares[:, shares]])
            totals = np.append(work.sum_of_squares, work.sum_of_shares[shares])
            rest = totals - summed.sum(axis=0)
        given = np.column_stack([work.x[:, :-1], work.y, work.prediction, work.residual])
        lines = [
            [f"{row + 1:,}", *map(self.number, values)]
            for row, values in zip(work.rows, np.hstack([given, summed]).tolist(), strict=True)
        ]
        blanks = [""] * given.shape[1]
        if hidden := work.count - len(work.rows):
            lines.append([f"the rest ({counted(hidden, 'row')})", *blanks, *map(self.number, rest)])
        lines.append(["sum Σ", *blanks, *map(self.number, totals)])
        header = ["row", *self.inputs, "y", "ŷ", "e = ŷ − y", "e²"]
        header += [f"{self._share(j)} (for {self.symbols[j]})" for j in shares]
        return table("Each row's arithmetic", header, lines, marked=len(lines) - 1)

    def _share(self, j: int) -> str:
        return f"e·{self.inputs[j]}" if j < len(self.inputs) else "e"

    def _residuals(self, work: StepWork) -> Html:
        parts = [
            tag("h3", f"1. Predict each row, with the values from step {work.k - 1:,}"),
            self._model(work.before),
        ]
        if not self.problem.full_batch:
            lap, place = divmod(work.k - 1, steps_per_pass(self.problem))
            parts.append(
                paragraph(
                    f"Only this batch counts: number {place + 1:,} of pass {lap + 1:,} "
                    "over the data."
                )
            )
        return join([*parts, self._rows(work.rows, self.free)])

    def _gradient(self, work: StepWork) -> Html:
        cost, m = COSTS[self.problem.settings.cost], work.rows.count
        top = 1 if cost.halves else 2
        symbolic, numeric = (f"({top}/m)", f"({top}/{m:,})") if cost.averages else ("2", "2")
        lines = [
            join(
                [
                    f"∂J/∂{self.symbols[j]} = {symbolic} × Σ{self._share(j)} = {numeric} × "
                    f"{self.operand(work.rows.sum_of_shares[j])} = ",
                    strong(self.number(work.value("gradient", j))),
                ]
            )
            for j in self.free
        ]
        name = self.symbols[self.free[0]]
        meaning = (
            f"The cost is J = {cost.formula}. Its derivative ∂J/∂{name} says how fast J rises as "
            f"{name} grows"
        )
        meaning += "; together the derivatives are the gradient." if len(self.free) > 1 else "."
        return tag(
            "div",
            tag("h3", "2. Add up the gradient that this step uses"),
            paragraph(meaning),
            sums(*lines),
            self._collapsed(work),
        )

    def _collapsed(self, work: StepWork) -> Html:
        if len(self.free) > 1 or not self.problem.full_batch:
            return Html()
        (j,), name = self.free, self.symbols[self.free[0]]
        p, q = Parabola(self.problem, work.before, (j,)).derivative
        formula, filled = (
            show_polynomial([(p, t), (q, "")], self.digits)
            for t in (name, self.operand(work.before[j]))
        )
        line = f"∂J/∂{name} = {formula} = {filled} = {self.number(work.value('gradient', j))}"
        return join(
            [paragraph("With one free parameter, the whole table collapses to:"), sums(line)]
        )

    def _step_size(self, work: StepWork) -> Html:
        rule = self.problem.settings.optimizer
        parts = [
            tag(
                "h3",
                "3. Turn it into a step size" + f", by {rule.name}'s rule" * bool(rule.remembers),
            )
        ]
        parts.append(paragraph(f"α is the learning rate. {rule.idea}"))
        for name, term in equations(type(rule)).items():
            lines = [
                join(
                    [
                        f"for {self.symbols[j]}: {work.in_numbers(name, j, self.digits)} = ",
                        strong(self.number(work.value(name, j))),
                    ]
                )
                for j in self.free
            ]
            parts.append(sums(f"{in_words(name)} = {term.write(in_words)}", *lines))
        return join(parts)

    def _update(self, work: StepWork) -> Html:
        after = state_at(work.run, np.array([work.k]))[0][0]
        lines = [
            join(
                [
                    f"new {self.symbols[j]} = {self.symbols[j]} − step size = "
                    f"{self.number(work.before[j])} − {self.operand(work.value('step', j))} = ",
                    strong(self.number(after[j])),
                ]
            )
            for j in self.free
        ]
        if fixed := self.problem.settings.fixed:
            lines.append(join([f"{fixed} is held fixed."]))
        together = ", all at the same moment" * (len(self.free) > 1)
        return join([tag("h3", f"4. Update{together}"), sums(*lines)])

    def _new_point(self, run: Run, k: int) -> Html:
        _, (cost,), (gradient,) = state_at(run, np.array([k]))
        slopes = ", ".join(f"∂J/∂{self.symbols[j]} = {self.number(gradient[j])}" for j in self.free)
        if k == 0:
            return paragraph(f"The gradient at the start is {slopes}. Press Next (→) to use it.")
        whose = "gradient" if self.problem.full_batch else "next batch's gradient"
        return paragraph(
            strong("At the new point"),
            f" the cost is {self.number(cost)} (it was {self.number(run.cost[k - 1])}). "
            f"The {whose} here, which the next step will use, is {slopes}.",
        )
