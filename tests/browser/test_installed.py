"""Every way of starting the app serves a lesson."""

import os
import shutil
import site
import subprocess
import sys

import pytest

from tests.browsing import ROOT, at_step, open_lesson, serving


def steps_through(visitor, address):
    page = visitor(address)
    open_lesson(page, "id3")
    page.keyboard.press("ArrowRight")
    at_step(page, 2)
    return page.inner_text(".problem h2")


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "-q", "--no-deps", "--no-build-isolation"], check=True)


def wheel(folder):
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not shutil.which("git"):
        pytest.skip("needs git")
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__"))
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        subprocess.run([*git, *command], check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_installed_outside_the_checkout(visitor, tmp_path, source):
    target = tmp_path / "installed"
    pip("install", source(tmp_path / "source"), "--target", target)
    assert {path.name.partition("-")[0] for path in target.iterdir()} == {"bin", "mlreplay"}
    # -S skips the .pth file by which an editable install would lend the checkout's packages.
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(target), *site.getsitepackages()])}
    with serving((sys.executable, "-S", "-m", "mlreplay", "--no-browser", "--port"), tmp_path, env) as address:
        assert "5.3" in steps_through(visitor, address)


def test_streamlit_run(visitor):
    with serving((sys.executable, "-m", "streamlit", "run", "app.py", "--server.port")) as address:
        assert "5.3" in steps_through(visitor, address)
