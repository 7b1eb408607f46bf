"""Texts as people type and save them."""

import pytest

from inputs.errors import InputError
from inputs.kinds.texts import MESSAGES, STRINGS
from inputs.segmentation import words_of
from inputs.settings import settle


def read(kind, text, encoding="utf-8", **reading):
    return kind.read(kind.from_file(text.encode(encoding), None), settle(kind.reading, reading))


@pytest.mark.parametrize(
    "text",
    [
        'text,label\n"Win, win now",spam\nSee you,ham\nCash; now,spam',
        "text,label\nWin, win now,spam\nSee you,ham\nCash; now,spam",
        "Win, win now, spam\r\nSee you, ham\r\n\r\nCash; now, spam\r\n",
        'spam\t"Win, win now\nham\tSee you\nspam\tCash; now',
        "class,v2,,,\nspam,Win, win now,,,\nham,See you,,,\nspam,Cash; now,,,",
        "My inbox\n\nmessage;kind\nWin, win now;spam\nSee you;ham\nCash; now;spam",
        'id,text,label\n1,"Win,\nwin now",spam\n2,See you,ham\n3,Cash now,spam',
        "subject,body,label\nWin,win now,spam\nSee you,,ham\nCash,now,spam",
        "Win,win now,spam\nSee,you,ham\nCash,now,spam",
        "| text | label |\n|---|---|\n| Win, win now | spam |\n| See you | ham |\n| Cash; now | spam |",
    ],
)
def test_messages_however_they_are_written(text):
    data = read(MESSAGES, text)
    assert data.words == [["win", "win", "now"], ["see", "you"], ["cash", "now"]]
    assert [data.classes[k] for k in data.y] == ["spam", "ham", "spam"]


def test_a_header_with_unknown_names():
    assert read(MESSAGES, "post,rude\nyou fool,1\nhello you,0\nfool,1\nhello,0").texts[0] == "you fool"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_chinese_with_either_comma(encoding):
    data = read(MESSAGES, "恭喜中奖，点击领取，垃圾\n明天开会,正常\n免费领取红包，垃圾。", encoding)
    assert data.words == [["恭喜", "中奖", "点击", "领取"], ["明天", "开会"], ["免费", "领取", "红包"]]
    assert data.classes == ["垃圾", "正常"]


def test_the_learner_may_split_chinese():
    assert read(MESSAGES, "免费领取 红包,垃圾\n明天开会,正常", split="spaces").words[0] == ["免费领取", "红包"]


def test_words():
    assert words_of("Don’t pay $1,000.50 — ＦＲＥＥ café_bar!") == ["don't", "pay", "1,000.50", "free", "café", "bar"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("win now\nsee you", "no_text_labels"),
        ("text,label\nwin,spam\nsee you\ncash,ham", "text_without_label.*'row': 3"),
        ("text,label\nwin,spam\ncash,spam", "one_class"),
        ("\n\n", "empty"),
    ],
)
def test_messages_that_cannot_be_used(text, message):
    with pytest.raises(InputError, match=message):
        read(MESSAGES, text)


@pytest.mark.parametrize(
    "text",
    ["a, b\nLass\xa0das", 'string\n"a, b"\n\nLass das\n', "text,label\na, b,x\nLass das,y", "1\ta, b\n2\tLass das"],
)
def test_strings_keep_their_commas_spaces_and_case(text):
    assert read(STRINGS, text).texts == ["a, b", "Lass das"]


@pytest.mark.parametrize(("text", "message"), [("one", "one_string"), ("a\n" + "b" * 201, "long_string")])
def test_strings_that_cannot_be_used(text, message):
    with pytest.raises(InputError, match=message):
        read(STRINGS, text)
