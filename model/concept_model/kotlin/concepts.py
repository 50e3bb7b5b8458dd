"""Extracts a function's concept graph from its text alone, as close as can be to its Java translation's."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from concept_model.graph import ConceptGraph, GraphNode
from concept_model.graph_builder import METHOD, GraphBuilder, Span, Visit, joined
from concept_model.kotlin.syntax import GRAMMAR, parse
from concept_model.mending import mend

_START = len(b"class _ {\n")
# As a member, as a primary constructor, and alone, which recovers best from some errors.
_SURROUNDINGS = ((b"class _ {\n", b"\n}"), (b"class _".ljust(_START), b""), (b" " * _START, b""))
_FUNCTIONS = ("function_declaration", "secondary_constructor", "primary_constructor", "anonymous_initializer")
_TYPES = ("user_type", "nullable_type", "non_nullable_type", "function_type", "parenthesized_type")
_VARIABLES = ("variable_declaration", "multi_variable_declaration")

# Java writes all of these as keywords, brackets or operators, which are not concepts.
_PRIMITIVES = ("Boolean", "Byte", "Char", "Double", "Float", "Int", "Long", "Short")
_UNSIGNED = ("UByte", "UInt", "ULong", "UShort")
_BUILT_IN_TYPES = frozenset(
    ["Unit", "Nothing", "Array", *(name + end for name in _PRIMITIVES + _UNSIGNED for end in ("", "Array"))]
)
_OPERATORS = ("and", "or", "xor", "shl", "shr", "ushr", "until", "downTo", "step")
# The grammar takes these for identifiers.
_KEYWORDS = ("null", "true", "false", "break", "continue", "class")

_SCOPES_OF_THIS = ("apply", "run", "with")
_SCOPES_RETURNING_RECEIVER = ("also", "apply", "takeIf", "takeUnless")
_SCOPES = {"let", "use", *_SCOPES_OF_THIS, *_SCOPES_RETURNING_RECEIVER}
# Each link of a long chain would otherwise repeat all that stands before it.
_MAX_SOURCES = 16

_TEMPLATE_NAME = re.compile(r"[^\W\d]\w*")
_TYPE_NAME = re.compile(rb"\b[A-Z]\w*+(?!\.)")


class _Name(NamedTuple):
    """A name for which the tree has no node."""

    start_byte: int
    end_byte: int


class _Receiver(NamedTuple):
    values: list[int]
    reads: list[int]


@dataclass(frozen=True)
class _Context:
    """What the lambdas around an expression make of `it` and `this`."""

    it: _Receiver | None = None
    this: _Receiver | None = None
    calls_on_this: bool = False


def concept_graph(method: str) -> ConceptGraph | None:
    """The graph of the function, constructor or `init` block that `method` spells out, or else None."""
    source = method.encode(errors="replace")
    parts: list[Node] = []
    for root in _trees(source):
        found = _function_parts(root)
        if found and not root.has_error:
            parts = found
            break
        parts = max(parts, found, key=_understood)
    name = _function_name(parts)
    return _Extractor(b" " * _START + source, _START, _BUILT_IN_TYPES).extract(parts, name) if name else None


def _trees(source: bytes) -> Iterator[Node]:
    before, after = _SURROUNDINGS[0]
    yield parse(before + source + after, keep_annotations=True)
    yield from (parse(start + source + end) for start, end in _SURROUNDINGS)
    yield parse(before + mend(GRAMMAR, GRAMMAR.lex(source)) + after)


def _function_parts(root: Node) -> list[Node]:
    """The children of the first function or, where an error broke it up, its pieces."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _FUNCTIONS:
            return node.children
        if node.type in ("fun", "constructor", "init"):
            return [node, *reversed(pending)]
        if node.start_byte < _START or node.type in ("source_file", "ERROR"):
            pending += reversed(node.children)
    return []


def _understood(parts: list[Node]) -> int:
    return sum(part.descendant_count for part in parts)


