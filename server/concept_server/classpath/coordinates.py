"""How an artifact is named, and how a build asks for one."""

import re
from typing import NamedTuple

# Coordinates become paths, so none may hold a separator, `..` or an empty part.
_PART = re.compile(r"(?!.*\.\.)\w[\w.+~-]{0,199}", re.ASCII)

Name = tuple[str, str]
"""Group and artifact."""
Key = tuple[str, str, str, str]
"""Group, artifact, type and classifier: a classpath has one version of each."""


class Artifact(NamedTuple):
    group: str
    artifact: str
    version: str
    """Empty if it could not be worked out."""

    def __str__(self) -> str:
        return ":".join(filter(None, self))


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str = ""
    """As written: it may be a range."""
    type: str = "jar"
    classifier: str = ""
    scope: str = ""
    optional: str = ""
    exclusions: frozenset[Name] = frozenset()

    @property
    def name(self) -> Name:
        return self.group, self.artifact

    @property
    def key(self) -> Key:
        return self.group, self.artifact, self.type, self.classifier


def is_valid(*parts: str) -> bool:
    return all(map(_PART.fullmatch, parts))


def is_excluded(name: Name, exclusions: frozenset[Name]) -> bool:
    return bool(exclusions) and not exclusions.isdisjoint((name, (name[0], "*"), ("*", name[1]), ("*", "*")))
