"""Rewrites Kotlin into what tree-sitter-kotlin 1.1 reads rightly. Offsets stay.

Much of what it gets wrong gives no syntax error, so every source is rewritten.
"""

import re
from collections.abc import Callable

from concept_model.kotlin.annotations import PARENTHESES, without_annotations
from concept_model.kotlin.lexer import LexedKotlin, lex
from concept_model.trees import as_ascii

_MODIFIERS = (
    b"abstract|actual|annotation|const|crossinline|data|dynamic|enum|expect|external|final|infix|inline|inner"
    b"|internal|lateinit|noinline|open|operator|override|private|protected|public|sealed|suspend|tailrec|value"
    b"|vararg"
)
_INFIX = b"as|by|else|in|is|to"
_DECLARES = b"class|constructor|fun|interface|object|val|var"
# One piece of a class's header, which ends before its body or the next declaration.
_HEADER = rb"(?:(?!(?:%s)\b(?<!constructor))\w++|[^\w(){}=;]|%s)" % (_DECLARES, PARENTHESES)
_DECLARATION = (
    rb"(?:(?:%s) ++)*+(?:(?:class|interface|object|typealias|va[lr]) \w|fun (?:<|[\w.]*\w\())" % _MODIFIERS
)
_UNFINISHED = rb"=|\.|:|object(?<!companion object)(?<!\wobject)|" + b"|".join(
    rb"%s(?<![\w:]%s)" % (word, word) for word in b"by class fun interface typealias val var".split()
)
_ONE_LINE = rb"(?:[^{}\n]++|\{(?:[^{}\n]++|\{[^{}\n]*+\})*+\})*+"
_TYPES = rb"(?:[\w.,?* ]++)"

_Replacement = Callable[[re.Match[bytes]], bytes]


def rewrite(source: bytes, keep_annotations: bool = False) -> bytes:
    """Names keep their places but not always their letters, so they must be read from `source`."""
    code = as_ascii(_with_plain_strings(lex(source)))
    if not keep_annotations:
        code = without_annotations(code)
    for pattern, replacement in _COMPILED_RULES:
        code = pattern.sub(replacement, code)
    return code


def _with_plain_strings(lexed: LexedKotlin) -> bytes:
    """The code without comments, and with every literal as an ordinary string of spaces and templates."""
    code = bytearray(lexed.bare)
    for outermost in lexed.literals.values():
        for literal in [outermost, *outermost.inner]:
            code[literal.start] = code[literal.end - 1] = ord('"')
            for start, end in literal.templates:
                code[start] = ord("$")
                if lexed.source[start + 1] == ord("{"):
                    code[start + 1], code[end - 1] = b"{}"
    for start, _ in lexed.unclosed():
        code[start] = ord("#")  # it stays an error, but swallows nothing
    return bytes(code)


def _to(text: bytes) -> _Replacement:
    """Puts `text` and spaces in place of group 1. A match without that group is only skipped."""

    def replace(match: re.Match[bytes]) -> bytes:
        if match[1] is None:
            return match[0]
        start, end = (offset - match.start() for offset in match.span(1))
        return match[0][:start] + text.ljust(end - start) + match[0][end:]

    return replace


def _on_one_line(match: re.Match[bytes]) -> bytes:
    return match[0].replace(b"\n", b" ")


def _as_name(word: re.Match[bytes]) -> bytes:
    return word[0][:-1] + b"_"


_RULES: list[tuple[bytes, bytes | _Replacement]] = [
    (rb"`[^`\n]++`", lambda name: b"_" * len(name[0])),
    # The grammar fails on `suspend (() -> Unit)`, and on a local `suspend fun` after a variable.
    (rb"suspend(?<!\wsuspend)(?= \()", b"       "),
    (rb"suspend(?= fun )", b"private"),
    # The `open` of `open(file)` is no modifier, and the `get` of `get("/")` no accessor.
    (rb"(?:%s)\b(?!\s*+@|[ \t]++(?!(?:%s)\b)\w|\s++(?:%s)\b)" % (_MODIFIERS, _INFIX, _DECLARES), _as_name),
    (rb"get\b(?!\s*+\(\s*+\)\s*+[:={]|[ \t]*+[\n;}:])", _as_name),
    (rb"set\b(?!\s*+\(\s*+(?:\w++ )?\w++\s*+(?::|,?\s*+\)\s*+[:={])|[ \t]*+[\n;}:])", _as_name),
    # An anonymous function whose parameters have no types becomes a call.
    (rb"fun(?= ?\([\w, ]++\) ?\{)", _as_name),
    # A primary constructor must stand on the line of its class.
    (rb"class \w++(?:<[^(){}]{1,500}>)?\s++(?:[a-z]++\s++)?(?=constructor\b)", _on_one_line),
    # In `class A : B by b { … }`, the body would be read as a lambda for `b`.
    (
        rb"(?:class|object)\b(?:(?!by\b)%s|by\b(?=%s*?,))*+(by\b%s*+(?=\{))?" % (_HEADER, _HEADER, _HEADER),
        _to(b""),
    ),
    # `find<Row>(id)` is no pair of comparisons.
    (
        rb"(?:class|interface|fun) ?\w*+<|<(?<=\w<)(%s(?:<%s>%s?)*+)>(?= ?[({])" % (_TYPES, _TYPES, _TYPES),
        _to(b"*"),
    ),
    # A guard, `is Cat if hungry ->`, becomes one more condition, and `else if hungry ->` the only one.
    (rb"is(?<!\wis) [\w.]++(?:<[\w.<>*?, ]{1,200}>)?\?? (if)\b", _to(b",")),
    (rb"else if (?=[^\n{]{1,200}->)(?!%s(?!\s*+(?:->|&&|\|\|)))" % PARENTHESES, b"        "),
    # An unfinished line would take the declaration below it for its end. It gets an error instead.
    (rb"(?:%s)(?=[ \t]*+\n\s*+%s)" % (_UNFINISHED, _DECLARATION), lambda end: b"#" * len(end[0])),
    # The last member of a class needs a line end after it.
    # Where there is no space for one, the brace moves into the space after it.
    (
        rb"(?:class|interface|object)\b%s*+\{ *+(?=%s)%s(?<![ ;])(\}\s\s)"
        % (_HEADER, _DECLARATION, _ONE_LINE),
        _to(b";}\n"),
    ),
    (rb" \}", b"\n}"),
    # A trailing comma in `<A, B,>`, the `?` of `String?::plus`, and an empty `[]` as a default.
    (rb",(?=\s*+>)", b" "),
    (rb"\?(?=::)", b" "),
    (rb"= \[\]", b"= 00"),
]
_COMPILED_RULES = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]
