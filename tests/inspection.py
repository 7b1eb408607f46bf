"""Steps through every example of some lessons on a laptop's screen and on a phone's, and lists what looks wrong."""

import argparse
from itertools import product
from pathlib import Path

from tests.browsing import OVERFLOWING, chromium, open_lesson, serving
from tracers.assets import LANGUAGES
from tracers.catalog import catalog

SCREENS = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 844}}
WALK = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def faults(page, screen, most_steps=64):
    """Of the open lesson. A longer run is sampled evenly, up to its last step."""
    page.set_viewport_size(SCREENS[screen])
    return page.evaluate(f"() => ({WALK})({most_steps}, {OVERFLOWING})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(catalog()), metavar="ID")
    parser.add_argument("--steps", type=int, default=24, help="the most to look at in each example")
    options = parser.parse_args()
    with serving() as address, chromium() as browser:
        page = browser.new_page(base_url=address, reduced_motion="reduce")
        for lesson in options.lessons:
            for example, language in product(catalog()[lesson].examples, LANGUAGES):
                open_lesson(page, link := f"{lesson}?example={example}&lang={language}")
                for screen in SCREENS:
                    for fault in faults(page, screen, options.steps):
                        print(link, screen, fault, flush=True)


if __name__ == "__main__":
    main()
