"""Accessors that no one wrote: those of Lombok, of records and of Kotlin's properties."""

import re

from concept_server.links.calls.symbols import Symbol

_ACCESSOR = re.compile(r"(?:get|set|is|with)([^a-z].*)")
_GETTERS = frozenset(["@Getter", "@Data", "@Value"])
_SETTERS = frozenset(["@Setter", "@Data"])
BUILDERS = frozenset(["@Builder", "@SuperBuilder"])


def accessor_names(field: str) -> list[str]:
    stem = field[2:] if re.match("is[A-Z]", field) else field[:1].upper() + field[1:]
    return [field, f"get{field[:1].upper()}{field[1:]}", f"is{stem}", f"set{stem}", f"with{stem}"]


def field_names(accessor: str) -> list[str]:
    """The fields that a method of this name may stand for."""
    if not (match := _ACCESSOR.fullmatch(accessor)):
        return [accessor]
    stem = match[1]
    return [stem[0].lower() + stem[1:], stem, stem.lower(), f"is{stem}", accessor]


def is_generated(field: Symbol, accessor: str, arguments: int | None) -> bool:
    """`arguments` is None for a method reference."""
    owner = field.scope
    if accessor not in accessor_names(field.name):
        return False
    writes = accessor != field.name and accessor.startswith(("set", "with"))
    if field.file.references.has_properties:
        modifiers = field.header.modifiers
        return (
            "private" not in modifiers and arguments in (None, writes) and (not writes or "var" in modifiers)
        )
    if owner is None:
        return False
    marks = field.header.modifiers & (_GETTERS - {"@Value"} | _SETTERS | {"@With", "@Accessors"})
    if "static" not in field.header.modifiers:
        marks |= owner.header.modifiers
    if accessor == field.name and not accessor.startswith("is"):
        return (owner.kind == "record" and not arguments) or "@Accessors" in marks
    if owner.kind == "record":
        return accessor == field.name and not arguments
    wanted = {"@With"} if accessor.startswith("with") else _SETTERS if writes else _GETTERS
    return arguments in (None, writes) and not marks.isdisjoint(wanted)
