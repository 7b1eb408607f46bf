"""Text into words."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache

HAN = re.compile("([\u3400-\u9fff\U00020000-\U0003134f]+)")
# A word may hold an apostrophe, and a number its point or comma. Marks are the accents and vowel signs that \w omits.
LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e])"
WORD = re.compile(rf"{LETTER}+(?:(?:'|(?<=\d)[.,](?=\d)){LETTER}+)*")


def normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def words_of(text: str, segment: bool = True) -> list[str]:
    """In lower case and without punctuation. Chinese has no spaces, so `segment` splits it with a dictionary."""
    text = normalised(text.replace("，", " "))  # The Chinese comma never groups digits.
    if segment and not text.isascii():
        text = HAN.sub(lambda run: f" {' '.join(segmenter()(run[0]))} ", text)
    return WORD.findall(text)


@cache
def segmenter() -> Callable[[str], list[str]]:
    import rjieba  # Its dictionary takes a tenth of a second to load, and English never needs it.

    return rjieba.cut


def words_among(text: str, vocabulary: Iterable[str], segment: bool) -> list[str]:
    """Like words_of, but spelt as in a vocabulary, whose entries stay whole where the text sets them apart."""
    spelling = {normalised(word): word for word in vocabulary}

    def found(piece: str, separators: Sequence[str]) -> list[str]:
        if (whole := normalised(piece.strip())) in spelling:
            return [spelling[whole]]
        if not separators:
            return [spelling.get(word, word) for word in words_of(piece, segment)]
        return [word for part in re.split(separators[0], piece) for word in found(part, separators[1:])]

    return found(text, (r",(?!\d)|[;，；、]", r"\s+"))
