"""Runs the tests, after fetching Playwright's Chromium if there is none on PATH."""

import os
import subprocess
import sys

import pytest

from tests.browsing import chromium_on_path

if not chromium_on_path():
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Only root may add the system libraries that it needs.
    subprocess.run([sys.executable, "-m", "playwright", "install", *["--with-deps"] * as_root, "chromium"], check=True)
sys.exit(pytest.main(sys.argv[1:]))
