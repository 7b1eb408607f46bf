"""Every step of each lesson's first example, on a laptop's screen."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browsing import OVERFLOWING, open_lesson
from tracers.catalog import catalog

WALK = f"""async () => {{
    const [player, range] = ['[data-player]', '.scrubber input'].map((part) => document.querySelector(part));
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
    const share = (a, b, from, to) => Math.max(Math.min(a[to], b[to]) - Math.max(a[from], b[from]), 0);
    const overlap = (a, b) => share(a, b, 'left', 'right') * share(a, b, 'top', 'bottom');
    const fixed = () => JSON.stringify(boxes('.told, .controls, .side, .column'));
    const [faults, layout] = [[], fixed()];
    if (boxes('.controls button').some((box) => box.right > innerWidth || box.bottom > innerHeight)) {{
        faults.push('a control is out of view');
    }}
    for (let step = 1; step <= Math.min(player.dataset.steps, 64); step++) {{
        range.value = step;
        range.dispatchEvent(new Event('input', {{ bubbles: true }}));
        while (player.dataset.step != step) await new Promise(requestAnimationFrame);
        const nodes = boxes('.vertex:not(.hidden) :is(rect, .label)');
        const found = ({OVERFLOWING})();
        if (nodes.some((a, i) => nodes.slice(0, i).some((b) => overlap(a, b) > 0.3 * a.width * a.height))) {{
            found.push('nodes overlap');
        }}
        if (fixed() !== layout) found.push('the layout jumped');
        faults.push(...found.map((fault) => `step ${{step}}, ${{fault}}`));
    }}
    return faults;
}}"""


@pytest.mark.parametrize("lesson", catalog())
def test_nothing_overflows_overlaps_or_jumps(visitor, lesson):
    page = visitor(reduced_motion="reduce")
    open_lesson(page, lesson)
    page.evaluate("document.fonts.ready")
    faults = {"en": page.evaluate(WALK)}
    page.get_by_text("中文", exact=True).click()
    page.wait_for_selector("[data-player][lang=zh]")
    assert faults | {"zh": page.evaluate(WALK)} == {"en": [], "zh": []}


@pytest.mark.parametrize(
    ("link", "scheme"),
    [
        ("perceptron?step=4", "light"),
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
