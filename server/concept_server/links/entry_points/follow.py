"""Follows whatever a query holds to the code: a trace, a request, SQL, a key or a screen's text."""

import re
from collections.abc import Iterator

from concept_server.links.entry_points.config import config_links, key_in
from concept_server.links.entry_points.literals import containing, holders, literal_links
from concept_server.links.entry_points.requests import is_only_a_request, request_in
from concept_server.links.entry_points.routes.handlers import route_links
from concept_server.links.entry_points.sql import statement_links, table_links
from concept_server.links.entry_points.statements import logged_statement
from concept_server.links.entry_points.texts import shown_exactly, text_links, with_parts_of
from concept_server.links.entry_points.traces import frame_links, frames_in
from concept_server.links.link import LIKELY, NEXT, SURE, UNSURE, Link, strongest
from concept_server.store.snapshot import Snapshot

_TABLE = re.compile(r"(?:\w++\.)?(\w++)")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]{4,200})"|'([^']{4,200})'|“([^”]{4,200})”)(?!\w)""")
_MAX_QUOTED, _MAX_HOLDERS, _MIN_EXACT, _MAX_CHARACTERS = 3, 10, 100, 10_000


def links_from(snapshot: Snapshot, text: str) -> list[Link]:
    return strongest(frame_links(snapshot, frames_in(text))) or strongest(
        _others(snapshot, text[:_MAX_CHARACTERS])
    )


def _others(snapshot: Snapshot, text: str) -> Iterator[Link]:
    if request := request_in(text):
        routes = list(route_links(snapshot, request))
        # A route that is set up in some other way may at least hold the path as a literal.
        yield from routes or literal_links(snapshot, "/" + "/".join(request.segments))
        if routes and is_only_a_request(text):
            return
    if statement := logged_statement(text):
        yield from statement_links(snapshot, statement)
    if table := _TABLE.fullmatch(text):
        yield from table_links(snapshot, table[1], SURE + NEXT)
    if key := key_in(text):
        yield from config_links(snapshot, key)
    yield from literal_links(snapshot, text)
    yield from text_links(snapshot, text)
    yield from (
        link for quoted in _QUOTED.findall(text)[:_MAX_QUOTED] for link in _quoted(snapshot, "".join(quoted))
    )


def _quoted(snapshot: Snapshot, text: str) -> list[Link]:
    """A ticket quotes what a screen said. A log quotes values, which say little if much code holds them."""
    links = list(containing(snapshot, text, _MAX_HOLDERS + 1, as_whole_words=True))
    lead = LIKELY if " " in text else UNSURE
    shown = [link._replace(lead=2 * lead) for link in text_links(snapshot, text) if link.lead >= SURE]
    return shown + [link._replace(lead=lead) for link in links if len(links) <= _MAX_HOLDERS]


def exact_links(snapshot: Snapshot, text: str, at_least: int) -> list[Link]:
    """The code that holds this text, or that shows it. A whole literal comes first."""
    equal = [Link(row, SURE, "literal", text, offset) for row, offset in holders(snapshot, text)]
    links = [*equal, *containing(snapshot, text, max(at_least, _MIN_EXACT)), *shown_exactly(snapshot, text)]
    # Failing that, it may be a message with its variable parts filled in.
    return strongest(
        links
        or [
            *(each for each in links_from(snapshot, text) if each.lead >= NEXT),
            *with_parts_of(snapshot, text),
        ]
    )
