"""Finds the names that Kotlin code calls, constructs or refers to."""

import re

from tree_sitter import Node

from concept_model.kotlin.lexer import LexedKotlin
from concept_model.lexed import Span

# A pattern that looked into a call would take quadratic time over a long chain of them.
CALL_PATTERNS = '(call_expression) @call (infix_expression) @infix "::" @reference (object_literal) @object'

# The grammar also reads `!f(x)` as a call of `!f`, and `a ?: f<T>()` as one of `a ?: f`.
_ENDING_IN_THE_NAME = ("navigation_expression", "unary_expression", "binary_expression")
_REFERENCE = re.compile(rb"::\s*+(?!class\b)([\w\x80-\xff]++)")
_SUPERTYPE = re.compile(rb"object\s*+:\s*+(?:\w++\.)*+([\w\x80-\xff]++)")


def calls(lexed: LexedKotlin, found: dict[str, list[Node]]) -> list[tuple[int, str]]:
    """The offset and the name of each, from the captures of `CALL_PATTERNS`."""
    names = [_callee(call) for call in found.get("call", [])]
    names += [infix.child(1) for infix in found.get("infix", [])]
    spans: list[Span] = [name.byte_range for name in names if name and name.type == "identifier"]
    for capture, pattern in ("reference", _REFERENCE), ("object", _SUPERTYPE):
        matches = (pattern.match(lexed.bare, node.start_byte) for node in found.get(capture, []))
        spans += [match.span(1) for match in matches if match]
    return [(span[0], name) for span in spans if (name := lexed.name(span))]


def _callee(call: Node) -> Node | None:
    callee = call.child(0)
    while callee and callee.type in _ENDING_IN_THE_NAME:
        callee = callee.child(callee.child_count - 1)
    return callee
