"""Finds Kotlin's comments and string literals, also in code that does not parse."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from concept_model.lexed import Lexed, Span, blank, script_header_end, unescaped

_OPENER = (
    rb"""//[^\n]*+|/\*|\"\"\"|"|'(?:[^'\\\n\x80-\xff]|[\xc0-\xff][\x80-\xbf]++|\\[^\n]\w{0,4})'|`[^`\n]++`"""
)
_IN_CODE = re.compile(_OPENER)
_IN_TEMPLATE = re.compile(_OPENER + rb"|\{|\}")
_IN_COMMENT = re.compile(rb"/\*|\*/")
_IN_STRING = re.compile(rb'"|\n|\\[^\n]|\$++')
_IN_RAW_STRING = re.compile(rb'"{3,}+|\$++')
_NAME = re.compile(r"[^\W\d]\w*")
_NAME_BYTES = re.compile(rb"[\w\x80-\xff]{1,400}")
# Deeper templates are taken to be unclosed, which also keeps their search linear.
_MAX_TEMPLATE_DEPTH = 12


@dataclass(slots=True)
class Literal:
    """A string or a character."""

    start: int
    end: int
    value: str | None
    """None for a character."""
    templates: list[Span] = field(default_factory=list)
    """Its `$name` and `${…}`, from the last `$`."""
    inner: list["Literal"] = field(default_factory=list)
    """The literals in its templates, at any depth."""


class LexedKotlin(Lexed):
    """`spans` has only the outermost literals, and `bare` keeps the code in their templates."""

    def __init__(self, source: bytes) -> None:
        scanner = _Scanner(source)
        super().__init__(source, scanner.spans)
        self._unclosed = scanner.unclosed
        self.literals = scanner.literals
        bare = bytearray(self.bare)
        for outermost in self.literals.values():
            for literal in [outermost, *outermost.inner] if outermost.templates else []:
                blank(bare, literal.start, literal.end)
                for start, end in literal.templates:
                    braces = source[start + 1] == ord("{")
                    bare[start + 1 + braces : end - braces] = source[start + 1 + braces : end - braces]
        for start, end in scanner.comments_in_templates:
            blank(bare, start, end)
        self.bare = bytes(bare)

    def name(self, span: Span) -> str:
        return self.source[span[0] : span[1]].decode(errors="replace").strip("`")

    def unclosed(self) -> list[Span]:
        return self._unclosed

    def _values(self, start: int, end: int) -> list[str]:
        literal = self.literals.get(start)
        return [each.value for each in [literal, *literal.inner] if each.value is not None] if literal else []


@lru_cache(maxsize=1)  # parsing lexes the same source again
def lex(source: bytes) -> LexedKotlin:
    return LexedKotlin(source)


class _Scanner:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._open_comments: set[int] = set()
        self.spans: list[Span] = []
        self.literals: dict[int, Literal] = {}
        self.unclosed: list[Span] = []
        self.comments_in_templates: list[Span] = []
        offset = script_header_end(source)
        while opener := _IN_CODE.search(source, offset):
            start, offset = opener.span()
            if source[start] == ord("`"):
                continue
            if source[start] == ord("/"):
                end = self._comment_end(opener)
            elif literal := self._literal(opener, 0):
                start, end = literal.start, literal.end
                self.literals[start] = literal
            else:
                end = None
            if end is None:  # it is being typed, so it ends with its line
                end = self._line_end(start)
                self.unclosed.append((start, end))
            self.spans.append((start, end))
            offset = end

    def _line_end(self, offset: int) -> int:
        end = self._source.find(b"\n", offset)
        return len(self._source) if end < 0 else end

    def _comment_end(self, opener: re.Match[bytes]) -> int | None:
        if opener[0] != b"/*":
            return opener.end()
        if opener.start() in self._open_comments:
            return None
        nested = []
        for mark in _IN_COMMENT.finditer(self._source, opener.start()):
            if mark[0] == b"/*":
                nested.append(mark.start())
                continue
            nested.pop()
            if not nested:
                return mark.end()
        self._open_comments.update(nested)
        return None

    def _literal(self, opener: re.Match[bytes], depth: int) -> Literal | None:
        """None if it is never closed."""
        source, (start, offset) = self._source, opener.span()
        if source[start] == ord("'"):
            return Literal(start, offset, None)
        while source[start - 1 : start] == b"$":  # in `$$"…"`, it takes two dollars to open a template
            start -= 1
        dollars = max(1, opener.start() - start)
        is_raw = opener[0] == b'"""'
        literal, texts, text_start = Literal(start, start, None), [], offset
        while (mark := (_IN_RAW_STRING if is_raw else _IN_STRING).search(source, offset)) and mark[
            0
        ] != b"\n":
            offset = mark.end()
            if mark[0].startswith(b'"'):
                texts.append(source[text_start : offset - len(opener[0])])
                value = b"{}".join(texts).decode(errors="replace")
                literal.end, literal.value = offset, value if is_raw else unescaped(value)
                return literal
            if mark[0].startswith(b"$" * dollars):
                end = self._template_end(offset, literal, depth)
                if end is None:
                    return None
                if end > offset:
                    texts.append(source[text_start : offset - dollars])
                    literal.templates.append((offset - 1, end))
                    text_start = offset = end
        return None

    def _template_end(self, offset: int, literal: Literal, depth: int) -> int | None:
        """Where the code after a `$` ends: at once if there is none, and never if it is not closed."""
        source = self._source
        if not source.startswith(b"{", offset):
            letters = _NAME_BYTES.match(source, offset)
            name = letters and _NAME.match(letters[0].decode(errors="ignore"))
            return offset + len(name[0].encode()) if name else offset
        braces = 0
        while depth < _MAX_TEMPLATE_DEPTH and (mark := _IN_TEMPLATE.search(source, offset)):
            offset = mark.end()
            if mark[0] in (b"{", b"}"):
                braces += 1 if mark[0] == b"{" else -1
                if not braces:
                    return offset
            elif mark[0].startswith(b"/"):
                if (end := self._comment_end(mark)) is None:
                    return None
                self.comments_in_templates.append((mark.start(), offset := end))
            elif not mark[0].startswith(b"`"):
                if (inner := self._literal(mark, depth + 1)) is None:
                    return None
                literal.inner += [inner, *inner.inner]
                offset = inner.end
        return None
