"""Expected values: Li Hang, section 7.3.3; cases worked by hand; the definition, by brute force."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest

from algorithms.support_vectors.string_kernel import Extended, Measured, Shared, Started, Summed
from inputs.errors import InputError
from tests.support import documents, floats, fractions, result, run, said, steps, windows


def features(string, n, lam):
    vector = defaultdict(Fraction)
    for i in combinations(range(len(string)), n):
        vector["".join(string[at] for at in i)] += lam ** (i[-1] - i[0] + 1)
    return vector


def test_the_books_strings():
    played = run("string-kernel", "string-kernel-7.3.3")
    shared = {step.u: step for step in steps(played, Shared)}
    assert {u: (step.in_s.phi.polynomial, step.in_t.phi.polynomial) for u, step in shared.items()} == {
        "ada": ({4: 1}, {6: 1}),
        "asa": ({4: 1}, {6: 2}),
        "asd": ({3: 1}, {5: 2}),
        "sda": ({3: 1}, {4: 1, 5: 1}),
    }
    assert (shared["asd"].in_s.occurrences, shared["asd"].in_t.occurrences) == ([(1, 2, 3)], [(1, 2, 5), (1, 3, 5)])
    assert steps(played, Summed)[0].total.polynomial == result(played)["polynomial"] == {7: 1, 8: 3, 10: 3}
    assert [step.itself.polynomial for step in steps(played, Measured)] == [
        {6: 4, 8: 6, 10: 6, 12: 6},
        {6: 6, 7: 4, 8: 12, 9: 4, 10: 20, 11: 10, 12: 24, 14: 14, 16: 10},
    ]
    assert [result(played)[key] for key in ("kernel", "k_ss", "k_tt")] == fractions("23/1024 191/2048 6913/32768")
    assert float(result(played)["normalised"]) == pytest.approx(0.160128, abs=1e-6)


def test_four_words():
    played = run("string-kernel", "string-kernel-cat-car")
    assert (64 * result(played)["gram"]).tolist() == [[9, 4, 4, 0], [4, 9, 0, 4], [4, 0, 9, 4], [0, 4, 4, 9]]
    assert result(played)["normalised"] == Fraction(4, 9)
    assert "tie" in said(played)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_examples_show_what_their_remarks_say(language):
    answer = result(run("string-kernel", "long-wins", language))
    assert answer["kernel"] > answer["k_ss"]
    assert answer["ranking"][0] == result(run("string-kernel", "abbreviations", language))["ranking"][0] == 2


@pytest.mark.parametrize(
    ("text", "cosine", "words"),
    [("abc\nxyz", 0, "cosine"), ("abc\ncba", 0, "cosine"), ("abc\nabc", 1, "cosine"), ("a\nabc", None, "no cosine")],
)
def test_nothing_shared_everything_shared_and_too_short(text, cosine, words):
    played = run("string-kernel", text)
    assert result(played)["normalised"] == cosine
    assert words in said(played)
    windows(played), documents(played)


def test_the_longest_and_most_repetitive_strings():
    played = run("string-kernel", "a" * 200 + "\n" + "a" * 199 + "b", n=10, decay=1)
    assert result(played)["kernel"] == pytest.approx(22451004309013280 * 21328454093562616)  # C(200, 10) C(199, 10)
    windows(played)


@pytest.mark.parametrize("pair", ["1", "0,1", "1,3", "1,1.5"])
def test_a_pair_must_be_two_rows(pair):
    with pytest.raises(InputError, match="bad_pair"):
        run("string-kernel", pair=pair)


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_the_definition(seed):
    random, n, lam = Random(seed), seed % 4 + 1, Fraction(seed + 1, 12)
    strings = ["".join(random.choices("ab字𠀀", k=random.randint(2, 13))) for _ in range((4, 12, 40)[seed % 3])]
    played, vectors = run("string-kernel", "\n".join(strings), n=n, decay=lam), [features(s, n, lam) for s in strings]
    K = np.array([[sum(a[u] * b[u] for u in a.keys() & b.keys()) for b in vectors[:12]] for a in vectors[:12]])
    answer, lengths = result(played), np.sqrt(floats(K.diagonal()))
    assert answer["kernel"] == (K[0, 1] if len(strings) == 4 else pytest.approx(float(K[0, 1])))
    assert len(steps(played, Extended)) == n
    if len(strings) < 40:
        assert floats(answer["gram"]) == pytest.approx(floats(K))
    cosines = floats(K[0]) / np.where(lengths * lengths[0] > 0, lengths * lengths[0], 1)
    assert floats(answer["similarities"][:12]) == pytest.approx(cosines)
    if steps(played, Started)[0].complete:
        assert [step.u for step in steps(played, Shared)] == sorted(vectors[0].keys() & vectors[1].keys())
    for step in steps(played, Shared):
        assert float(step.product.value) == pytest.approx(float(vectors[0][step.u] * vectors[1][step.u]))
    windows(played)
