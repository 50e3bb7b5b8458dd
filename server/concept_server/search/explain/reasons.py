"""Why a result matched: the evidence that raised its score over what it would score without any."""

import re
from functools import lru_cache
from itertools import pairwise
from math import inf

import numpy as np

from concept_model.words import split_token, tokens
from concept_server.links.calls.edges import Calls
from concept_server.links.rows import title_of
from concept_server.search.rank.scoring import Scoring
from concept_server.search.results import Reason, ReasonKind
from concept_server.search.retrieve.candidates import Retrieval
from concept_server.search.retrieve.keywords import FIELD_BITS, fields_at
from concept_server.search.retrieve.word_match import Related
from concept_server.store import terms
from concept_server.store.keyword_words import keyword_words
from concept_server.store.segment import Entry
from concept_server.store.terms import FIELD_WEIGHTS, Field

_MAX_REASONS = 6
_MIN_GAIN = 0.15  # in log-odds
_MAX_MESSAGE = 60
_MAX_CHECKED = _MAX_RELATED = 2
_SMALL_WORDS = frozenset(
    """not no but if so than then too very also just only still any all some each other has have had will may
    might must could me us they them he she his her up out off over after before about again am been being don
    doesn isn didn won because while such more most""".split()  # noqa: SIM905
)
_RESULTS_WITH_CALLS = 3  # resolving a call means parsing its method, which is slow beside the rest

# Where a signal's contribution is booked: with a field of the keyword index, or with one of these.
_ANY_FIELD, _MESSAGE, _CALLS, _CALLED_BY, _GRAPH, _FILE, _WORDS, _MEANING = range(len(Field), len(Field) + 8)
_ACCOUNTS: dict[int, str] = {
    **{field: rf"keywords\.in_{field.name.lower()}" for field in Field},
    Field.NAME: r"name\.|keywords\.(\w*in_name|name_explained)",
    _ANY_FIELD: r"keywords\.(bm25|(words_)?anywhere|non_latin|rarest|in_title|in_heading|beyond_container)",
    _MESSAGE: r"message\.",
    _CALLS: r"calls\.(best_callee|callees_found)|words\.anywhere_with_callees",
    _CALLED_BY: r"calls\.(best_caller|callers_found)",
    _GRAPH: r"graph\.gain",
    _FILE: r"file\.(words|share|best_|parent_)|words\.(best|anywhere)_in_file",
    _WORDS: r"words\.(?!count|missing_word|\w+_in_file|\w+_callees)",
    _MEANING: r"vector\.(closeness|behind_best|rank)",
}
_OF_CALLS: dict[int, ReasonKind] = {_CALLS: "calls", _CALLED_BY: "calledBy"}
_KIND_OF_FIELD: tuple[ReasonKind, ...] = (
    "name", "container", "doc", "doc", "identifier", "identifier", "comment", "string",
)  # fmt: skip
# A word of the query also works through the vector. It is credited with some of that, by its rarity.
_READ_BY_THE_ENCODER = np.isin(list(Field), [Field.DOC, Field.COMMENTS, Field.STRINGS], invert=True) / 8
_TELLING = (8, 4, 7, 3, 6, 5, 2, 1)  # a word that is in several fields is named with the highest


