"""Reads what the code of one Java declaration calls and uses."""

import re

from tree_sitter import Node

from concept_model.java import headers
from concept_model.java.syntax import parse
from concept_model.kinds import TYPE_KINDS
from concept_model.references import ARRAY, FUNCTION, UNKNOWN, Code, Excerpt, Op, References, Step, TypeName
from concept_model.steps import StepWriter, Visit, child_of_type, parts

_IN_ENUM = b"enum _{"
# Most types have no initialiser block, and need not be parsed.
_MAYBE_INITIALISER = re.compile(rb"(?:static|[;{}]|/(?:/[^\n]*+)?)\s*+\{(?!@)")
_FUNCTIONS = ("lambda_expression", "method_reference")
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_BOOLEAN = TypeName("boolean")


def read_code(excerpt: Excerpt) -> Code:
    file, kind, start, name_end, end = excerpt
    if kind in TYPE_KINDS and not _MAYBE_INITIALISER.search(file, name_end, end):
        return Code([Step(Op.VALUE)], [])
    before = _IN_ENUM if kind == "enumConstant" else headers.IN_CLASS
    source = before + file[start:end] + b"\n;}"
    root = parse(source)
    member = headers.first_member(root)
    writer = _Writer(source, start - len(before))
    if kind in TYPE_KINDS:
        return writer.run(writer.initialisers(member))
    if member and len(declarators := member.children_by_field_name("declarator")) > 1:  # `int a = f(), b;`
        own = [each for each in declarators if each.start_byte + writer.shift < name_end][-1:]
        return writer.run(writer.values_of(own))
    return writer.run(writer.children(root if root.has_error or member is None else member.parent or root))


