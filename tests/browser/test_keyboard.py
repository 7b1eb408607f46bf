"""A lesson taken without a mouse, and what a screen reader is told."""

from tests.browsing import at_step, expect, open_lesson


def tab_to(page, selector, most=20):
    for _ in range(most):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"{most} presses of Tab did not reach {selector}")


def test_settings_steps_and_notes_are_a_few_tabs_away(page):
    open_lesson(page, "perceptron")
    tab_to(page, ".mlr-menu button")
    page.keyboard.press("Enter")
    tab_to(page, ".st-key-settings button", 4)
    page.keyboard.press("Enter")
    page.wait_for_selector("[class*=st-key-setting-eta] input")
    tab_to(page, "[class*=st-key-setting-eta] input", 4)
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type("1/2")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "eta=1%2F2" in url)
    page.keyboard.press("Escape")
    expect(page.locator(".st-key-settings button").first).to_be_focused()
    tab_to(page, "[data-act=next]")
    page.keyboard.press("Enter")
    at_step(page, 2)
    tab_to(page, ".notes details:not([open]) summary")
    page.keyboard.press("Space")
    expect(page.locator(".notes details[open]")).to_have_count(2)


def test_each_step_s_sentence_goes_into_one_live_region(page):
    open_lesson(page, "perceptron")
    region = page.query_selector("[data-player] [aria-live=polite]")
    heard = []
    for step in (2, 3):
        page.keyboard.press("ArrowRight")
        at_step(page, step)
        heard.append(region.inner_text())
        assert heard[-1] == page.inner_text(".said")
    assert all(heard) and heard[0] != heard[1]
