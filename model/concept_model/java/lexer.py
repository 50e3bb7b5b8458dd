"""Finds Java's comments and string literals, also in code that does not parse."""

import re

from concept_model.java.escapes import DELIMITER_ESCAPE, translate, translate_delimiters
from concept_model.lexed import Lexed, Span, script_header_end

_PIECE = re.compile(
    rb"""//[^\n]*
       | /\*(?:[^*]++|\*(?!/))*+(?:\*/)?
       | \"(?<!\\\")\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"
       | "(?:[^"\\\n]++|\\.)*+"?
       | '(?:[^'\\\n]|\\[^\n]u*+\w{0,5})'""",
    re.VERBOSE | re.DOTALL,
)
# A comment that is never closed is being typed, so it ends with its line.
_PIECE_AFTER_OPEN_COMMENT = re.compile(rb"/\*[^\n]* |" + _PIECE.pattern, _PIECE.flags)


class _LexedJava(Lexed):
    def code(self, bare: bytes) -> str:
        return translate(bare.decode(errors="ignore"))


def lex(source: bytes) -> Lexed:
    if not DELIMITER_ESCAPE.search(source):
        return _LexedJava(source, _spans(source))
    translated, written = translate_delimiters(source)
    return _LexedJava(source, [(written(start), written(end)) for start, end in _spans(translated)])


def _spans(source: bytes) -> list[Span]:
    spans = [piece.span() for piece in _PIECE.finditer(source, script_header_end(source))]
    if spans and source.startswith(b"/*", last := spans[-1][0]) and b"*/" not in source[last + 2 :]:
        spans[-1:] = [piece.span() for piece in _PIECE_AFTER_OPEN_COMMENT.finditer(source, last)]
    return spans
