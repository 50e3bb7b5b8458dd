"""Fills in Maven's `${properties}`."""

import re
from collections.abc import Mapping

from concept_server.classpath.coordinates import Dependency

UNKNOWN = "?"
"""Stands for a value that cannot be worked out. No valid coordinate holds it."""
LONGEST_VALUE = 500
DEEPEST_VALUE = 30
_REFERENCE = re.compile(r"\$\{([^${}]*+)\}")


class Properties:
    def __init__(self, written: Mapping[str, str]) -> None:
        self._written = written
        self._values: dict[str, str] = {}

    def expand(self, text: str, depth: int = 0) -> str:
        if "${" not in text:
            return text
        if len(text) > LONGEST_VALUE or depth > DEEPEST_VALUE:
            return UNKNOWN
        return _REFERENCE.sub(lambda reference: self._value(reference[1], depth), text)

    def fill(self, dependency: Dependency) -> Dependency:
        texts = dependency[:7]
        if "${" not in "".join(texts) and not dependency.exclusions:
            return dependency
        group, artifact, version, kind, classifier, scope, optional = map(self.expand, texts)
        exclusions = frozenset((self.expand(each[0]), self.expand(each[1])) for each in dependency.exclusions)
        return Dependency(group, artifact, version, kind, classifier, scope, optional, exclusions)

    def _value(self, name: str, depth: int) -> str:
        if name not in self._values:
            self._values[name] = UNKNOWN  # what a cycle finds
            value = self.expand(self._written.get(name, UNKNOWN), depth + 1)
            self._values[name] = value if len(value) <= LONGEST_VALUE else UNKNOWN
        return self._values[name]
