"""What holds for every lesson. A new lesson is checked as soon as its file is in assets/lessons."""

import re
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from algorithms.arithmetic import WentToFloats
from algorithms.trees.tree import Feature, Node
from pages.runs import Runs
from render.home import home_bundle
from render.typeset import SLOT
from tests.browsing import ROOT
from tests.support import documents, run, windows
from tracers.assets import LANGUAGES, files_in
from tracers.catalog import catalog

EXAMPLES = [(entry.id, example) for entry in catalog().values() for example in entry.examples]
BROKEN = re.compile(r"@[A-Za-z]|<merror|math-core-|[\ue000-\uf8ff]|\bnan\b|\bNone\b|\bFraction\(|np\.|\$")


def bilingual(words):
    """Every table in a words file that has a text in either language."""
    if isinstance(words, dict):
        if isinstance(words.get("en", words.get("zh")), str):
            yield words
        words = list(words.values())
    for part in words if isinstance(words, list) else ():
        yield from bilingual(part)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("lesson", "example"), EXAMPLES)
def test_every_frame_renders(lesson, example, language):
    played = run(lesson, example, language)
    head, loaded = windows(played)
    frames = [frame for window in loaded for frame in window["frames"]]
    assert len(frames) == head["steps"] > 1
    assert {frame["at"] for frame in frames} <= {line["id"] for line in played.problem.entry.words["code"]}
    assert {len(frame["columns"]) for frame in frames} == {len(played.replay.widths)}
    assert all(window["pool"][frame["sentence"][0]].strip() for window in loaded for frame in window["frames"])
    questions = [str(frame.get("question")) for frame in frames if "question" in frame]
    markup = [head["shell"], *(line for _, line in loaded[-1]["lines"]), *(p for w in loaded for p in w["pool"])]
    markup = [re.sub(r'src="data:[^"]*"', "", piece) for piece in markup]
    assert [BROKEN.search(piece) for piece in markup if BROKEN.search(piece)] == []
    assert not any(re.search("@[A-Za-z]|<merror", question) for question in questions)
    assert played.replay.outcome().status != "stopped"
    if language == "en":
        assert not re.search("[\u4e00-\u9fff]", "".join(markup)) or played.problem.example.get("chinese")


@pytest.mark.parametrize("lesson", catalog())
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_worked_solution_prints(lesson, language):
    played = run(lesson, None, language)
    text, markdown, _ = documents(played)
    assert f"\n{len(played.replay.trace.steps)}. " in text
    assert not BROKEN.search(text)
    assert not re.search("@[A-Za-z]", markdown)


def float_fields(value, name=""):
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == float and value.size):
        yield name
    elif isinstance(value, list | tuple | np.ndarray | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from float_fields(item, name)
    elif is_dataclass(value) and not isinstance(value, Node | Feature):
        for field in fields(value):
            yield from float_fields(getattr(value, field.name), field.name)


@pytest.mark.parametrize(("lesson", "example"), EXAMPLES)
def test_exact_runs_stay_exact(lesson, example):
    played = run(lesson, example)
    found = set()
    for step in played.replay.trace.steps if played.data.hand_sized else ():
        if isinstance(step, WentToFloats) or played.problem.example.get("irrational"):
            break
        found.update(float_fields(step))
    assert found <= set(played.problem.entry.words.get("irrational", ()))


@pytest.mark.parametrize("lesson", catalog())
def test_a_lesson_has_all_its_parts(lesson):
    entry = catalog()[lesson]
    words = entry.words
    assert len(entry.examples) >= 3
    assert len(words["derivation"]) >= 3
    assert all(words[part] for part in ("idea", "model", "strategy", "algorithm", "conventions", "mistakes"))
    assert set(entry.labels) == set(entry.settings)
    assert not set(entry.settings) & {*entry.reading, "example", "data", "step", "lang", "practice", "present", "sheet"}
    assert ("worksheet" in words) == bool(entry.lesson.fresh)
    for example in entry.examples.values():
        assert set(example.get("published", ())) <= set(run(lesson, example["id"]).replay.outcome().answer)


def test_a_lesson_needs_only_earlier_ones_and_leads_to_the_next():
    course = list(catalog().values())
    for place, entry in enumerate(course):
        assert set(entry.links.get("needs", ())) <= set(course[:place]), entry.id
        assert entry.links.get("next_lesson", []) == course[place + 1 : place + 2]


@pytest.mark.parametrize("folder", ["lessons", "words", "words/common", "words/input", "words/settings"])
def test_both_languages_fill_the_same_slots(folder):
    for entry in bilingual(files_in(folder)):
        assert set(SLOT.findall(entry["en"])) == set(SLOT.findall(entry["zh"])), entry


def test_shared_files_do_not_overwrite_each_other():
    groups = [
        [name for file in files_in("data") for name in file if name != "glossary"],
        [key for file in files_in("words/common") for key in file],
        [(section, key) for file in files_in("words/input") for section in file for key in file[section]],
    ]
    assert [name for names in groups for name in names if names.count(name) > 1] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_course_map_has_every_lesson(language):
    page = home_bundle(language).decode()
    assert all(f'data-lesson=\\"{lesson}\\"' in page for lesson in catalog())


@pytest.mark.parametrize("lesson", catalog())
def test_the_first_example_is_sent_in_under_300_kb(lesson):
    played = Runs().start(run(lesson, language="zh").problem).result()
    assert len(played.opening) + sum(len(played.window(n)) for n in range(1, len(played.bundle.starts))) < 300_000


def test_no_lesson_replaces_what_the_documents_say():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "render").rglob("*.py"))
    ours = set(re.findall(r'Say\("(\w+)"', source))
    assert [(entry.id, key) for entry in catalog().values() for key in ours & set(entry.words["say"])] == []