def _function_name(parts: list[Node]) -> Node | None:
    """The name or keyword before the parameters, or the parameters of a primary constructor without one."""
    for part in parts:
        if part.type in ("constructor", "init", "class_parameters"):
            return part
        if part.type == "fun":
            break
    for name, part in pairwise(part for part in parts if not part.is_extra):
        if part.type in ("function_value_parameters", "("):
            return name if name.type == "identifier" and not name.is_missing else None
    return None


class _Extractor(GraphBuilder):
    _context = _Context()
    _extended: list[int] | None = None
    """The types of an extension function's receiver."""

    def extract(self, parts: list[Node], name: Node) -> ConceptGraph:
        if name.type == "class_parameters":
            self._nodes.append(GraphNode("constructor", "method", name.start_byte - _START))
        else:
            self._add(name, "method")
        return self._build(self._function(parts, name), _LEAVES, _VISITORS)

    def _text(self, node: Span) -> str:
        return super()._text(node).strip("`")

    def _add(self, name: Span | None, node_type: str) -> list[int]:
        if name and self._source.startswith(b"`", name.start_byte):
            name = _Name(name.start_byte + 1, name.end_byte)
        return super()._add(name, node_type)

    # Declarations

    def _function(self, parts: list[Node], name: Node) -> Visit:
        for part in parts:
            if part.type in ("function_value_parameters", "class_parameters"):
                yield from self._parameters(part, "parameter")
            elif part.type in _TYPES and part.start_byte < name.start_byte:
                self._extended = yield from self._types_in(part)
            elif part.type in _TYPES:
                self._link([METHOD], "hasType", (yield from self._types_in(part)))
            elif part != name:
                yield part
        return []

    def _parameters(self, node: Node, node_type: str = "variable") -> Visit:
        for part in _parts(node):
            if part.type in ("parameter", "class_parameter"):
                declared = yield from self._variable(part, node_type)
                if declared and any(child.type in ("val", "var") for child in part.children):
                    field = self._add(_child(part, "identifier"), "variable")
                    self._link(field, "derivesFrom", declared)  # Java's `this.name = name`
            else:
                yield part
        return []

    def _variable(self, node: Node, node_type: str = "variable") -> Visit:
        """Anything that begins `name: Type`."""
        name = _child(node, "identifier")
        declared = self._declare(name, [], node_type)
        for part in _parts(node):
            if part.type in _TYPES:
                self._link(declared, "hasType", (yield from self._types_in(part)))
            elif part != name:
                yield part
        return declared

    def _binding(self, node: Node) -> Visit:
        """A property, a `for` loop or the subject of a `when`: variables, their value, then the rest."""
        targets: list[int] = []
        for part in _parts(node):
            if part.type in _VARIABLES:
                targets = yield part
            elif targets and part.type not in ("getter", "setter"):
                yield from self._assign(targets, part)
                targets = []
            else:
                yield part
        return []

    def _catch(self, node: Node) -> Visit:
        types = yield from self._types_in(_child(node, *_TYPES))
        self._declare(_child(node, "identifier"), types)
        return (yield _child(node, "block"))

    def _inner_declaration(self, node: Node) -> Visit:
        """A local function or type, or a member of an object: what is inside belongs to the outer one."""
        name = _child(node, "identifier")
        if name and node.type != "function_declaration":
            self._ignored_types.add(self._text(name))
        for part in _parts(node):
            if part != name:
                yield part
        return []

    # Names and types

    def _identifier(self, name: Span) -> list[int]:
        text = self._text(name)
        if text in _KEYWORDS:
            return []
        if text == "it" and self._context.it:
            self._receive(self._declare(name, []), self._context.it)
        return self._this(name) if text == "this" else self._read(name)

    def _this(self, node: Span) -> list[int]:
        label = self._text(node).partition("@")[2]
        if self._context.this and (not label or label in _SCOPES_OF_THIS):
            self._reads += self._context.this.reads
            return list(self._context.this.values)
        if self._extended is None or label not in ("", self._nodes[METHOD].name):
            return []
        # Java passes an extension's receiver as a parameter.
        keyword = _Name(node.start_byte, node.start_byte + len("this"))
        self._declare(keyword, self._extended[:_MAX_SOURCES], "parameter")
        return self._read(keyword)

    def _user_type(self, node: Node) -> Visit:
        name = _last_identifier(node)
        value = self._type(name) if name else []
        yield _child(node, "type_arguments")
        return value

    def _type_arguments(self, node: Node) -> Visit:
        if node.named_child_count == 1 and not node.named_children[0].named_child_count:
            # A star, which may be one that `rewrite` wrote over names.
            for name in _TYPE_NAME.finditer(self._source, node.start_byte, node.end_byte):
                self._type(_Name(*name.span()))
        return (yield from self._no_value(node))

    def _function_type_parameters(self, node: Node) -> Visit:
        """Their names only document the type."""
        for part in _parts(node):
            yield _child(part, *_TYPES) if part.type == "parameter" else part
        return []

    def _navigation(self, node: Node) -> Visit:
        owner, name = _owner_and_name(node)
        text = self._text(name) if name else ""
        if name is None or text == "class" or (text == "java" and owner and _child(owner, "::")):
            return (yield owner)
        if _child(node, "::"):
            return (yield from self._reference(owner, name))
        if text[:1].isupper() and not text.isupper() and self._is_qualifier(owner, str.islower):
            return self._add(name, "import")
        return self._field(name, (yield owner))

    def _is_qualifier(self, node: Node | None, fits: Callable[[str], bool]) -> bool:
        """Whether this is a dotted name whose words all fit, and whose first is not a variable."""
        while node and node.type == "navigation_expression":
            node, name = _owner_and_name(node)
            if name is None or not fits(self._text(name)):
                return False
        text = self._text(node) if node and node.type == "identifier" else ""
        return fits(text) and text != "it" and text not in self._declared

    def _string(self, node: Node) -> Visit:
        """A template is like a concatenation. In a one-line string the grammar leaves `$name` as text."""
        values: list[int] = []
        dollar_end = -1
        for part in node.named_children:
            if part.type == "interpolation":
                values = joined(values, (yield part))
            elif part.start_byte == dollar_end and (word := _TEMPLATE_NAME.match(super()._text(part))):
                name = _Name(dollar_end, dollar_end + len(word[0].encode()))
                values = joined(values, self._identifier(name))
            elif self._text(part) == "$":
                dollar_end = part.end_byte
        return values

    # Calls

    def _call(self, node: Node) -> Visit:
        callee, type_arguments, arguments = _call_parts(node)
        owner, name = _owner_and_name(callee)
        text = self._text(name) if name else ""
        if text == "with" and owner is None and len(arguments) == 2:
            owner = arguments.pop(0)
        if text[:1].isupper() and self._is_qualifier(owner, str.isidentifier):
            owner = None
        first = len(self._reads)
        values = yield owner
        receiver = _Receiver(values[:_MAX_SOURCES], self._reads[first : first + _MAX_SOURCES])
        yield type_arguments
        if text in _SCOPES and len(arguments) == 1 and (block := _lambda_in(arguments[0])):
            result = yield from self._scope(text, receiver if owner else None, block)
            return values if text in _SCOPES_RETURNING_RECEIVER else result
        if name is None or text in _BUILT_IN_TYPES:
            return joined(values, (yield from self._arguments(arguments, None)))
        if text[:1].isupper():
            self._type(name)
        elif owner is None:
            values = self._unwritten_receiver(text)
        call = self._add(name, "call")
        self._link(call, "invokedOn", values)
        self._link(
            call, "takesArgument", (yield from self._arguments(arguments, receiver if owner else None))
        )
        return values if text in _SCOPES_RETURNING_RECEIVER else call

    def _unwritten_receiver(self, name: str) -> list[int]:
        if name in self._declared and (function := self._of_type([self._declared[name]], "parameter")):
            self._reads += function
            return function
        return self._context.this.values if self._context.this and self._context.calls_on_this else []

    def _arguments(self, arguments: list[Node], receiver: _Receiver | None) -> Visit:
        # In `apply { add(format(x)) }`, the receiver has `add` and hardly ever `format`.
        outer = self._context
        values: list[int] = []
        for argument in arguments:
            block = _lambda_in(argument)
            binds_it = receiver and block and not _child(block, "lambda_parameters")
            self._context = _Context(receiver if binds_it else outer.it, outer.this)
            values = joined(values, (yield argument))
        self._context = outer
        return values

    def _scope(self, function: str, receiver: _Receiver | None, block: Node) -> Visit:
        """Java has no call here, only statements that use the receiver."""
        outer = self._context
        if receiver and function in _SCOPES_OF_THIS:
            self._context = replace(outer, this=receiver, calls_on_this=True)
        elif function not in _SCOPES_OF_THIS:
            receiver = receiver or outer.this or _Receiver([], [])
            self._context = replace(outer, it=receiver)
        value: list[int] = []
        for part in _parts(block):
            value = yield part
            if part.type == "lambda_parameters" and receiver:
                self._receive(value, receiver)
                self._context, value = outer, []
        self._context = outer
        return value

    def _receive(self, variables: list[int], receiver: _Receiver) -> None:
        self._link(variables, "calls", self._of_type(receiver.values, "call"))
        self._link(variables, "derivesFrom", receiver.reads)

    def _lambda(self, node: Node) -> Visit:
        """As in Java, only a lambda of one expression passes its value to the call that takes it."""
        outer = self._context
        self._context = _Context(outer.it or _Receiver([], []), outer.this)
        value = yield from self._last_value(node)
        self._context = outer
        return value if sum(part.type != "lambda_parameters" for part in _parts(node)) == 1 else []

    def _infix(self, node: Node) -> Visit:
        parts = _parts(node)
        if len(parts) != 3:
            return (yield from self._children(node))
        left, name, right = parts
        receivers = yield left
        if self._text(name) in _OPERATORS:
            return joined(receivers, (yield right))
        call = self._add(name, "call")
        self._link(call, "invokedOn", receivers)
        self._link(call, "takesArgument", (yield right))
        return call

    def _reference(self, owner: Node | None, name: Node) -> Visit:
        receivers = yield owner
        if self._text(name)[:1].isupper():  # `::Row` is Java's `Row::new`
            receivers = self._type(name)
        call = self._add(name, "call")
        self._link(call, "invokedOn", receivers)
        return call

    def _object(self, node: Node) -> Visit:
        """Like an anonymous class, it constructs its first supertype."""
        call: list[int] = []
        for part in _supertype_parts(node):
            value = yield part
            if part.type == "user_type" and not call:
                call = self._add(_last_identifier(part), "call")
            elif part.type == "value_arguments":
                self._link(call, "takesArgument", value)
        outer, self._context = self._context, _Context(self._context.it, _Receiver([], []))
        yield _child(node, "class_body")
        self._context = outer
        return call

    # Where an expression's value comes from

    def _assignment(self, node: Node) -> Visit:
        first = len(self._reads)
        targets = yield node.child_by_field_name("left")
        del self._reads[first:]
        return (yield from self._assign(targets[:1], node.child_by_field_name("right")))

    def _first_value(self, node: Node) -> Visit:
        values = []
        for part in _parts(node):
            values.append((yield part))
        return values[0] if values else []

    def _last_value(self, node: Node) -> Visit:
        value: list[int] = []
        for part in _parts(node):
            value = yield part
        return value

    def _no_value(self, node: Node) -> Visit:
        yield from self._children(node)
        return []

    def _branches(self, node: Node) -> Visit:
        values: list[int] = []
        condition = node.child_by_field_name("condition")
        for part in _parts(node):
            value = yield part
            if part != condition:
                values = joined(values, value)
        return values

    def _argument(self, node: Node) -> Visit:
        """The label of a named argument is not a variable."""
        parts = _parts(node)
        return (yield parts[-1] if parts else None)

    def _jump(self, node: Node) -> Visit:
        for part in _parts(node):
            if part != node.child_by_field_name("label"):
                yield part
        return []

    def _labeled(self, node: Node) -> Visit:
        if self._text(node.children[0]) in ("break@", "continue@"):
            return []
        return (yield from self._children(node))


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in ("line_comment", "block_comment")]


