"""Turns a file into text, and offsets in that text into positions."""

import io
import re
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import chardet
import numpy as np
from chardet.registry import lookup_encoding

from concept_model.errors import UserError

MAX_FILE_BYTES = 5_000_000
# Plain ASCII code can look like the first two; the others are EBCDIC.
_NEVER_CODE = ["utf-7", "hz", "cp1140", "cp500", "cp273", "cp424", "cp875", "cp1026"]
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Literals hold these, for colours or protocols, and a few make a short file binary. ISO 2022 keeps its own.
_CONTROL = re.compile(rb"[\x01-\x08\x1a-\x1f](?![$(])")


class SourceError(UserError):
    """A file that cannot be indexed. The message is the reason."""


class UnreadableError(SourceError):
    """The reason may pass although the file stays as it is: a lock, a permission, a lack of handles."""


class Position(NamedTuple):
    """A 0-based line, and the 0-based column in each unit that an editor may count in."""

    line: int
    utf8: int
    utf16: int
    utf32: int


def read_source(path: Path, declared: str = "") -> str:
    """The file's text, whatever its encoding, with `\\n` for every line end."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"unreadable: {error.strerror}") from error
    return decode_source(data, declared)


def decode_source(data: bytes, declared: str = "") -> str:
    """`declared` is the encoding that the file's build names. Unicode is recognised in any case."""
    check_size(len(data))
    encoding = chardet.detect(
        _CONTROL.sub(b" ", data), max_bytes=MAX_FILE_BYTES, **_choice_of_encodings(declared)
    )["encoding"]
    if encoding is None:
        raise SourceError("binary: not a text file")
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read()


def _choice_of_encodings(declared: str) -> dict[str, Any]:
    # Nearly every build declares UTF-8, also those that hold older files.
    if (known := lookup_encoding(declared)) in (None, "ascii", *_UNICODE):
        return {"exclude_encodings": _NEVER_CODE}
    return {"include_encodings": [*_UNICODE, known], "no_match_encoding": known}


def editor_source(text: str) -> str:
    """An editor's text as `read_source` would give it."""
    check_size(len(text))
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise SourceError(f"too large: over the limit of {MAX_FILE_BYTES // 1_000_000} MB")


def positions(source: bytes, offsets: list[int]) -> list[Position]:
    """The positions of byte offsets in UTF-8 text, in time linear in the text even if it is one line."""
    data = np.frombuffer(source, np.uint8)
    line_starts = np.concatenate([[0], np.flatnonzero(data == ord("\n")) + 1])
    lines = line_starts.searchsorted(offsets, side="right") - 1
    starts = line_starts[lines]
    utf8 = utf16 = utf32 = offsets - starts
    if not source.isascii():
        continuations = np.flatnonzero(data & 0xC0 == 0x80)
        astral = np.flatnonzero(data >= 0xF0)
        utf32 = utf8 - (continuations.searchsorted(offsets) - continuations.searchsorted(starts))
        utf16 = utf32 + (astral.searchsorted(offsets) - astral.searchsorted(starts))
    return list(map(tuple.__new__, repeat(Position), np.column_stack([lines, utf8, utf16, utf32]).tolist()))
