"""From a configuration key, or its environment variable, to what binds it and what acts on it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from concept_model.words import split_token
from concept_server.links.calls.edges import Calls, Site
from concept_server.links.entry_points.literals import holders
from concept_server.links.entry_points.resources import resources_like
from concept_server.links.entry_points.texts import key_links
from concept_server.links.entry_points.values import annotations_of
from concept_server.links.link import LIKELY, NEXT, SURE, Link
from concept_server.links.rows import annotated, is_type, is_value, members_of, parent_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import Trait

_NAME = r"[A-Za-z][\w-]*+(?:\.[\w-]++|\[\w*+\])*+"
_KEY = re.compile(
    rf"^(?:export |-D|--|-e |- )?(?:({_NAME}) ?(?:=|: \S++$|:$)|(?=[^\W_]*+[._-])({_NAME})$)"
    rf"|(?:\$\{{|(?:placeholder|property|properties under) ['\"])({_NAME})"
)
_NESTED = re.compile(r"(?:[a-z][\w.-]*+:(?: |$)){2,}")
_BINDERS = ("ConfigurationProperties", "EachProperty", "ConfigMapping", "ConfigProperties")
_CONDITIONS = ("ConditionalOnProperty", "ConditionalOnBooleanProperty")
_MAX_DEPTH, _MAX_USERS, _MAX_GETTER_LINES, _MAX_FOLLOWED = 8, 20, 12, 6


def key_in(text: str) -> str | None:
    if nested := _NESTED.match(text):  # lines of YAML
        return ".".join(nested[0].replace(":", " ").split())
    return found[1] or found[2] or found[3] if (found := _KEY.search(text)) else None


def config_links(snapshot: Snapshot, asked: str) -> Iterator[Link]:
    keys: dict[str, str] = {}  # as the files spell them; a variable leads to the keys that it fills
    for resource, path in resources_like(snapshot, [terms.literal_term(asked)], 20):
        if resource.kind == "text" and resource.key == asked:
            yield from key_links(snapshot, asked, path, SURE)
        elif resource.kind == "key":
            keys.setdefault(resource.key, f"{resource.key} in {PurePosixPath(path).name}")
    if terms.loose_form(asked) not in map(terms.loose_form, keys):
        keys[asked] = asked
    for key, reason in keys.items():
        found = [(row, SURE, offset) for row, offset in holders(snapshot, key, loosely=True)]
        for row, lead, offset in found + [(row, lead, None) for row, lead in _bound(snapshot, key)]:
            yield Link(row, lead, "key", reason, offset)
            for site in _acting_on(snapshot, row) if lead == SURE and len(found) <= _MAX_FOLLOWED else []:
                yield Link(site.source, NEXT, "key", reason, site.offset)


def key_bound_to(snapshot: Snapshot, field: int) -> str:
    """The key that a prefix and the field's name make up, or nothing."""
    if (owner := parent_of(snapshot, field)) is None:
        return ""
    name = "-".join(split_token(snapshot.entry(field).name))
    if prefix := _prefix_of(snapshot, owner):
        return f"{prefix}.{name}"
    outer = parent_of(snapshot, owner)
    for holder in [] if outer is None else members_of(snapshot, outer):
        if is_value(snapshot, holder) and Calls.of(snapshot).type_of(holder) == owner:
            return (prefix := key_bound_to(snapshot, holder)) and f"{prefix}.{name}"
    return ""


def _bound(snapshot: Snapshot, key: str) -> Iterator[tuple[int, float]]:
    """What binds the key by a prefix and a name."""
    segments = [terms.loose_form(each) for each in re.split(r"[._\[]" if key.isupper() else r"[.\[]", key)]
    for row in annotated(snapshot, *_BINDERS):
        if (rest := _after(segments, _prefix_of(snapshot, row))) is not None:
            owner = row if is_type(snapshot, row) else Calls.of(snapshot).type_of(row)
            fields = [] if owner is None else list(_fields(snapshot, owner, rest, 0, may_skip=True))
            yield from ((field, SURE) for field in fields)
            yield row, LIKELY if rest else SURE
    for row in annotated(snapshot, *_CONDITIONS):
        found = annotations_of(snapshot, row)
        for name in _CONDITIONS:
            prefix = "".join(found.values(name, "prefix"))
            if any(_after(segments, prefix + each) == [] for each in found.values(name, "name", "value")):
                yield row, SURE


def _fields(snapshot: Snapshot, owner: int, segments: list[str], depth: int, may_skip: bool) -> Iterator[int]:
    """`may_skip` allows for a map's key or a list's index, which is no member's name."""
    if not segments or depth > _MAX_DEPTH:
        return
    calls, found = Calls.of(snapshot), False
    for member in (each for type in (owner, *calls.overridden(owner)) for each in members_of(snapshot, type)):
        name = _prefix_of(snapshot, member) if is_type(snapshot, member) else snapshot.entry(member).name
        if not (is_value(snapshot, member) or is_type(snapshot, member)):
            is_abstract = snapshot.columns["traits"][member] & Trait.NO_BODY.value
            name = re.sub(r"^(?:get|is)(?=[A-Z])", "", name) if is_abstract else ""
        if name and (rest := _after(segments, name)) is not None:
            inner = member if is_type(snapshot, member) else calls.type_of(member)
            deeper = [] if inner is None else list(_fields(snapshot, inner, rest, depth + 1, may_skip=True))
            if deeper or not rest or (inner is None and "<" in snapshot.entry(member).signature):
                found = True
                yield from deeper or [member]
    if may_skip and not found:
        yield from _fields(snapshot, owner, segments[1:], depth + 1, may_skip=False)


def _prefix_of(snapshot: Snapshot, row: int) -> str:
    found = annotations_of(snapshot, row)
    return "".join([each for name in _BINDERS for each in found.values(name, "value", "prefix")][:1])


def _after(segments: list[str], name: str) -> list[str] | None:
    """The segments that follow those which spell the name."""
    wanted = terms.loose_form(name)
    return next((segments[n:] for n in range(len(segments) + 1) if "".join(segments[:n]) == wanted), None)


def _acting_on(snapshot: Snapshot, row: int) -> list[Site]:
    """The code that reads what was bound. A getter only hands it on."""
    calls, traits = Calls.of(snapshot), snapshot.columns["traits"]
    if not is_value(snapshot, row):
        is_getter = (
            parent_of(snapshot, row) is not None and snapshot.columns["lines"][row] <= _MAX_GETTER_LINES
        )
        return (
            calls.callers(row, quickly=True)[:_MAX_USERS] if is_getter and not is_type(snapshot, row) else []
        )
    sites = []
    for site in calls.users(row, quickly=True)[:_MAX_USERS]:
        sites += (
            calls.callers(site.source, quickly=True)[:_MAX_USERS]
            if traits[site.source] & Trait.ACCESSOR.value
            else [site]
        )
    return sites
