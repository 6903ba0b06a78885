"""Sessions are threads that share one interpreter, so long work gives way to quick reruns."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np  # noqa: F401 (its BLAS must be loaded before it can be limited)
from threadpoolctl import threadpool_limits

# The matrices are small. Idle BLAS threads would spin, on cores that other visitors need.
threadpool_limits(1, "blas")

_LONGEST_WAIT = 0.3  # then long work goes on a little, so that a busy server cannot starve it
_quick: set[int] = set()
_changed = threading.Condition()


@contextmanager
def quick_rerun() -> Iterator[None]:
    with _changed:
        _quick.add(threading.get_ident())
    try:
        yield
    finally:
        _no_longer_quick()


def give_way() -> None:
    """Called now and then by work that has turned out to be long."""
    _no_longer_quick()
    with _changed:
        _changed.wait_for(lambda: not _quick, _LONGEST_WAIT)


def _no_longer_quick() -> None:
    with _changed:
        _quick.discard(threading.get_ident())
        _changed.notify_all()
