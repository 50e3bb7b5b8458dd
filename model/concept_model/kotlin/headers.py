"""Reads a Kotlin file's imports, and what one declaration says before its body."""

import re

from tree_sitter import Node

from concept_model.kinds import TYPE_KINDS
from concept_model.kotlin.lexer import lex
from concept_model.kotlin.syntax import parse
from concept_model.references import (
    ARRAY,
    FUNCTION,
    MAX_TYPE_DEPTH,
    NO_TYPE,
    Excerpt,
    Header,
    Imports,
    Parameter,
    TypeName,
)
from concept_model.steps import child_of_type, parts

IN_CLASS = b"class _ {\n"
AFTER_CLASS = b"class _ "
TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_NAME = rb"[\w`\x80-\xff]++"
_IMPORT = re.compile(rb"\b(package|import) ++((?:%s|[.*])++)(?: ++as ++(%s))?" % (_NAME, _NAME))
_MARK = re.compile(rb'//[^\n]*+|/\*.*?\*/|""".*?"""|"(?:[^"\\\n]|\\.)*+"|\'\\?.\'|[(){=]', re.DOTALL)
_PRIMITIVES = {name: name.lower() for name in ("Byte", "Short", "Char", "Int", "Long", "Float", "Double")}
_JAVA_NAMES = _PRIMITIVES | {"Boolean": "boolean", "Array": ARRAY, "Unit": "void"}
_KEYWORDS = ("val", "var", "object", "companion", "typealias")


def read_imports(head: bytes) -> Imports:
    package, named, wildcards = "", dict[str, list[str]](), []
    for keyword, *written in _IMPORT.findall(lex(head).bare):
        name, alias = (each.decode(errors="replace").replace("`", "") for each in written)
        if keyword == b"package":
            package = name
        elif name.endswith(".*"):
            wildcards.append(name[:-2])
        else:
            named.setdefault(alias or name.rpartition(".")[2], []).append(name)
    return Imports(package, named, wildcards)


def before_body(excerpt: Excerpt) -> bytes:
    file, kind, start, name_end, end = excerpt
    depth = int(file[name_end - 1 : name_end] == b"(")  # a primary constructor may be named by its bracket
    for mark in _MARK.finditer(file, name_end, end):
        depth += (mark[0] == b"(") - (mark[0] == b")")
        if depth <= 0 and kind == "constructor" and mark[0] == b")":
            return file[start : mark.end()]
        if depth <= 0 and (mark[0] == b"{" or (mark[0] == b"=" and kind not in TYPE_KINDS)):
            return file[start : mark.start()]
    return file[start:end]


def read_header(excerpt: Excerpt) -> Header:
    written = before_body(excerpt)
    if excerpt.kind == "enumConstant" or (excerpt.kind == "constructor" and not written.endswith(b")")):
        return Header()
    if excerpt.kind == "constructor":  # any constructor can be read as a primary one
        source = AFTER_CLASS + written
        node = child_of_type(parse(source).child(0), "primary_constructor")
        return Header(_modifiers(source, node), parameters=_class_parameters(source, node))
    source, node = parse_member(written)
    if node is None:
        return Header()
    variable = child_of_type(node, "variable_declaration")
    name = variable or child_of_type(node, "identifier") or node
    types = [each for each in node.children if each.type in TYPES]
    after = [each for each in types if each.start_byte > name.start_byte]
    listed = child_of_type(node, "function_value_parameters")
    return Header(
        _modifiers(source, node),
        type_name(source, child_of_type(variable, *TYPES) or next(iter(after), None)),
        parameters(source, listed)
        if listed
        else _class_parameters(source, child_of_type(node, "primary_constructor")),
        {
            text(source, child_of_type(each, "identifier")): type_name(source, child_of_type(each, *TYPES))
            for each in parts(child_of_type(node, "type_parameters"))
        },
        supertypes(source, node),
        type_name(source, next((each for each in types if each not in after), None)),
    )


def parse_member(written: bytes) -> tuple[bytes, Node | None]:
    """The source that was parsed, which ends as `written` does but for a bracket, and the declaration."""
    if re.search(rb"\btypealias\s", written):
        return written, child_of_type(parse(written), "type_alias")
    source = IN_CLASS + written + b"\n}"
    return source, next(iter(parts(child_of_type(parse(source).child(0), "class_body"))), None)


def type_name(source: bytes, node: Node | None, depth: int = 0) -> TypeName:
    if node is None or depth > MAX_TYPE_DEPTH:
        return NO_TYPE

    def inside(part: Node | None) -> TypeName:
        is_type = part is None or part.type in TYPES
        return type_name(source, part if is_type else child_of_type(part, *TYPES), depth + 1)

    if node.type == "user_type":
        name = ".".join(text(source, each) for each in node.children if each.type == "identifier")
        arguments = tuple(map(inside, parts(child_of_type(node, "type_arguments"))))
        if name.endswith("Array") and name[:-5] in _PRIMITIVES:
            return TypeName(ARRAY, (TypeName(_PRIMITIVES[name[:-5]]),))
        return TypeName(_JAVA_NAMES.get(name, name), arguments)
    if node.type == "function_type" and (listed := child_of_type(node, "function_type_parameters")):
        before = (each for each in node.children if each.type in TYPES and each.end_byte <= listed.start_byte)
        return TypeName(FUNCTION, tuple(map(inside, [next(before, None), *parts(listed), node.children[-1]])))
    return type_name(source, child_of_type(node, *TYPES), depth + 1)


def supertypes(source: bytes, node: Node) -> tuple[TypeName, ...]:
    found = []
    for each in parts(child_of_type(node, "delegation_specifiers")):
        holder = child_of_type(each, "constructor_invocation", "explicit_delegation") or each
        found.append(type_name(source, child_of_type(holder, *TYPES)))
    return tuple(found)


def parameters(source: bytes, listed: Node) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    is_variadic = False
    for each in listed.children:
        if each.type == "parameter_modifiers":
            is_variadic = "vararg" in text(source, each)
        elif each.type == "=" and found:
            found[-1] = found[-1]._replace(is_optional=True)
        elif each.type in ("parameter", "class_parameter"):
            name, written = child_of_type(each, "identifier"), child_of_type(each, *TYPES)
            is_optional = child_of_type(each, "=") is not None
            is_variadic |= "vararg" in _modifiers(source, each)
            found.append(Parameter(text(source, name), type_name(source, written), is_optional, is_variadic))
            is_variadic = False
    return tuple(found)


def _class_parameters(source: bytes, constructor: Node | None) -> tuple[Parameter, ...] | None:
    listed = child_of_type(constructor, "class_parameters")
    return parameters(source, listed) if listed else None


def _modifiers(source: bytes, node: Node | None) -> frozenset[str]:
    written = [text(source, each) for each in parts(child_of_type(node, "modifiers"))]
    return frozenset(
        written + [each.type for each in (node.children if node else ()) if each.type in _KEYWORDS]
    )


def text(source: bytes, node: Node | None) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace").strip("`") if node else ""
