from tests.browsing import expect, open_lesson, pixel_of


def type_function(page, text):
    box = page.locator(".st-key-typed-f input")
    box.fill(text)
    box.press("Enter")


def test_the_start_is_clicked_and_dragged(page):
    open_lesson(page, "gradient-descent?example=gradient-descent-quadratic")
    page.mouse.click(*pixel_of(page, 2, 1))
    page.wait_for_url("**start=2*")
    expect(page.locator(".solution .line").first).to_contain_text("(2, 1)")
    page.mouse.move(*pixel_of(page, 2, 1))
    page.mouse.down()
    page.mouse.move(*pixel_of(page, 1, 0.5), steps=3)
    page.mouse.up()
    expect(page.locator(".solution .line").first).to_contain_text("(1, 0.5)")


def test_a_function_is_typed_and_a_bad_one_is_named(page):
    open_lesson(page, "newton")
    type_function(page, "x^3 + foo(x)")
    expect(page.locator(".mlr-error")).to_contain_text("“foo” is not a known name")
    type_function(page, "x1^2 + 7x2^2")
    expect(page.locator(".problem")).to_contain_text("Minimise")
    expect(page.locator(".problem")).not_to_contain_text("√2")
