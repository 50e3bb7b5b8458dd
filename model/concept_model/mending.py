"""Mends half-typed code so that it hides no declaration. Offsets stay as they are."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from tree_sitter import Node

from concept_model.lexed import Lexed
from concept_model.trees import first_error

_BRACKET = re.compile(rb"[{}()\[\]]")
_OPENER_OF = {b"}": b"{", b")": b"(", b"]": b"["}
_CODE_LINE = re.compile(rb"^([^\S\n]*+)(\S[^\n]*+)", re.MULTILINE)
# Each guess parses the whole file again.
_MAX_GUESSES = 12
_MAX_GUESSED_BYTES = 1_000_000


@dataclass(frozen=True)
class Grammar:
    lex: Callable[[bytes], Lexed]
    parse: Callable[[bytes], Node]
    finished_line: re.Pattern[bytes]
    """Matches a whole line of code that cannot be the one that is being typed."""


def parse_leniently(grammar: Grammar, lexed: Lexed) -> tuple[Node, int | None]:
    """The tree, mended if need be, and the 1-based line of the first syntax error."""
    root = grammar.parse(lexed.source)
    if not root.has_error:
        return root, None
    error_line = lexed.source.count(b"\n", 0, first_error(root)) + 1
    return _parse_mended(grammar, lexed), error_line


def _parse_mended(grammar: Grammar, lexed: Lexed) -> Node:
    """The tree of the first repair that leaves no error or, failing that, of the most cautious one."""
    cautious = grammar.parse(mend(lexed))
    if not cautious.has_error:
        return cautious
    count = min(_MAX_GUESSES, _MAX_GUESSED_BYTES // len(lexed.source))
    guesses = islice(_guesses(grammar, lexed, first_error(cautious)), count)
    trees = (grammar.parse(mend(grammar.lex(guess))) for guess in guesses)
    return next((tree for tree in trees if not tree.has_error), cautious)


def _guesses(grammar: Grammar, lexed: Lexed, error: int) -> Iterator[bytes]:
    """The source with one unfinished line ended or removed, so that it cannot swallow what follows."""
    # A line that really goes on is followed by one that is indented further.
    unfinished = [
        line.span(2)
        for line, following in pairwise(_CODE_LINE.finditer(lexed.bare))
        if len(following[1]) <= len(line[1]) and not grammar.finished_line.fullmatch(line[2].rstrip())
    ]
    source = lexed.source
    for start, end in sorted(unfinished, key=lambda span: abs(span[0] - error)):
        yield source[:end] + b";" + source[end + 1 :]
        yield source[:start] + b" " * (end - start) + source[end:]


def mend(lexed: Lexed) -> bytes:
    """The source with unpaired brackets and unclosed strings and comments blanked.

    tree-sitter recovers well from an error inside a block, and badly when the blocks themselves are off.
    """
    mended = bytearray(lexed.source)
    for start, end in lexed.unclosed():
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
