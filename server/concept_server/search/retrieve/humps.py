"""Finds names by their camel humps: `CMR` and `ChuManRe` abbreviate `ChunkedManifestReader`."""

import re
from collections.abc import Callable
from itertools import product
from string import ascii_lowercase

import numpy as np

from concept_model.kinds import TYPE_KINDS
from concept_model.words import split_token
from concept_server.search.retrieve.shortlist import Wishes, best, union
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import Field

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]{1,79}")
_HUMP = re.compile(r"^[a-z]+|[A-Z][a-z]*")
_IN_CODE = 1 << Field.SIGNATURE | 1 << Field.BODY
_MAX_COMPARED, _MAX_FOUND = 5000, 20


def abbreviated_rows(
    text: str, snapshot: Snapshot, wishes: Wishes, is_english: Callable[[str], bool]
) -> np.ndarray:
    """Sorted. Names with further words after the last hump count only if there is no name without."""
    readings = _readings(text)
    if readings and not _means_itself(text, snapshot, is_english):
        for tried, left_out in [(readings, 0), (_with_acronym(text), 0), (readings, 1), (readings, 2)]:
            rows = union([_rows_with(humps, left_out, snapshot, wishes) for humps in tried])
            if len(rows):
                return rows
    return np.empty(0, np.int64)


def _readings(text: str) -> set[tuple[str, ...]]:
    """In `XMLHttpReq` a run of capitals is one word. In `CManR` it is two."""
    if not _IDENTIFIER.fullmatch(text):
        return set()
    each_capital = tuple(hump.lower() for hump in _HUMP.findall(text))
    return {humps for humps in (each_capital, terms.humps(text)) if len(humps) > 1}


def _with_acronym(text: str) -> set[tuple[str, ...]]:
    """`ZKD` for `ZKDatabase`: the first capitals may be one word."""
    humps = [hump.lower() for hump in _HUMP.findall(text)]
    lengths = (length for length in (2, 3, 4) if length < len(humps) and text[: length + 1].isupper())
    return {("".join(humps[:length]), *humps[length:]) for length in lengths}


def _means_itself(text: str, snapshot: Snapshot, is_english: Callable[[str], bool]) -> bool:
    """Whether the code uses it, like `ArrayList` or `URL`. A variable `cmr` is itself an abbreviation."""
    (hits,) = snapshot.hits([terms.word_term(text.lower())])
    if len(split_token(text)) > 1 or is_english(text.lower()):
        return bool(len(hits.rows))
    is_whole_name = snapshot.columns["name_words"][hits.rows] == 1
    of_variables = _IN_CODE | is_whole_name << Field.NAME
    return bool((hits.fields & ~of_variables).any())


def _rows_with(humps: tuple[str, ...], left_out: int, snapshot: Snapshot, wishes: Wishes) -> np.ndarray:
    initials = "".join(hump[0] for hump in humps)
    endings = map("".join, product(ascii_lowercase, repeat=left_out))
    rows = union([hits.rows for hits in snapshot.hits([terms.initials_term(initials + e) for e in endings])])
    # Few initials fit thousands of names in a large index. Types, which people abbreviate most, go first.
    scores = wishes.prior(snapshot, rows) * (1 + is_type(snapshot, rows))
    rows = rows[best(scores, _MAX_COMPARED, snapshot.columns["place"][rows])]
    if len(initials) < sum(map(len, humps)):
        fits = [all(map(str.startswith, terms.humps(e.name), humps)) for e in snapshot.entries(rows)]
        rows = rows[np.array(fits, bool)]
    return rows[:_MAX_FOUND]


def is_type(snapshot: Snapshot, rows: np.ndarray) -> np.ndarray:
    return snapshot.columns["kind"][rows] < len(TYPE_KINDS)
