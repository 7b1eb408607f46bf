"""Every lesson can be exported and compared."""

import csv
import io
import json
import re
import shutil
import subprocess
import warnings

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from render.compared import ComparisonBundle
from render.exports.formats import export
from render.figures.sheet import step_figure
from render.typeset import Typesetter
from tests.support import run
from tracers.catalog import catalog
from tracers.comparison import Comparison

every_lesson = pytest.mark.parametrize("lesson", catalog())


@every_lesson
def test_steps_are_drawn_with_the_fonts_that_we_carry(lesson):
    played = run(lesson, language="zh")
    typesetter, count = Typesetter("zh", played.problem.entry.words), len(played.replay.trace.steps)
    for index in (count // 2, count - 1):
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # A missing glyph warns.
            figure = step_figure(played, index, typesetter)
            FigureCanvasAgg(figure).draw()
        written = re.sub(r"\s", "", "".join(text.get_text() for text in figure.texts))
        assert re.search("[一-龥]+", typesetter.text(played.replay.frame_at(index).words))[0] in written


@every_lesson
def test_the_csv_opens_in_a_spreadsheet_without_formulas(lesson):
    content = export(run(lesson, language="zh"), "csv", None, float)
    assert content.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert "答案" in cells
    assert [cell for cell in cells if re.match(r"[=+@]|-(?![\d.]+(e[-+]\d+)?$)|\d+/\d+$", cell)] == []


@every_lesson
def test_a_run_never_parts_from_itself(lesson):
    played = run(lesson)
    compared = ComparisonBundle(Comparison((played.problem, played.problem)))
    assert compared.parting is None
    assert compared.joint == [(index, index) for index in range(len(played.replay.trace.steps))]
    assert json.loads(compared.window(len(compared.starts) - 1))["frames"][-1]["columns"][1]


def compiled(source, engine, folder):
    (folder / "run.tex").write_bytes(source)
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "run.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False).stdout


@pytest.mark.latex
@pytest.mark.parametrize(("language", "engine"), [("en", "pdflatex"), ("zh", "xelatex")])
@every_lesson
def test_the_latex_compiles(lesson, language, engine, tmp_path):
    assert shutil.which(engine), "needs TeX Live, with ctex"
    sources = [export(run(lesson, example, language), "tex", None, float) for example in catalog()[lesson].examples]
    for source in sources:
        output = compiled(source, "xelatex" if b"ctexart" in source else engine, tmp_path)
        assert "Output written on run.pdf" in output, output[-900:]
        assert re.findall("Missing character.*", (tmp_path / "run.log").read_text(errors="replace")) == []
