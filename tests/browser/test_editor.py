import pytest
from playwright.sync_api import expect

from benchmarks.harness import pixel_in
from gd_core import read_table

LINE = "Dataset?x=1,2,3,4&y=2,4,6,8"


def rows(me):
    me.rest()
    with me.page.expect_download() as download:
        me.page.get_by_role("button", name="Download as CSV").click()
    return read_table(download.value.path()).frame.to_numpy().tolist()


def centre(me, index):
    return pixel_in(me.page.locator(".dots_marks path").nth(index))


def click_cell(me, row, column):
    grid = me.page.get_by_test_id("stDataFrame").bounding_box()
    me.page.mouse.click(
        grid["x"] + grid["width"] * (0.3, 0.8)[column], grid["y"] + 33 * (row + 1.5)
    )
    me.page.wait_for_timeout(150)  # the grid takes focus on its next frame


def type_in_cell(me, row, column, text):
    click_cell(me, row, column)
    if not me.page.locator(".gdg-input").count():  # a click on the selected cell opens it
        me.page.keyboard.press("Enter")
    me.page.locator(".gdg-input").fill(text)
    me.page.keyboard.press("Enter")
    expect(me.page.locator(".gdg-input")).to_have_count(0)


def test_drag_add_remove_and_undo(visit):
    me = visit(LINE)
    start, target, sent = centre(me, 0), (centre(me, 1)[0], centre(me, 3)[1]), me.messages
    me.page.mouse.move(*start)
    me.page.mouse.down()
    me.page.mouse.move(*target, steps=5)
    assert centre(me, 0) == pytest.approx(target, abs=1.5)
    assert me.messages == sent
    me.page.mouse.up()
    assert rows(me)[0] == pytest.approx([2, 8], abs=0.06)

    me.page.mouse.click(*me.place(0, 0.5, 0.1))
    me.sees("to 5 rows")
    me.page.mouse.dblclick(*centre(me, 2))
    me.sees("to 4 rows")
    assert [3, 6] not in rows(me)
    for _ in range(3):
        me.click("Undo")
    me.sees("w = 2, b = 0")


def test_five_quick_clicks_add_five_points(visit):
    me = visit(LINE)
    for spot in [me.place(0, across, 0.95) for across in (0.1, 0.2, 0.3, 0.4, 0.5)]:
        me.page.mouse.click(*spot)
    me.sees("to 9 rows")


def test_five_quick_edits_survive_a_page_switch(visit):
    me = visit(LINE)
    for row, column, text in [
        (0, 1, "11"),
        (1, 1, "12"),
        (2, 1, "9e-7"),
        (3, 1, "14"),
        (0, 0, "0,5"),
    ]:
        type_in_cell(me, row, column, text)
    me.rest()
    me.go("Cost")
    me.go("Dataset")
    assert rows(me) == [[0.5, 11], [2, 12], [3, 9e-7], [4, 14]]


def test_a_pasted_decimal_comma_is_a_decimal(visit):
    me = visit(LINE, permissions=["clipboard-read", "clipboard-write"])
    me.page.evaluate("navigator.clipboard.writeText('5,50')")
    click_cell(me, 1, 1)
    me.page.keyboard.press("Control+v")
    assert rows(me)[1] == [2, 5.5]


def test_a_half_filled_row_waits_and_a_word_is_named(visit):
    me = visit(LINE)
    click_cell(me, 4, 0)
    me.rest()
    me.page.keyboard.press("Escape")
    type_in_cell(me, 4, 0, "9")
    me.sees("1 row not yet used")
    type_in_cell(me, 4, 1, "many")
    me.sees("many")
    type_in_cell(me, 4, 1, "18")
    me.sees("to 5 rows: w = 2, b = 0")


def test_an_upload_outlives_a_page_switch(visit):
    me = visit("Dataset")
    me.upload("id;Fläche;Preis\n1;30;31,5\n2;46;30,25\n3;60;80\n")
    me.go("Step through")
    me.sees("Here x is Fläche, and y is Preis")
    me.go("Dataset")
    assert rows(me) == [[1, 30, 31.5], [2, 46, 30.25], [3, 60, 80]]


def test_a_point_of_large_data_can_be_dragged(visit):
    me = visit("Dataset")
    me.upload("x,y\n" + "\n".join(f"{i},{i}" for i in range(2001)))
    me.page.mouse.move(*me.place(0, 0.5, 0.5))
    me.page.mouse.down()
    me.page.mouse.move(*me.place(0, 0.5, 0.9), steps=3)
    assert pixel_in(me.page.locator(".gd-held")) == pytest.approx(me.place(0, 0.5, 0.9), abs=2)
    me.page.mouse.up()
    (moved,) = [(x, y) for x, y in rows(me) if abs(x - y) > 0]
    assert moved == pytest.approx((1000, 2088), abs=25)
    expect(me.page.locator(".gd-held")).to_have_count(0)
