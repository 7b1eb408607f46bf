import csv
import io
import json
import re
import socket
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace
from xml.etree import ElementTree

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inputs.errors import InputError
from inputs.steps import chosen_steps
from mlreplay import serve
from mlreplay.cli import main
from tests.browsing import ROOT
from tests.support import HOSTILE
from tracers.catalog import catalog


@pytest.fixture
def mlreplay(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")

    def command(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        assert not (printed.out if status else printed.err)
        return printed.out or printed.err

    return command


def test_list(mlreplay):
    listed = {lesson["id"]: lesson for lesson in json.loads(mlreplay("list --json --lang zh"))}
    assert list(listed) == list(catalog())
    assert (listed["perceptron"]["title"], listed["perceptron"]["settings"]["eta"]) == ("感知机", "1")


def test_run_prints_the_books_answer(mlreplay):
    assert "(15/148, 19/148, 95/148, 19/148)" in mlreplay("run pagerank")
    printed = json.loads(mlreplay("run perceptron --set eta=1/2 --json"))
    assert (printed["status"], printed["result"]["w"], printed["result"]["b"]) == ("done", ["1/2", "1/2"], "-3/2")


def test_own_data_starts_from_the_lessons_defaults(mlreplay, tmp_path):
    (tmp_path / "links.csv").write_text("from,to\nA,B\nB,C\n")
    ranks = json.loads(mlreplay("run pagerank --data links.csv --json"))["result"]["ranks"]
    assert [float(Fraction(rank)) for rank in ranks] == pytest.approx([0.1844, 0.3412, 0.4744], abs=1e-4)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("run nonsense", "nonsense"),
        ("run perceptron --example nine", "nine"),
        ("run perceptron --set eta=fast", "fast"),
        ("run perceptron --set speed=1", "speed"),
        ("run perceptron --data missing.csv --lang zh", "无法"),
        ("export perceptron --to run.docx", ".pdf"),
        ("export perceptron --to run.png --steps 1-3", "one step"),
        ("export perceptron --to run.pdf --steps 40", "1 to 17"),
        ("export perceptron --to run.md --steps 4", "whole run"),
        ("site out --lesson nonsense", "nonsense"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(mlreplay, tmp_path, line, named):
    message = mlreplay(line, status=2)
    assert named in message and message.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


def test_run_imports_nothing_heavy():
    code = "import sys; from mlreplay.cli import main; main(['run', 'id3']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    assert {"streamlit", "matplotlib", "pandas", "scipy", "plotly"}.isdisjoint(printed.stdout.splitlines()[-1].split())


def test_a_worksheet_has_its_key_beside_it(mlreplay, tmp_path):
    mlreplay("worksheet kmeans --seed 2027001 --to sheet.md")
    answer = mlreplay("run kmeans --seed 2027001 --json")
    sheet, key = ((tmp_path / name).read_text("utf-8") for name in ("sheet.md", "sheet-key.md"))
    assert "Step by step" in key and "Step by step" not in sheet
    assert f"| {json.loads(answer)['result']['sse']} |" in key


def test_no_two_students_get_one_problem(mlreplay, tmp_path):
    (tmp_path / "class.csv").write_text("\n".join(map(str, range(2024000, 2024060))))
    mlreplay("worksheet pagerank-algebraic --class class.csv --to sheet.md")
    sheets = [sheet.partition("\n") for sheet in re.split("(?m)^# ", (tmp_path / "sheet.md").read_text("utf-8"))[1:]]
    assert len({body.strip() for *_, body in sheets}) == 60
    for title, _, body in sheets:
        if redrawn := re.search(r"\d+-\d+", title):
            mlreplay(f"worksheet pagerank-algebraic --seed {redrawn[0]} --to one.md")
            assert body.strip() in (tmp_path / "one.md").read_text("utf-8")


def test_pictures_hold_the_chosen_steps(mlreplay, tmp_path):
    for name in ("a.gif --steps 2-3,last", "a.pdf --steps 1,4", "a.png --step 3", "a.SVG"):
        mlreplay(f"export perceptron --lang zh --to {name}")
    with Image.open(tmp_path / "a.gif") as animation, Image.open(tmp_path / "a.png") as picture:
        assert (animation.n_frames, picture.size) == (3, (2000, 1300))
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) == 2
    assert ElementTree.parse(tmp_path / "a.SVG").getroot().tag.endswith("svg")


def test_the_learners_text_stays_text_in_every_export(mlreplay, tmp_path):
    with (tmp_path / "data.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[HOSTILE, "=1+1", "y"], ["@a", "p", "-x"], ["b", "p", "+y"], ["b", "q", "+y"]])
    for form in ("csv", "md", "tex", "svg"):
        mlreplay(f"export id3 --data data.csv --to out.{form}")
    cells = {cell for row in csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))) for cell in row}
    assert {HOSTILE, "'=1+1"} <= cells
    assert r"\<b\>a\_b\</b\> \$5 {x} \\N 50% \[l\](u)" in (tmp_path / "out.md").read_text("utf-8")
    latex = (tmp_path / "out.tex").read_text("utf-8")
    assert r"{\$}5 {\{}x{\}} {\textbackslash}N 50{\%}" in latex and r"\N" not in latex
    assert "b" not in {element.tag.rpartition("}")[2] for element in ElementTree.parse(tmp_path / "out.svg").iter()}


@pytest.mark.parametrize("text", ["1, 4-6, last", "1 4 – 6 9", "１，４～６、最后", "1;4..6;LAST;5"])
def test_steps_as_people_type_them(text):
    assert chosen_steps(text, 9) == [0, 3, 4, 5, 8]


@given(st.text("0123456789-, last") | st.text())
def test_any_choice_of_steps_is_in_range_or_refused(text):
    try:
        assert set(chosen_steps(text, 9)) <= set(range(9))
    except InputError as error:
        assert error.key in ("bad_steps", "too_many_characters")


def test_the_address_for_students_comes_from_the_interfaces(monkeypatch, capsys):

    addresses = {"lo": "127.0.0.1", "wifi": "192.0.2.7", "cable": "192.0.2.8"}
    cards = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "cable") for name in cards})
    with socket.create_server(("127.0.0.1", 0)) as listening:
        port = listening.getsockname()[1]
        serve.announce("0.0.0.0", port, open_browser=False)
    assert re.findall(r"http://\S+", capsys.readouterr().out) == [
        f"http://127.0.0.1:{port}",
        f"http://192.0.2.7:{port}",
    ]
