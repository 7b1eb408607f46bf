"""Input past a limit is refused by a process that has little memory and processor time to spend."""

import base64
import io
import os
import subprocess
import sys
import zipfile
import zlib

import pytest

from inputs import limits, stored
from inputs.errors import InputError
from tests.browsing import ROOT
from tests.inputs.test_files import workbook
from tests.support import run, said, status

resource = pytest.importorskip("resource", reason="caps on a process need Unix")
SHEET = "xl/worksheets/sheet1.xml"


def with_sheet(change):
    source, file = zipfile.ZipFile(io.BytesIO(workbook(A=[[1, 2], [3, 4]]))), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == SHEET else source.read(name))
    return file.getvalue()


TOO_MUCH = {
    "bytes": (lambda: b"1,2\n" * 2_000_000, "larger than the limit"),
    "rows": (lambda: b"1,2\n" * 30_000, "too many rows"),
    "empty lines": (lambda: b"\n" * 4_000_000 + b"1,2", "too many rows"),
    "columns": (lambda: b"1," * 2_000_000, "too many columns"),
    "one cell": (lambda: b"1,2\n3," + b"9" * 4_000_000, "longer than the limit"),
    "quotes": (lambda: b'"a,' * 1_000_000, "limit"),
    "power": (lambda: b"1,2\n3,1e999999999", "out of range"),
    "tiny power": (lambda: b"1,2\n3,1e-999999999", "out of range"),
    "workbook that expands": (lambda: with_sheet(lambda xml: xml + b" " * 40_000_000), "Unzipped"),
    "workbook with a far row": (lambda: with_sheet(lambda xml: xml.replace(b'r="2"', b'r="1000000"')), "too many rows"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (8, 8))


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_quick_refusal(case, tmp_path):
    make, cause = TOO_MUCH[case]
    (tmp_path / "data").write_bytes(make())
    command = [sys.executable, "-m", "mlreplay", "run", "kmeans", "--lang", "en", "--data", tmp_path / "data"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    ended = subprocess.run(command, cwd=ROOT, env=environment, preexec_fn=cap, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert cause in ended.stderr


def test_a_link_that_expands_is_refused():
    packed = base64.urlsafe_b64encode(zlib.compress(b'[["' + b"1" * 2_500_000 + b'"]]', 9)).decode()
    assert len(packed) < limits.LINK_CHARACTERS
    with pytest.raises(InputError, match="bad_link"):
        stored.from_link(f"1.{packed}")


def test_a_run_out_of_time_is_not_an_answer(monkeypatch):
    monkeypatch.setattr(limits, "RUN_SECONDS", 0.05)
    played = run("perceptron", [[10**6, 1], [10**6 + 1, -1]], updates=10**7)
    assert status(played) == "stopped"
    assert played.replay.outcome().result == played.replay.outcome().answer == {}
    assert "not an answer" in said(played)
