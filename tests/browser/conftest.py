import os

import pytest

from benchmarks.harness import chromium, find_browser, serving
from tests.browser.visitor import Visitor


@pytest.fixture(scope="session")
def browser():
    if find_browser() is None:
        stop = pytest.fail if os.environ.get("GD_REQUIRE_BROWSER") else pytest.skip
        stop("Browser tests need Chromium or Chrome on PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with serving() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a path, or a whole address, in a fresh browser profile."""
    visitors = []

    def open_tab(path="", **options):
        visitors.append(
            Visitor(browser, path if path.startswith("http") else f"{server.url}/{path}", **options)
        )
        return visitors[-1]

    yield open_tab
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.faults == []
