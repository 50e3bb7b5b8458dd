"""Parses Java with tree-sitter, mending half-typed code so that it hides no declaration."""

import re

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from concept_model.java.lexer import Lexed

JAVA = Language(tree_sitter_java.language())

_BRACKET = re.compile(rb"[{}()\[\]]")
_OPENER_OF = {b"}": b"{", b")": b"(", b"]": b"["}


def parse(source: bytes) -> Node:
    return Parser(JAVA).parse(source).root_node


def first_error(root: Node) -> int:
    """The offset of the first syntax error in a tree that has one."""
    node = root
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node.start_byte


def mend(lexed: Lexed) -> bytes:
    """The source with unpaired brackets and unclosed strings blanked. Offsets stay as they are.

    tree-sitter recovers well from an error inside a block, and badly when the blocks themselves are off.
    """
    mended = bytearray(lexed.source)
    for start, end in lexed.spans:
        if mended[start] == ord('"') and (end - start == 1 or mended[end - 1] != ord('"')):
            mended[start:end] = lexed.bare[start:end]
    by_indentation = lexed.bare.count(b"{") != lexed.bare.count(b"}")
    unpaired, unclosed = _unpaired_brackets(lexed.bare, by_indentation)
    for offset in unpaired:
        mended[offset] = ord(";")
    return bytes(mended) + b"\n;" + b"}" * unclosed


def _unpaired_brackets(bare: bytes, by_indentation: bool) -> tuple[list[int], int]:
    """The offsets of brackets without a partner, and how many braces are open at the end."""
    stack: list[tuple[bytes, int, int]] = []  # bracket, offset, indentation of its statement
    unpaired: list[int] = []
    line_start = 0
    for line in bare.split(b"\n"):
        column = len(line) - len(line.lstrip())
        indentation = statement = len(line[:column].expandtabs(4))
        for match in _BRACKET.finditer(line):
            bracket, offset = match[0], line_start + match.start()
            if bracket not in _OPENER_OF:
                stack.append((bracket, offset, statement))
                continue
            if bracket == b"}":
                leads = by_indentation and match.start() == column
                while stack and (stack[-1][0] != b"{" or (leads and _closed_further_out(stack, indentation))):
                    unpaired.append(stack.pop()[1])
                if leads and stack and stack[-1][2] < indentation:
                    unpaired.append(offset)
                    continue
            if stack and stack[-1][0] == _OPENER_OF[bracket]:
                statement = min(statement, stack.pop()[2])
            else:
                unpaired.append(offset)
        line_start += len(line) + 1
    braces = sum(bracket == b"{" for bracket, _, _ in stack)
    return unpaired + [offset for bracket, offset, _ in stack if bracket != b"{"], braces


def _closed_further_out(stack: list[tuple[bytes, int, int]], indentation: int) -> bool:
    """Whether a brace at `indentation` lines up with an outer block and not with the innermost one."""
    return stack[-1][2] > indentation and any(
        bracket == b"{" and outer == indentation for bracket, _, outer in stack[-8:-1]
    )
