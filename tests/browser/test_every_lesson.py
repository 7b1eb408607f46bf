"""Every step of each lesson's first example, on a laptop's screen and on a phone's."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browsing import open_lesson
from tests.inspection import faults
from tracers.catalog import catalog


@pytest.mark.parametrize("lesson", catalog())
def test_nothing_overflows_overlaps_or_jumps(visitor, lesson):
    page = visitor(reduced_motion="reduce")
    open_lesson(page, lesson)
    found = {"en": faults(page, "laptop")}
    page.get_by_text("中文", exact=True).click()
    page.wait_for_selector("[data-player][lang=zh]")
    found |= {"zh": faults(page, "laptop"), "phone": faults(page, "phone", 16)}
    assert found == {"en": [], "zh": [], "phone": []}


@pytest.mark.parametrize(
    ("link", "scheme"),
    [
        ("perceptron?step=4", "light"),
        ("perceptron?step=3", "dark"),
        ("kernels?step=3", "dark"),
        ("max-entropy?step=3", "light"),
        ("lsi?step=3", "dark"),
        ("rep?step=3", "dark"),
        ("svd?step=7&present=1", "light"),
        ("kd-search?practice=1", "dark"),
        ("compare?preset=starts&step=9", "light"),
    ],
)
def test_axe_finds_nothing_serious(visitor, link, scheme):
    page = visitor(color_scheme=scheme, reduced_motion="reduce")
    open_lesson(page, link)
    page.keyboard.press("End" if "practice" in link else "ArrowRight")
    found = Axe().run(page, ".mlr").response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], node["html"][:80]) for fault in serious for node in fault["nodes"]] == []


def test_a_phone_needs_no_sideways_scrolling(visitor):
    page = visitor(viewport={"width": 390, "height": 844}, has_touch=True)
    open_lesson(page, "smo?step=6")
    for part in (".told", ".plot", "[data-act=next]", "[data-act=export]"):
        box = page.locator(part).first.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 390 and box["y"] + box["height"] <= 844, part