def _child(node: Node, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None)


def _last_identifier(node: Node) -> Node | None:
    return next((child for child in reversed(node.children) if child.type == "identifier"), None)


def _owner_and_name(node: Node) -> tuple[Node | None, Node | None]:
    """The two sides of a `.`, `?.` or `::`. A plain name has no owner, and `handlers[0]` has no name."""
    if node.type not in ("navigation_expression", "callable_reference"):
        return (None, node) if node.type == "identifier" else (node, None)
    first, last = node.child(0), node.child(node.child_count - 1)
    return first if first and first.is_named else None, last if last and last.type == "identifier" else None


def _call_parts(call: Node) -> tuple[Node, Node | None, list[Node]]:
    """What is called, its type arguments, and its arguments with the trailing lambda."""
    callee, *suffixes = _parts(call)
    # The grammar reads `f(x) { y }` as a call of `f(x)`, and `!f(x)` as a call of `!f`.
    if callee.type == "call_expression" and not _child(call, "value_arguments"):
        callee, *inner = _parts(callee)
        suffixes = inner + suffixes
    while callee.type == "unary_expression" and (operand := callee.child_by_field_name("argument")):
        callee = operand
    type_arguments = None
    arguments: list[Node] = []
    for suffix in suffixes:
        if suffix.type == "type_arguments":
            type_arguments = suffix
        else:
            arguments += _parts(suffix) if suffix.type == "value_arguments" else [suffix]
    return callee, type_arguments, arguments


