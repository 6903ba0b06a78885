"""Giving memory back when visitors leave."""

import ctypes
import gc
import sys
import threading

import pyarrow as pa
import streamlit as st

from gd_ui.memo import SHARED

# Every rerun is a new thread, and Arrow's own allocator hoards memory for each one.
pa.set_memory_pool(pa.system_memory_pool())

_DELAY = 5.0  # a class leaves together, and one sweep serves them all
_sweep_due = threading.Lock()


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
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps freed memory until it is asked
