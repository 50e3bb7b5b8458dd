"""Extracts a method's concept graph from its text alone, so a snippet and a file give the same graph."""

from collections.abc import Callable

from tree_sitter import Node

from concept_model.graph import ConceptGraph
from concept_model.graph_builder import METHOD, GraphBuilder, Span, Visit, joined
from concept_model.java.escapes import translate
from concept_model.java.syntax import GRAMMAR, parse
from concept_model.mending import mend

_IN_ANNOTATION = b"@interface _{"
_IN_CLASS = b"class _{".ljust(len(_IN_ANNOTATION))
_METHODS = (
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "annotation_type_element_declaration",
)


def concept_graph(method: str) -> ConceptGraph | None:
    """The graph of the method or constructor that `method` spells out, or None if it is neither."""
    source = method.encode(errors="replace")
    root = parse(_IN_CLASS + source + b"\n}")
    if root.has_error:
        root = parse(_IN_ANNOTATION + source + b"\n}")
    if root.has_error:
        root = parse(_IN_CLASS + mend(GRAMMAR, GRAMMAR.lex(source)) + b"\n}")
    level = [root]
    for _ in range(4):
        level = [child for node in level for child in node.named_children]
        for node in level:
            name = node.child_by_field_name("name")
            if node.type in _METHODS and name and name.text:
                return _Extractor(_IN_CLASS + source, len(_IN_CLASS), ["var"]).extract(node, name)
    return None


class _Extractor(GraphBuilder):
    def extract(self, method: Node, name: Node) -> ConceptGraph:
        self._add(name, "method")
        return self._build(self._method(method), _LEAVES, _VISITORS)

    def _text(self, node: Span) -> str:
        return translate(super()._text(node))

    def _method(self, node: Node) -> Visit:
        yield node.child_by_field_name("type_parameters")
        for field, child in _fields(node):
            if field == "type":
                self._link([METHOD], "hasType", (yield from self._types_in(child)))
            elif field == "parameters":
                for parameter in child.named_children:
                    yield from self._variable(parameter, "parameter")
            elif field != "name":
                yield child
        return []

    def _inner_declaration(self, node: Node) -> Visit:
        """A local type, or a method of an anonymous class: what is inside belongs to the outer method."""
        for field, child in _fields(node):
            if field != "name":
                yield child
            elif node.type not in _METHODS:
                self._ignored_types.add(self._text(child))
        return []

    def _type_parameter(self, node: Node) -> Visit:
        self._ignored_types.update(self._text(c) for c in node.named_children if c.type == "type_identifier")
        return (yield from self._children(node))

    def _variable(self, node: Node, node_type: str = "variable") -> Visit:
        """Anything of the form `Type name`, with or without a value."""
        types: list[int] = []
        target: list[int] = []
        for field, child in _fields(node):
            if child.type == "variable_declarator":
                declared = self._declare(child.child_by_field_name("name"), types, node_type)
                yield from self._assign(declared, child.child_by_field_name("value"))
            elif field == "value":
                yield from self._assign(target, child)
            elif child.type == "identifier" and (field == "name" or node.type != "resource"):
                target = self._declare(child, types, node_type)
            elif field == "body" or child.type == "modifiers":
                yield child
            else:
                types += yield from self._types_in(child)
        return []

    def _instanceof(self, node: Node) -> Visit:
        types = yield from self._types_in(node.child_by_field_name("right"))
        target = self._declare(node.child_by_field_name("name"), types)
        tested = yield from self._assign(target, node.child_by_field_name("left"))
        yield node.child_by_field_name("pattern")
        return tested

    def _lambda(self, node: Node) -> Visit:
        parameters = node.child_by_field_name("parameters")
        if parameters and parameters.type == "formal_parameters":
            yield parameters
        elif parameters:
            for name in [parameters, *parameters.named_children]:
                if name.type == "identifier":
                    self._declare(name, [])
        body = node.child_by_field_name("body")
        value = yield body
        return [] if body and body.type == "block" else value

    def _assignment(self, node: Node) -> Visit:
        first = len(self._reads)
        targets = yield node.child_by_field_name("left")
        del self._reads[first:]
        return (yield from self._assign(targets[:1], node.child_by_field_name("right")))

    def _call(self, node: Node) -> Visit:
        receivers = yield node.child_by_field_name("object")
        yield node.child_by_field_name("type_arguments")
        call = self._add(node.child_by_field_name("name"), "call")
        self._link(call, "invokedOn", receivers)
        self._link(call, "takesArgument", (yield node.child_by_field_name("arguments")))
        return call

    def _creation(self, node: Node) -> Visit:
        call: list[int] = []
        for field, child in _fields(node):
            value = yield child
            if field == "type":
                call = self._add(_simple_name(child), "call")
            elif field == "arguments":
                self._link(call, "takesArgument", value)
        return call

    def _method_reference(self, node: Node) -> Visit:
        receiver, name = node.named_children[0], node.children[-1]
        receivers = yield receiver
        call = self._add(_simple_name(receiver) if name.type == "new" else name, "call")
        self._link(call, "invokedOn", receivers)
        return call

    def _field_access(self, node: Node) -> Visit:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("field")
        if name is None or name.type != "identifier":  # Outer.this
            return (yield owner)
        text = self._text(name)
        if text[:1].isupper() and not text.isupper() and self._is_package(owner):
            return self._add(name, "import")
        return self._field(name, (yield owner))

    def _is_package(self, node: Node | None) -> bool:
        while node and node.type == "field_access":
            name = node.child_by_field_name("field")
            if name is None or not self._text(name).islower():
                return False
            node = node.child_by_field_name("object")
        text = self._text(node) if node and node.type == "identifier" else ""
        return text.islower() and text not in self._declared

    def _qualified_type(self, node: Node) -> Visit:
        return (yield node.named_children[-1])

    def _generic_type(self, node: Node) -> Visit:
        base, *arguments = node.named_children
        value = yield base
        for argument in arguments:  # noqa: UP028 - a list cannot be sent values
            yield argument
        return value

    def _value_of(self, node: Node) -> Visit:
        """An expression whose value comes from some of its parts only."""
        values: list[int] = []
        for field, child in _fields(node):
            found = yield child
            if field in ("value", "array", "consequence", "alternative"):
                values = joined(values, found)
        return values

    def _statements(self, node: Node) -> Visit:
        """Statements have no value, and their labels are not concepts."""
        for child in node.named_children:
            if child.type != "identifier":
                yield child
        return []

    def _annotation_argument(self, node: Node) -> Visit:
        return (yield node.child_by_field_name("value"))


