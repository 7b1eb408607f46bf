"""Timings of whole commands, each in a process of its own."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.browsing import ROOT


def measured(*arguments: str | Path) -> tuple[float, float]:
    """Seconds, and the most megabytes held."""
    began, most = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-m", "mlreplay", *arguments], cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(most, process.memory_info().rss)
            time.sleep(0.01)
        assert process.returncode == 0, arguments
    return time.perf_counter() - began, most / 1e6


def lesson(id: str, data: Path | None, formats: list[str], folder: Path) -> dict[str, float]:
    problem: list[str | Path] = [id, "--data", data] if data else [id]
    runs = {"run": measured("run", *problem)}
    for form in formats:
        steps = ["--steps", "1,2,last"] if form in ("pdf", "gif") else []
        runs[form] = measured("export", *problem, *steps, "--to", folder / f"out.{form}")
    return {name: seconds for name, (seconds, _) in runs.items()} | {"MB": max(held for _, held in runs.values())}
