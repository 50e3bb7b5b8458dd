"""From a label or message, with its variable parts filled in, to the code that shows it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

import numpy as np

from concept_model.kinds import KINDS
from concept_server.links.entry_points import android
from concept_server.links.entry_points.literals import holders, literal_value, with_users
from concept_server.links.entry_points.resources import resources_like, resources_named
from concept_server.links.entry_points.values import tokens_between
from concept_server.links.link import LIKELY, NEXT, SURE, UNSURE, Link
from concept_server.links.rows import is_value, span_of
from concept_server.store import terms
from concept_server.store.keyword_words import keyword_words
from concept_server.store.snapshot import Snapshot

_PLACEHOLDER = re.compile(r"%[-+#\d.$,(]{0,8}[a-zA-Z]|\$?\{+[^{}]{0,60}\}+|\^\d")
_VALUE = re.compile(r"\d|\w[.@/]\w")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|&\w+;")
_SENTENCE_END = re.compile(r"[.!?]++(?:\s|$)")
_MAX_WORDS, _MAX_COMPARED, _MAX_KEYS = 80, 60, 8
_WORDS_A_VARIABLE = 6


def lead_of(query: str, template: str) -> float | None:
    """How sure it is that someone who typed `query` has seen this text."""
    pieces = _PLACEHOLDER.split(_MARKUP.sub(" ", template).replace("''", "'"))
    parts, asked = [keyword_words(piece) for piece in pieces], keyword_words(query)
    fixed = sum(map(len, parts))
    if not fixed or not asked:
        return None
    # People describe code in lower case, and copy a screen's text as it stands, values and all.
    is_copied = any(
        piece != piece.lower() or not piece.isascii() for piece in pieces if piece.strip() in query
    )
    has_values = len(parts) > 1 and bool(_VALUE.search(query))
    is_copied |= has_values
    if (gaps := _gaps(parts, asked)) is not None:
        is_whole = not (gaps[0] or gaps[-1]) and _fit_variables(gaps, parts)
        share = fixed / len(asked)
        if is_whole and (fixed >= 3 or is_copied or (fixed == 2 and share == 1)):
            return (SURE if fixed > 1 else LIKELY) + share + is_copied
        if fixed >= 5 or (fixed >= 2 and is_copied and (share >= 0.5 or fixed >= 3)):
            return LIKELY - 2 + 8 * share
    if has_values and _is_excerpt(parts, asked):
        return LIKELY + len(asked) / (len(asked) + fixed)
    if len(asked) > 1 and query.strip().rstrip(".!?") in map(str.strip, _SENTENCE_END.split(template)):
        return LIKELY + 1
    pairs, own = set(pairwise(asked)), {pair for part in parts for pair in pairwise(part)}
    if (shared := len(pairs & own)) >= 2 and (shared >= 0.6 * len(pairs) or shared >= 6):
        return min(shared, 4) * 2 * shared / len(pairs) + shared / len(own) - 2
    return 2 * UNSURE if len(asked) == 2 and shared else None


def text_links(snapshot: Snapshot, query: str) -> Iterator[Link]:
    if len(words := keyword_words(query)) > _MAX_WORDS:
        return
    if named := android.NAME_OF_A_TEXT.fullmatch(query):
        paths = [path for _, _, path in resources_named(snapshot, named[1])]
        yield from key_links(snapshot, named[1], min(paths, key=len, default="the resources"), SURE)
    for of_key, key, path in _matching_resources(snapshot, query, words):
        yield from key_links(snapshot, key, path, of_key)
    for row in _with_phrases(snapshot, words, first_kind="field"):
        for token, offset in tokens_between(snapshot.text(row), *span_of(snapshot, row)):
            if token.startswith('"') and (lead := lead_of(query, literal_value(token))) is not None:
                link = Link(row, lead - NEXT, "text", snapshot.entry(row).name, offset)
                yield from with_users(snapshot, link, lead)


def shown_exactly(snapshot: Snapshot, text: str) -> Iterator[Link]:
    found = resources_like(snapshot, list(map(terms.word_term, set(keyword_words(text)))), 4 * _MAX_COMPARED)
    keys = {
        each.key: path
        for each, path in found[::-1]
        if each.kind == "text" and text in each.value.replace("''", "'")
    }
    for key, path in keys.items():
        yield from key_links(snapshot, key, path, NEXT)


def with_parts_of(snapshot: Snapshot, message: str) -> Iterator[Link]:
    """Declarations whose literals make up much of a message."""
    for row in _with_phrases(snapshot, keyword_words(message)[:_MAX_WORDS], first_kind=KINDS[0]):
        if (parts := [each for each in snapshot.entry(row).messages if each in message]) and 3 * len(
            "".join(parts)
        ) >= len(message):
            yield Link(row, NEXT, "literal", max(parts, key=len))


def key_links(snapshot: Snapshot, key: str, path: str, lead: float) -> Iterator[Link]:
    """To the code that names a text's key."""
    reason, found = f"{key} in {_shown(path)}", False
    named = (android.Use(row, offset) for row, offset in holders(snapshot, key))
    for row, offset, distance in (*named, *android.uses_of(snapshot, key)):
        found, own = True, lead - distance
        yield from with_users(snapshot, Link(row, own - is_value(snapshot, row), "text", reason, offset), own)
    # Failing that, the code may put the key together: `"error." + code`.
    cuts = [] if found else [each.start() for each in re.finditer(r"[._-]", key)]
    starts = [key[: cut + extra] for cut in cuts[::-1] for extra in (1, 0)]
    for piece in starts + [key[cut + 1 :] for cut in cuts]:
        if places := list(holders(snapshot, piece))[:3]:
            yield from (Link(row, min(lead - NEXT, LIKELY), "text", reason, offset) for row, offset in places)
            return


