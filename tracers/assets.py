"""Reading the words and files in assets/."""

import importlib.util
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

ASSETS = Path(__file__).parent.parent / "assets"
LANGUAGE_NAMES = {"zh": "中文", "en": "EN"}
LANGUAGES = tuple(LANGUAGE_NAMES)
Words = dict[str, Any]


@cache
def read_words(name: str) -> Words:
    return tomllib.loads((ASSETS / f"{name}.toml").read_text(encoding="utf-8"))


def files_in(folder: str) -> list[Words]:
    return [read_words(f"{folder}/{path.stem}") for path in sorted((ASSETS / folder).glob("*.toml"))]


@cache
def shared_words() -> Words:
    """What any lesson or page may say."""
    return {key: entry for words in files_in("words/common") for key, entry in words.items()}


@cache
def input_words(section: str) -> Words:
    """The "errors", "notes" or "reading" labels of every kind of input."""
    return {key: entry for words in files_in("words/input") for key, entry in words.get(section, {}).items()}


def in_language(entry: str | Words, language: str) -> str:
    """Text from a lesson's file, which is written once where the languages would not differ."""
    return entry if isinstance(entry, str) else entry[language]


def package_file(package: str, path: str) -> Path:
    """A file that a dependency carries, found without importing it."""
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / path


def nearest_language(tag: str) -> str:
    """To one that a link or a browser asks for, such as zh-TW."""
    return "zh" if tag.lower().startswith("zh") else "en"
