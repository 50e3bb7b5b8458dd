"""Finds the declarations of a Kotlin file."""

import re
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Query

from concept_model.comments import remark_text
from concept_model.declarations import Declaration, ParsedFile
from concept_model.foreign import refuse_endless_types, refuse_foreign_text
from concept_model.kinds import TYPE_KINDS
from concept_model.kotlin.annotations import Annotations
from concept_model.kotlin.calls import CALL_PATTERNS, calls
from concept_model.kotlin.kdoc import KDoc, read_kdoc
from concept_model.kotlin.lexer import LexedKotlin, lex
from concept_model.kotlin.modifiers import with_javas_words, written_modifiers
from concept_model.kotlin.rewriting import rewrite
from concept_model.kotlin.syntax import GRAMMAR, KOTLIN
from concept_model.lexed import Lexed
from concept_model.mending import parse_leniently
from concept_model.outline import Found, Outline
from concept_model.trees import captures

_KIND_OF_NODE = {
    "class_declaration": "class",
    "object_declaration": "class",
    "companion_object": "class",
    "type_alias": "class",
    "function_declaration": "method",
    "primary_constructor": "constructor",
    "secondary_constructor": "constructor",
    "anonymous_initializer": "constructor",
    "property_declaration": "field",
    "class_parameter": "field",
    "enum_entry": "enumConstant",
}
# The first child of these types is a declaration's name or, failing that, stands for it.
_NAMES = ("identifier", "constructor", "init", "object", "class_parameters")
_MAX_HEADER_BYTES = 10_000
_NO_KDOC = KDoc("", "", {})
_USUAL_START = re.compile(rb"\s*+(?:@file:|(?:package|import) ++[\w.*`]++[ \t]*+\n)")
_PACKAGE = re.compile(rb"^[ \t]*+package[ \t]++([\w.`\x80-\xff]++)", re.MULTILINE)


@cache  # a project without Kotlin need not wait for it
def _query() -> Query:
    maybe_local = "(class_declaration) (object_declaration) (function_declaration)"
    members = f"[{maybe_local} (property_declaration)] @member"
    return Query(
        KOTLIN,
        f"""(source_file {members}) (class_body {members}) (enum_class_body {members})
        [(companion_object) (type_alias) (primary_constructor) (secondary_constructor)
         (anonymous_initializer) (enum_entry) (class_parameter ["val" "var"])] @member
        [{maybe_local}] @anywhere
        {CALL_PATTERNS}""",
    )


class _Syntax(NamedTuple):
    node: Node
    children: dict[str, Node]
    """The first child of each type."""
    name: Node
    start: int
    is_local: bool


def parse_file(text: str) -> ParsedFile:
    """The declarations of `text`, in order. Its lines must end in `\\n`."""
    lexed = lex(text.encode(errors="replace"))
    refuse_endless_types(lexed)
    if not _USUAL_START.match(lexed.bare):
        refuse_foreign_text("Kotlin", KOTLIN, lexed, rewrite)
    root, error_line = parse_leniently(GRAMMAR, lexed)
    found = captures(_query(), root)
    outline = Outline("Kotlin", lexed, calls(lexed, found))
    class_kdoc = _NO_KDOC
    for syntax in _find(lexed, found):
        outer = outline.enter(syntax.name.start_byte)
        kdoc, remark = _kdoc_and_remark(lexed, syntax.start, syntax.node.end_byte)
        node_type, name = syntax.node.type, lexed.name(syntax.name.byte_range)
        doc = kdoc.text
        if node_type == "class_declaration":
            class_kdoc = kdoc
        elif node_type == "class_parameter":
            doc = doc or class_kdoc.parameters.get(name, "")
        elif node_type == "primary_constructor" and not (doc := doc or class_kdoc.constructor):
            continue  # it would only repeat the class
        if _KIND_OF_NODE[node_type] == "constructor":
            if outer is None or outer.kind not in TYPE_KINDS:
                continue  # the `init` of an object expression is part of the code around it
            name = outer.name
        elif syntax.name.type == "object":
            name = "Companion"
        # A primary constructor's properties are the class's, and so are a companion's members.
        end = syntax.node.start_byte if node_type == "primary_constructor" else syntax.node.end_byte
        outline.add(_describe(lexed, syntax, name, doc, remark, outer), end, node_type == "companion_object")
    header = _PACKAGE.search(lexed.bare)
    package = lexed.code(header[1]).replace("`", "") if header else ""
    return ParsedFile(package, outline.finish(), error_line)


