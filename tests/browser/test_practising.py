import re
from fractions import Fraction

import numpy as np
import pytest

from pages.downloads import static_folder
from render.questions import marking
from render.typeset import Typesetter
from tests.browsing import at_step, expect, open_lesson, pixel_of, step_of
from tests.contract.test_practice import questions
from tests.support import run
from tracers.catalog import catalog
from tracers.kit.phrases import Say
from tracers.kit.questions import Fill, Pick

MARK = """async ([url, attempts]) => {
    const { numbers, verdict } = await import(url);
    return attempts.map(([question, typed]) => {
        const given = typed.map((text, i) => numbers(text, question.replies[0].blanks[i].length));
        return given.includes(null) ? null : verdict(question, given).right;
    });
}"""


@pytest.fixture(scope="module")
def mark(browser, address):
    """Marks typed replies with the player's own code."""
    page = browser.new_page()
    page.goto(f"{address}/_stcore/health")
    yield lambda attempts: page.evaluate(MARK, [f"{address}/{static_folder()}/marking.js", attempts])
    page.close()


def entries(value):
    return list(np.ravel(np.array(value, dtype=object)))


@pytest.mark.parametrize("lesson", catalog())
def test_the_traces_answers_score_and_perturbed_ones_do_not(mark, lesson):
    typesetter, attempts, wanted = Typesetter("en", catalog()[lesson].words), [], []
    for question in (q for example in catalog()[lesson].examples for q in questions(run(lesson, example))[:25]):
        if isinstance(question, Pick):
            replies = [([str(number)], number in question.right) for number in range(len(question.options))]
        else:
            values = [entries(value) for _, value in question.blanks]
            shown = [", ".join(map(typesetter.text, numbers)) for numbers in values]
            replies = [(shown, True)]
            for place, (first, *rest) in enumerate(values):
                scale = max(abs(float(number)) for number in (first, *rest)) or 1
                wrong = ", ".join(map(typesetter.text, [float(first) + 0.13 * scale, *rest]))
                replies.append(([*shown[:place], wrong, *shown[place + 1 :]], False))
        attempts += [(marking(question, typesetter), typed) for typed, _ in replies]
        wanted += [right for _, right in replies]
    marks = zip(attempts, mark(attempts), wanted, strict=True)
    assert [(question["shown"], typed) for (question, typed), got, right in marks if got is not right] == []


@pytest.mark.parametrize(
    ("value", "right", "wrong", "unread"),
    [
        (
            Fraction(1, 3),
            ["1/3", "0.333", "0.33", " 2 / 6", "０．３３", "0,33", "33.3%"],
            ["0.3", "0.34", "-1/3"],
            ["", "1/0", "x"],
        ),
        (0.006046, ["0.006", "6.05e-3"], ["0", "0.01", "0.005"], ["1 2"]),
        (1001, ["1001", "1001.0"], ["1000"], []),
        (0, ["0", "-0.0"], ["0.001"], []),
        (
            (2 / 5**0.5, -(0.2**0.5)),
            ["(2/√5, −1/√5)", "2*sqrt(5)/5 -sqrt(1/5)", "0.89，-0.45"],
            ["0.89, 0.45"],
            ["0.89"],
        ),
    ],
)
def test_the_stated_tolerance(mark, value, right, wrong, unread):
    question = marking(Fill(Say("ask_sse"), [("x", value)]), Typesetter("en", catalog()["kmeans"].words))
    marks = mark([(question, [text]) for text in right + wrong + unread])
    assert marks == [True] * len(right) + [False] * len(wrong) + [None] * len(unread)


def next_question(page):
    page.click("[data-act=last]")
    page.wait_for_selector("[data-mode=asking]")


def type_in(page, *texts):
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press("Enter")


def test_a_whole_run_by_clicking_and_typing(page):
    """Example 2.1, with one slip on the way."""
    open_lesson(page, "perceptron")
    page.click("[data-act=practise]")
    points = {1: (3, 3), 3: (1, 1)}
    for point, w, b in [(0, "3 3", 1), (3, "2,2", 0), (3, "1,1", -1), (3, "0,0", -2), (1, "3,3", -1), (3, "2,2", -2)]:
        if point:
            expect(page.locator(".stage td .spoiler").first).to_be_hidden()
            next_question(page)
            page.mouse.click(*pixel_of(page, *points[point]))
            expect(page.locator("[data-practice=verdict]")).to_have_text("Right.")
        next_question(page)
        if w == "1,1":
            type_in(page, "3,3", "-1")
            expect(page.locator("[data-practice=feedback]")).to_contain_text("a negative point is subtracted")
            type_in(page, w)
        else:
            type_in(page, w, str(b))
        page.wait_for_selector("[data-mode=working]")
    next_question(page)
    page.locator("[name=option]").nth(2).click()
    next_question(page)
    type_in(page, "1, 1", "-3")
    next_question(page)
    page.get_by_role("button", name="none of them").click()
    page.keyboard.press("End")
    at_step(page, 17)
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-practice=score]")).to_have_text("13 / 14")
    expect(page.locator("[data-practice=slip]")).to_have_text("7")
    expect(page.locator("[data-practice=topics]")).to_have_text("the update")
    page.click("[data-act=fresh]")
    expect(page).to_have_url(re.compile("data=.*practice=1"))
    assert step_of(page) == 1


def test_by_keyboard_alone_with_a_hint_then_the_working(page):
    open_lesson(page, "kd-search?practice=1")
    page.keyboard.press("End")
    page.wait_for_selector("[data-mode=asking]")
    page.keyboard.press("Enter")
    at_step(page, 2)
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-mode=asking]")
    page.keyboard.press("Space")
    expect(page.locator("[data-practice=feedback]")).to_contain_text("smaller goes left")
    page.keyboard.press("Space")
    at_step(page, 3)
    expect(page.locator("[data-practice=verdict]")).to_contain_text("The answer is right")


def test_either_sign_of_an_eigenvector_is_right(page):
    open_lesson(page, "svd?practice=1")
    for answer in ("5,5", "5 5", "10, 0", "sqrt(10)", "-0.71, -0.71"):
        next_question(page)
        type_in(page, answer)
        page.wait_for_selector("[data-mode=working]")
    expect(page.locator("[data-practice=verdict]")).to_contain_text("Also right; the replay follows")


def test_a_teacher_makes_worksheets(page):
    page.goto("worksheets?lang=en&lesson=id3")
    page.locator("textarea").fill("Name\nAnn\nBo")
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Make the sheets").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the key").click()
    assert re.findall("<h1>ID3: key to problem “(.*?)”", download.value.path().read_text("utf-8")) == ["Ann", "Bo"]
