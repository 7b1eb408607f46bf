"""Clicks and drags on the trees' plots and on the pictures of hierarchical clustering."""

import math
import re

import pytest

from inputs.stored import to_link
from tests.browser.test_own_data import expect_rows
from tests.browsing import at_step, expect, open_lesson, pixel_of


def drag(page, start, end):
    page.mouse.move(*pixel_of(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel_of(page, *end), steps=4)
    page.mouse.up()


def test_a_trees_rows_and_query_are_edited_on_its_cells(page):
    rows = (("a", "b", "y"), ("0", "0", "u"), ("9", "9", "v"), ("0", "9", "v"))
    open_lesson(page, f"cart?data={to_link(rows)}&query=5,5")
    drag(page, (0, 9), (2, 7))
    expect_rows(page, "00u", "99v", "27v")
    drag(page, (5, 5), (7, 2))
    expect(page).to_have_url(re.compile(r"query=7%2C\+2&"))
    page.click("[data-tool=add-0]")
    page.mouse.click(*pixel_of(page, 8, 1))
    expect_rows(page, "00u", "99v", "27v", "81u")


@pytest.mark.parametrize("lesson", ["agglomerative", "divisive?example=divisive-14.1"])
def test_a_click_on_the_dendrogram_cuts_it_there(page, lesson):
    open_lesson(page, lesson)
    page.mouse.click(*pixel_of(page, 2, 1.5))
    expect(page).to_have_url(re.compile(r"height=1\.[45]\d?&"))
    expect(page.locator(".problem")).to_contain_text("at height")
    page.keyboard.press("End")
    expect(page.locator(".line", has_text="The cut gives")).to_contain_text("{x1}, {x2}, {x3, x5}, {x4}")


def test_the_pair_to_merge_is_chosen_on_the_picture(page):
    open_lesson(page, "agglomerative?practice=1")
    page.keyboard.press("End")
    page.wait_for_selector("[data-mode=asking]")
    ends = [(math.sin(turn * math.tau / 5), math.cos(turn * math.tau / 5)) for turn in (2, 4)]  # x₃ and x₅
    page.mouse.click(*pixel_of(page, *((a + b) / 2 for a, b in zip(*ends, strict=True))))
    at_step(page, 2)
    expect(page.locator("[data-practice=verdict]")).to_have_class("good")
