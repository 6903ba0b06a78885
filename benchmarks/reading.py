"""How fast `read_table` is beside `pandas.read_csv`, and how it grows with the rows."""

import io
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.report import Result
from gd_core.reading import read_table

_REPEATS = 7


def clean_csv(rows: int) -> bytes:
    rng = np.random.default_rng(0)
    area = rng.uniform(20, 300, rows).round(1)
    price = (area * 3000 + rng.normal(0, 9000, rows)).round(2)
    frame = pd.DataFrame({"area": area, "rooms": rng.integers(1, 9, rows), "price": price})
    return frame.to_csv(index=False).encode()


def messy_csv(rows: int) -> bytes:
    """The same numbers with a title, semicolons, decimal commas, currency, gaps and a footer."""
    lines = ["Flats sold in 2024;;", ";;", "Fläche;Zimmer;Preis"]
    table = pd.read_csv(io.BytesIO(clean_csv(rows)))
    for row, (area, rooms, price) in enumerate(table.itertuples(index=False)):
        line = f"{area};{'N/A' if row % 89 == 5 else rooms};{price:,.2f} €"
        lines.append(line.translate(str.maketrans(".,", ",.")))
    return "\r\n".join([*lines, "Source: the land registry"]).encode("utf-8-sig")


def _time_ratio(ours: Callable[[], object], theirs: Callable[[], object]) -> float:
    """Best times, taken in turns, so that a busy moment slows both alike."""
    best = [float("inf"), float("inf")]
    for _ in range(_REPEATS):
        for place, work in enumerate((ours, theirs)):
            start = time.perf_counter()
            work()
            best[place] = min(best[place], time.perf_counter() - start)
    return best[0] / best[1]


# Arrow's buffers point at the pool that they came from, so a pool must outlive them all.
_POOLS: list[pa.MemoryPool] = []


def _peak_bytes(raw: bytes) -> int:
    """Python's and NumPy's peak plus Arrow's, which keeps its own count."""
    usual = pa.default_memory_pool()
    _POOLS.append(pa.proxy_memory_pool(usual))
    pa.set_memory_pool(_POOLS[-1])
    tracemalloc.start()
    try:
        read_table(raw)
        return int(tracemalloc.get_traced_memory()[1] + _POOLS[-1].max_memory())
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(usual)


def measure() -> list[Result]:
    clean, messy = clean_csv(100_000), messy_csv(100_000)
    small, large = messy_csv(25_000), messy_csv(250_000)

    def against_pandas(raw: bytes) -> float:
        return _time_ratio(lambda: read_table(raw), lambda: pd.read_csv(io.BytesIO(clean)))

    slowdown = _time_ratio(lambda: read_table(large), lambda: read_table(small))
    return [
        Result("clean 100,000-row CSV against pandas.read_csv", against_pandas(clean), 3),
        Result("messy CSV against pandas.read_csv on the clean one", against_pandas(messy), 10),
        Result("time per row, 250,000 rows against 25,000", slowdown / 10, 1.5),
        Result("memory per row, likewise", _peak_bytes(large) / _peak_bytes(small) / 10, 1.5),
    ]
