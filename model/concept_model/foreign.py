"""Refuses text that would take a parser too long, such as XML saved as `.java`."""

import re
from collections.abc import Callable

import tree_sitter

from concept_model.lexed import Lexed
from concept_model.source import SourceError
from concept_model.trees import as_ascii, parse_until

# Each `<` may open type arguments or compare, and the parser's memory grows with the square of their number.
_ENDLESS_TYPE = re.compile(rb"<[\w\s.,?]++(?:<[\w\s.,?]++){499}")
_SPACES = re.compile(rb"  +")
_SAMPLE_BYTES = 16_000
_CHUNK_BYTES = 64
# Only its log tells of the parser's errors while it is still running.
_RECOVERY_STEPS = ("resume", "recover", "skip_token", "skip_unrecognized")
_MAX_RECOVERIES = 300
_MAX_STEPS = 1_000_000


def refuse_endless_types(lexed: Lexed) -> None:
    if _ENDLESS_TYPE.search(lexed.bare):
        raise SourceError("too deep: type arguments are nested over 500 levels")


def refuse_foreign_text(
    language: str, grammar: tree_sitter.Language, lexed: Lexed, rewrite: Callable[[bytes], bytes]
) -> None:
    """tree-sitter's recovery from errors can take time that grows with the square of their number.

    This parses a sample slowly, so it is for files that do not begin as the language's usually do.
    """
    steps = recoveries = 0

    def count(_: tree_sitter.LogType, message: str) -> None:
        nonlocal steps, recoveries
        steps += 1
        recoveries += message.startswith(_RECOVERY_STEPS)

    def is_hopeless() -> bool:
        return recoveries > _MAX_RECOVERIES or (recoveries > 0 and steps > _MAX_STEPS)

    parse_until(tree_sitter.Parser(grammar, logger=count), rewrite(_sample(lexed)), _CHUNK_BYTES, is_hopeless)
    if is_hopeless():
        raise SourceError(f"not {language}: its beginning is full of syntax errors")


def _sample(lexed: Lexed) -> bytes:
    """The start of the code with `0` for each literal, so that no comment or string is cut in two."""
    code = bytearray(lexed.bare)
    for start, end in lexed.spans:
        if lexed.source[start] != ord("/"):
            code[start:end] = b"0".ljust(end - start)
    return as_ascii(_SPACES.sub(b" ", code).lstrip()[:_SAMPLE_BYTES])
