"""Finds Java's comments and string literals, also in code that does not parse."""

import re

from concept_model.lexed import Lexed

_PIECE = re.compile(
    rb"""//[^\n]*
       | /\*.*?(?:\*/|\Z)
       | \"(?<!\\\")\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"
       | "(?:[^"\\\n]++|\\.)*+"?
       | '(?:[^'\\\n]|\\[^\n]\w{0,5})'""",
    re.VERBOSE | re.DOTALL,
)
# A comment that is never closed is being typed, so it ends with its line.
_PIECE_AFTER_OPEN_COMMENT = re.compile(rb"/\*[^\n]* |" + _PIECE.pattern, _PIECE.flags)


def lex(source: bytes) -> Lexed:
    spans = [piece.span() for piece in _PIECE.finditer(source)]
    if spans and source.startswith(b"/*", last := spans[-1][0]) and b"*/" not in source[last + 2 :]:
        spans[-1:] = [piece.span() for piece in _PIECE_AFTER_OPEN_COMMENT.finditer(source, last)]
    return Lexed(source, spans)