def _lambda_in(argument: Node) -> Node | None:
    return _child(argument, "lambda_literal")


def _supertype_parts(node: Node) -> Iterator[Node]:
    """The types, arguments and delegates after an object's colon."""
    supertypes = _child(node, "delegation_specifiers")
    for supertype in _parts(supertypes) if supertypes else []:
        yield from _parts(_child(supertype, "constructor_invocation", "explicit_delegation") or supertype)


_LEAVES: dict[str, Callable[[_Extractor, Node], list[int]]] = {
    "identifier": _Extractor._identifier,
    "this_expression": _Extractor._this,
    "super_expression": _Extractor._nothing,
}
_VISITORS: dict[str, Callable[[_Extractor, Node], Visit]] = {
    node_type: visitor
    for visitor, node_types in {
        _Extractor._parameters: ("function_value_parameters", "class_parameters"),
        _Extractor._variable: ("variable_declaration", "setter"),
        _Extractor._binding: ("property_declaration", "for_statement", "when_subject"),
        _Extractor._catch: ("catch_block",),
        _Extractor._inner_declaration: (
            "function_declaration",
            "class_declaration",
            "object_declaration",
            "type_alias",
            "type_parameter",
        ),
        _Extractor._user_type: ("user_type",),
        _Extractor._type_arguments: ("type_arguments",),
        _Extractor._function_type_parameters: ("function_type_parameters",),
        _Extractor._navigation: ("navigation_expression", "callable_reference"),
        _Extractor._string: ("string_literal", "multiline_string_literal"),
        _Extractor._call: ("call_expression",),
        _Extractor._lambda: ("lambda_literal",),
        _Extractor._infix: ("infix_expression",),
        _Extractor._object: ("object_literal",),
        _Extractor._assignment: ("assignment",),
        _Extractor._first_value: ("as_expression", "is_expression", "index_expression"),
        _Extractor._last_value: ("block", "when_entry", "annotated_expression"),
        _Extractor._no_value: (
            "finally_block",
            "while_statement",
            "do_while_statement",
            "anonymous_function",
        ),
        _Extractor._branches: ("if_expression",),
        _Extractor._argument: ("value_argument",),
        _Extractor._jump: ("return_expression", "throw_expression"),
        _Extractor._labeled: ("labeled_expression",),
    }.items()
    for node_type in node_types
}
