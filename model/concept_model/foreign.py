"""Refuses text that is not in its file's language, such as XML saved as `.java`.

tree-sitter's recovery from errors can take time that grows with the square of their number.
"""

import re

import tree_sitter

from concept_model.lexed import Lexed
from concept_model.source import SourceError

_SPACES = re.compile(rb"  +")
# The Python binding can crash when it logs, or reads in chunks, anything but ASCII.
_ASCII = bytes(range(128)).ljust(256, b"x")
_SAMPLE_BYTES = 16_000
_MAX_RECOVERIES = 300
_CHUNK_BYTES = 64
# Only its log tells of the parser's errors while it is still running.
_RECOVERY_STEPS = ("resume", "recover", "skip_token", "skip_unrecognized")


def _sample(lexed: Lexed) -> bytes:
    """The start of the code with `0` for each literal, so that no comment or string is cut in two."""
    code = bytearray(lexed.bare)
    for start, _ in lexed.spans:
        if lexed.source[start] != ord("/"):
            code[start] = ord("0")
    return _SPACES.sub(b" ", code).lstrip()[:_SAMPLE_BYTES].translate(_ASCII)


def refuse_foreign_text(language: str, grammar: tree_sitter.Language, lexed: Lexed) -> None:
    """Parses a sample slowly, so it is for files that do not begin as the language's usually do."""
    sample = _sample(lexed)
    recoveries = 0

    def count(_: tree_sitter.LogType, message: str) -> None:
        nonlocal recoveries
        recoveries += message.startswith(_RECOVERY_STEPS)

    def read(offset: int, _: tree_sitter.Point) -> bytes:
        return sample[offset : offset + _CHUNK_BYTES] if recoveries <= _MAX_RECOVERIES else b""

    tree_sitter.Parser(grammar, logger=count).parse(read)
    if recoveries > _MAX_RECOVERIES:
        raise SourceError(f"not {language}: it begins with hundreds of syntax errors")
