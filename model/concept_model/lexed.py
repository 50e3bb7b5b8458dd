"""Source text with its comments and string literals set apart from its code."""

import re
from bisect import bisect_left

_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|(.))", re.DOTALL)
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
# `#!/bin/…`, or JBang's `///usr/bin/env …`, and the directives such as `//DEPS` below it.
_SCRIPT_HEADER = re.compile(rb"(?:#!|//+ ?/?(?:usr/)?bin/)[^\n]*+(?:\s*+//[A-Z_]{3,}\b[^\n]*+)*+")

Span = tuple[int, int]
"""A start and an end, in bytes."""


def blank(code: bytearray, start: int, end: int) -> None:
    """Leaves only the line ends."""
    code[start:end] = code[start:end].translate(_BLANK)


def script_header_end(source: bytes) -> int:
    """The length of the lines that tell a shell how to run the file. They are neither code nor comment."""
    header = _SCRIPT_HEADER.match(source)
    return header.end() if header else 0


class Lexed:
    """`bare` is `source` with its comments and literals blanked, so the two share their offsets."""

    def __init__(self, source: bytes, spans: list[Span]) -> None:
        """`spans` are those of the comments and literals, in order."""
        self.source = source
        self.spans = spans
        self._starts = [start for start, _ in self.spans]
        bare = bytearray(source)
        blank(bare, 0, script_header_end(source))
        for start, end in self.spans:
            bare[start:end] = source[start:end].translate(_BLANK)
        self.bare = bytes(bare)

    def code(self, bare: bytes) -> str:
        """A piece of `bare` as the compiler reads it."""
        return bare.decode(errors="ignore")

    def unclosed(self) -> list[Span]:
        """The strings and block comments that lack their end."""
        ends = {b'"': b'"', b"/*": b"*/"}
        return [
            (start, end)
            for start, end in self.spans
            for opener, closer in ends.items()
            if self.source.startswith(opener, start)
            and not self.source.endswith(closer, start + len(opener), end)
        ]

    def within(self, spans: list[Span]) -> tuple[list[str], list[str]]:
        """The comments, and the values of the string literals, that begin inside `spans`."""
        comments, strings = [], []
        for span_start, span_end in spans:
            first, last = bisect_left(self._starts, span_start), bisect_left(self._starts, span_end)
            for start, end in self.spans[first:last]:
                if self.source[start] == ord("/"):
                    comments.append(self.source[start:end].decode(errors="replace"))
                else:
                    strings += self._values(start, end)
        return comments, strings

    def without_comments(self, start: int, end: int) -> bytes:
        text = bytearray(self.source[start:end])
        for a, b in self.spans[bisect_left(self._starts, start) : bisect_left(self._starts, end)]:
            if self.source[a] == ord("/"):
                blank(text, a - start, b - start)
        return bytes(text)

    def leading_comments(self, offset: int) -> list[str]:
        """The comments directly before `offset`, less one that trails an earlier line of code."""
        comments = []
        for index in range(bisect_left(self._starts, offset) - 1, -1, -1):
            start, end = self.spans[index]
            if self.source[start] != ord("/") or self.source[end:offset].strip():
                break
            if not self.source.startswith(b"/**", start) and self._follows_code(start):
                break
            comments.append(self.source[start:end].decode())
            offset = start
        return comments[::-1]

    def trailing_comments(self, offset: int) -> list[str]:
        """The comment, if any, that follows `offset` on its line."""
        index = bisect_left(self._starts, offset)
        if index == len(self.spans):
            return []
        start, end = self.spans[index]
        trails = start - offset < 120 and not self.source[offset:start].strip(b" \t,;")
        is_comment = self.source[start] == ord("/") and not self.source.startswith(b"/**", start)
        return [self.source[start:end].decode()] if trails and is_comment else []

    def _values(self, start: int, end: int) -> list[str]:
        """The strings that a literal stands for. A character is none."""
        text = self.source[start:end].decode(errors="replace")
        quotes = '"""' if text.startswith('"""') else '"'
        return [unescaped(text.removeprefix(quotes).removesuffix(quotes))] if text[0] == '"' else []

    def _follows_code(self, offset: int) -> bool:
        return bool(self.bare[max(0, offset - 120) : offset].rpartition(b"\n")[2].strip())


def unescaped(text: str) -> str:
    """With a space for each escape that stands for nothing visible."""
    return _ESCAPE.sub(_unescape, text) if "\\" in text else text


def _unescape(escape: re.Match[str]) -> str:
    if escape[1]:
        character = chr(int(escape[1], 16))
        return character if character.isprintable() else " "
    return escape[2] if escape[2] in "\"'\\$" else " "
