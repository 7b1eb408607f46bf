import re

import pytest

from tests.browsing import at_step, expect, open_lesson, scrub, serving, step_of, steps_of

# Everything on the screen that a step decides, down to the drawn paths.
SCREEN = """() => [
    ...[...document.querySelectorAll('.told, .solution, .code, figcaption, .note, .markup .body, svg.graph')].map(
        (part) => part.innerHTML.replaceAll(' class=""', '')),
    [...document.querySelectorAll('.marks path, .marks span')].map(
        (mark) => [mark.getAttribute('d'), mark.style.cssText, mark.textContent].join('')).sort().join(),
]"""


def screen(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate(SCREEN)


def test_a_deep_link_on_a_fresh_server(visitor):
    with serving() as address:
        page = visitor(address)
        open_lesson(page, "perceptron?example=xor&eta=1/2&step=3&lang=zh")
        assert step_of(page) == 3
        expect(page.locator(".said")).to_contain_text("第 1 次更新")
        expect(page.locator(".current")).to_contain_text("−1/2")


def test_keys_step_without_the_server(page):
    traffic = []
    page.on("websocket", lambda socket: socket.on("framesent", traffic.append))
    open_lesson(page, "perceptron")
    page.wait_for_load_state("networkidle")
    traffic.clear()
    page.on("request", traffic.append)
    for key, step in [("ArrowRight", 2), ("PageDown", 3), ("End", 17), ("ArrowLeft", 16), ("PageUp", 15), ("Home", 1)]:
        page.keyboard.press(key)
        at_step(page, step)
    assert traffic == []


@pytest.mark.parametrize("lesson", ["perceptron", "kd-search", "id3", "rep", "smo", "kmeans", "pagerank", "svd"])
def test_going_back_or_jumping_shows_what_going_forward_did(visitor, lesson):
    page = visitor(reduced_motion="reduce")
    open_lesson(page, lesson)
    forward, last = {1: screen(page)}, min(steps_of(page), 12)
    for step in range(2, last + 1):
        page.keyboard.press("ArrowRight")
        at_step(page, step)
        forward[step] = screen(page)
    assert len({str(shown) for shown in forward.values()}) == last
    for step in (last - 1, last - 2, 1, last, 3, steps_of(page), 5):
        scrub(page, step)
        assert step not in forward or screen(page) == forward[step], step


def test_marks_glide_to_where_a_jump_puts_them(visitor):
    gliding, calm = visitor(), visitor(reduced_motion="reduce")
    for page in (gliding, calm):
        open_lesson(page, "kmeans?step=7")
        page.wait_for_timeout(200)
        page.keyboard.press("ArrowRight")
        at_step(page, 8)
    gliding.wait_for_function(f"(end) => ({SCREEN})().at(-1) === end", arg=screen(calm)[-1])


def test_play_speed_solution_lines_and_number_form(page):
    open_lesson(page, "smo")
    page.select_option("[data-speed]", "8")
    page.click("[data-act=play]")
    at_step(page, 8)
    expect(page.locator(".mlr.playing")).to_have_count(0)
    expect(page.locator(".answer")).to_contain_text("(1/4, 0, 1/4)", use_inner_text=True)
    page.click("[data-act=decimals]")
    expect(page.locator(".answer")).to_contain_text("(0.25, 0, 0.25)", use_inner_text=True)
    page.locator(".line").nth(1).click()
    at_step(page, 7)


def test_the_address_reopens_the_same_example_settings_and_step(page, visitor):
    open_lesson(page, "perceptron")
    page.locator(".st-key-heading [role=combobox]").click()
    page.get_by_role("option", name="XOR").click()
    expect(page.locator(".problem h2")).to_contain_text("XOR")
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Learning rate").fill("1/3")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("eta=1%2F3"))
    page.keyboard.press("Escape")
    scrub(page, 5)
    expect(page).to_have_url(re.compile("step=5"))
    other = visitor()
    open_lesson(other, page.url)
    assert other.inner_text(".screen") == page.inner_text(".screen")


def test_a_long_run_loads_its_end_on_demand(page):
    open_lesson(page, "smo?example=smo-exercise-7.2&step=200")
    assert step_of(page) == 200
    page.keyboard.press("End")
    expect(page.locator(".answer")).to_contain_text("−1.9986")


def test_navigation_in_the_browsers_language(visitor):
    page = visitor(locale="zh-CN")
    page.goto("/")
    page.locator(".card", has_text="感知机").first.click()
    at_step(page, 1)
    scrub(page, 4)
    page.get_by_text("EN", exact=True).click()
    expect(page.locator(".problem h2")).to_contain_text("Example 2.1")
    assert step_of(page) == 4
    page.get_by_role("navigation").get_by_role("link", name="k-means", exact=True).click()
    expect(page.locator(".problem h2")).to_contain_text("Example 14.2")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"/kmeans\?example=kmeans-14.2&lang=en&step=2$"))


def test_an_open_example_outlives_the_server(browser):
    page = browser.new_page()
    with serving() as address:
        open_lesson(page, f"{address}/pagerank")
        page.wait_for_selector("[data-whole]")
    page.wait_for_timeout(4000)  # Streamlit takes a few tries to notice.
    page.click("[data-act=last]")
    expect(page.locator(".answer")).to_contain_text("95/148")
    page.close()


def test_the_next_step_s_axes_are_drawn_while_this_one_is_read(page):
    open_lesson(page, "line-search")  # It zooms in at step 11.
    page.evaluate(
        "{ const { react } = Plotly; window.drawn = 0; Plotly.react = (...given) => (drawn++, react(...given)); } null"
    )
    scrub(page, 10)
    page.wait_for_function("drawn > 0")
    page.wait_for_timeout(800)
    before = page.evaluate("drawn")
    ticks = page.locator(".plot .xtick").all_text_contents()
    page.keyboard.press("ArrowRight")
    at_step(page, 11)
    assert page.evaluate("drawn") == before
    assert page.locator(".plot .layer").first.evaluate("(plot) => Math.abs(plot.layout.width - plot.clientWidth) < 2")
    assert page.locator(".plot .xtick").all_text_contents() != ticks
