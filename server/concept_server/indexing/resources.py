"""Reads message bundles, Android's strings, configuration files, MyBatis mappers and OpenAPI files."""

import re
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from concept_model.source import SourceError
from concept_server.files.resources import Role
from concept_server.store import terms
from concept_server.store.resources import Resource

_MAX_TEXT, _MAX_STATEMENT, _MAX_KEY = 600, 20_000, 300
_MAX_DEPTH = 100
_LINE = " line"  # no attribute of a file can have this name
_VARIABLE = re.compile(r"\$\{([A-Za-z_][\w.-]*+)")
_SECRET = re.compile(r"passw|pwd|secret|token|credential|key$", re.IGNORECASE)
_MAVEN_FILTER = re.compile(r"@[\w.-]++@")
_GRADLE_ESCAPE = re.compile(r"(?<!\\)\\(?=\$)")
_ANDROID_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_STATEMENTS = ("select", "insert", "update", "delete")
_OPENAPI = re.compile(r"""^["']?(?:openapi|swagger)["']?: *+["']?\d""", re.MULTILINE)
_OPERATION = re.compile(r"paths\.(/.*)\.([a-z]++)\.operationId")


def read_resource(path: str, role: Role, text: str) -> list[Resource]:
    """An error names only a line, since the text there may be a password."""
    if role == "android":
        return list(_android_strings(_xml(text)))
    if role == "mapper":
        return list(_statements(_xml(text))) if re.search(r"<(?:mapper|sqlMap)\s", text) else []
    is_yaml = not path.endswith(".properties")
    if is_yaml and _OPENAPI.search(text):
        return list(_operations(text))
    if role == "contract":
        return []
    pairs = _yaml(text) if is_yaml else _properties(text)
    return [_of_pair(role, key[:_MAX_KEY], value, line) for key, value, line in pairs]


def terms_of(resource: Resource) -> bytes:
    if resource.kind == "key":
        return b"".join(map(terms.literal_term, [resource.key, *resource.value.split()]))
    if resource.kind == "operation":
        return terms.literal_term(resource.key) + terms.ANY_OPERATION
    if resource.key.startswith("@string/"):
        return terms.literal_term(resource.key)
    return terms.literal_term(resource.key) + terms.prose_terms(resource.value)


def _of_pair(role: Role, key: str, value: str, line: int) -> Resource:
    # A bundle may be misused for settings. A label is made of words; a secret is one run of anything.
    may_be_secret = " " not in value and value.isascii() and not value.istitle() and _SECRET.search(key)
    if role == "bundle" and not may_be_secret:
        return Resource("text", key, value[:_MAX_TEXT].encode(errors="replace").decode(), line)
    return Resource("key", key, " ".join(_VARIABLE.findall(value)), line)


def _properties(text: str) -> Iterator[tuple[str, str, int]]:
    import javaproperties

    line = 1
    try:
        for each in javaproperties.parse(text):
            if isinstance(each, javaproperties.KeyValue):
                yield each.key.encode(errors="replace").decode(), each.value, line
            line += each.source.count("\n")
    except ValueError:
        raise SourceError(f"malformed: line {line} has a bad escape") from None


def _yaml(text: str) -> Iterator[tuple[str, str, int]]:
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


def _operations(text: str) -> Iterator[Resource]:
    for key, name, line in _yaml(text):
        if found := _OPERATION.fullmatch(key[:_MAX_KEY]):
            yield Resource("operation", name[:_MAX_KEY], f"{found[2].upper()} {found[1]}", line)


def _xml(text: str) -> Element:
    """expat fetches nothing by itself, and refuses entities that multiply."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, given: builder.start(
        tag, given | {_LINE: str(parser.CurrentLineNumber)}
    )
    parser.EndElementHandler, parser.CharacterDataHandler = builder.end, builder.data
    try:
        parser.Parse(text.encode(errors="replace").decode(), True)
    except expat.ExpatError as error:
        raise SourceError(f"malformed: not valid XML at line {error.lineno}") from None
    return builder.close()


def _android_strings(root: Element) -> Iterator[Resource]:
    """A reference is kept the other way round: its key is `@string/name`, and its value is what refers."""
    for named in root:
        is_list = named.tag in ("plurals", "string-array")
        for each in list(named) if is_list else [named] * (named.tag == "string"):
            text = "".join(each.itertext())[:_MAX_TEXT]
            if text.strip().startswith("@string/"):
                yield Resource("text", text.strip(), named.get("name", ""), int(each.attrib[_LINE]))
            elif text and not text.startswith("@"):
                text = _ANDROID_ESCAPE.sub(_unescaped, text).encode(errors="replace").decode()
                yield _of_pair("bundle", named.get("name", ""), text, int(each.attrib[_LINE]))


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " " if escape[2] in "nt" else escape[2]


def _statements(root: Element) -> Iterator[Resource]:
    fragments = {each.get("id"): each for each in root.iter("sql")}

    def pieces(element: Element, depth: int) -> Iterator[str]:
        # `<where>`, `<set>` and `<trim prefix="…">` write keywords.
        yield element.tag if element.tag in ("where", "set") else element.get("prefix", "")
        yield element.text or ""
        for child in element if depth < _MAX_DEPTH else []:
            if child.tag != "selectKey":
                yield from pieces(fragments.get(child.get("refid", "").rpartition(".")[2], child), depth + 1)
            yield child.tail or ""
        yield element.get("suffix", "")

    for each in root:
        if each.tag in _STATEMENTS:
            sql = " ".join(" ".join(islice(pieces(each, 0), _MAX_STATEMENT)).split())[:_MAX_STATEMENT]
            yield Resource(
                "statement", f"{root.get('namespace', '')}.{each.get('id', '')}", sql, int(each.attrib[_LINE])
            )
