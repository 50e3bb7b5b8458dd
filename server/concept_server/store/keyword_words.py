"""The words of the keyword index: the model's, except in scripts that put no space between words.

Finding the words of those would take a dictionary, so each pair of neighbouring characters counts as one.
"""

import re
from itertools import pairwise

from concept_model.words import split_token, tokens, words

_HANGUL = "\uac00-\ud7a3"  # it has spaces, but joins particles to its words
_UNSPACED = re.compile(
    "(["
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u30ff\uff66-\uff9f"  # Japanese marks and kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    f"{_HANGUL}]+)"
)
_SYLLABLE_AND_PARTICLE = re.compile(f"[{_HANGUL}][은는이가을를의에도로와과만]")


def is_unspaced(text: str) -> bool:
    """Whether some of `text` is in such a script."""
    return not text.isascii() and bool(_UNSPACED.search(text))


def keyword_words(text: str) -> list[str]:
    if text.isascii():
        return words(text)
    return [word for token in tokens(text) for word in token_words(token)]


def token_words(token: str) -> tuple[str, ...]:
    """`用户ID不存在` becomes `用户`, `id`, `不存`, `存在`."""
    if token.isascii():
        return split_token(token)
    found: list[str] = []
    for place, piece in enumerate(_UNSPACED.split(token)):
        found += _pairs(piece) if place % 2 else split_token(piece)
    return tuple(found)


def single_characters(token: str) -> str:
    """Each may be a word by itself, so the index holds them too."""
    return "" if token.isascii() else "".join(run for run in _UNSPACED.findall(token) if len(run) > 1)


def _pairs(run: str) -> list[str]:
    if _SYLLABLE_AND_PARTICLE.fullmatch(run):  # the pair would not match the word with another particle
        return [run[0], run]
    return [first + second for first, second in pairwise(run)] or [run]