def _fields(node: Node) -> list[tuple[str | None, Node]]:
    return [(node.field_name_for_named_child(i), child) for i, child in enumerate(node.named_children)]


def _simple_name(node: Node) -> Node:
    """The `Entry` of `java.util.Map.Entry<K, V>`."""
    while node.named_child_count:
        node = node.named_children[0 if node.type in ("generic_type", "array_type") else -1]
    return node


_LEAVES: dict[str, Callable[[_Extractor, Node], list[int]]] = {
    "identifier": _Extractor._read,
    "type_identifier": _Extractor._type,
    **dict.fromkeys(
        ("string_literal", "break_statement", "continue_statement", "receiver_parameter"), _Extractor._nothing
    ),
}
_VISITORS: dict[str, Callable[[_Extractor, Node], Visit]] = {
    node_type: visitor
    for visitor, node_types in {
        _Extractor._inner_declaration: (
            *_METHODS,
            "class_declaration",
            "interface_declaration",
            "enum_declaration",
            "record_declaration",
            "enum_constant",
        ),
        _Extractor._variable: (
            "local_variable_declaration",
            "field_declaration",
            "formal_parameter",
            "spread_parameter",
            "catch_formal_parameter",
            "enhanced_for_statement",
            "resource",
            "type_pattern",
            "record_pattern_component",
        ),
        _Extractor._type_parameter: ("type_parameter",),
        _Extractor._instanceof: ("instanceof_expression",),
        _Extractor._lambda: ("lambda_expression",),
        _Extractor._assignment: ("assignment_expression",),
        _Extractor._call: ("method_invocation",),
        _Extractor._creation: ("object_creation_expression",),
        _Extractor._method_reference: ("method_reference",),
        _Extractor._field_access: ("field_access",),
        _Extractor._qualified_type: ("scoped_type_identifier", "scoped_identifier"),
        _Extractor._generic_type: ("generic_type",),
        _Extractor._value_of: ("cast_expression", "array_access", "ternary_expression"),
        _Extractor._statements: ("labeled_statement", "class_body"),
        _Extractor._annotation_argument: ("element_value_pair",),
    }.items()
    for node_type in node_types
}
