"""The code that holds an exact text, and the code that uses a constant which holds it."""

import json
import re
from collections.abc import Iterator

import numpy as np

from concept_model.lexed import unescaped
from concept_model.words import tokens
from concept_server.links.calls.edges import Calls
from concept_server.links.entry_points.values import tokens_between
from concept_server.links.link import NEXT, SURE, Link
from concept_server.links.rows import innermost_at, is_value, rows_with, span_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot

MAX_HOLDERS = 40
_MAX_USERS, _MAX_FOLLOWED = 30, 6
_WHOLE_WORD = re.compile(r"(?<=\W)\w+(?=\W)")


def holders(snapshot: Snapshot, text: str, loosely: bool = False) -> Iterator[tuple[int, int]]:
    """The row and offset of string literals that equal `text`, or that hold it as `${text}`.

    `loosely` sets letter case and punctuation aside, as Spring does for a configuration key.
    """
    form = terms.loose_form if loosely else str
    wanted = form(text)
    for row in rows_with(snapshot, terms.literal_term(text), at_most=MAX_HOLDERS) if wanted else []:
        for token, offset in tokens_between(snapshot.text(row), *span_of(snapshot, row)):
            if token.startswith('"') and wanted in map(form, terms.literal_forms(literal_value(token))):
                yield row, offset
                break


def literal_value(token: str) -> str:
    quotes = '"""' if token.startswith('"""') else '"'
    return unescaped(token.removeprefix(quotes).removesuffix(quotes))


def literal_links(snapshot: Snapshot, text: str) -> Iterator[Link]:
    links = [Link(row, SURE, "literal", text, offset) for row, offset in holders(snapshot, text)]
    # Behind many holders, nobody would see the users of a constant.
    return (
        iter(links)
        if len(links) > _MAX_FOLLOWED
        else (each for link in links for each in with_users(snapshot, link, NEXT))
    )


def with_users(snapshot: Snapshot, link: Link, lead: float) -> Iterator[Link]:
    """The link and, if it leads to a constant, the same link to the code that uses that."""
    yield link
    if is_value(snapshot, link.row):
        for site in Calls.of(snapshot).users(link.row, quickly=True)[:_MAX_USERS]:
            yield link._replace(row=site.source, lead=lead, offset=site.offset)


def containing(snapshot: Snapshot, text: str, at_most: int, as_whole_words: bool = False) -> Iterator[Link]:
    """The declarations whose code, literals or comments hold exactly this text, plain or escaped."""
    spellings = {text, json.dumps(text, ensure_ascii=False)[1:-1], json.dumps(text)[1:-1]}
    spellings.add(re.sub(r"(?<=\\u)\w{4}", lambda digits: digits[0].upper(), json.dumps(text)[1:-1]))
    wanted = [each.encode(errors="replace") for each in sorted(spellings)]
    for file in _files_that_may_hold(snapshot, f" {text} " if as_whole_words else text):
        if at_most <= 0:
            return
        data, found = snapshot.data_of_file(file), dict[int, int]()
        for offset in sorted(
            at.start() for each in wanted if each in data for at in re.finditer(re.escape(each), data)
        ):
            if len(found) < at_most and (row := innermost_at(snapshot, file, offset)) is not None:
                found.setdefault(row, offset)
        at_most -= len(found)
        yield from (Link(row, NEXT, "literal", text, offset) for row, offset in found.items())


def _files_that_may_hold(snapshot: Snapshot, text: str) -> list[int]:
    """The words at its ends may be parts of longer ones, so only those in between narrow the search."""
    file_of = snapshot.columns["file"]
    files = np.flatnonzero(np.bincount(file_of[snapshot.live]))
    whole = [
        word
        for word in tokens(" ".join(_WHOLE_WORD.findall(text)))
        if word.isascii() and terms.is_indexed(word)
    ]
    for hits in snapshot.hits([terms.token_terms(word)[:8] for word in whole[:12]]):
        files = np.intersect1d(files, file_of[hits.rows])
    return sorted(
        files.tolist(), key=lambda file: ("test" in snapshot.paths[file].lower(), snapshot.paths[file])
    )
