"""Every control on every page in real Chromium, as a ratio to the floor measured beside it."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from playwright.sync_api import Browser

from benchmarks import scenes
from benchmarks.harness import chromium, serving
from benchmarks.report import Result
from benchmarks.stopwatch import Tab

Scene = Callable[[Tab], Iterator[scenes.Control]]
SCENES: dict[str, tuple[Scene, float]] = {  # with the most that a change may take, in floors
    "Home": (scenes.home, 2.5),
    "Step_through": (scenes.step_through, 2.5),
    "Cost": (scenes.cost, 2.5),
    "Learning_rate": (scenes.learning_rate, 4),
    "Scaling": (scenes.scaling, 4),
    "Optimizers": (scenes.optimizers, 4),
    "Dataset": (scenes.dataset, 2.5),
    "Check_my_work": (scenes.check_my_work, 5),
}
CHARTS = {
    "Dataset": 1,
    "Cost": 2,
    "Step through": 3,
    "Learning rate": 5,
    "Scaling": 3,
    "Optimizers": 3,
    "Check my work": 0,
    "Home": 3,
}
# Shapes that are promised nothing but a bounded message, except the typical ones.
SHAPES: dict[str, tuple[int, int, dict[str, object], float | None]] = {
    "diverging": (1000, 1, {"Learning rate α": 3}, 2.5),
    "Adam": (1000, 1, {"Optimizer": "Adam"}, 2.5),
    "mini-batches": (1000, 1, {"Rows per step": 32}, 2.5),
    "degree 10": (1000, 1, {"Polynomial degree": "10"}, 2.5),
    "50 features": (1000, 50, {}, 2.5),
    "a million steps": (1000, 1, {"Steps": 1_000_000}, None),
}


class Bench:
    def __init__(self, browser: Browser, url: str, floor_url: str) -> None:
        self.browser, self.url = browser, url
        self.floor_tab, self.floors = Tab(browser, floor_url), list[float]()
        self.heaviest = (0, "")

    def floor(self) -> float:
        """Measured again before each scene, since a shared machine drifts."""
        rates = (1 + (15 * len(self.floors) + i) / 400 for i in range(15))
        self.floors.append(self.floor_tab.median(scenes.typing(self.floor_tab, "Rate", *rates)).ms)
        return statistics.median(self.floors[-3:])

    def open(self, page: str, rows: int, columns: int = 1) -> Tab:
        first = "Dataset" if columns > 1 else page.replace("Home", "")
        tab = Tab(self.browser, f"{self.url}/{first}")
        upload = partial(tab.upload, scenes.csv_of(rows, columns))
        self.weigh(tab.do(upload).most_bytes, "an upload")
        if columns > 1:
            tab.do(partial(tab.pick, "x: what we know", "Select all"))
            tab.page.keyboard.press("Escape")
            tab.do(partial(tab.go, page.replace("_", " ")))
        tab.do(partial(tab.type, "Steps", 10_000))
        return tab

    def weigh(self, size: int, what: str) -> None:
        self.heaviest = max(self.heaviest, (size, what))

    def time(
        self, what: str, tab: Tab, acts: scenes.Acts, floor: float, target: float | None
    ) -> Result:
        timing = tab.median(acts)
        self.weigh(timing.most_bytes, what)
        return Result(what, timing.ms / floor, target, detail=f"{timing.ms:.0f} ms")

    def player(self, what: str, tab: Tab, floor: float) -> Iterator[Result]:
        ms, (rate, traffic) = tab.step_ms(), tab.playback()
        yield Result(f"{what}: one step", ms / floor, 1 / 3, detail=f"{ms:.0f} ms")
        yield Result(f"{what}: playback", rate, 45, True, " fps", f"{traffic} bytes of traffic")

    def controls(self) -> Iterator[Result]:
        for page, (scene, target) in SCENES.items():
            for rows in (6, 100_000) if page in ("Cost", "Learning_rate") else (1000,):
                floor, tab, place = self.floor(), self.open(page, rows), f"{page}, {rows:,} rows"
                for control, acts in chain(scene(tab), scenes.sidebar(tab, page)):
                    yield self.time(f"{place}: {control}", tab, acts, floor, target)
                if tab.page.locator("#gd-play").count():
                    yield from self.player(place, tab, floor)
                tab.page.context.close()

    def the_rest(self) -> Iterator[Result]:
        for place, scene, target in (
            ("Step_through, 1,000 rows", scenes.rarer_settings, 2.5),
            ("Errands, 1,000 rows", scenes.errands, None),
        ):
            floor, tab = self.floor(), self.open("Step_through", 1000)
            for control, acts in scene(tab):
                yield self.time(f"{place}: {control}", tab, acts, floor, target)
            tab.page.context.close()

    def shapes(self) -> Iterator[Result]:
        for shape, (rows, columns, settings, target) in SHAPES.items():
            floor, tab = self.floor(), self.open("Step_through", rows, columns)
            tab.fold("Scaling, degree, optimizer")
            for label, value in settings.items():
                tab.do(
                    partial(tab.pick, label, value)
                    if isinstance(value, str)
                    else partial(tab.type, label, value)
                )
            tab.fold("Scaling, degree, optimizer")
            _, acts = scenes.rate(
                tab, float(tab.page.get_by_role("textbox", name="Learning rate α").input_value())
            )
            yield self.time(f"Step_through, {shape}: rate", tab, acts, floor, target)
            yield from self.player(f"Step_through, {shape}", tab, floor)
            for page in ("Learning rate", "Optimizers"):
                self.weigh(tab.do(partial(tab.go, page)).most_bytes, f"{page}, {shape}")
            tab.page.context.close()

    def rows(self) -> Iterator[Result]:
        times = []
        for rows in (1000, 250_000):
            tab = self.open("Step_through", rows)
            times.append(tab.median(scenes.rate(tab)[1]).ms)
            tab.page.context.close()
        yield Result(
            "a new rate at 250,000 rows against 1,000",
            times[1] / times[0],
            1.5,
            detail=f"{times[1]:.0f} ms",
        )

    def switches(self) -> Iterator[Result]:
        tab, minimal = (
            self.open("Step_through", 1000),
            Tab(self.browser, f"{self.floor_tab.page.url.rstrip('/')}/charts1"),
        )
        ours: dict[str, list[float]] = {page: [] for page in CHARTS}
        theirs: dict[str, list[float]] = {page: [] for page in CHARTS}
        for _ in range(7):
            for page, charts in CHARTS.items():
                minimal.do(partial(minimal.go, "charts 4"))
                ours[page].append(tab.do(partial(tab.go, page)).ms)
                theirs[page].append(minimal.do(partial(minimal.go, f"charts {charts}")).ms)
        for page in CHARTS:
            ms, floor = statistics.median(ours[page]), statistics.median(theirs[page])
            yield Result(
                f"switch to {page}, against a minimal app",
                ms / floor,
                1.5,
                detail=f"{ms:.0f} ms against {floor:.0f} ms",
            )


def measure() -> list[Result]:
    with chromium() as browser, serving() as server, serving("benchmarks/floor/app.py") as floor:
        bench = Bench(browser, server.url, floor.url)
        parts = bench.controls, bench.the_rest, bench.shapes, bench.rows, bench.switches
        results = [result for part in parts for result in part()]
    size, what = bench.heaviest
    spread = f"from {min(bench.floors):.0f} to {max(bench.floors):.0f} ms"
    return [
        *results,
        Result("the heaviest rerun", size / 1000, 500, unit=" KB", detail=what),
        Result("the floor", statistics.median(bench.floors), unit=" ms", detail=spread),
    ]