def _gaps(parts: list[list[str]], asked: list[str]) -> list[int] | None:
    """If the parts stand in the query in order: the number of words before, between and after them."""
    gaps, at = [], 0
    for number, part in enumerate(parts):
        starts = range(at, len(asked) - len(part) + 1)
        if number == len(parts) - 1 > 0:
            starts = starts[::-1]
        start = next((each for each in starts if asked[each : each + len(part)] == part), None)
        if start is None:
            return None
        gaps.append(start - at)
        at = start + len(part)
    return [*gaps, len(asked) - at]


def _fit_variables(gaps: list[int], parts: list[list[str]]) -> bool:
    """Variables with no word between them share a gap."""
    return max(gaps) <= _WORDS_A_VARIABLE * (1 + parts[1:-1].count([]))


def _is_excerpt(parts: list[list[str]], asked: list[str]) -> bool:
    """Whether the query runs from within one part of the text, over a variable, into a later part."""
    first = next((n for n, part in enumerate(parts) if asked[0] in part), len(parts))
    last = next((n for n in range(first + 1, len(parts)) if asked[-1] in parts[n]), None)
    if last is None:
        return False
    start, end = parts[first].index(asked[0]), parts[last].index(asked[-1])
    excerpt = [parts[first][start:], *parts[first + 1 : last], parts[last][: end + 1]]
    gaps = _gaps(excerpt, asked)
    return gaps is not None and _fit_variables(gaps, excerpt) and sum(map(len, excerpt)) >= 3


def _matching_resources(snapshot: Snapshot, query: str, words: list[str]) -> list[tuple[float, str, str]]:
    best: dict[str, tuple[float, str, str]] = {}
    for resource, path in resources_like(snapshot, list(map(terms.word_term, set(words))), _MAX_COMPARED):
        if resource.kind == "text" and (lead := lead_of(query, resource.value)) is not None:
            best[resource.key] = min(
                best.get(resource.key, (0, "", "")), (-lead, resource.key, path), key=_order
            )
    return [(-lead, key, path) for lead, key, path in sorted(best.values())[:_MAX_KEYS]]


def _order(found: tuple[float, str, str]) -> tuple[bool, float, int, str]:
    return not found[1], found[0], len(found[2]), found[2]


def _with_phrases(snapshot: Snapshot, words: list[str], first_kind: str) -> list[int]:
    """Those whose literals have the most pairs of the query's words."""
    rows = np.concatenate(
        [np.empty(0, np.int64), *(hits.rows for hits in snapshot.hits(terms.phrase_terms(words)))]
    )
    rows, counts = np.unique(
        rows[snapshot.columns["kind"][rows] >= KINDS.index(first_kind)], return_counts=True
    )
    rows, counts = rows[enough := counts >= min(5, 0.3 * (len(words) - 1))], counts[enough]
    return rows[np.lexsort((snapshot.columns["place"][rows], -counts))[:_MAX_KEYS]].tolist()


def _shown(path: str) -> str:
    """Android keeps the language in the folder's name."""
    return "/".join(PurePosixPath(path).parts[-2 if path.endswith(".xml") else -1 :])
