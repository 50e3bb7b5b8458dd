"""Cuts a Groovy or Kotlin script into statements, without running or fully parsing it."""

import re
from typing import NamedTuple

STRING = (
    r'"""(?:[^"]|"(?!""))*+(?:""")?'
    r"|'''(?:[^']|'(?!''))*+(?:''')?"
    r'|"(?:\\.|\$\{[^{}\n]*+\}|[^"\n])*+"?'
    r"|'(?:\\.|[^'\n])*+'?"
)
_COMMENT = r"//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
_PATTERN = r"(?<=[~(,=]) ?/(?![/*])(?:\\.|[^/\n])*+/"  # Groovy's /slashy string/
_TOKEN = re.compile(rf"{_COMMENT}|{STRING}|{_PATTERN}|[\w.]++|[ \t]++|.|\n")
_CALL = re.compile(r"([\w.]++)\s*+\((.*)\)", re.DOTALL)
_DEEPEST = 50


class Statement(NamedTuple):
    blocks: tuple[str, ...]
    """What stands before each brace that it is inside, from the outermost."""
    text: str


class Script(NamedTuple):
    statements: list[Statement]
    is_whole: bool
    """Whether its braces match."""


def parse(source: str) -> Script:
    statements: list[Statement] = []
    blocks: list[str] = []
    tokens: list[str] = []
    brackets, last, is_whole = 0, "", True
    for token in _TOKEN.findall(source + "\n;"):
        if token.startswith(("//", "/*")):
            continue
        if token in ("{", "}", ";") or (token == "\n" and brackets <= 0 and last not in (",", "+", "=")):
            text = "".join(tokens).strip()
            if text:
                statements.append(Statement(tuple(blocks[:_DEEPEST]), text))
            if token == "{":
                # A brace on a line of its own belongs to the statement before it.
                blocks.append((text or (statements[-1].text if statements else ""))[:200])
            elif token == "}":
                is_whole = is_whole and bool(blocks)
                del blocks[-1:]
            tokens, brackets, last = [], 0, ""
        else:
            tokens.append(token)
            brackets += (token in ("(", "[")) - (token in (")", "]"))
            last = token.strip() or last
    return Script(statements, is_whole and not blocks)


def split(text: str, separator: str) -> list[str]:
    """Splits outside strings and brackets."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == separator and depth == 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in ("".join(tokens).strip() for tokens in parts) if part]


def arguments(text: str) -> list[str]:
    """Those of `(a, b)`, `[a, b]`, `([a, b])` or `a, b`."""
    text = text.strip()
    for brackets in ("()", "[]"):
        if text[:1] + text[-1:] == brackets and len(split(text, ",")) == 1:
            text = text[1:-1].strip()
    return split(text, ",")


def call(text: str) -> tuple[str, str]:
    """The function and the argument of `f(x)`. Anything else has no function."""
    found = _CALL.fullmatch(text)
    return (found[1], found[2].strip()) if found else ("", text)


def named(entries: list[str]) -> dict[str, str]:
    """The entries that are written `name: value`, `name = value` or `"name" to value`."""
    found = (
        re.match(r"""(["']?)([\w.-]++)\1\s*+(?::|=|to\b)\s*+(.+)""", each, re.DOTALL) for each in entries
    )
    return {each[2]: each[3] for each in found if each}
