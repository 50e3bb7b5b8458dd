"""Turns a syntax tree into steps. Each language says what its own nodes mean."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tree_sitter import Node

from concept_model.references import UNKNOWN, AnonymousClass, Code, Op, Step, TypeName
from concept_model.visits import VisitOf, run_visit

Visit = VisitOf[int]
"""An expression's value is the step that stands for it."""


class StepWriter:
    visitors: Mapping[str, Callable[[Any, Node], Visit]]
    literals: Mapping[str, str]
    """From a type of node to the type of its value."""

    def __init__(self, source: bytes, shift: int) -> None:
        """`shift` turns an offset in `source` into one in the file."""
        self.source = source
        self.shift = shift
        self.steps = [Step(Op.VALUE)]
        self.anonymous: list[AnonymousClass] = []
        self.locals: dict[str, int] = {}
        self.implicit: tuple[int, ...] = ()
        self._hidden: list[tuple[str, int | None]] = []

    def run(self, visit: Visit) -> Code:
        value = run_visit(visit, self._enter)
        return Code(self.steps, self.anonymous, value or UNKNOWN)

    def _enter(self, node: Node | None) -> int | Visit:
        if node is None:
            return UNKNOWN
        if (kind := node.type) == "identifier":
            return self.read(node)
        if visitor := self.visitors.get(kind):
            return visitor(self, node)
        if kind in self.literals:
            return self.value(TypeName(self.literal_type(node)))
        return self.children(node) if node.named_child_count else UNKNOWN

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def literal_type(self, node: Node) -> str:
        usual = self.literals[node.type]
        suffix = self.text(node)[-1:].lower()
        return {("int", "l"): "long", ("double", "f"): "float"}.get((usual, suffix), usual)

    def add(self, op: Op, at: Node, name: str = "", receiver: int | None = None, **more: Any) -> int:
        self.steps.append(
            Step(op, at.start_byte + self.shift, name, receiver, implicit=self.implicit, **more)
        )
        return len(self.steps) - 1

    def value(self, type: TypeName, at: Node | None = None) -> int:
        """Without `at`, the name is taken for one of the language's own types."""
        if not type.name:
            return UNKNOWN
        self.steps.append(Step(Op.VALUE, at.start_byte + self.shift if at else -1, type=type))
        return len(self.steps) - 1

    def read(self, node: Node) -> int:
        name = self.text(node)
        return self.locals[name] if name in self.locals else self.add(Op.NAME, node, name)

    def declare(self, name: str, step: int) -> None:
        self._hidden.append((name, self.locals.get(name)))
        self.locals[name] = step

    def add_anonymous(self, body: Node, *supertypes: TypeName) -> None:
        span = body.start_byte + self.shift, body.end_byte + self.shift
        self.anonymous.append(AnonymousClass(span, supertypes))

    @contextmanager
    def scope(self) -> Iterator[None]:
        count, implicit = len(self._hidden), self.implicit
        yield
        self.implicit = implicit
        while len(self._hidden) > count:
            name, step = self._hidden.pop()
            if step is None:
                self.locals.pop(name, None)
            else:
                self.locals[name] = step

    def children(self, node: Node) -> Visit:
        for child in node.named_children:  # noqa: UP028 - a list cannot be sent values
            yield child
        return UNKNOWN

    def block(self, node: Node) -> Visit:
        with self.scope():
            return (yield from self.children(node))

    def last_value(self, node: Node) -> Visit:
        value = UNKNOWN
        for child in parts(node):
            value = yield child
        return value

    def skip(self, node: Node) -> Visit:
        yield from ()
        return UNKNOWN


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def child_of_type(node: Node | None, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None) if node else None
