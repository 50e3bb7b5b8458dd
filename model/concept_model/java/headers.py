"""Reads a Java file's imports, and what one declaration says before its body."""

import re

from tree_sitter import Node

from concept_model.java.syntax import parse
from concept_model.kinds import TYPE_KINDS
from concept_model.references import (
    ARRAY,
    MAX_TYPE_DEPTH,
    NO_TYPE,
    Excerpt,
    Header,
    Imports,
    Parameter,
    TypeName,
)
from concept_model.steps import child_of_type, parts

IN_CLASS = b"class _{"
_COMMENT = rb"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/"
_IMPORT = re.compile(rb"%s|(package|import)\s++(?:static\s++)?([\w$.*\s\x80-\xff]++);" % _COMMENT)
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_BRACKETS = rb"\((?:[^()\"/]++|%s|%s|/|\((?:[^()\"]++|%s)*+\))*+\)" % (_STRING, _COMMENT, _STRING)
_UP_TO_BODY = re.compile(rb"(?:[^{;=(/]++|%s|%s|[(/])*+" % (_COMMENT, _BRACKETS))
_DIMENSIONS = re.compile(rb"[\s\[\]]*+")
_PLAIN_TYPES = ("type_identifier", "integral_type", "floating_point_type", "boolean_type", "void_type")


def read_imports(head: bytes) -> Imports:
    package, named, wildcards = "", dict[str, list[str]](), []
    for keyword, written in _IMPORT.findall(head):
        name = "".join(written.decode(errors="replace").split())
        if keyword == b"package":
            package = name
        elif name.endswith(".*"):
            wildcards.append(name[:-2])
        elif keyword:
            named.setdefault(name.rpartition(".")[2], []).append(name)
    return Imports(package, named, [*wildcards, "java.lang"])


def read_header(excerpt: Excerpt) -> Header:
    file, kind, start, name_end, end = excerpt
    if kind == "enumConstant":
        return Header(frozenset(["public", "static"]))
    rest = (_DIMENSIONS if kind == "field" else _UP_TO_BODY).match(file, name_end, end)
    ending = b";}" if kind == "field" else b"{}}"
    source = IN_CLASS + file[start : rest.end() if rest else name_end] + ending
    if (node := first_member(parse(source))) is None:
        return Header()
    field = node.child_by_field_name
    declarators = node.children_by_field_name("declarator")
    listed = field("parameters")
    return Header(
        _modifiers(source, node),
        NO_TYPE if kind in TYPE_KINDS else declared_type(source, node, (declarators or [node])[-1]),
        tuple(parameters(source, listed)) if listed else None,
        dict(_type_parameter(source, each) for each in parts(field("type_parameters"))),
        _supertypes(source, node) if kind in TYPE_KINDS else (),
    )


def first_member(root: Node) -> Node | None:
    """Of the type that was put around an excerpt."""
    around = root.child(0)
    return next(iter(parts(around.child_by_field_name("body") if around else None)), None)


def type_name(source: bytes, node: Node | None, depth: int = 0) -> TypeName:
    if node is None or depth > MAX_TYPE_DEPTH:
        return NO_TYPE
    if node.type in _PLAIN_TYPES or node.type == "identifier":
        return TypeName(_text(source, node))
    inner = parts(node)
    match node.type:
        case "generic_type":
            arguments = tuple(type_name(source, each, depth + 1) for each in parts(inner[-1]))
            return TypeName(type_name(source, inner[0], depth + 1).name, arguments)
        case "scoped_type_identifier":
            return TypeName(re.sub(r"<.*>|@\w+|\s", "", _text(source, node)))
        case "array_type":
            return with_dimensions(source, type_name(source, inner[0], depth + 1), inner[-1])
        case "annotated_type" | "wildcard" if inner:
            return type_name(source, inner[-1], depth + 1)
    return NO_TYPE


def declared_type(source: bytes, node: Node, declarator: Node) -> TypeName:
    """Brackets may also follow the name."""
    written = type_name(source, node.child_by_field_name("type"))
    return with_dimensions(source, written, declarator.child_by_field_name("dimensions"))


def with_dimensions(source: bytes, element: TypeName, dimensions: Node | None) -> TypeName:
    for _ in range(min(_text(source, dimensions).count("["), MAX_TYPE_DEPTH) if dimensions else 0):
        element = TypeName(ARRAY, (element,))
    return element


def parameters(source: bytes, listed: Node) -> list[Parameter]:
    found = []
    for node in listed.named_children:
        if node.type == "formal_parameter":
            name = _text(source, node.child_by_field_name("name"))
            found.append(Parameter(name, declared_type(source, node, node)))
        elif node.type == "spread_parameter":
            inner = [each for each in parts(node) if each.type != "modifiers"]
            found.append(Parameter(_text(source, inner[-1]), type_name(source, inner[0]), is_variadic=True))
    return found


def _modifiers(source: bytes, node: Node) -> frozenset[str]:
    first = node.child(0)
    found = []
    for each in first.children if first and first.type == "modifiers" else ():
        name = each.child_by_field_name("name")
        found.append("@" + _text(source, name).rpartition(".")[2] if name else each.type)
    return frozenset(found)


def _type_parameter(source: bytes, node: Node) -> tuple[str, TypeName]:
    bounds = parts(child_of_type(node, "type_bound"))
    name = _text(source, child_of_type(node, "type_identifier"))
    return name, type_name(source, bounds[0]) if bounds else NO_TYPE


def _supertypes(source: bytes, node: Node) -> tuple[TypeName, ...]:
    interfaces = child_of_type(child_of_type(node, "super_interfaces", "extends_interfaces"), "type_list")
    written = parts(node.child_by_field_name("superclass")) + parts(interfaces)
    return tuple(type_name(source, each) for each in written)


def _text(source: bytes, node: Node | None) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""
