"""Sessions are threads that share one interpreter, and get on faster by taking turns.

Quick reruns go one at a time, in order of arrival. Long work has the time that is left over.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np  # noqa: F401 (its BLAS must be loaded before it can be limited)
from threadpoolctl import threadpool_limits

# The matrices are small. Idle BLAS threads would spin, on cores that other visitors need.
threadpool_limits(1, "blas")

_LONGEST_WAIT = 0.3  # then anybody goes on regardless, so that a busy server starves nobody
_NAP = 0.005
_IDLE = 0.0001  # seconds of CPU, between two looks, that count as doing nothing


class _LongWork(threading.local):
    own_cpu = other_cpu = 0.0  # at this thread's last look


_line: list[int] = []
_changed = threading.Condition()
_long_work = _LongWork()
_long_cpu = _last_finish = 0.0


@contextmanager
def quick_rerun() -> Iterator[None]:
    global _last_finish
    me = threading.get_ident()
    with _changed:
        _line.append(me)
        _changed.wait_for(lambda: _line[0] == me, _LONGEST_WAIT)
    try:
        yield
    finally:
        _last_finish = time.monotonic()
        leave_the_line()


def leave_the_line() -> None:
    with _changed:
        if threading.get_ident() in _line:
            _line.remove(threading.get_ident())
            _changed.notify_all()


def give_way() -> None:
    """Called now and then by work that has turned out to be long."""
    leave_the_line()
    deadline = time.monotonic() + _LONGEST_WAIT
    while (_server_is_busy() or _line) and time.monotonic() < deadline:
        time.sleep(_NAP)


def _server_is_busy() -> bool:
    """Has anything but long work used the CPU since the last look, with visitors about?

    Streamlit's own threads start each rerun and send its messages. They give up the interpreter at
    every socket call, and would wait milliseconds each time to get it back from a numpy loop.
    """
    global _long_cpu
    with _changed:
        own = time.thread_time()
        _long_cpu += own - _long_work.own_cpu
        before, other = _long_work.other_cpu, time.process_time() - _long_cpu
    _long_work.own_cpu, _long_work.other_cpu = own, other
    visitors_about = time.monotonic() < _last_finish + _LONGEST_WAIT
    return visitors_about and before > 0 and other - before > _IDLE
