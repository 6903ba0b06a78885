"""Giving memory back when visitors leave."""

import ctypes
import gc
import sys
import threading

import pyarrow as pa
import streamlit as st

from gd_ui.memo import SHARED

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_DELAY = 5.0  # a class leaves together, and one sweep serves them all
_sweep_due = threading.Lock()


def _ask_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), function, None)):
        call(*arguments)


# Every rerun is a new thread, and both Arrow's allocator and glibc's hoard memory for each one.
pa.set_memory_pool(pa.system_memory_pool())
_ask_glibc("mallopt", _M_MMAP_THRESHOLD, 4_000_000)
_ask_glibc("mallopt", _M_TRIM_THRESHOLD, 4_000_000)  # left alone, it grows to 64 MB


def _left(visit_id: str) -> None:
    SHARED.forget(visit_id)
    if _sweep_due.acquire(blocking=False):
        timer = threading.Timer(_DELAY, _sweep)
        timer.daemon = True
        timer.start()


@st.cache_resource(scope="session", on_release=_left, show_spinner=False)
def watch_for(visit_id: str) -> str:
    """Streamlit releases a session's resources as soon as its browser disconnects."""
    return visit_id


def _sweep() -> None:
    _sweep_due.release()
    gc.collect()  # reruns no longer do this: see postScriptGC in the config
    _ask_glibc("malloc_trim", 0)  # glibc keeps freed memory until it is asked
