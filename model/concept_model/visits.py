"""Walks a syntax tree with generators, which keep a 5,000-term expression off the call stack."""

from collections.abc import Callable, Generator
from types import GeneratorType
from typing import Any, TypeVar

from tree_sitter import Node

Value = TypeVar("Value")
# A visit yields the children to visit. It is sent the value of each, and at the end it returns its own.
VisitOf = Generator[Node | None, Value, Value]


def run_visit(visit: VisitOf[Value], enter: Callable[[Node | None], Value | VisitOf[Value]]) -> Value:
    """`enter` gives a child's value, or the visit that will find it."""
    stack = [visit]
    value: Any = None
    while stack:
        try:
            node = stack[-1].send(value)
        except StopIteration as finished:
            stack.pop()
            value = finished.value
            continue
        if isinstance(value := enter(node), GeneratorType):
            stack.append(value)
            value = None
    result: Value = value
    return result
