"""The variables of Gradle scripts, and the value of simple expressions over them."""

import re
from collections import ChainMap

from concept_server.classpath import gradle_text
from concept_server.classpath.gradle_text import Statement
from concept_server.classpath.properties import DEEPEST_VALUE, LONGEST_VALUE, UNKNOWN

_ASSIGNMENT = re.compile(
    r"""(?:(?:private|internal|const|static|final|def|va[lr]|String)\s++)*+([\w.]++(?:\[["'][\w.-]++["']\])?)"""
    r"\s*+(?::\s*+\w++\??\s*+)?(?:\+?=(?!=)|by\s++extra(?=\())\s*+(.+)",
    re.DOTALL,
)
_SET = re.compile(r"""(?:[\w.]*?\b(?:ext|extra)\.)?set\(\s*+["']([\w.-]++)["']\s*+,(.+)\)""", re.DOTALL)
_PROPERTY = re.compile(r"^[ \t]*+([\w.-]++)[ \t]*+[=: ][ \t]*+(.*)", re.MULTILINE)
_INTERPOLATION = re.compile(r"\$\{([^{}]*+)\}|\$([A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+)")
# The many ways to reach a variable: `rootProject.ext.x`, `property("x")`, `extra["x"] as String`.
_ACCESSORS = re.compile(
    r"project|rootProject|parent|ext|extra|properties|(find|get|gradle)?[pP]roperty|providers"
    r"|get|asProvider|as|String|toString"
)


class Variables:
    def __init__(self, outer: "Variables | None" = None) -> None:
        self._written: ChainMap[str, str] = outer._written.new_child() if outer else ChainMap()
        self._values: dict[str, str] = {}

    def define(self, name: str, expression: str) -> None:
        self._written[_plain(name)] = expression
        self._values.clear()

    def read_properties(self, text: str) -> None:
        for name, value in _PROPERTY.findall(text):
            self.define(name, f"'{value.strip()}'")

    def read_script(self, statements: list[Statement]) -> None:
        for blocks, text in statements:
            found = _ASSIGNMENT.match(text) or _SET.fullmatch(text)
            if not found:
                continue
            owners = [block.removeprefix("object ") for block in blocks if block.startswith("object ")]
            name, value = ".".join([*owners[-1:], found[1]]), found[2].strip()
            # `x = findProperty("x") ?: "1.0"` is only a default.
            first, _, default = value.partition("?:")
            if default and self.expression(first) is None:
                value = default.strip()
            if _plain(value) != _plain(name):
                self._define_all(name, value)

    def expression(self, reference: str) -> str | None:
        """What a variable was set to."""
        parts = _plain(reference[:LONGEST_VALUE]).split(".")
        names = (".".join(parts), ".".join(parts[-2:]))
        return next((self._written[name] for name in names if name in self._written), None)

    def value(self, expression: str, depth: int = 0) -> str:
        if len(expression) > LONGEST_VALUE or depth > DEEPEST_VALUE:
            return UNKNOWN
        if expression not in self._values:
            self._values[expression] = UNKNOWN  # what a cycle finds
            value = "".join(self._term(term, depth + 1) for term in gradle_text.split(expression, "+"))
            self._values[expression] = value if len(value) <= LONGEST_VALUE else UNKNOWN
        return self._values[expression]

    def _define_all(self, name: str, value: str, depth: int = 0) -> None:
        value = value.removeprefix("mapOf").removeprefix("listOf")
        if value.startswith("(") and len(inside := gradle_text.arguments(value)) == 1:
            value = value if gradle_text.named(inside) else inside[0]
        self.define(name, value)
        if value.startswith(("[", "(")) and depth < 3:
            for key, entry in gradle_text.named(gradle_text.arguments(value)).items():
                self._define_all(f"{name}.{key}", entry, depth + 1)

    def _term(self, term: str, depth: int) -> str:
        if term[0] in "'\"":
            if len(term) < 2 or term[-1] != term[0]:
                return UNKNOWN
            return _INTERPOLATION.sub(lambda part: self.value(part[1] or part[2] or "", depth), term[1:-1])
        if term[0].isdecimal():
            return term
        if "JavaVersion.VERSION_" in term:
            return term.partition("VERSION_")[2]
        written = self.expression(term)
        return UNKNOWN if written is None else self.value(written, depth)


def _plain(reference: str) -> str:
    return ".".join(word for word in re.findall(r"\w+", reference) if not _ACCESSORS.fullmatch(word))
