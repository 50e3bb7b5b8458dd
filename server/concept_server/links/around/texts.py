"""The messages, configuration keys and mapped statements that a method names, itself or through a field."""

import re
from collections.abc import Iterator

from concept_server.links.around.nodes import Node, Spot
from concept_server.links.around.sql_in_code import sql_in_code
from concept_server.links.calls.edges import Site
from concept_server.links.entry_points.android import NAME_OF_A_TEXT
from concept_server.links.entry_points.config import key_bound_to
from concept_server.links.entry_points.literals import literal_value
from concept_server.links.entry_points.resources import resources_named
from concept_server.links.entry_points.values import Token, tokens_between
from concept_server.links.rows import span_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot

_PLACEHOLDER = re.compile(r"\$\{([\w-]++(?:\.[\w-]++)++)")
_BEFORE_A_CONDITION = re.compile(r"\bwhere (?:and|or)\b", re.IGNORECASE)  # as MyBatis drops it
_SENTENCE = re.compile(r"[\"'\[]?[^\W\d]\S*+(?: \S++){2}")
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2}")


def text_nodes(snapshot: Snapshot, row: int, used: list[Site]) -> Iterator[Node]:
    yield from _named_in(snapshot, row)
    keys = {site.target: key_bound_to(snapshot, site.target) for site in used}
    for field, key in keys.items():
        yield from _named_in(snapshot, field)
        if key and not any(other.startswith(f"{key}.") for other in keys.values()):
            yield resource_node(snapshot, field, key) or Node("key", key, Spot.in_code(snapshot, field))


def resource_node(snapshot: Snapshot, row: int, key: str) -> Node | None:
    """Of all files with the key, the nearest to the row, and of those the one for no language or profile."""
    folders = set(Spot.in_code(snapshot, row).file.parents)
    found = {Spot.on_line(root, path, each.line): each for each, root, path in resources_named(snapshot, key)}
    if not found:
        return None
    spot = min(found, key=lambda at: (-len(folders & set(at.file.parents)), len(at.path), at.path))
    resource = found[spot]
    if resource.kind == "key":
        return Node("key", resource.key, spot, spot.file.name)
    if resource.kind == "statement":
        return Node("sql", _BEFORE_A_CONDITION.sub("where", resource.value), spot, spot.file.name)
    return Node("message", resource.value or key, spot, key)


def _named_in(snapshot: Snapshot, row: int) -> Iterator[Node]:
    text, of_sql = snapshot.text(row), {each for _, pieces in sql_in_code(snapshot, row) for each in pieces}
    for token in tokens_between(text, *span_of(snapshot, row)):
        if android := NAME_OF_A_TEXT.fullmatch(token.text):
            yield from filter(None, [resource_node(snapshot, row, android[1])])
        elif token.text.startswith('"') and token not in of_sql:
            # The sentences of annotations describe a declaration. It does not show them.
            is_in_header = token.offset < text.offset(snapshot.entry(row).name_start)
            nodes = _of_literal(snapshot, row, token)
            yield from (node for node in nodes if not (is_in_header and node.kind == "message"))


def _of_literal(snapshot: Snapshot, row: int, literal: Token) -> list[Node]:
    value, spot = literal_value(literal.text), Spot.in_code(snapshot, row, literal.offset)
    if value.isalpha() and value.islower():  # some bundle has nearly any plain word as a key
        return []
    if found := [node for form in terms.literal_forms(value) if (node := resource_node(snapshot, row, form))]:
        return found
    # In Kotlin, `${a.b}` is a template unless its dollar is escaped.
    may_name_keys = "\\$" in literal.text or not snapshot.text(row).language.references.has_properties
    if may_name_keys and (keys := _PLACEHOLDER.findall(value)):
        return [Node("key", key, spot) for key in keys]
    is_message = _UNSPACED.search(value) or (_SENTENCE.match(value) and not value.isupper())
    return [Node("message", value, spot)] if is_message else []
