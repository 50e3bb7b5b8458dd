"""Rewrites valid Java that tree-sitter-java 0.23 cannot parse into Java that it can. Offsets stay."""

import re

from concept_model.java.escapes import DELIMITER_ESCAPE, translate
from concept_model.java.keywords import KEYWORDS
from concept_model.java.lexer import lex
from concept_model.lexed import blank

_NAME = rb"[\w$\x80-\xff]++"
_ANNOTATION = rb"@%s(?:\.%s)*+\s*+(?:\((?:[^()]++|\([^()]*+\))*+\)\s*+)?+" % (_NAME, _NAME)
_ESCAPE = rb"\\u++[0-9a-fA-F]{4}"
_ESCAPED_RUN = re.compile(rb"(?:[^\s\\]++|%s)++" % _ESCAPE)
_TOKEN = re.compile(r"[\w$\x80-\U0010ffff]+|[-+*/%&|^!~<>=:]+|\.+|.", re.DOTALL)
_WRITTEN_CHARACTER = re.compile(r"\\u+[dD][89abAB]..\\u+[dD][c-fC-F]..|\\u+....|.")
_NO_NAME = re.compile(r"[^\w$\x80-\U0010ffff]+|\d.*")
_LITERAL_START = re.compile(rb"[\"']|\\u+002[27]")

# In each of these, the group `drop` is blanked if it took part.
_SUPERFLUOUS = [
    re.compile(pattern)
    for pattern in (
        rb"\bimport\s++(?P<drop>module)\s++\w",
        rb"(?P<drop>(?:%s)++)(?=\.\.\.)|(?:%s)++" % (_ANNOTATION, _ANNOTATION),  # String @NonNull ... names
        rb"\|\s*+(?P<drop>(?:%s)++)" % _ANNOTATION,  # catch (A | @Checked B e)
        rb"(?P<drop>\x1a)\s*+\Z",  # the end-of-file mark of DOS
    )
]
_PATTERN_START = re.compile(rb"\b(?:case|instanceof)\b")
# What a pattern is made of. It ends before a guard, an arrow, a colon or an operator.
_PATTERN_TOKEN = re.compile(
    rb"\s*+(?:(?P<modifier>final\b|%s)|(?!(?:when|case|instanceof)\b)(?P<name>%s(?:\s*+\.\s*+%s)*+)"
    rb"(?P<arguments>\s*+<[\w$\s.,?<>\[\]]{0,300}>)?|(?P<mark>[(),\[\]]))" % (_ANNOTATION, _NAME, _NAME)
)
_LATE_CONSTRUCTOR_CALL = re.compile(rb"[;}]\s*+(?:%s\.)*+(super|this)\s*+\(" % _NAME)
_KEYWORD_AS_PACKAGE = re.compile(rb"\b(record|sealed|module|open)\.")


def rewrite(source: bytes) -> bytes:
    """Names keep their places but not always their letters, so they must be read from `source`."""
    lexed = lex(source)
    code = bytearray(lexed.bare)
    if b"\\u" in code:
        code = bytearray(_ESCAPED_RUN.sub(_without_escapes, code))
    for start, end in lexed.spans:
        if _LITERAL_START.match(source, start):
            code[start:end] = b'"'.ljust(end - start - 1) + b'"' * (end - start > 1)
    for start, end in lexed.unclosed():  # these stay errors
        if not DELIMITER_ESCAPE.search(source, start, end):
            code[start:end] = source[start:end]
    before = bytes(code)
    for pattern in _SUPERFLUOUS:
        for start, end in [match.span("drop") for match in pattern.finditer(code) if match["drop"]]:
            blank(code, start, end)
    for keyword in list(_PATTERN_START.finditer(code)):
        _simplify_pattern(code, keyword.end(), keyword[0] == b"case")
    for pattern in _LATE_CONSTRUCTOR_CALL, _KEYWORD_AS_PACKAGE:
        for start in [match.start(1) for match in pattern.finditer(code)]:
            code[start] = ord("$")
    # Spares half-typed code a second parse.
    is_same = code == before and b"\\u" not in source and not source.startswith(b"#!")
    return source if is_same else bytes(code)


def _without_escapes(run: re.Match[bytes]) -> bytes:
    """Each token of some text without spaces. A keyword or operator is translated, and a name made plain."""
    if b"\\" not in run[0]:
        return run[0]
    written = iter(_WRITTEN_CHARACTER.findall(run[0].decode(errors="replace")))
    rewritten = bytearray()
    for token in _TOKEN.findall(translate(run[0].decode(errors="replace"))):
        spelling = "".join([next(written, "") for _ in token]).encode()
        plain = (
            token.encode()
            if token in KEYWORDS or _NO_NAME.fullmatch(token)
            else spelling.replace(b"\\", b"_")
        )
        rewritten += plain.ljust(len(spelling))
    return bytes(rewritten)


def _simplify_pattern(code: bytearray, offset: int, in_case: bool) -> None:
    """Blanks a pattern's modifiers, the qualifiers of its records, and the alternatives of `A _, B _`."""
    depth, previous, alternatives = 0, None, None
    while token := _PATTERN_TOKEN.match(code, offset):
        mark = token["mark"]
        if token["modifier"]:
            blank(code, *token.span())
        elif mark == b"(":
            depth += 1
            if previous and previous["name"]:
                blank(code, previous.start("name"), previous.start("name") + previous["name"].rfind(b".") + 1)
        elif mark in (b")", b",") and depth == 0:
            if mark == b")" or not in_case:
                break
            if previous and (previous["name"] == b"_" or previous["mark"] == b")"):
                alternatives = alternatives or token.start()
        elif mark == b")":
            depth -= 1
        previous, offset = token, token.end()
    if alternatives:
        blank(code, alternatives, offset)
