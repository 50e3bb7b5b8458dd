"""Corrects typos against the words and names of the workspace."""

import re
from collections.abc import Callable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from concept_server.store.keyword_words import keyword_words, token_words
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import word_term

_MIN_LENGTH = 4
_MAX_CORRECTIONS = 4


def corrected(text: str, snapshot: Snapshot, is_english: Callable[[str], bool]) -> str:
    """`text`, with each word that neither the workspace nor English knows replaced by a close one."""
    candidates = [
        word for word in dict.fromkeys(keyword_words(text)) if len(word) >= _MIN_LENGTH and word.isalpha()
    ]
    counts = snapshot.counts([word_term(word) for word in candidates])
    unknown = [word for word, count in zip(candidates, counts, strict=True) if not count]
    typos = [word for word in unknown if not is_english(word)][:_MAX_CORRECTIONS]
    fixes = {word: fix for word in typos if (fix := _closest(word, snapshot))}

    def fixed(token: re.Match[str]) -> str:
        result = token[0]
        for word in fixes.keys() & token_words(result):
            start = result.lower().find(word)
            fix = fixes[word].capitalize() if result[start : start + 1].isupper() else fixes[word]
            result = result[:start] + fix + result[start + len(word) :]
        return result

    return re.sub(r"\w+", fixed, text) if fixes else text


def _closest(word: str, snapshot: Snapshot) -> str | None:
    edits = 1 if len(word) < 9 else 2
    distances: dict[str, int] = {}
    for view in snapshot.views:
        for length in range(len(word) - edits, len(word) + edits + 1):
            spellings = view.segment.words_by_length.get(length, [])
            close = process.extract(word, spellings, scorer=OSA.distance, score_cutoff=edits, limit=None)
            # People rarely get the first letter wrong, and other words often differ only there.
            distances |= {other: d for other, d, _ in close if other[0] == word[0] or len(word) > 6}
    counts = snapshot.counts([word_term(other) for other in distances])
    # Among equally close words: one with the same letters, swapped, and then the commonest.
    close_ones = zip(distances.items(), counts, strict=True)
    found = [(d, sorted(other) != sorted(word), -count, other) for (other, d), count in close_ones if count]
    return min(found)[-1] if found else None