def reasons_of_best(
    found: Retrieval, scoring: Scoring, chosen: np.ndarray, related: dict[int, list[Related]]
) -> list[list[Reason]]:
    ledger, worse_when_higher, blend = _ledger(tuple(scoring.signals))
    is_evidence = ledger.any(axis=1) | blend
    without_evidence = np.where(
        is_evidence, scoring.inputs.max(axis=0) * worse_when_higher, scoring.inputs[chosen]
    )
    contributions = scoring.contributions(chosen, without_evidence)
    gains = contributions @ ledger
    of_blend, keyword_part = contributions @ blend, found.keyword_part[chosen]
    gains[:, _ANY_FIELD] += of_blend * keyword_part
    gains[:, _MEANING] += of_blend * (1 - keyword_part)
    # The word table sees the query's own words as well as their synonyms.
    own_words = (found.word_fields[chosen] != 0) @ found.keywords.idf / found.keywords.idf.sum()
    gains[:, _ANY_FIELD] += gains[:, _WORDS] * own_words
    gains[:, _MEANING] += gains[:, _WORDS] * (1 - own_words)
    word_gains = _word_gains(found, found.word_fields[chosen], gains)
    every: list[list[Reason]] = []
    for index, own, of_words in zip(chosen.tolist(), gains.tolist(), word_gains, strict=True):
        entry = found.entries[index]
        weighed = _word_reasons(found, entry, of_words)
        weighed += _meaning_reasons(found, entry, related[index], own[_MEANING])
        weighed.append((own[_GRAPH], Reason("graph")))
        if own[Field.NAME] >= _MIN_GAIN and not any(reason.kind == "name" for _, reason in weighed):
            weighed.append((own[Field.NAME], Reason("name", entry.name)))  # as a whole, or abbreviated
        if own[_MESSAGE] >= _MIN_GAIN and (message := _quoted_message(found.text, entry)):
            in_strings = sum(gain for gain, reason in weighed if reason.kind == "string")
            weighed = [each for each in weighed if each[1].kind != "string"]
            weighed.append((own[_MESSAGE] + in_strings, Reason("message", message)))
        for account, kind in _OF_CALLS.items():
            may_claim = len(every) < _RESULTS_WITH_CALLS and own[account] >= _MIN_GAIN
            if may_claim and (name := _best_related(found, index, kind)):
                weighed.append((own[account], Reason(kind, name)))
        if link := found.links.get(index):
            weighed.append(
                (inf, Reason(link.kind, _shortened(link.text) if link.kind == "literal" else link.text))
            )
        elif index in found.heirs and scoring.raises[index]:
            weighed.append(
                (inf, Reason("inherits", title_of(found.snapshot, found.rows[found.heirs[index]])))
            )
        every.append(_strongest(weighed) or [Reason("file")] * (own[_FILE] > 0))
    return every


def reasons_of_runners_up(found: Retrieval) -> list[list[Reason]]:
    """These are ordered by keywords and vectors alone, so every match raised them."""
    rows = found.runners_up
    gains = np.zeros((len(rows), _MEANING + 1))
    gains[:, _ANY_FIELD] = len(found.keywords.words)
    word_gains = _word_gains(found, fields_at(found.keywords.word_hits, rows), gains)
    return [
        _strongest([*_word_reasons(found, entry, of_words), (closeness, Reason("meaning"))])
        for entry, of_words, closeness in zip(
            found.snapshot.entries(rows), word_gains, found.vectors.at(rows)[1].tolist(), strict=True
        )
    ]


def spelt_in(text: str, word: str) -> str | None:
    """The first identifier or word of `text` that the index holds under `word`."""
    start, term = word[:2], terms.word_term(word)
    return next((t for t in tokens(text) if start in t.lower() and term in terms.token_terms(t)), None)


