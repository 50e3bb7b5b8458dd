"""Keys and their values, from `.properties` and YAML. Only a message keeps its value."""

import re
from collections.abc import Iterator

from concept_model.source import SourceError
from concept_server.files.resources import Role
from concept_server.store.resources import Resource

MAX_TEXT, MAX_KEY = 600, 300
_MAX_DEPTH = 100
_VARIABLE = re.compile(r"\$\{([A-Za-z_][\w.-]*+)")
_SECRET = re.compile(r"passw|pwd|secret|token|credential|key$", re.IGNORECASE)
_MAVEN_FILTER = re.compile(r"@[\w.-]++@")
_GRADLE_ESCAPE = re.compile(r"(?<!\\)\\(?=\$)")


def of_pair(role: Role, key: str, value: str, line: int) -> Resource:
    # A bundle may be misused for settings. A label is made of words; a secret is one run of anything.
    may_be_secret = " " not in value and value.isascii() and not value.istitle() and _SECRET.search(key)
    if role == "bundle" and not may_be_secret:
        return Resource("text", key, value[:MAX_TEXT].encode(errors="replace").decode(), line)
    return Resource("key", key, " ".join(_VARIABLE.findall(value)), line)


def of_properties(text: str) -> Iterator[tuple[str, str, int]]:
    import javaproperties

    line = 1
    try:
        for each in javaproperties.parse(text):
            if isinstance(each, javaproperties.KeyValue):
                yield each.key.encode(errors="replace").decode(), each.value, line
            line += each.source.count("\n")
    except ValueError:
        raise SourceError(f"malformed: line {line} has a bad escape") from None


def of_yaml(text: str) -> Iterator[tuple[str, str, int]]:
    """From events, so that nothing is constructed and no alias is expanded."""
    import yaml

    keys: list[str | None] = []  # for each open mapping, the key whose value is being read; "" for a list
    # It is YAML only once the build has filled it in.
    text = _GRADLE_ESCAPE.sub("", _MAVEN_FILTER.sub("x", text))
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                keys.append(None if isinstance(event, yaml.MappingStartEvent) else "")
                if len(keys) > _MAX_DEPTH:
                    raise SourceError(f"too deep: nested over {_MAX_DEPTH} levels")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                keys.pop()
            elif not (keys and isinstance(event, yaml.NodeEvent)):
                continue
            elif keys[-1] is None:
                keys[-1] = getattr(event, "value", "") or "?"
                continue
            else:
                line = event.start_mark.line + 1 if event.start_mark else 1
                yield ".".join(filter(None, keys)), getattr(event, "value", ""), line
            if keys and keys[-1]:
                keys[-1] = None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise SourceError(
            "malformed: not valid YAML" + (f" at line {mark.line + 1}" if mark else "")
        ) from None