def _find(lexed: LexedKotlin, found: dict[str, list[Node]]) -> list[_Syntax]:
    members = set(found.get("member", []))
    annotations = Annotations(lexed.bare)
    named = []
    for node in members.union(found.get("anywhere", [])):
        children = {child.type: child for child in reversed(node.children)}
        if variable := children.get("variable_declaration"):
            name = next((child for child in variable.children if child.type == "identifier"), None)
        else:
            name = next((children[each] for each in _NAMES if each in children), None)
        if name and lexed.name(name.byte_range):  # recovery from an error can make one up
            name = name.children[0] if name.child_count else name  # the bracket of `class A(val b: B)`
            start = annotations.start_before(node.start_byte)
            named.append(_Syntax(node, children, name, start, node not in members))
    return sorted(named, key=lambda syntax: syntax.name.start_byte)


def _describe(
    lexed: Lexed, syntax: _Syntax, name: str, doc: str, remark: str, outer: Declaration | None
) -> Found:
    node, children = syntax.node, syntax.children
    start, end = syntax.start, min(node.end_byte, len(lexed.source))
    first = node.children[1] if "modifiers" in children and node.child_count > 1 else node
    keywords, annotations = written_modifiers(lexed.bare[start : first.start_byte])
    kind = "interface" if "interface" in children else _KIND_OF_NODE[node.type]
    if kind == "class":
        kind = next((word for word in keywords if word in ("enum", "annotation")), kind)
    signature_end, body_start, source_end = _boundaries(lexed, syntax, kind, end)
    signature_end = min(signature_end, first.start_byte + _MAX_HEADER_BYTES)
    header = lexed.without_comments(first.start_byte, signature_end).decode(errors="ignore")
    written = {word.partition("(")[0] for word in keywords}.union(annotations)
    written.update(children.keys() & {"companion", "object"})
    if "val" in children and "getter" not in children:
        written.add("val")
    return Found(
        name=name,
        kind=kind,
        signature=" ".join([*keywords, header]),
        modifiers=with_javas_words(written, kind, outer, syntax.is_local),
        doc=doc,
        remark=remark,
        whole=(start, end),
        name_span=syntax.name.byte_range,
        parts=[(start, source_end)],
        body_start=body_start,
    )


def _boundaries(lexed: Lexed, syntax: _Syntax, kind: str, end: int) -> tuple[int, int, int]:
    """Where its signature ends, its body starts and its source ends."""
    children = syntax.children

    def start_of(*types: str) -> int:
        return min((children[each].start_byte for each in types if each in children), default=end)

    if kind == "field":
        declared = children.get("variable_declaration") or children.get("=") or syntax.node
        return start_of("getter", "setter"), declared.end_byte, end
    if kind == "enumConstant":
        return start_of("class_body"), syntax.name.end_byte, end
    if kind == "method":
        return start_of("function_body"), start_of("function_body"), end
    if kind == "constructor":
        return start_of(":", "block"), start_of("constructor_delegation_call", "block"), end
    supertypes, members = start_of("delegation_specifiers"), start_of("class_body", "enum_class_body")
    # Some frameworks have a class's whole code in a lambda that it hands to its superclass.
    brace = lexed.bare.find(b"{", supertypes, members)
    return (members, members, members) if brace < 0 else (brace, supertypes, members)


def _kdoc_and_remark(lexed: Lexed, start: int, end: int) -> tuple[KDoc, str]:
    leading = lexed.leading_comments(start)
    docs = [comment for comment in leading if comment.startswith("/**")]
    remark = remark_text(leading, ("/**",), lexed.trailing_comments(end))
    return read_kdoc(docs[-1]) if docs else _NO_KDOC, remark
