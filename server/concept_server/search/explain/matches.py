"""The line of a declaration that answers a query best."""

import numpy as np

from concept_server.search.results import Match, Result
from concept_server.search.retrieve.keywords import KeywordMatches
from concept_server.search.retrieve.word_match import Related
from concept_server.store import terms
from concept_server.store.terms import Field

_INSIDE = 1 << Field.BODY | 1 << Field.COMMENTS | 1 << Field.STRINGS
_ON_TOP = {Field.NAME: 1.0, Field.SUMMARY: 0.8, Field.SIGNATURE: 0.5}
_MIN_SHARE, _WORDS_OF_A_QUERY = 0.25, 8  # no line holds a quarter of a whole ticket
_LINES_TRIED, _MAX_BYTES = 3, 200_000


def best_line(
    result: Result, keywords: KeywordMatches, fields: np.ndarray, related: list[Related]
) -> Match | None:
    """None if the name and the summary say as much. `fields` holds those of each word of the query."""
    words = list(zip(keywords.words, keywords.idf.tolist(), fields.tolist(), strict=True))
    words += [(each.word, float(keywords.idf[each.asked]) * each.likeness, each.fields) for each in related]
    inside = [(word, idf) for word, idf, own in words if own & _INSIDE]
    on_top = sum(
        idf * max(weight * (own >> field & 1) for field, weight in _ON_TOP.items()) for _, idf, own in words
    )
    needed = max(on_top, _MIN_SHARE * float(np.sort(keywords.idf)[-_WORDS_OF_A_QUERY:].sum()))
    if sum(idf for _, idf in inside) <= needed or result.is_type:
        return None
    text, first = result.text, result.name_start.line
    lines = text.between(result.name_end, result.end)[:_MAX_BYTES].decode(errors="ignore").split("\n")
    # Looking for each stem as plain text is quick, and leaves few lines to split into words.
    stems = [(terms.stem(word).rstrip("i"), idf) for word, idf in inside]
    rough = [sum(idf for stem, idf in stems if stem in line) for line in map(str.lower, lines)]
    best, best_score = None, needed
    for number in sorted(range(len(lines)), key=lambda number: -rough[number])[:_LINES_TRIED]:
        if rough[number] > best_score:
            held = terms.prose_terms(lines[number])
            if (score := sum(idf for word, idf in inside if terms.word_term(word) in held)) > best_score:
                best, best_score = number, score
    if best is None:
        return None
    return Match.at(text, max(text.code_start(first + best), text.offset(result.name_start)))
