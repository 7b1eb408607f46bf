"""Expected values: cases worked by hand, and scikit-learn."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from algorithms.bayes import text
from algorithms.bayes.text import Absent, Counted, Listed, Multiplied, Weighed
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, status, steps, windows
from tracers.catalog import catalog
from tracers.fresh import fresh_run

MODELS = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB}


def test_the_multinomial_steps_worked_by_hand():
    played = run("text-bayes", "six-messages")
    assert steps(played, Listed) == [Listed(9, 19)]
    assert [(step.prior, step.total) for step in steps(played, Counted)] == [(Fraction(1, 2), 11), (Fraction(1, 2), 8)]
    assert [(step.word, step.times, list(step.probabilities)) for step in steps(played, Weighed)] == [
        ("free", 2, fractions("4/20 2/17")),
        ("lunch", 1, fractions("1/20 3/17")),
        ("prize", 1, fractions("3/20 1/17")),
    ]
    assert result(played)["joint"] == {"spam": Fraction(16 * 3, 2 * 20**4), "ham": Fraction(4 * 3, 2 * 17**4)}
    assert (result(played)["prediction"], result(played)["unknown"]) == ("spam", ["tonight"])
    assert [sum(row) for row in result(played)["word_probabilities"].values()] == [1, 1]


def test_in_the_bernoulli_model_absent_words_count_and_repeats_do_not():
    played = run("text-bayes", "present-or-absent")
    spam, ham = 3 * 1 * 3 * (2 * 3 * 2 * 3 * 4 * 4), 2 * 3 * 1 * (4 * 3 * 4 * 2 * 3 * 3)
    assert [step.words for step in steps(played, Absent)] == [6]
    assert result(played)["joint"] == {"spam": Fraction(spam, 2 * 5**9), "ham": Fraction(ham, 2 * 5**9)}
    assert result(played)["posterior"]["spam"] == Fraction(spam, spam + ham)


@pytest.mark.parametrize("model", MODELS)
def test_nobody_wins_when_every_class_scores_zero(model):
    played = run("text-bayes", "no-smoothing", model=model)
    assert (status(played), result(played)["prediction"]) == ("no-solution", None)
    assert "Every class scores 0" in said(played)
    assert json.loads(documents(played)[2])["result"]["log_joint"] == {"spam": None, "ham": None}
    windows(played)


def test_logarithms_decide_where_the_product_underflows():
    played = run("text-bayes", "six-messages", query="win cash " * 200)
    assert list(steps(played, Multiplied)[0].float_product) == [0, 0]
    assert result(played)["log_joint"] == pytest.approx(
        {"spam": math.log(1 / 2) + 400 * math.log(3 / 20), "ham": math.log(1 / 2) + 400 * math.log(1 / 17)}
    )
    assert result(played)["prediction"] == "spam"
    documents(played)


@pytest.mark.parametrize("query", ["zebra", "?!"])
def test_a_message_without_known_words_is_left_to_the_priors(query):
    played = run("text-bayes", "six-messages", query=query)
    assert result(played)["tied"] == ["spam", "ham"]
    assert "tie" in said(played)
    windows(played)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_examples_show_what_their_remarks_say(language):
    spam, ham = run("text-bayes", "inbox", language).data.classes
    answers = [result(run("text-bayes", name, language))["prediction"] for name in ("inbox", "padded", "underflow")]
    assert answers == [spam, ham, spam]
    assert list(steps(run("text-bayes", "underflow", language), Multiplied)[0].float_product) == [0, 0]


def test_a_chinese_query_is_split_into_words():
    assert result(run("text-bayes", "inbox", "zh", query="请点击链接领取iPhone"))["words"] == [
        *("请", "点击", "链接", "领取", "iphone")
    ]


def test_rows_marked_for_validation_are_not_learnt_from():
    rows = "text,label,part\nwin cash,spam,train\nlunch,ham,train\nwin zebra,spam,test\ncash,ham,test"
    answer = result(run("text-bayes", rows))
    assert (answer["vocabulary"], answer["accuracy"]) == (["win", "cash", "lunch"], Fraction(1, 2))
    with pytest.raises(InputError, match="class_not_trained"):
        run("text-bayes", rows.replace("ham,train", "spam,train"))


def test_texts_without_words_are_refused():
    with pytest.raises(InputError, match="no_words"):
        run("text-bayes", "text,label\n!!,a\n...,b")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("seed", "size", "classes"), [(0, 12, 2), (1, 24, 3), (2, 200, 2), (3, 400, 4)])
def test_agrees_with_scikit_learn(model, seed, size, classes):
    random, y = np.random.default_rng(seed), np.sort(np.arange(size + 1) % classes)
    *texts, query = (" ".join(f"w{n + k}" for n in random.zipf(1.4, random.integers(2, 9)) % 150) for k in [*y, 0])
    texts = np.array(texts)
    played = run(
        "text-bayes",
        [["text", "label"], *zip(texts, np.array(list("abcd"))[y], strict=True)],
        query=query,
        model=model,
        lambda_=0.5,
    )

    def theirs(rows, messages):
        words = CountVectorizer().fit(texts[rows])
        return MODELS[model](alpha=0.5).fit(words.transform(texts[rows]), y[rows]), words.transform(messages)

    classifier, x = theirs(slice(None), [query])
    assert floats(list(result(played)["log_joint"].values())) == pytest.approx(classifier.predict_joint_log_proba(x)[0])
    assert floats(list(result(played)["posterior"].values())) == pytest.approx(classifier.predict_proba(x)[0])
    held = np.concatenate([np.flatnonzero(y == k)[3::4] for k in range(classes)])
    classifier, x = theirs(np.delete(np.arange(len(y)), held), texts[held])
    (tested,) = steps(played, text.Tested)
    assert tested.confusion[:, :-1].tolist() == confusion_matrix(y[held], classifier.predict(x)).tolist()
    windows(played)


@pytest.mark.parametrize("model", MODELS)
def test_the_held_out_test_copes_without_smoothing(model):
    rows = "text,label\nwin,spam\nwin,spam\nlunch,ham\nwin lunch,ham"
    (tested,) = steps(run("text-bayes", rows, model=model, lambda_=0, holdout=2), text.Tested)
    assert tested.confusion.tolist() == [[1, 0, 0], [0, 0, 1]]


def test_a_fresh_problem_is_the_same_in_chinese_words():
    entry = catalog()["text-bayes"]
    chinese_for, met = entry.words["glossary"], set()
    for seed in map(str, range(20)):
        english, chinese = (fresh_run(entry, language, seed) for language in ("en", "zh"))
        assert [*map(list, chinese.data.words)] == [[chinese_for[word] for word in row] for row in english.data.words]
        assert result(chinese)["words"] == [chinese_for[word] for word in result(english)["words"]]
        assert result(chinese)["joint"] == {chinese_for[c]: p for c, p in result(english)["joint"].items()}
        met.update(result(english)["vocabulary"])
    assert met == set(chinese_for) - {"text", "label", "spam", "ham"}


def test_the_running_score_ends_where_both_classes_are_ruled_out():
    played = run("text-bayes", "no-smoothing")
    marks = {mark.id: mark for mark in played.replay.frame(played.replay.trace.steps[-1]).columns[0][1].marks}
    assert marks["now"].xy[0][1] < 0  # “lunch” ruled out spam, and “prize” cannot bring the score back.
