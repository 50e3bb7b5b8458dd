"""A declaration's modifiers: as Kotlin writes them, and as Java would."""

import re

from concept_model.declarations import Declaration
from concept_model.kinds import TYPE_KINDS
from concept_model.kotlin.annotations import ANNOTATION, PARENTHESES

_MODIFIER = re.compile(rb"%s|([a-z]++(?:%s)?)" % (ANNOTATION.pattern, PARENTHESES))
_VISIBILITIES = frozenset(["public", "protected", "internal", "private"])


def written_modifiers(code: bytes) -> tuple[list[str], list[str]]:
    """The keywords and the annotations in the bare code before a declaration's keyword."""
    found = _MODIFIER.findall(code)
    keywords = [keyword.decode(errors="ignore") for _, keyword in found if keyword]
    return keywords, ["@" + name.decode(errors="ignore") for name, _ in found if name]


def with_javas_words(
    written: set[str], kind: str, outer: Declaration | None, is_local: bool
) -> frozenset[str]:
    """`written` includes a `val` that has no getter, and `object`."""
    meant = set(written)
    if not is_local and kind != "enumConstant":
        if written.isdisjoint(_VISIBILITIES):
            meant.add("public")
        if kind in TYPE_KINDS:
            is_static = outer is not None and outer.kind in TYPE_KINDS and "inner" not in written
        else:
            is_static = kind != "constructor" and (outer is None or "object" in outer.modifiers)
        if is_static:
            meant.add("static")
    if "override" in written:
        meant.add("@Override")
    if "val" in written:
        meant.add("final")
    return frozenset(meant)
