"""A lesson shows before Streamlit has started, and Streamlit then takes the same player over."""

import pytest

from tests.browsing import at_step, expect, open_lesson, step_of

STREAMLIT = "**/static/js/index.*.js"
TAKEN_OVER = ".st-key-player [data-step]"


def open_without_streamlit(page, link):
    """Returns what lets it start."""
    open_lesson(page, link)  # So that the run is ready, however busy the machine.
    held = []
    page.route(STREAMLIT, lambda route: held.append(route))
    page.goto(link, wait_until="commit")
    page.wait_for_selector("[data-step]")
    assert page.locator("[data-testid=stApp]").count() == 0

    def release():
        page.unroute(STREAMLIT)
        page.wait_for_selector(TAKEN_OVER)

    return release


@pytest.mark.parametrize(("link", "scheme"), [("kmeans?lang=en&step=4", "light"), ("newton?lang=zh&step=4", "dark")])
def test_it_steps_at_once_and_stays_put(visitor, link, scheme):
    page = visitor(color_scheme=scheme)
    release = open_without_streamlit(page, link)
    page.keyboard.press("ArrowRight")
    at_step(page, 5)
    place, sentence = page.locator(".screen").bounding_box(), page.query_selector(".said")
    release()
    assert (step_of(page), page.locator(".screen").bounding_box()) == (5, pytest.approx(place, abs=1))
    assert sentence.evaluate("(part) => part.isConnected")
    assert page.locator(".mlr-first").count() == 0
    assert not page.evaluate("localStorage['mlreplay-misplaced']")


def test_a_button_that_needs_the_server_waits_for_it(page):
    release = open_without_streamlit(page, "perceptron?lang=en")
    page.click("[data-act=export]")
    release()
    expect(page.get_by_role("dialog")).to_be_visible()


def test_a_link_s_text_stays_text(page):
    query = '"></div><script>window.broken=1</script> prize'
    open_without_streamlit(page, f"text-bayes?lang=en&query={query}")()
    assert page.evaluate("window.broken") is None


def test_with_the_sidebar_put_away_streamlit_goes_first(visitor):
    page = visitor(locale="en-GB")
    open_lesson(page, "perceptron")
    page.hover("[data-testid=stSidebarHeader]")
    page.click("[data-testid=stSidebarCollapseButton] button")
    open_lesson(page, "perceptron")
    assert page.evaluate("localStorage['mlreplay-misplaced']")
    open_lesson(page, "perceptron?step=3")
    assert (step_of(page), page.locator(".mlr-first").count()) == (3, 0)