@lru_cache(maxsize=8)
def _ledger(signals: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each signal: its account, whether lacking evidence makes it high, and whether it is the blend."""
    ledger = [[bool(re.match(account, name)) for account in _ACCOUNTS.values()] for name in signals]
    worse_when_higher = [name.endswith(("rank", "behind_best")) for name in signals]
    return np.array(ledger, np.float32), np.array(worse_when_higher), np.array(signals) == "blend.score"


def _word_gains(found: Retrieval, fields: np.ndarray, gains: np.ndarray) -> list[list[tuple[int, float]]]:
    """For each result and each word of the query: its most telling field, and what the word gained."""
    matches = (fields[:, :, None] & FIELD_BITS != 0) * found.keywords.idf[:, None]
    weighted = matches * FIELD_WEIGHTS
    each = matches / matches.sum(axis=1, keepdims=True).clip(1e-9) * gains[:, None, : len(Field)]
    each += weighted / weighted.sum(axis=(1, 2), keepdims=True).clip(1e-9) * gains[:, _ANY_FIELD, None, None]
    each += weighted * _READ_BY_THE_ENCODER / found.keywords.idf.sum() * gains[:, _MEANING, None, None]
    best_fields, totals = (matches * _TELLING).argmax(axis=2).tolist(), each.sum(axis=2).tolist()
    return [list(zip(*own, strict=True)) for own in zip(best_fields, totals, strict=True)]


def _word_reasons(
    found: Retrieval, entry: Entry, gains: list[tuple[int, float]]
) -> list[tuple[float, Reason]]:
    texts = (entry.name, entry.container, entry.summary, "", entry.signature, entry.identifiers, "", "")
    weighed = []
    for word, (field, gain) in zip(found.keywords.words, gains, strict=True):
        if gain > 0 and _tells(word, field, found):
            text = " ".join(split_token(entry.name)) if field == Field.NAME else texts[field]
            weighed.append((gain, Reason(_KIND_OF_FIELD[field], (text and spelt_in(text, word)) or word)))
    return weighed


def _tells(word: str, field: int, found: Retrieval) -> bool:
    """A letter or a small word of grammar says something only in a name, or if it is all that was asked."""
    is_slight = word in _SMALL_WORDS or (len(word) == 1 and word.isascii())
    return not is_slight or field == Field.NAME or len(found.keywords.words) == 1


def _meaning_reasons(
    found: Retrieval, entry: Entry, related: list[Related], gain: float
) -> list[tuple[float, Reason]]:
    """The gain is shared among the words that stand for the query's, as far as they cover it."""
    idf, written = found.keywords.idf, " ".join([entry.name, entry.signature, entry.identifiers])
    weighed = [
        (
            gain * each.likeness * float(idf[each.asked] / idf.sum()),
            Reason("meaning", spelt_in(written, each.word) or each.word),
        )
        for each in related
        if _SMALL_WORDS.isdisjoint((each.word, found.keywords.words[each.asked])) and len(each.word) > 2
    ]
    return [*sorted(weighed, reverse=True)[:_MAX_RELATED], (gain, Reason("meaning"))]


def _quoted_message(query: str, entry: Entry) -> str:
    """The literal that shares the most neighbouring words with the query."""
    pairs = set(pairwise(keyword_words(query)))
    shared = [
        (len(pairs.intersection(pairwise(keyword_words(message)))), message) for message in entry.messages
    ]
    count, message = max(shared, default=(0, ""))
    return _shortened(message) if count else ""


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_MESSAGE else text[: _MAX_MESSAGE - 1] + "…"


def _best_related(found: Retrieval, index: int, kind: ReasonKind) -> str:
    """Names only pick the candidates to check. A call is claimed once it is resolved."""
    by_name = (found.calls.calls[index] if kind == "calls" else found.calls.calls[:, index]) * found.blend
    calls = Calls.of(found.snapshot.whole)
    for other in np.argsort(-by_name, kind="stable")[: min(_MAX_CHECKED, np.count_nonzero(by_name))].tolist():
        ends = found.rows[[index, other] if kind == "calls" else [other, index]].tolist()
        if calls.site(*ends):
            return found.entries[other].name
    return ""


def _strongest(weighed: list[tuple[float, Reason]]) -> list[Reason]:
    """Bare closeness in meaning holds for nearly every result, so it is given only if nothing else is."""
    weighed.sort(reverse=True)
    if any(reason.text and gain >= _MIN_GAIN for gain, reason in weighed):
        weighed = [each for each in weighed if each[1] != Reason("meaning")]
    floor = min(_MIN_GAIN, max(weighed[0][0], 1e-6))
    return list(dict.fromkeys([reason for gain, reason in weighed if gain >= floor]))[:_MAX_REASONS]
