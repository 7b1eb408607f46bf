"""Expected values: Li Hang, section 17.2.2; Deerwester et al. (1990); scikit-learn with numpy's dense SVD."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from algorithms.linear_algebra.lsi import Compared, Folded, Placed, Related, Truncated
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, status, steps, windows


def near(text, within=1e-6):
    rows = floats([fractions(row) for row in text.split(";")])
    return pytest.approx(rows if len(rows) > 1 else rows[0], abs=within)


def test_the_books_titles():
    played = run("lsi", "lsa-17.2.2", query="dummies investing")  # The words of T2.
    answer = result(played)
    assert answer["singular_values"] == near(
        "3.909418 2.609119 1.996828 1.687025 1.546785 1.044518 .593755 .410401 .266527"
    )
    assert (
        near(
            ".15 .24 .13 .18 .22 .74 .18 .18 .36 .25 .12; -.27 .38 -.17 .19 .09 -.21 -.3 .19 .59 -.42 -.14;"
            ".04 -.09 .07 .45 -.46 .21 -.28 .45 -.34 -.28 .23",
            0.005,
        )
        == answer["U"].T
    )
    assert np.column_stack([step.y for step in steps(played, Placed)]) == near(
        "1.383289 .870362 1.320002 1.015868 .863033 1.91984 1.108905 1.120556 1.709447;"
        "-.837363 -.385431 -1.19067 -.62036 -.354325 1.431471 .17675 -.801008 1.143554;"
        "-.816921 .279767 -.312299 .489748 .445244 -1.017721 1.102132 -.004585 .674975"
    )
    assert [answer["share"], answer["error"]] == near(".790254 2.630899")
    assert [answer["word_cosines"][4], answer["cosines"][4]] == near(".5 .986996")


@pytest.mark.parametrize(("language", "user"), [("en", "user"), ("zh", "用户")])
def test_deerwesters_memos(language, user):
    played = run("lsi", "lsa-deerwester", language)
    answer, (folded,) = result(played), steps(played, Folded)
    assert answer["singular_values"] == near("3.34 2.54 2.35 1.64 1.5 1.31 .85 .56 .36", 0.005)
    assert answer["approximation"][[0, 9]] == near(
        ".16 .4 .38 .47 .18 -.05 -.12 -.16 -.09; -.06 .23 -.14 -.27 .14 .24 .55 .77 .66", 0.005
    )
    assert np.corrcoef(answer["approximation"][[0, 3]])[0, 1] == pytest.approx(0.938533, abs=1e-6)
    assert [*folded.y, *folded.scaled] == near(".461821 -.070028 .138233 -.027551")
    assert answer["word_cosines"] == near(".816497 .288675 0 .288675 0 0 0 0 0")
    assert [step.cosine for step in steps(played, Compared)] == near(
        ".998093 .937486 .998445 .986589 .907559 -.124168 -.106393 -.098795 .050042"
    )
    assert " ".join(answer["ranking"]) == "c3 c1 c4 c2 c5 m4 m3 m2 m1"
    assert answer["words"][steps(played, Related)[0].stranger] == user


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_synonym_is_found_only_by_truncating(language):
    blurred, whole = (result(run("lsi", name, language)) for name in ("synonyms", "too-many-concepts"))
    assert (blurred["word_cosines"][1:] == 0).all()
    assert blurred["cosines"][:3].min() > 0.9 > 0.6 > blurred["cosines"][3:].max()
    assert whole["cosines"][1:].tolist() == [0] * 5


@pytest.mark.parametrize(
    "text",
    [
        "Cats chase mice, cats\nThe mice",
        'text,label\n"Cats chase mice, cats",1\nThe mice,0',
        "word,1,2\ncats,2,0\nchase,1,0\nmice,1,1",
        "\ta\tb\ncats\t2\t0\nchase\t1\t0\nmice\t1\t1",
        "a,b,word,remark\n2,0,cats,x\n1,0,chase,y\n1,1,mice,z",
        "2 0\n1 0\n1 1",
    ],
)
def test_documents_or_their_matrix(text):
    assert result(run("lsi", text))["approximation"] == near("2 0; 1 0; 1 1")


def test_a_matrixs_words_stay_whole_in_the_query():
    played = run("lsi", "word,a,b\nReal Estate,1,0\n机器学习,0,1\nC++,0,2", query="real estate, 机器学习 c++")
    assert result(played)["word_cosines"] == pytest.approx([1 / 3**0.5, 3 / 15**0.5])


@pytest.mark.parametrize(("query", "words"), [("zebra", "no word"), ("fish", "origin")])
def test_a_query_without_a_direction_ranks_nothing(query, words):
    played = run("lsi", "cat dog\ncat dog cat\nfish", query=query, k=1)
    assert (status(played), result(played)["ranking"]) == ("no-solution", None)
    assert words in said(played)
    windows(played), documents(played)


@pytest.mark.parametrize("size", [3, 400])
def test_repeated_and_zero_singular_values_are_named(size):
    tied = run("lsi", "\n".join(f"w{j}" for j in range(size)))
    assert not steps(tied, Truncated)[0].unique
    copies = run("lsi", "\n".join([" ".join(f"w{j}" for j in range(size))] * size))
    assert result(copies)["k"] == 1
    assert "rank is only 1" in said(copies, 2)
    windows(tied), windows(copies)


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("the\nof", {}, "nothing_to_index"),
        ("cat\ncat", {"weights": "tf-idf"}, "no_rare_words"),
        ("w,a,b\ncat,1,-1\ndog,0,1", {}, "not_a_frequency"),
        ("w,a,b\ncat,1,1\ncat,0,1", {}, "repeated_name"),
    ],
)
def test_input_that_cannot_be_indexed(text, settings, message):
    with pytest.raises(InputError, match=message):
        run("lsi", text, **settings)


@pytest.mark.parametrize("weights", ["counts", "tf-idf"])
@pytest.mark.parametrize(("size", "k"), [(8, 2), (60, 5), (500, 3)])
def test_agrees_with_a_dense_svd(weights, size, k):
    random = np.random.default_rng(size)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.2, 9) % (2 * size)) for _ in range(size)]
    played = run("lsi", "\n".join(texts), query=texts[1], k=k, weights=weights)
    X = CountVectorizer().fit_transform(texts).toarray().T
    if weights == "tf-idf":
        X = X / X.sum(axis=0) * np.log(size / (X > 0).sum(axis=1))[:, None]
    _, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    Y = sigma[:k, None] * Vt[:k]
    Y *= np.sign(Vt[range(k), np.abs(Vt[:k]).argmax(axis=1)])[:, None]
    answer = result(played)
    assert answer["singular_values"][:k] == pytest.approx(sigma[:k])
    assert answer["error"] == pytest.approx(np.linalg.norm(sigma[k:]))
    assert answer["coordinates"] == pytest.approx(Y, abs=1e-6)
    placed = np.linalg.norm(Y, axis=0) > 1e-3
    assert answer["cosines"][placed] == pytest.approx(cosine_similarity(Y.T)[1][placed], abs=1e-3)
    windows(played)


@pytest.mark.parametrize("scale", ["e-9", "e15"])
def test_the_scale_of_the_weights_changes_no_cosine(scale):
    played = run("lsi", f"word,a,b\ncat,3{scale},0\ndog,4{scale},2{scale}", query="dog")
    assert result(played)["cosines"] == near("4/5 1")
    windows(played)


@pytest.mark.parametrize("text", ["word,d1,d2,d3\n", ",d1,d2\n", "a single sentence\n"])
def test_a_header_without_counts_is_not_a_collection(text):
    with pytest.raises(InputError, match="one_document"):
        run("lsi", text)
