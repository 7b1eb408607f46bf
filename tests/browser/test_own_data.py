import re

import pytest

from inputs.stored import to_link
from tests.browsing import at_step, expect, open_lesson, pixel_of, scrub, step_of
from tests.inputs.test_files import workbook
from tests.support import HOSTILE

HOMEWORK = "作业\n编号;身高;体重;合格\n1;1,5;2;是\n2;-1;0;否\n3;4;3;是\n"


def open_editor(page, lesson):
    open_lesson(page, lesson)
    page.locator(".st-key-editing label").click()
    page.wait_for_selector("input[type=file]", state="attached")


def upload(page, content, name="data.csv"):
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": content})


def paste(page, text):
    page.get_by_role("tab", name="Paste").click()
    page.locator("textarea").fill(text)
    page.get_by_role("tabpanel").get_by_role("button", name="Use this").locator("visible=true").click()


def expect_rows(page, *rows):
    expect(page.locator(".data tbody tr")).to_have_text(list(rows))


def test_an_upload_is_stepped_through_kept_and_private(page, visitor):
    open_editor(page, "perceptron")
    upload(page, HOMEWORK.encode("gbk"))
    expect_rows(page, "11,52是", "2-10否", "343是")
    expect(page.locator(".st-key-editor")).to_contain_text("“是” is the positive class")
    scrub(page, 3)
    expect(page.locator(".current")).to_contain_text("(3/2, 2)")
    page.get_by_text("中文", exact=True).click()
    expect(page.locator(".problem h2")).to_have_text("我的数据")
    page.locator(".st-key-related").locator("a[href*=hard-margin]").click()
    expect(page.locator(".problem")).to_contain_text("间隔")
    expect_rows(page, "11,52是", "2-10否", "343是")
    stranger = visitor()
    open_lesson(stranger, "smo?example=own")
    expect(stranger.locator(".mlr-error")).to_be_visible()
    assert "身高" not in stranger.content()
    open_lesson(stranger, page.url)
    expect_rows(stranger, "11,52是", "2-10否", "343是")


def test_a_bad_cell_is_named_and_can_be_mended_in_place(page):
    open_editor(page, "kmeans")
    paste(page, "a\tb\n1\t2\n3\t4o\n5\t6")
    expect(page.locator(".mlr-error")).to_contain_text("Row 3, column “b”: “4o” is not a number")
    expect(page.locator("textarea")).to_have_value("a\tb\n1\t2\n3\t4o\n5\t6")
    expect(page.locator("[data-testid=glide-cell-2-2]")).to_have_text("4o")
    sheet = page.locator(".stDataFrame").bounding_box()
    page.mouse.click(sheet["x"] + 15, sheet["y"] + 35 + 2.5 * 26)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.wait_for_timeout(300)
        page.keyboard.press(key)
    page.locator("#portal textarea").fill("4")
    page.keyboard.press("Enter")
    expect_rows(page, "12", "34", "56")


def test_a_large_problem_is_generated_saved_and_opened_again(page, visitor):
    open_editor(page, "kmeans")
    page.get_by_role("tab", name="Generate").click()
    page.get_by_label("Rows").fill("2000")
    page.get_by_role("button", name="Use this").locator("visible=true").click()
    expect(page).to_have_url(re.compile("example=own"))
    page.get_by_role("tab", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    later = visitor()
    open_editor(later, "kmeans")
    upload(later, download.value.path().read_bytes(), "kmeans.mlreplay.json")
    expect(later.locator(".problem")).to_contain_text("2000 points")
    assert later.text_content(".data") == page.text_content(".data")


def test_a_workbooks_sheet_is_chosen(page):
    open_editor(page, "svd")
    upload(page, workbook(One=[[1, 2]], Two=[[7, 0], [0, 5]]), "book.xlsx")
    expect(page.locator(".mlr-error")).to_contain_text("One, Two")
    page.get_by_role("combobox", name="Sheet").click()
    page.get_by_role("option", name="Two").click()
    expect_rows(page, "70", "05")


def test_points_are_dragged_added_and_removed_and_the_player_keeps_its_place(page):
    open_lesson(page, "perceptron?step=3")
    page.mouse.move(*pixel_of(page, 4, 3))
    page.mouse.down()
    page.mouse.move(*pixel_of(page, 4, 2), steps=4)
    page.mouse.up()
    expect_rows(page, "331", "421", "11-1")
    page.click("[data-tool=add-1]")
    page.mouse.click(*pixel_of(page, 2, 1))
    expect_rows(page, "331", "421", "11-1", "21-1")
    page.click("[data-tool=remove]")
    page.mouse.click(*pixel_of(page, 3, 3))
    expect_rows(page, "421", "11-1", "21-1")
    assert step_of(page) == 3


def test_a_finger_drags_the_query(visitor):
    page = visitor(has_touch=True)
    open_lesson(page, "kd-search")
    page.tap("[data-tool=move]")
    touch = page.context.new_cdp_session(page)
    for kind, place in [("Start", (3, 4.5)), ("Move", (5, 5)), ("Move", (8, 5)), ("End", None)]:
        points = [dict(zip("xy", pixel_of(page, *place), strict=True))] if place else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page).to_have_url(re.compile(r"query=8%2C\+5&"))


def test_a_link_is_removed_and_added_on_the_graph(page):
    open_lesson(page, "pagerank?example=pagerank-21.4")
    page.click("[data-tool=link]")
    for ends, rows in [("01", ["AC", "BC", "CA"]), ("21", ["AC", "BC", "CA", "CB"])]:
        for vertex in ends:
            page.click(f'.vertex[data-key="{vertex}"]')
        expect_rows(page, *rows)


def test_editing_an_example_does_not_cost_the_learner_their_earlier_data(page):
    open_lesson(page, f"kmeans?data={to_link((('7', '1'), ('8', '2'), ('9', '3')))}")
    menu = page.locator(".st-key-heading [role=combobox]")
    menu.click()
    page.get_by_role("option", name="Example 14.2").first.click()
    expect(page.locator(".problem h2")).to_contain_text("14.2")
    page.click("[data-tool=remove]")
    page.mouse.click(*pixel_of(page, 5, 2))
    expect_rows(page, "02", "00", "10", "50")
    menu.click()
    page.get_by_role("option", name="Your data 1").click()
    expect_rows(page, "71", "82", "93")


@pytest.mark.parametrize(("lesson", "place"), [("perceptron", ".xtitle"), ("id3", ".vertex .name")])
def test_a_hostile_name_appears_exactly(page, lesson, place):
    rows = ((HOSTILE, "y"), ("1", "u"), ("2", "v"), ("3", "v"))
    open_lesson(page, f"{lesson}?data={to_link(rows)}&step=99")
    expect(page.locator(place).first).to_contain_text(HOSTILE)
    page.keyboard.press("Home")
    at_step(page, 1)
    page.goto(f"{lesson}?lang=en&data={to_link((*rows, ('x', 'u')))}")
    expect(page.locator(".mlr-error")).to_contain_text(f"column “{HOSTILE}”")
