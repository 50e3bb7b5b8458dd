"""The text that a declaration may put in a log or an exception."""

import re

from concept_model.declarations import Declaration
from concept_server.store.keyword_words import is_unspaced

_PLACEHOLDER = re.compile(r"%[-+#\d.$,]{0,8}[a-zA-Z]|\{[\w,#.]{0,20}\}")
_MAX_CHARACTERS = 300
_MAX_LITERALS_A_CONSTANT = 4


def fixed_parts(strings: list[str]) -> list[str]:
    """The pieces of prose in string literals, between any placeholders."""
    pieces = (piece for text in strings if _is_prose(text) for piece in _PLACEHOLDER.split(text))
    trimmed = (" ".join(piece[:_MAX_CHARACTERS].split()) for piece in pieces)
    return [piece for piece in dict.fromkeys(trimmed) if len(piece) > (1 if is_unspaced(piece) else 3)]


def message_constants(declarations: list[Declaration]) -> dict[str, list[str]]:
    """The literals of a file's constants that hold prose, by name."""
    return {
        d.name: [text[:_MAX_CHARACTERS] for text in d.strings]
        for d in declarations
        if d.kind == "field"
        and 0 < len(d.strings) <= _MAX_LITERALS_A_CONSTANT
        and _is_prose(d.strings[0].strip())
    }


def _is_prose(text: str) -> bool:
    return " " in text or is_unspaced(text)
