"""Reads what the code of one Kotlin declaration calls and uses."""

import re
from itertools import pairwise

from tree_sitter import Node

from concept_model.kinds import TYPE_KINDS
from concept_model.kotlin import headers, well_known
from concept_model.kotlin.headers import TYPES
from concept_model.kotlin.syntax import parse
from concept_model.references import (
    ARRAY,
    FUNCTION,
    NO_TYPE,
    TRAILING,
    UNKNOWN,
    Code,
    Excerpt,
    Op,
    References,
    Step,
    TypeName,
)
from concept_model.steps import StepWriter, Visit, child_of_type, parts

_IN_ENUM = b"enum class _ {\n"
_BOOLEAN = TypeName("boolean")
_WORDS = {"true": _BOOLEAN, "false": _BOOLEAN, "null": TypeName("null")}
_ARITHMETIC = ("+", "-", "*", "/", "%")
_TEMPLATE = re.compile(rb"(?<!\\)\$([A-Za-z_]\w*+)")
_TYPE_ARGUMENT = re.compile(r"<\s*([\w.]+)\??\s*>")
_RESOURCE_ID = re.compile(rb"(?:\w++\.){0,12}?R\.(?!styleable)[a-z]++\.\w++")
_MAX_RECEIVERS = 8
_MAX_CONDITIONS = 8


def read_code(excerpt: Excerpt) -> Code:
    file, kind, start, _, end = excerpt
    written = headers.before_body(excerpt) if kind in TYPE_KINDS else file[start:end]
    before = _IN_ENUM if kind == "enumConstant" else headers.IN_CLASS
    root = parse(source := before + written + b"\n}")
    if kind == "constructor" and root.has_error and written.endswith(b")"):  # a primary one
        before = headers.AFTER_CLASS
        root = parse(source := before + written)
    writer = _Writer(source, start - len(before))
    body = None if root.has_error else child_of_type(root.child(0), "class_body", "enum_class_body")
    return writer.run(writer.last_value(body or root))