class _Writer(StepWriter):
    def initialisers(self, node: Node | None) -> Visit:
        body = node.child_by_field_name("body") if node else None
        for member in parts(child_of_type(body, "enum_body_declarations") or body):
            if member.type in ("static_initializer", "block"):
                yield member
        return UNKNOWN

    def _typed(self, node: Node | None) -> int:
        return self.value(headers.type_name(self.source, node), node)

    def _declaration(self, node: Node) -> Visit:
        with self.scope():
            self._declare_parameters(node.child_by_field_name("parameters"))
            yield child_of_type(node, "modifiers")
            yield node.child_by_field_name("body")
        return UNKNOWN

    def _declare_parameters(self, listed: Node | None) -> None:
        for each in headers.parameters(self.source, listed) if listed else ():
            written = TypeName(ARRAY, (each.type,)) if each.is_variadic else each.type
            self.declare(each.name, self.value(written, listed))

    def _field(self, node: Node) -> Visit:
        yield child_of_type(node, "modifiers")
        return (yield from self.values_of(node.children_by_field_name("declarator")))

    def values_of(self, declarators: list[Node]) -> Visit:
        for declarator in declarators:
            yield declarator.child_by_field_name("value")
        return UNKNOWN

    def _variables(self, node: Node) -> Visit:
        if node.child_by_field_name("type") is None:  # a resource that was declared before
            return (yield from self.children(node))
        for declarator in node.children_by_field_name("declarator") or [node]:
            value = yield declarator.child_by_field_name("value")
            self._declare_variable(node, declarator, value)
        return UNKNOWN

    def _declare_variable(self, node: Node, declarator: Node, value: int) -> None:
        written = headers.declared_type(self.source, node, declarator)
        step = value if written.name in ("var", "val") else self.value(written, node)  # `val` is Lombok's
        self.declare(self.text(declarator.child_by_field_name("name")), step)

    def _for_each(self, node: Node) -> Visit:
        values = yield node.child_by_field_name("value")
        with self.scope():
            self._declare_variable(node, node, self.add(Op.ELEMENT, node, receiver=values))
            yield node.child_by_field_name("body")
        return UNKNOWN

    def _caught(self, node: Node) -> Visit:
        types = parts(child_of_type(node, "catch_type"))
        step = self._typed(types[0]) if len(types) == 1 else self.value(TypeName("Exception"))
        self.declare(self.text(node.child_by_field_name("name")), step)
        return (yield None)

    def _pattern(self, node: Node) -> Visit:
        if inner := parts(node):
            self.declare(self.text(inner[-1]), self._typed(inner[-2]) if len(inner) > 1 else UNKNOWN)
        return (yield None)

    def _instanceof(self, node: Node) -> Visit:
        yield node.child_by_field_name("left")
        yield node.child_by_field_name("pattern")
        if name := node.child_by_field_name("name"):
            self.declare(self.text(name), self._typed(node.child_by_field_name("right")))
        return self.value(_BOOLEAN)

    def _switch(self, node: Node) -> Visit:
        subject = yield node.child_by_field_name("condition")
        with self.scope():
            for case in parts(node.child_by_field_name("body")):
                for part in parts(case):
                    for each in parts(part) if part.type == "switch_label" else [part]:
                        if each.type == "identifier":  # an enum's constants need no qualifier here
                            self.implicit = (subject,)
                        yield each
                        self.implicit = ()
        return UNKNOWN

    def _invoke(self, op: Op, at: Node, name: str, receiver: int | None, node: Node) -> Visit:
        """Lambdas come after the call, which tells the types of their parameters."""
        written = parts(node.child_by_field_name("arguments"))
        arguments = []
        for each in written:
            arguments.append(self.value(TypeName(FUNCTION)) if each.type in _FUNCTIONS else (yield each))
        call = self.add(op, at, name, receiver, arguments=tuple(arguments))
        for place, each in enumerate(written):
            if each.type == "lambda_expression":
                yield from self._lambda(each, call, place)
            elif each.type == "method_reference":
                yield each
        return call

    def _call(self, node: Node) -> Visit:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("name")
        receiver = (yield owner) if owner else None
        if owner and owner.type != "super" and (keyword := child_of_type(node, "super")):
            receiver = self.add(Op.SUPER, keyword, self.text(owner))
        return (yield from self._invoke(Op.CALL, name or node, self.text(name), receiver, node))

    def _creation(self, node: Node) -> Visit:
        if (first := node.child(0)) and first.is_named:
            yield first
        at = node.child_by_field_name("type") or node
        written = headers.type_name(self.source, at)
        made = yield from self._invoke(Op.NEW, at, written.name.rpartition(".")[2], self._typed(at), node)
        if body := child_of_type(node, "class_body"):
            self.add_anonymous(body, written)
            yield body
        return made

    def _constructor_call(self, node: Node) -> Visit:
        keyword = node.child_by_field_name("constructor") or node
        return (yield from self._invoke(Op.NEW, keyword, "", (yield keyword), node))

    def _enum_constant(self, node: Node) -> Visit:
        name = node.child_by_field_name("name") or node
        yield from self._invoke(Op.NEW, name, "", self.add(Op.THIS, name), node)
        if body := node.child_by_field_name("body"):
            self.add_anonymous(body)
        return (yield body)

    def _reference(self, node: Node) -> Visit:
        owner, name = node.children[0], node.children[-1]
        is_type = owner.type.endswith(("_type", "type_identifier"))
        receiver = self._typed(owner) if is_type else (yield owner)
        if name.type == "new":
            made = headers.type_name(self.source, owner).name or self.text(owner)
            self.add(Op.NEW, name, made.rpartition(".")[2], receiver, arguments=None)
        else:
            self.add(Op.CALL, name, self.text(name), receiver, arguments=None)
        return UNKNOWN

    def _lambda(self, node: Node, call: int = UNKNOWN, place: int = 0) -> Visit:
        listed = node.child_by_field_name("parameters")
        with self.scope():
            if listed and listed.type == "formal_parameters":
                self._declare_parameters(listed)
            elif listed:
                for index, name in enumerate(parts(listed) or [listed]):
                    self.declare(self.text(name), self.add(Op.GIVEN, name, "", call, slot=(place, index)))
            yield node.child_by_field_name("body")
        return UNKNOWN

    def _field_access(self, node: Node) -> Visit:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("field") or node
        if name.type == "this":
            return self.add(Op.THIS, name, self.text(owner).rpartition(".")[2])
        return self.add(Op.NAME, name, self.text(name), (yield owner))

    def _this(self, node: Node) -> Visit:
        yield None
        return self.add(Op.THIS if node.type == "this" else Op.SUPER, node)

    def _cast(self, node: Node) -> Visit:
        yield node.child_by_field_name("value")
        return self._typed(node.child_by_field_name("type"))

    def _class_literal(self, node: Node) -> Visit:
        yield None
        return self.value(TypeName("Class", (headers.type_name(self.source, node.child(0)),)), node)

    def _new_array(self, node: Node) -> Visit:
        yield from self.children(node)
        written = headers.type_name(self.source, node.child_by_field_name("type"))
        for each in node.children_by_field_name("dimensions")[:8]:
            is_one = each.type == "dimensions_expr"
            written = (
                TypeName(ARRAY, (written,)) if is_one else headers.with_dimensions(self.source, written, each)
            )
        return self.value(written, node)

    def _element(self, node: Node) -> Visit:
        array = yield node.child_by_field_name("array")
        yield node.child_by_field_name("index")
        return self.add(Op.ELEMENT, node, receiver=array)

    def _binary(self, node: Node) -> Visit:
        sides = (yield node.child_by_field_name("left")), (yield node.child_by_field_name("right"))
        if node.type == "assignment_expression":
            return sides[0]
        if self.text(node.child_by_field_name("operator")) in _COMPARISONS:
            return self.value(_BOOLEAN)
        return self.add(Op.ARITHMETIC, node, arguments=sides)

    def _ternary(self, node: Node) -> Visit:
        field = node.child_by_field_name
        yield field("condition")
        return self.add(
            Op.EITHER, node, arguments=((yield field("consequence")), (yield field("alternative")))
        )

    def _without_name(self, node: Node) -> Visit:
        for child in node.named_children[1:]:  # noqa: UP028 - a list cannot be sent values
            yield child
        return UNKNOWN

    literals = {  # noqa: RUF012
        **{f"{base}_integer_literal": "int" for base in ("decimal", "hex", "octal", "binary")},
        **{f"{base}_floating_point_literal": "double" for base in ("decimal", "hex")},
        "true": "boolean",
        "false": "boolean",
        "character_literal": "char",
        "string_literal": "String",
        "null_literal": "null",
    }
    visitors = {  # noqa: RUF012
        **dict.fromkeys(
            ["block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement"],
            StepWriter.block,
        ),
        **dict.fromkeys(
            [f"{kind}_declaration" for kind in ("method", "constructor", "compact_constructor")]
            + [f"{kind}_declaration" for kind in ("class", "interface", "enum", "record")],
            _declaration,
        ),
        **dict.fromkeys(
            ["annotation", "element_value_pair", "labeled_statement", "record_pattern"], _without_name
        ),
        **dict.fromkeys(["marker_annotation", "break_statement", "continue_statement"], StepWriter.skip),
        **dict.fromkeys(
            ["parenthesized_expression", "unary_expression", "update_expression"], StepWriter.last_value
        ),
        "field_declaration": _field,
        "local_variable_declaration": _variables,
        "resource": _variables,
        "enhanced_for_statement": _for_each,
        "catch_formal_parameter": _caught,
        "type_pattern": _pattern,
        "record_pattern_component": _pattern,
        "instanceof_expression": _instanceof,
        "switch_expression": _switch,
        "method_invocation": _call,
        "object_creation_expression": _creation,
        "explicit_constructor_invocation": _constructor_call,
        "enum_constant": _enum_constant,
        "method_reference": _reference,
        "lambda_expression": _lambda,
        "field_access": _field_access,
        "this": _this,
        "super": _this,
        "cast_expression": _cast,
        "class_literal": _class_literal,
        "array_creation_expression": _new_array,
        "array_access": _element,
        "binary_expression": _binary,
        "assignment_expression": _binary,
        "ternary_expression": _ternary,
    }


REFERENCES = References(
    headers.read_imports,
    headers.read_header,
    read_code,
    has_properties=False,
    has_new=True,
    has_package_access=True,
)
