"""Valid data that numerical code tends to get wrong."""

import numpy as np

from gd_core.lab.sheet import Sheet

_X = np.array([1.0, 2, 4, 5, 9, 11])
_Y = np.array([3.0, 5, 4, 9, 11, 16])
_WIDE = np.random.default_rng(0).normal(size=(3, 5))

AWKWARD = {
    "one row": ([[2.0]], [5.0]),
    "constant x": (np.full((6, 1), 0.1), _Y),
    "zero x": (np.zeros((6, 1)), _Y),
    "zero y": (_X[:, None], 0 * _Y),
    "perfect fit": (_X[:, None], 2 * _X + 1),
    "tiny": (_X[:, None] * 1e-12, _Y * 1e-12),
    "huge": (_X[:, None] * 1e12, _Y * 1e12),
    "tiny x, huge y": (_X[:, None] * 1e-12, _Y * 1e12),
    "unix times": (1.7e9 + _X[:, None] * 60, _Y),
    "duplicate columns": (np.column_stack([_X, _X]), _Y),
    "more features than rows": (_WIDE, _Y[:3]),
}


def awkward_sheet(name):
    cells = np.column_stack(AWKWARD[name])
    n = cells.shape[1] - 1
    names = (*(f"c{j}" for j in range(n)), "y")
    return Sheet(name, names, ("",) * (n + 1), cells, tuple(range(n)), n)
