"""Saves steps of lessons as pictures, to look at. In practice, a step's number counts questions instead."""

import argparse
from pathlib import Path

from tests.browsing import chromium, overflowing, scrub, serving, steps_of


def reach_question(page, number):
    page.click("[data-act=practise]")
    page.click("[data-act=practise]")
    for asked in range(number):
        if asked:
            page.click("[data-act=reveal]")
        page.click("[data-act=last]")
        page.wait_for_timeout(150)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("links", nargs="+", help='such as "smo?lang=zh@1,5,-1"')
    parser.add_argument("--size", default="1366x768")
    parser.add_argument("--theme", default="light")
    options = parser.parse_args()
    width, height = map(int, options.size.split("x"))
    with serving() as address, chromium() as browser:
        page = browser.new_page(viewport={"width": width, "height": height}, color_scheme=options.theme)
        page.on("console", lambda message: message.type == "error" and print("console:", message.text))
        page.on("pageerror", lambda error: print("error:", error))
        count = 0
        for link in options.links:
            path, _, steps = link.partition("@")
            page.goto(f"{address}/{path}")
            page.wait_for_selector("[data-step], .card, .mlr-error, .st-key-make", timeout=90_000)
            for step in map(int, steps.split(",")) if steps else [0]:
                if "practice=1" in path:
                    reach_question(page, step)
                elif step:
                    scrub(page, min(step, steps_of(page)) if step > 0 else steps_of(page) + 1 + step)
                page.wait_for_timeout(600 if step else 2000)
                count += 1
                page.screenshot(path=options.folder / f"{count:02}.png")
                print(options.folder / f"{count:02}.png", path, step, *overflowing(page))


if __name__ == "__main__":
    main()
