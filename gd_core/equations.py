"""An optimizer's rule written out, in symbols, in numbers or as Python.

The rule's own `update` is run on `Term`s, which record the arithmetic instead of doing it. What is
shown therefore cannot drift from what is computed.
"""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache

from gd_core.optimizers import Optimizer

SYMBOLS = {
    "rate": "α",
    "beta": "β",
    "beta1": "β₁",
    "beta2": "β₂",
    "decay": "ρ",
    "epsilon": "ε",
    "step": "step size",
}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "**": 3}
_PRINTED = {"-": "−", "*": "×"}


def _records(operator: str, *, reflected: bool = False) -> Callable[["Term", object], "Term"]:
    def method(self: "Term", other: object) -> "Term":
        term = other if isinstance(other, Term) else Term(repr(other))
        return Term(operator, (term, self) if reflected else (self, term))

    return method


@dataclass(eq=False)
class Term:
    """A name or a constant, or an operator with its two operands."""

    text: str
    operands: tuple["Term", ...] = ()
    name: str = ""  # set where the rule hands this result back by name

    __add__, __radd__ = _records("+"), _records("+", reflected=True)
    __sub__, __rsub__ = _records("-"), _records("-", reflected=True)
    __mul__, __rmul__ = _records("*"), _records("*", reflected=True)
    __truediv__, __rtruediv__ = _records("/"), _records("/", reflected=True)
    __pow__, __rpow__ = _records("**"), _records("**", reflected=True)

    def write(self, word: Callable[[str], str] = str, *, python: bool = False) -> str:
        """The right-hand side of this term's equation, with `word` standing in for each name."""

        def operand(term: Term, binding: int) -> str:
            if term.name or not term.operands:
                name = term.name or term.text
                text = word(name) if name.isidentifier() else name
                # −3 and 1e-5 would read wrongly under a power or after another sign.
                scientific = binding > _BINDING["**"] and text[0].isdigit() and "e" in text
                return f"({text})" if text[0] == "−" or scientific else text
            text = term.write(word, python=python)
            return text if _BINDING[term.text] >= binding else f"({text})"

        if not self.operands:
            return word(self.text)
        binding = _BINDING[self.text]
        left = operand(self.operands[0], binding + (self.text == "**"))
        right = operand(self.operands[1], binding + 1)
        if python:
            return f"{left}**{right}" if self.text == "**" else f"{left} {self.text} {right}"
        if self.text == "**":
            return {"0.5": f"√{left}", "2": f"{left}²"}.get(
                self.operands[1].text, f"{left}^{right}"
            )
        return f"{left} {_PRINTED.get(self.text, self.text)} {right}"


@cache
def equations(rule: type[Optimizer]) -> Mapping[str, Term]:
    """The rule's results by name, in order. What it remembers enters as `old_<name>`.

    >>> from gd_core.optimizers import Momentum
    >>> equations(Momentum)["velocity"].write(in_words)
    'β × old velocity + gradient'
    """
    symbolic = copy.copy(rule())
    for option in fields(rule):
        object.__setattr__(symbolic, option.name, Term(option.name))
    old = {name: Term(f"old_{name}") for name in rule.remembers}
    results = symbolic.update(Term("gradient"), Term("rate"), Term("k"), old)
    for name, term in results.items():
        term.name = name if term.operands else ""
    return results


def in_words(name: str) -> str:
    return SYMBOLS.get(name, name.replace("_", " "))
