import pytest
from playwright.sync_api import expect

from gd_core.lab.experiment import PAGES

# Arrow keys move within a group of choices, so the group counts as one control.
CONTROLS = """() => {
  window.controlOf = (node) => node.closest("[role=radiogroup], .stDataFrame") ?? node
  const kinds = "a[href], button, input:not([type=file]), select, textarea, summary, canvas"
  const all = [...document.querySelectorAll(`:is(.stMain, .stSidebar) :is(${kinds})`)]
  const shown = all.filter((node) => node.checkVisibility({ visibilityProperty: true }))
  const meant = shown.filter((node) => !node.disabled && node.getAttribute("tabindex") !== "-1")
  window.unreached = new Set(meant.map(controlOf))
  addEventListener("focusin", ({ target }) => unreached.delete(controlOf(target)))
  return unreached.size
}"""


@pytest.mark.parametrize("page", PAGES)
def test_tab_reaches_every_control(visit, page):
    me = visit(f"{page.replace('Home', '')}?example=two_houses&steps=50")
    controls = me.page.evaluate(CONTROLS)
    assert controls > 15
    for _ in range(3 * controls):
        me.page.keyboard.press("Tab")
    assert me.page.evaluate("[...unreached].map(node => node.outerHTML.slice(0, 200))") == []


def test_a_table_and_the_player_are_worked_by_keys(visit):
    me = visit("Learning_rate?example=two_houses&steps=50")

    def tab_to(name):
        for _ in range(60):
            me.page.keyboard.press("Tab")
            if me.page.evaluate("document.activeElement.ariaLabel") == name:
                return me.page.keyboard.press("Enter")
        return pytest.fail(f"Tab never reached {name}")

    tab_to("Next step")
    assert me.readout[0] == "1"
    tab_to("Use this rate: α = 0.2")
    expect(me.box("Learning rate α")).to_have_value("0.2")