class _Writer(StepWriter):
    _in_class = True
    """Whether a `val` here is a property, which stays a name so that its uses are found."""
    _in_delegate = False

    def text(self, node: Node | None) -> str:
        return headers.text(self.source, node)

    def read(self, node: Node) -> int:
        word = _WORDS.get(self.text(node))
        return self.value(word) if word else super().read(node)

    def _typed(self, holder: Node | None) -> int:
        node = child_of_type(holder, *TYPES)
        return self.value(headers.type_name(self.source, node), node)

    def _unnamed_parts(self, node: Node) -> Visit:
        """Gives the value of the last."""
        value = UNKNOWN
        for child in parts(node):
            if child.type != "identifier":
                value = yield child
        return value

    def _function(self, node: Node) -> Visit:
        with self.scope():
            listed = child_of_type(node, "function_value_parameters")
            for each in headers.parameters(self.source, listed) if listed else ():
                written = TypeName(ARRAY, (each.type,)) if each.is_variadic else each.type
                self.declare(each.name, self.value(written, listed))
            if node.type == "setter":
                self.declare(self.text(child_of_type(node, "identifier")), UNKNOWN)
            return (yield from self._unnamed_parts(node))

    def _after_equals(self, node: Node) -> Visit:
        children = [each for each in node.children if not each.is_extra]
        values = [each for sign, each in pairwise(children) if sign.type == "="]
        return (yield values[0]) if values else UNKNOWN

    def _variable(self, node: Node) -> Visit:
        value = yield from self._after_equals(node)
        for each in parts(node):
            if each.type in ("property_delegate", "getter", "setter"):
                found = yield each
                value = value or found
        if not self._in_class:
            self._declare_variables(node, value)
        return value

    def _delegate(self, node: Node) -> Visit:
        """Gives the property's value, and not the object that holds it."""
        outer, self._in_delegate = self._in_delegate, True
        value = yield from self.last_value(node)
        self._in_delegate = outer
        call = child_of_type(node, "call_expression")
        while inner := child_of_type(call, "call_expression"):  # `f<T>(a) { … }`
            call = inner
        # As in `by viewModels<T>()` or `by inject<T>()`.
        return self.value(self._type_argument(call), node) or value

    def _type_argument(self, call: Node | None) -> TypeName:
        written = _TYPE_ARGUMENT.fullmatch(self.text(child_of_type(call, "type_arguments")))
        return TypeName(written[1]) if written else NO_TYPE

    def _class_body(self, node: Node) -> Visit:
        outer = self._in_class
        for child in parts(node):
            self._in_class = True
            yield child
        self._in_class = outer
        return UNKNOWN

    def _statements(self, node: Node) -> Visit:
        outer, self._in_class = self._in_class, False
        with self.scope():
            value = yield from self.last_value(node)
        self._in_class = outer
        return value

    def _function_body(self, node: Node) -> Visit:
        value = yield from self.last_value(node)
        return value if child_of_type(node, "=") else UNKNOWN

    def _declare_variables(self, holder: Node, value: int) -> None:
        if variable := child_of_type(holder, "variable_declaration", "multi_variable_declaration"):
            self._declare_variable(variable, value)

    def _declare_variable(self, variable: Node, value: int) -> None:
        is_one = variable.type == "variable_declaration"
        for each in [variable] if is_one else parts(variable):
            name = self.text(child_of_type(each, "identifier"))
            self.declare(name, self._typed(each) or (value if is_one else UNKNOWN))

    def _for(self, node: Node) -> Visit:
        rest = [each for each in parts(node) if not each.type.endswith(("variable_declaration", "label"))]
        values = yield rest[0] if rest else None
        with self.scope():
            self._declare_variables(node, self.add(Op.ELEMENT, node, receiver=values))
            yield rest[1] if rest[1:] else None
        return UNKNOWN

    def _catch(self, node: Node) -> Visit:
        with self.scope():
            self.declare(self.text(child_of_type(node, "identifier")), self._typed(node))
            return (yield child_of_type(node, "block"))

    def _try(self, node: Node) -> Visit:
        values = []
        for each in parts(node):
            values.append((yield each))
        return values[0] if values else UNKNOWN

    def _narrow(self, condition: Node | None, holds: bool) -> None:
        """Applies the smart casts that follow if the condition holds, or if it does not."""
        pending = [condition] if condition else []
        for node in pending:
            if len(pending) > _MAX_CONDITIONS:
                break
            if node.type == "is_expression" and (child_of_type(node, "is") is not None) == holds:
                if node.children[0].type == "identifier":
                    self.declare(self.text(node.children[0]), self._typed(node))
            elif node.type == "binary_expression" and child_of_type(node, "&&" if holds else "||"):
                pending += parts(node)

    def _if(self, node: Node) -> Visit:
        condition, *branches = parts(node) or [node.children[0]]
        yield condition
        values = []
        for place, branch in enumerate(branches):
            with self.scope():
                self._narrow(condition, holds=place == 0)
                values.append((yield branch))
        if len(branches) == 1:  # as after `if (a !is B) return`
            self._narrow(condition, holds=False)
        return self.add(Op.EITHER, node, arguments=tuple(values))

    def _when(self, node: Node) -> Visit:
        subject, values = child_of_type(node, "when_subject"), []
        with self.scope():
            written = parts(subject)
            if subject and written:
                self._declare_variables(subject, (yield written[-1]))
            name = self.text(
                child_of_type(child_of_type(subject, "variable_declaration") or subject, "identifier")
            )
            for entry in parts(node)[bool(subject) :]:
                *conditions, result = parts(entry) or [entry.child(0)]
                for each in conditions:  # noqa: UP028 - a list cannot be sent values
                    yield each
                with self.scope():
                    if len(conditions) == 1 and name and child_of_type(conditions[0], "is"):
                        self.declare(name, self._typed(conditions[0]))
                    elif len(conditions) == 1:
                        self._narrow(conditions[0], holds=True)
                    values.append((yield result))
        return self.add(Op.EITHER, node, arguments=tuple(values))

    def _binary(self, node: Node) -> Visit:
        left, operator = node.children[0], self.text(node.child_by_field_name("operator"))
        first = yield left
        with self.scope():
            if operator in ("&&", "||"):
                self._narrow(left, holds=operator == "&&")
            sides = first, (yield node.children[-1])
        if operator == "?:":
            return self.add(Op.EITHER, node, arguments=sides)
        return (
            self.add(Op.ARITHMETIC, node, arguments=sides)
            if operator in _ARITHMETIC
            else self.value(_BOOLEAN)
        )

    def _assignment(self, node: Node) -> Visit:
        count = len(self.steps)
        target = yield node.children[0]
        if target >= count and self.steps[target].op is Op.NAME:
            self.steps[target] = self.steps[target]._replace(op=Op.WRITE)
        yield node.children[-1]
        return UNKNOWN

    def _cast(self, node: Node) -> Visit:
        yield node.children[0]
        return self._typed(node) if node.type == "as_expression" else self.value(_BOOLEAN)

    def _index(self, node: Node) -> Visit:
        receiver, values = (yield node.children[0]), []
        for each in parts(node)[1:]:
            values.append((yield each))
        return self.add(Op.ELEMENT, node, receiver=receiver, arguments=tuple(values))

    def _navigation(self, node: Node) -> Visit:
        if _RESOURCE_ID.fullmatch(self.source, *node.byte_range):  # Android's build writes the class R
            return self.value(TypeName("int"))
        name, is_reference = node.children[-1], child_of_type(node, "::") is not None
        receiver = None
        if node.children[0].is_named:
            receiver = self._typed(node) or (yield node.children[0])
        if not is_reference:
            return self.add(Op.NAME, name, self.text(name), receiver)
        if self.text(name) != "class":  # a function or a property
            self.add(Op.CALL, name, self.text(name), receiver, arguments=None)
            self.add(Op.NAME, name, self.text(name), receiver)
        return UNKNOWN

    def _this(self, node: Node) -> Visit:
        yield None
        label = child_of_type(node, "identifier", "user_type")
        return self.add(Op.THIS if node.type == "this_expression" else Op.SUPER, node, self.text(label))

    def _call(self, node: Node) -> Visit:
        trailing = child_of_type(child_of_type(node, "annotated_lambda"), "lambda_literal")
        callee = node.children[0]
        if trailing and callee.type == "call_expression" and not child_of_type(node, "value_arguments"):
            node, callee = callee, callee.children[0]  # `f(a) { … }` is one call
        # The grammar reads `!f(x)` as a call of `!f`, and `a ?: f<T>()` as one of `a ?: f`.
        while callee.type in ("unary_expression", "binary_expression") and callee.children[-1].is_named:
            yield callee.children[0]
            callee = callee.children[-1]
        receiver = None
        if callee.type == "navigation_expression":
            receiver, callee = (yield callee.children[0]), callee.children[-1]
        name = self.text(callee) if callee.type == "identifier" else ""
        if not name:
            receiver = yield callee
        elif receiver is None and self._is_function(self.locals.get(name)):
            receiver, name = UNKNOWN, ""
        call = Step(Op.CALL, callee.start_byte + self.shift, name, receiver, type=self._type_argument(node))
        return (yield from self._invoke(call, node, trailing))

    def _is_function(self, step: int | None) -> bool:
        return step is not None and self.steps[step].type.name == FUNCTION

    def _invoke(self, call: Step, node: Node, trailing: Node | None = None) -> Visit:
        """Lambdas come after the call, which tells the types of their parameters."""
        listed = [each for each in parts(child_of_type(node, "value_arguments")) if each.child_count]
        written = [each.children[-1] for each in listed] + ([trailing] if trailing else [])
        labels = [self.text(each.children[0]) if child_of_type(each, "=") else "" for each in listed]
        arguments = []
        for each in written:
            arguments.append(
                self.value(TypeName(FUNCTION)) if each.type == "lambda_literal" else (yield each)
            )
        labels += [TRAILING] if trailing else []
        self.steps.append(
            call._replace(arguments=tuple(arguments), labels=tuple(labels), implicit=self.implicit)
        )
        index, of_lambda = len(self.steps) - 1, UNKNOWN
        for place, each in enumerate(written):
            if each.type == "lambda_literal":
                of_lambda = yield from self._lambda_body(each, index, place)
        usual = self._usual_value(self.steps[index], node, of_lambda)
        return self.add(Op.EITHER, node, arguments=(index, usual)) if usual else index

    def _usual_value(self, call: Step, node: Node, of_lambda: int) -> int:
        """What the call gives, unless the project has its own function of that name."""
        if call.name in well_known.GIVE_RESULT or (self._in_delegate and call.name in well_known.HOLD_RESULT):
            return of_lambda
        if call.name in well_known.GIVE_TYPE_ARGUMENT:
            return self.value(call.type, node)
        if self._in_delegate and call.name in well_known.HOLD_ARGUMENT and call.arguments:
            return self.value(call.type, node) or call.arguments[0]
        if self._in_delegate and call.name in well_known.HOLD_ELEMENT:
            return self.add(Op.ELEMENT, node, receiver=call.receiver)
        return UNKNOWN

    def _lambda_body(self, node: Node, call: int, place: int) -> Visit:
        listed = child_of_type(node, "lambda_parameters")
        with self.scope():
            for index, each in enumerate(parts(listed)):
                self._declare_variable(each, self.add(Op.GIVEN, each, "", call, slot=(place, index)))
            if not listed and self.steps[call].name not in well_known.WITHOUT_IT:
                self.declare("it", self.add(Op.GIVEN, node, "", call, slot=(place, 0)))
            receiver = self.add(Op.GIVEN, node, "", call, slot=(place, -1))
            self.implicit = (receiver, *self.implicit[:_MAX_RECEIVERS])
            return (yield from self._statements(node))

    def _lambda(self, node: Node) -> Visit:
        yield from self._lambda_body(node, UNKNOWN, 0)
        return self.value(TypeName(FUNCTION))

    def _infix(self, node: Node) -> Visit:
        if len(written := parts(node)) != 3:
            return (yield from self.children(node))
        receiver, argument = (yield written[0]), (yield written[2])
        return self.add(Op.CALL, written[1], self.text(written[1]), receiver, arguments=(argument,))

    def _constructor_call(self, node: Node) -> Visit:
        """Of a supertype in a header, by `this` or `super`, or for an enum constant."""
        if written := child_of_type(node, "user_type"):
            name, made = headers.type_name(self.source, written).name.rpartition(".")[2], self._typed(node)
        else:
            name, made = "", self.add(Op.SUPER if child_of_type(node, "super") else Op.THIS, node)
        yield from self._invoke(Step(Op.NEW, node.start_byte + self.shift, name, made), node)
        if body := child_of_type(node, "class_body"):
            self.add_anonymous(body)
        return (yield body)

    def _object(self, node: Node) -> Visit:
        supertypes = headers.supertypes(self.source, node)
        if body := child_of_type(node, "class_body"):
            self.add_anonymous(body, *supertypes)
        yield from self.children(node)
        return self.value(supertypes[0], node) if supertypes else UNKNOWN

    def _string(self, node: Node) -> Visit:
        start = node.start_byte
        for each in [*(each for each in node.children if each.type == "interpolation"), None]:
            for name in _TEMPLATE.finditer(self.source, start, each.start_byte if each else node.end_byte):
                if name[1].decode() not in self.locals:
                    offset = name.start(1) + self.shift
                    self.steps.append(Step(Op.NAME, offset, name[1].decode(), implicit=self.implicit))
            yield each
            start = each.end_byte if each else start
        return self.value(TypeName("String"))

    def _jump(self, node: Node) -> Visit:
        yield node.children[-1] if node.child_count > 1 + bool(child_of_type(node, "return@")) else None
        return UNKNOWN

    literals = {"number_literal": "int", "float_literal": "double"}  # noqa: RUF012
    visitors = {  # noqa: RUF012
        **dict.fromkeys(
            [*TYPES, "parameter", "lambda_parameters", "type_parameters", "modifiers"], StepWriter.skip
        ),
        **dict.fromkeys(
            ["function_declaration", "anonymous_function", "secondary_constructor", "getter", "setter"],
            _function,
        ),
        **dict.fromkeys(
            ["class_declaration", "object_declaration", "companion_object", "type_alias"], _unnamed_parts
        ),
        **dict.fromkeys(
            ["parenthesized_expression", "unary_expression", "spread_expression"],
            StepWriter.last_value,
        ),
        **dict.fromkeys(
            ["constructor_invocation", "constructor_delegation_call", "enum_entry"], _constructor_call
        ),
        "class_body": _class_body,
        "class_parameter": _after_equals,
        "property_declaration": _variable,
        "property_delegate": _delegate,
        "function_body": _function_body,
        "block": _statements,
        "for_statement": _for,
        "try_expression": _try,
        "catch_block": _catch,
        "if_expression": _if,
        "when_expression": _when,
        "binary_expression": _binary,
        "assignment": _assignment,
        "as_expression": _cast,
        "is_expression": _cast,
        "index_expression": _index,
        "navigation_expression": _navigation,
        "callable_reference": _navigation,
        "this_expression": _this,
        "super_expression": _this,
        "call_expression": _call,
        "lambda_literal": _lambda,
        "infix_expression": _infix,
        "object_literal": _object,
        "string_literal": _string,
        "return_expression": _jump,
    }


REFERENCES = References(
    headers.read_imports,
    headers.read_header,
    read_code,
    has_properties=True,
    has_new=False,
    has_package_access=False,
)
