"""Splits identifiers and prose into lower-case words."""

import re
import unicodedata
from functools import lru_cache

_TOKEN = re.compile(r"\w+")
_ASCII_TOKENS = bytes(byte if _TOKEN.match(chr(byte)) else ord(" ") for byte in range(256))
# Over a token's shape: `URLs`, the `XML` of `XMLParser`, `Parser` or `parser`, `256`.
_WORD = re.compile(r"A{2,}s(?![as])|A+(?![as])|A?[as]+|0+")


def tokens(text: str) -> list[str]:
    """The identifiers, words and numbers of `text`, as written."""
    if text.isascii():  # the same, three times faster
        return text.encode().translate(_ASCII_TOKENS).decode().split()
    return _TOKEN.findall(unicodedata.normalize("NFC", text))


@lru_cache(maxsize=1 << 16)
def split_token(token: str) -> tuple[str, ...]:
    """`parseXMLFile2` becomes `parse`, `xml`, `file`, `2`."""
    shape = "".join(map(_shape, token))
    return tuple(token[word.start() : word.end()].lower() for word in _WORD.finditer(shape))


def words(text: str) -> list[str]:
    return [word for token in tokens(text) for word in split_token(token)]


def spaced(parts: list[str]) -> str:
    """A space before every word, so that a tokenizer reads the first word like the others."""
    return "".join([" " + part for part in parts])


@lru_cache(maxsize=1 << 12)
def _shape(character: str) -> str:
    if character.isupper():
        return "A"
    if character.isalpha():
        return "s" if character == "s" else "a"
    return "0" if character.isdigit() else "_"
