import re
import shutil
import subprocess
import sys
import time

import pytest

from mlreplay.cli import main
from tests.browser.test_own_data import HOMEWORK, expect_rows, open_editor, upload
from tests.browser.test_practising import type_in
from tests.browsing import ROOT, answers, at_step, expect, free_port, open_lesson, serving, step_of


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1920, 1080)])
def test_presenting_with_a_clicker(visitor, width, height):
    page = visitor(viewport={"width": width, "height": height})
    open_lesson(page, "perceptron?step=2")
    page.click("[data-act=present]")
    expect(page).to_have_url(re.compile("present=1"))
    assert page.locator(".screen").bounding_box() == pytest.approx(
        {"x": 0, "y": 0, "width": width, "height": height}, abs=2
    )
    letters = page.locator(".sentence").evaluate("(e) => parseFloat(getComputedStyle(e).fontSize) * e.currentCSSZoom")
    assert letters > height / 36
    page.keyboard.press("ArrowDown")
    at_step(page, 3)
    page.click("[data-hide='1']")
    page.click("[data-hide=pseudocode]")
    expect(page.locator(".stage table")).to_be_hidden()
    expect(page.locator(".code")).to_be_visible()
    page.click("[data-act=ask]")
    page.keyboard.press("PageDown")
    expect(page.locator(".question")).to_be_visible()
    assert step_of(page) == 3
    page.keyboard.press("PageDown")
    at_step(page, 4)
    expect(page.locator("[data-practice=verdict]")).to_contain_text("The answer is x3")
    page.keyboard.press("Escape")
    expect(page.locator(".worked")).to_be_visible()


def test_comparing_from_a_lesson(page):
    open_lesson(page, "kmeans")
    page.click("[data-act=compare]")
    expect(page.locator(".said")).to_contain_text("the same run twice")
    page.get_by_role("button", name="②").last.click()
    page.get_by_test_id("stPopoverBody").get_by_placeholder("such as").fill("0,2; 5,2")
    page.keyboard.press("Enter")
    expect(page.locator(".phases")).to_contain_text("apart")
    page.keyboard.press("Escape")
    page.click("[data-act=last]")
    expect(page.locator(".decisions tr.bad").first).to_be_visible()
    expect(page.locator(".voice")).to_contain_text(["53", "16"])
    expect(page).to_have_url(re.compile(r"/compare\?lessons=kmeans%2Ckmeans&2.centres="))


def test_an_export_of_the_learners_own_run_is_practised_from_disk(page, visitor, tmp_path):
    open_editor(page, "perceptron")
    upload(page, HOMEWORK.encode())
    expect_rows(page, "11,52是", "2-10否", "343是")
    page.click("[data-act=export]")
    page.get_by_role("button", name="Make the file").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    download.value.save_as(tmp_path / "run.html")
    offline = visitor((tmp_path / "run.html").as_uri(), offline=True)
    open_lesson(offline, f"{(tmp_path / 'run.html').as_uri()}?practice=1")
    offline.keyboard.press("End")
    offline.wait_for_selector("[data-mode=asking]")
    type_in(offline, "1.5, 2", "1")
    expect(offline.locator("[data-practice=verdict]")).to_have_text("Right.")
    expect(offline.locator("[data-act=export]")).to_be_hidden()
    assert offline.evaluate("""document.fonts.load('9px "ML Replay Chinese"', "高").then((all) => all.length)""") == 1


def test_the_static_site_works_without_python(visitor, tmp_path):
    assert main(["site", str(tmp_path), "--lesson", "kmeans", "--lesson", "id3"]) == 0
    page = visitor(tmp_path.as_uri(), locale="zh-CN")
    page.goto((tmp_path / "index.html").as_uri())
    page.locator(".card", has_text="k 均值").click()
    at_step(page, 1)
    page.get_by_role("link", name="EN", exact=True).click()
    expect(page.locator(".problem h2")).to_contain_text("Example 14.2")
    page.keyboard.press("End")
    expect(page.locator(".answer")).to_contain_text("53/2")
    for file in tmp_path.rglob("*.html"):
        links = re.findall(r'(?:href|src)="(?!data:)([^"]+)"', file.read_text("utf-8"))
        assert [link for link in links if not (file.parent / link).exists()] == []
        assert file.stat().st_size < 500_000


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_behind_nginx_under_a_sub_path(visitor, tmp_path):
    """With the very configuration that the manual gives."""
    manual = (ROOT / "docs" / "classroom.md").read_text("utf-8")
    location, port = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1], free_port()
    with serving((sys.executable, "-m", "mlreplay", "--no-browser", "--base-path", "ml", "--port")) as behind:
        folders = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        server = f"server {{ listen 127.0.0.1:{port}; {location.replace('http://127.0.0.1:8501', behind)} }}"
        settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {server} }}"
        (tmp_path / "nginx.conf").write_text(settings)
        nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        try:
            while not answers(port):
                assert nginx.poll() is None
                time.sleep(0.05)
            page = visitor(f"http://127.0.0.1:{port}/ml/")
            open_lesson(page, "smo?example=smo-exercise-7.2&step=200")
            page.goto("./?lang=en")
            page.locator(".card[data-lesson=perceptron]").click()
            page.locator(".st-key-editing label").click()
            upload(page, HOMEWORK.encode())
            expect_rows(page, "11,52是", "2-10否", "343是")
            expect(page).to_have_url(re.compile(f":{port}/ml/perceptron\\?data="))
            page.close()
        finally:
            nginx.kill()
            nginx.wait()
