"""Every control on every page, as things for a `Tab` to do."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from benchmarks.stopwatch import Tab

Acts = Sequence[Callable[[], object]]
Control = tuple[str, Acts]
_COST_VIEWS = ("Slices", "Contours", "Gradient field", "Cost against step", "Fit by hand")


def typing(tab: Tab, label: str, *texts: object) -> Acts:
    return [partial(tab.type, label, text) for text in texts]


def clicking(tab: Tab, *texts: str) -> Acts:
    return [partial(tab.click, text) for text in texts]


def picking(tab: Tab, label: str, *options: str) -> Acts:
    return [partial(tab.pick, label, option) for option in options]


def nudging(tab: Tab, label: str) -> Acts:
    thumb = tab.page.get_by_role("slider", name=label).first.locator("../..")
    return [partial(tab.drag, thumb, pixels, 0) for pixels in (-12, -14, -16, 20, 9)]


def on_chart(tab: Tab, chart: int, *places: tuple[float, float]) -> Acts:
    return [partial(tab.click_chart, chart, *place) for place in places]


def rate(tab: Tab, base: float = 0.01) -> Control:
    return "rate", typing(
        tab, "Learning rate α", *(f"{base * (1 + i / 10):.3g}" for i in range(1, 8))
    )


def steps(tab: Tab) -> Control:
    return "steps", typing(tab, "Steps", 9000, 9200, 9400, 9600, 10_000)


def shared(tab: Tab) -> Iterator[Control]:
    yield rate(tab)
    yield "rate slider", nudging(tab, "Learning rate, on")
    yield steps(tab)
    tab.fold("Start and cost")
    yield "start", typing(tab, "Start of w", 0.1, 0.2, 0.3, 0.4, 0.5)
    yield "fixed", [partial(tab.choose, name) for name in ("b", "w", "Neither")]
    yield "cost", picking(tab, "Cost J", "Σe² / m", "Σe² / 2m", "Σe² / m", "Σe² / 2m")
    tab.fold("Start and cost")
    tab.fold("Scaling, degree, optimizer")
    yield "scaling", picking(tab, "Scaling of x", "Min-max", "Mean norm", "Z-score (pop", "None")
    yield "degree", picking(tab, "Polynomial degree", "2", "3", "4", "1")
    yield "momentum", picking(tab, "Optimizer", "Momentum", "Nesterov", "Plain")
    tab.fold("Scaling, degree, optimizer")


def step_through(tab: Tab) -> Iterator[Control]:
    yield "click the bowl", on_chart(tab, 1, (0.3, 0.3), (0.2, 0.7), (0.8, 0.2))
    yield "predict", typing(tab, "Predict for", 1, 2, 3)
    yield "table layout", clicking(tab, "As the course's log", "Table of steps")
    yield "all digits", clicking(tab, *["Show all digits"] * 2)
    yield from shared(tab)


def cost(tab: Tab) -> Iterator[Control]:
    yield "type w", typing(tab, "w", 1, 1.1, 1.2, 1.3, 1.4)
    yield "move b", nudging(tab, "Move b")
    yield "switch view", clicking(tab, *_COST_VIEWS)
    yield "switch to 3D and back", clicking(tab, "3D", "Contours", "3D", "Contours")
    yield "zoom", clicking(tab, *["Zoom on the end of the path"] * 4)
    yield "equal axes", clicking(tab, *["Equal axis scales"] * 4)
    yield "click the map", on_chart(tab, 0, (0.3, 0.3), (0.2, 0.7), (0.8, 0.2))
    yield from shared(tab)
    tab.do(partial(tab.click, "Cost against step"))
    yield "log scale", clicking(tab, *["Log scale"] * 4)


def learning_rate(tab: Tab) -> Iterator[Control]:
    yield "use this rate", clicking(tab, *["Use this rate"] * 3)
    yield "click the ruler", on_chart(tab, 3, (0.3, 0.5), (0.4, 0.5), (0.5, 0.5))
    yield "remove a rate", clicking(tab, *["Remove"] * 3)
    yield from shared(tab)
    lists = (
        "; ".join(f"{base * times:.3g}" for times in (1, 2, 5, 10, 20, 40, 55, 200))
        for base in (0.009, 0.01, 0.011, 0.012, 0.013)
    )
    yield "eight new rates", typing(tab, "Rates to compare", *lists)


def scaling(tab: Tab) -> Iterator[Control]:
    yield steps(tab)
    yield "equal axes", clicking(tab, *["Equal scales for the raw bowl too"] * 2)
    yield "method", picking(tab, "Scaling of x", "Min-max", "Mean norm", "Z-score (pop")


def optimizers(tab: Tab) -> Iterator[Control]:
    yield "length", typing(tab, "Race for", 180, 185, 190, 195, 199)
    yield "by passes", clicking(tab, "passes over the data", "steps")
    tab.fold("Change the entrants")
    yield "an entrant's rate", typing(tab, "Its rate", 0.011, 0.012, 0.013)
    yield "an entrant's rule", picking(tab, "Optimizer", "Adam", "RMSProp", "Plain")


def dataset(tab: Tab) -> Iterator[Control]:
    drags = [partial(tab.drag_point, pixels) for pixels in (-15, 12, -11, 10, -9)]
    tab.page.evaluate("watch.grid = ''")
    yield "drag a point, until the fit follows", drags
    tab.page.evaluate("watch.grid = ', .stDataFrame'")
    yield "drag a point, until the table follows too", drags
    yield "add a point", on_chart(tab, 0, (0.03, 0.9), (0.04, 0.8), (0.05, 0.7))
    yield "undo and redo", clicking(tab, "Undo", "Redo", "Undo", "Redo")
    tab.do(partial(tab.click, "Names and units"))
    yield "rename", typing(tab, "Name of y", "p", "q", "r")


def check_my_work(tab: Tab) -> Iterator[Control]:
    tab.do(partial(tab.type, "After step", 1500))
    yield "diagnose 1,500 steps", typing(tab, "I got w", 77.123, 78.123, 79.123, 80.123, 81.123)
