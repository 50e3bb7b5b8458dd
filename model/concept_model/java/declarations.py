"""Finds the declarations of a Java file."""

import re

from tree_sitter import Node, Query

from concept_model.comments import comment_text, markdown_text, remark_text
from concept_model.declarations import ParsedFile
from concept_model.foreign import refuse_endless_types, refuse_foreign_text
from concept_model.java.keywords import KEYWORDS
from concept_model.java.lexer import lex
from concept_model.java.rewriting import rewrite
from concept_model.java.syntax import GRAMMAR, JAVA
from concept_model.kinds import CALLABLE_KINDS, TYPE_KINDS
from concept_model.lexed import Lexed, Span
from concept_model.mending import parse_leniently
from concept_model.outline import MAX_SIGNATURE, Found, Outline
from concept_model.trees import captures

_KIND_OF_NODE = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
    "method_declaration": "method",
    "annotation_type_element_declaration": "method",
    "constructor_declaration": "constructor",
    "compact_constructor_declaration": "constructor",
    "field_declaration": "field",
    "constant_declaration": "field",
    "enum_constant": "enumConstant",
}
_DECLARATIONS = " ".join(f"({node})" for node in _KIND_OF_NODE)
# A pattern that looked into a call would take quadratic time over a long chain of them.
_QUERY = Query(
    JAVA,
    f"""[{_DECLARATIONS}] @declaration
    (method_invocation) @invocation (method_reference) @reference (object_creation_expression) @creation""",
)
_USUAL_START = re.compile(rb"\s*+(?:package|import(?: static)?)\s++[\w.*]++;")
_PACKAGE = re.compile(rb"package(?<!\wpackage)\s+([\w.\x80-\xff]+)\s*;")


def parse_file(text: str) -> ParsedFile:
    """The declarations of `text`, in order. Its lines must end in `\\n`."""
    lexed = lex(text.encode(errors="replace"))
    refuse_endless_types(lexed)
    if not _USUAL_START.match(lexed.bare):
        refuse_foreign_text("Java", JAVA, lexed, rewrite)
    root, error_line = parse_leniently(GRAMMAR, lexed)
    found = captures(_QUERY, root)
    outline = Outline("Java", lexed, _calls(lexed, found))
    for node, own, name in _find(root, found.get("declaration", [])):
        outline.enter(name.start_byte)
        if own is not node:  # each name of `int a, b;` reads the modifiers again
            outline.count_repeated((node.child_by_field_name("type") or node).start_byte - node.start_byte)
        outline.add(_describe(lexed, node, own, name), own.end_byte)
    package = _PACKAGE.search(lexed.bare)
    return ParsedFile(package[1].decode(errors="replace") if package else "", outline.finish(), error_line)


def _find(root: Node, nodes: list[Node]) -> list[tuple[Node, Node, Node]]:
    """Each declaration's node, the part that is its own (`int a, b;` holds two), and its name."""
    # The grammar reads the fields of a compact source file as local variables.
    top_level = root.children
    if any(node.type == "method_declaration" for node in top_level):
        nodes += [node for node in top_level if node.type == "local_variable_declaration"]
    found = []
    for node in nodes:
        own = node.children_by_field_name("declarator")
        if node.type == "record_declaration" and (components := node.child_by_field_name("parameters")):
            found += [(part, part, _name(part)) for part in components.named_children]
        for part in own or [node]:
            found.append((node, part, _name(part)))
    named = [(node, part, name) for node, part, name in found if name and name.end_byte > name.start_byte]
    return sorted(named, key=lambda item: item[2].start_byte)


def _name(node: Node) -> Node | None:
    if node.type == "spread_parameter":
        node = node.named_children[-1]
    return node.child_by_field_name("name")


