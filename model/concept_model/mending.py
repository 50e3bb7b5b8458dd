"""Mends half-typed code so that it hides no declaration. Offsets stay as they are."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from tree_sitter import Node

from concept_model.lexed import Lexed, blank
from concept_model.trees import first_error

_BRACKET = re.compile(rb"[{}()\[\]]")
_OPENER_OF = {b"}": b"{", b")": b"(", b"]": b"["}
_CONFLICT_MARKER = re.compile(rb"^([<=>|])\1{6}[^\n]*+", re.MULTILINE)
_CODE_LINE = re.compile(rb"^([^\S\n]*+)(\S[^\n]*+)", re.MULTILINE)
# Each guess parses the whole file again.
_GUESSES_A_ROUND = 4
_MAX_ROUNDS = 4
_MAX_GUESSED_BYTES = 2_000_000


@dataclass(frozen=True)
class Grammar:
    lex: Callable[[bytes], Lexed]
    parse: Callable[[bytes], Node]
    finished_line: re.Pattern[bytes]
    """Matches a whole line of code that cannot be the one that is being typed."""
    terminator: bytes
    """The one byte that ends a statement or a member, and may also stand alone."""


def parse_leniently(grammar: Grammar, lexed: Lexed) -> tuple[Node, int | None]:
    """The tree, mended if need be, and the 1-based line of the first syntax error."""
    root = grammar.parse(lexed.source)
    if not root.has_error:
        return root, None
    return _parse_mended(grammar, lexed), lexed.source.count(b"\n", 0, first_error(root)) + 1


class _Attempt(NamedTuple):
    lexed: Lexed
    tree: Node
    sound_up_to: int
    """The offset of its first error, or more than any offset."""


def _parse_mended(grammar: Grammar, lexed: Lexed) -> Node:
    """Pairs the brackets, and then guesses at the unfinished lines, a few at a time."""
    best = _attempt(grammar, lexed)
    guesses = _guesses(grammar, best)
    for _ in range(min(_MAX_ROUNDS, _MAX_GUESSED_BYTES // (_GUESSES_A_ROUND * len(lexed.source)))):
        if not best.tree.has_error:
            break
        attempts = [_attempt(grammar, grammar.lex(guess)) for guess in islice(guesses, _GUESSES_A_ROUND)]
        # Of two repairs, the one that keeps more of the code is the likelier.
        winner = max([best, *attempts], key=lambda each: (each.sound_up_to, each.tree.descendant_count))
        if winner.sound_up_to > best.sound_up_to:
            best, guesses = winner, _guesses(grammar, winner)
    return best.tree


def _attempt(grammar: Grammar, lexed: Lexed) -> _Attempt:
    tree = grammar.parse(mend(grammar, lexed))
    return _Attempt(lexed, tree, first_error(tree) if tree.has_error else sys.maxsize)


def _guesses(grammar: Grammar, attempt: _Attempt) -> Iterator[bytes]:
    """The source with one unfinished line ended or removed, so that it cannot swallow what follows."""
    source, error = attempt.lexed.source, attempt.sound_up_to
    # A line that really goes on is followed by one that is indented further.
    unfinished = [
        line.span(2)
        for line, following in pairwise(_CODE_LINE.finditer(attempt.lexed.bare + b"\nend"))
        if len(following[1]) <= len(line[1]) and not grammar.finished_line.fullmatch(line[2].rstrip())
    ]
    for start, end in sorted(unfinished, key=lambda span: max(span[0] - error, error - span[1])):
        if not source.startswith(grammar.terminator, end):
            yield source[:end] + grammar.terminator + source[end + 1 :]
        yield source[:start] + b" " * (end - start) + source[end:]


def mend(grammar: Grammar, lexed: Lexed) -> bytes:
    """The source with unpaired brackets, unclosed strings and comments, and conflict markers blanked.

    tree-sitter recovers well from an error inside a block, and badly when the blocks themselves are off.
    """
    mended = bytearray(lexed.source)
    for start, end in lexed.unclosed():
        mended[start:end] = lexed.bare[start:end]
    for marker in _CONFLICT_MARKER.finditer(lexed.bare):
        blank(mended, *marker.span())
    by_indentation = lexed.bare.count(b"{") != lexed.bare.count(b"}")
    unpaired, unclosed = _unpaired_brackets(lexed.bare, by_indentation)
    for offset in unpaired:
        mended[offset] = ord(grammar.terminator)
    return bytes(mended) + b"\n" + grammar.terminator + b"\n}" * unclosed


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