def _describe(lexed: Lexed, node: Node, own: Node, name: Node) -> Found:
    kind = _KIND_OF_NODE.get(node.type, "field")
    start, end = node.start_byte, own.end_byte
    block = own.child_by_field_name("body")
    first = node.child(0)
    modifiers = first if first and first.type == "modifiers" else None
    keywords, annotations = _modifiers(lexed, modifiers)
    after_modifiers = modifiers.end_byte if modifiers else start

    if kind in TYPE_KINDS or kind in CALLABLE_KINDS:
        body_start = block.start_byte if block else end
        header = lexed.code(lexed.without_comments(after_modifiers, body_start))
    else:
        body_start = name.end_byte
        declared_type = node.child_by_field_name("type")
        type_end = declared_type.end_byte if declared_type else name.start_byte
        rest_end = min(block.start_byte if block else end, name.start_byte + MAX_SIGNATURE)
        rest = lexed.without_comments(name.start_byte, rest_end)
        header = (
            lexed.code(lexed.without_comments(after_modifiers, type_end)) + " " + rest.decode(errors="ignore")
        )

    if kind in TYPE_KINDS:
        spans = [(start, body_start), *_initialisers(block)]
    elif own is not node and own != node.child_by_field_name("declarator"):
        spans = [(own.start_byte, end)]
    else:
        spans = [(start, end)]
    doc, remark = _doc_and_remark(lexed, start, end)
    return Found(
        name=lexed.code(lexed.source[name.start_byte : name.end_byte]),
        kind=kind,
        signature=" ".join([*keywords, header]),
        modifiers=frozenset(keywords + annotations),
        doc=doc,
        remark=remark,
        whole=(start, node.end_byte),
        name_span=name.byte_range,
        parts=spans,
        body_start=body_start,
    )


def _calls(lexed: Lexed, found: dict[str, list[Node]]) -> list[tuple[int, str]]:
    names = [node.child_by_field_name("name") for node in found.get("invocation", [])]
    names += [node.children[-1] for node in found.get("reference", [])]
    names += [_simple_name(node.child_by_field_name("type")) for node in found.get("creation", [])]
    spans = [name.byte_range for name in names if name]
    texts = lexed.code(b"\0".join([lexed.source[start:end] for start, end in spans])).split("\0")
    # After rewriting, a late `super(…)` looks like any call. `Row::new` names nothing.
    return [
        (span[0], text) for span, text in zip(spans, texts, strict=False) if text and text not in KEYWORDS
    ]


def _simple_name(created: Node | None) -> Node | None:
    """The `Entry` of `Map.Entry<K, V>`."""
    if created and created.type == "generic_type":
        created = created.children[0]
    return created.children[-1] if created and created.type == "scoped_type_identifier" else created


def _modifiers(lexed: Lexed, modifiers: Node | None) -> tuple[list[str], list[str]]:
    keywords, annotations = [], []
    for modifier in modifiers.children if modifiers else []:
        if not modifier.is_named:
            keywords.append(modifier.type)
        elif name := modifier.child_by_field_name("name"):
            annotations.append("@" + lexed.source[name.start_byte : name.end_byte].decode().split(".")[-1])
    return keywords, annotations


def _initialisers(block: Node | None) -> list[Span]:
    members = block.children if block else []
    if len(members) > 1 and members[-2].type == "enum_body_declarations":
        members = members[-2].children
    return [(m.start_byte, m.end_byte) for m in members if m.type in ("static_initializer", "block")]


def _doc_and_remark(lexed: Lexed, start: int, end: int) -> tuple[str, str]:
    leading = lexed.leading_comments(start)
    trailing = lexed.trailing_comments(end)
    if not leading and not trailing:
        return "", ""
    classic = [comment for comment in leading if comment.startswith("/**")]
    markdown = [comment for comment in leading if comment.startswith("///")]
    doc = comment_text(classic[-1]) if classic else markdown_text("\n".join(markdown)) if markdown else ""
    return doc, remark_text(leading, ("/**", "///"), trailing)
